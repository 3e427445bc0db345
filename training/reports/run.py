"""The report of one run, from its stored result."""

from statistics import mean, stdev
from typing import Any

import numpy as np

from training.evaluation.metrics import MEASURES, ratio
from training.reports import provenance
from training.reports.document import ENGLISH, Chart, Document, Section, Table, Voice

Result = dict[str, Any]


def report(result: Result, voice: Voice = ENGLISH) -> Document:
    sections = [
        scores(result, voice),
        _confusion(result, voice),
        _curves(result, voice),
        *(_by_column(name, result, voice) for name in result["by"]),
        identity(result, voice),
        _worst(result, voice),
        *provenance.sections(result["run"], result["test"], voice),
    ]
    return Document(title(result, voice), sections, voice)


def title(result: Result, voice: Voice) -> str:
    _ = voice.gettext
    return _("%(model)s on %(data)s") % result["run"]


def scores(result: Result, voice: Voice) -> Section:
    _ = voice.gettext
    test = result["test"]
    notes = [
        _(
            "Measured on %(rows)d rows of %(data)s that the model never saw. Precision is how "
            "often it is right when it gives a label; recall is how much of that label it finds; "
            "F1 balances the two. The brackets are 95%% confidence intervals."
        )
        % test
    ]
    if test["excluded"]:
        notes.append(
            _("Test rows left out for also being in the training data: %(excluded)d.") % test
        )
    if folds := result.get("folds"):
        spread = {"mean": voice.number(mean(folds)), "deviation": voice.number(stdev(folds))}
        notes.append(
            _("Pooled over %(count)d folds, whose macro-F1 is %(mean)s ± %(deviation)s.")
            % (spread | {"count": len(folds)})
        )
    if spans := result["spans"]:
        notes.append(
            _("Its span tagger has an F1 of %(f1)s by character, on %(rows)d marked rows.")
            % (spans | {"f1": voice.number(spans["f1"])})
        )
    averages = [(_("Macro average"), result["macro"]), (_("Weighted average"), result["weighted"])]
    by_label = [
        [
            name,
            *(voice.estimate(own[m], own["intervals"][m]) for m in MEASURES),
            str(own["support"]),
        ]
        for name, own in [*result["per_class"].items(), *averages]
    ]
    rivals = [
        [
            name,
            voice.estimate(own["macro_f1"], own["macro"]["intervals"]["f1"]),
            voice.estimate(own["accuracy"], own["accuracy_interval"]),
            *(voice.number(each["f1"]) for each in own["per_class"].values()),
        ]
        for name, own in [
            (_("This model"), result),
            *((_("Its part “%s” alone") % name, own) for name, own in result["parts"].items()),
        ]
    ]
    rivals += [
        [_("Always “%s”") % label, *_brief(own, voice)]
        for label, own in result["baselines"].items()
    ]
    tables = [
        Table([_("Label"), _("Precision"), _("Recall"), "F1", _("Rows")], by_label),
        Table([_("Model"), *_brief_header(result, voice)], rivals, _("Against trivial answers")),
    ]
    return Section(_("Scores"), notes, tables)


def _brief_header(result: Result, voice: Voice) -> list[str]:
    _ = voice.gettext
    return [_("Macro-F1"), _("Accuracy"), *(f"F1 {label}" for label in result["labels"])]


def _brief(own: dict[str, Any], voice: Voice) -> list[str]:
    return [voice.number(each) for each in (own["macro_f1"], own["accuracy"], *own["f1"].values())]


def _confusion(result: Result, voice: Voice) -> Section:
    _ = voice.gettext
    labels, counts = result["labels"], np.array(result["confusion"])
    by_row = ratio(counts, counts.sum(axis=1, keepdims=True))
    by_column = ratio(counts, counts.sum(axis=0, keepdims=True))

    def table(caption: str, values: np.ndarray, decimals: int, shades: np.ndarray) -> Table:
        rows = [
            [label, *(voice.number(value, decimals) for value in row)]
            for label, row in zip(labels, values, strict=True)
        ]
        return Table([_("True label"), *labels], rows, caption, shades.tolist())

    tables = [
        table(_("Counts"), counts, 0, counts / counts.max()),
        table(_("By row (recall)"), by_row, 2, by_row),
        table(_("By column (precision)"), by_column, 2, by_column),
    ]
    note = _("Each row is a true label, and each column is the model's answer.")
    return Section(_("Confusion matrix"), [note], tables)


def _curves(result: Result, voice: Voice) -> Section:
    _ = voice.gettext
    lines = {
        _("%(label)s (average precision %(value)s)")
        % {"label": label, "value": voice.number(curve["average_precision"])}: curve["points"]
        for label, curve in result["curves"].items()
    }
    charts = [Chart(_("Precision against recall"), _("Recall"), _("Precision"), lines)]
    notes = [
        _("The model's confidence differs from how often it is right by %s on average.")
        % voice.number(result["calibration_error"])
    ]
    curve = result.get("learning_curve", {})
    if len(curve.get("points", ())) > 1:
        lines = {curve["model"]: curve["points"]}
        charts.append(Chart(_("Learning curve"), _("Training rows"), _("Macro-F1"), lines))
        notes.append(_("If the learning curve still climbs at its end, more labels should help."))
    if history := result["run"]["details"].get("history"):
        lines = {
            name: [[epoch, losses[part]] for epoch, losses in enumerate(history, 1)]
            for part, name in [("train", _("Training rows")), ("validation", _("Validation rows"))]
            if part in history[0]
        }
        charts.append(Chart(_("Loss by epoch"), _("Epoch"), _("Loss"), lines))
    return Section(_("Curves"), notes, charts=charts)


def _by_column(name: str, result: Result, voice: Voice) -> Section:
    _ = voice.gettext
    rows = [
        [own["value"] or "–", str(own["rows"]), *_brief(own, voice)] for own in result["by"][name]
    ]
    table = Table([name, _("Rows"), *_brief_header(result, voice)], rows)
    return Section(_("Results by %s") % (_("source") if name == "source" else name), [], [table])


def identity(result: Result, voice: Voice) -> Section:
    _ = voice.gettext
    groups = result["identity"]
    totals = {name: sum(group[name] for group in groups) for name in ("flagged", "sentences")}
    note = _(
        "The model flagged %(flagged)d of %(sentences)d harmless made-up sentences that name a "
        "group of people. The last group, which is no usual target of hate, is a control."
    )
    rows = [
        [each["group"], f"{each['flagged']}/{each['sentences']}", voice.number(each["score"], 2)]
        for each in groups
    ]
    shades = [[each["flagged"] / each["sentences"], 0] for each in groups]
    table = Table([_("Group"), _("False alarms"), _("Mean score")], rows, shades=shades)
    return Section(_("False alarms on identity groups"), [note % totals], [table])


def _worst(result: Result, voice: Voice) -> Section:
    _ = voice.gettext
    rows = [
        [
            each["id"],
            each["label"],
            f"→ {each['predicted']} ({voice.number(each['score'], 2)})",
            _("(text withheld)") if each["text"] is None else each["text"],
        ]
        for each in result["worst"]
    ]
    table = Table(["id", _("True label"), _("Model's answer"), _("Text")], rows, wordy=True)
    note = _("The errors that the model was surest of. Some may be wrong labels.")
    return Section(
        _("Worst errors (may hold abusive language)"),
        [note if rows else _("The model made no error on the test rows.")],
        [table] if rows else [],
        folded=True,
    )

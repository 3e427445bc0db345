"""What workers do: train, hold a contest, and score a campaign's pool. Heavy."""

from typing import Any

import numpy as np
from django.db import transaction
from django.urls import reverse
from django.utils.translation import gettext as _

from annotation.models import Campaign
from corpus import datasets
from corpus.files import read_table
from mutirao.errors import Missing, UserError
from mutirao.jobs.work import Work
from releases.freezing import take_snapshot
from training import archives, data, files, guiding, pipeline, registry, snapshots
from training.classifiers.base import Progress
from training.evaluation import metrics
from training.fitting import Recipe
from training.model import Model, targets_of
from training.models import Contest, Run
from training.starter import STARTER, mix

LEAST_VALIDATION_ROWS = 10


def train(work: Work) -> dict[str, Any]:
    run = _run(work)
    if not run.finished:
        _watch(work, _("Reading the data"))(0)
        rows = data.joined([data.relabelled(part, run.mapping) for part in _parts(run)])
        recipe = Recipe(run.kind, run.options, run.seed)
        protocol = pipeline.Protocol(by=[run.by_column] if run.by_column else [])
        outcome = pipeline.train(
            recipe, rows, protocol=protocol, progress=_watch(work, _("Training the model"))
        )
        _watch(work, _("Saving the model"))(1)
        _keep(run, outcome, work)
    run.upload.delete()
    if run.campaign and set(run.result["labels"]) <= set(run.campaign.labels):
        _hold_contest(run, run.campaign, _watch(work, _("Comparing it with the model in use")))
    return {"url": run.get_absolute_url(), "run": run.pk, "macro_f1": run.macro_f1}


def _run(work: Work) -> Run:
    if not (run := Run.objects.filter(pk=work.params["run"]).first()):
        raise Missing("This run was deleted.")
    return run


def _watch(work: Work, note: str) -> Progress:
    return lambda done: work.progress(int(done * 1000), 1000, note)


def _parts(run: Run) -> list[data.Data]:
    parts = [mix.mixed()] if run.kind == STARTER else []
    for place, name in enumerate(run.sources):
        if name in datasets.CATALOGUE:
            parts.append(data.public(name))
            continue
        release = snapshots.release_named(name)
        # A retry then reads this same snapshot instead of taking another.
        run.sources[place] = snapshots.name_of(release)
        run.save(update_fields=["sources"])
        run.releases.add(release)
        parts.append(snapshots.data_of(release))
    if run.upload:
        with run.upload.open("rb") as stored:
            table = read_table(stored.file, run.upload_name)
            parts.append(files.from_table(table, run.upload_name, "", ""))
    return parts


def _keep(run: Run, outcome: pipeline.Outcome, work: Work) -> None:
    items = {row.id: row.columns.get(snapshots.ITEM) for row in outcome.predictions.data.rows}
    for error in outcome.result["worst"]:
        if item := items[error["id"]]:
            error |= {"item": int(item), "shareable": error["text"] is not None, "text": None}
    run.result, run.answers = outcome.result, outcome.predictions.answers()
    run.macro_f1 = outcome.result["macro_f1"]
    archives.store(run, outcome.model, outcome.result)
    try:
        with transaction.atomic():
            work.save_checkpoint({"trained": True})
            run.save()
    except BaseException:  # cancelled at the last moment
        run.archive.delete(save=False)
        raise


def contest(work: Work) -> dict[str, Any]:
    run = _run(work)
    if not (campaign := Campaign.objects.filter(pk=work.params["campaign"]).first()):
        raise Missing("This campaign was deleted.")
    _hold_contest(run, campaign, _watch(work, _("Comparing it with the model in use")))
    return {"url": reverse("training:campaign", args=[campaign.slug])}


def _hold_contest(run: Run, campaign: Campaign, progress: Progress) -> None:
    model = archives.load(run)
    if not set(model.labels) <= set(campaign.labels):
        raise UserError(
            "The model's labels (%(own)s) are not the campaign's (%(wanted)s). Train it again, "
            "renaming its labels.",
            own=", ".join(model.labels),
            wanted=", ".join(campaign.labels),
        )
    release = campaign.releases.filter(withdrawn_at=None).first()
    latest = snapshots.data_of(release or take_snapshot(campaign))
    validation = latest.having(row for row in latest.rows if row.split == "validation")
    while (current := registry.in_use(campaign)) is None or current.run_id != run.pk:
        rival = archives.load(current.run) if current else None
        entry = Contest(campaign=campaign, run=run, rival=str(current.run) if current else "")
        _judge(entry, model, rival, validation, progress)
        if registry.settle(entry, current):
            return


def _judge(
    entry: Contest, model: Model, rival: Model | None, validation: data.Data, progress: Progress
) -> None:
    """Score both on the validation rows that neither learnt from."""
    labels = entry.campaign.labels
    models = [model, rival] if rival else [model]
    seen = np.any([each.has_seen(validation.texts) for each in models], axis=0)
    fresh = validation.having(r for r, old in zip(validation.rows, seen, strict=True) if not old)
    entry.rows, entry.outcome = len(fresh.rows), Contest.Outcome.UNDECIDED
    if entry.rows < LEAST_VALIDATION_ROWS or len(set(fresh.labels)) < 2:
        return
    truth = targets_of(fresh.labels, labels)

    def score(each: Model) -> float:
        data.common_meaning([(str(entry.run), each.meaning), (entry.campaign.slug, fresh.meaning)])
        decided = each.classifier.decide(each.probabilities(fresh.texts, progress))
        return metrics.macro_f1(truth, targets_of(each.labels, labels)[decided], len(labels))

    constant = np.full_like(truth, np.bincount(truth).argmax())
    entry.score = score(model)
    entry.rival_score = score(rival) if rival else metrics.macro_f1(truth, constant, len(labels))
    entry.outcome = Contest.Outcome.WON if entry.score > entry.rival_score else Contest.Outcome.LOST


def guide(work: Work) -> dict[str, Any]:
    campaign = Campaign.objects.filter(pk=work.params["campaign"], guided=True).first()
    progress = _watch(work, _("Scoring comments"))
    return {"scored": guiding.refresh(campaign, progress) if campaign else 0}

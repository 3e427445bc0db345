"""Making a campaign, with its texts, votes and splits, from a release's files."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from datetime import date, datetime, time
from pathlib import Path
from typing import Any, NamedTuple

import orjson
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from annotation.actions.bulk import (
    PastVote,
    add_past_votes,
    grouped,
    imported_handle,
    in_batches,
    place_texts,
    source_called,
)
from annotation.actions.campaigns import create_campaign
from annotation.models import (
    Campaign,
    EarlierVote,
    Guideline,
    Item,
    ModelAnswer,
    Questionnaire,
    Volunteer,
)
from annotation.voting.lock import LockedCampaign, lock_campaign
from corpus.actions.storage import source_named
from corpus.models import Purpose, Source
from corpus.records import Record
from corpus.text.examination import text_key_of
from corpus.text.spans import Change
from mutirao.jobs.work import Work
from releases.actions.drafts import take_snapshot
from releases.actions.versions import describe_series
from releases.imports.contents import ITEMS, Contents, read_release
from releases.snapshot.contents import rows, votes_by_item, with_spans_moved

_SETTINGS = (
    "title", "description", "is_sample", "stop", "votes_per_item", "random_share", "threshold",
    "calibration",
)  # fmt: skip
_VOTE = ("volunteer", "label", "answers", "guideline_version")


class _ModelAnswer(NamedTuple):
    annotator: str
    label: str | None
    answers: dict[str, Any]
    date: str


class _Row(NamedTuple):
    id: int
    text: str
    label: str | None
    decided_by: str | None
    split: str | None
    source: str
    platform: str
    external_id: str | None
    selection: str
    columns: str
    votes: list[PastVote]
    # Each with its round.
    earlier_votes: list[tuple[PastVote, int]]
    model_answers: list[_ModelAnswer]


def import_release(work: Work) -> dict[str, Any]:
    """Storing a batch again adds nothing, so an interrupted import starts from the top."""
    contents = read_release(Path(work.params["path"]))
    with transaction.atomic():
        if not (campaign := Campaign.objects.filter(pk=work.checkpoint.get("campaign", 0)).first()):
            campaign = _new_campaign(work.params["slug"], contents)
            work.save_checkpoint({"campaign": campaign.pk})
    sources = _sources(contents)
    volunteers = dict(campaign.volunteers.values_list("handle", "pk"))
    annotators = _model_annotators(campaign, contents.about["model_annotators"])
    report = Counter(comments=0, votes=0, rejected=0)
    placed: dict[int, str] = {}
    as_record = _Records(campaign)
    for batch in in_batches(_rows(contents)):
        groups = defaultdict(list)
        for row in batch:
            groups[row.source, row.selection].append(row)
        with lock_campaign(campaign.pk) as locked:
            for (name, reason), group in groups.items():
                records = list(map(as_record, group))
                ids = place_texts(locked, sources[name], records, reason).item_ids
                kept = {item: row for item, row in zip(ids, group, strict=True) if item}
                kept = _as_stored(kept)
                _store_history(campaign, kept, volunteers)
                _store_answers(locked, kept)
                _store_model_answers(kept, annotators)
                placed |= {item: row.split for item, row in kept.items() if row.split}
                report.update(comments=len(kept), rejected=len(group) - len(kept))
                report["votes"] += sum(len(row.votes) for row in kept.values())
        done = report["comments"] + report["rejected"]
        work.progress(done, len(contents.items), _("Storing comments and votes"))
    if campaign.items.exclude(label="").exists():
        take_snapshot(campaign, placed=placed)  # which hands the splits on to the next release
    if annotators:
        report["model_answers"] = ModelAnswer.objects.filter(annotator__campaign=campaign).count()
    return {**report, "without_text": contents.without_text}


def _sources(contents: Contents) -> dict[str, Source]:
    names = sorted(contents.items["source"].unique().to_pylist())
    if contents.about["is_sample"]:
        return {name: source_named(name[:100], purpose=Purpose.SAMPLE) for name in names}
    return {name: source_called(name[:100]) for name in names}


def _new_campaign(slug: str, contents: Contents) -> Campaign:
    about = contents.about
    campaign = create_campaign(
        slug,
        sources=_sources(contents).values(),
        protocol=contents.protocol,
        guideline_version=about["guidelines"][0]["version"],
        **{name: about[name] for name in _SETTINGS},
    )
    campaign.guidelines.all().delete()
    Guideline.objects.bulk_create(Guideline(campaign=campaign, **g) for g in about["guidelines"])
    # Under the confidence rule, the same votes give the same labels only with the same weights.
    weights = dict.fromkeys(contents.earlier_votes["volunteer"].unique().to_pylist(), "")
    weights |= {each["volunteer"]: each["reliability"] for each in contents.volunteers}
    by_handle = {imported_handle(campaign.pk, name): own for name, own in weights.items()}
    Volunteer.objects.bulk_create(
        Volunteer(campaign=campaign, handle=handle, reliability=own)
        for handle, own in by_handle.items()
    )
    if about["questionnaire"]:
        _store_questionnaire(campaign, about["questionnaire"])
    series = {name: about[name] for name in ("licence", "notes", "group_by")}
    describe_series(campaign, authors="\n".join(about["authors"]), **series)
    return campaign


def _model_annotators(campaign: Campaign, released: list[dict[str, str]]) -> dict[str, int]:
    """By name. They come with no address or run, so they can be asked nothing more."""
    return {
        each["name"]: campaign.model_annotators.get_or_create(
            name=each["name"][:200],
            defaults={"kind": each["kind"], "model": each["model"][:200], "prompt": each["prompt"]},
        )[0].pk
        for each in released
    }


def _store_questionnaire(campaign: Campaign, released: dict[str, Any]) -> None:
    """Only its counts travel, so it stays closed."""
    questions = released["questions"]
    Questionnaire.objects.create(
        campaign=campaign,
        is_open=False,
        questions=[
            {"text": each["text"], "answers": [row["answer"] for row in each["counts"]]}
            for each in questions
        ],
        counted=released["people"],
        counts=[[row["count"] for row in each["counts"]] for each in questions],
    )


def _rows(contents: Contents) -> Iterator[_Row]:
    items = contents.items
    for fields, votes, earlier, of_models in zip(
        rows(items, *ITEMS.names),
        votes_by_item(items, contents.votes, *_VOTE),
        votes_by_item(items, contents.earlier_votes, *_VOTE, "round"),
        votes_by_item(items, contents.model_answers, *_ModelAnswer._fields),
        strict=True,
    ):
        history = [(_past_vote(*vote), round) for *vote, round in earlier]
        said = [_ModelAnswer(who, label, orjson.loads(x), day) for who, label, x, day in of_models]
        yield _Row._make((*fields, [_past_vote(*vote) for vote in votes], history, said))


def _past_vote(volunteer: str, label: str, answers: str, version: int | None) -> PastVote:
    return PastVote(volunteer, label, answers=orjson.loads(answers), guideline_version=version)


class _Records:
    """Makes each row a record, and keeps apart the rows that a release cannot tell apart."""

    def __init__(self, campaign: Campaign) -> None:
        self._campaign = campaign
        self._ids = Counter[tuple[str, str | None]]()
        self._texts: set[int] = set()

    def __call__(self, row: _Row) -> Record:
        # A release does not name hosts, so one source may repeat an id from two forums.
        repeats = self._ids[row.source, row.external_id] if row.external_id else 0
        self._ids[row.source, row.external_id] += 1
        host = f"{self._campaign.pk} {row.source} {repeats}" if repeats else None
        record = Record(row.text, row.external_id or "", row.platform, host)
        record.columns = orjson.loads(row.columns)
        # Two comments about different people read the same once the names are hidden.
        if (key := text_key_of(row.text)) in self._texts:
            record.distinct = str(row.id)
        self._texts.add(key)
        return record


def _as_stored(kept: dict[int, _Row]) -> dict[int, _Row]:
    """This installation may hide more of a text than the release did, which moves its words."""
    stored = Item.objects.filter(pk__in=kept).values_list("pk", "comment__text")
    return kept | {pk: _reworded(kept[pk], text) for pk, text in stored if text != kept[pk].text}


def _reworded(row: _Row, text: str) -> _Row:
    move = Change(row.text, text).moved

    def moved(vote: PastVote) -> PastVote:
        return vote._replace(answers=with_spans_moved(vote.answers, move))

    history = [(moved(vote), round) for vote, round in row.earlier_votes]
    said = [x._replace(answers=with_spans_moved(x.answers, move)) for x in row.model_answers]
    return row._replace(
        text=text, votes=list(map(moved, row.votes)), earlier_votes=history, model_answers=said
    )


def _store_history(
    campaign: Campaign, kept: dict[int, _Row], volunteers: Mapping[str, int]
) -> None:
    reopened = {item: row.earlier_votes for item, row in kept.items() if row.earlier_votes}
    EarlierVote.objects.filter(item__in=reopened).delete()  # those of an interrupted import
    for item, votes in reopened.items():
        Item.objects.filter(pk=item).update(round=max(round for _vote, round in votes) + 1)
    EarlierVote.objects.bulk_create(
        EarlierVote(
            item_id=item,
            volunteer_id=volunteers[imported_handle(campaign.pk, vote.volunteer)],
            round=round,
            label=vote.label,
            answers=vote.answers,
            guideline_version=vote.guideline_version,
        )
        for item, votes in reopened.items()
        for vote, round in votes
    )


def _store_answers(locked: LockedCampaign, kept: dict[int, _Row]) -> None:
    decisions = {item: (row.decided_by, row.label) for item, row in kept.items()}
    ruled = []
    for (decider, label), ids in grouped(decisions).items():
        if decider == "assisted":
            Item.objects.filter(pk__in=ids).update(predicted=label)
        elif decider in ("admin", "reviewer"):
            Item.objects.filter(pk__in=ids).update(
                ruling=label, ruled_by_reviewer=decider == "reviewer"
            )
            ruled += ids
    add_past_votes(locked, [(item, vote) for item, row in kept.items() for vote in row.votes])
    locked.settle(ruled)


def _store_model_answers(kept: dict[int, _Row], annotators: Mapping[str, int]) -> None:
    noon = time(12, tzinfo=timezone.get_default_timezone())
    answers = (
        ModelAnswer(
            annotator_id=annotators[each.annotator],
            item_id=item,
            label=each.label or "",
            answers=each.answers,
            answered_at=datetime.combine(date.fromisoformat(each.date), noon),
        )
        for item, row in kept.items()
        for each in row.model_answers
    )
    ModelAnswer.objects.bulk_create(answers, ignore_conflicts=True)

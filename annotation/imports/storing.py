"""Storing one batch of a file's entries, with a note of what the import brought."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from django.db.models import F

from annotation.actions import bulk
from annotation.actions.merging import merge
from annotation.annotators import files
from annotation.imports.labels import Meanings
from annotation.imports.reading.entries import Entry
from annotation.imports.spool import Examined
from annotation.maths.consensus import UNSURE
from annotation.models import Campaign, Item, Reason, Volunteer, Vote, VoteImport
from annotation.models.volunteers import MAX_NAME
from annotation.quality import gold
from annotation.voting.lock import LockedCampaign, lock_campaign
from corpus.files.table import Problem
from corpus.text.examination import Finding
from corpus.text.normalising import clean
from mutirao.db.lists import numbers
from mutirao.db.sql import insert_new
from mutirao.errors import Conflict, UserError, gettext_noop
from mutirao.keys import keyed_hash

# What a report counts besides the votes that were added, known or rejected.
OTHER_COUNTS = {
    "unvoted": gettext_noop("Comments with no vote, which go on to your volunteers: %(count)s."),
    "left_out": gettext_noop("Rows passed over, as you chose for their label: %(count)s."),
    "of_models": gettext_noop(
        "Answers of a model, which are kept under Model annotators and are nobody's votes: "
        "%(count)s."
    ),
    "dropped_answers": gettext_noop(
        "Follow-up answers left out, since the question is not asked after that vote or the marked "
        "words are not in the stored text: %(count)s."
    ),
}
_VOTED_OTHERWISE = UserError(
    "This person already voted otherwise on the same text; the first vote stands."
)
_ANSWERED_OTHERWISE = UserError(
    "This model already answered otherwise on the same text; the first answer stands."
)


class Placed(NamedTuple):
    entry: Entry
    # Empty for a text with no vote.
    label: str
    item: int


class Given(NamedTuple):
    place: str
    item: int
    vote: bulk.PastVote


def store(
    locked: LockedCampaign,
    record: VoteImport,
    batch: Sequence[Examined],
    meanings: Meanings,
    model: str,
) -> tuple[Counter[str], list[Problem]]:
    """The counts of "added", "duplicates" and `OTHER_COUNTS`, and what was rejected.

    `model` names the model whose answers the whole file is, if it is.
    """
    if VoteImport.objects.filter(pk=record.pk).exclude(undone_at=None).exists():
        raise Conflict("This import has been undone. Import the file again.")
    counts, problems = Counter[str](), list[Problem]()
    usable = []
    for entry, _ in batch:
        try:
            label = _label_of(entry, meanings, is_gold=record.is_gold)
        except UserError as why:
            problems.append((entry.place, why))
            continue
        if label or not entry.given:
            usable.append((entry, label))
        else:
            counts["left_out"] += 1

    findings = {id(entry.record): finding for entry, finding in batch if finding}
    placed = _place(locked, record, usable, findings, problems)
    labelled = [each for each in placed if each.label]
    counts["unvoted"] = len(placed) - len(labelled)
    if record.is_gold:
        brought = _store_gold(locked, labelled, counts, problems)
    else:
        votes = _with_follow_ups(labelled, meanings, counts, problems)
        of_people, of_models = [], []
        models = {who: files.model_named(model, who) for who in {x.vote.volunteer for x in votes}}
        for each in votes:
            if name := models[each.vote.volunteer]:
                of_models.append(each._replace(vote=each.vote._replace(volunteer=name)))
            else:
                of_people.append(each)
        brought = _store_votes(locked, of_people, counts, problems)
        _store_model_answers(record, of_models, counts, problems)
        voted = {item for item, _ in brought}
        brought |= {(each.item, None) for each in placed if each.item not in voted}
    items = Item.objects.filter(pk__in=numbers({item for item, _ in brought}))
    rounds = dict(items.values_list("pk", "round"))
    rows = [(record.pk, item, volunteer, rounds[item]) for item, volunteer in brought]
    columns = ("vote_import_id", "item_id", "volunteer_id", "round")
    insert_new("annotation_importedvote", columns, rows, returning="id")
    VoteImport.objects.filter(pk=record.pk).update(added=F("added") + counts["added"])
    return counts, problems


def _label_of(entry: Entry, meanings: Meanings, *, is_gold: bool) -> str:
    if entry.problem:
        raise entry.problem
    label = meanings.label(entry.given) if entry.given else ""
    if is_gold and (label == UNSURE or not entry.given):
        raise UserError("A gold item needs one of the campaign's labels.")
    if label and not (is_gold or entry.volunteer):
        raise UserError("It does not say who voted.")
    if len(entry.volunteer) > MAX_NAME:
        raise UserError(
            "“%(name)s…” is too long for a volunteer's name.", name=entry.volunteer[:40]
        )
    return label


def _place(
    locked: LockedCampaign,
    record: VoteImport,
    usable: list[tuple[Entry, str]],
    findings: Mapping[int, Finding],
    problems: list[Problem],
) -> list[Placed]:
    if not record.source:
        raise Conflict("This import has been undone. Import the file again.")
    # The votes of one row share its record.
    records = list({id(entry.record): entry.record for entry, _ in usable if entry.record}.values())
    placed = bulk.place_texts(
        locked,
        record.source,
        records,
        Reason.IMPORTED,
        attach=not record.is_gold,
        findings=[findings[id(each)] for each in records],
    )
    items = dict(zip(map(id, records), placed.item_ids, strict=True))
    rejected = {id(each): why for each, why in placed.rejected}
    found = []
    for entry, label in usable:
        if item := items[id(entry.record)]:
            found.append(Placed(entry, label, item))
        else:
            problems.append((entry.place, rejected[id(entry.record)]))
    return found


def _store_gold(
    locked: LockedCampaign, labelled: list[Placed], counts: Counter[str], problems: list[Problem]
) -> set[tuple[int, int | None]]:
    items = Item.objects.filter(pk__in={each.item for each in labelled}, gold_label__gt="")
    labels, new, brought = (
        dict(items.values_list("pk", "gold_label")),
        {},
        set[tuple[int, int | None]](),
    )
    for entry, label, item in labelled:
        if item not in labels:
            labels[item] = new[item] = label
        elif labels[item] == label:
            counts["duplicates"] += 1
        else:
            why = UserError(
                "The same text is already gold as “%(label)s”, and that answer stands. If it is "
                "wrong, correct the file and replace the import (--replace).",
                label=labels[item],
            )
            problems.append((entry.place, why))
            continue
        brought.add((item, None))
    counts["added"] = gold.mark_imported(locked, list(new.items()))
    return brought


def _with_follow_ups(
    labelled: list[Placed], meanings: Meanings, counts: Counter[str], problems: list[Problem]
) -> list[Given]:
    with_follow_ups = {each.item for each in labelled if len(each.entry.given) > 1}
    texts = dict(Item.objects.filter(pk__in=with_follow_ups).values_list("pk", "comment__text"))
    given = []
    for entry, label, item in labelled:
        if item not in with_follow_ups:
            given.append(Given(entry.place, item, bulk.PastVote(entry.volunteer, label)))
            continue
        written = entry.record.text if entry.record else ""
        try:
            answers, dropped = meanings.follow_ups(
                label, entry.given, (written, texts.get(item, ""))
            )
        except UserError as why:
            problems.append((entry.place, why))
            continue
        counts["dropped_answers"] += dropped
        given.append(
            Given(entry.place, item, bulk.PastVote(entry.volunteer, label, answers=answers))
        )
    return given


def _store_model_answers(
    record: VoteImport, given: list[Given], counts: Counter[str], problems: list[Problem]
) -> None:
    outcomes = files.store(record, [(each.item, each.vote) for each in given])
    for each, is_new in zip(given, outcomes, strict=True):
        if is_new is None:
            problems.append((each.place, _ANSWERED_OTHERWISE))
        else:
            counts.update(["of_models", "added" if is_new else "duplicates"])


def _store_votes(
    locked: LockedCampaign, given: list[Given], counts: Counter[str], problems: list[Problem]
) -> set[tuple[int, int | None]]:
    votes = [(each.item, each.vote) for each in given]
    ids = bulk.imported_volunteers(locked, [vote.volunteer for _, vote in votes], named=True)
    counts["added"] = bulk.add_past_votes(locked, votes, ids)

    if counts["added"] == len(votes):
        return {(item, ids[vote.volunteer]) for item, vote in votes}
    stored = Vote.objects.filter(item__in={item for item, _ in votes})
    recorded = {x[:2]: x[2:] for x in stored.values_list("item", "volunteer", "label", "answers")}
    brought, agreeing = set[tuple[int, int | None]](), 0
    for place, item, vote in given:
        if recorded[item, ids[vote.volunteer]] == (vote.label, vote.answers):
            brought.add((item, ids[vote.volunteer]))
            agreeing += 1
        else:
            problems.append((place, _VOTED_OTHERWISE))
    counts["duplicates"] = agreeing - counts["added"]
    return brought


def unite_spellings(campaign: Campaign, names: Iterable[str]) -> None:
    """Version 0.1 kept only a hash of each exact spelling, so a name shows which are one person."""
    nameless = campaign.volunteers.filter(name="", consent_version=0)
    if not (handles := set(nameless.values_list("handle", flat=True))):
        return
    for name in sorted(names):
        written = clean(name)
        spellings = {
            written,
            written.lower(),
            written.upper(),
            written.capitalize(),
            written.title(),
        }
        own = handles & {keyed_hash("imported", f"{campaign.pk} {each}") for each in spellings}
        if not own:
            continue
        with lock_campaign(campaign.pk) as locked:
            handle = bulk.imported_handle(campaign.pk, name)
            if not (
                same := list(campaign.volunteers.filter(handle__in={*own, handle}).order_by("pk"))
            ):
                continue
            for other in same[1:]:
                merge(locked, other, Volunteer.objects.get(pk=same[0].pk))
            Volunteer.objects.filter(pk=same[0].pk).update(handle=handle, name=written[:MAX_NAME])

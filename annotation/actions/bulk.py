"""Putting texts into a campaign with the votes that they already have."""

import time
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import islice
from types import MappingProxyType
from typing import Any, NamedTuple, TypeVar

from django.db.models import F
from django.db.models.functions import Greatest

from annotation.models import Item, Volunteer, Vote, VoteState
from annotation.protocols import Protocol
from annotation.voting import spares
from annotation.voting.draws import Pick, add_items
from annotation.voting.lock import LockedCampaign
from corpus.actions import storage
from corpus.actions.copies import known_comments
from corpus.actions.removal import with_text_keys
from corpus.models import Purpose, Source
from corpus.records import Record
from corpus.text.examination import Finding
from corpus.text.labels import label_key
from corpus.text.normalising import clean
from mutirao.db.lists import numbers
from mutirao.db.sql import as_json, expect_large_batches, insert_new, query_with
from mutirao.db.throttling import give_way, keeps_others_waiting
from mutirao.errors import UserError
from mutirao.keys import keyed_hash

# Rows per transaction: volunteers wait while the campaign is locked.
BATCH = 300
# While nobody waits, a batch grows until it takes this long.
LOCK_SECONDS, MOST_ROWS = 0.5, 10_000
Each = TypeVar("Each")
_VOTE_COLUMNS = (
    "campaign_id", "item_id", "volunteer_id", "state", "label", "guideline_version", "answers",
)  # fmt: skip


class PastVote(NamedTuple):
    # Any name that is the same for one person, whatever its case and accents.
    volunteer: str
    # One of the campaign's labels, or "unsure".
    label: str
    kinds: Sequence[str] = ()
    spans: Sequence[Sequence[int]] = ()
    # The follow-ups' answers, as `protocols.check_answers` gives them.
    answers: Mapping[str, Any] = MappingProxyType({})
    guideline_version: int | None = None


class Placed(NamedTuple):
    # For each record, its item, or None if it was rejected.
    item_ids: list[int | None]
    rejected: list[tuple[Record, UserError]]


def in_batches(rows: Iterator[Each]) -> Iterator[list[Each]]:
    """As many rows at a time as should be handled under the campaign's lock."""
    expect_large_batches()
    size = BATCH
    while batch := list(islice(rows, size)):
        began = time.monotonic()
        yield batch
        fitting = int(size * LOCK_SECONDS / (time.monotonic() - began + 1e-3))
        give_way()
        size = BATCH if keeps_others_waiting() else max(min(fitting, 2 * size, MOST_ROWS), BATCH)


def place_texts(
    locked: LockedCampaign,
    source: Source,
    records: Sequence[Record],
    reason: str,
    *,
    attach: bool = False,
    findings: Sequence[Finding] | None = None,
) -> Placed:
    """Store the comments, and find or make the campaign's item for each.

    With `attach`, one that the corpus already has is not stored again, and keeps its terms.
    `findings` are as for `storage.prepare`.
    """
    prepared = storage.prepare(source, records, findings)
    known = known_comments([comment for _, comment in prepared.comments]) if attach else {}
    keys = {id(record): known.get(new, new).text_key for record, new in prepared.comments}
    prepared.comments = [pair for pair in prepared.comments if pair[1] not in known]
    rejected = storage.store(source, prepared).rejected
    for record, _ in rejected:
        keys.pop(id(record), None)
    stored = with_text_keys(set(keys.values())).values_list("source", "pk", "text_key", "text")
    # A platform's comment may already be in another source; this source's copy is preferred.
    attached = {comment.pk for comment in known.values()}
    rows = sorted(stored, key=lambda row: (row[1] not in attached, row[0] != source.pk, row[1]))
    add_items(locked, [Pick(pk, key, text, reason) for _, pk, key, text in rows])
    item_by_key = _items_with(locked.campaign.pk, set(keys.values()))
    return Placed([item_by_key.get(keys.get(id(record), -1)) for record in records], rejected)


def _items_with(campaign_id: int, text_keys: Iterable[int]) -> dict[int, int | None]:
    # Given a list, PostgreSQL compares it with every item of a campaign that it has not analysed.
    found = query_with(
        """SELECT text_key, (SELECT id FROM annotation_item i
        WHERE i.campaign_id = given.campaign_id AND i.text_key = given.text_key) FROM given""",
        "annotation_item",
        ("campaign_id", "text_key"),
        [(campaign_id, key) for key in text_keys],
    )
    return dict(found)


def put_first(locked: LockedCampaign, item_id: int) -> None:
    """Have volunteers lent this item before any other but the pilot's, until it is decided."""
    Item.objects.filter(pk=item_id).update(urgent=True)
    if not locked.campaign.has_urgent:
        locked.change_campaign(has_urgent=True)
    spares.release(locked, Vote.objects.filter(item=item_id, state=VoteState.SPARE))
    locked.settle([item_id])


def add_past_votes(
    locked: LockedCampaign,
    votes: Sequence[tuple[int, PastVote]],
    ids: Mapping[str, int] | None = None,
) -> int:
    """Record votes on items, and return how many were new. A person's first vote stands.

    `ids` are their `imported_volunteers`, where those have been found already.
    """
    locked.make_room_for(
        kinds=any(vote.kinds for _, vote in votes), spans=any(vote.spans for _, vote in votes)
    )
    ids = ids or imported_volunteers(locked, sorted({vote.volunteer for _, vote in votes}))
    campaign_id, protocol = locked.campaign.pk, locked.campaign.protocol
    voted, no_answers = VoteState.VOTED.value, as_json({})
    rows = [
        (
            *(campaign_id, item_id, ids[vote.volunteer], voted, vote.label, vote.guideline_version),
            as_json(answers) if (answers := _answers(vote, protocol)) else no_answers,
        )
        for item_id, vote in votes
    ]
    # The ORM would take longer over these rows than the rest of an import does.
    added = insert_new("annotation_vote", _VOTE_COLUMNS, rows, returning="item_id, volunteer_id")
    change_counts("answers", Counter(volunteer_id for _, volunteer_id in added))
    locked.settle(dict.fromkeys(item_id for item_id, _ in added))
    return len(added)


def change_counts(field: str, changes: Mapping[int, int]) -> None:
    """Add to a count of each of these volunteers, in one statement for all who gain alike."""
    for change, alike in grouped(changes).items():
        Volunteer.objects.filter(pk__in=numbers(alike)).update(
            **{field: Greatest(F(field) + change, 0)}
        )


def grouped(values: Mapping[int, Each]) -> dict[Each, list[int]]:
    """The ids that have each value."""
    found = defaultdict(list)
    for pk, value in values.items():
        found[value].append(pk)
    return found


def _answers(vote: PastVote, protocol: Protocol) -> dict[str, Any]:
    marks = ((protocol.kinds_key, sorted(vote.kinds)), (protocol.spans_key, vote.spans))
    return {**vote.answers, **{key: answer for key, answer in marks if key and answer}}


def imported_volunteers(
    locked: LockedCampaign, names: Iterable[str], *, named: bool = False
) -> dict[str, int]:
    """Each name's volunteer. With `named`, a new one keeps its first spelling for admins to see."""
    handles = {name: imported_handle(locked.campaign.pk, name) for name in dict.fromkeys(names)}
    known = dict(Volunteer.objects.filter(handle__in=handles.values()).values_list("handle", "pk"))
    new: dict[str, Volunteer] = {}
    for name, handle in handles.items():
        if handle not in known and handle not in new:
            kept = clean(name) if named else ""
            new[handle] = Volunteer(campaign_id=locked.campaign.pk, handle=handle, name=kept)
    known |= {each.handle: each.pk for each in Volunteer.objects.bulk_create(new.values())}
    return {name: known[handle] for name, handle in handles.items()}


@lru_cache(maxsize=10_000)
def imported_handle(campaign_id: int, volunteer: str) -> str:
    return keyed_hash("imported", f"{campaign_id} {label_key(clean(volunteer))}")


def source_called(name: str) -> Source:
    """The source that a user or a release names for some votes' texts: an import's own will do."""
    imported = Source.objects.filter(name__iexact=clean(name), purpose=Purpose.IMPORTED).first()
    return imported or storage.source_named(name)

"""Reading a campaign as it stood at one instant, while voting goes on."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from itertools import groupby
from operator import itemgetter
from typing import Any

import orjson
import pyarrow as pa
from django.db import connection, transaction
from django.utils import timezone

from annotation.consensus import UNSURE
from annotation.models import Ballot, Campaign, Reason
from annotation.quality.agreement import from_one_network
from annotation.voting.desk import parse_reliability
from corpus.models import Source
from corpus.scrub import scrub
from mutirao.home import site_url
from mutirao.keys import keyed_hash
from releases.models import Permission, Series
from releases.sharing import RESTRICTED, public_id
from releases.snapshot import BATCH, VOLUNTEERS, VOTES, item_schema

_ITEM_COLUMNS = (
    "id", "label", "state", "ruling", "reason", "comment_id", "comment__text", "comment__source_id",
    "comment__platform", "comment__external_id", "comment__lexicon_hit", "comment__posted_at",
)  # fmt: skip
_BALLOT_COLUMNS = (
    "item_id", "volunteer_id", "label", "kinds", "spans", "guideline_version", "network",
    "voted_at",
)  # fmt: skip


@contextmanager
def one_instant() -> Iterator[None]:
    """A transaction that only reads, sees no later commit, and keeps no writer waiting."""
    if connection.in_atomic_block:
        yield
    elif connection.vendor == "sqlite":
        # `atomic` would begin by taking the write lock.
        connection.cursor().execute("BEGIN DEFERRED")
        try:
            yield
        finally:
            connection.cursor().execute("ROLLBACK")
    else:
        with transaction.atomic():
            connection.cursor().execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
            yield


def describe(campaign: Campaign, series: Series) -> dict[str, Any]:
    """All that a release says in words. Admins type addresses too, so every string is scrubbed."""
    written = {
        "title": campaign.title,
        "description": campaign.description,
        "authors": [" ".join(name.split()) for name in series.authors.splitlines() if name.strip()],
        "notes": series.notes,
        "scheme": campaign.scheme,
        "guidelines": list(campaign.guidelines.values("version", "pt", "en")),
    }
    settings = ("is_sample", "is_public", "stop", "threshold", "calibration", "asks_kinds")
    return {
        "slug": campaign.slug,
        "site": site_url(),
        "date": timezone.localdate().isoformat(),
        "licence": str(series.licence),
        **_scrubbed(written),
        **{name: getattr(campaign, name) for name in (*settings, "asks_spans")},
    }


def _scrubbed(value: Any) -> Any:
    if isinstance(value, dict):
        return {name: part if name == "key" else _scrubbed(part) for name, part in value.items()}
    if isinstance(value, list):
        return [_scrubbed(part) for part in value]
    return scrub(value) if isinstance(value, str) else value


class _Table:
    """Takes rows, and keeps them in Arrow's compact form."""

    def __init__(self, schema: pa.Schema) -> None:
        self._schema = schema
        self._batches: list[pa.RecordBatch] = []
        self._rows: list[tuple[Any, ...]] = []

    def add(self, rows: Sequence[tuple[Any, ...]]) -> None:
        self._rows += rows
        if len(self._rows) >= BATCH:
            self._pack()

    def finish(self) -> pa.Table:
        self._pack()
        return pa.Table.from_batches(self._batches, self._schema)

    def _pack(self) -> None:
        if self._rows:
            self._batches.append(pa.record_batch([*zip(*self._rows, strict=True)], self._schema))
            self._rows = []


@dataclass
class Reading:
    items: pa.Table
    votes: pa.Table
    volunteers: pa.Table
    # The days of the first and the last vote. Imported votes have none.
    voting_period: list[str]


def read_campaign(campaign: Campaign) -> Reading:
    """Call it within `one_instant`."""
    stored = dict(campaign.volunteers.values_list("pk", "reliability"))
    reliability = {pk: parse_reliability(each) for pk, each in stored.items()}
    pseudonym = {pk: "v" + keyed_hash("volunteer", f"{campaign.pk} {pk}")[:15] for pk in stored}
    source_names = {pk: scrub(name) for pk, name in Source.objects.values_list("pk", "name")}
    permitted = set(Permission.objects.values_list("source", "platform"))
    answers = (*campaign.labels, UNSURE)
    items, votes = _Table(item_schema(campaign.labels)), _Table(VOTES)
    times: set[float] = set()

    for item, ballots in _items_with_ballots(campaign):
        pk, label, state, ruling, reason, comment, text, source, platform, *rest = item
        external_id, lexicon_hit, posted_at = rest
        # In order of pseudonym: the order of joining or voting could tell who is who.
        own = sorted(
            (pk, pseudonym[who], answer, kinds.split(), orjson.loads(spans) if spans else [], guide)
            for _, who, answer, kinds, spans, guide, _, _ in ballots
        )
        votes.add(own)
        times.update(ballot[7] // 900 for ballot in ballots if ballot[7])
        given = [ballot[2] for ballot in ballots]
        weighed = [(ballot[2], reliability[ballot[1]]) for ballot in ballots]
        agreeing = [vote for vote in own if vote[2] == label]
        row = (
            *(pk, text, label or None, state),
            ("admin" if ruling else "votes") if label else None,
            round(campaign.rule.confidence(weighed, label), 4) if label and not ruling else None,
            *map(given.count, answers),
            _agreed_kinds([vote[3] for vote in agreeing if vote[3]]),
            _agreed_spans([vote[4] for vote in agreeing if vote[4]]),
            *(source_names[source], platform, public_id(platform, external_id)),
            Reason.IMPORTED.value if reason == Reason.GOLD else reason,
            lexicon_hit,
            platform not in RESTRICTED or (source, platform) in permitted,
            *(comment, from_one_network([ballot[6] for ballot in ballots]), posted_at),
        )
        items.add([row])

    vote_table, volunteers = votes.finish(), _Table(VOLUNTEERS)
    voters = set(vote_table["volunteer"].unique().to_pylist())
    volunteers.add(sorted((name, stored[pk]) for pk, name in pseudonym.items() if name in voters))
    zone = timezone.get_default_timezone()
    ends = (min(times), max(times)) if times else ()
    period = [datetime.fromtimestamp(end * 900, zone).date().isoformat() for end in ends]
    return Reading(items.finish(), vote_table, volunteers.finish(), period)


def _items_with_ballots(campaign: Campaign) -> Iterator[tuple[Any, list[Any]]]:
    """Merges two streams that are both in order of item, so neither is held whole."""
    items = campaign.items.releasable().order_by("id").values_list(*_ITEM_COLUMNS)
    ballots = Ballot.objects.live().filter(item__campaign=campaign).order_by("item_id")
    groups = groupby(ballots.values_list(*_BALLOT_COLUMNS).iterator(BATCH), itemgetter(0))
    ahead = next(groups, None)
    for item in items.iterator(BATCH):
        while ahead and ahead[0] < item[0]:
            ahead = next(groups, None)
        yield item, list(ahead[1]) if ahead and ahead[0] == item[0] else []


def _agreed_kinds(marked: list[list[str]]) -> list[str]:
    """The kinds named by at least half of those who named any."""
    if not marked:
        return []
    counts = Counter(kind for kinds in marked for kind in kinds)
    return sorted(kind for kind, count in counts.items() if 2 * count >= len(marked))


def _agreed_spans(marked: list[list[list[int]]]) -> list[list[int]]:
    """The stretches marked by at least half of those who marked any."""
    if not marked:
        return []
    steps: Counter[int] = Counter()
    for start, end in (span for spans in marked for span in spans):
        steps[start] += 1
        steps[end] -= 1
    edges: list[int] = []
    depth = 0
    for place in sorted(steps):
        depth += steps[place]
        if (2 * depth >= len(marked)) != len(edges) % 2:
            edges.append(place)
    return [edges[place : place + 2] for place in range(0, len(edges), 2)]

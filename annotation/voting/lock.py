"""A campaign's lock, and the one place that derives an item's row from its votes.

Everything that changes a campaign's items or votes runs under its lock, one request at a time. That
makes loans and totals exact, and gives the queues an order that a cursor can rely on.
"""

import secrets
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from copy import copy
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

import orjson

from annotation.maths.consensus import (
    DECIDED,
    OPEN,
    STUCK,
    LiveVote,
    Queue,
    Reliability,
    Verdict,
    prediction_in_force,
)
from annotation.models import Campaign
from annotation.models.items import ASIDE
from annotation.protocols.schemes import with_room_for
from annotation.voting import queries
from annotation.voting.rows import ItemRow, LedgerRow
from mutirao.db import sql
from mutirao.errors import Missing

NEVER = 1e18
READ_TOGETHER = 20
TURNS_BETWEEN_SWEEPS = 100


class Judgement(NamedTuple):
    verdict: Verdict
    live_votes: int = 0
    queue: Queue | None = None
    free_places: int = 0


@lru_cache(maxsize=256)
def _campaign(pk: int, revision: int) -> Campaign:
    return Campaign.objects.get(pk=pk)


@lru_cache(maxsize=4096)
def parse_reliability(stored: str) -> Reliability | None:
    return orjson.loads(stored) if stored else None


class LockedCampaign:
    def __init__(self, session: sql.Session, ledger: LedgerRow) -> None:
        self.sql, self.ledger = session, ledger
        self.now = time.time()
        self._as_read = dict(vars(ledger))
        # Shared between requests: change it only through `change_campaign`.
        self.campaign = _campaign(ledger.campaign_id, ledger.revision)

    def close(self) -> None:
        if (
            self.ledger.clock // TURNS_BETWEEN_SWEEPS
            > self._as_read["clock"] // TURNS_BETWEEN_SWEEPS
        ):
            self._sweep_queues()
        if vars(self.ledger) != self._as_read:
            self.sql.write(queries.SAVE_LEDGER, **vars(self.ledger))

    def empty_through(self, queue: Queue) -> int:
        return self.ledger.empty_through[queue - 1] if self.ledger.empty_through else 0

    def _sweep_queues(self) -> None:
        """While a release or a backup reads, PostgreSQL keeps the entries of the items that left.

        Each volunteer would otherwise step over all that left since their last vote.
        """
        known = {f"known_{queue:d}": self.empty_through(queue) for queue in Queue}
        parts = self.sql.read(
            queries.EMPTY_PARTS, campaign=self.campaign.pk, clock=self.ledger.clock, **known
        )
        self.ledger.empty_through = [part.through for part in sorted(parts)]

    def change_campaign(self, **fields: object) -> None:
        Campaign.objects.filter(pk=self.campaign.pk).update(**fields)
        self.ledger.revision = secrets.randbits(62)
        self.campaign = _campaign(self.campaign.pk, self.ledger.revision)

    def make_room_for(self, *, kinds: bool, spans: bool) -> None:
        """Before storing kinds or spans, which the campaign may never have asked for."""
        protocol = with_room_for(self.campaign.protocol, kinds=kinds, spans=spans)
        if protocol is not self.campaign.protocol:
            self.change_campaign(protocol_data=protocol.as_data())

    def next_turn(self) -> int:
        self.ledger.clock += 1
        return self.ledger.clock

    def read_item(self, item_id: int, *, with_text: bool = False) -> ItemRow | None:
        rows = self.sql.look_up(queries.ITEM_WITH_TEXT if with_text else queries.ITEM, item_id)
        if not rows or rows[0].campaign_id != self.campaign.pk:
            return None
        item = copy(rows[0])  # or it would hold itself, and wait for the garbage collector
        item.votes = {row.volunteer_id: row for row in rows if row.volunteer_id is not None}
        return item

    def judge(self, item: ItemRow) -> Judgement:
        if item.aside:
            return Judgement(Verdict(ASIDE))
        votes: list[LiveVote] = [
            (vote.label, parse_reliability(vote.reliability))
            for vote in item.votes.values()
            if vote.state == "voted" and vote.reliability is not None
        ]
        predicted = prediction_in_force(item.predicted, item.round, item.in_pilot)
        verdict = self.campaign.rule.judge(votes, item.ruling, predicted)
        states = [vote.state for vote in item.votes.values()]
        taken = verdict.needed if "spare" in states else states.count("lent")
        pilot = item.in_pilot and self.campaign.pilot > 0
        return Judgement(
            verdict, len(votes), *verdict.waiting(taken, pilot=pilot, urgent=item.urgent)
        )

    def place(self, item: ItemRow) -> None:
        """Write what follows from the item's votes, and send it to the back of its queue."""
        verdict, votes, queue, free_places = self.judge(item)
        self.tally(item.verdict, item.live_votes, item.doubtful, -1)
        self.tally(verdict.state, votes, verdict.doubtful, +1)
        self.sql.write(
            queries.SAVE_ITEM,
            item=item.id,
            state=verdict.state,
            label=verdict.label,
            votes=votes,
            doubtful=verdict.doubtful,
            assisted=verdict.assisted,
            free_places=free_places,
            queue=queue and int(queue),
            turn=self.next_turn(),
            decided_at=(item.decided_at or self.now) if verdict.state == DECIDED else None,
        )

    def settle(self, item_ids: Iterable[int]) -> None:
        """Recount these items, after anything that they depend on has changed."""
        remaining = iter(item_ids)
        while some := list(islice(remaining, READ_TOGETHER)):
            self.sql.read_ahead(queries.ITEM, some)
            for item in filter(None, map(self.read_item, some)):
                self.place(item)

    def tally(self, state: str, votes: int, doubtful: bool, sign: int) -> None:
        ledger = self.ledger
        ledger.votes += sign * votes
        ledger.started += sign * (state == OPEN and votes > 0)
        ledger.doubtful += sign * doubtful
        ledger.decided += sign * (state == DECIDED)
        ledger.stuck += sign * (state == STUCK)

    def expire_loans(self) -> None:
        """End the loans whose time is up."""
        if self.now < self.ledger.next_expiry:
            return
        ended = self.sql.read(queries.ENDED_LOANS, campaign=self.campaign.pk, now=self.now)
        for loan in ended:
            self.sql.write(queries.EXPIRE, item=loan.item_id, volunteer_id=loan.volunteer_id)
        [soonest] = self.sql.read(queries.NEXT_EXPIRY, campaign=self.campaign.pk)
        self.ledger.next_expiry = soonest.at or NEVER
        self.settle(dict.fromkeys(loan.item_id for loan in ended))


@contextmanager
def lock_campaign(campaign: int | str) -> Iterator[LockedCampaign]:
    """Take a campaign's lock, by its id or slug, for one transaction. Never nest two of one."""
    query = queries.LOCK_BY_SLUG if isinstance(campaign, str) else queries.LOCK
    with sql.session() as session:
        if not (rows := session.read(query, campaign=campaign)):
            raise Missing("This campaign no longer exists.")
        locked = LockedCampaign(session, rows[0])
        yield locked
        locked.close()
        session.let_others_in()

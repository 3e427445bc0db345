"""From a volunteer's token to their turn under the campaign's lock."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache, partial
from typing import Any, Generic, TypeVar

from django.conf import settings

from annotation.maths.consensus import Queue
from annotation.voting import queries
from annotation.voting.lock import LockedCampaign, lock_campaign
from annotation.voting.rows import VolunteerRow
from annotation.voting.tokens import Claim
from annotation.voting.voter import Voter
from mutirao.db.shared_commits import SharedCommits
from mutirao.db.sql import Lookup
from mutirao.errors import Missing, NotAllowed, TooFast, Unidentified

# Five requests a second, after a burst that a queue of offline votes never reaches.
REQUEST_SECONDS, BURST = 0.2, 300
Result = TypeVar("Result")


@dataclass
class Visit(Generic[Result]):
    """One request of a volunteer, which shares a commit with those that arrive with it."""

    slug: str
    claim: Claim
    # It may be run by another thread, and twice.
    act: Callable[[Voter], Result]
    # The id of the volunteer that a page was made for.
    expected: str = ""
    # The item that `act` will read.
    item: int | None = None
    # Whether to fill the volunteer's `held`.
    lists_held: bool = False

    def __post_init__(self) -> None:
        self.lookup = queries.VOLUNTEER_WITH_HELD if self.lists_held else queries.VOLUNTEER

    def make(self) -> Result:
        try:
            return _commits_of(self.slug).run(self)
        except Missing as error:
            raise not_identified(self.expected) from error

    def __call__(self, locked: LockedCampaign) -> Result:
        voter = _admit(locked, self.lookup, self.claim, self.expected)
        result = self.act(voter)
        _save(voter)
        return result


@contextmanager
def as_voter(slug: str, handle: str) -> Iterator[Voter]:
    """The same turn, in a transaction of the caller's own."""
    with lock_campaign(slug) as locked:
        voter = _admit(locked, queries.VOLUNTEER, Claim(handle))
        yield voter
        _save(voter)


def not_identified(expected: str) -> Unidentified:
    if expected:
        return Unidentified(
            "This browser is no longer signed in as you, so your last answer was not sent. It "
            "waits on this device until you are back."
        )
    return Unidentified("Join this campaign first, through its invitation link.")


@lru_cache(maxsize=256)
def _commits_of(slug: str) -> SharedCommits[LockedCampaign]:
    return SharedCommits(partial(lock_campaign, slug), _read_ahead)


def _read_ahead(locked: LockedCampaign, visits: list[Visit[Any]]) -> None:
    """On PostgreSQL, each trip to the database keeps the whole campaign waiting."""
    locked.expire_loans()
    for lookup in (queries.VOLUNTEER, queries.VOLUNTEER_WITH_HELD):
        handles = {visit.claim.handle for visit in visits if visit.lookup is lookup}
        locked.sql.read_ahead(lookup, handles)
    items = queries.ITEM_WITH_TEXT if locked.campaign.protocol.asks_for_words else queries.ITEM
    locked.sql.read_ahead(items, {visit.item for visit in visits if visit.item})


def _admit(
    locked: LockedCampaign, lookup: Lookup[VolunteerRow], claim: Claim, expected: str = ""
) -> Voter:
    locked.expire_loans()
    rows = locked.sql.look_up(lookup, claim.handle)
    if not rows or rows[0].campaign_id != locked.campaign.pk:
        raise not_identified(expected)
    volunteer = rows[0]
    if not claim.holds(volunteer.password) or (expected and expected != str(volunteer.id)):
        raise not_identified(expected)
    if volunteer.standing == "excluded":
        raise NotAllowed("The organisers have ended your part in this campaign.")
    _pace(volunteer, locked.now)
    volunteer.cursors += [0] * (len(Queue) - len(volunteer.cursors))
    volunteer.answered_at = volunteer.answered_at or locked.now
    return Voter(locked, volunteer)


def _pace(volunteer: VolunteerRow, now: float) -> None:
    volunteer.rested_at = max(volunteer.rested_at, now)
    if settings.RATE_LIMITS:
        volunteer.rested_at += REQUEST_SECONDS
        if volunteer.rested_at - now > REQUEST_SECONDS * BURST:
            raise TooFast("That was very fast. Wait a few seconds; your answer is not lost.")


def _save(voter: Voter) -> None:
    voter.locked.sql.write(queries.SAVE_VOLUNTEER, **vars(voter.volunteer))

"""Simulated volunteers, voting through the product's own selection and voting code.

Importing this sets up a throwaway installation, with a clock that the simulation moves.
"""

import heapq
import os
import random
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import count
from types import SimpleNamespace
from typing import Any

import django

_datasets = os.environ.get("MUTIRAO_DATASETS", "")
os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
django.setup()
os.environ["MUTIRAO_DATASETS"] = _datasets or os.path.expanduser("~/.mutirao/datasets")  # noqa: PTH111

from django.conf import settings  # noqa: E402
from django.db import connection  # noqa: E402

from annotation.models import Campaign  # noqa: E402
from annotation.voting import gold_checks, lock  # noqa: E402
from annotation.voting.admission import as_voter  # noqa: E402
from annotation.voting.rows import Card  # noqa: E402
from mutirao.errors import NotAllowed  # noqa: E402
from mutirao.processes import installation  # noqa: E402
from tests.annotation import crowd  # noqa: E402

# As the voting screen does: it starts with three comments and tops up to six when under three.
LOW, FULL = 3, 6
DAY = 24 * 3600

clock = SimpleNamespace(now=1.8e9)
lock.time = SimpleNamespace(time=lambda: clock.now)  # type: ignore[assignment]
settings.RATE_LIMITS = False
installation.prepare()
connection.cursor().execute("PRAGMA synchronous=OFF")  # nothing here is timed
_slugs = count()


def new_campaign(texts: Sequence[str], seed: int, **fields: Any) -> Campaign:
    gold_checks.chance.seed(seed)
    return crowd.make_campaign(list(texts), slug=f"simulation-{next(_slugs)}", **fields)


@dataclass
class Volunteer:
    # Given a comment's text; None skips it.
    answer: Callable[[str], str | None]
    effort: int
    kind: str = "honest"
    person: Any = None
    cast: int = 0
    hand: list[Card] = field(default_factory=list)


def uneven_efforts(people: int, votes: int, chance: random.Random) -> list[int]:
    """Log-normal: a tenth of the people cast about half of the votes."""
    weights = [chance.lognormvariate(0, 1.3) for _ in range(people)]
    return [max(1, round(votes * weight / sum(weights))) for weight in weights]


def votes_of(
    campaign: Campaign, people: Sequence[Volunteer], chance: random.Random
) -> Iterator[Volunteer]:
    """Each person comes in sittings over two weeks, and abandons the comments still in hand.

    Yields whoever has just voted.
    """
    sittings = []
    for number, volunteer in enumerate(people):
        for start in range(0, volunteer.effort, 60):
            begins = clock.now + chance.uniform(0, 14 * DAY)
            sittings.append((begins, number, min(60, volunteer.effort - start), True))
    heapq.heapify(sittings)
    while sittings:
        clock.now, number, left, arriving = heapq.heappop(sittings)
        volunteer = people[number]
        volunteer.person = volunteer.person or crowd.Person(campaign)
        try:
            voted = _take_turn(volunteer, arriving)
        except NotAllowed:  # excluded
            continue
        if voted:
            yield volunteer
        if volunteer.hand and left > voted:
            seconds = chance.uniform(3, 12) if voted else 0.01
            heapq.heappush(sittings, (clock.now + seconds, number, left - voted, False))


def _take_turn(volunteer: Volunteer, arriving: bool) -> bool:
    with as_voter(volunteer.person.slug, volunteer.person.handle) as voter:
        if arriving:
            volunteer.hand = voter.resume(LOW)
        if not volunteer.hand:
            return False
        card = volunteer.hand.pop(0)
        if label := volunteer.answer(card.text):
            voter.vote(card.id, label)
            volunteer.cast += 1
        else:
            voter.skip(card.id)
        if len(volunteer.hand) < LOW:
            volunteer.hand += voter.lend(FULL - len(volunteer.hand))
    return bool(label)

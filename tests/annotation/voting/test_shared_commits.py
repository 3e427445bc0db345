"""Votes that arrive together."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import DatabaseError, connection

from annotation import checkup
from annotation.models import Vote
from annotation.voting import admission
from annotation.voting.tokens import Claim
from mutirao.db.sql import Statement
from mutirao.errors import Conflict
from tests.annotation.crowd import Person, make_campaign
from tests.services import wait_until

pytestmark = pytest.mark.django_db(transaction=True)
# On PostgreSQL it is sent with the next request's first read, and fails there.
BREAK_A_CONSTRAINT = Statement("UPDATE annotation_ledger SET votes = NULL")


def together(people, acts, items=None):
    """The first holds its transaction open until the others wait. Returns each one's future."""
    commits, is_leading = admission._commits_of(people[0].slug), threading.Event()

    def first(voter):
        if not is_leading.is_set():
            is_leading.set()
            wait_until(lambda: len(commits._waiting) == len(acts) - 1, every=0.005)
        return acts[0](voter)

    def request(person, act, item):
        try:
            result = admission.Visit(person.slug, Claim(person.handle), act, item=item).make()
            # This thread has a connection of its own, which sees only what is committed.
            return result, Vote.objects.filter(volunteer=person.volunteer, state="voted").count()
        finally:
            connection.close()

    requests = list(zip(people, [first, *acts[1:]], items or [None] * len(acts), strict=True))
    with ThreadPoolExecutor(len(acts)) as pool:
        futures = [pool.submit(request, *requests[0])]
        is_leading.wait()
        for each in requests[1:-1]:  # in this order
            futures.append(pool.submit(request, *each))
            wait_until(lambda: len(commits._waiting) == len(futures) - 1, every=0.005)
        return [*futures, pool.submit(request, *requests[-1])]


def vote_on_next(voter):
    [card] = voter.resume(1)
    voter.vote(card.id, "clean")
    return voter.locked


def test_they_share_one_commit_and_each_is_answered_after_it():
    campaign = make_campaign(5)
    people = [Person(campaign) for _ in range(6)]
    locks, seen = zip(*(f.result() for f in together(people, [vote_on_next] * 6)), strict=True)
    assert len(set(map(id, locks))) == 1 and seen == (1,) * 6
    assert campaign.items.filter(label="clean").count() == 2 and not list(checkup.faults())


def test_rows_that_were_read_ahead_are_not_used_after_they_change():
    campaign = make_campaign(3)
    idle, ana, bia, caio, davi = (Person(campaign) for _ in range(5))
    first, second, third = (card.id for card in ana.resume(3))
    bia.resume(3)
    steps = [
        (idle, lambda voter: None, None),
        (ana, lambda voter: voter.vote(first, "clean"), first),
        # Lent an item that was read ahead for the vote after next.
        (caio, lambda voter: voter.resume(2), None),
        (bia, lambda voter: voter.vote(first, "clean"), first),
        (ana, lambda voter: voter.vote(second, "clean"), second),
        (ana, lambda voter: voter.report(third, "illegal"), third),
        (bia, lambda voter: voter.vote(third, "clean"), third),
        (davi, lambda voter: voter.resume(3), None),
    ]
    *_, last = (answer.result()[0] for answer in together(*zip(*steps, strict=True)))
    assert last == [] and not list(checkup.faults())
    assert list(campaign.volunteers.order_by("pk").values_list("answers", flat=True)) == [
        0,
        2,
        2,
        0,
        0,
    ]


def refused(voter):
    vote_on_next(voter)
    voter.vote(1, "clean")


def broken(voter):
    vote_on_next(voter)
    voter.locked.sql.write(BREAK_A_CONSTRAINT)


@pytest.mark.parametrize(
    ("place", "act", "error"), [(0, refused, Conflict), (2, broken, DatabaseError)]
)
def test_one_that_fails_leaves_nothing_and_harms_no_other(place, act, error):
    campaign = make_campaign(5)
    people, acts = [Person(campaign) for _ in range(5)], [vote_on_next] * 5
    acts[place] = act
    answers = together(people, acts)
    assert isinstance(answers.pop(place).exception(), error)
    assert [answer.result()[1] for answer in answers] == [1] * 4
    assert Vote.objects.count() == 4 and not list(checkup.faults())

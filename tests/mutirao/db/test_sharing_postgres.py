"""Votes and long work on one PostgreSQL server."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager

import psycopg2
import pytest
from django.db import connection, transaction

from annotation.voting.admission import Visit
from annotation.voting.tokens import Claim
from corpus.actions.storage import source_named
from mutirao.db import throttling
from tests.annotation.crowd import Person, make_campaign
from tests.services import wait_until

pytestmark = [pytest.mark.django_db(transaction=True), pytest.mark.postgres_only]


def ask(query, *values):
    with connection.cursor() as cursor:
        cursor.execute(query, values)
        return cursor.fetchone()[0]


@contextmanager
def someone_waiting():
    def another():
        return closing(psycopg2.connect(**connection.get_connection_params()))

    with another() as first, another() as second, ThreadPoolExecutor(1) as pool:
        first.cursor().execute("SELECT pg_advisory_xact_lock(1)")
        pool.submit(second.cursor().execute, "SELECT pg_advisory_xact_lock(1)")
        try:
            wait_until(lambda: ask("SELECT count(*) FROM pg_locks WHERE NOT granted"))
            yield
        finally:
            first.rollback()


def test_a_vote_is_on_the_disk_before_it_is_answered():
    person = Person(make_campaign(20))
    for card in person.resume(20):

        def vote(voter, item=card.id):
            voter.vote(item, "clean")
            return ask("SELECT pg_current_wal_insert_lsn()")

        written = Visit(person.slug, Claim(person.handle), vote).make()
        assert ask("SELECT pg_current_wal_flush_lsn() > %s", written)


def test_a_job_rests_only_if_others_wait_and_it_holds_no_lock(monkeypatch):
    rests = []
    monkeypatch.setattr(throttling, "rest_after", lambda seconds: rests.append(seconds) or 0)
    monkeypatch.setattr(throttling, "_SHORTEST_STRETCH", 0)
    monkeypatch.setattr(connection, "waited_for_at", float("-inf"), raising=False)
    with throttling.giving_way():
        throttling.give_way()
        with someone_waiting():
            with transaction.atomic():
                source_named("praça")
                throttling.give_way()
            assert not rests
            throttling.give_way()
        assert len(rests) == throttling.MAX_RESTS and throttling.keeps_others_waiting()
        throttling.give_way()
    assert len(rests) == throttling.MAX_RESTS + 1

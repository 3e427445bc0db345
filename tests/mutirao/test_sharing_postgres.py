"""Votes and long work on one PostgreSQL server."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager

import psycopg2
import pytest
from django.db import connection, transaction

from annotation.voting.booth import booth_of
from corpus.storing import source_named
from mutirao import giving_way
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
        with booth_of(person.slug, person.token) as booth:
            booth.vote(card.id, "clean")
            booth.desk.sql.flush()
            written = ask("SELECT pg_current_wal_insert_lsn()")
        assert ask("SELECT pg_current_wal_flush_lsn() > %s", written)


def test_a_job_rests_only_if_others_wait_and_it_holds_no_lock(monkeypatch):
    rests = []
    monkeypatch.setattr(giving_way, "rest_after", lambda seconds: rests.append(seconds) or 0)
    monkeypatch.setattr(giving_way, "_SHORTEST_STRETCH", 0)
    monkeypatch.setattr(connection, "waited_for_at", float("-inf"), raising=False)
    with giving_way.giving_way():
        giving_way.give_way()
        with someone_waiting():
            with transaction.atomic():
                source_named("praça")
                giving_way.give_way()
            assert not rests
            giving_way.give_way()
    assert len(rests) == 1 and giving_way.keeps_others_waiting()

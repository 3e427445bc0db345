"""Plain SQL for the two paths where the ORM would cost more than the database: votes and imports.

Everything here runs unchanged on SQLite and PostgreSQL.
"""

from collections.abc import Sequence
from itertools import chain
from typing import Any

from django.db import connection


def insert_new(
    table: str, columns: Sequence[str], rows: Sequence[Sequence[Any]], *, returning: str
) -> list[tuple[Any, ...]]:
    """Insert the rows that break no unique constraint, and return columns of those."""
    if not rows:
        return []
    values = ",".join([f"({','.join(['%s'] * len(columns))})"] * len(rows))
    with connection.cursor() as cursor:
        cursor.execute(
            f"INSERT INTO {table} ({','.join(columns)}) VALUES {values} "
            f"ON CONFLICT DO NOTHING RETURNING {returning}",
            list(chain.from_iterable(rows)),
        )
        return list(cursor.fetchall())

"""A table's rows as lines of JSON that mean the same to SQLite and to PostgreSQL."""

from collections.abc import Callable, Iterator
from typing import IO, Any

import orjson
from django.db import connection
from django.db.models import Field, Model

FETCHED_ROWS = 500
BATCH_BYTES = 4 * 1024**2
_quote = connection.ops.quote_name


def columns_of(model: type[Model]) -> list[str]:
    return [str(field.column) for field in _fields(model)]


def _fields(model: type[Model]) -> list[Field]:
    return list(model._meta.local_concrete_fields)


def dump(model: type[Model], file: IO[bytes]) -> Iterator[int]:
    """Write every row, and yield how many after each batch. JSON stays a string, bytes go hex."""
    columns = ", ".join(map(_quote, columns_of(model)))
    options = orjson.OPT_NAIVE_UTC | orjson.OPT_APPEND_NEWLINE
    with connection.chunked_cursor() as cursor:
        cursor.execute(f"SELECT {columns} FROM {_quote(model._meta.db_table)}")
        while rows := cursor.fetchmany(FETCHED_ROWS):
            file.write(b"".join(orjson.dumps(row, _as_hex, options) for row in rows))
            yield len(rows)


def _as_hex(value: bytes | memoryview) -> str:
    return value.hex()


def load(model: type[Model], columns: list[str], file: IO[bytes]) -> Iterator[int]:
    """Insert what `dump` wrote, and yield how many rows after each batch."""
    by_column = {field.column: field for field in _fields(model)}
    fields = [by_column[column] for column in columns]
    insert = f"INSERT INTO {_quote(model._meta.db_table)} ({', '.join(map(_quote, columns))})"
    into = _into_sqlite if connection.vendor == "sqlite" else _into_postgres
    while lines := file.readlines(BATCH_BYTES):
        into(insert, fields, b"[%b]" % b",".join(lines))
        yield len(lines)


def _into_postgres(insert: str, fields: list[Field], rows: bytes) -> None:
    """The server takes the JSON apart, which is several times faster than Python's quoting."""
    values = []
    for place, field in enumerate(fields):
        kind, value = str(field.db_type(connection)), f"(cells->>{place})"
        if kind == "bytea":
            values.append(f"decode({value}, 'hex')")
        else:  # a cast would cut a text that is too long, where assigning it fails
            values.append(value if kind.startswith("varchar") else f"{value}::{kind}")
    select = f"SELECT {', '.join(values)} FROM jsonb_array_elements(%s::jsonb) AS cells"
    connection.cursor().execute(f"{insert} {select}", [rows.decode()])


# Django compares SQLite's times as text, in this spelling.
_TO_SQLITE: dict[str, Callable[[str], Any]] = {
    "DateTimeField": lambda time: time.replace("T", " ").removesuffix("+00:00"),
    "BinaryField": bytes.fromhex,
}


def _into_sqlite(insert: str, fields: list[Field], rows: bytes) -> None:
    parsed = orjson.loads(rows)
    for place, field in enumerate(fields):
        if convert := _TO_SQLITE.get(field.get_internal_type()):
            for row in parsed:
                if row[place] is not None:
                    row[place] = convert(row[place])
    connection.cursor().executemany(f"{insert} VALUES ({', '.join(['%s'] * len(fields))})", parsed)


def last_id(model: type[Model]) -> int | None:
    """The last id given out. Its row may be gone, but cursors elsewhere have passed it."""
    if not (field := model._meta.auto_field):
        return None
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            query = "SELECT max(seq) FROM sqlite_sequence WHERE name = %s"
            cursor.execute(query, [model._meta.db_table])
        else:
            query = "SELECT pg_sequence_last_value(pg_get_serial_sequence(%s, %s))"
            cursor.execute(query, [model._meta.db_table, field.column])
        return cursor.fetchone()[0]


def set_last_id(model: type[Model], last: int) -> None:
    table = model._meta.db_table
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            cursor.execute("DELETE FROM sqlite_sequence WHERE name = %s", [table])
            cursor.execute("INSERT INTO sqlite_sequence VALUES (%s, %s)", [table, last])
        else:
            query = "SELECT setval(pg_get_serial_sequence(%s, %s), %s)"
            cursor.execute(query, [table, model._meta.pk.column, last])

"""Plain SQL for the two paths where the ORM would cost more than the database: votes and imports.

Everything here runs unchanged on SQLite and PostgreSQL.
"""

import re
import sys
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from hashlib import blake2b
from itertools import chain, compress, islice
from typing import Any, Generic, TypeVar, get_origin, get_type_hints
from weakref import WeakKeyDictionary

import orjson
from django.db import connection, connections, transaction

Row = TypeVar("Row")

# For statements that are written for an index. Left to itself, PostgreSQL keeps a plan that it made
# while a table was empty, and reads the whole corpus for one campaign's rows.
_PLANNER = {
    **{
        f"enable_{way}": "off"
        for way in ("seqscan", "bitmapscan", "sort", "hashjoin", "mergejoin", "material")
    },
    "jit": "off",
    "plan_cache_mode": "force_generic_plan",
}
PLAN_BY_INDEX = "SELECT " + " || ".join(
    f"set_config('{name}', '{value}', true)" for name, value in _PLANNER.items()
)
# The first commit frees the locks without waiting for the disk. The second, which is Django's, does
# wait, for all the log before it too; the empty message is what gives it something to wait for.
_COMMIT_EARLY = (
    "SET LOCAL synchronous_commit=off; COMMIT AND CHAIN; "
    "SELECT pg_logical_emit_message(true, 'mutirao', '')"
)
# SQLite compiles a statement for each number of rows, and its driver keeps the last hundred or so.
_ROWS_IN_A_STATEMENT = 200
_PARAMETER = re.compile(r":(\w+)")
_prepared: WeakKeyDictionary[Any, set[str]] = WeakKeyDictionary()


class Statement:
    """SQL with `:named` parameters. A list or a dictionary is passed as JSON.

    `locking` is added on PostgreSQL; SQLite locks the whole database.
    """

    def __init__(self, sql: str, *, locking: str = "") -> None:
        self.parameters = list(dict.fromkeys(_PARAMETER.findall(sql)))
        numbered = _PARAMETER.sub(lambda name: f"${self.parameters.index(name[1]) + 1}", sql)
        self.sqlite = numbered.replace("$", "?").replace("json_agg(", "json_group_array(")
        self.name = f"s{blake2b((sql + locking).encode(), digest_size=6).hexdigest()}"
        self.prepare = f"PREPARE {self.name} AS {numbered} {locking}"
        places = ",".join(["%s"] * len(self.parameters))
        self.execute = f"EXECUTE {self.name}({places})" if places else f"EXECUTE {self.name}"

    def bind(self, values: dict[str, Any]) -> list[Any]:
        return [
            orjson.dumps(value).decode() if type(value) in (list, dict) else value
            for value in map(values.__getitem__, self.parameters)
        ]


class Query(Statement, Generic[Row]):
    """A statement whose columns are named as the fields of `row`, and hold JSON for its lists."""

    def __init__(self, row: type[Row], sql: str, *, locking: str = "") -> None:
        super().__init__(sql, locking=locking)
        self._row = row
        self._lists = [name for name, x in get_type_hints(row).items() if get_origin(x) is list]
        self._columns: list[str] = []

    def fetch(self, cursor: Any) -> list[Row]:
        # Interned, they are matched to the fields by identity, which is several times faster.
        self._columns = self._columns or [sys.intern(column[0]) for column in cursor.description]
        rows = [dict(zip(self._columns, row, strict=True)) for row in cursor.fetchall()]
        for fields in rows:
            for name in self._lists:
                if isinstance(stored := fields.get(name), str):
                    fields[name] = orjson.loads(stored)
        return [self._row(**fields) for fields in rows]


class Lookup(Generic[Row]):
    """A query for the rows whose `field` is `IN ({keys})`, so that many can be read in one trip.

    Statements that change those rows must give their key as the parameter `named`.
    """

    def __init__(self, row: type[Row], sql: str, *, field: str, named: str) -> None:
        self.field, self.named = field, named
        self.query_for = cache(
            lambda count: Query(row, sql.format(keys=",".join(f":k{n}" for n in range(count))))
        )


_PLAN_BY_INDEX = Statement(PLAN_BY_INDEX)


class Session:
    """Runs statements in one transaction.

    On PostgreSQL, a write waits to travel with the next read, be that the session's or the ORM's.
    Rows that were read ahead are dropped by a write that names them, and by any use of the ORM.
    """

    def __init__(self, database: Any) -> None:
        self._database = database
        self._cursor = database.connection.cursor()
        self._is_sqlite = database.vendor == "sqlite"
        self._waiting: list[str] = []
        self._values: list[Any] = []
        self._ahead: dict[Lookup[Any], dict[Any, list[Any]]] = {}
        if not self._is_sqlite:
            self._prepared = _prepared.setdefault(database.connection, set())
            self.write(_PLAN_BY_INDEX)

    def write(self, statement: Statement, /, **values: Any) -> None:
        for lookup, rows in self._ahead.items():
            rows.pop(values.get(lookup.named), None)
        if self._is_sqlite:
            self._cursor.execute(statement.sqlite, statement.bind(values))
            return
        if statement.name not in self._prepared:
            self._cursor.execute(statement.prepare)
            self._prepared.add(statement.name)
        self._values += statement.bind(values)
        self._waiting.append(statement.execute)

    def read(self, query: Query[Row], /, **values: Any) -> list[Row]:
        self.write(query, **values)
        self._send()
        return query.fetch(self._cursor)

    def look_up(self, lookup: Lookup[Row], key: Any) -> list[Row]:
        rows: list[Row] | None = self._ahead.get(lookup, {}).pop(key, None)
        return rows or self.read(lookup.query_for(1), k0=key)

    def read_ahead(self, lookup: Lookup[Any], keys: Collection[Any]) -> None:
        """Spare the first `look_up` of each of these keys its trip to the database."""
        if len(keys) > 1:
            values = {f"k{n}": key for n, key in enumerate(keys)}
            found: dict[Any, list[Any]] = {}
            for row in self.read(lookup.query_for(len(keys)), **values):
                found.setdefault(getattr(row, lookup.field), []).append(row)
            self._ahead[lookup] = found

    def let_others_in(self) -> None:
        """As the last step: others need not wait for the disk, though the session's end does."""
        if not self._is_sqlite and len(self._database.atomic_blocks) == 1:
            self._waiting.append(_COMMIT_EARLY)

    def __call__(self, execute: Callable[..., Any], *arguments: Any) -> Any:
        """Django passes each of its own statements through here, savepoints included."""
        self._ahead.clear()
        self._send()
        return execute(*arguments)

    def _send(self) -> None:
        if self._waiting:
            sql, values = ";".join(self._waiting), self._values
            self._waiting, self._values = [], []
            with self._database.wrap_database_errors:
                self._cursor.execute(sql, values)


@contextmanager
def session() -> Iterator[Session]:
    """A transaction. Within another session it shares that one's writes, so that both see all."""
    database = connections["default"]
    with transaction.atomic(), database.wrap_database_errors:
        outer = (each for each in database.execute_wrappers if isinstance(each, Session))
        opened = next(outer, None) or Session(database)
        with database.execute_wrapper(opened):
            yield opened
            opened._send()


def expect_large_batches() -> None:
    """Call before an import, outside any transaction."""
    if connection.vendor == "sqlite" and not connection.in_atomic_block:
        # Or each batch writes the pages that it changes to a temporary file too.
        connection.cursor().execute("PRAGMA temp_store=MEMORY")


def as_json(value: Any) -> Any:
    """A value for a JSON column of `insert_new` and `query_with`."""
    encoded = orjson.dumps(value)
    return orjson.Fragment(encoded) if connection.vendor == "postgresql" else encoded.decode()


def insert_new(
    table: str, columns: Sequence[str], rows: Sequence[Sequence[Any]], *, returning: str
) -> list[tuple[Any, ...]]:
    """Insert the rows that break no unique constraint, and return columns of those."""
    names = ",".join(columns)
    return query_with(
        f"INSERT INTO {table} ({names}) SELECT * FROM given WHERE true "
        f"ON CONFLICT DO NOTHING RETURNING {returning}",
        table,
        columns,
        rows,
    )


def query_with(
    sql: str, table: str, columns: Sequence[str], rows: Sequence[Sequence[Any]]
) -> list[tuple[Any, ...]]:
    """Run SQL that reads the rows from `given`, which has these columns of `table`."""
    if not rows:
        return []
    names = ",".join(columns)
    with connection.cursor() as wrapper, connection.wrap_database_errors:
        if connection.vendor == "postgresql":
            # One JSON value is much quicker than thousands of literals, at both ends.
            given = f"SELECT {names} FROM json_populate_recordset(NULL::{table}, %s)"
            records = orjson.dumps([dict(zip(columns, row, strict=True)) for row in rows])
            wrapper.execute(f"WITH given AS ({given}) {sql}", [records.decode()])
            return list(wrapper.fetchall())
        # Django's cursor would rewrite each placeholder, which costs more than binding it.
        cursor, found = connection.connection.cursor(), []
        # Many columns are empty in every row, and binding those would take half of the time.
        by_column = list(zip(*rows, strict=True))
        places = [_literal_for(values) or "?" for values in by_column]
        bound = list(compress(by_column, [place == "?" for place in places]))
        parameters, one_row = chain.from_iterable(zip(*bound, strict=True)), f"({','.join(places)})"
        for start in range(0, len(rows), _ROWS_IN_A_STATEMENT):
            count = min(len(rows) - start, _ROWS_IN_A_STATEMENT)
            cursor.execute(
                f"WITH given ({names}) AS (VALUES {','.join([one_row] * count)}) {sql}",
                [*islice(parameters, count * len(bound))],
            )
            found += cursor.fetchall()
        return found


def _literal_for(values: tuple[Any, ...]) -> str | None:
    if values[0] in (None, "") and values.count(values[0]) == len(values):
        return "NULL" if values[0] is None else "''"
    return None

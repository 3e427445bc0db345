"""What every format is read into."""

import json
import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import date
from itertools import chain, islice
from typing import Any, BinaryIO

from mutirao.errors import UserError

SAMPLE_ROWS, SAMPLE_BYTES = 200, 8 * 1024**2
MAX_COLUMNS = 2000
MAX_CELL_LENGTH = 1024**2
MAX_NAME_LENGTH = 2000
MAX_DEPTH = 64


@dataclass(frozen=True)
class Hints:
    expected: Sequence[str]
    has_header: bool
    encoding: str | None


@dataclass(slots=True)
class Row:
    # The line, or the record's number in a format without lines.
    place: str
    # Nested objects are flattened to "outer.inner"; lists stay lists.
    values: dict[str, Any] = field(default_factory=dict)
    # Why this row could not be read. The rows after it are still good.
    problem: UserError | None = None

    def text(self, column: str | None) -> str:
        """A cell as a string, with whole numbers spelt out in full."""
        value = self.values.get(column) if column else None
        if isinstance(value, str):
            return value
        if value is None or value != value:  # NaN is how pandas saves an empty cell
            return ""
        if isinstance(value, float) and value.is_integer() and abs(value) < 1e15:
            return str(int(value))
        if isinstance(value, date):
            return value.isoformat()
        if isinstance(value, bytes):
            return value.decode(errors="replace")
        if isinstance(value, list):
            return json.dumps(value, ensure_ascii=False, separators=(",", ":"), default=str)
        return str(value)


class Table:
    """Iterate once for all rows. `sample` holds the first ones, which give the columns."""

    def __init__(self, file: BinaryIO, rows: Iterator[Row]) -> None:
        self._file = file
        self.size = file.seek(0, os.SEEK_END)
        file.seek(0)
        self.sample = list(islice(rows, 1))
        started = file.tell()
        for row in islice(rows, SAMPLE_ROWS - 1):
            self.sample.append(row)
            if file.tell() - started > SAMPLE_BYTES:  # one row may be a whole page of an API
                break
        self._rest = rows
        self.columns = list(dict.fromkeys(name for row in self.sample for name in row.values))
        if not self.sample:
            raise UserError("The file has no rows.")
        if not self.columns:
            first = self.sample[0]
            raise UserError(
                "No row could be read. Line %(line)s: %(why)s", line=first.place, why=first.problem
            )
        if len(self.columns) > MAX_COLUMNS:
            raise UserError("The file has over %(limit)s columns.", limit=MAX_COLUMNS)

    def __iter__(self) -> Iterator[Row]:
        return chain(self.sample, self._rest)

    @property
    def bytes_read(self) -> int:
        return self._file.tell()


def flatten(record: dict[str, Any], prefix: str = "") -> dict[str, Any]:
    flat = {}
    for key, value in record.items():
        if isinstance(value, dict):
            if len(prefix) + len(key) > MAX_NAME_LENGTH:  # each name inside would repeat it
                raise RecursionError
            flat.update(flatten(value, f"{prefix}{key}."))
        else:
            flat[prefix + key] = value
    return flat

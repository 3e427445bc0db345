"""JSON: a list of records, at the top or under some key, or records one after another."""

from collections.abc import Iterator
from io import TextIOWrapper
from typing import Any, BinaryIO

import ijson

from corpus.files.columns import find_column
from corpus.files.decoding import open_text
from corpus.files.json_lines import row_from
from corpus.files.table import Hints, Row
from mutirao.errors import UserError

MAX_DEPTH = 64


class _AsUtf8:
    """The parser reads UTF-8 only."""

    def __init__(self, text: TextIOWrapper) -> None:
        text.seek(0)
        self.text = text

    def read(self, size: int) -> bytes:
        return self.text.read(size).encode(errors="surrogateescape")


def read(file: BinaryIO, hints: Hints) -> Iterator[Row]:
    text = open_text(file, hints.encoding)
    try:
        # This pass also checks the whole file, so that a broken one imports nothing.
        path = _path_of_records(ijson.parse(_AsUtf8(text), multiple_values=True), hints)
        records = ijson.items(_AsUtf8(text), path, multiple_values=True)
        for number, record in enumerate(records, 1):
            yield row_from(str(number), record)
    except (ijson.JSONError, UnicodeError) as error:
        why = str(error).partition("\n")[0].partition("\\n")[0]
        raise UserError("The file is not valid JSON (%(why)s).", why=why) from None


def _path_of_records(events: Iterator[tuple[str, str, Any]], hints: Hints) -> str:
    """Of the top level and the outermost lists, the one with most objects that hold a text."""
    with_text: dict[str, int] = {}
    lists: dict[str, int] = {}
    expected: dict[str, bool] = {}
    depth = list_depth = 0
    inside = None
    for path, event, value in events:
        if inside is not None and depth == list_depth and event not in ("end_array", "map_key"):
            lists[inside] += 1
        if event == "map_key":
            if inside is None and depth > 1:
                continue
            if value not in expected and len(expected) < 10_000:
                expected[value] = bool(find_column([value], hints.expected))
        elif event in ("start_map", "start_array"):
            depth += 1
            if depth > MAX_DEPTH:
                raise UserError("The file is nested over %(limit)s levels deep.", limit=MAX_DEPTH)
            if event == "start_array" and inside is None:
                inside, list_depth = f"{path}.item".removeprefix("."), depth
                lists.setdefault(inside, 0)
        elif event in ("end_map", "end_array"):
            if depth == list_depth:
                inside, list_depth = None, 0
            depth -= 1
        elif event == "string":
            holder, _, key = path.rpartition(".")
            if holder == (inside or "") and expected.get(key):
                with_text[holder] = with_text.get(holder, 0) + 1
    counts = with_text or lists
    return max(counts, key=counts.__getitem__, default="")

"""CSV and TSV, with whichever separator the spreadsheet's language chose."""

import csv
from collections import deque
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import BinaryIO

from corpus.files import grid
from corpus.files.decoding import lines_of, open_text, undecodable
from corpus.files.table import Hints, Row
from mutirao.errors import UserError

SEPARATORS = ",;\t|"
# Stands for "no separator": in a single column, commas and semicolons are punctuation.
WHOLE_LINE = "\x1f"
SAMPLE_LINES = 300
csv.field_size_limit(1024**2)


def read(file: BinaryIO, hints: Hints) -> Iterator[Row]:
    lines = lines_of(open_text(file, hints.encoding))
    top = list(islice(lines, SAMPLE_LINES))
    if top and top[0].lower().startswith("sep=") and len(top[0].rstrip("\r\n")) == 5:
        separator, top[0] = top[0][4], "\n"  # Excel's own way to say it
    else:
        separator = named_separator(top, hints) or _steadiest_separator(top)
    yield from grid.rows_of(split(chain(top, lines), separator), hints, ragged=False)


def named_separator(top: list[str], hints: Hints) -> str | None:
    """The separator that reveals a header with an expected name, and the widest such header."""
    widths = {}
    for separator in (WHOLE_LINE, *SEPARATORS) if hints.has_header else ():
        lines = _first_lines(top, separator)
        if (index := grid.named_header(lines, hints)) is not None:
            widths[separator] = len(lines[index][1])  # type: ignore[arg-type]
    return max(widths, key=widths.__getitem__, default=None)


def _steadiest_separator(top: list[str]) -> str:
    def steadiness(separator: str) -> float:
        lines = _first_lines(top, separator)
        widths = [len(cells) for _, cells in lines if isinstance(cells, list) and len(cells) > 1]
        return max(map(widths.count, widths)) / len(lines) if widths else 0

    best = max(SEPARATORS, key=steadiness)
    return best if steadiness(best) > 0.6 else WHOLE_LINE


def _first_lines(top: list[str], separator: str) -> list[grid.Line]:
    lines = (line for line in split(top, separator) if line[1])
    return list(islice(lines, grid.HEADER_SEARCH))


def split(lines: Iterable[str], separator: str) -> Iterator[grid.Line]:
    """Each record's cells. A stray quote costs its own line, not the lines that it swallowed."""
    source = iter(lines)
    taken: list[str] = []
    again: deque[str] = deque()

    def feed() -> Iterator[str]:
        while (line := again.popleft() if again else next(source, None)) is not None:
            taken.append(line)
            yield line

    number = 1
    while True:
        try:
            for cells in csv.reader(
                feed(), delimiter=separator, strict=True, skipinitialspace=True
            ):
                yield str(number), undecodable("".join(taken)) or cells
                number += len(taken)
                taken.clear()
            return
        except csv.Error:
            yield str(number), undecodable(taken[0]) or _with_stray_quotes(taken[0], separator)
            again.extendleft(reversed(taken[1:]))
            number += 1
            taken.clear()


def _with_stray_quotes(line: str, separator: str) -> list[str] | UserError:
    if len(line) > csv.field_size_limit():
        return UserError("A cell is over 1 MB long.")
    # Where every quote closes within its cell, quotes are just part of the text.
    cells = [cell.rstrip("\r\n") for cell in line.split(separator)]
    if all(cell.count('"') % 2 == 0 for cell in cells):
        return cells
    return UserError("A double quote opens a cell and is not closed properly.")

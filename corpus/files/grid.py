"""From a spreadsheet's cells to rows: finds the header and passes over what is not data."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from typing import Any

from corpus.files.columns import find_column
from corpus.files.table import Hints, Row
from mutirao.errors import UserError

# A place in the file with its cells, or with why it has none.
Line = tuple[str, Sequence[Any] | UserError]
HEADER_SEARCH = 30


def filled(cells: Sequence[Any] | UserError) -> list[str]:
    if isinstance(cells, UserError):
        return []
    return [text for cell in cells if cell is not None and (text := str(cell).strip())]


def named_header(top: Sequence[Line], hints: Hints) -> int | None:
    """The index of the header, if it has an expected name."""
    width = usual_width(top)
    named = [i for i, (_, cells) in enumerate(top) if find_column(filled(cells), hints.expected)]
    if not named:
        return None
    # A title may be just "Comentários". The real header then follows, with more cells.
    wide = [i for i in named if len(filled(top[i][1])) > 1]
    if wide and width > 1 and len(filled(top[named[0]][1])) == 1:
        return wide[0]
    # Under a full row, such a word is a comment rather than a header.
    above = [len(filled(cells)) for _, cells in top[: named[0]]]
    return None if width > 1 and above.count(width) > 3 else named[0]


def usual_width(top: Sequence[Line]) -> int:
    widths = Counter(width for _, cells in top if (width := len(filled(cells))))
    return max(widths, key=lambda width: (widths[width], width), default=0)


def rows_of(lines: Iterator[Line], hints: Hints, *, ragged: bool) -> Iterator[Row]:
    """With `ragged`, as in a workbook, cells beside the table are notes rather than damage."""
    lines = (line for line in lines if isinstance(line[1], UserError) or _has_content(line[1]))
    top = list(islice(lines, HEADER_SEARCH))
    readable = [cells for _, cells in top if not isinstance(cells, UserError)]
    header: Sequence[Any] = [None] * max(map(len, readable), default=0)
    if readable and hints.has_header:
        index = named_header(top, hints)
        if index is None:
            enough = max(usual_width(top) - 1, 1)
            index = next(i for i, (_, cells) in enumerate(top) if len(filled(cells)) >= enough)
        header = top[index][1]  # type: ignore[assignment]
        top = top[index + 1 :]

    names = _names(header)
    for place, cells in chain(top, lines):
        if isinstance(cells, UserError):
            yield Row(place, problem=cells)
        elif not ragged and len(cells) > len(names) and filled(cells[len(names) :]):
            too_many = UserError(
                "It has %(found)s cells where the header has %(expected)s. Put a text that holds "
                "the separator in double quotes.",
                found=len(cells),
                expected=len(names),
            )
            yield Row(place, problem=too_many)
        elif cells != header:  # files joined end to end repeat it
            yield Row(place, dict(zip(names, cells, strict=False)))


def _has_content(cells: Sequence[Any]) -> bool:
    for cell in cells:  # noqa: SIM110 (a generator costs more than the usual single step)
        if cell is not None and str(cell).strip():
            return True
    return False


def _names(header: Sequence[Any]) -> list[str]:
    """Unique names: a column without one goes by its number."""
    names: dict[str, None] = {}
    for number, cell in enumerate(header, 1):
        name = (filled([cell]) or [str(number)])[0].lstrip("\ufeff")
        names[name if name not in names else f"{name} ({number})"] = None
    return list(names)

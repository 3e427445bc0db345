"""A user's labelled file, or a release's folder, as training data. Free of Django."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from corpus.files import TEXT_COLUMNS, Table, find_column, open_table, require_column
from corpus.files import Row as FileRow
from corpus.text import fold
from mutirao.errors import UserError
from training.data import Data, Row, as_seen

LABEL_COLUMNS = ("label", "rótulo", "class", "classe", "categoria", "category", "label_final")
MOST_ROWS = 2_000_000
# Models set aside their own validation rows, so a file's join the training ones.
_SPLITS = (
    dict.fromkeys(["train", "training", "treino", "treinamento"], "train")
    | dict.fromkeys(["validation", "valid", "val", "dev", "validacao"], "train")
    | dict.fromkeys(["test", "teste"], "test")
    | {"none": "none", "": ""}
)


def read(path: Path, text_column: str = "", label_column: str = "", labelled: bool = True) -> Data:
    file = path / "items.jsonl" if path.is_dir() else path
    with open_table(file, expected=expected_names(text_column)) as table:
        return from_table(table, path.resolve().name, text_column, label_column, labelled)


def expected_names(text_column: str) -> Sequence[str]:
    return [text_column] if text_column else TEXT_COLUMNS


def from_table(
    table: Table, name: str, text_column: str, label_column: str, labelled: bool = True
) -> Data:
    text = require_column(table.columns, expected_names(text_column))
    wanted = [label_column] if label_column else LABEL_COLUMNS
    label = require_column(table.columns, wanted) if labelled else None
    identifier, split = (find_column(table.columns, [each]) for each in ("id", "split"))
    others = [column for column in table.columns if column not in (text, label)]
    rows, skipped = [], 0
    for number, row in enumerate(sound_rows(table, name)):
        if number == MOST_ROWS:
            raise UserError("Training takes at most %(most)d rows from a file.", most=MOST_ROWS)
        side = _SPLITS.get(fold(row.text(split)))
        if side is None:
            raise UserError(
                "Line %(line)s of %(data)s has the split “%(split)s”, not "
                "train, validation or test.",
                line=row.place,
                data=name,
                split=row.text(split)[:40],
            )
        seen, given = as_seen(row.text(text)), as_seen(row.text(label))
        if seen and (given or not labelled):
            columns = {column: row.text(column) for column in others}
            rows.append(Row(row.text(identifier) or row.place, seen, given, side, columns))
        else:
            skipped += 1
    if not rows:
        raise UserError("%(data)s has no row with both a text and a label.", data=name)
    return Data(name, rows, skipped=skipped)


def sound_rows(table: Table, name: str) -> Iterator[FileRow]:
    """Stops at a row that cannot be read: a score or a list of predictions must have no gaps."""
    for row in table:
        if row.problem:
            raise UserError(
                "Line %(line)s of %(data)s cannot be read: %(why)s",
                line=row.place,
                data=name,
                why=row.problem,
            )
        yield row

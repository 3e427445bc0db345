"""Excel workbooks: every visible sheet that has the expected column, or else the first one."""

import warnings
import zlib
from collections.abc import Iterator
from itertools import islice
from typing import Any, BinaryIO
from zipfile import BadZipFile, ZipFile

from openpyxl import load_workbook
from openpyxl.utils.escape import unescape

from corpus.files import grid
from corpus.files.columns import plain_name
from corpus.files.table import Hints, Row
from mutirao.errors import UserError

# A real workbook packs about tenfold. Its shared strings are held in memory.
MAX_EXPANSION = 200
MAX_UNPACKED_BYTES = 2 * 1024**3
warnings.filterwarnings("ignore", module="openpyxl")  # about styles, which are not read


def read(file: BinaryIO, hints: Hints) -> Iterator[Row]:
    try:
        _refuse_bomb(file)
        workbook = load_workbook(file, read_only=True, data_only=True)
        sheets = [sheet for sheet in workbook.worksheets if sheet.sheet_state == "visible"]
        tops = {sheet: top for sheet in sheets if (top := _top(sheet))}
        named = [sheet for sheet, top in tops.items() if grid.named_header(top, hints) is not None]
        spelling: dict[str, str] = {}  # sheets may spell one column differently
        for sheet in named or list(tops)[:1]:
            prefix = f"{sheet.title}!" if len(named) > 1 else ""
            for row in grid.rows_of(_lines(sheet, prefix), hints, ragged=True):
                if prefix:
                    row.values = {
                        spelling.setdefault(plain_name(name), name): value
                        for name, value in row.values.items()
                    }
                yield row
    except (BadZipFile, zlib.error, LookupError, ValueError, TypeError, SyntaxError, OSError):
        raise UserError(
            "The file is not a readable .xlsx workbook. It may be damaged, have a password, or "
            "be in another format."
        ) from None


def _refuse_bomb(file: BinaryIO) -> None:
    members = ZipFile(file).infolist()
    packed = sum(member.compress_size for member in members)
    limit = min(MAX_UNPACKED_BYTES, max(packed * MAX_EXPANSION, 20 * 1024**2))
    if sum(member.file_size for member in members) > limit:
        raise UserError("The file unpacks to far more than comments would need.")


def _top(sheet: Any) -> list[grid.Line]:
    return list(islice((line for line in _lines(sheet, "") if grid.filled(line[1])), 30))


def _lines(sheet: Any, prefix: str) -> Iterator[grid.Line]:
    sheet.reset_dimensions()  # some programs write wrong ones, which would hide rows
    for number, cells in enumerate(sheet.iter_rows(values_only=True), 1):
        yield f"{prefix}{number}", [unescape(c) if isinstance(c, str) else c for c in cells]

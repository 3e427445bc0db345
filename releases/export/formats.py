"""A table as JSON Lines, with the exact text, or as CSV for Brazilian Excel."""

from codecs import BOM_UTF8
from typing import IO

import orjson
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from releases.snapshot import BATCH

# Excel spills a cell of over 32,767 UTF-16 units into the next row. An emoji takes two.
LONGEST_CELL = 16_000
# Valid inside a JSON string, but readers that split on any line break would cut the row there.
_LINE_BREAKS = {each.encode(): b"\\u%04x" % ord(each) for each in "\x85\u2028\u2029"}


def write_json_lines(table: pa.Table, file: IO[bytes]) -> None:
    for batch in table.to_batches(BATCH):
        lines = bytearray()
        for row in batch.to_pylist():
            lines += orjson.dumps(row, option=orjson.OPT_APPEND_NEWLINE)
        for character, escaped in _LINE_BREAKS.items():
            lines = lines.replace(character, escaped)
        file.write(lines)


def write_csv(table: pa.Table, file: IO[bytes]) -> None:
    """UTF-8 with a mark, semicolons and decimal commas, which is what that Excel expects."""
    if "external_id" in table.column_names:
        # Excel rounds a number of over 15 digits, such as a post's id. This copy stays text.
        reference = pc.binary_join_element_wise(table["platform"], table["external_id"], ":")
        table = table.append_column("reference", reference)
    file.write(BOM_UTF8 + ";".join(table.column_names).encode() + b"\r\n")
    options = csv.WriteOptions(include_header=False, delimiter=";", eol="\r\n")
    for batch in table.to_batches(BATCH):
        cells = pa.record_batch([_cells(column) for column in batch.columns], batch.column_names)
        csv.write_csv(cells, file, options)


def _cells(column: pa.Array) -> pa.Array:
    if pa.types.is_list(column.type):
        if pa.types.is_list(column.type.value_type):
            # "10..15": Excel would read "10-15" as a date and "10:15" as a time.
            pairs = column.cast(pa.list_(pa.list_(pa.string())))
            column = pa.ListArray.from_arrays(pairs.offsets, pc.binary_join(pairs.values, ".."))
        return pc.binary_join(column, " ")
    if pa.types.is_floating(column.type):
        return pc.replace_substring(column.cast(pa.string()), ".", ",")
    if pa.types.is_string(column.type):
        text = pc.utf8_slice_codeunits(column, 0, LONGEST_CELL)
        formula = pc.match_substring_regex(text, r"^[\s\p{Z}]*[=+\-@＝＋－＠]")
        return pc.if_else(formula, pc.binary_join_element_wise("'", text, ""), text)
    return column

"""Parquet, a few rows at a time."""

from collections.abc import Iterator
from itertools import chain
from typing import BinaryIO

import pyarrow
from pyarrow.parquet import ParquetFile

from corpus.files.table import Hints, Row, flatten
from mutirao.errors import UserError

BATCH = 256
MAX_BYTES_PER_ROW = 1024**2


def read(file: BinaryIO, hints: Hints) -> Iterator[Row]:
    try:
        parquet = ParquetFile(file, pre_buffer=False, buffer_size=1024**2)
        for index in range(parquet.num_row_groups):
            group = parquet.metadata.row_group(index)
            if group.total_byte_size > (group.num_rows + 16) * MAX_BYTES_PER_ROW:
                raise UserError("The file unpacks to far more than comments would need.")
        batches = parquet.iter_batches(BATCH, use_threads=False)
        for number, record in enumerate(chain.from_iterable(b.to_pylist() for b in batches), 1):
            yield Row(str(number), flatten(record))
    except (pyarrow.ArrowException, OSError, ValueError, OverflowError) as error:
        raise UserError("The file is not valid Parquet (%(why)s).", why=error) from None

"""A file's entries, which are read once, looked over as a whole, and only then stored."""

import pickle
from collections.abc import Generator, Iterable, Iterator
from contextlib import closing
from itertools import islice, tee
from typing import IO, NamedTuple

from annotation.imports.reading.entries import Entry
from corpus.imports.batches import examined_batches
from corpus.records import Record
from corpus.text.examination import Finding

_KEPT_TOGETHER = 1000


class Examined(NamedTuple):
    entry: Entry
    # Of its text, if it has one.
    finding: Finding | None


def keeping(entries: Iterable[Entry], spool: IO[bytes]) -> Iterator[Entry]:
    """Pass the entries on, and keep them in a file of this process's own."""
    waiting = iter(entries)
    while some := list(islice(waiting, _KEPT_TOGETHER)):
        pickle.dump(some, spool)
        yield from some


def kept(spool: IO[bytes]) -> Iterator[Entry]:
    end = spool.tell()
    spool.seek(0)
    while spool.tell() < end:
        yield from pickle.load(spool)


def examined(entries: Iterator[Entry]) -> Generator[Examined, None, None]:
    """The votes of one row share its record, which is examined once."""
    behind, ahead = tee(_marking_new_records(entries))
    with closing(examined_batches(record for _, record in ahead if record)) as batches:
        findings, finding = (each for batch in batches for each in batch.findings), None
        for entry, record in behind:
            finding = next(findings) if record else finding
            yield Examined(entry, finding if entry.record else None)


def _marking_new_records(entries: Iterator[Entry]) -> Iterator[tuple[Entry, Record | None]]:
    last = None
    for entry in entries:
        yield entry, None if entry.record is last else entry.record
        last = entry.record

import random
from tempfile import TemporaryFile

from annotation.imports import spool
from annotation.imports.reading.entries import Entry
from corpus.actions import storage
from corpus.records import Record
from mutirao.errors import UserError


def test_each_entry_comes_back_with_what_was_found_in_its_own_text(db, monkeypatch):
    monkeypatch.setattr(storage, "BATCH", 5)  # so that a second process examines most
    monkeypatch.setattr(spool, "_KEPT_TOGETHER", 7)
    chance, entries = random.Random(0), []
    for row in range(80):
        record = Record(f"Oi, @ana {row}" if row % 9 else " ")
        votes = [Entry(str(row), record, who, {"label": ["sim"]}) for who in "abc"]
        unread = Entry(str(row), problem=UserError("Line %(line)s.", line=row))
        entries += chance.choice([votes, votes[:1], [unread], [votes[0], unread, votes[1]]])

    with TemporaryFile() as file:
        assert list(spool.keeping(entries, file)) == entries
        found = list(spool.examined(spool.kept(file)))

    assert [(*x[:-1], str(x.problem)) for x, _ in found] == [
        (*x[:-1], str(x.problem)) for x in entries
    ]
    assert [str(finding) for _, finding in found] == [
        str(x.record and storage.examiner()([x.record.text])[0]) for x in entries
    ]

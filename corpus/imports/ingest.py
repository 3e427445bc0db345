"""The job that takes a file, or a public dataset, into the corpus."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from dataclasses import fields
from itertools import chain, islice
from pathlib import Path
from typing import Any, BinaryIO

from django.db import transaction
from django.utils.timezone import get_default_timezone
from django.utils.translation import gettext as _

from corpus.actions import storage
from corpus.actions.copies import learn_platforms
from corpus.files.comments import CommentFile
from corpus.files.mapping import Choices
from corpus.files.table import Problem
from corpus.imports.batches import Batch, examined_batches
from corpus.imports.reports import add_batch, resumed_report, storable
from corpus.imports.uploads import discard_upload
from corpus.models import Source, Upload
from corpus.records import Record
from mutirao.db.sql import expect_large_batches
from mutirao.db.throttling import give_way
from mutirao.errors import Missing, UserError
from mutirao.jobs.work import Work


def comment_file(file: BinaryIO, name: str, params: dict[str, Any]) -> CommentFile:
    """`params` hold the fields of `Choices`, and under `by_sheet` those of single sheets."""

    def choices(given: dict[str, Any]) -> Choices:
        known = {field.name: given[field.name] for field in fields(Choices) if field.name in given}
        return Choices(**known, zone=get_default_timezone())

    by_sheet = {int(n): choices(params | own) for n, own in params.get("by_sheet", {}).items()}
    return CommentFile(
        file, name, choices(params), by_sheet, is_plain=params.get("is_plain", False)
    )


def import_file(work: Work) -> dict[str, Any]:
    params = work.params
    if "path" in params:
        with Path(params["path"]).open("rb") as file:
            return _import_table(work, file, params["path"])
    if not (upload := Upload.objects.filter(pk=params["upload"]).first()):
        raise Missing("The uploaded file is gone. Upload it again.")
    with upload.file.open("rb") as stored:
        report = _import_table(work, stored.file, upload.name)
    discard_upload(upload)  # it holds unscrubbed text
    # A command prints the rejected rows, and then fails by itself.
    if not (report["added"] or report["duplicates"]):
        raise UserError("No row could be imported.")
    return report


def _import_table(work: Work, stream: BinaryIO, name: str) -> dict[str, Any]:
    file = comment_file(stream, name, work.params)
    entries = file.entries(file.choose(work.params.get("sheets", ())))
    if (first := next(entries, None)) is None:
        raise UserError(
            "The file holds no comments: each of its entries is a notice, media or a deleted one."
        )
    source = storage.source_named(work.params["source"])
    report = import_records(work, source, chain([first], entries), file.position)
    return report | _account(file)


def _account(file: CommentFile) -> dict[str, Any]:
    sheets = list(file.account())
    notices = [notice.translated() for sheet in sheets for notice in sheet.pop("notices")]
    for sheet in sheets:
        sheet["summary"] = [sentence.translated() for sentence in sheet["summary"]]
    skipped = sum(sheet["skipped"] for sheet in sheets)
    return storable({"skipped": skipped, "sheets": sheets, "notices": list(dict.fromkeys(notices))})


def import_records(
    work: Work,
    source: Source,
    entries: Iterable[Record | Problem],
    position: Callable[[], tuple[int, int | None]],
) -> dict[str, Any]:
    """Store records in short batches, resuming after those that an earlier attempt stored."""
    report = resumed_report(work)
    expect_large_batches()
    with closing(examined_batches(islice(entries, report["rows"], None))) as batches:
        for records, problems, findings in _explained(batches, report):
            prepared = storage.prepare(source, records, findings)
            with transaction.atomic():
                outcome = storage.store(source, prepared, as_postings=True)
                if outcome.duplicates:
                    learn_platforms(source, [comment for _, comment in prepared.comments])
                rejected = [(record.place, why) for record, why in outcome.rejected]
                counts = {"added": outcome.added, "duplicates": outcome.duplicates}
                rows = len(records) + len(problems)
                add_batch(report, rows=rows, problems=problems + rejected, **counts)
                work.save_checkpoint(report)
            work.progress(*position(), _("Rows read: %(count)s") % {"count": report["rows"]})
            give_way()
    return report | {"source": source.name}


def _explained(batches: Iterator[Batch], report: dict[str, Any]) -> Iterator[Batch]:
    try:
        yield from batches
    except UserError as error:
        if not report["rows"]:
            raise
        raise UserError(
            "%(why)s The first %(count)s rows were imported; importing again will not repeat them.",
            why=error.translated(),
            count=report["rows"],
        ) from error

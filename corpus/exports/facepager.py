"""Facepager's CSV: a tree of nodes, with whichever of the API's keys the user chose as columns."""

import html
import re
from collections.abc import Iterator
from functools import cached_property, partial

from corpus.dates import DateReader
from corpus.exports.base import Export, Reading
from corpus.exports.shapes import any_of
from corpus.files import TEXT_COLUMNS, Row, find_column
from corpus.records import Record
from mutirao.errors import UserError

_SNIPPETS = ("snippet.topLevelComment.snippet.", "snippet.")
_TEXTS = ["message", "text", "full_text", *(f"{s}textOriginal" for s in _SNIPPETS)]
_HTML_TEXTS = [f"{s}textDisplay" for s in _SNIPPETS]
_DATES = ["created_time", "created_at", *(f"{s}publishedAt" for s in _SNIPPETS)]
_AUTHORS = ["from.id", "author_id", *(f"{s}authorChannelId.value" for s in _SNIPPETS)]
_PLATFORMS = {"facebook": "facebook", "youtube": "youtube", "twitter": "x"}


class Facepager(Export):
    name = "Facepager"
    signs = [{"object_id", "object_type", "query_status", "query_type"}]

    @cached_property
    def _texts(self) -> list[str]:
        columns = self.table.columns
        if not (found := find_column(columns, [*_TEXTS, *_HTML_TEXTS, *TEXT_COLUMNS])):
            raise UserError(
                "This Facepager file has no column of texts. Add one, such as “message”, under "
                "Custom Table Columns, and export again."
            )
        return _TEXTS if found in _HTML_TEXTS else [*_TEXTS, found]

    @cached_property
    def _dates(self) -> DateReader:
        return DateReader(any_of(row, *_DATES) for row in self.table.sample)

    def readings(self, row: Row) -> Iterator[Reading]:
        # The other nodes are seeds, and notes on each request.
        if row.text("object_type") in ("data", "unpacked"):
            yield partial(self.record, row)

    def record(self, row: Row) -> Record:
        text = any_of(row, *self._texts) or _without_tags(any_of(row, *_HTML_TEXTS))
        record = Record(text, row.text("object_id"), author=any_of(row, *_AUTHORS))
        if "E+" in record.external_id:  # a spreadsheet rounded it
            raise ValueError(record.external_id)
        record.url = row.text("permalink_url")
        if written := any_of(row, *_DATES):
            record.posted_at = self._dates.read(written)
        if platform := _PLATFORMS.get(row.text("query_type").partition(":")[0].lower()):
            record.platform, record.host = platform, "" if record.external_id else None
        return record


def _without_tags(display: str) -> str:
    """YouTube's display text has only links, emphasis and line breaks."""
    return html.unescape(re.sub("<[^<>]*>", "", re.sub("<br ?/?>", "\n", display)))

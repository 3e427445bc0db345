"""The one way in for comments: scrubbed once, matched against the lexicon, never stored twice.

`prepare` does the slow part outside any transaction; `store` then holds the write lock briefly.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import chain
from typing import Any, NamedTuple

from django.db import connection, transaction
from django.db.models import F
from django.utils import timezone

from corpus.actions import bars, postings
from corpus.actions.lexicon import current_expressions
from corpus.actions.locks import lock_source
from corpus.actions.scrubbing import (
    MAX_CONTEXT_LENGTH,
    Context,
    ask_to_rescrub,
    current_scrubber,
    scrubbed_context,
)
from corpus.columns import MAX_COLUMNS, from_json, scrubbed_columns
from corpus.models import Comment, Purpose, Source, Tombstone
from corpus.records import Record
from corpus.search import index
from corpus.text.examination import Examiner, Finding
from corpus.text.normalising import clean, number_for
from corpus.text.placeholders import REDACTED
from corpus.text.scrubbing import Scrubber
from mutirao.db.sql import as_json, insert_new, query_with
from mutirao.errors import Missing, UserError
from mutirao.keys import derived_key, keyed_hash

# The most records to store at once: a vote may be waiting for the lock.
BATCH = 5000
MAX_ID_LENGTH = 500


class NewComment(NamedTuple):
    """The fields are columns of the comment table."""

    source_id: int
    platform: str
    namespace: str
    external_id: str | None
    text: str
    original: str
    digest: int
    text_key: int
    lexicon_hit: bool
    title: str
    original_title: str | None
    parent_text: str
    original_parent_text: str | None
    parent_external_id: str
    url: str
    author_hash: str
    posted_at: Any
    collected_at: Any
    columns: Any
    original_columns: Any


@dataclass
class Prepared:
    comments: list[tuple[Record, NewComment]] = field(default_factory=list)
    rejected: list[tuple[Record, UserError]] = field(default_factory=list)
    # Of the scrubbers that were used. The admin may have made another choice since.
    versions: set[int] = field(default_factory=set)


@dataclass
class Outcome:
    added: int = 0
    duplicates: int = 0
    rejected: list[tuple[Record, UserError]] = field(default_factory=list)


def source_named(name: str, *, purpose: str = Purpose.CORPUS) -> Source:
    """The source with this name in any letter case, created if it is new."""
    name = clean(name)
    if not 0 < len(name) <= 100:
        raise UserError("A source needs a name of at most 100 characters.")
    defaults = {"name": name, "purpose": purpose}
    source, _ = Source.objects.get_or_create(name__iexact=name, defaults=defaults)
    if source.purpose != purpose:
        raise UserError("The source name “%(name)s” is taken. Choose another.", name=name)
    return source


def examiner() -> Examiner:
    return Examiner(current_expressions(), derived_key("digest"), current_scrubber())


def prepare(
    source: Source, records: Sequence[Record], findings: Sequence[Finding] | None = None
) -> Prepared:
    """`findings` are the examiner's for these records, where it has already been called."""
    if findings is None:
        findings = examiner()(record.text for record in records)
    as_stored = connection.ops.adapt_datetimefield_value
    now, source_id, own_namespace = as_stored(timezone.now()), source.pk, f"source:{source.pk}"
    scrubber, no_context = current_scrubber(), Context("", None)
    prepared = Prepared(versions={scrubber.version})
    for record, finding in zip(records, findings, strict=True):
        external_id = record.external_id and clean(record.external_id)
        if len(external_id) > MAX_ID_LENGTH:
            finding = UserError("The id is over %(limit)s characters long.", limit=MAX_ID_LENGTH)
        try:
            columns, originals = (
                scrubbed_columns(record.columns, scrubber) if record.columns else (None, None)
            )
        except UserError as error:
            finding = error
        if isinstance(finding, UserError):
            prepared.rejected.append((record, finding))
            continue
        prepared.versions.add(finding[-1])
        title = scrubbed_context(record.title, scrubber) if record.title else no_context
        parent = (
            scrubbed_context(record.parent_text, scrubber) if record.parent_text else no_context
        )
        comment = NewComment(
            source_id,
            record.platform,
            own_namespace if record.host is None else f"{record.platform}:{record.host}",
            external_id or None,
            *finding[:-1],
            *title,
            *parent,
            record.parent_external_id and clean(record.parent_external_id)[:MAX_ID_LENGTH],
            record.url and clean(record.url)[:MAX_CONTEXT_LENGTH],
            record.author and keyed_hash("author", f"{record.platform}:{clean(record.author)}"),
            record.posted_at and as_stored(record.posted_at),
            now,
            columns and as_json(columns),
            originals and as_json(originals),
        )
        if record.distinct:
            comment = comment._replace(
                digest=number_for(f"{comment.digest} {record.distinct}"),
                text_key=number_for(f"{comment.text_key} {record.distinct}"),
            )
        prepared.comments.append((record, comment))
    return prepared


@transaction.atomic
def store(source: Source, prepared: Prepared, *, as_postings: bool = False) -> Outcome:
    """Store what is new. Call it in the transaction that saves the job's checkpoint.

    With `as_postings`, a known text with no id is new if its date, author or columns differ.
    """
    if not (locked := lock_source(source.pk)) or locked.purpose == Purpose.DELETING:
        raise Missing("The source “%(name)s” was deleted.", name=source.name)
    outcome = Outcome(rejected=list(prepared.rejected))
    scrubber = current_scrubber()
    allowed = without_erased(prepared.comments, outcome, scrubber)
    comments = [comment for _, comment in allowed]
    digest_by_id = _known_ids(comments)
    digests = _known_digests(comments)
    if as_postings:
        later = postings.later_postings(locked, allowed, digests)
        digests |= _known_digests(list(later.values()))
        for place, comment in later.items():
            allowed[place], comments[place] = (allowed[place][0], comment), comment

    new = []
    for record, comment in allowed:
        identity = (comment.namespace, comment.external_id)
        if comment.external_id is None and comment.digest in digests:
            outcome.duplicates += 1
        elif comment.external_id is None or identity not in digest_by_id:
            digest_by_id[identity] = comment.digest
            digests.add(comment.digest)
            new.append(comment)
        elif digest_by_id[identity] == comment.digest or record.host is not None:
            outcome.duplicates += 1  # on a platform, another text under one id is an edit
        else:
            clash = UserError(
                "The id %(id)s already belongs to another text in this source.",
                id=comment.external_id,
            )
            outcome.rejected.append((record, clash))

    added = insert_new("corpus_comment", NewComment._fields, new, returning="id, lexicon_hit")
    outcome.added = len(added)
    outcome.duplicates += len(new) - len(added)  # another source took them just now
    if added:
        Source.objects.filter(pk=source.pk).update(
            comment_count=F("comment_count") + len(added),
            lexicon_count=F("lexicon_count") + sum(hit for _, hit in added),
            last_comment_id=max(comment_id for comment_id, _ in added),
        )
        if not prepared.versions <= {scrubber.version}:
            ask_to_rescrub(after=min(comment_id for comment_id, _ in added) - 1)
    if outcome.duplicates:
        _fill_columns(locked, comments)
    _note_column_names(locked, [record.columns for record, _ in allowed])
    return outcome


def _fill_columns(source: Source, comments: list[NewComment]) -> None:
    """Importing a file again gives its columns to the comments that were stored without any."""
    given = {(each.digest, each.external_id): each for each in reversed(comments) if each.columns}
    if not given:
        return
    lacking = source.comments.filter(
        lexicon_hit__in=[True, False],
        text_key__in={each.text_key for each in given.values()},
        columns__isnull=True,
    )
    filled = []
    for pk, digest, external_id in lacking.values_list("pk", "digest", "external_id"):
        if new := given.get((digest, external_id)):
            columns, originals = map(from_json, (new.columns, new.original_columns))
            filled.append(Comment(pk=pk, columns=columns, original_columns=originals))
    if filled:
        Comment.objects.bulk_update(filled, ["columns", "original_columns"], batch_size=200)
        index.refresh([comment.pk for comment in filled])


def _note_column_names(source: Source, columns: list[dict[str, str]]) -> None:
    names = set(map(clean, set().union(*filter(None, columns))))
    if not names.issubset(source.column_names):
        known = sorted(names.union(source.column_names))[: 5 * MAX_COLUMNS]
        Source.objects.filter(pk=source.pk).update(column_names=known)


# Both look-ups are scalar subqueries. Given a list of values, PostgreSQL reads a whole source for
# each batch until it has analysed the table.


def _known_ids(comments: list[NewComment]) -> dict[tuple[str, str | None], int]:
    found = query_with(
        """SELECT * FROM (SELECT namespace, external_id, (SELECT digest FROM corpus_comment c
        WHERE c.namespace = given.namespace AND c.external_id = given.external_id) AS digest
        FROM given) known WHERE digest IS NOT NULL""",
        "corpus_comment",
        ("namespace", "external_id"),
        [(each.namespace, each.external_id) for each in comments if each.external_id is not None],
    )
    return {(namespace, external_id): digest for namespace, external_id, digest in found}


def _known_digests(comments: list[NewComment]) -> set[int]:
    # Only an equality on each of the index's columns is sure to be looked up there.
    probes = (
        f"""(SELECT 1 FROM corpus_comment c WHERE c.source_id = given.source_id
        AND c.lexicon_hit = {hit} AND c.text_key = given.text_key AND c.digest = given.digest
        LIMIT 1)"""
        for hit in ("false", "true")
    )
    found = query_with(
        f"SELECT digest FROM given WHERE COALESCE({', '.join(probes)}) IS NOT NULL",
        "corpus_comment",
        ("source_id", "text_key", "digest"),
        [(c.source_id, c.text_key, c.digest) for c in comments if c.external_id is None],
    )
    return {digest for (digest,) in found}


def without_erased(
    given: list[tuple[Record, NewComment]], outcome: Outcome, scrubber: Scrubber
) -> list[tuple[Record, NewComment]]:
    """Reject what was erased, and take it out of the context and columns of the rest."""
    barred = bars.barred_texts()
    if not (barred or Tombstone.objects.exists()):
        return list(given)
    keys = [bars.tombstone_keys(comment) for _, comment in given]
    for own, (record, comment) in zip(keys, given, strict=True):
        if comment.external_id is None:  # it may have been erased as a later posting
            later = comment._replace(digest=postings.posting_digest(record, comment))
            own += bars.tombstone_keys(later)
    if bars.has_first_keys():
        for own, (_, comment) in zip(keys, given, strict=True):
            own.append(bars.first_key(comment.original or comment.text))
    parents = [
        c.parent_text and c.parent_external_id and bars.id_key(c.namespace, c.parent_external_id)
        for _, c in given
    ]
    buried = bars.buried({*chain.from_iterable(keys), *filter(None, parents)})
    is_barred = cache(barred.__contains__)  # contexts and values repeat from row to row
    allowed = []
    for (record, comment), own, parent in zip(given, keys, parents, strict=True):
        if not buried.isdisjoint(own) or barred.has(comment.text, comment.original):
            outcome.rejected.append((record, UserError("It was erased on request earlier.")))
            continue
        if parent in buried or (comment.parent_text and is_barred(record.parent_text)):
            comment = comment._replace(parent_text="", original_parent_text=None)
        if comment.title and is_barred(record.title):
            comment = comment._replace(title="", original_title=None)
        if quoting := [name for name, value in record.columns.items() if is_barred(value)]:
            scrubbed, originals = scrubbed_columns(
                record.columns | dict.fromkeys(quoting, REDACTED), scrubber
            )
            comment = comment._replace(
                columns=scrubbed and as_json(scrubbed),
                original_columns=originals and as_json(originals),
            )
        allowed.append((record, comment))
    return allowed

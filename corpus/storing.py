"""The one way in for comments: scrubbed once, matched against the lexicon, never stored twice.

`prepare` does the slow part outside any transaction; `store` then holds the write lock briefly.
"""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, NamedTuple

from django.db import connection, transaction
from django.db.models import F
from django.utils import timezone

from corpus.lexicon import current_matcher
from corpus.models import Comment, Purpose, Source, Tombstone
from corpus.records import Record
from corpus.scrub import scrub
from corpus.text import clean, fold, number_for
from mutirao.errors import Missing, UserError
from mutirao.keys import derived_key, keyed_hash
from mutirao.sql import insert_new

# The most records to store at once: a vote may be waiting for the lock.
BATCH = 500
MAX_TEXT_LENGTH = 100_000
MAX_ID_LENGTH = 500
MAX_CONTEXT_LENGTH = 2000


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
    parent_text: str
    parent_external_id: str
    url: str
    author_hash: str
    posted_at: Any
    collected_at: Any


@dataclass
class Prepared:
    comments: list[tuple[Record, NewComment]] = field(default_factory=list)
    rejected: list[tuple[Record, UserError]] = field(default_factory=list)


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


def prepare(source: Source, records: Iterable[Record]) -> Prepared:
    matcher, digest_key = current_matcher(), derived_key("digest")
    as_stored = connection.ops.adapt_datetimefield_value
    now = as_stored(timezone.now())
    prepared = Prepared()
    for record in records:
        original = clean(record.text)
        external_id = record.external_id and clean(record.external_id)
        if problem := _problem_with(original, external_id):
            prepared.rejected.append((record, problem))
            continue
        text = scrub(original)
        folded = fold(text)
        namespace = (
            f"source:{source.pk}" if record.host is None else f"{record.platform}:{record.host}"
        )
        comment = NewComment(
            source.pk,
            record.platform,
            namespace,
            external_id or None,
            text,
            original if original != text else "",
            number_for(original, digest_key),
            number_for(folded),
            bool(matcher.kinds_in(folded)),
            record.title and _context(record.title),
            record.parent_text and _context(record.parent_text),
            record.parent_external_id and clean(record.parent_external_id)[:MAX_ID_LENGTH],
            record.url and clean(record.url)[:MAX_CONTEXT_LENGTH],
            record.author and keyed_hash("author", f"{record.platform}:{clean(record.author)}"),
            record.posted_at and as_stored(record.posted_at),
            now,
        )
        prepared.comments.append((record, comment))
    return prepared


@transaction.atomic
def store(source: Source, prepared: Prepared) -> Outcome:
    """Store what is new. Call it in the transaction that saves the job's checkpoint."""
    if not Source.objects.select_for_update(no_key=True).filter(pk=source.pk).values_list("pk"):
        raise Missing("The source “%(name)s” was deleted.", name=source.name)
    outcome = Outcome(rejected=list(prepared.rejected))
    comments = [comment for _, comment in prepared.comments]
    digest_by_id = _known_ids(comments)
    digests = _known_digests(source, [c.text_key for c in comments if c.external_id is None])
    erased = _erased(comments)

    new = []
    for record, comment in prepared.comments:
        identity = (comment.namespace, comment.external_id)
        if erased and comment in erased:
            outcome.rejected.append((record, UserError("It was erased on request earlier.")))
        elif comment.external_id is None and comment.digest in digests:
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
    return outcome


def tombstone_keys(comment: Comment | NewComment) -> list[str]:
    keys = [keyed_hash("erased", f"text {comment.text_key}")]
    if comment.external_id:
        keys.append(keyed_hash("erased", f"id {comment.namespace} {comment.external_id}"))
    return keys


def _problem_with(text: str, external_id: str) -> UserError | None:
    if not text:
        return UserError("The text is empty.")
    if len(text) > MAX_TEXT_LENGTH:
        return UserError("The text is over %(limit)s characters long.", limit=MAX_TEXT_LENGTH)
    if len(external_id) > MAX_ID_LENGTH:
        return UserError("The id is over %(limit)s characters long.", limit=MAX_ID_LENGTH)
    return None


@lru_cache(maxsize=256)  # a page of comments shares its title
def _context(text: str) -> str:
    # Cut after scrubbing: half an address would not be recognised.
    return scrub(clean(text[:MAX_TEXT_LENGTH]))[:MAX_CONTEXT_LENGTH]


def _known_ids(comments: list[NewComment]) -> dict[tuple[str, str | None], int]:
    ids = defaultdict(list)
    for comment in comments:
        if comment.external_id is not None:
            ids[comment.namespace].append(comment.external_id)
    known: dict[tuple[str, str | None], int] = {}
    with connection.cursor() as cursor:  # the ORM would take longer than the database
        for namespace, wanted in ids.items():
            cursor.execute(
                "SELECT external_id, digest FROM corpus_comment WHERE namespace = %s "
                f"AND external_id IN ({','.join(['%s'] * len(wanted))})",
                [namespace, *wanted],
            )
            known.update(((namespace, found), digest) for found, digest in cursor.fetchall())
    return known


def _known_digests(source: Source, text_keys: list[int]) -> set[int]:
    if not text_keys:
        return set()
    # Naming both values of lexicon_hit lets the database use the index past that column.
    same_text = source.comments.filter(lexicon_hit__in=[True, False], text_key__in=text_keys)
    return set(same_text.values_list("digest", flat=True))


def _erased(comments: list[NewComment]) -> set[NewComment]:
    if not Tombstone.objects.exists():
        return set()
    keys = {comment: tombstone_keys(comment) for comment in comments}
    buried = Tombstone.objects.in_bulk([key for own in keys.values() for key in own])
    return {comment for comment, own in keys.items() if any(key in buried for key in own)}

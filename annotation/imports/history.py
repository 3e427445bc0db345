"""A campaign's imports: recording one, and taking it back."""

from collections import Counter
from collections.abc import Iterator
from pathlib import PurePath
from typing import Any

from django.db import transaction
from django.db.models import Exists, F, OuterRef, Q, QuerySet
from django.urls import reverse
from django.utils import timezone

from annotation.actions import bulk
from annotation.actions.campaigns import gold_source_name
from annotation.actions.removal import forget_items
from annotation.annotators import files
from annotation.models import (
    Aside,
    Campaign,
    EarlierVote,
    ImportedVote,
    Item,
    Reason,
    Stratum,
    Vote,
    VoteImport,
    VoteState,
)
from annotation.quality import gold
from annotation.voting.lock import LockedCampaign, lock_campaign
from corpus.actions import storage
from corpus.actions.removal import delete_comments, with_text_keys
from corpus.models import Purpose, Source
from corpus.text.normalising import clean
from mutirao.errors import Conflict
from mutirao.jobs.models import UNFINISHED, Job
from mutirao.jobs.work import Work


@transaction.atomic
def start(campaign: Campaign, job: Job, *, name: str, is_gold: bool, source: str) -> VoteImport:
    """The job's record, which a second attempt finds again."""
    if record := VoteImport.objects.filter(job=job).first():
        return record
    if is_gold:
        texts = storage.source_named(gold_source_name(campaign), purpose=Purpose.GOLD)
    else:
        texts = bulk.source_called(source) if source else _own_source(campaign, PurePath(name).stem)
    return campaign.imports.create(job=job, name=clean(name)[:255], is_gold=is_gold, source=texts)


def _own_source(campaign: Campaign, stem: str) -> Source:
    """One that no other campaign draws on unless it is told to."""
    stem = clean(stem)[:40] or campaign.slug
    for name in (stem, f"{stem} ({campaign.slug})"):
        taken = Source.objects.filter(name__iexact=name)
        if own := taken.filter(purpose=Purpose.IMPORTED, imports__campaign=campaign).first():
            return own
        if not taken.exists():
            break
    return storage.source_named(name, purpose=Purpose.IMPORTED)


def earlier_imports(record: VoteImport) -> list[VoteImport]:
    """Those of the same file that still stand, or that were taken back only in part."""
    same = record.campaign.imports.filter(
        name=record.name, is_gold=record.is_gold, pk__lt=record.pk
    )
    unfinished = Exists(ImportedVote.objects.filter(vote_import=OuterRef("pk")))
    return list(same.filter(Q(undone_at=None) | unfinished))


def refuse_if_running(record: VoteImport) -> None:
    if Job.objects.filter(pk=record.job_id or 0, status__in=UNFINISHED).exists():
        raise Conflict("This import is still running. Cancel it, or wait for it, and then undo it.")


def undo_import(work: Work) -> dict[str, Any]:
    if not (record := VoteImport.objects.filter(pk=work.params["import"]).first()):
        return {}
    refuse_if_running(record)
    removed = take_back(record)
    tidy(record)
    page = "annotation:import_gold" if record.is_gold else "annotation:import_votes"
    return {"removed": removed, "url": reverse(page, args=[record.campaign.slug])}


def take_back(record: VoteImport) -> int:
    """Remove its answers, votes or gold labels, except those that another import brought too."""
    VoteImport.objects.filter(pk=record.pk, undone_at=None).update(undone_at=timezone.now())
    removed = files.take_back(record)
    for batch in bulk.in_batches(_brought_by(record)):
        with lock_campaign(record.campaign_id) as locked:
            others = _standing(batch).filter(vote_import__is_gold=record.is_gold)
            if record.is_gold:
                items = {x.item_id for x in batch} - set(others.values_list("item", flat=True))
                removed += gold.unmark(locked, items)
            else:
                own: set[Any] = {
                    (x.item_id, x.volunteer_id, x.round) for x in batch if x.volunteer_id
                }
                removed += _remove_votes(
                    locked, own - set(others.values_list("item", "volunteer", "round"))
                )
    return removed


def _remove_votes(locked: LockedCampaign, own: set[tuple[int, int | None, int]]) -> int:
    items = {item for item, _, _ in own}
    current = Vote.objects.filter(item__in=items).values_list(
        "pk", "item", "volunteer", "item__round"
    )
    earlier = EarlierVote.objects.filter(item__in=items).values_list(
        "pk", "item", "volunteer", "round"
    )
    votes, reopened = (
        {row[0]: row[2] for row in rows if row[1:] in own} for rows in (current, earlier)
    )
    Vote.objects.filter(pk__in=votes).delete()
    EarlierVote.objects.filter(pk__in=reopened).delete()
    of_earlier = Counter(reopened.values())
    of_both = Counter(votes.values()) + of_earlier
    for field, counts in (("answers", of_both), ("reopened", of_earlier)):
        bulk.change_counts(field, {pk: -count for pk, count in counts.items()})
    locked.settle(items)
    return len(votes) + len(reopened)


def tidy(record: VoteImport) -> None:
    """After `take_back`: delete the items, comments and people that only this import brought."""
    for batch in bulk.in_batches(_brought_by(record)):
        with lock_campaign(record.campaign_id) as locked:
            items = _unused(locked, batch)
            forget_items(locked, items)
            _release(locked, [item.text_key for item in items])
            # Those that another import brought too go on to the volunteers.
            gold.offer_for_voting(locked, [each.item_id for each in batch])
            ImportedVote.objects.filter(pk__in=[each.pk for each in batch]).delete()
    with lock_campaign(record.campaign_id) as locked:
        imported = locked.campaign.volunteers.filter(consent_version=0, user=None)
        imported.filter(vote=None, earlier_votes=None, imported_votes=None).delete()
        in_use = locked.campaign.imports.filter(undone_at=None, source__isnull=False)
        emptied = _own_sources(locked).filter(purpose=Purpose.IMPORTED, comment_count=0)
        ids = list(emptied.exclude(pk__in=in_use.values("source")).values_list("pk", flat=True))
        Stratum.objects.filter(source__in=ids).delete()
        Source.objects.filter(pk__in=ids).delete()


def _own_sources(locked: LockedCampaign) -> QuerySet[Source]:
    """Those that hold nothing but this campaign's imports, and that no campaign has named."""
    return Source.objects.filter(
        pk__in=locked.campaign.imports.values("source"),
        purpose__in=[Purpose.IMPORTED, Purpose.GOLD],
        campaign=None,
    )


def _unused(locked: LockedCampaign, batch: list[ImportedVote]) -> list[Item]:
    voted = Vote.objects.filter(item=OuterRef("pk"), state=VoteState.VOTED)
    items = locked.campaign.items.filter(
        ~Exists(voted),
        pk__in={each.item_id for each in batch}
        - set(_standing(batch).values_list("item", flat=True)),
        reason__in=[Reason.IMPORTED, Reason.GOLD],
        aside__in=["", Aside.GOLD],
        ruling="",
        gold_label="",
        earlier_votes=None,
    )
    return list(items)


def _release(locked: LockedCampaign, text_keys: list[int]) -> None:
    """The imports' own copies go. A comment of the corpus stays, and may be drawn again."""
    copies = with_text_keys(text_keys)
    own = copies.filter(source__in=_own_sources(locked), items=None)
    delete_comments(list(own.values_list("pk", flat=True)))
    sources = set(copies.values_list("source", flat=True))
    Source.objects.filter(pk__in=sources).update(rematches=F("rematches") + 1)


def _standing(batch: list[ImportedVote]) -> QuerySet[ImportedVote]:
    """What the imports that were not taken back brought to the same items."""
    return ImportedVote.objects.filter(
        item__in={each.item_id for each in batch}, vote_import__undone_at=None
    )


def _brought_by(record: VoteImport) -> Iterator[ImportedVote]:
    after = 0
    while some := list(record.votes.filter(pk__gt=after).order_by("pk")[: bulk.BATCH]):
        yield from some
        after = some[-1].pk

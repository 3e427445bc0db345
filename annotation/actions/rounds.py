"""Between a study's rounds: revising its questions, and reopening items for new votes."""

from collections import Counter
from collections.abc import Iterable
from itertools import islice

from django.db.models import F, Q

from annotation import protocols
from annotation.actions.bulk import change_counts
from annotation.actions.campaigns import has_votes
from annotation.actions.guides import replace_starting_guide
from annotation.models import (
    Campaign,
    EarlierVote,
    Event,
    GoldCheck,
    Item,
    Vote,
    VoteState,
)
from annotation.voting.lock import LockedCampaign, lock_campaign
from mutirao.accounts.models import User
from mutirao.errors import Conflict

# Items per transaction: volunteers wait while the campaign is locked.
BATCH = 200
_KEPT = ("item_id", "volunteer_id", "label", "answers", "guideline_version", "voted_at")


def revise_protocol(campaign: Campaign, protocol: protocols.Protocol, *, by: User | None) -> None:
    """Before any answer, anything may change. After, wording, and which follow-ups are asked."""
    with lock_campaign(campaign.pk) as locked:
        old = locked.campaign.protocol
        if protocol == old:
            return
        if has_answers(campaign):
            protocols.check_revision(old, protocol)
        elif _meanings(protocol) != _meanings(old):
            replace_starting_guide(locked.campaign, protocol)
            locked.change_campaign(calibration={})
        locked.change_campaign(protocol_data=protocol.as_data())
        locked.next_turn()  # the last analysis is outdated
        Event.objects.create(campaign=campaign, actor=by, action=Event.Action.PROTOCOL)
    campaign.refresh_from_db()


def _meanings(protocol: protocols.Protocol) -> list[tuple[str, str]]:
    return [(answer.key, answer.means) for answer in protocol.first.answers]


def has_answers(campaign: Campaign) -> bool:
    """Whether anything that is stored depends on what the questions mean."""
    return (
        has_votes(campaign)
        or campaign.model_annotators.filter(answers__isnull=False).exists()
        or GoldCheck.objects.filter(volunteer__campaign=campaign, state=VoteState.VOTED).exists()
        or campaign.items.filter(Q(ruling__gt="") | Q(gold_label__gt="")).exists()
    )


def reopen(campaign: Campaign, item_ids: Iterable[int], *, by: User | None) -> int:
    """Start these items again with no vote and no ruling. The same people may vote on them."""
    reopened: list[int] = []
    waiting = iter(sorted(set(item_ids)))
    while batch := list(islice(waiting, BATCH)):
        with lock_campaign(campaign.pk) as locked:
            reopened += _reopen(locked, batch)
    if reopened:
        about = {"items": reopened}
        Event.objects.create(campaign=campaign, actor=by, action=Event.Action.REOPENED, about=about)
    return len(reopened)


def _reopen(locked: LockedCampaign, item_ids: list[int]) -> list[int]:
    items = locked.campaign.items.filter(pk__in=item_ids, aside="").exclude(votes=0, ruling="")
    rounds = dict(items.values_list("pk", "round"))
    votes = list(Vote.objects.filter(item__in=rounds, state=VoteState.VOTED))
    EarlierVote.objects.bulk_create(
        EarlierVote(round=rounds[vote.item_id], **{name: getattr(vote, name) for name in _KEPT})
        for vote in votes
    )
    change_counts("reopened", Counter(vote.volunteer_id for vote in votes))
    Vote.objects.filter(pk__in=[vote.pk for vote in votes]).delete()
    # A device may yet send its old vote again, and that must not count for the new round.
    Vote.objects.bulk_create(
        Vote(
            campaign=locked.campaign,
            item_id=vote.item_id,
            volunteer_id=vote.volunteer_id,
            state=VoteState.EXPIRED,
            undone_keys=[*vote.undone_keys, vote.key],
        )
        for vote in votes
        if vote.key
    )
    # Its label is in doubt again, so nobody is judged by it.
    Item.objects.filter(pk__in=rounds).update(
        round=F("round") + 1, ruling="", ruled_by_reviewer=False, gold_label=""
    )
    locked.settle(rounds)
    return list(rounds)


def undo_reopening(item: Item, *, by: User | None) -> None:
    """Let the votes of the round before count again, so long as there are no new ones."""
    with lock_campaign(item.campaign_id) as locked:
        item.refresh_from_db()
        earlier = list(item.earlier_votes.filter(round=item.round - 1))
        if item.round == 1 or item.vote_set.filter(state=VoteState.VOTED).exists():
            raise Conflict("This comment has new votes, so its reopening cannot be undone.")
        voters = [vote.volunteer_id for vote in earlier]
        item.vote_set.filter(volunteer__in=voters).delete()
        Vote.objects.bulk_create(
            Vote(
                campaign=locked.campaign,
                state=VoteState.VOTED,
                **{name: getattr(vote, name) for name in _KEPT},
            )
            for vote in earlier
        )
        item.earlier_votes.filter(round=item.round - 1).delete()
        change_counts("reopened", dict.fromkeys(voters, -1))
        Item.objects.filter(pk=item.pk).update(round=F("round") - 1)
        locked.settle([item.pk])
        locked.campaign.events.create(
            actor=by, action=Event.Action.UNRULED, about={"item": item.pk}
        )

"""Whose votes count. Every change is reversible, recomputes the labels and is logged."""

import time
from collections.abc import Collection

from django.db.models import F

from annotation.models import Ballot, BallotState, Event, Invitation, Standing, Volunteer
from annotation.voting.desk import Desk, desk_of
from mutirao.accounts.models import User


def set_standing(desk: Desk, volunteer_ids: Collection[int], standing: str) -> None:
    desk.sql.flush()
    Volunteer.objects.filter(pk__in=volunteer_ids).update(standing=standing)
    ballots = Ballot.objects.filter(volunteer__in=volunteer_ids)
    touched = ballots.filter(state__in=[BallotState.VOTED, BallotState.LENT])
    item_ids = list(dict.fromkeys(touched.values_list("item", flat=True)))
    if standing == Standing.EXCLUDED:
        ballots.filter(state=BallotState.LENT).update(state=BallotState.EXPIRED)
    desk.settle(item_ids)
    desk.next_turn()  # marks the last review as outdated even if they had no votes


def exclude(volunteer: Volunteer, *, by: User | None) -> None:
    with desk_of(volunteer.campaign_id) as desk:
        Volunteer.objects.filter(pk=volunteer.pk).update(standing_before="")
        set_standing(desk, [volunteer.pk], Standing.EXCLUDED)
        _log(desk, by, Event.Action.EXCLUDED, volunteers=[volunteer.pk])


def include(volunteer: Volunteer, *, by: User | None) -> None:
    """Count their votes, and let what they have done so far raise no more flags."""
    with desk_of(volunteer.campaign_id) as desk:
        Volunteer.objects.filter(pk=volunteer.pk).update(
            standing_before="", flags="", vouched_at=time.time()
        )
        set_standing(desk, [volunteer.pk], Standing.ACTIVE)
        _log(desk, by, Event.Action.INCLUDED, volunteers=[volunteer.pk])


def exclude_link(link: Invitation, *, by: User | None) -> None:
    with desk_of(link.campaign_id) as desk:
        Invitation.objects.filter(pk=link.pk).update(excluded=True)
        members = link.volunteer_set.exclude(standing=Standing.EXCLUDED)
        ids = list(members.values_list("pk", flat=True))
        members.update(standing_before=F("standing"))
        set_standing(desk, ids, Standing.EXCLUDED)
        _log(desk, by, Event.Action.EXCLUDED, volunteers=ids, link=link.pk)


def include_link(link: Invitation, *, by: User | None) -> None:
    """Undo `exclude_link`. Whoever was held or excluded on their own account stays so."""
    with desk_of(link.campaign_id) as desk:
        Invitation.objects.filter(pk=link.pk).update(excluded=False)
        restored = []
        for standing in (Standing.ACTIVE, Standing.HELD):
            members = link.volunteer_set.filter(standing_before=standing)
            ids = list(members.values_list("pk", flat=True))
            members.update(standing_before="")
            set_standing(desk, ids, standing)
            restored += ids
        _log(desk, by, Event.Action.INCLUDED, volunteers=restored, link=link.pk)


def _log(desk: Desk, actor: User | None, action: str, **about: object) -> None:
    Event.objects.create(campaign=desk.campaign, actor=actor, action=action, about=about)

"""Reading the fronts of the queues, as one volunteer sees them."""

from annotation.maths.consensus import Queue
from annotation.voting import queries
from annotation.voting.lock import LockedCampaign
from annotation.voting.rows import QueuedCard, VolunteerRow


def look_ahead(
    locked: LockedCampaign, volunteer: VolunteerRow, queues: tuple[Queue, ...], count: int
) -> list[QueuedCard]:
    """The first items of these queues, in their order, that are new to the volunteer."""
    starts = (max(volunteer.cursors[queue - 1], locked.empty_through(queue)) for queue in queues)
    found = locked.sql.read(
        queries.fronts(queues, locked.campaign.has_had_gold),
        campaign=locked.campaign.pk,
        volunteer=volunteer.id,
        topics=volunteer.avoided_topics,
        count=count,
        **{f"cursor_{place}": start for place, start in enumerate(starts)},
    )
    return sorted(found, key=lambda card: (card.place, card.turn))[:count]

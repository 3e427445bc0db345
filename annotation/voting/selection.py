"""Which items a volunteer is lent next: the five criteria.

Each queue is an index in order of turn, and each volunteer has a cursor in it, before which nothing
is new to them. An item that changes takes a new turn, so no cursor ever hides one, and what a
volunteer has already met is stepped over once rather than at every request.
"""

from dataclasses import dataclass
from typing import NamedTuple

from annotation.consensus import Queue
from annotation.voting.desk import Desk
from annotation.voting.drawing import draw
from mutirao.sql import Statement

LOAN_SECONDS = 300
DOUBTFUL_BACKLOG = 10
# Bounds one request's work for someone who opts out of nearly everything in the corpus.
MAX_DRAWS = 30

CARD_COLUMNS = "i.id, c.text, c.title, c.parent_text"
# Scalar subqueries rather than joins, so that no planner is tempted to read a whole table.
_NEW_TO_VOLUNTEER = Statement(
    f"""SELECT {CARD_COLUMNS}, i.turn
    FROM annotation_item i CROSS JOIN corpus_comment c
    WHERE i.campaign_id = $1 AND i.queue = $2 AND i.queue IS NOT NULL AND i.turn > $3
    AND c.id = i.comment_id AND NOT c.hidden AND i.topics & $5 = 0
    AND COALESCE((SELECT b.state FROM annotation_ballot b
                  WHERE b.item_id = i.id AND b.volunteer_id = $4), 'expired') = 'expired'
    AND (SELECT 1 FROM annotation_goldcheck g WHERE g.item_id = i.id AND g.volunteer_id = $4)
        IS NULL
    ORDER BY i.turn LIMIT $6"""
)
_LEND = Statement(
    """INSERT INTO annotation_ballot (item_id, volunteer_id, campaign_id, expires_at, state)
    VALUES ($1, $2, $3, $4, 'lent')
    ON CONFLICT (item_id, volunteer_id) DO UPDATE SET state = 'lent', expires_at = $4"""
)
_TAKE_PLACE = Statement(
    """UPDATE annotation_item SET free_places = free_places - 1,
    queue = CASE WHEN free_places > 1 THEN queue END WHERE id = $1"""
)


class Card(NamedTuple):
    """All that a volunteer is shown of an item."""

    id: int
    text: str
    title: str
    parent_text: str


@dataclass(slots=True)
class Voter:
    """A volunteer's row while it is locked."""

    id: int
    standing: str
    reliability: str
    avoided_topics: int
    answers: int
    rested_at: float
    loans: int
    cursors: list[int]


def lend(desk: Desk, voter: Voter, count: int) -> list[Card]:
    cards: list[Card] = []

    def fill_from(queue: Queue) -> bool:
        if len(cards) < count:
            cards.extend(_lend_from(desk, voter, queue, count - len(cards)))
        return len(cards) == count

    backlog = desk.doubtful > DOUBTFUL_BACKLOG
    if fill_from(Queue.ONE_SHORT) or fill_from(Queue.STARTED):
        return cards
    if backlog and fill_from(Queue.DOUBTFUL):
        return cards
    for _ in range(MAX_DRAWS):
        if fill_from(Queue.UNVOTED) or not draw(desk):
            break
    fill_from(Queue.DOUBTFUL)
    return cards


def _lend_from(desk: Desk, voter: Voter, queue: Queue, count: int) -> list[Card]:
    campaign_id, cursor = desk.campaign.pk, voter.cursors[queue - 1]
    rows = desk.sql.read(
        _NEW_TO_VOLUNTEER, campaign_id, int(queue), cursor, voter.id, voter.avoided_topics, count
    )
    voter.cursors[queue - 1] = rows[-1][-1] if len(rows) == count else desk.clock
    for item_id, *_ in rows:
        desk.sql.write(_LEND, item_id, voter.id, campaign_id, start_loan(desk))
        desk.sql.write(_TAKE_PLACE, item_id)
    voter.loans += len(rows)
    return [Card._make(row[:-1]) for row in rows]


def start_loan(desk: Desk) -> float:
    """When a loan made now expires."""
    expires_at = desk.now + LOAN_SECONDS
    desk.next_expiry = min(desk.next_expiry, expires_at)
    return expires_at

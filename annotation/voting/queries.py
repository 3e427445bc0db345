"""All the SQL of a vote. The ORM does whatever a vote's time does not depend on.

Subqueries are scalar rather than joins, so that no planner is tempted to read a whole table.
"""

from functools import cache

from annotation.maths.consensus import Queue
from annotation.voting.rows import (
    Card,
    CommentRow,
    EmptyPart,
    ItemAndVote,
    LedgerRow,
    LoanRow,
    Moment,
    QueuedCard,
    SelectedRow,
    VolunteerRow,
    VoteRow,
)
from mutirao.db.sql import Lookup, Query, Statement

# The lock

_LEDGER = """l.campaign_id, l.revision, l.clock, l.empty_through, l.next_expiry,
    l.votes, l.started, l.doubtful, l.decided, l.stuck"""
_VOLUNTEER = """v.id, v.campaign_id, v.handle, v.standing, v.consent_version, v.avoided_topics,
    v.answers, v.reopened, v.answered_at, v.rested_at, v.cursors,
    (SELECT u.password FROM accounts_user u WHERE u.id = v.user_id AND u.is_active) AS password,
    (SELECT count(*) FROM annotation_vote b
     WHERE b.campaign_id = v.campaign_id AND b.volunteer_id = v.id AND b.state = 'lent') AS loans"""
_BY_HANDLE = "FROM annotation_volunteer v WHERE v.handle IN ({keys})"
_SHOWN = "c.id = i.comment_id AND NOT c.hidden AND i.topics & {topics} = 0"
_SERVES_AS_GOLD = "(i.state = 'decided' OR i.aside = 'gold')"
_HELD = f"""FROM annotation_vote b CROSS JOIN annotation_item i CROSS JOIN corpus_comment c
    WHERE b.campaign_id = {{campaign}} AND b.volunteer_id = {{volunteer}} AND b.state = 'lent'
    AND i.id = b.item_id AND (i.state = 'open' OR i.queue = {Queue.PILOT:d}) AND {_SHOWN}"""
_HELD_GOLD = f"""FROM annotation_goldcheck g CROSS JOIN annotation_item i
    CROSS JOIN corpus_comment c WHERE g.volunteer_id = {{volunteer}} AND g.state = 'lent'
    AND i.id = g.item_id AND {_SERVES_AS_GOLD} AND {_SHOWN}"""
_OWN = {"campaign": "v.campaign_id", "volunteer": "v.id", "topics": "v.avoided_topics"}
_GIVEN = {"campaign": ":campaign", "volunteer": ":volunteer", "topics": ":topics"}

LOCK = Query(
    LedgerRow,
    f"SELECT {_LEDGER} FROM annotation_ledger l WHERE campaign_id = :campaign",
    locking="FOR NO KEY UPDATE",
)
LOCK_BY_SLUG = Query(
    LedgerRow,
    f"""SELECT {_LEDGER} FROM annotation_ledger l
    WHERE campaign_id = (SELECT id FROM annotation_campaign WHERE slug = :campaign)""",
    locking="FOR NO KEY UPDATE OF l",
)
VOLUNTEER = Lookup(
    VolunteerRow, f"SELECT {_VOLUNTEER} {_BY_HANDLE}", field="handle", named="handle"
)
VOLUNTEER_WITH_HELD = Lookup(
    VolunteerRow,
    f"""SELECT {_VOLUNTEER},
    (SELECT COALESCE(json_agg(id), '[]') FROM (SELECT i.id {_HELD.format(**_OWN)}
     UNION ALL SELECT i.id {_HELD_GOLD.format(**_OWN)}) ids) AS held {_BY_HANDLE}""",
    field="handle",
    named="handle",
)
SAVE_LEDGER = Statement(
    """UPDATE annotation_ledger SET revision = :revision, clock = :clock,
    empty_through = :empty_through, next_expiry = :next_expiry, votes = :votes, started = :started,
    doubtful = :doubtful, decided = :decided, stuck = :stuck WHERE campaign_id = :campaign_id"""
)
EMPTY_PARTS = Query(
    EmptyPart,
    " UNION ALL ".join(
        f"""SELECT {queue:d} AS queue, COALESCE((SELECT turn - 1 FROM annotation_item
        WHERE campaign_id = :campaign AND queue = {queue:d} AND queue IS NOT NULL
        AND turn > :known_{queue:d} ORDER BY turn LIMIT 1), :clock) AS through"""
        for queue in Queue
    ),
)
SAVE_VOLUNTEER = Statement(
    """UPDATE annotation_volunteer SET answers = :answers, answered_at = :answered_at,
    rested_at = :rested_at, cursors = :cursors WHERE id = :id"""
)

# Items and votes

_ITEM = """i.id, i.campaign_id, i.state AS verdict, i.votes AS live_votes, i.doubtful, i.decided_at,
    i.ruling, i.aside, i.gold_label, i.in_pilot, i.urgent, i.round, i.predicted,
    b.volunteer_id, b.state, b.label, b.key, b.undone_keys,
    (SELECT CASE WHEN v.standing = 'active' THEN v.reliability END
     FROM annotation_volunteer v WHERE v.id = b.volunteer_id) AS reliability
    FROM annotation_item i LEFT JOIN annotation_vote b ON b.item_id = i.id
    WHERE i.id IN ({keys})"""
ITEM = Lookup(ItemAndVote, f"SELECT {_ITEM}", field="id", named="item")
ITEM_WITH_TEXT = Lookup(
    ItemAndVote,
    f"SELECT (SELECT c.text FROM corpus_comment c WHERE c.id = i.comment_id) AS text, {_ITEM}",
    field="id",
    named="item",
)
SAVE_ITEM = Statement(
    """UPDATE annotation_item SET state = :state, label = :label, votes = :votes,
    doubtful = :doubtful, free_places = :free_places, queue = :queue, turn = :turn,
    decided_at = :decided_at, assisted = :assisted WHERE id = :item"""
)
_PAIR = "item_id = :item AND volunteer_id = :volunteer_id"
_ANSWER = "state = :state, label = :label, key = :key, voted_at = :voted_at"
SAVE_VOTE = Statement(
    f"""UPDATE annotation_vote SET {_ANSWER}, late = :late, answers = :answers,
    guideline_version = :guideline_version, network = :network WHERE {_PAIR}"""
)
SAVE_NO_VOTE = Statement(
    f"""UPDATE annotation_vote SET {_ANSWER}, undone_keys = :undone_keys,
    expires_at = :expires_at, answers = '{{}}', network = '' WHERE {_PAIR}"""
)

# Loans

_CARD = "i.id, c.text, c.title, c.parent_text"
_NEW_IN_QUEUE = f"""SELECT * FROM (SELECT {{place}} AS place, i.turn, {_CARD}
    FROM annotation_item i CROSS JOIN corpus_comment c
    WHERE i.campaign_id = :campaign AND i.queue = {{queue}} AND i.queue IS NOT NULL
    AND i.turn > :cursor_{{place}} AND {_SHOWN.format(**_GIVEN)}
    AND COALESCE((SELECT b.state FROM annotation_vote b
                  WHERE b.item_id = i.id AND b.volunteer_id = :volunteer), 'expired') = 'expired'
    {{not_met_as_gold}} ORDER BY i.turn LIMIT :count) front"""
_NOT_MET_AS_GOLD = """AND (SELECT 1 FROM annotation_goldcheck g
    WHERE g.item_id = i.id AND g.volunteer_id = :volunteer) IS NULL"""


@cache
def fronts(queues: tuple[Queue, ...], has_had_gold: bool) -> Query[QueuedCard]:
    """The first items of each queue that are new to a volunteer, in one trip to the database."""
    gold = _NOT_MET_AS_GOLD if has_had_gold else ""
    parts = (
        _NEW_IN_QUEUE.format(place=n, queue=int(queue), not_met_as_gold=gold)
        for n, queue in enumerate(queues)
    )
    return Query(QueuedCard, " UNION ALL ".join(parts))


LEND = Statement(
    """INSERT INTO annotation_vote (item_id, volunteer_id, campaign_id, expires_at, state)
    VALUES (:item, :volunteer, :campaign, :expires_at, :state)
    ON CONFLICT (item_id, volunteer_id) DO UPDATE SET state = :state, expires_at = :expires_at"""
)
TAKE_PLACE = Statement(
    """UPDATE annotation_item SET free_places = free_places - 1,
    queue = CASE WHEN free_places > 1 THEN queue END WHERE id = :item AND free_places > 0"""
)
HELD = Query(Card, f"SELECT {_CARD} {_HELD.format(**_GIVEN)} ORDER BY b.id + 0")
_LOANS = "FROM annotation_vote WHERE campaign_id = :campaign AND state = 'lent'"
ENDED_LOANS = Query(LoanRow, f"SELECT item_id, volunteer_id {_LOANS} AND expires_at <= :now")
NEXT_EXPIRY = Query(Moment, f"SELECT min(expires_at) AS at {_LOANS}")
EXPIRE = Statement(f"UPDATE annotation_vote SET state = 'expired' WHERE {_PAIR}")
_MAY_BE_DRAWN = """c.text_key - c.text_key / 100 * 100 < :share AND NOT c.hidden
    AND (SELECT 1 FROM annotation_item i
         WHERE i.campaign_id = :campaign AND i.text_key = c.text_key) IS NULL"""
UNDRAWN = Query(
    CommentRow,
    f"""SELECT c.id, c.text_key, c.text FROM corpus_comment c
    WHERE c.source_id = :source AND c.lexicon_hit = :lexicon_hit AND c.text_key > :cursor
    AND c.id + 0 > :drawn_through AND {_MAY_BE_DRAWN}
    ORDER BY c.text_key LIMIT :count""",
)
UNDRAWN_SELECTED = Query(
    SelectedRow,
    f"""SELECT c.id, c.text_key, c.text, s.place FROM annotation_selected s
    CROSS JOIN corpus_comment c
    WHERE s.campaign_id = :campaign AND s.place > :cursor AND s.place <= :last_place
    AND c.id = s.comment_id + 0 AND {_MAY_BE_DRAWN}
    ORDER BY s.place, s.comment_id LIMIT :count""",
)

# Gold

UNSEEN_GOLD = Query(
    Card,
    f"""SELECT {_CARD} FROM annotation_item i CROSS JOIN corpus_comment c
    WHERE i.campaign_id = :campaign AND i.gold_label = :label AND i.gold_label > ''
    AND i.id >= :start AND {_SERVES_AS_GOLD} AND {_SHOWN.format(**_GIVEN)}
    {_NOT_MET_AS_GOLD} AND (SELECT 1 FROM annotation_vote b
         WHERE b.item_id = i.id AND b.volunteer_id = :volunteer) IS NULL
    ORDER BY i.gold_label, i.id LIMIT 1""",
)
LEND_GOLD = Statement(
    """INSERT INTO annotation_goldcheck (item_id, volunteer_id, state)
    VALUES (:item, :volunteer, 'lent')"""
)
HELD_GOLD = Query(Card, f"SELECT {_CARD} {_HELD_GOLD.format(**_GIVEN)}")
GOLD_CHECK = Query(
    VoteRow,
    f"SELECT volunteer_id, state, label, key, undone_keys FROM annotation_goldcheck WHERE {_PAIR}",
)
SAVE_GOLD_CHECK = Statement(
    f"UPDATE annotation_goldcheck SET {_ANSWER}, undone_keys = :undone_keys WHERE {_PAIR}"
)

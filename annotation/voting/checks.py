"""Gold items, mixed in among a volunteer's loans and indistinguishable from them."""

import random

from django.db.models import F

from annotation.models import Event, GoldCheck, Standing
from annotation.quality.standing import set_standing
from annotation.voting.desk import Desk, Slip
from annotation.voting.drawing import ID_RANGE
from annotation.voting.selection import CARD_COLUMNS, Card, Voter
from mutirao.sql import Statement

# A newcomer meets many, so that a careless one is found before doing much harm.
NEWCOMER_ANSWERS, NEWCOMER_SHARE, USUAL_SHARE = 50, 0.25, 0.05
chance = random.Random()

_UNSEEN = Statement(
    f"""SELECT {CARD_COLUMNS} FROM annotation_item i CROSS JOIN corpus_comment c
    WHERE i.campaign_id = $1 AND i.gold_label = $2 AND i.gold_label > '' AND i.id >= $3
    AND (i.state = 'decided' OR i.aside = 'gold') AND i.topics & $5 = 0
    AND c.id = i.comment_id AND NOT c.hidden
    AND (SELECT 1 FROM annotation_goldcheck g WHERE g.item_id = i.id AND g.volunteer_id = $4)
        IS NULL
    AND (SELECT 1 FROM annotation_ballot b WHERE b.item_id = i.id AND b.volunteer_id = $4) IS NULL
    ORDER BY i.gold_label, i.id LIMIT 1"""
)
_LEND = Statement(
    "INSERT INTO annotation_goldcheck (item_id, volunteer_id, state) VALUES ($1, $2, 'lent')"
)
_WAITING = Statement(
    f"""SELECT {CARD_COLUMNS}
    FROM annotation_goldcheck g CROSS JOIN annotation_item i CROSS JOIN corpus_comment c
    WHERE g.volunteer_id = $1 AND g.state = 'lent' AND i.id = g.item_id AND c.id = i.comment_id
    AND (i.state = 'decided' OR i.aside = 'gold') AND i.topics & $2 = 0 AND NOT c.hidden"""
)
_READ = Statement(
    """SELECT state, label, key, undone_keys FROM annotation_goldcheck
    WHERE item_id = $1 AND volunteer_id = $2"""
)
_SAVE = Statement(
    """UPDATE annotation_goldcheck SET state = $3, label = $4, key = $5, undone_keys = $6,
    voted_at = $7 WHERE item_id = $1 AND volunteer_id = $2"""
)


def lend_some(desk: Desk, voter: Voter, places: int) -> list[Card]:
    """The gold items that take some of these places."""
    share = NEWCOMER_SHARE if voter.answers < NEWCOMER_ANSWERS else USUAL_SHARE
    wanted = sum(chance.random() < share for _ in range(places))
    return [card for _ in range(wanted) if (card := _lend_one(desk, voter))]


def _lend_one(desk: Desk, voter: Voter) -> Card | None:
    # Each label is equally likely, or always giving the commonest one would pass.
    labels = desk.campaign.labels
    for label in chance.sample(labels, len(labels)):
        for start in (chance.randrange(*ID_RANGE), 0):
            found = (desk.campaign.pk, label, start, voter.id, voter.avoided_topics)
            for row in desk.sql.read(_UNSEEN, *found):
                desk.sql.write(_LEND, row[0], voter.id)
                return Card._make(row)
    return None


def waiting(desk: Desk, voter: Voter) -> list[Card]:
    return [Card._make(row) for row in desk.sql.read(_WAITING, voter.id, voter.avoided_topics)]


def read(desk: Desk, voter: Voter, item_id: int) -> Slip | None:
    rows = desk.sql.read(_READ, item_id, voter.id)
    return Slip(*rows[0]) if rows else None


def save(desk: Desk, voter: Voter, item_id: int, slip: Slip, *, was_wrong: bool) -> None:
    fields = (slip.state, slip.label, slip.key, slip.undone_keys, desk.now)
    desk.sql.write(_SAVE, item_id, voter.id, *fields)
    if was_wrong and voter.standing == Standing.ACTIVE and _fails_gold(desk, voter):
        set_standing(desk, [voter.id], Standing.HELD)
        Event.objects.create(
            campaign=desk.campaign, action=Event.Action.HELD, about={"volunteers": [voter.id]}
        )


def _fails_gold(desk: Desk, voter: Voter) -> bool:
    from annotation.quality.carelessness import fails_gold

    desk.sql.flush()
    labels = desk.campaign.labels
    answers = GoldCheck.objects.filter(
        volunteer=voter.id,
        label__in=labels,
        item__gold_label__in=labels,
        voted_at__gt=F("volunteer__vouched_at"),
    )
    pairs = answers.values_list("item__gold_label", "label")
    return fails_gold([(labels.index(x), labels.index(y)) for x, y in pairs], len(labels))

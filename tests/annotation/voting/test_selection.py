"""The five criteria, and the draw behind the fourth."""

from collections import Counter

import pytest

from annotation.actions import bulk, campaigns, guidance
from annotation.maths.consensus import Queue
from annotation.models import Campaign, Reason
from annotation.voting.draws import in_random_share
from annotation.voting.lock import lock_campaign
from annotation.voting.stalls import stalled
from corpus.actions import lexicon
from corpus.models import Source
from corpus.records import Record
from mutirao.errors import Conflict
from tests.annotation.crowd import Person, fill_source, make_campaign

pytestmark = pytest.mark.django_db


def with_votes(campaign, votes_by_text):
    with lock_campaign(campaign.pk) as locked:
        records = [Record(text) for text in votes_by_text]
        ids = bulk.place_texts(locked, Source.objects.first(), records, Reason.IMPORTED).item_ids
        votes = [
            (item, bulk.PastVote(str(number), label))
            for item, labels in zip(ids, votes_by_text.values(), strict=True)
            for number, label in enumerate(labels.split())
        ]
        bulk.add_past_votes(locked, votes)


@pytest.mark.parametrize(
    ("doubtful", "order"),
    [
        (10, ["short", "started", "unvoted", "doubt"]),
        (11, ["short", "started", "doubt", "unvoted"]),
    ],
)
def test_the_order_of_the_criteria(doubtful, order):
    campaign = make_campaign(["unvoted"])
    with_votes(
        campaign,
        {f"doubt {n}": "unsure unsure" for n in range(doubtful)}
        | {"started 1": "clean abusive", "started 2": "unsure", "short": "clean abusive abusive"}
        | {"decided": "clean clean clean", "stuck": "unsure unsure unsure"},
    )
    lent = [card.text.split()[0] for card in Person(campaign).resume(50)]
    assert list(dict.fromkeys(lent)) == order and len(lent) == doubtful + 4


@pytest.mark.parametrize(
    ("rule", "short"), [("majority:5", "clean clean"), ("all:5", "clean clean abusive unsure")]
)
@pytest.mark.parametrize("doubtful", [10, 11])
def test_the_criteria_keep_their_order_under_a_panel(rule, short, doubtful):
    campaign = make_campaign(["unvoted"], **campaigns.rule_fields(rule))
    doubts = {f"doubt {n}": "unsure unsure" for n in range(doubtful)}
    with_votes(campaign, doubts | {"started": "clean", "short": short, "urgent": ""})
    with lock_campaign(campaign.pk) as locked:
        bulk.put_first(locked, campaign.items.get(comment__text="urgent").pk)
    lent = [card.text.split()[0] for card in Person(campaign).resume(50)]
    last = ["doubt", "unvoted"] if doubtful > 10 else ["unvoted", "doubt"]
    assert list(dict.fromkeys(lent)) == ["urgent", "short", "started", *last]


def test_items_that_nobody_is_left_to_vote_on_are_stalled():
    campaign = make_campaign(["unvoted"])
    with_votes(campaign, {"split": "clean clean abusive", "decided": "clean clean clean"})
    assert [item.comment.text for item in stalled(campaign)] == ["split"]
    person = Person(campaign)
    assert not stalled(campaign)
    person.vote_all("abusive")
    assert stalled(campaign).count() == 2
    Person(campaign)
    assert not stalled(campaign)
    campaign.volunteers.exclude(joined_at=None).update(rested_at=0, joined_at="2020-01-01T00:00Z")
    assert stalled(campaign).count() == 2
    campaigns.change_campaign(campaign, by=None, **campaigns.rule_fields("majority:3"))
    assert campaign.items.get(comment__text="split").state == "stuck"


def test_unvoted_items_are_half_with_an_expression_and_spread_over_sources():
    for name, size in (("grande", 3000), ("pequena", 300)):
        marked = [f"{name} cabelo ruim {number}" for number in range(size // 5)]
        fill_source(name, marked + [f"{name} {number}" for number in range(size)])
    texts = [c.text for c in Person(campaigns.create_campaign("t", is_public=True)).resume(80)]
    shares = Counter((text.split()[0], "ruim" in text) for text in texts)
    assert list(shares.values()) == [20] * 4


def test_every_text_is_offered_once_whenever_and_wherever_it_arrives(run_jobs):
    fill_source("a", ["Olá  MUNDO", *(f"a {number}" for number in range(150))])
    person = Person(campaigns.create_campaign("t", is_public=True))
    seen = [person.vote_next("clean") for _ in range(70)]
    fill_source("a", [f"depois {number}" for number in range(100)])
    fill_source("b", ["ola mundo", "só em b"])
    seen += [person.vote_next("clean") for _ in range(70)]
    lexicon.add_expression("depois", "age")  # moves comments between strata in mid-lap
    run_jobs()
    seen += person.vote_all("clean")
    fill_source("b", ["o último"])
    seen += person.vote_all("clean")
    assert len(seen) == len({card.text for card in seen}) == 253


def test_a_newcomer_starts_past_the_empty_part_of_a_queue_and_misses_nothing():
    campaign = make_campaign(150)
    first = Person(campaign)
    voted = {first.vote_next("clean").id for _ in range(120)}
    with lock_campaign(campaign.pk) as locked:
        skipped = locked.empty_through(Queue.UNVOTED)
    waiting = campaign.items.filter(queue=Queue.UNVOTED)
    assert 0 < skipped < min(waiting.values_list("turn", flat=True))
    seen = [card.id for card in Person(campaign).vote_all("clean")]
    assert set(seen[:120]) == voted and len(set(seen)) == 150


def test_taking_a_source_away_withdraws_what_nobody_has_met():
    campaign = make_campaign(30)
    Person(campaign).vote_next("clean")
    campaigns.change_campaign(campaign, by=None, sources=[fill_source("nova", 2)])
    assert len(Person(campaign).vote_all("clean")) == 3


@pytest.mark.one_engine
def test_a_model_chooses_only_outside_the_random_share():
    campaign = make_campaign(400, guided=True, random_share=25)
    batches = guidance.texts_of(guidance.candidates(campaign))
    offered = {pk: text for batch in batches for pk, text in batch.items()}
    scores = {pk: int(text.split()[1]) / 400 for pk, text in offered.items()}
    guidance.suggest(campaign, dict(sorted(scores.items(), key=lambda pair: -pair[1])[:200]))
    person = Person(campaign)
    first = {card.id for card in person.resume(60)}
    reasons = Counter(campaign.items.filter(pk__in=first).values_list("reason", flat=True))
    assert reasons[Reason.RANDOM] == 15 and reasons[Reason.UNCERTAIN] == 9
    top = campaign.items.filter(pk__in=first, reason=Reason.LIKELY_ABUSIVE)
    assert min(scores[item.comment_id] for item in top) > 0.8

    assert len(person.vote_all("clean")) == 400
    for item in campaign.items.all():
        is_reserved = in_random_share(item.text_key, 25)
        assert is_reserved == (item.comment_id not in offered) == (item.reason == Reason.RANDOM)
    with pytest.raises(Conflict):
        campaigns.change_campaign(Campaign.objects.get(), by=None, random_share=50)

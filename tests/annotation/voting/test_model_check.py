"""Voting under every rule, with a pilot and a quota, against a reference of plain dicts."""

from collections import Counter
from itertools import count
from math import ceil
from types import SimpleNamespace

import pytest
from django.db import transaction
from hypothesis import seed, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from annotation import checkup
from annotation.actions import assistance, rounds
from annotation.models import Ledger, Vote
from annotation.quality import standing
from annotation.voting import lock, selection
from mutirao.errors import Conflict
from tests.annotation.crowd import Person, make_campaign

PEOPLE, COMMENTS, BACKLOG = 7, 4, 1
people = st.integers(0, PEOPLE - 1)
labels = st.sampled_from(["abusive", "clean", "unsure"])
picks = st.integers(0, 1000)
clock = SimpleNamespace(now=1e9)


RULES = {
    "three-alike": {},
    "confidence": {"stop": "confidence"},
    "majority:3": {"stop": "majority", "votes_per_item": 3},
    "majority:5": {"stop": "majority", "votes_per_item": 5},
    "all:2": {"stop": "all", "votes_per_item": 2},
    "all:4": {"stop": "all", "votes_per_item": 4},
    "assisted": {"stop": "assisted"},
}


def reference(rule_name, answers, predicted=None):
    """The state, the label, the votes still wanted, and whether the next could decide."""
    abusive, clean, unsure = (answers.count(x) for x in ("abusive", "clean", "unsure"))
    most, lead = max(abusive, clean), abs(abusive - clean)
    decided = "decided", "abusive" if abusive > clean else "clean", 0, False
    stuck = "stuck", "", 0, False
    if rule_name == "assisted":
        if not answers:
            return "open", "", 1, False
        return decided if answers == [predicted] else reference("majority:3", answers)
    kind, _, size = rule_name.partition(":")
    if kind == "all":
        if (left := int(size) - len(answers)) > 0:
            return "open", "", left, left == 1 and most + 1 > int(size) / 2
        return decided if most > len(answers) / 2 else stuck
    if kind == "majority":
        if most > int(size) / 2:
            return decided if lead else stuck
        wanted = int(size) // 2 + 1 - most
        return ("open", "", wanted, wanted == 1) if len(answers) + wanted <= int(size) else stuck
    # At first, everyone is right four times in five, and it takes a lead of three to pass 95%.
    if lead >= 3 if kind == "confidence" else most >= 3 and lead:
        return decided
    if (most >= 3 and kind != "confidence") or unsure >= 3 or len(answers) >= 9:
        return stuck
    wanted = max(2 - most, 1) if kind == "confidence" else 3 - most
    return "open", "", wanted, wanted == 1


class Voting(RuleBasedStateMachine):
    reached = Counter()
    rule_name = None

    def __init__(self):
        super().__init__()
        self.savepoint = transaction.savepoint()
        self.campaign = None
        self.items, self.pilot_items = set(), set()
        self.loans, self.votes = {}, {}  # by (person, item): when it expires; (label, key)
        self.skipped, self.undone, self.excluded = set(), set(), set()
        self.sent, self.keys = [], count()
        self.predicted, self.reopened = {}, set()

    @initialize(pilot=st.sampled_from([0, 1, 2]), quota=st.sampled_from([None, 2, 3]))
    def start(self, pilot, quota):
        self.pilot, self.quota = pilot, quota
        self.campaign = make_campaign(COMMENTS, pilot=pilot, quota=quota, **RULES[self.rule_name])
        self.people = [Person(self.campaign) for _ in range(PEOPLE)]

    def teardown(self):
        faults = list(checkup.faults())
        transaction.savepoint_rollback(self.savepoint)
        assert faults == []

    def answers(self, item):
        return [v[0] for (p, i), v in self.votes.items() if i == item and p not in self.excluded]

    def verdict(self, item):
        for_people = item in self.pilot_items | self.reopened
        return reference(self.rule_name, self.answers(item), for_people or self.predicted.get(item))

    def free_places(self, item):
        holders = sum(i == item and until > clock.now for (_, i), until in self.loans.items())
        return PEOPLE if item in self.pilot_items else self.verdict(item)[2] - holders

    def is_doubtful(self, item):
        return self.verdict(item)[0] == "open" and self.answers(item).count("unsure") > 1

    def quota_left(self, person):
        return (self.quota or 1000) - sum(p == person for p, _ in self.votes)

    def criterion(self, item):
        answers = self.answers(item)
        if item in self.pilot_items:
            return 0
        if answers and self.verdict(item)[3]:
            return 1
        if answers and not self.is_doubtful(item):
            return 2
        if answers and sum(map(self.is_doubtful, self.items)) > BACKLOG:
            return 3
        return 5 if answers else 4

    def choose(self, pairs, pick):
        pairs = [pair for pair in pairs if pair[0] not in self.excluded]
        return pairs[pick % len(pairs)] if pairs else None

    @rule(person=people)
    def ask(self, person):
        if person in self.excluded:
            return
        cards = self.people[person].lend(1)
        self.items |= set(self.campaign.items.values_list("pk", flat=True))
        self.pilot_items |= set(
            self.campaign.items.filter(in_pilot=True).values_list("pk", flat=True)
        )
        assert (len(self.items), len(self.pilot_items)) == (COMMENTS, self.pilot)
        in_hand = sum(p == person and until > clock.now for (p, _), until in self.loans.items())
        if in_hand >= self.quota_left(person):
            self.reached["quota"] += 1
            assert cards == []
            return
        eligible = {
            item: self.criterion(item)
            for item in self.items
            if self.free_places(item) > 0
            and (person, item) not in self.votes.keys() | self.skipped
            and self.loans.get((person, item), 0) <= clock.now
        }
        assert bool(cards) == bool(eligible)
        for card in cards:
            assert eligible[card.id] == min(eligible.values())
            self.reached[eligible[card.id]] += 1
            self.loans[person, card.id] = ceil(clock.now) + selection.LOAN_SECONDS

    @rule(person=people, label=labels)
    def ask_and_vote(self, person, label):
        self.ask(person)
        for pair in [pair for pair in self.loans if pair[0] == person][-1:]:
            if person not in self.excluded:
                self.send(*pair, label, f"key {next(self.keys)}")

    @rule(label=labels, first=people)
    def several_agree(self, label, first):
        for person in range(first, first + 4):
            self.ask_and_vote(person % PEOPLE, label)

    @rule(pick=picks, label=labels)
    def vote(self, pick, label):
        if pair := self.choose(self.loans, pick):
            self.send(*pair, label, f"key {next(self.keys)}")

    @precondition(lambda self: self.sent)
    @rule(pick=picks)
    def resend(self, pick):
        if request := self.choose(self.sent, pick):
            self.send(*request)

    def send(self, person, item, label, key):
        is_new = key not in self.undone and (person, item) not in self.votes
        if is_new and not self.quota_left(person):
            with pytest.raises(Conflict):
                self.people[person].vote(item, label, key=key)
            return
        self.people[person].vote(item, label, key=key)
        self.sent.append((person, item, label, key))
        if is_new:
            self.reached["late"] += self.loans.pop((person, item)) <= clock.now
            self.votes[person, item] = (label, key)

    @rule(pick=picks)
    def change_without_undo(self, pick):
        if pair := self.choose(self.votes, pick):
            other = "clean" if self.votes[pair][0] != "clean" else "abusive"
            with pytest.raises(Conflict):
                self.people[pair[0]].vote(pair[1], other)

    @rule(pick=picks)
    def undo(self, pick):
        if pair := self.choose(self.votes, pick):
            self.people[pair[0]].undo(pair[1])
            self.undone.add(self.votes.pop(pair)[1])
            self.lend_again(pair)

    def lend_again(self, pair):
        has_room = self.free_places(pair[1]) > 0
        self.loans[pair] = ceil(clock.now) + selection.LOAN_SECONDS if has_room else 0

    @rule(pick=picks)
    def undo_a_skip(self, pick):
        if pair := self.choose(sorted(self.skipped, key=self.in_order), pick):
            self.people[pair[0]].undo(pair[1])
            self.skipped.remove(pair)
            self.lend_again(pair)

    def in_order(self, pair):
        """Items' ids are random, and a run must repeat."""
        return pair[0], self.campaign.items.get(pk=pair[1]).text_key

    @precondition(lambda self: len(self.votes) > 5)
    @rule(pick=picks)
    def reopen(self, pick):
        if pair := self.choose(self.votes, pick):
            assert rounds.reopen(self.campaign, [pair[1]], by=None) == 1
            self.reached["reopened"] += 1
            self.reopened.add(pair[1])
            for each in [each for each in self.votes if each[1] == pair[1]]:
                self.undone.add(self.votes.pop(each)[1])
                self.loans[each] = 0

    @precondition(lambda self: self.rule_name == "assisted")
    @rule(label=st.sampled_from(["abusive", "clean"]), sure=st.sampled_from([0.69, 0.7, 0.99]))
    def predict(self, label, sure):
        cast = Counter(item for _, item in self.votes)
        keys = dict(self.campaign.items.values_list("pk", "text_key"))
        wanted = {
            item
            for item in self.items - self.pilot_items - self.reopened - set(self.predicted)
            if cast[item] < 2 and keys[item] % 100 >= self.campaign.random_share
        }
        assert set(assistance.unscored(self.campaign)) == wanted
        assistance.save(self.campaign, {item: {label: sure} for item in self.items})
        self.predicted |= dict.fromkeys(wanted, label if sure >= 0.7 else None)

    @rule(pick=picks)
    def skip(self, pick):
        if pair := self.choose(self.loans, pick):
            self.people[pair[0]].skip(pair[1])
            del self.loans[pair]
            self.skipped.add(pair)

    @rule(seconds=st.sampled_from([100, 301]))
    def wait(self, seconds):
        clock.now += seconds

    @rule(person=st.integers(0, 1))
    def exclude_or_include(self, person):
        self.excluded ^= {person}
        if person in self.excluded:
            standing.exclude(self.people[person].volunteer, by=None)
            self.loans |= {pair: 0 for pair in self.loans if pair[0] == person}
        else:
            standing.vouch(self.people[person].volunteer, by=None)

    @invariant()
    def agrees(self):
        number = {person.volunteer.pk: n for n, person in enumerate(self.people)}
        stored = Vote.objects.filter(state="voted").values_list("volunteer", "item", "label")
        assert {(number[v], i): label for v, i, label in stored} == {
            pair: vote[0] for pair, vote in self.votes.items()
        }
        expected = {item: self.verdict(item)[:2] for item in self.items}
        rows = self.campaign.items.values_list("pk", "state", "label")
        assert {pk: (state, label) for pk, state, label in rows} == expected
        by_one = {
            item
            for item, (state, _) in expected.items()
            if state == "decided" and len(self.answers(item)) == 1
        }
        assert {x.pk for x in self.campaign.items.all() if x.decided_by == "assisted"} == by_one
        self.reached["assisted"] += len(by_one)

        ledger = Ledger.objects.get(campaign=self.campaign)
        states = Counter(state for state, _ in expected.values())
        self.reached.update(states)
        assert (ledger.decided, ledger.stuck) == (states["decided"], states["stuck"])
        assert ledger.votes == sum(len(self.answers(item)) for item in self.items)
        assert ledger.doubtful == sum(map(self.is_doubtful, self.items))


def test_voting_agrees_with_a_plain_reference(db, monkeypatch):
    monkeypatch.setattr(lock, "time", SimpleNamespace(time=lambda: clock.now))
    monkeypatch.setattr(lock, "TURNS_BETWEEN_SWEEPS", 3)
    monkeypatch.setattr(selection, "DOUBTFUL_BACKLOG", BACKLOG)
    for name in RULES:
        Voting.rule_name, before = name, Voting.reached.copy()
        run_until(before, [0, 1, 4, "quota", "decided"] + ["assisted"] * (name == "assisted"))
    Voting.rule_name = "three-alike"
    run_until(Counter(), [2, "late", "stuck", "reopened"])


def run_until(before, cases):
    """Items' ids are random, so no fixed number of examples is sure to meet every case."""
    for number in range(50):
        run_state_machine_as_test(
            seed(number)(lambda: Voting()),
            settings=settings(max_examples=3, stateful_step_count=70),
        )
        if all((Voting.reached - before)[case] for case in cases):
            return
    pytest.fail(f"{Voting.rule_name} never reached one of {cases}")

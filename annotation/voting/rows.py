"""The rows that a vote reads. `queries.py` names its columns after these fields."""

from dataclasses import dataclass, field
from typing import NamedTuple


@dataclass(kw_only=True)
class LedgerRow:
    campaign_id: int
    revision: int
    clock: int
    empty_through: list[int]
    next_expiry: float
    votes: int
    started: int
    doubtful: int
    decided: int
    stuck: int


@dataclass(kw_only=True)
class VolunteerRow:
    id: int
    campaign_id: int
    handle: str
    standing: str
    consent_version: int
    avoided_topics: int
    answers: int
    reopened: int
    answered_at: float
    rested_at: float
    cursors: list[int]
    # The hash of their account's, if they have an active one.
    password: str | None = field(repr=False)
    loans: int
    # The items that wait for their answer, if these were asked for.
    held: list[int] = field(default_factory=list)


@dataclass(kw_only=True)
class VoteRow:
    """A vote or a gold check."""

    volunteer_id: int
    state: str
    label: str
    key: str
    undone_keys: list[str]
    # The volunteer's as JSON, "" if not yet estimated, or None if their votes do not count.
    reliability: str | None = None


@dataclass(kw_only=True)
class ItemRow:
    id: int
    campaign_id: int
    verdict: str  # its `state`
    live_votes: int
    doubtful: bool
    decided_at: float | None
    ruling: str
    aside: str
    gold_label: str
    in_pilot: bool
    urgent: bool
    round: int
    predicted: str | None
    # The comment's, if it was asked for.
    text: str = ""
    # By volunteer.
    votes: dict[int, VoteRow] = field(default_factory=dict)


@dataclass(kw_only=True)
class ItemAndVote(ItemRow, VoteRow):
    pass


@dataclass
class Card:
    """All that a volunteer is shown of an item."""

    id: int
    text: str
    title: str
    parent_text: str


@dataclass(kw_only=True)
class QueuedCard(Card):
    place: int = field(compare=False)
    turn: int = field(compare=False)


class EmptyPart(NamedTuple):
    queue: int
    through: int


class LoanRow(NamedTuple):
    item_id: int
    volunteer_id: int


class Moment(NamedTuple):
    at: float | None


class SelectedRow(NamedTuple):
    id: int
    text_key: int
    text: str
    place: int


class CommentRow(NamedTuple):
    id: int
    text_key: int
    text: str

"""What of a comment may leave the installation."""

import re
from collections import Counter
from dataclasses import dataclass
from typing import Any, NamedTuple

from django.db.models import Case, Count, Exists, OuterRef, Q, QuerySet, When

from annotation.maths.consensus import DECIDED
from annotation.models import Campaign, Item
from corpus.models import Comment, Source
from corpus.platforms import FILE, PLATFORMS, Platform
from corpus.retention import past_limit
from corpus.text.scrubbing import scrub_contacts
from mutirao.keys import keyed_hash
from releases.models import Permission

HASHED = "hash:"
# Past this many labels, counting would hold a page up, and the last analysis's figures serve.
COUNTED_LIVE = 20_000
RESTRICTED = [key for key, platform in PLATFORMS.items() if not platform.shares_text]
_HASH = re.compile(rf"{HASHED}[0-9a-f]{{32}}")
# Too long for a phone number or a CPF, though a stretch of one can look like those.
_LONG_ID = re.compile(r"[0-9a-f]{15,}|[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}", re.IGNORECASE)
_SERIAL_ID = re.compile(r"[0-9_]+")
# X refuses a whole request for one id of another shape.
_POST_ID, _COMMENT_ID = re.compile(r"[0-9]{1,19}"), re.compile(r"[\w.-]{1,100}", re.ASCII)


class Origin(NamedTuple):
    source_id: int
    platform: str
    external_id: str | None


def public_id(platform: str, external_id: str | None) -> str | None:
    """The comment's id at its source, or a hash of it if it could tell who someone is."""
    if external_id is None or _HASH.fullmatch(external_id):
        return external_id
    harmless = not PLATFORMS[platform].id_names_author and (
        _LONG_ID.fullmatch(external_id)
        or (platform in RESTRICTED and _SERIAL_ID.fullmatch(external_id))
        or (scrub_contacts(external_id) == external_id and "://" not in external_id)
    )
    return external_id if harmless else HASHED + keyed_hash("external id", external_id)


def can_look_up(platform: str, external_id: str | None) -> bool:
    """Whether a researcher can ask the platform for the text of a released id."""
    shape = _POST_ID if platform == "x" else _COMMENT_ID
    is_open = platform in PLATFORMS and PLATFORMS[platform].can_hydrate
    return is_open and bool(shape.fullmatch(external_id or ""))


def withheld(prefix: str = "comment__") -> Q:
    """The items whose texts may not be shared now, whatever was allowed earlier.

    A text of unknown origin is bound by the terms of any platform on which it is also stored.
    With no `prefix`, it filters comments instead.
    """
    own_key: Any = OuterRef("text_key")
    copies = _on_platforms().filter(text_key=own_key).filter(_barred())
    return _barred(prefix) | Q(Exists(copies), **{f"{prefix}platform": FILE})


def _on_platforms() -> QuerySet[Comment]:
    """Worded as the condition of their index."""
    return Comment.objects.exclude(platform=FILE)


def _barred(prefix: str = "") -> Q:
    permitted = Permission.objects.filter(
        source=OuterRef(f"{prefix}source"), platform=OuterRef(f"{prefix}platform")
    )
    return Q(~Exists(permitted), **{f"{prefix}platform__in": RESTRICTED}) | past_limit(prefix)


def restricted_copies(items: QuerySet[Item]) -> dict[int, Origin]:
    """By text key, where each of these items' texts of unknown origin is known to come from."""
    keys: Any = items.filter(comment__platform=FILE).values("text_key")
    copies = _on_platforms().filter(text_key__in=keys, platform__in=RESTRICTED)
    # The last one stays: the oldest of those that are barred, if any is.
    ordered = copies.order_by(Case(When(_barred(), then=1), default=0), "-pk")
    return {key: Origin(*rest) for key, *rest in ordered.values_list("text_key", *Origin._fields)}


def withheld_ids(campaign_id: int) -> list[int]:
    return list(Item.objects.filter(withheld(), campaign=campaign_id).values_list("pk", flat=True))


@dataclass(frozen=True)
class Restriction:
    """Decided items of one source whose platform forbids passing their texts on."""

    source: Source
    platform: str
    items: int
    permission: Permission | None
    # How many of them are past the platform's retention limit, which no permission lifts.
    overdue: int

    @property
    def key(self) -> str:
        return f"{self.source.pk}-{self.platform}"

    @property
    def terms(self) -> Platform:
        return PLATFORMS[self.platform]

    @property
    def ids_only(self) -> int:
        return self.overdue if self.permission else self.items


def is_counted_live(campaign: Campaign) -> bool:
    return campaign.ledger.decided <= COUNTED_LIVE


def in_campaign(campaign: Campaign) -> list[Restriction]:
    items = campaign.items.releasable(with_expired=True)
    labelled, overdue = Counter[tuple[int, str]](), Counter[tuple[int, str]]()
    if is_counted_live(campaign):
        decided = Q(state=DECIDED)
        # Undecided items are released too, so their sources are listed even with no label.
        for source, platform, count, late in items.values_list(
            "comment__source", "comment__platform"
        ).annotate(
            labelled=Count("pk", filter=decided),
            late=Count("pk", filter=decided & past_limit("comment__")),
        ):
            labelled[source, platform], overdue[source, platform] = count, late
        labelled.update(copy[:2] for copy in restricted_copies(items.filter(decided)).values())
    else:
        for source, platform, count in campaign.analysis.figures.get("origins", []):
            labelled[source, platform] = count
    sources = Source.objects.in_bulk()
    permissions = {(each.source_id, each.platform): each for each in Permission.objects.all()}
    return [
        Restriction(sources[key[0]], key[1], count, permissions.get(key), overdue[key])
        for key, count in sorted(labelled.items())
        if key[1] in RESTRICTED and key[0] in sources
    ]

"""Where comments come from, and what each place's terms allow."""

import re
from dataclasses import dataclass
from typing import Any

from django.utils.translation import gettext_lazy as _


@dataclass(frozen=True)
class Platform:
    name: Any  # a string, or a lazy one
    # Whether texts may be passed on without the platform's permission.
    shares_text: bool = True
    # Whether a comment's id reveals who wrote it.
    id_names_author: bool = False
    # How long a copy may be kept without being refreshed.
    retention_days: int | None = None
    # Where a link to one of its comments leads.
    domains: tuple[str, ...] = ()


FILE = "file"
PLATFORMS = {
    FILE: Platform(_("File")),
    "g1": Platform("G1"),
    "youtube": Platform(
        "YouTube", shares_text=False, retention_days=30, domains=("youtube.com", "youtu.be")
    ),
    "x": Platform("X", shares_text=False, domains=("x.com", "twitter.com")),
    "facebook": Platform("Facebook", shares_text=False, domains=("facebook.com", "fb.com")),
    "instagram": Platform("Instagram", shares_text=False, domains=("instagram.com",)),
    "tiktok": Platform("TikTok", shares_text=False, domains=("tiktok.com",)),
    "forum": Platform(_("Forum")),
    "discourse": Platform("Discourse"),
    "wordpress": Platform("WordPress"),
    "bluesky": Platform("Bluesky", id_names_author=True, domains=("bsky.app",)),
    "mastodon": Platform("Mastodon", id_names_author=True),
}
_BY_DOMAIN = {domain: key for key, platform in PLATFORMS.items() for domain in platform.domains}
_DOMAIN = re.compile(r"(?:https?://)?(?:[\w-]+\.)*([\w-]+\.\w+)(?:[/?#]|$)")


def platform_of(link: str) -> str | None:
    found = _DOMAIN.match(link[:300].strip().lower())
    return _BY_DOMAIN.get(found[1]) if found else None

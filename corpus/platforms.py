"""Where comments come from, and what each place's terms allow. Free of Django."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Platform:
    name: str
    # Whether texts may be passed on without the platform's permission.
    shares_text: bool = True
    # Whether a comment's id reveals who wrote it.
    id_names_author: bool = False
    # How long a copy may be kept without being refreshed.
    retention_days: int | None = None


FILE = "file"
PLATFORMS = {
    FILE: Platform("File"),
    "g1": Platform("G1"),
    "youtube": Platform("YouTube", shares_text=False, retention_days=30),
    "x": Platform("X", shares_text=False),
    "facebook": Platform("Facebook", shares_text=False),
    "instagram": Platform("Instagram", shares_text=False),
    "tiktok": Platform("TikTok", shares_text=False),
    "forum": Platform("Forum"),
    "discourse": Platform("Discourse"),
    "wordpress": Platform("WordPress"),
    "bluesky": Platform("Bluesky", id_names_author=True),
    "mastodon": Platform("Mastodon", id_names_author=True),
}

"""The collectors, by the name that commands, the API and stored comments know them by."""

from typing import TYPE_CHECKING

from django.utils.module_loading import import_string

from mutirao.errors import Missing

if TYPE_CHECKING:
    from collectors.base import Collector

COLLECTORS = {
    "g1": "g1.G1",
    "youtube": "youtube.YouTube",
    "x": "x.X",
    "facebook": "facebook.Facebook",
    "forum": "forum.Forum",
    "discourse": "discourse.Discourse",
    "wordpress": "wordpress.WordPress",
    "bluesky": "bluesky.Bluesky",
    "mastodon": "mastodon.Mastodon",
}


def collector_class(kind: str) -> "type[Collector]":
    if kind not in COLLECTORS:
        raise Missing("There is no collector named “%(name)s”.", name=kind)
    found: type[Collector] = import_string(f"{__name__}.{COLLECTORS[kind]}")
    return found

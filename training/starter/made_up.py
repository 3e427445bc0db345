"""Sentences made from patterns, so that naming a group is no sign of hate by itself."""

import random
from collections.abc import Iterator
from importlib import resources

import yaml

_GROUPS_PER_PATTERN = 14


def sentences() -> Iterator[tuple[str, bool]]:
    """Each sentence, and whether it is hate. All the others are harmless."""
    book = yaml.safe_load((resources.files(__package__) / "sentences.yaml").read_text("utf-8"))
    draw = random.Random(0)
    groups = [(names, "o") for names in book["groups"]["masculine"]]
    groups += [(names, "a") for names in book["groups"]["feminine"]]
    for part in ("hate_or_complaint", "hate", "harmless"):
        for pattern in book[part]:
            count = _GROUPS_PER_PATTERN * (2 if part == "harmless" else 1)
            for names, ending in draw.sample(groups, count):
                yield _filled(pattern, names, ending), part != "harmless"
    for pattern in book["hate_or_complaint"]:
        for thing in book["groups"]["things"]:
            yield _filled(pattern, thing, "o"), False
    for sentence in book["everyday"]:
        yield sentence, False


def _filled(pattern: str, names: str, ending: str) -> str:
    many, _, one = names.partition("/")
    text = pattern.format(eles=f"{ending}s {many}", nome=many, um=one, o=ending)
    return text[0].upper() + text[1:]

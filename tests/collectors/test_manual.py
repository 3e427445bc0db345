"""The manual's `collect` commands, against local servers. Its forum recipe meets a real forum."""

import pytest

from tests.collectors import fakes
from tests.manual import commands, page_named

pytestmark = pytest.mark.one_engine
PRINTED = [words[1:] for words in commands(page_named("collectors")) if words[1] != "forum"]
PLACEHOLDERS = {"https://youtu.be/VIDEO_ID": fakes.YouTube.target, "@channel": "@prefeitura"}


@pytest.mark.parametrize("arguments", PRINTED, ids=lambda words: words[1])
def test_a_command_of_the_manual_finds_comments(arguments, play, collect, request, monkeypatch):
    kind, target, *options = arguments
    if target == "waseem-hovy":
        monkeypatch.setenv("MUTIRAO_DATASETS", str(request.getfixturevalue("shared") / "data"))
        monkeypatch.chdir(request.getfixturevalue("tmp_path"))
        play(fakes.X()).server.answer = fakes.any_posts
    elif kind == "x":
        play(fakes.Stream()).pages = [list(range(100, 2200))]
    elif kind == "youtube":
        play(fakes.Channel())
        monkeypatch.setattr(fakes, "iso", lambda number: "2026-09-01T12:00:00Z")
    else:
        target = play(fakes.WordPress()).target
    report = collect(kind, PLACEHOLDERS.get(target, target), *options)
    assert report["sample"] if "--probe" in options else report["added"]

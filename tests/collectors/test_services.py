"""What is particular to each service."""

import hashlib
import hmac
import json
import time
from datetime import date
from itertools import chain

import pytest
from hypothesis import given
from hypothesis import strategies as st

from collectors import expressions
from collectors.models import Collection
from collectors.services.g1 import G1
from collectors.services.x import X
from collectors.services.youtube import YouTube
from corpus.models import Comment
from mutirao.jobs.models import Job
from tests.collectors import fakes
from tests.collectors.fakes import SECRET
from tests.collectors.server import Answer
from tests.collectors.test_contract import expected, launch, stored

pytestmark = pytest.mark.one_engine


@pytest.mark.parametrize(
    ("target", "skipped", "usage"),
    [
        ("https://youtube.com/@prefeitura/videos", 0, "5 of 10000 units, 0 of"),
        ("preconceito", 1, "5 of 10000 units, 1 of"),
    ],
)
def test_youtube_reads_every_reply_and_counts_its_quota(play, collect, target, skipped, usage):
    play(fakes.Channel())
    report = collect("youtube", target)
    assert (report["added"], report["duplicates"], report["skipped"]) == (121, 0, skipped)
    last = Comment.objects.get(external_id="121")
    assert (last.parent_text, last.title) == (fakes.text(1), "A praça")
    assert usage in YouTube.usage()


def test_youtube_waits_rather_than_pass_its_quota(play, admin, run_jobs, monkeypatch):
    monkeypatch.setenv("MUTIRAO_YOUTUBE_QUOTA", "3")
    fake = play(fakes.YouTube())
    launch(fake, admin)
    assert run_jobs()[0].postponed
    assert len(fake.server.requests) == 3


@given(st.lists(st.text(max_size=120), max_size=40), st.booleans())
def test_x_queries_fit_and_hold_nothing_but_quoted_words(texts, accents):
    for query in expressions.x_queries(texts, "lang:pt", 512, accents=accents):
        assert len(query) <= 512
        outside_quotes = "".join(query.removesuffix(" lang:pt").split('"')[::2])
        assert set(outside_quotes.replace("OR", "")) <= set("() ")


def test_x_rules_have_informal_and_unaccented_spellings():
    assert expressions.x_queries(["você + praça", "coreto"], "lang:pt", 512, accents=True) == [
        '(("você" "praça") OR ("você" "praca") OR ("voce" "praça") OR ("voce" "praca") OR '
        '("vc" "praça") OR ("vc" "praca") OR "coreto") lang:pt'
    ]


def test_x_searches_for_the_whole_lexicon_within_its_cap(play, collect, capsys):
    fake = play(fakes.X())
    queries = [step["query"] for step in X(Collection(kind="x", target="lexicon")).start()]
    for expression in expressions.chosen_by("lexicon"):
        assert all(f'"{part}"' in "".join(queries) for part in expressions.phrases_of(expression))
    assert max(map(len, queries)) <= 512

    fake.pages = [list(range(start, start + 10)) for start in range(0, 100, 10)]
    collect("x", "lexicon", "--limit", 25)
    assert [request.query["max_results"] for request in fake.server.requests] == ["25", "15", "10"]
    assert len({request.query["query"] for request in fake.server.requests}) == 3
    assert "at most US$0.17" in capsys.readouterr().err


def test_x_stops_when_credit_runs_out(play, admin, run_jobs):
    fake = play(fakes.X())
    fake.faults[0] = [Answer({"type": "https://api.x.com/2/problems/usage-capped"}, 429)]
    assert launch(fake, admin).limit == 1000
    assert "Add credit" in run_jobs()[0].error


def test_x_fills_in_a_file_of_ids(play, collect, tmp_path):
    fake = play(fakes.X())
    ids, out = tmp_path / "ids.csv", tmp_path / "full.jsonl"
    ids.write_text("".join(f"{fake.id(number)},none\n" for number in range(250, 0, -1)))
    report = collect("x", str(ids), "--out", out)
    assert (report["added"], report["written"], len(fake.server.requests)) == (7, 7, 3)
    row = json.loads(out.read_text().splitlines()[0])
    assert row == {"id": fake.id(7), "label": "none", "text": fakes.text(7)}


def test_x_fills_in_waseem_hovy(play, collect, shared, monkeypatch):
    monkeypatch.setenv("MUTIRAO_DATASETS", str(shared / "data"))
    play(fakes.X()).server.answer = fakes.any_posts
    assert collect("x", "waseem-hovy", "--limit", 250)["added"] == 250
    assert collect("x", "waseem-hovy", "--limit", 50, "--only-new")["added"] == 50


def test_x_listens_reconnects_stops_at_its_cap_and_removes_only_its_rules(play, collect):
    fake = play(fakes.Stream())
    fake.pages = [[1, 99, fakes.MALFORMED, 2], [3, 4, 5, 6]]
    fake.faults[0] = [Answer(b"", 503)]
    report = collect("x", "lexicon:age", "--set", "mode=stream", "--limit", 6)
    assert (report["added"], report["rejected"]) == (4, 1)
    assert set(stored()) == {fake.id(number) for number in (1, 2, 3, 4)}
    assert [rule["tag"] for rule in fake.rules] == ["another program"]
    assert '"nao tenho idade"' in fake.added[0]["value"]


def test_x_stores_from_an_open_stream_and_hangs_up_when_its_time_is_over(
    play, collect, monkeypatch
):
    fake = play(fakes.Stream())
    keep_alives = (time.sleep(0.1) or b"\r\n" for _ in range(300))
    fake.faults[0] = [Answer(chain(fake.lines([1, 2]), keep_alives))]
    monkeypatch.setattr(X.fields["minutes"], "initial", 0.02)
    report = collect("x", "praça", "--set", "mode=stream")
    assert (report["added"], report["complete"], fake.served) == (2, True, [0])


@pytest.mark.parametrize("fault", ["refusal", "rate_limit"])
def test_x_never_waits_in_the_worker_for_its_stream(play, admin, run_jobs, fault):
    fake = play(fakes.Stream())
    fake.faults[0] = [getattr(fake, fault)]
    launch(fake, admin, mode="stream")
    (job,) = run_jobs()
    assert job.postponed if fault == "rate_limit" else "MUTIRAO_X_TOKEN" in job.error
    assert fake.served == [0]


def test_facebook_proves_its_secret_and_keeps_the_token_out_of_its_cursor(
    play, collect, monkeypatch
):
    monkeypatch.setenv("MUTIRAO_FACEBOOK_SECRET", "app")
    fake = play(fakes.Facebook())
    collect("facebook", "10_20", "--limit", 2)
    proof = hmac.new(b"app", SECRET.encode(), hashlib.sha256).hexdigest()
    assert fake.server.requests[0].query["appsecret_proof"] == proof
    assert Collection.objects.get().pending[0]["cursor"] == {"after": "1"}
    assert SECRET not in str([*Collection.objects.values(), *Job.objects.values()])


def test_facebook_tells_apart_comments_with_neither_id_nor_link(play, collect):
    fake = play(fakes.Facebook())
    comments = [{"message": "Concordo", "created_time": fakes.iso(n)} for n in (1, 2)]
    fake.server.answer = lambda request: {"data": comments}
    assert [collect("facebook", "10_20")["added"] for _ in range(2)] == [2, 0]


def test_a_mastodon_token_goes_only_to_its_own_server(play, serve, collect):
    fake = play(fakes.Mastodon())
    statuses = [fake.status(1), fake.status(2) | {"visibility": "private"}]
    other = serve(lambda request: statuses)
    assert collect("mastodon", f"{other.url}/tags/praça")["added"] == 1
    assert "Authorization" not in other.requests[0].headers


def test_bluesky_reads_the_replies_under_a_post(play, collect):
    fake = play(fakes.Bluesky())
    fake.pages = [[1, 2]]
    reply = fake.post(2)
    reply["record"]["reply"] = {"parent": {"uri": fake.id(1)}}
    thread = {"post": fake.post(1), "replies": [{"blocked": True}, {"post": reply}]}
    fake.server.answer = lambda request: {"accessJwt": "jwt", "thread": thread}
    collect("bluesky", "https://bsky.app/profile/ana.example/post/1")
    assert stored() == expected(fake)
    assert Comment.objects.get(external_id=fake.id(2)).parent_text == fakes.text(1)


def test_bluesky_fetches_the_post_that_a_found_reply_answers(play, collect):
    fake = play(fakes.Bluesky())
    reply = fake.post(9)
    reply["record"]["reply"] = {"parent": {"uri": fake.id(1)}}
    fake.faults[0] = [{"posts": [reply]}]
    collect("bluesky", "praça")
    assert Comment.objects.get().parent_text == fakes.text(1)


def test_discourse_reads_a_long_topic_twenty_at_a_time(serve, collect):
    fake, stream = fakes.Discourse(), list(range(1, 66))

    def answer(request):
        ids = list(map(int, request.lists.get("post_ids[]", stream[:20])))[:20]
        posts = [fake.post(number) | {"reply_to_post_number": number // 2} for number in ids]
        return {"title": "A", "post_stream": {"posts": posts, "stream": stream}}

    server = serve(answer)
    assert collect("discourse", f"{server.url}/forum/t/a-praca/7/30")["added"] == 65
    assert server.paths()[1:] == ["/forum/t/7.json"] + ["/forum/t/7/posts.json"] * 3
    assert Comment.objects.get(external_id="65").parent_text == fakes.text(32)


def articles_of(target, **period):
    """The articles that G1 would open, without opening them."""
    collector = G1(Collection(kind="g1", target=target, **period))
    steps, found = collector.start(), []
    while steps:
        if (step := steps.pop(0))["do"] == "article":
            found.append(step["url"].rpartition("/")[2])
        else:
            steps[:0] = collector.take(step).following
    return found


def test_g1_lists_articles_by_section_and_date(serve, db, monkeypatch):
    def answer(request):
        def link(section, day):
            return f"{server.url}/{section}/noticia/2024/05/{day}/{section}-{day}.ghtml"

        day = request.path.rpartition("/")[2].removesuffix("_1.xml")
        space = 'xmlns="http://www.sitemaps.org/schemas/sitemap/0.9"'
        if day == "sitemap.xml":
            maps = (f"{server.url}/sitemap/g1/2024/05/{d}_1.xml" for d in range(10, 20))
            entries = "".join(f"<sitemap><loc>{url}</loc></sitemap>" for url in maps)
            return f"<sitemapindex {space}>{entries}</sitemapindex>"
        if day.isdecimal():
            urls = "".join(f"<url><loc>{link(s, day)}</loc></url>" for s in ("politica", "mundo"))
            return f"<urlset {space}>{urls}</urlset>"
        if day.startswith("pagina-"):
            return f'<a class="feed-post-link" href="{link("mundo", 16 - int(day[7]))}">A</a>'
        return None

    server = serve(answer)
    monkeypatch.setenv("MUTIRAO_G1_URL", server.url)
    period = {"since": date(2024, 5, 12), "until": date(2024, 5, 13)}
    assert articles_of("politica", **period) == ["politica-12.ghtml", "politica-13.ghtml"]
    assert len(server.requests) == 4
    assert articles_of(f"{server.url}/mundo/", **period) == ["mundo-13.ghtml", "mundo-12.ghtml"]

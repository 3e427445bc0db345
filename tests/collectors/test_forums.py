from datetime import timedelta

import pytest
from django.utils import timezone
from hypothesis import given
from hypothesis import strategies as st

from collectors.markup import first, parse, plain_text
from collectors.services.forum_dates import posted_at
from corpus.models import Comment
from tests.collectors import fakes
from tests.collectors.server import Answer

pytestmark = pytest.mark.one_engine

# An engine's link to a board, link to a thread, link to the next page, and post.
ENGINES = {
    "phpBB": (
        '<a class="forumtitle" href="{}">B</a>',
        '<a class="topictitle" href="{}">T</a>',
        '<a rel="next" href="{}">»</a>',
        '<div class="post" id="p{0}"><div class="postbody"><div class="content"><blockquote>Citação'
        '</blockquote>Ação {0}</div><div class="signature">Assinatura</div></div></div>',
    ),
    "vBulletin 3": (
        '<table><tr><td id="f1"><a href="{}&forumdisplay">B</a></td></tr></table>',
        '<a id="thread_title_1" href="{}">T</a>',
        '<a rel="next" href="{}">»</a>',
        '<table id="post{0}"><tr><td><div id="post_message_{0}"><div><div class="smallfont">Citando'
        "</div><table><tr><td>Citação</td></tr></table></div>Ação {0}</div>Assinatura</td></table>",
    ),
    "vBulletin 4": (
        '<h2 class="forumtitle"><a href="{}">B</a></h2>',
        '<a id="thread_title_1" href="{}">T</a>',
        '<a rel="next" href="{}">»</a>',
        '<li class="postcontainer" id="post_{0}"><blockquote class="postcontent"><div class="bbcode'
        '_container"><div class="bbcode_quote">Citação</div></div>Ação {0}</blockquote>Assinatura',
    ),
    "XenForo": (
        '<h3 class="node-title"><a href="{}&forums/">B</a></h3>',
        '<div class="structItem-title"><a href="{}&threads/">T</a></div>',
        '<a class="pageNav-jump--next" href="{}">»</a>',
        '<article class="message" data-content="post-{0}"><div class="message-body"><div class="bb'
        'Wrapper"><blockquote>Citação</blockquote>Ação {0}</div></div>Assinatura</article>',
    ),
}


@pytest.mark.parametrize("engine", ENGINES)
def test_a_whole_forum_in_latin_1_and_then_only_what_is_new(serve, collect, engine):
    board, thread, following, post = (form.format for form in ENGINES[engine])
    pages = {
        "": board("?p=b1") + board("http://elsewhere.invalid/?p=b1"),
        "b1": thread("?p=t1") + following("?p=b2"),
        "b2": thread("?p=gone") + thread("?p=t2") + thread("?p=t1"),
        "t1": post(1) + post(2) + following("?p=t1b"),
        "t1b": post(3),
        "t2": post(4),
    }

    def answer(request):
        page = pages.get(request.query.get("p", ""))
        return page and f'<meta charset="iso-8859-1">{page}'.encode("latin-1")

    server = serve(answer)
    report = collect("forum", server.url)
    assert (report["added"], report["duplicates"], report["skipped"]) == (4, 0, 1)
    assert dict(Comment.objects.values_list("external_id", "text")) == {
        str(number): f"Ação {number}" for number in (1, 2, 3, 4)
    }
    server.requests.clear()
    collect("forum", server.url, "--only-new")
    assert [request.query.get("p") for request in server.requests[2:]] == ["b1", "t1b"]
    pages["t1b"] += post(5)
    assert collect("forum", server.url, "--only-new")["added"] == 1


def test_a_thread_goes_on_past_a_broken_page_and_stops_at_a_loop(serve, collect):
    def answer(request):
        number = int(request.query.get("page", 1))
        links = "".join(f'<a href="?page={n}">{n}</a>' for n in (1, 2, 3, 4))
        links += f'<a rel="next" href="?page={number % 4 + 1}">»</a>'
        return Answer(b"", 404) if number == 2 else fakes.Forum().post(number) + links

    assert collect("forum", f"{serve(answer).url}/viewtopic.php")["added"] == 3


@pytest.mark.parametrize(
    "written",
    [
        "por <strong>ana2</strong> » Qui Abr 11, 2019 3:27 pm",
        "por <strong>ana</strong> » 11 Abr 2019, 15:27",
        "11/04/2019, 15:27",
        "11-04-2019, 15:27",
        "04-11-2019, 03:27 PM",
        "11.04.2019, 15:27",
        "2019-04-11 15:27",
        "Enviado em 11 de abril de 2019 às 15:27",
        '#<a id="postcount9">12</a> April 11th, 2019, 03:27 PM',
        '<time datetime="2019-04-11T18:27:00+00:00">ontem</time>',
        '<abbr data-time="1555007220">ontem</abbr>',
    ],
)
def test_dates_as_boards_write_them(written):
    when = posted_at(first(parse(f"<div>{written}</div>"), "div"), "pt")
    assert f"{timezone.localtime(when):%Y-%m-%d %H:%M}" == "2019-04-11 15:27"


def test_yesterday_and_no_date():
    when = posted_at(parse("Ontem, 09:15"), "pt")
    assert (when.date(), when.hour) == (timezone.localdate() - timedelta(days=1), 9)
    assert posted_at(parse("por ana"), "pt") is None


def test_text_keeps_lines_and_emoji_but_not_markup():
    html = '<p>Bom\n <b>di</b>a <img class="emoji" alt="🌞"><!-- x -->'
    html += "<script>y</script></p>1 &lt; 2<br>fim"
    assert plain_text(html) == "Bom dia 🌞\n1 < 2\nfim"


@given(st.lists(st.sampled_from(["<p>", "</p>", "<", "&", "\0", "\ud800", "<!--", "<div>" * 400])))
def test_any_markup_gives_a_text(pieces):
    assert isinstance(plain_text("".join(pieces)), str)

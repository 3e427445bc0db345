"""The volunteer's pages, in Chromium against a real server."""

import random
import time
from string import ascii_lowercase

import pytest
from playwright.sync_api import expect

from tests.annotation.stage import enter, tap, until_saved
from tests.browsing import DESKTOP, inspect
from tests.installations import PASSWORD

LONG = "Começo " + "a" * 200 + " palavra" * 224
MARKUP = "<img src=x onerror=alert(1)> {{ 1 }} %s </script>"


@pytest.mark.one_engine
def test_the_way_in_in_portuguese_and_dark(campaign, new_page):
    page = new_page(locale="pt-BR", color_scheme="dark")
    page.goto(campaign())
    expect(page.locator("main")).to_contain_text("Aviso de conteúdo")
    inspect(page, "welcome-dark")
    page.check("[name=consent]")
    page.get_by_role("button", name="Participar").click()
    expect(page.locator("h1")).to_have_text("Como classificar?")
    inspect(page, "guide-dark")
    page.click(".pinned a >> nth=0")
    page.get_by_role("button", name="Não é ódio").click()
    expect(page.get_by_role("status")).to_contain_text("Rebaixa um grupo inteiro")
    inspect(page, "practice-dark")
    page.get_by_role("button", name="English").click()
    expect(page.get_by_role("status")).to_contain_text("demeans a whole group")
    page.get_by_role("button", name="Português").click()
    page.goto(page.url.split("practice")[0] + "vote/")
    inspect(page, "screen-dark")
    page.click("header a >> nth=2")
    inspect(page, "own-dark")


def test_vote_undo_skip_context_and_keys(campaign, new_page):
    page = new_page()
    enter(page, campaign())
    page.get_by_text("See the context").click()
    expect(page.locator("#title")).to_be_visible()
    inspect(page, "screen")
    for name in ("Hate speech", "Not hate", "Not sure", "Undo", "Skip"):
        box = page.get_by_role("button", name=name, exact=True).bounding_box()
        assert box["y"] > 844 * 2 / 3 and box["height"] >= 44

    first = tap(page, "Hate speech")
    assert page.text_content("#text") != first
    tap(page, "Undo")
    assert tap(page, "Not hate") == first
    tap(page, "Skip")
    page.set_viewport_size(DESKTOP)
    third = page.text_content("#text")
    page.keyboard.press("1")
    expect(page.locator("#count")).to_have_text("2")
    page.wait_for_timeout(400)
    inspect(page, "screen-desktop")
    until_saved(page)
    assert [vote[:2] for vote in campaign.votes()] == [[first, "clean"], [third, "abusive"]]


def test_a_double_tap_is_one_vote(campaign, new_page):
    page = new_page()
    enter(page, campaign())
    page.evaluate(
        """const button = document.querySelector('[value=clean]');
        for (const detail of [1, 2]) button.dispatchEvent(new MouseEvent('click', {detail, bubbles: true, cancelable: true}))"""  # noqa: E501
    )
    until_saved(page)
    assert len(campaign.votes()) == 1


def test_the_next_comment_does_not_wait_for_the_server(campaign, new_page):
    page = new_page()
    enter(page, campaign())
    unanswered = []
    page.route("**/votes/", lambda route: unanswered.append(route))
    seen = {tap(page, "Not hate"), tap(page, "Not hate"), page.text_content("#text")}
    assert len(seen) == 3 and len(unanswered) == 1
    unanswered[0].continue_()


def test_answers_survive_a_dropped_connection_and_a_reload(campaign, new_page):
    page = new_page(failures_expected=True)
    enter(page, campaign())
    # The first reaches the server and its answer is lost; then nothing gets through.
    page.route("**/api/**", lambda route: route.abort())
    page.route("**/votes/", lambda route: (route.fetch(), route.abort()), times=1)
    texts = [tap(page, "Hate speech"), tap(page, "Not hate")]
    expect(page.locator("#status")).to_contain_text("kept on this device")
    inspect(page, "screen-offline")
    page.reload()
    assert page.text_content("#text") not in texts
    expect(page.locator("#count")).to_have_text("2")
    page.unroute("**/api/**")
    until_saved(page)
    assert [vote[:2] for vote in campaign.votes()] == [[texts[0], "abusive"], [texts[1], "clean"]]


def test_a_rate_limit_is_explained_and_the_answer_kept(campaign, new_page, stage):
    page = new_page(locale="pt-BR", failures_expected=True)
    enter(page, campaign())
    stage.python(f"Volunteer.objects.update(rested_at={time.time() + 3600})")
    text = tap(page, "Não é ódio")
    expect(page.locator("#status")).to_contain_text("sua resposta não se perdeu")
    stage.python("Volunteer.objects.update(rested_at=0)")
    until_saved(page)
    assert [vote[:2] for vote in campaign.votes()] == [[text, "clean"]]


def test_a_busy_site_is_left_alone_for_as_long_as_it_asks(campaign, new_page):
    page, tries = new_page(failures_expected=True), []

    def refuse_the_first(route):
        tries.append(time.monotonic())
        route.continue_() if tries[1:] else route.fulfill(status=503, headers={"Retry-After": "3"})

    enter(page, campaign())
    page.route("**/votes/", refuse_the_first)
    texts = [tap(page, "Hate speech")]
    expect(page.locator("#status")).to_contain_text("The site is busy")
    inspect(page, "screen-busy")
    texts.append(tap(page, "Not hate"))
    until_saved(page)
    assert tries[1] - tries[0] >= 2.9 and [vote[0] for vote in campaign.votes()] == texts


def test_a_long_comment_on_a_narrow_screen(campaign, new_page):
    page = new_page(viewport={"width": 360, "height": 640})
    enter(page, campaign([LONG], asks_spans=True, asks_kinds=True, protocol="three-class"))
    inspect(page, "screen-long")
    tap(page, "Hate speech")
    for shown in ("[name=q-kinds] >> nth=0", "[name=q-kinds] >> nth=9", "#ask-kinds"):
        expect(page.locator(shown)).to_be_in_viewport(ratio=1)
    inspect(page, "screen-long-kinds")
    tap(page, "Confirm")
    page.locator("#text label span").nth(1).click(position={"x": 150, "y": 40})
    inspect(page, "screen-long-words")
    assert (
        page.evaluate("(m => m.scrollWidth - m.clientWidth)(document.querySelector('main'))") == 0
    )
    expect(page.get_by_role("button", name="Confirm")).to_be_in_viewport(ratio=1)
    tap(page, "Confirm")
    expect(page.get_by_text("All done for now")).to_be_visible()
    inspect(page, "screen-done")
    assert campaign.votes() == [[LONG, "hate", {"kinds": [], "spans": [[7, 207]]}]]


@pytest.mark.parametrize("scripts", [True, False], ids=["js", "plain"])
def test_marked_words(campaign, new_page, scripts):
    page = new_page(java_script_enabled=scripts)
    enter(page, campaign(["que dia 🚀 lindo"], asks_spans=True, asks_kinds=True))
    tap(page, "Hate speech")
    page.locator("footer label", has_text="Age").click()
    tap(page, "Confirm")
    page.locator("#text label", has_text="lindo").click()
    if scripts:
        inspect(page, "screen-follow-up")
    tap(page, "Confirm")
    expect(page.get_by_text("All done for now")).to_be_visible()
    assert campaign.votes() == [
        ["que dia 🚀 lindo", "abusive", {"kinds": ["age"], "spans": [[10, 15]]}]
    ]


def test_voting_without_javascript(campaign, new_page):
    page = new_page(java_script_enabled=False)
    enter(page, campaign(3))
    first = tap(page, "Hate speech")
    expect(page.locator("#count")).to_have_text("1")
    tap(page, "Undo")
    expect(page.locator("#text")).to_have_text(first)
    tap(page, "Not hate")
    expect(page.locator("#count")).to_have_text("1")
    skipped = tap(page, "Skip")
    tap(page, "Undo")
    expect(page.locator("#text")).to_have_text(skipped)
    tap(page, "Skip")
    expect(page.locator("#text")).not_to_have_text(skipped)
    page.get_by_text("Report this comment").click()
    tap(page, "It exposes someone's personal data")
    expect(page.locator("#reported")).to_be_visible()
    expect(page.get_by_text("All done for now")).to_be_visible()
    assert [vote[:2] for vote in campaign.votes()] == [[first, "clean"]]


def test_markup_stays_text(campaign, new_page):
    page = new_page()
    enter(page, campaign([MARKUP], asks_spans=True))
    assert tap(page, "Hate speech") == MARKUP
    assert page.text_content("#text") == MARKUP
    assert page.locator("#text img").count() == 0


def test_a_break_is_suggested(campaign, new_page):
    page = new_page()
    enter(page, campaign(60))
    for number in range(50):
        if number == 30:  # the count goes on through a reload
            until_saved(page)
            page.reload()
        expect(page.locator("#break")).to_be_hidden()
        expect(page.locator("#text")).to_be_visible()
        page.keyboard.press("2")
    expect(page.locator("#break a")).to_be_visible()


def test_an_account_carries_votes_to_another_device(campaign, new_page):
    url, phone, laptop = campaign(), new_page(), new_page(viewport=DESKTOP)
    enter(phone, url)
    voted = tap(phone, "Not hate")
    until_saved(phone)
    phone.get_by_role("link", name="My part").click()
    phone.get_by_role("link", name="Create an account").click()
    phone.fill("[name=username]", "voluntaria")
    for field in ("password1", "password2"):
        phone.fill(f"[name={field}]", PASSWORD)
    phone.click("main button.primary")
    phone.get_by_role("button", name="Both are me").click()
    expect(phone.locator("main")).to_contain_text("follow the account voluntaria")

    laptop.goto(url)
    laptop.get_by_role("link", name="I already have an account").click()
    laptop.fill("[name=username]", "Voluntaria")
    laptop.fill("[name=password]", PASSWORD)
    laptop.click("main button.primary")
    laptop.get_by_role("link", name="Continue voting").click()
    expect(laptop.locator("#count")).to_have_text("1")
    assert tap(laptop, "Not hate") != voted
    until_saved(laptop)
    assert len(campaign.votes()) == 2


def test_the_first_screen_is_light(campaign, new_page):
    joined, cold = new_page(), new_page()
    chance = random.Random(0)  # text that compresses worse than any language
    words = ["".join(chance.choices(ascii_lowercase, k=6)) for _ in range(400)]
    enter(joined, campaign([" ".join(words[start : start + 10]) for start in range(0, 400, 10)]))
    cold.context.add_cookies(joined.context.cookies())
    requests = []
    cold.on("requestfinished", lambda request: requests.append(request))
    cold.goto(joined.url, wait_until="networkidle")
    sizes = [request.sizes() for request in requests]
    total = sum(size["responseBodySize"] + size["responseHeadersSize"] for size in sizes)
    print(f"{len(requests)} requests, {total} bytes")
    assert len(requests) <= 5 and total <= 15_000

"""A volunteer on a slow phone, over two days."""

import pytest
from playwright.sync_api import expect

from tests.annotation.stage import until_saved
from tests.browsing import inspect, press
from tests.walks.language import speaking

pytestmark = pytest.mark.one_engine
LOCALE, _ = speaking("pt-BR")
SLOW_3G = {"latency": 400, "downloadThroughput": 50_000, "uploadThroughput": 50_000}
NEXT_DAY = """
from annotation.actions.campaigns import publish_guideline
Vote.objects.update(expires_at=0)
Ledger.objects.update(next_expiry=0)
publish_guideline(Campaign.objects.get(), pt="Leia com calma.", en="Take your time.")
"""
VOTES = "print(Vote.objects.filter(state='voted').count(), Volunteer.objects.count())"


def slow_phone(new_page, **options):
    page = new_page(locale=LOCALE, failures_expected=True, has_touch=True, **options)
    network = page.context.new_cdp_session(page)
    network.send("Network.enable")
    network.send("Network.emulateNetworkConditions", {"offline": False, **SLOW_3G})
    return page


def answer(page, count):
    """Returns the comments that were answered."""
    texts = []
    for _turn in range(count):
        expect(page.locator("#text")).to_be_visible()
        texts.append(page.text_content("#text"))
        page.locator("[value=clean]").tap()
    return texts


def test_practice_fifty_votes_a_dropped_connection_and_the_next_day(installation, site, new_page):
    comments = installation.home / "praça.txt"
    comments.write_text("\n".join(f"A praça {number} ficou bonita." for number in range(80)))
    installation.run("ingest", comments, "--source", "praça")
    link = installation.json("campaign", "create", "praca", "--title", "A praça")["url"]

    page = slow_phone(new_page)
    page.goto(link + "x")
    inspect(page, "volunteer-wrong-link")
    page.goto(link)
    inspect(page, "volunteer-welcome")
    page.check("[name=consent]")
    press(page, _("Take part"))
    press(page, _("Practise first"), "link")
    while "practice" in page.wait_for_selector("form.actions, #text").evaluate(
        "() => location.href"
    ):
        page.locator("[value=clean]").tap()
        page.wait_for_selector("[role=status]")
        with page.expect_navigation():
            page.click(".actions .primary")

    expect(page.locator("#status")).to_be_hidden()
    seen = answer(page, 50)
    expect(page.locator("#break")).to_be_visible()
    inspect(page, "volunteer-break")
    until_saved(page)
    page.route("**/api/**", lambda route: route.abort())
    seen += answer(page, 2)
    expect(page.locator("#status")).to_be_visible()
    kept = page.context.storage_state()
    page.close()
    assert installation.python(VOTES) == "50 1"

    installation.python(NEXT_DAY)
    page = slow_phone(new_page, storage_state=kept)
    page.goto(site.url)
    inspect(page, "volunteer-home")
    press(page, _("Continue voting"), "link")
    expect(page.locator("#count")).to_have_text("52")
    inspect(page, "volunteer-back")
    press(page, _("The guide has changed. Please read it again."), "link")
    expect(page.locator("main")).to_contain_text(_("Take your time.", "Leia com calma."))
    press(page, _("Start voting"), "link")
    seen += answer(page, 1)
    expect(page.locator("main .notice:visible")).to_have_count(0)
    until_saved(page)
    assert len(set(seen)) == 53 and installation.python(VOTES) == "53 1"

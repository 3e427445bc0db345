"""An admin who does not program, from an empty installation to a model."""

from itertools import product

import openpyxl
import pytest
from playwright.sync_api import expect

from annotation.actions.sample import HARMLESS, HOSTILE, PEOPLES
from tests import services
from tests.annotation.remote import RemoteVolunteer
from tests.browsing import DESKTOP, become_first_admin, press
from tests.browsing import inspect_at_both_widths as look
from tests.collectors import fakes
from tests.collectors.server import Server
from tests.walks.language import speaking

pytestmark = pytest.mark.one_engine
LOCALE, _ = speaking("pt-BR")
HATEFUL = {frame.format(who) for frame, who in product(HOSTILE, PEOPLES[:4])}
TEXTS = [*sorted(HATEFUL), *(frame.format(who) for frame, who in product(HARMLESS, PEOPLES[:4]))]


@pytest.fixture
def forum():
    fake = fakes.Forum()
    with Server(fake) as fake.server:
        fake.url = fake.server.url
        yield fake


def go_to(page, section):
    page.locator("nav.side").get_by_role("link", name=_(section), exact=True).click()


def collect_from(page, forum):
    press(page, _("Collect comments"), "link")
    look(page, "admin-collectors")
    page.click("a[href$='/forum/']")
    page.fill("[name=target]", "isto não é um link")
    page.fill("[name=source]", "Fórum do bairro")
    press(page, _("Try it"))
    expect(page.get_by_role("alert")).to_be_visible()
    look(page, "admin-collector-refused")
    page.fill("[name=target]", forum.target)
    press(page, _("Try it"))
    expect(page.locator("#trial")).to_contain_text(fakes.text(1))
    press(page, _("Launch"))
    expect(page.locator(".badge.done")).to_be_visible()
    expect(page.locator(".stats dd").first).to_have_text("7")
    look(page, "admin-collected")


def upload_a_messy_spreadsheet(page, folder):
    book = openpyxl.Workbook()
    rows = [["Coleta da turma"], [], ["Nº", " OPINIÃO ", "Data"], [0, None, "ontem"]]
    rows += [[number, text, "25/03/2024"] for number, text in enumerate(TEXTS, 1)]
    for row in [*rows, [], rows[-1]]:
        book.active.append(row)
    book.save(folder / "Turma da noite.xlsx")
    (folder / "foto.xlsx").write_bytes(b"\x89PNG\r\n\x1a\n")

    go_to(page, "Sources")
    press(page, _("Upload a file"), "link")
    page.set_input_files("[name=file]", folder / "foto.xlsx")
    press(page, _("Preview"))
    expect(page.get_by_role("alert")).to_be_visible()
    look(page, "admin-upload-refused")
    page.set_input_files("[name=file]", folder / "Turma da noite.xlsx")
    press(page, _("Preview"))
    page.select_option("[name=text]", "OPINIÃO")
    look(page, "admin-preview")
    press(page, _("Import"))
    expect(page.locator(".stats dd")).to_have_text([str(len(TEXTS)), "1", "1", "3"])
    look(page, "admin-imported")


def start_a_campaign(page):
    press(page, _("What to do next"), "link")
    look(page, "admin-overview")
    press(page, _("New campaign"), "link")
    page.fill("[name=title]", "Bairro")
    look(page, "admin-new-campaign")
    press(page, _("Create the campaign"))
    code = page.get_by_alt_text(_("QR code of this link"))
    code.scroll_into_view_if_needed()
    services.wait_until(lambda: code.evaluate("image => image.naturalWidth"))
    look(page, "admin-links")
    return page.text_content(".copy code").partition("invite=")[2]


def vote_on_everything(person, hateful):
    while items := person.next(100):
        for item in items:
            person.vote(item["id"], "abusive" if item["text"] in hateful else "clean")


def test_from_a_forum_and_a_spreadsheet_to_a_model(installation, forum, new_page, tmp_path):
    installation.env |= {
        "MUTIRAO_PRIVATE_HOSTS": forum.server.address,
        "MUTIRAO_RATE_LIMITS": "off",
    }
    with installation.up() as site:
        page = new_page(viewport=DESKTOP, locale=LOCALE, failures_expected=True)
        page.on("dialog", lambda dialog: dialog.accept())
        become_first_admin(page, site)
        look(page, "admin-empty")
        collect_from(page, forum)
        upload_a_messy_spreadsheet(page, tmp_path)
        invite = start_a_campaign(page)
        cheat, *honest = [RemoteVolunteer(site.url, "bairro", invite) for _seat in range(4)]
        vote_on_everything(cheat, hateful=())
        for person in honest:
            vote_on_everything(person, HATEFUL)

        press(page, _("Progress"), "link")
        votes = int(page.text_content("#votes"))
        look(page, "admin-dashboard")
        page.click(".step.urgent a")
        # A script answers faster than anyone can read, so the honest are flagged for that alone.
        suspect = page.locator("main tr", has_text=_("Nearly always the same answer"))
        look(page, "admin-volunteers")
        suspect.get_by_role("button", name=_("Exclude")).click()
        press(page, _("Progress"), "link")
        assert int(page.text_content("#votes")) == votes - len(TEXTS) - 7
        vote_on_everything(honest[-1], HATEFUL)  # the comments that lost their third vote
        page.reload()
        expect(page.locator("#labelled")).to_have_text(str(len(TEXTS) + 7))

        press(page, _("Make a release"), "link")
        look(page, "admin-new-release")
        press(page, _("Freeze a draft"))
        press(page, _("See the result"), "link")
        press(page, _("Publish"))
        expect(page.get_by_text(_("It is in the public catalogue."))).to_be_visible()
        look(page, "admin-published")
        press(page, _("Train a model"), "link")
        look(page, "admin-new-run")
        press(page, _("Start training"))
        expect(page.get_by_role("heading", name=_("Confusion matrix"))).to_be_visible()
        look(page, "admin-run")
    assert "Traceback" not in site.log.read_text()

"""A research group's whole study: from its questions to a model of a follow-up."""

import json
from itertools import product

import pytest
from playwright.sync_api import expect

from annotation.actions.sample import HARMLESS, HOSTILE, PEOPLES
from tests.annotation.remote import RemoteVolunteer
from tests.annotation.stage import enter, tap, until_saved
from tests.browsing import DESKTOP, PHONE, become_first_admin, inspect, open_tab, press
from tests.installations import PASSWORD
from tests.walks.language import speaking

pytestmark = pytest.mark.one_engine
LOCALE, _ = speaking("pt-BR")
OFFENSIVE = _("Offensive", "Ofensivo")
PILOT = 12
LEVELS = {
    frame.format(who): ("slightly", "highly")[number % 2]
    for (number, frame), who in product(enumerate(HOSTILE), PEOPLES[:3])
}
TEXTS = [*LEVELS, *(frame.format(who) for frame, who in product(HARMLESS, PEOPLES[:3]))]
NOTE = "Parece ironia, fiquei em dúvida."
# As if each vote had taken half a minute, and the comments still in hand had been left there.
LET_TIME_PASS = """
from annotation.models import Ledger, Vote
for number, vote in enumerate(Vote.objects.filter(state="voted").order_by("-voted_at")):
    Vote.objects.filter(pk=vote.pk).update(voted_at=vote.voted_at - 30 * number)
Vote.objects.filter(state="lent").update(expires_at=0)
Ledger.objects.update(next_expiry=0)
"""


def look(page, name):
    inspect(page, f"study-{name}")
    page.set_viewport_size(PHONE)
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), name
    page.set_viewport_size(DESKTOP)


def tab(page, *names):
    open_tab(page, *map(_, names))


def build_the_protocol(page):
    press(page, _("New campaign"), "link")
    page.fill("[name=title]", "Estudo")
    page.check("[name=preset][value=hatebr]")
    page.click("details summary")
    page.check("[name=stop][value=majority]")
    page.fill("[name=pilot]", str(PILOT))
    look(page, "new")
    press(page, _("Create the campaign"))
    link = page.text_content(".copy code")

    tab(page, "Set up")
    phone = page.frame_locator("#preview")
    question = _("Does this comment offend?", "Este comentário ofende?")
    page.fill(f"[name='0-{LOCALE[:2]}']", question)
    expect(phone.locator("#answers h1")).to_have_text(question)
    phone.get_by_role("button", name=OFFENSIVE, exact=True).click()
    expect(phone.get_by_role("button", name=_("Slightly", "Pouco"))).to_be_visible()
    press(page, _("Add a question"))
    expect(page.locator("#preview-problem")).to_contain_text("4")
    page.fill("[name='3-pt']", "Quer explicar?")
    page.select_option("[name='3-type']", "note")
    expect(page.locator("#preview-problem")).to_be_hidden()
    look(page, "questions")
    press(page, _("Save"))
    expect(page.get_by_text(_("The questions were saved."))).to_be_visible()
    return link


def answer(text):
    if text in LEVELS:
        return {"label": "yes", "answers": {"level": LEVELS[text], "targets": ["xenophobia"]}}
    return {"label": "no"}


def vote_on_the_phone(phone, count):
    for _comment in range(count):
        expect(phone.locator("#answers")).to_be_visible()
        text = phone.text_content("#text")
        level = {"slightly": "1", "highly": "3"}.get(LEVELS.get(text))
        for key in ["1", level, "9", "Enter"] if level else ["2"]:
            phone.keyboard.press(key)
        if level:
            tap(phone, _("Confirm"))  # with no note
        expect(phone.locator("#text")).not_to_have_text(text)
    until_saved(phone)


def run_the_pilot(page, phone, team):
    """One of the team reads two harmless comments as insults, until the guide is revised."""
    vote_on_the_phone(phone, PILOT)
    for person in team:
        items = person.next(PILOT)
        misread = [x for x in items if x["text"] not in LEVELS][:2] if person is team[0] else []
        for item in items:
            mistake = {"label": "yes", "answers": {"quer-explicar": NOTE}}
            person.vote(item["id"], **(mistake if item in misread else answer(item["text"])))
    tab(page, "Progress")
    press(page, _("See the pilot"), "link")
    expect(page.get_by_text(_("Finished: 4 of 4", "Terminaram: 4 de 4"))).to_be_visible()
    expect(page.locator("#pairs tbody tr")).to_have_count(6)
    page.locator("#divided summary").first.click()
    expect(page.get_by_text(NOTE).first).to_be_visible()
    look(page, "rounds")

    press(page, _("Revise the guide"), "link")
    page.fill("[name=pt]", "Criticar um time ou um político não é ofender.")
    press(page, _("Publish a new version"))
    tab(page, "Labels", "Rounds")
    expect(page.get_by_label(_("Reopen this one"))).to_have_count(2)
    for box in page.get_by_label(_("Reopen this one")).all():
        box.check()
    press(page, _("Reopen the ticked comments"))
    expect(page.locator(".notice.success")).to_contain_text("2")
    for person in team:
        for item in person.next(2):
            person.vote(item["id"], "no")
    page.reload()
    expect(page.locator("#versions tbody tr")).to_have_count(4)
    press(page, _("End the pilot"))
    expect(page.locator(".notice.success")).to_be_visible()


def run_the_main_round(team):
    """Nobody can tell about three comments, and everybody gets one wrong."""
    unsure, mistaken = [], []
    for person in team * 2:
        while items := person.next(100):
            for item in items:
                text = item["text"]
                if text in LEVELS and text not in unsure + mistaken and len(unsure) < 3:
                    (unsure if mistaken else mistaken).append(text)
                odd = {"label": "unsure" if text in unsure else "no"}
                person.vote(item["id"], **(odd if text in unsure + mistaken else answer(text)))
    return mistaken[0]


def review(page, reviewer, mistaken):
    tab(page, "Team", "Reviewers")
    page.fill("[name=name]", "Orientação")
    press(page, _("Make a link"))
    look(page, "reviewers")
    reviewer.goto(page.text_content(".copy code"))
    for name, value in {
        "username": "revisao",
        "password1": PASSWORD,
        "password2": PASSWORD,
    }.items():
        reviewer.fill(f"[name={name}]", value)
    press(reviewer, _("Accept and sign in"))
    expect(reviewer.locator(".item.current")).to_be_visible()
    labels = reviewer.locator(".item .badge.success")
    for key in "12z112":  # the last comes when no item is left
        reviewer.keyboard.press(key)
    expect(labels).to_have_text([OFFENSIVE] * 3)
    look(reviewer, "review")

    reviewer.select_option("[name=show]", "doubted")
    press(reviewer, _("Search"))
    press(reviewer, _("Check the labels now"))
    reviewer.locator("#scoring a").click()
    expect(reviewer.locator(".item.current")).to_contain_text(_("A model says", "Um modelo diz"))
    for _item in range(24):
        reviewer.keyboard.press("j")
    expect(reviewer.locator(".item")).to_have_count(50)
    reviewer.fill("[name=words]", mistaken)
    press(reviewer, _("Search"))
    expect(labels).to_have_text([_("Not offensive", "Não é ofensivo")])
    press(reviewer, OFFENSIVE)
    expect(labels).to_have_text([OFFENSIVE])


def test_a_whole_study(installation, new_page, tmp_path):
    installation.env["MUTIRAO_RATE_LIMITS"] = "off"
    (tmp_path / "comentarios.txt").write_text("\n".join(TEXTS))
    installation.run("ingest", tmp_path / "comentarios.txt", "--source", "Portal")
    with installation.up() as site:
        page, reviewer = (new_page(viewport=DESKTOP, locale=LOCALE) for _person in range(2))
        page.on("dialog", lambda dialog: dialog.accept())
        become_first_admin(page, site)
        link = build_the_protocol(page)
        enter(phone := new_page(locale=LOCALE), link)
        invite = link.partition("invite=")[2]
        team = [RemoteVolunteer(site.url, "estudo", invite) for _seat in range(3)]
        run_the_pilot(page, phone, team)
        phone.goto("about:blank")
        installation.python(LET_TIME_PASS)
        review(page, reviewer, run_the_main_round(team))

        phone.goto(f"{site.url}/c/estudo/certificate/")
        phone.fill("[name=name]", "Estudante de Teste")
        press(phone, _("Issue my certificate"))
        expect(phone.get_by_text(_("This certificate is genuine."))).to_be_visible()

        tab(page, "Progress")
        expect(page.locator("#labelled")).to_have_text(str(len(TEXTS)))
        look(page, "dashboard")
        press(page, _("Make a release"), "link")
        press(page, _("Freeze a draft"))
        press(page, _("See the result"), "link")
        press(page, _("Publish"))
        press(page, _("Train a model"), "link")
        page.select_option("[name=question]", "level")
        press(page, _("Start training"))
        expect(page.get_by_role("heading", name=_("Confusion matrix"))).to_be_visible()
        expect(page.locator("main")).to_contain_text("slightly")
    assert "Traceback" not in site.log.read_text()

    installation.run("release", "export", "estudo", "--out", tmp_path / "release")
    items = [json.loads(x) for x in (tmp_path / "release/items.jsonl").read_text().splitlines()]
    assert {x["text"]: x["label"] for x in items} == {x: answer(x)["label"] for x in TEXTS}
    by_votes = [x for x in items if x["decided_by"] == "votes"]
    assert [x["decided_by"] for x in items if x not in by_votes] == ["reviewer"] * 4
    assert all(x["answers"].get("level") == LEVELS.get(x["text"]) for x in by_votes)
    assert not any(NOTE.encode() in x.read_bytes() for x in (tmp_path / "release").glob("*.*"))

"""Who a browser is, as people share it, sign in and sign out."""

import pytest
from django.test import Client

from annotation.actions import campaigns, volunteers
from annotation.models import Ledger, Standing, Volunteer, Vote
from annotation.quality import standing
from mutirao.accounts.models import User
from mutirao.errors import Unidentified
from tests.annotation.browsers import Browser
from tests.annotation.crowd import Person, make_campaign

pytestmark = pytest.mark.django_db


def personal_link(campaign, name):
    return campaigns.invite(campaign, name=name, seats=None, personal=True)


def answers_by_name():
    return dict(Volunteer.objects.values_list("name", "answers"))


@pytest.mark.parametrize("signed_in", [False, True])
def test_a_second_personal_link_in_one_browser_is_a_second_person(signed_in, volunteer_account):
    campaign = make_campaign(is_public=False)
    first, second = (personal_link(campaign, name) for name in ("Primeira", "Segunda"))
    browser = Browser().join(first.path)
    browser.vote()
    if signed_in:
        browser.sign_in(volunteer_account, "mine")
    page = browser.get(second.path).text
    assert 'name="consent"' in page and "Segunda" in page and 'name="also"' not in page
    assert "_auth_user_id" not in browser.join(second.path).session
    browser.vote()
    browser.vote()
    browser.join(first.path).vote()
    browser.vote()
    assert answers_by_name() == {"Primeira": 3, "Segunda": 2}


@pytest.mark.parametrize(
    ("also", "expected"), [({}, {"": 1, "Nome": 0}), ({"also": "on"}, {"Nome": 1})]
)
def test_a_personal_link_takes_the_browsers_answers_only_when_asked(also, expected):
    link = personal_link(make_campaign(), "Nome")
    browser = Browser().join()
    browser.vote()
    assert 'name="also"' in browser.get(link.path).text
    browser.join(link.path, **also)
    assert answers_by_name() == expected


def test_signing_in_where_someone_voted_asks_whose_the_answers_are(volunteer_account):
    make_campaign()
    browser = Browser().join()
    browser.vote()
    browser.force_login(volunteer_account)
    for page in ("", "vote/", "me/", "guide/"):
        assert browser.get(f"/c/teste/{page}").url == "/c/teste/whose/"
    browser.sign_in(volunteer_account, "not-mine").join().vote()
    browser.vote()
    assert dict(Volunteer.objects.values_list("user", "answers")) == {
        None: 1,
        volunteer_account.pk: 2,
    }
    # The first person is still there afterwards.
    browser.sign_in(volunteer_account).post("/account/logout/")
    assert browser.get("/c/teste/me/").context["volunteer"].answers == 1
    assert "_auth_user_id" not in browser.sign_in(volunteer_account, "sign-out").session


def test_a_personal_link_opened_under_another_persons_account_asks_each_time(volunteer_account):
    link = personal_link(make_campaign(), "Nome")
    browser = Browser().sign_in(volunteer_account).join()
    browser.join(link.path).sign_in(volunteer_account, "not-mine").vote()
    browser.join(link.path).sign_in(volunteer_account, "sign-out").vote()
    assert answers_by_name() == {"": 1, "Nome": 1}


def test_signing_in_merges_two_devices_into_one_vote_per_item(volunteer_account):
    campaign = make_campaign(3)
    phone, laptop = Person(campaign), Person(campaign)
    phone.vote_next("clean")
    laptop.vote_all("abusive")
    standing.exclude(laptop.volunteer, by=None)
    for person in (phone, laptop):
        Browser.of(person).sign_in(volunteer_account, "mine")
    merged = Volunteer.objects.get()
    assert (merged.answers, merged.former_ids) == (3, [laptop.volunteer.pk])
    assert merged.standing == Standing.EXCLUDED and merged.acceptances.count() == 1
    standing.undo_exclusion(merged, by=None)
    assert Ledger.objects.get().votes == 3
    assert sorted(Vote.objects.values_list("label", flat=True)) == ["abusive", "abusive", "clean"]


def test_skips_survive_signing_in_to_an_account_that_holds_the_same_comments(volunteer_account):
    campaign = make_campaign(3)
    elsewhere, here = Person(campaign), Person(campaign)
    Browser.of(elsewhere).sign_in(volunteer_account, "mine")
    held = elsewhere.resume(3)
    here.resume(3)
    for card in held[:2]:
        here.skip(card.id)
    Browser.of(here).sign_in(volunteer_account, "mine")
    assert elsewhere.resume(3) == held[2:]


def test_a_personal_link_still_opens_after_its_volunteer_was_merged(volunteer_account):
    link = personal_link(make_campaign(), "Nome")
    Browser().sign_in(volunteer_account).join().vote()
    Browser().join(link.path).sign_in(volunteer_account, "mine").vote()
    Browser().join(link.path).vote()
    assert answers_by_name() == {"Nome": 3}


def test_signing_out_refuses_the_other_tabs_votes_until_signing_in(volunteer_account):
    link = make_campaign(is_public=False).invitations.get()
    browser = Browser().join(link.path).sign_in(volunteer_account, "mine")
    item = browser.api("next/").json()["items"][0]["id"]
    browser.post("/account/logout/")
    assert browser.api("votes/", item=item, label="clean").status_code == 401
    for page in ("vote/", "guide/"):
        refusal = browser.get(f"/c/teste/{page}", follow=True)
        assert 'class="button primary" href="/account/login/?next=/c/teste/' in refusal.text
    assert "/account/login/?next=/c/teste/vote/" in browser.get(link.path).text
    # What is left in the browser is no token, and fits no other session.
    left = browser.cookies["account-teste"].value
    assert browser.api("next/", headers={"Authorization": f"Bearer {left}"}).status_code == 401
    browser.force_login(User.objects.create(username="outra", role="volunteer"))
    assert browser.api("next/").status_code == 401
    assert browser.sign_in(volunteer_account).api("votes/", item=item, label="clean").json()


@pytest.mark.parametrize("ending", ["new password", "switched off", "deleted"])
def test_a_page_left_open_stops_voting_when_the_session_is_ended_elsewhere(
    ending, volunteer_account
):
    make_campaign(is_public=True)
    left_open = Browser().sign_in(volunteer_account).join()
    left_open.vote()
    item = left_open.api("next/").json()["items"][0]["id"]
    questionnaire = "/api/v1/campaigns/teste/questionnaire/"
    assert left_open.get(questionnaire).status_code == 200
    if ending == "deleted":
        volunteer_account.delete()
    elif ending == "switched off":
        User.objects.update(is_active=False)
    else:
        volunteer_account.set_password("outra senha comprida")
        volunteer_account.save()
    assert left_open.api("votes/", item=item, label="clean").status_code == 401
    assert left_open.api("next/").status_code == 401
    assert left_open.get(questionnaire).status_code == 401
    assert Volunteer.objects.get().answers == 1
    if ending == "new password":
        left_open.force_login(volunteer_account)
        left_open.sign_in(volunteer_account).vote()
        assert Volunteer.objects.get().answers == 2


@pytest.mark.one_engine
def test_any_page_lets_an_accounts_waiting_answers_be_sent(volunteer_account):
    make_campaign()
    Browser().sign_in(volunteer_account).join()
    for page in ("", "guide/", "practice/1/", "me/", "certificate/"):
        browser = Browser()
        browser.force_login(volunteer_account)
        browser.get(f"/c/teste/{page}")
        assert browser.api("next/").status_code == 200, page


def test_erasing_after_the_session_ended_asks_to_sign_in(volunteer_account):
    link = personal_link(make_campaign(), "Nome")
    browser = Browser().join(link.path).sign_in(volunteer_account, "mine")
    erase = {"erase": "", "volunteer": Volunteer.objects.get().pk}
    browser.session.delete()
    by_link_alone, someone_else = Browser().join(link.path), Browser().join()
    for each in (browser, by_link_alone, someone_else):
        refusal = each.post("/c/teste/leave/", erase, headers={"Accept-Language": "en"})
        assert "Nothing was changed or erased" in refusal.text
        assert "/account/login/?next=/c/teste/me/" in refusal.text
    assert not Volunteer.objects.filter(joined_at=None).exists()
    browser.sign_in(volunteer_account).post("/c/teste/leave/", erase)
    assert not User.objects.exists()


def test_erasing_an_identity_leaves_the_votes_anonymous(volunteer_account):
    campaign = make_campaign(1)
    person = Person(campaign, personal_link(campaign, "nome de alguém").token)
    person.vote_next("clean", network="casa")
    Browser.of(person).sign_in(volunteer_account, "mine").post("/c/teste/leave/", {"erase": ""})

    assert list(Vote.objects.live().values_list("label", "network")) == [("clean", "")]
    left = Volunteer.objects.get()
    assert (left.user, left.invitation, left.joined_at, left.name) == (None, None, None, "")
    assert not User.objects.exists() and not campaign.invitations.filter(name__contains="alguém")
    with pytest.raises(Unidentified):
        person.resume(1)


def test_a_paused_campaign_stays_on_its_members_home_page():
    campaign = make_campaign()
    member = Browser().join()
    campaigns.change_campaign(campaign, by=None, is_paused=True)
    assert "/c/teste/me/" in member.get("/").text
    assert "/c/teste/" not in Client().get("/").text


def test_a_stale_page_does_not_bring_back_an_avoided_topic():
    person = Person(make_campaign())
    browser = Browser.of(person)
    seen = browser.get("/c/teste/me/").context["form"]["seen"].value()
    volunteers.avoid_topics(person.volunteer, ["racism"])
    browser.post("/c/teste/me/", {"seen": seen})
    assert Volunteer.objects.get().avoided_topics

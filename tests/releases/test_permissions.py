"""Texts that are shared by permission, and what happens when it ends."""

from datetime import timedelta

import pytest
from django.db.models import F

from annotation.models import Item
from corpus.actions.hiding import hide
from corpus.models import Comment, HiddenFor, Source
from corpus.records import Record
from mutirao.db.snapshots import one_instant_by_index
from mutirao.errors import Conflict, Unavailable
from releases.actions import drafts
from releases.actions.copies import copy_files
from releases.actions.drafts import freeze, take_snapshot
from releases.actions.permissions import check_permitted_texts, record_permission, stop_sharing
from releases.actions.versions import publish
from releases.models import Release
from releases.snapshot.contents import labelled_texts
from releases.snapshot.restrictions import withheld
from tests.annotation.crowd import fill_source
from tests.releases.frozen import (
    CLEAN,
    add,
    by_text,
    content,
    file_url,
    lines,
    published,
    readable,
    voted_campaign,
)

pytestmark = pytest.mark.django_db


def permitted_campaign(admin, platform="x", slug="teste"):
    campaign = voted_campaign(3, slug=slug)
    posts = [Record(f"restrito {n}", str(n), platform, "") for n in range(2)]
    add(campaign, [(posts[0], CLEAN), (posts[1], ["clean"])], source="redes")
    record_permission(Source.objects.get(name="redes"), platform, "Por escrito", by=admin)
    return campaign


def holds_the_texts(release):
    release.refresh_from_db()
    archive = f"{release.name}.zip"
    return b"restrito" in readable(archive, content(release, archive))


def test_stopping_reaches_drafts_published_versions_and_other_campaigns(
    admin, client, run_jobs, tmp_path
):
    campaign = permitted_campaign(admin)
    first, draft = published(campaign, "open"), freeze(campaign.pk)
    elsewhere = freeze(permitted_campaign(admin, slug="outra").pk)
    assert all(map(holds_the_texts, (first, draft, elsewhere)))
    labels = [(row["id"], row["label"], row["split"]) for row in lines(first)]

    stop_sharing(Source.objects.get(name="redes"), "x", by=admin)
    assert client.get(file_url(first)).status_code == 503
    for attempt in (lambda: publish(draft), lambda: copy_files(draft, tmp_path)):
        with pytest.raises(Unavailable):
            attempt()

    assert [job.error for job in run_jobs()] == ["", ""]
    publish(draft)
    corrected = Release.objects.get(campaign=campaign, correction=1)
    assert not any(map(holds_the_texts, (corrected, draft, elsewhere)))
    assert (draft.number, draft.figures["ids_only"], corrected.access) == ("2", 1, "open")
    assert [(row["id"], row["label"], row["split"]) for row in lines(corrected)] == labels
    gone = client.get(file_url(first))
    assert gone.status_code == 410 and "may no longer be shared. Use version 1.1" in gone.text
    assert "may no longer be shared" in content(corrected, "README.md").decode()
    assert client.get(file_url(corrected)).status_code == 200


def test_a_release_that_is_being_made_loses_them_too(admin, monkeypatch):
    campaign, write = permitted_campaign(admin), drafts.write_export

    def stop_meanwhile(*arguments):
        monkeypatch.undo()
        stop_sharing(Source.objects.get(name="redes"), "x", by=admin)
        return write(*arguments)

    monkeypatch.setattr(drafts, "write_export", stop_meanwhile)
    assert not holds_the_texts(freeze(campaign.pk))


def test_no_permission_outlasts_the_retention_limit(admin, admin_client, run_jobs):
    campaign = permitted_campaign(admin, "youtube")
    first, draft = published(campaign), freeze(campaign.pk)
    check_permitted_texts()
    assert run_jobs()[0].error == "" and holds_the_texts(first)

    Comment.objects.update(collected_at=F("collected_at") - timedelta(days=31))
    with pytest.raises(Conflict, match="may no longer be shared"):
        publish(draft)
    assert by_text(freeze(campaign.pk))[None]["external_id"] == "0"
    assert "30 days: 1." in admin_client.get("/console/releases/new/teste/").text
    check_permitted_texts()
    run_jobs()
    assert [holds_the_texts(each) for each in Release.objects.current()] == [False] * 3


def test_a_draft_is_not_published_with_a_comment_that_was_reported_since():
    campaign = voted_campaign()
    draft = freeze(campaign.pk)
    campaign.items.filter(comment__text="comentário 1").update(aside="reported")
    with pytest.raises(Conflict, match="Discard it and freeze another"):
        publish(draft)


def test_an_expired_text_leaves_its_id_and_label(admin):
    campaign = permitted_campaign(admin, "youtube")
    expired = Comment.objects.filter(platform="youtube")
    expired.update(collected_at=F("collected_at") - timedelta(days=31))
    hide(expired, HiddenFor.EXPIRED)
    release = freeze(campaign.pk)
    assert by_text(release)[None]["label"] == "clean" and not holds_the_texts(release)


def test_a_files_text_follows_the_terms_of_a_platform_that_also_has_it(admin, admin_client):
    news = Record("também no jornal", "9", "g1", "")
    campaign = voted_campaign([("restrito 0", CLEAN), (news, CLEAN)])
    draft, snapshot = freeze(campaign.pk), take_snapshot(campaign)
    texts = ("Restrito 0", news.text)
    source = fill_source("redes", [Record(text, str(n), "x", "") for n, text in enumerate(texts)])

    with pytest.raises(Conflict):
        publish(draft)
    assert [row.text for row in labelled_texts(snapshot) if row.shareable] == [news.text]
    items = by_text(freeze(campaign.pk))
    assert items.keys() == {None, news.text}
    assert (items[None]["platform"], items[None]["external_id"]) == ("x", "0")
    assert admin_client.get("/console/releases/new/teste/").context["ids_only"] == 1
    record_permission(source, "x", "Por escrito", by=admin)
    assert holds_the_texts(freeze(campaign.pk))


def test_a_texts_copies_are_found_in_one_look_however_many_sources_there_are(db):
    with one_instant_by_index():
        plan = Item.objects.filter(withheld()).explain()
    assert "comment_on_platform" in plan and "comment_draw" not in plan


def test_the_card_and_the_page_say_which_texts_can_be_fetched(client):
    platforms = ("x", "facebook", "telegram")
    records = [*(Record(p, "17", p, "") for p in platforms), Record("sem id", "", "youtube", "")]
    release = published(voted_campaign([(record, CLEAN) for record in records]))
    for shown in (content(release, "README.md").decode(), client.get(release.public_path).text):
        assert "mutirao release hydrate teste-v1 --out teste-v1.jsonl" in shown
        assert "access to X," in shown and "cannot be fetched: Facebook, Telegram." in shown
        assert "a private chat" in shown and "their id is not known: 1." in shown

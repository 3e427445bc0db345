from corpus.models import Comment, Source
from tests.annotation.crowd import fill_source, make_campaign


def test_purging_originals_keeps_the_scrubbed_text_and_still_knows_a_duplicate(
    admin_client, run_jobs
):
    purged, _ = (fill_source(name, ["oi @fulano"]) for name in "ab")
    admin_client.post(f"/console/sources/{purged.pk}/purge/")
    run_jobs()
    fill_source("a", ["oi @fulano"])
    stored = Comment.objects.order_by("pk").values_list("text", "original")
    assert list(stored) == [("oi [usuário]", ""), ("oi [usuário]", "oi @fulano")]


def test_only_a_source_that_no_campaign_uses_can_be_deleted(admin_client, run_jobs):
    used, spare = make_campaign(2).sources.get(), fill_source("spare", 3)
    assert admin_client.post(f"/console/sources/{used.pk}/delete/").status_code == 409
    admin_client.post(f"/console/sources/{spare.pk}/delete/")
    run_jobs()
    assert list(Source.objects.all()) == [used] and Comment.objects.count() == 2

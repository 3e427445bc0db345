"""Guided selection before a campaign has any label."""

import pytest

from annotation import protocols
from annotation.actions.campaigns import create_campaign
from annotation.models import Reason
from annotation.sampling import selections
from corpus.search.selection import Selection
from tests.annotation.crowd import fill_source, make_campaign
from tests.annotation.samples import label_draws
from tests.training.estimates.elections import label
from tests.training.made_up import comments
from training.classifiers.ngrams import ranking
from training.model import Model
from training.web.actions import archives, guidance
from training.web.models import Run

pytestmark = [pytest.mark.django_db, pytest.mark.one_engine]


def test_guiding_starts_from_the_starter(light_starter, run_jobs, monkeypatch):
    def scored():
        guidance.guide_campaigns()
        return [job.result["scored"] > 0 for job in run_jobs() if job.kind == "training.guide"]

    pool = comments(200, ["offensive"] + ["clean"] * 9, seed=9)
    fill_source("novos", pool.texts)
    campaign = selections.create_over(
        "a",
        Selection(),
        selections.Sampling(size=200),
        protocol=protocols.built_in("told-br"),
        guided=True,
    )
    model = Model.load(light_starter)
    monkeypatch.setattr(archives, "load", lambda run, light: model)
    starter = Run.objects.create(kind="starter", macro_f1=0.5)
    selections.start_listing(campaign, by=None)
    assert (scored(), scored(), scored()) == ([], [True], [])
    likeliest = campaign.suggestions.filter(reason=Reason.LIKELY_ABUSIVE).order_by("pk")[:10]
    assert len({each.comment.text for each in likeliest} & set(pool.texts[::10])) >= 8

    about_hate = create_campaign("b")
    opinion = guidance.opinion_of(starter, about_hate)(pool.texts)
    assert opinion == pytest.approx(model.with_hate(pool.texts)[1])
    english = campaign.protocol.as_data() | {"language": "en"}
    create_campaign("c", protocol=protocols.parse(english), guided=True)
    assert scored() == []


def test_a_ranking_of_the_labels_guides_from_only_part_of_the_texts(monkeypatch):
    monkeypatch.setattr(ranking, "_MOST_CHARACTERS", 1500)
    monkeypatch.setattr("annotation.actions.guidance.BATCH", 70)
    pool = comments(600, ["offensive"] + ["clean"] * 4, seed=9)
    campaign = make_campaign(pool.texts, guided=True)
    label_draws(campaign, 6, label)
    assert guidance.refresh(campaign, lambda done: None) > 400
    likeliest = campaign.suggestions.filter(reason=Reason.LIKELY_ABUSIVE).order_by("pk")[:30]
    assert [label(each.comment.text) for each in likeliest].count("abusive") >= 25

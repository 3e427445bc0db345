"""The starter's whole recipe, on made-up stand-ins for the public sets."""

import json
import shutil
import time
from itertools import chain, count
from pathlib import Path

import numpy as np
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError, call_command

from corpus import datasets
from corpus.text.duplicates import fingerprints, near
from corpus.text.words import words_of
from moderation.censoring import censor
from moderation.web import predictions
from mutirao.errors import Conflict, UserError
from tests.training.classifiers.test_contract import ODD_TEXTS, fitted_bytes
from tests.training.made_up import comments, stand_in_for_public_sets, write
from training import classifiers, pipeline
from training.classifiers.base import unwatched
from training.classifiers.ngrams.linear import Counts
from training.data import public
from training.evaluation import suite
from training.model import Model
from training.recipes import Recipe, fit
from training.starter import PROSE, PUBLIC, made_up, mix
from training.starter.linear import Ngrams, Task, Views
from training.starter.scales import Scales
from training.web.actions import archives, runs
from training.web.models import Run


@pytest.fixture
def stand_ins(monkeypatch):
    stand_in_for_public_sets(monkeypatch)


def test_without_pytorch_it_is_light_and_says_so(stand_ins, monkeypatch, tmp_path, capsys):
    monkeypatch.setattr(classifiers, "find_spec", lambda package: None)
    call_command("train", "starter", "--out", tmp_path, "--json")
    printed = capsys.readouterr()
    assert all(datasets.find(name).licence in printed.err for name in PUBLIC)
    result = json.loads(printed.out)
    assert result["labels"] == ["clean", "offensive"] and result["macro_f1"] > 0.95
    assert result["run"]["details"]["passed_over"] == {"bert": "not_installed"}

    texts = ["gostei da feira", "p4teta e chaaato", "que tolice, pateta", *ODD_TEXTS]
    clean, rude, hateful, *_ = Model.load(tmp_path).predict(texts)
    assert [each["label"] for each in (clean, rude, hateful)] == ["clean", "offensive", "offensive"]
    assert clean["hate"] < rude["hate"] < 0.5 < hateful["hate"] <= hateful["scores"]["offensive"]
    with pytest.raises(CommandError, match="its own data"):
        call_command("train", "starter", "--data", "hatebr", "--out", tmp_path)


def test_its_encoder_hears_the_unsure_and_no_test_row_or_clock(
    stand_ins, tiny_encoder, tmp_path, monkeypatch
):
    recipe, whole = Recipe("starter", {"encoder": tiny_encoder}), mix.mixed()
    outcome = pipeline.train(recipe, whole)
    with monkeypatch.context() as busy:
        busy.setattr(time, "monotonic", count(0, 3600).__next__)
        alone = fit(recipe, whole.having(r for r in whole.rows if r.split == "train"), unwatched)
    assert fitted_bytes(outcome.model, tmp_path / "a") == fitted_bytes(alone, tmp_path / "b")

    model, texts, heard = Model.load(tmp_path / "a"), outcome.predictions.data.texts, []
    assert np.allclose(model.probabilities(texts), outcome.predictions.probabilities, atol=1e-5)
    answer = model.classifier.encoder.margins
    model.classifier.encoder.margins = lambda some: heard.extend(some) or answer(some)
    named = ["gostei das mulheres", "gostei das mulehres"]
    model.probabilities([*texts, *named])
    assert heard[-2:] == named and 2 < len(heard) < len(texts) / 2

    # Loaded light, it reads none of the encoder's files, and agrees where that is not asked.
    shutil.copytree(tmp_path / "a", tmp_path / "c", ignore=shutil.ignore_patterns("bert"))
    light = Model.load(tmp_path / "c", light=True)
    sure = [text for text in texts if text not in heard]
    assert sure and np.allclose(light.probabilities(sure), model.probabilities(sure))

    # `best` goes on from its encoder, and scores no row that the starter learnt from.
    learnt = whole.having([row for row in whole.rows if row.split == "train"][:5])
    best = fit(Recipe("best", {"starter": "newest"}, starter=tmp_path / "a"), comments(), unwatched)
    assert best.record["details"]["members"][-1]["name"] == "starter"
    assert best.has_seen(learnt.texts).all() and "CC BY-NC" in best.record["credit"]

    # Adapted, it carries the encoder along, and needs the starter's folder no more.
    site = fit(Recipe("adapted", {"starter": tmp_path / "a"}), comments(40, seed=50), unwatched)
    site.save(tmp_path / "site")
    shutil.rmtree(tmp_path / "a")
    again = Model.load(tmp_path / "site")
    assert again.classifier.encoder
    assert Model.load(tmp_path / "site", light=True).classifier.encoder
    assert np.allclose(again.probabilities(texts), site.probabilities(texts), atol=1e-5)
    assert again.has_seen(row.text for row in whole.rows if row.split == "train").all()


def test_the_censor_masks_a_sentence_that_is_hate_and_spares_an_innocent_sense(light_starter):
    model = Model.load(light_starter)
    text = "Gostei da praça. Os ciclistas que sumam daqui! Que pateta."

    def judged(texts):
        hate = np.array([0.95 if "sumam" in each else 0.01 for each in texts])
        alarm = np.array([0.01 if "Gostei" in each else 0.99 for each in texts])
        return np.column_stack([1 - alarm, alarm]), hate

    model.classifier.predict_with_hate = judged
    masked = censor(text, model, never=["daqui"]).text
    assert masked == "Gostei da praça. ** ********* *** ***** daqui! Que ******."
    longer = "Os ciclistas que sumam" + " daqui e dali" * 25
    assert censor(longer, model).text == longer
    model.classifier.alarm_by_sense = lambda texts: np.full(len(texts), 0.01)
    assert censor(text, model).text == text


def test_best_refuses_a_starter_with_no_encoder(light_starter):
    with pytest.raises(UserError, match="not the light one"):
        fit(Recipe("best", {"starter": light_starter}), comments(), unwatched)


def test_a_set_that_mostly_offends_does_not_make_its_topic_offend():
    texts = ["futebol pateta"] * 180 + ["futebol gostei"] * 20
    texts += ["novela pateta"] * 20 + ["novela gostei"] * 180
    # Each set gives its usual label to half of the other kind too.
    offends = np.array(["pateta" in text for text in texts])
    offends[180:190], offends[200:210] = True, False
    sets = np.repeat(np.eye(2, dtype=bool), 200, axis=0)
    tasks = (Task(offends, np.ones(400), 1, given) for given in (None, sets))
    plain, apart = Ngrams.fit(Counts.of(texts), *tasks).margins(["futebol", "novela"]) @ [1, -1]
    assert apart < 0.8 * plain


def test_without_an_encoder_naming_a_group_does_not_lower_the_line_of_hate():
    lines, mild = np.array([[1, 1], [0, 1.5]]), np.full(2, -0.5)
    views = Views(mild, mild, mild, mild, names_a_group=np.array([True, False]))
    assert Scales(lines, lines, np.zeros(1)).quick(views)[:, 1].tolist() == [-0.5, 1]


def test_a_starter_of_format_2_scores_as_it_did(tmp_path):
    """The folder and its scores are as the version that wrote that format gave them."""
    shutil.unpack_archive(Path(__file__).with_name("starter-format-2.zip"), tmp_path)
    model, then = Model.load(tmp_path), json.loads((tmp_path / "scores.json").read_text())
    probabilities, hate = model.with_hate(list(then))
    assert np.allclose(np.column_stack([probabilities[:, 1], hate]), list(then.values()), atol=1e-3)
    with pytest.raises(UserError, match="starter that this version trained"):
        fit(Recipe("adapted", starter=tmp_path), comments(), unwatched)


@pytest.mark.django_db
def test_the_button_trains_one_that_answers_and_can_be_adapted(
    stand_ins, admin_client, run_jobs, tmp_path
):
    with pytest.raises(Conflict, match="no starter to adapt"):
        runs.start_run("adapted", ["hatebr"])
    with pytest.raises(Conflict, match="no starter to adapt"):
        runs.start_run("best", ["hatebr"], options={"starter": "newest"})
    pages = {
        admin_client.post("/console/moderation/model/starter/", {"light": "on"}).url for _ in "ab"
    }
    assert [(job.queue, job.status) for job in run_jobs()] == [("gpu", "done")]
    assert pages == {Run.objects.get().get_absolute_url()}
    assert admin_client.get(pages.pop()).status_code == 200
    assert "hate" in predictions.predict(predictions.required_run(), ["pateta"])["predictions"][0]

    assert "?kind=adapted" in admin_client.get("/console/moderation/model/").text
    assert 'value="adapted" selected' in admin_client.get("/console/models/new/?kind=adapted").text
    labelled = Path(write(comments(90, ("clean", "spam"), seed=50), tmp_path / "site.jsonl"))
    run = runs.start_run("adapted", [], file=SimpleUploadedFile("a.jsonl", labelled.read_bytes()))
    assert [job.status for job in run_jobs()] == ["done"]
    run.refresh_from_db()
    assert next(archives.load(run).predict(["compre com cupom e desconto"]))["label"] == "spam"
    assert "CC BY-NC" in run.result["run"]["credit"]


def test_the_suite_shares_no_run_of_five_words_with_the_made_up_sentences():
    def runs_of(texts):
        sentences = ([word.plain for word in words_of(text)] for text in texts)
        return {tuple(own[n : n + 5]) for own in sentences for n in range(max(len(own) - 4, 1))}

    measured = [text for _, text in suite.cases("pt")]
    measured += chain(*suite.mentions("pt").values())
    measured += (
        (Path(__file__).parents[2] / "benchmarks/censor_sentences.yaml")
        .read_text("utf-8")
        .splitlines()[2:]
    )
    assert not runs_of(measured) & runs_of(each.text for each in made_up.sentences())


def test_the_real_sets_keep_documents_apart_and_say_what_is_hate(shared, monkeypatch):
    monkeypatch.setenv("MUTIRAO_DATASETS", str(shared / "data"))
    rows = mix.mixed().rows
    sides = {
        (r.columns["source"], r.columns["document"], r.split)
        for r in rows
        if r.columns["source"] in PROSE
    }
    assert len(sides) == len({side[:2] for side in sides})
    hateful = {row.columns["source"] for row in rows if row.columns["hate"] == "1"}
    assert hateful == {*PUBLIC, "made-up"} - {*PROSE, "hatebrxplain"}
    # So that `evaluate` on the published set leaves out what the starter learnt from.
    published = public.read("olid-br-prerelease").texts
    assert near(published, fingerprints(row.text for row in rows)).all()
    assert {r.columns["source"] for r in rows if r.columns.get("only_swears")} == {"told-br"}
    assert sum(bool(row.spans) for row in rows) > 6000

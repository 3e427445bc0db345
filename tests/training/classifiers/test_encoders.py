import json
import subprocess
import sys

import numpy as np
import pytest

from mutirao.errors import UserError
from tests.installations import ROOT
from tests.training.made_up import comments, tiny_tokenizer
from training.classifiers.base import unwatched
from training.classifiers.settings import MULTILINGUAL
from training.data import Data, Row
from training.model import Model
from training.recipes import Recipe, fit


def test_code_and_pickles_in_a_models_folder_are_never_run(quick, tmp_path):
    fit(quick("bert", epochs=1), comments(20), unwatched).save(tmp_path)
    encoder, mark = tmp_path / "encoder", tmp_path / "ran"
    (encoder / "own.py").write_text(f"open({str(mark)!r}, 'w')")
    config = json.loads((encoder / "config.json").read_text())
    config["auto_map"] = {"AutoConfig": "own.Config", "AutoModel": "own.Model"}
    (encoder / "config.json").write_text(json.dumps(config))
    (encoder / "model.safetensors").unlink()
    (encoder / "pytorch_model.bin").write_bytes(f"cbuiltins\nopen\n(V{mark}\nVw\ntR.".encode())
    code = (
        "import sys, pathlib; from training.model import Model;"
        "print(*next(Model.load(pathlib.Path(sys.argv[1])).predict(['olá'])),"
        " {'torch', 'transformers'} & set(sys.modules))"
    )
    printed = subprocess.check_output([sys.executable, "-c", code, tmp_path], cwd=ROOT, text=True)
    assert printed == "label scores set()\n" and not mark.exists()

    (encoder / "int8.onnx").write_bytes(b"no graph")
    with pytest.raises(UserError, match="not a whole model"):
        Model.load(tmp_path)


def test_eight_bits_answer_as_the_full_weights_do_and_read_to_the_end(quick):
    bert = fit(quick("bert", epochs=1, max_length=16), comments(20), unwatched).classifier
    texts = comments(30, seed=1).texts
    full = bert.encoder.embed(texts)
    assert np.abs(bert.served.embed(texts) - full).mean() < 0.03 * np.abs(full).mean()
    read = [piece.tokens for _, piece, _ in bert.served.states(["trem " * 40 + "pateta"])]
    assert max(map(len, read)) == 16 and all(tokens[-1] == "</s>" for tokens in read)
    assert sum(tokens.count("trem") + 100 * tokens.count("pateta") for tokens in read) == 140


def test_half_precision_trains_too(needs, quick, monkeypatch):
    needs("bert")
    import torch

    from training.classifiers.encoders import pretrained

    monkeypatch.setattr(pretrained, "half_precision", lambda: torch.bfloat16)
    history = fit(quick("bert", epochs=6), comments(), unwatched).record["details"]["history"]
    assert history[-1]["train"] < history[0]["train"] / 4
    # With so few rows, one overconfident mistake may spoil a late epoch.
    assert min(epoch["validation"] for epoch in history) < history[0]["validation"] / 2


def test_adapting_flags_the_stated_share(quick):
    unlabelled = comments(200, seed=1).texts
    with pytest.raises(UserError, match="setting “share”"):
        fit(quick("transfer"), comments(), unwatched, unlabelled)
    model = fit(quick("transfer", share=0.2), comments(), unwatched, unlabelled)
    flagged = model.probabilities(unlabelled).argmax(axis=1)
    assert flagged.mean() == pytest.approx(0.2, abs=0.01)
    assert model.has_seen(unlabelled).all()


def sentences(pattern, things, adjectives):
    rows = [
        Row("", pattern.format(thing, adjective), label)
        for label, words in adjectives.items()
        for adjective in words.split()
        for thing in things.split()
    ]
    return Data(pattern, rows)


@pytest.mark.parametrize("kind", ["transfer", "bert"])
def test_a_real_multilingual_encoder_carries_english_labels_to_portuguese(kind, needs):
    needs("bert")
    english = sentences(
        "this {} is {}",
        "text video plan book",
        {"clean": "lovely great useful kind", "offensive": "silly awful useless dull"},
    )
    portuguese = sentences(
        "esse {} é {}",
        "texto filme projeto livro jogo discurso desenho prédio poema",
        {"clean": "lindo ótimo excelente", "offensive": "ridículo horrível péssimo"},
    )
    settings = {"share": 0.5} if kind == "transfer" else {"batch_size": 8, "validation": 0}
    recipe = Recipe(kind, settings | {"encoder": MULTILINGUAL})
    model = fit(recipe, english, unwatched, portuguese.texts if kind == "transfer" else ())
    assert model.record["language"] == "en"
    predicted = model.probabilities(portuguese.texts).argmax(axis=1)
    assert np.mean(predicted == model.targets(portuguese.labels)) > 0.85


@pytest.mark.parametrize("family", ["roberta", "xlm-roberta", "distilbert", "electra"])
def test_other_families_of_encoder_are_served_alike(family, needs, tmp_path):
    needs("bert")
    from transformers import AutoConfig, AutoModel

    from training.classifiers.encoders.pretrained import Encoder

    sizes = {"hidden_size": 32, "num_hidden_layers": 1, "num_attention_heads": 2}
    config = AutoConfig.for_model(family, vocab_size=64, pad_token_id=0, **sizes)
    AutoModel.from_config(config).save_pretrained(tmp_path)
    tiny_tokenizer().save_pretrained(tmp_path)
    encoder, texts = Encoder(str(tmp_path), 32), [*comments(9).texts, "trem " * 19, "trem " * 20]
    full = encoder.embed(texts)
    assert np.abs(encoder.served().embed(texts) - full).mean() < 0.03 * np.abs(full).mean()

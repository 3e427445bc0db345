"""A trained model: the one way to predict, and its folder on disk. Free of Django."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass, field
from itertools import compress, islice
from pathlib import Path
from typing import Any, Self

import numpy as np
import orjson
from safetensors import SafetensorError
from safetensors.numpy import load_file, save

from corpus.text.duplicates import near
from corpus.text.labels import label_key
from corpus.text.scrubbing import scrub
from corpus.text.words import Word
from mutirao.errors import Conflict, UserError
from training import classifiers
from training.classifiers.base import Arrays, Classifier, Progress, unwatched
from training.classifiers.multi_label import MultiLabel
from training.data import as_seen
from training.data.harmless import stored_harmless, unknown
from training.starter import STARTER
from training.starter.format_2 import Format2Starter
from training.taggers import choice

FORMAT = 3
_READABLE = (2, 3)
_TEXTS_AT_ONCE = 1024
_REST_OF_WORD = re.compile(r"\S{0,40}\s")


def in_batches(texts: Sequence[str], progress: Progress) -> Iterator[Sequence[str]]:
    for start in range(0, len(texts), _TEXTS_AT_ONCE):
        progress(start / len(texts))
        yield texts[start : start + _TEXTS_AT_ONCE]


@dataclass
class Model:
    kind: str
    classifier: Classifier
    labels: list[str]
    harmless: list[str]  # the labels that raise no alarm; empty if that is not known
    meaning: str
    seen: np.ndarray  # the fingerprints of the texts that it learnt from, which no score may count
    window: int  # in characters; a longer text is read in pieces, which `_of_whole_texts` joins
    record: dict[str, Any] = field(default_factory=dict)  # how it was trained
    guessed: str = ""  # what format 2 took for harmless, which still picks a long text's piece

    @property
    def multi_label(self) -> bool:
        return isinstance(self.classifier, MultiLabel)

    def predict(self, texts: Iterable[str]) -> Iterator[dict[str, Any]]:
        """Each raw text's `label` (or `labels`), `scores` and maybe `hate`, a batch at a time."""
        remaining = iter(texts)
        while batch := [as_seen(text) for text in islice(remaining, _TEXTS_AT_ONCE)]:
            probabilities, hate = self.with_hate(batch)
            decided = self.classifier.decide(probabilities)
            for row, scores in enumerate(probabilities.tolist()):
                answer: dict[str, Any] = (
                    {"labels": list(compress(self.labels, decided[row]))}
                    if self.multi_label
                    else {"label": self.labels[decided[row]]}
                )
                answer["scores"] = dict(zip(self.labels, scores, strict=True))
                yield answer | ({} if hate is None else {"hate": float(hate[row])})

    def probabilities(self, scrubbed: Sequence[str], progress: Progress = unwatched) -> np.ndarray:
        found = [self.with_hate(batch)[0] for batch in in_batches(scrubbed, progress)]
        return np.concatenate([np.zeros((0, len(self.labels))), *found])

    def with_hate(self, scrubbed: Sequence[str]) -> tuple[np.ndarray, np.ndarray | None]:
        pieces, firsts = self._windows(scrubbed)
        found = list(map(self.classifier.predict_with_hate, in_batches(pieces, unwatched)))
        probabilities = np.concatenate([own for own, _ in found])
        hate = [own for _, own in found if own is not None]
        worst_hate = np.maximum.reduceat(np.concatenate(hate), firsts) if hate else None
        return self._of_whole_texts(probabilities, firsts), worst_hate

    def with_parts(self, scrubbed: Sequence[str]) -> tuple[np.ndarray, Arrays]:
        """Also the probabilities of each classifier inside the model."""
        pieces, firsts = self._windows(scrubbed)
        whole, parts = self.classifier.predict_with_parts(pieces)
        parts = {name: self._of_whole_texts(own, firsts) for name, own in parts.items()}
        return self._of_whole_texts(whole, firsts), parts

    def _windows(self, texts: Sequence[str]) -> tuple[list[str], list[int]]:
        """Every text's pieces, of like size and cut between words, and where each text's begin."""
        pieces: list[str] = []
        firsts = []
        for text in texts:
            firsts.append(len(pieces))
            start = 0
            for left in range(-(-len(text) // self.window), 1, -1):
                cut = start + (len(text) - start) // left
                cut = found.end() if (found := _REST_OF_WORD.match(text, cut)) else cut
                pieces.append(text[start:cut])
                start = cut
            pieces.append(text[start:])
        return pieces, firsts

    def _of_whole_texts(self, pieces: np.ndarray, firsts: list[int]) -> np.ndarray:
        """The most alarming piece speaks for its text. Where none is known to be, all do alike."""
        if self.multi_label:
            return np.maximum.reduceat(pieces, firsts)
        if not (calm := np.isin(self.labels, self.harmless or [self.guessed])).any():
            return np.add.reduceat(pieces, firsts) / np.diff(firsts, append=len(pieces))[:, None]
        owners = np.searchsorted(firsts, np.arange(len(pieces)), "right")
        return pieces[np.lexsort((-(1 - pieces[:, calm].sum(axis=1)), owners))[firsts]]

    def word_scores(self, texts: Sequence[str], words: Sequence[list[Word]]) -> list[np.ndarray]:
        """How likely each word is to offend. With no tagger, each is classified by itself."""
        if not texts:
            return []
        if tagger := self.classifier.tagger:
            return tagger.scores(texts, words)
        distinct = list({word.plain: None for own in words for word in own})
        alarms = self.alarm(self.probabilities(["", *distinct]))
        # A classifier is somewhat alarmed even by nothing at all.
        above = np.maximum(alarms[1:] - alarms[0], 0) / max(1 - alarms[0], 1e-6)
        scores = dict(zip(distinct, above**2, strict=True))
        return [np.array([scores[word.plain] for word in own]) for own in words]

    def alarm(self, probabilities: np.ndarray) -> np.ndarray:
        """For each row, the probability of any label that is not harmless."""
        self.require_harmless()
        return np.maximum(1 - probabilities[:, np.isin(self.labels, self.harmless)].sum(axis=1), 0)

    def require_harmless(self) -> None:
        if self.multi_label:
            raise Conflict("This model gives a text several labels, so it can only classify.")
        if not self.harmless:
            raise unknown(self.labels)

    def has_seen(self, scrubbed: Iterable[str]) -> np.ndarray:
        """It may have learnt a text from a release, which hides the names that a file has."""
        texts = list(scrubbed)
        seen = near(texts, self.seen)
        changed = {n: own for n, text in enumerate(texts) if (own := scrub(text)) != text}
        seen[list(changed)] |= near(changed.values(), self.seen)
        return seen

    def targets(self, labels: Sequence[str]) -> np.ndarray:
        return targets_of(labels, self.labels, self.multi_label)

    def save(self, folder: Path) -> None:
        self.classifier.save(folder)
        (folder / "seen.safetensors").write_bytes(save({"keys": self.seen}))
        if tagger := self.classifier.tagger:
            tagger.save(folder / "tagger")
        description = {
            "format": FORMAT,
            "kind": self.kind,
            "labels": self.labels,
            "multi_label": self.multi_label,
            "harmless": self.harmless,
            "meaning": self.meaning,
            "window": self.window,
            "tagger": tagger and tagger.kind,
            "language": self.classifier.language,
            "seed": self.classifier.seed,
            "settings": asdict(self.classifier.settings),
            "record": self.record,
        }
        (folder / "model.json").write_bytes(orjson.dumps(description, option=orjson.OPT_INDENT_2))

    @classmethod
    def load(cls, folder: str | Path, *, light: bool = False) -> Self:
        """A `light` one leaves out its encoder where it can, and is less accurate."""
        folder = Path(folder)
        try:
            saved = orjson.loads((folder / "model.json").read_bytes())
            if saved["format"] not in _READABLE:
                raise UserError(
                    "The model in %(folder)s has format %(found)s, and this version reads format "
                    "%(known)d. Update Mutirão, or train the model again.",
                    folder=folder,
                    found=saved["format"],
                    known=FORMAT,
                )
            kind = saved["kind"]
            classifier = classifiers.create(
                kind, saved["settings"], saved["seed"], saved["language"]
            )
            if kind == STARTER and saved["format"] == 2:
                classifier = Format2Starter(classifier.settings, saved["seed"], saved["language"])
            if saved.get("multi_label"):
                classifier = MultiLabel(kind, classifier.settings, saved["seed"], saved["language"])
            (classifier.load_light if light else classifier.load)(folder)
            harmless = stored_harmless(saved)
            guessed = saved["harmless"] if saved["format"] == 2 else ""
            # A tagger that took the insults for harmless learnt to mark the other texts' words.
            if saved["tagger"] and not (guessed and harmless and guessed not in harmless):
                classifier.tagger = choice.load(saved["tagger"], folder / "tagger")
            return cls(
                kind,
                classifier,
                saved["labels"],
                harmless,
                saved["meaning"],
                np.sort(load_file(folder / "seen.safetensors")["keys"]),
                max(int(saved["window"]), 1),
                saved["record"],
                guessed,
            )
        except (OSError, ValueError, KeyError, TypeError, SafetensorError) as error:
            raise UserError(
                "%(folder)s is not a whole model as “mutirao train” writes it (%(cause)s).",
                folder=folder,
                cause=error,
            ) from error


def targets_of(
    labels: Sequence[str], known: Sequence[str], multi_label: bool = False
) -> np.ndarray:
    """Each label's place among the known ones, however it is spelt, or a row of yes and no."""
    if multi_label:
        rows = {label: np.zeros(len(known), bool) for label in set(labels)}
        for label, row in rows.items():
            row[targets_of(orjson.loads(label), known)] = True
        return np.array([rows[label] for label in labels], bool).reshape(-1, len(known))
    places = {label_key(label): number for number, label in enumerate(known)}
    # A model of format 2 may have both “1” and “1.0”.
    numbers = {
        label: known.index(label) if label in known else places.get(label_key(label))
        for label in set(labels)
    }
    if strangers := sorted(label for label, number in numbers.items() if number is None):
        raise UserError(
            "The model does not know the labels %(strangers)s; it has %(known)s. "
            "Say which is which, as in --map %(first)s=%(example)s.",
            strangers=", ".join(strangers[:10]),
            known=", ".join(known),
            first=strangers[0],
            example=known[0],
        )
    return np.array([numbers[label] for label in labels], np.int64)

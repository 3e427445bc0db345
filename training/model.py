"""A trained model: the one way to predict, and its folder on disk. Free of Django."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass, field
from itertools import islice
from pathlib import Path
from typing import Any, Self

import numpy as np
import orjson
from safetensors import SafetensorError
from safetensors.numpy import load_file, save

from corpus.text import fold, loose, number_for
from mutirao.errors import UserError
from training import classifiers
from training.classifiers.base import Classifier, Progress, unwatched
from training.data import as_seen

FORMAT = 1
_TEXTS_AT_ONCE = 1024


def text_keys(texts: Iterable[str]) -> np.ndarray:
    """A number for each text, which its near-duplicates share."""
    return np.array([number_for(loose(text)) for text in texts], np.int64)


def in_batches(texts: Sequence[str], progress: Progress) -> Iterator[Sequence[str]]:
    for start in range(0, len(texts), _TEXTS_AT_ONCE):
        progress(start / len(texts))
        yield texts[start : start + _TEXTS_AT_ONCE]


@dataclass
class Model:
    kind: str
    classifier: Classifier
    labels: list[str]
    harmless: str
    meaning: str
    seen: np.ndarray  # the keys of the texts that it learnt from, which no score may count
    record: dict[str, Any] = field(default_factory=dict)  # how it was trained

    def predict(self, texts: Iterable[str]) -> Iterator[dict[str, Any]]:
        """The `label` and `scores` of each raw text, a batch at a time."""
        remaining = iter(texts)
        while batch := [as_seen(text) for text in islice(remaining, _TEXTS_AT_ONCE)]:
            probabilities = self.probabilities(batch)
            decided = self.classifier.decide(probabilities)
            for target, scores in zip(decided, probabilities.tolist(), strict=True):
                yield {
                    "label": self.labels[target],
                    "scores": dict(zip(self.labels, scores, strict=True)),
                }

    def probabilities(self, scrubbed: Sequence[str], progress: Progress = unwatched) -> np.ndarray:
        found = [self.classifier.predict_proba(batch) for batch in in_batches(scrubbed, progress)]
        return np.concatenate([np.zeros((0, len(self.labels))), *found])

    def alarm(self, probabilities: np.ndarray) -> np.ndarray:
        """For each row, the probability of any label but the harmless one."""
        return 1 - probabilities[:, self.labels.index(self.harmless)]

    def has_seen(self, scrubbed: Iterable[str]) -> np.ndarray:
        return np.isin(text_keys(scrubbed), self.seen)

    def targets(self, labels: Sequence[str]) -> np.ndarray:
        return targets_of(labels, self.labels)

    def save(self, folder: Path) -> None:
        self.classifier.save(folder)
        (folder / "seen.safetensors").write_bytes(save({"keys": self.seen}))
        description = {
            "format": FORMAT,
            "kind": self.kind,
            "labels": self.labels,
            "harmless": self.harmless,
            "meaning": self.meaning,
            "language": self.classifier.language,
            "seed": self.classifier.seed,
            "settings": asdict(self.classifier.settings),
            "record": self.record,
        }
        (folder / "model.json").write_bytes(orjson.dumps(description, option=orjson.OPT_INDENT_2))

    @classmethod
    def load(cls, folder: Path) -> Self:
        try:
            saved = orjson.loads((folder / "model.json").read_bytes())
            if saved["format"] != FORMAT:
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
            classifier.load(folder)
            seen = load_file(folder / "seen.safetensors")["keys"]
            labels, harmless, meaning = saved["labels"], saved["harmless"], saved["meaning"]
            return cls(kind, classifier, labels, harmless, meaning, seen, saved["record"])
        except (OSError, ValueError, KeyError, TypeError, SafetensorError) as error:
            raise UserError(
                "%(folder)s is not a whole model as “mutirao train” writes it (%(cause)s).",
                folder=folder,
                cause=error,
            ) from error


def targets_of(labels: Sequence[str], known: Sequence[str]) -> np.ndarray:
    """Each label's place among the known ones, whatever its case."""
    places = {fold(label): number for number, label in enumerate(known)}
    numbers = {label: places.get(fold(label)) for label in set(labels)}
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

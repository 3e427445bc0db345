"""What every classifier offers: fit, predict probabilities, save and load."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from itertools import compress
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from safetensors.numpy import load_file, save

from corpus.text.splits import folds, hold_out
from training.data import Row

if TYPE_CHECKING:
    from training.taggers.base import Tagger

Arrays = dict[str, np.ndarray]
# Called often with the share done, from 0 to 1. It cancels the work by raising.
Progress = Callable[[float], None]


def unwatched(done: float) -> None:
    """The progress of work that nobody follows."""


def portion(progress: Progress, start: float, end: float) -> Progress:
    return lambda done: progress(start + done * (end - start))


@dataclass(frozen=True)
class Examples:
    """Everything that a classifier may learn from. Test rows never become Examples."""

    texts: list[str]
    targets: np.ndarray  # each text's class, from 0 to `classes` - 1, or a row of yes and no
    classes: int
    harmless: list[int]  # the classes that raise no alarm, if that is known
    unlabelled: list[str] = field(default_factory=list)
    rows: Sequence[Row] = ()  # the same texts, with their marked words and other columns

    def __len__(self) -> int:
        return len(self.texts)

    @property
    def abusive(self) -> np.ndarray:
        return ~np.isin(self.targets, self.harmless)

    def only(self, chosen: np.ndarray) -> Self:
        texts, rows = list(compress(self.texts, chosen)), list(compress(self.rows, chosen))
        return replace(self, texts=texts, targets=self.targets[chosen], rows=rows)

    def held_out(self, share: float, seed: int) -> np.ndarray:
        return self._sparing(np.array(hold_out(self.texts, self.targets.tolist(), share, seed)))

    def folds(self, count: int, seed: int) -> list[np.ndarray]:
        """The rows of each fold that has any."""
        numbers = np.array(folds(self.texts, self.targets.tolist(), count, seed))
        return [held for n in range(count) if (held := self._sparing(numbers == n)).any()]

    def _sparing(self, held: np.ndarray) -> np.ndarray:
        """Hold out nothing of a class that would be left with no row to learn from."""
        return held & np.isin(self.targets, self.targets[~held])

    def balancing_weights(self) -> np.ndarray:
        """Per class, the weight that makes all classes count alike."""
        counts = np.bincount(self.targets, minlength=self.classes)
        return len(self) / (self.classes * np.maximum(counts, 1))


class Stored(ABC):
    @abstractmethod
    def arrays(self) -> Arrays:
        """All that was fitted, as plain numbers: loading them can run no code."""

    @abstractmethod
    def restore(self, arrays: Arrays) -> None: ...

    def save(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        arrays = {name: np.ascontiguousarray(array) for name, array in self.arrays().items()}
        (folder / "weights.safetensors").write_bytes(save(arrays))

    def load(self, folder: Path) -> None:
        self.restore(load_file(folder / "weights.safetensors"))


class Classifier(Stored):
    """The constructor only stores; `fit` or `load` gives it all that it knows."""

    tagger: "Tagger | None" = None
    fits_own_tagger = False

    def __init__(self, settings: Any, seed: int, language: str) -> None:
        self.settings = settings
        self.seed = seed
        self.language = language
        # What a report tells about the fit: `history` (the losses by epoch), `members`, `notes`.
        self.details: dict[str, Any] = {}

    @abstractmethod
    def fit(self, examples: Examples, progress: Progress) -> None: ...

    @abstractmethod
    def predict_proba(self, texts: Sequence[str]) -> np.ndarray:
        """One row per text and one column per class. There is at least one text."""

    def load_light(self, folder: Path) -> None:
        """Without its encoder, if it can answer without one."""
        self.load(folder)

    def decide(self, probabilities: np.ndarray) -> np.ndarray:
        return probabilities.argmax(axis=1)

    def predict_with_parts(self, texts: Sequence[str]) -> tuple[np.ndarray, Arrays]:
        """Also the probabilities of each classifier inside this one, which reports score too."""
        return self.predict_proba(texts), {}

    def predict_with_hate(self, texts: Sequence[str]) -> tuple[np.ndarray, np.ndarray | None]:
        """Also how likely each text is to be hate speech, from a model that tells it apart."""
        return self.predict_proba(texts), None

    def alarm_by_sense(self, texts: Sequence[str]) -> np.ndarray | None:
        """A slower second opinion, from a model that can tell an insult from its innocent sense."""
        return None


def prefixed(prefix: str, arrays: Arrays) -> Arrays:
    return {f"{prefix}.{name}": array for name, array in arrays.items()}


def under(prefix: str, arrays: Arrays) -> Arrays:
    start = f"{prefix}."
    return {name.removeprefix(start): arrays[name] for name in arrays if name.startswith(start)}

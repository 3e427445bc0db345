"""An encoder behind a linear model, which passes on only the texts that it is unsure of."""

from abc import abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np

from training.classifiers.base import Arrays, Classifier, Stored, prefixed, under
from training.classifiers.calibration import Blend

_MAY_CHANGE = 0.003  # of the validation rows, those whose label may differ for not being passed on


@dataclass(frozen=True)
class Cascade:
    blend: Blend  # of the linear model and the encoder
    leanings: np.ndarray
    sure: float  # the lead of the first label over the second, in nats, that needs no encoder

    @classmethod
    def fit(
        cls,
        blend: Blend,
        leanings: np.ndarray,
        quick: np.ndarray,
        slow: np.ndarray,
        most: float,
    ) -> Self:
        """The narrowest band that keeps the blend's labels, within `most` of the rows."""
        leads = _leads(quick, leanings)
        blended = blend.apply([quick, slow])
        changed = (quick * leanings).argmax(axis=1) != (blended * leanings).argmax(axis=1)
        needed = np.sort(leads[changed])[::-1][int(_MAY_CHANGE * len(leads)) :]
        return cls(blend, leanings, min(needed.max(initial=0), np.quantile(leads, most)))

    def unsure(self, quick: np.ndarray, trust: Any = 1) -> np.ndarray:
        """`trust` scales each row's lead, where the linear model is known to be too sure."""
        return np.flatnonzero(trust * _leads(quick, self.leanings) <= self.sure)

    def apply(
        self, quick: np.ndarray, ask: Callable[[np.ndarray], np.ndarray], trust: Any = 1
    ) -> np.ndarray:
        """`ask` gives the encoder's probabilities for the rows that it is handed."""
        answers = quick.copy()
        if len(rows := self.unsure(quick, trust)):
            answers[rows] = self.blend.apply([quick[rows], ask(rows)])
        return answers

    def arrays(self) -> Arrays:
        own = {"leanings": self.leanings, "sure": np.array([self.sure])}
        return own | prefixed("blend", vars(self.blend))

    @classmethod
    def restore(cls, arrays: Arrays) -> Self:
        return cls(Blend(**under("blend", arrays)), arrays["leanings"], arrays["sure"].item())


def _leads(probabilities: np.ndarray, leanings: np.ndarray) -> np.ndarray:
    ranked = np.log(np.maximum(np.sort(probabilities * leanings, axis=1), 1e-12))
    return ranked[:, -1] - ranked[:, -2]


class WithEncoder(Classifier):
    """A classifier that may have an encoder behind it, which is kept in a folder of its own."""

    encoder: Stored | None = None

    def save(self, folder: Path) -> None:
        super().save(folder)
        if self.encoder:
            self.encoder.save(folder / "bert")

    def load(self, folder: Path) -> None:
        super().load(folder)
        if self.encoder:
            self.encoder.load(folder / "bert")

    def load_light(self, folder: Path) -> None:
        super().load(folder)
        self.encoder = None


class Cascading(WithEncoder):
    """One that passes texts on to its encoder by a `Cascade`."""

    encoder: Classifier | None = None
    cascade: Cascade

    @abstractmethod
    def unfitted_encoder(self) -> Classifier:
        """For `load` to fill."""

    def arrays(self) -> Arrays:
        return prefixed("cascade", self.cascade.arrays()) if self.encoder else {}

    def restore(self, arrays: Arrays) -> None:
        if own := under("cascade", arrays):
            self.cascade, self.encoder = Cascade.restore(own), self.unfitted_encoder()

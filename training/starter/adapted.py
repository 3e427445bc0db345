"""`adapted`: the starter, taught a site's own labels by a few hundred of them."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from scipy import sparse
from scipy.special import softmax
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import normalize

from corpus.text.words import undisguised
from training.classifiers.base import (
    Arrays,
    Examples,
    Progress,
    portion,
    prefixed,
    under,
    unwatched,
)
from training.classifiers.ngrams.features import TfIdf
from training.classifiers.ngrams.linear import Counts
from training.starter.classifier import Starter, answers

# Beside the site's n-grams. A larger scale spares its columns from the penalty.
_SCALE_OF_SCORES, _SCALE_OF_VECTORS, _C = 0.5, 3, 1


class Adapted(Starter):
    """One regression on the starter's two scores, its encoder's vector and the site's n-grams."""

    def start_from(self, starter: Starter) -> None:
        self.linear, self.tagger, self.encoder = starter.linear, starter.tagger, starter.encoder
        self.scales = starter.scales

    def fit(self, examples: Examples, progress: Progress) -> None:
        progress(0)
        texts = [undisguised(text) for text in examples.texts]
        counts = Counts.of(texts)
        self.words, self.characters = TfIdf.fit(counts.words), TfIdf.fit(counts.characters, 2)
        features = self._features(texts, counts, portion(progress, 0, 0.9))[0]
        # Halfway to balanced, as in `linear`.
        weights = np.sqrt(examples.balancing_weights())[examples.targets]
        fitted = LogisticRegression(C=_C, max_iter=1000).fit(features, examples.targets, weights)
        self.weights = np.zeros((features.shape[1] + 1, examples.classes), np.float32)
        # Two classes have one row of weights, which is the second's.
        self.weights[:, -len(fitted.coef_) :] = np.vstack([fitted.coef_.T, fitted.intercept_])

    def _features(
        self, texts: Sequence[str], counts: Counts, progress: Progress = unwatched
    ) -> tuple[sparse.csr_matrix, np.ndarray]:
        """And the starter's probability of hate."""
        views = self.linear.views(texts, self.tagger)
        odds, dense = self.scales.quick(views), []
        if self.encoder:
            vectors = self.encoder.vectors(texts, progress)
            odds = self.scales.joint(views, self.encoder.margins_of(vectors))
            dense = [_SCALE_OF_VECTORS * normalize(vectors)]
        own = counts.tfidf(self.words, self.characters)
        features = sparse.hstack([own, np.hstack([_SCALE_OF_SCORES * odds, *dense])], "csr")
        return features, answers(odds)[1]

    def predict_with_hate(self, texts: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
        texts = [undisguised(text) for text in texts]
        features, hate = self._features(texts, Counts.of(texts))
        return softmax(features @ self.weights[:-1] + self.weights[-1], axis=1), hate

    def alarm_by_sense(self, texts: Sequence[str]) -> None:
        """Its scores have had the encoder's say, and the site's labels outrank the starter's."""

    def load_light(self, folder: Path) -> None:
        self.load(folder)  # its regression reads the encoder's vector

    def arrays(self) -> Arrays:
        own = self.words.arrays("words") | self.characters.arrays("characters")
        return super().arrays() | prefixed("site", own | {"weights": self.weights})

    def restore(self, arrays: Arrays) -> None:
        super().restore(arrays)
        own = under("site", arrays)
        self.words, self.characters = (TfIdf.restore(own, name) for name in ("words", "characters"))
        self.weights = own["weights"]

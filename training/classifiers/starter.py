"""`starter`: offensive or clean, and how likely hate, on sites that it has never seen.

Every constant here was chosen by leaving one dataset out at a time, on training rows.
"""

import time
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from scipy import sparse
from scipy.special import expit
from sklearn.linear_model import LogisticRegression

from training import classifiers
from training.classifiers import settings
from training.classifiers.base import Arrays, Examples, Progress, portion, prefixed, under
from training.classifiers.calibration import Blend
from training.classifiers.cascade import Cascade
from training.classifiers.linear import Counts, OnCounts, regression, telling
from training.evaluation.metrics import log_loss
from training.spans.light import LightTagger
from training.starter import COMMENTS, MADE_UP
from training.words import undisguised

if TYPE_CHECKING:
    from training.classifiers.bert import Bert

# ToLD-BR's clean tweets swear, and Fortuna's are only free of hate.
_TRUST_IN_CLEAN = {"told-br": 0.6, "fortuna": 0.7}
_MILDEST_WORD = -6.0  # in log-odds
_LAYERS = 6  # in the same time, half an encoder on twice the rows does as well, and answers faster
_LIGHT_SECONDS = 150  # for all but the encoder's training


class Starter(OnCounts):
    """Adds up two views: the text's n-grams, and its single worst word as the tagger sees it."""

    least_counts = (2, 4)
    tagger: LightTagger
    encoder: "Bert | None" = None

    def fit(self, examples: Examples, progress: Progress) -> None:
        self.details = {"members": [], "passed_over": {}}
        deadline = time.monotonic() + 60 * self.settings.minutes
        # Seed 0 took the test rows of all sets but ToLD-BR, and would now find only ToLD-BR's.
        held = examples.held_out(0.1, self.seed + 1)
        train = examples.only(~held)
        encoder, taught = self._plan_encoder(train)
        step = 0.03 if encoder else 0.5
        counts = Counts.of([undisguised(text) for text in examples.texts])
        self.fit_counts(counts.only(~held), train, portion(progress, 0, step))
        self.tagger.learn_extent(examples.only(held))

        checked = examples.only(held & np.isin(_sources(examples), COMMENTS))
        drawn = self._evenly(checked)
        texts, targets = [undisguised(text) for text in checked.texts], checked.targets[drawn]
        views = self._views(texts)[0][drawn]
        spread = np.maximum(views.std(axis=0), 1e-6)
        line = LogisticRegression().fit((views / spread).sum(axis=1, keepdims=True), targets)
        self.stack = np.append(line.coef_[0] / spread, line.intercept_)
        if encoder:
            encoder.deadline = deadline
            encoder.fit(taught, portion(progress, step, 1 - step))
            self.details |= encoder.details
            self._join(encoder, self._stacked(views), encoder.predict_proba(texts)[drawn], targets)
        self.fit_counts(counts, examples, portion(progress, 1 - step, 1))

    def _plan_encoder(self, train: Examples) -> tuple["Bert | None", Examples]:
        """The encoder, if one can be had, and as many rows as there is time to teach it."""
        name = self.settings.encoder
        if name.lower() == "none":
            return None, train
        if name:
            classifiers.require("bert")
        elif not classifiers.is_installed("bert"):
            self.details["passed_over"]["bert"] = "not_installed"
            return None, train
        from training.classifiers import bert, budget

        seconds = 60 * self.settings.minutes - _LIGHT_SECONDS
        name, passes, passed = budget.passes(name, _LAYERS, train.texts, seconds)
        self.details["passed_over"] |= passed
        if not name:
            return None, train
        # Weighted sampling without replacement: the rows with the largest keys.
        keys = np.random.default_rng(self.seed).random(len(train)) ** (1 / _row_weights(train))
        taught = train.only(keys >= np.quantile(keys, max(0, 1 - passes)))
        taught.texts[:] = map(undisguised, taught.texts)
        chosen = _encoder_settings(name, 2 if passes >= 2 else 1)
        return bert.Bert(chosen, self.seed, self.language), taught

    def _evenly(self, checked: Examples) -> np.ndarray:
        """Rows drawn so that each set and label counts about alike: no set's share is a site's."""
        cells = list(zip(_sources(checked), checked.targets, strict=True))
        sizes = Counter(cells)
        repeats = [min(2 * len(cells) / len(sizes) / sizes[cell], 6) for cell in cells]
        chance = np.random.default_rng(self.seed).random(len(cells))
        return np.repeat(np.arange(len(cells)), (repeats + chance).astype(int))

    def _join(
        self, encoder: "Bert", quick: np.ndarray, slow: np.ndarray, targets: np.ndarray
    ) -> None:
        blend = Blend.fit([quick, slow], targets)
        self.encoder = encoder
        self.cascade = Cascade.fit(blend, np.ones(2), quick, slow, self.settings.unsure)
        self.details["passed_on"] = len(self.cascade.unsure(quick)) / len(quick)
        members = zip(
            ("linear", encoder.settings.encoder), (quick, slow), blend.weights, strict=True
        )
        self.details["members"] = [
            {"name": name, "loss": log_loss(targets, own), "weight": float(weight)}
            for name, own, weight in members
        ]

    def fit_counts(self, counts: Counts, examples: Examples, progress: Progress) -> None:
        progress(0)
        self._choose_ngrams(counts)
        tfidf = self._tfidf(counts)
        offensive = examples.targets != examples.harmless
        hate = np.array([row.columns["hate"] for row in examples.rows])
        told = offensive & (hate != "")
        fitted = [
            _regression(tfidf, offensive, _row_weights(examples), 1),
            _regression(tfidf[told], hate[told] == "1", np.ones(told.sum()), 2),
        ]
        self.weights = np.array([weights for weights, _ in fitted], np.float32).T
        self.bias = np.array([bias for _, bias in fitted], np.float32)
        # Made-up hate has no word that offends by itself.
        real = examples.only(~offensive | (_sources(examples) != MADE_UP))
        self.tagger = getattr(self, "tagger", None) or LightTagger()
        self.tagger.learn(real, portion(progress, 0.4, 1), ~np.isin(_sources(real), COMMENTS))

    def predict_counts(self, counts: Counts) -> np.ndarray:
        """The log-odds of offence, and of hate among offences."""
        return self._tfidf(counts) @ self.weights + self.bias

    def _views(self, texts: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
        offence, hate = self.predict_counts(Counts.of(texts)).T
        return np.column_stack([offence, self.tagger.worst(texts, _MILDEST_WORD)]), expit(hate)

    def _stacked(self, views: np.ndarray) -> np.ndarray:
        offensive = expit(views @ self.stack[:-1] + self.stack[-1])
        return np.column_stack([1 - offensive, offensive])

    def predict_with_hate(self, texts: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
        texts = [undisguised(text) for text in texts]
        views, hate = self._views(texts)
        probabilities = self._stacked(views)
        if encoder := self.encoder:
            probabilities = self.cascade.apply(
                probabilities, lambda rows: encoder.predict_proba([texts[n] for n in rows])
            )
        return probabilities, probabilities[:, 1] * hate

    def predict_proba(self, texts: Sequence[str]) -> np.ndarray:
        return self.predict_with_hate(texts)[0]

    def predict_with_parts(self, texts: Sequence[str]) -> tuple[np.ndarray, Arrays]:
        if self.encoder is None:
            return self.predict_proba(texts), {}
        texts = [undisguised(text) for text in texts]
        quick, slow = self._stacked(self._views(texts)[0]), self.encoder.predict_proba(texts)
        return self.cascade.apply(quick, lambda rows: slow[rows]), {"linear": quick, "bert": slow}

    def arrays(self) -> Arrays:
        own = {"weights": self.weights, "bias": self.bias, "stack": self.stack}
        cascade = prefixed("cascade", self.cascade.arrays()) if self.encoder else {}
        return super().arrays() | own | cascade

    def restore(self, arrays: Arrays) -> None:
        super().restore(arrays)
        self.weights, self.bias, self.stack = arrays["weights"], arrays["bias"], arrays["stack"]
        if cascade := under("cascade", arrays):
            from training.classifiers.bert import Bert

            self.cascade = Cascade.restore(cascade)
            self.encoder = Bert(_encoder_settings("", 1), self.seed, self.language)

    def save(self, folder: Path) -> None:
        super().save(folder)
        if self.encoder:
            self.encoder.save(folder / "bert")

    def load(self, folder: Path) -> None:
        super().load(folder)
        if self.encoder:
            self.encoder.load(folder / "bert")


def _sources(examples: Examples) -> np.ndarray:
    return np.array([row.columns["source"] for row in examples.rows])


def _row_weights(examples: Examples) -> np.ndarray:
    """Within each set of comments the two labels count alike, up to twice a row's weight."""
    sources, weights = _sources(examples), np.ones(len(examples))
    clean = examples.targets == examples.harmless
    for name in COMMENTS:
        for side, trust in ((clean, _TRUST_IN_CLEAN.get(name, 1)), (~clean, 1)):
            if (cell := (sources == name) & side).any():
                weights[cell] = trust * min(2, (sources == name).sum() / cell.sum() / 2)
    return weights


def _regression(
    tfidf: sparse.csr_matrix, members: np.ndarray, weights: np.ndarray, c: float
) -> tuple[np.ndarray, float]:
    scales = np.sqrt(telling(tfidf.sign(), members, weights))
    return regression(tfidf, members, weights, c, scales)


def _encoder_settings(name: str, epochs: int) -> settings.Bert:
    return settings.Bert(
        name, epochs, batch_size=16, max_length=96, tidy=True, layers=_LAYERS, validation=0
    )

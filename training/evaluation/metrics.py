"""Precision, recall and F1, with their intervals. Every score comes from here."""

from collections.abc import Sequence
from typing import Any

import numpy as np

MEASURES = ("precision", "recall", "f1")
_RESAMPLES = 2000


def confusion(truth: np.ndarray, predicted: np.ndarray, classes: int) -> np.ndarray:
    """Counts, with a row for each true class and a column for each predicted one."""
    return np.bincount(truth * classes + predicted, minlength=classes**2).reshape(classes, classes)


def ratio(part: np.ndarray, whole: np.ndarray) -> np.ndarray:
    return part / np.where(whole == 0, 1, whole)


def rates(counts: np.ndarray) -> dict[str, np.ndarray]:
    """Each class's measures, from one confusion matrix or a stack of them."""
    right = np.diagonal(counts, axis1=-2, axis2=-1)
    true, predicted = counts.sum(axis=-1), counts.sum(axis=-2)
    return {
        "precision": ratio(right, predicted),
        "recall": ratio(right, true),
        "f1": ratio(2 * right, true + predicted),
    }


def macro(values: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """The mean over the classes that are true or predicted at least once, as in scikit-learn."""
    return values.sum(axis=-1) / np.count_nonzero(counts.sum(-1) + counts.sum(-2), axis=-1)


def weighted(values: np.ndarray, counts: np.ndarray) -> np.ndarray:
    return (values * counts.sum(axis=-1)).sum(axis=-1) / counts.sum(axis=(-2, -1))


def accuracy(counts: np.ndarray) -> np.ndarray:
    return np.trace(counts, axis1=-2, axis2=-1) / counts.sum(axis=(-2, -1))


def macro_f1_of(counts: np.ndarray) -> np.ndarray:
    return macro(rates(counts)["f1"], counts)


def macro_f1(truth: np.ndarray, predicted: np.ndarray, classes: int) -> float:
    return float(macro_f1_of(confusion(truth, predicted, classes)))


def log_loss(truth: np.ndarray, probabilities: np.ndarray) -> float:
    return float(-np.log(np.maximum(probabilities[np.arange(len(truth)), truth], 1e-7)).mean())


def resampled(counts: np.ndarray) -> np.ndarray:
    """Bootstrap samples of a table of counts. Drawing cells is drawing rows, at a fixed cost."""
    total = int(counts.sum())
    draws = np.random.default_rng(0).multinomial(total, counts.ravel() / total, _RESAMPLES)
    return draws.reshape(_RESAMPLES, *counts.shape)


def plausible(counts: np.ndarray) -> np.ndarray:
    """Confusion matrices that may lie behind this one: Dirichlet draws, with Jeffreys's prior.

    A plain bootstrap can draw no error that the rows lack, and calls 17 right answers a certainty.
    """
    present = counts.sum(axis=0) + counts.sum(axis=1) > 0
    prior = np.outer(present, present) / present.sum()  # one row's worth for each label
    return np.random.default_rng(0).gamma(counts + prior, size=(_RESAMPLES, *counts.shape))


def interval(samples: np.ndarray) -> list[float]:
    return np.percentile(samples, [2.5, 97.5]).tolist()


def scores(counts: np.ndarray, labels: Sequence[str]) -> dict[str, Any]:
    """Every measure of one confusion matrix, each with its 95% interval."""
    samples = plausible(counts)
    exact, sampled = rates(counts), rates(samples)

    def around(value: float, draws: np.ndarray) -> list[float]:
        low, high = interval(draws)
        return [min(low, value), max(high, value)]  # no draw is ever quite 0 or 1

    def summary(combine: Any, support: int) -> dict[str, Any]:
        values = {name: float(combine(exact[name], counts)) for name in MEASURES}
        return values | {
            "support": int(support),
            "intervals": {n: around(values[n], combine(sampled[n], samples)) for n in MEASURES},
        }

    return {
        "macro_f1": float(macro_f1_of(counts)),
        "accuracy": float(accuracy(counts)),
        "accuracy_interval": around(float(accuracy(counts)), accuracy(samples)),
        "per_class": {
            label: summary(
                lambda values, _, number=number: values[..., number], counts[number].sum()
            )
            for number, label in enumerate(labels)
        },
        "macro": summary(macro, counts.sum()),
        "weighted": summary(weighted, counts.sum()),
        "confusion": counts.tolist(),
    }


def precision_recall_curve(is_member: np.ndarray, probabilities: np.ndarray) -> dict[str, Any]:
    """Up to a hundred points of the curve, and the average precision."""
    order = np.argsort(-probabilities, kind="stable")
    # No threshold can part rows of equal probability.
    ends = np.flatnonzero(np.diff(probabilities[order], append=-1))
    right = np.cumsum(is_member[order])[ends]
    precision, recall = right / (ends + 1), right / is_member.sum()
    shown = np.unique(np.searchsorted(recall, np.linspace(0.01, 1, 100)))
    return {
        "points": np.column_stack([recall, precision])[shown].round(4).tolist(),
        "average_precision": float(np.diff(recall, prepend=0) @ precision),
    }


def calibration_error(truth: np.ndarray, probabilities: np.ndarray) -> float:
    """The mean gap between the top probability and how often it is right, over ten bins."""
    confidence = probabilities.max(axis=1)
    gaps = confidence - (probabilities.argmax(axis=1) == truth)
    return float(np.abs(np.bincount((confidence * 9.999).astype(int), gaps)).sum() / len(truth))

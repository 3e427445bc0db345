"""Whether one model beats another, judged on the rows that both were tested on."""

from typing import Any

import numpy as np
from scipy.special import bdtr

from mutirao.errors import UserError
from training.evaluation import metrics


def compare(first: dict[str, Any], second: dict[str, Any]) -> dict[str, Any]:
    """Takes two `Predictions.answers()`. A difference above zero favours the second."""
    if first["labels"] != second["labels"]:
        raise UserError("These two runs have different labels, so they cannot be compared.")
    ones, others = _by_row(first), _by_row(second)
    rows = [(key[1], ones[key], others[key]) for key in ones if key in others]
    if not rows:
        raise UserError("These two runs share no test row. Evaluate both on the same data first.")
    # Resampling whole (truth, first, second) triples is what makes the comparison paired.
    triples, counts = np.unique(rows, axis=0, return_counts=True)
    samples = np.vstack([counts, metrics.resampled(counts)])
    one_hot = np.eye(len(first["labels"]))[triples.T]
    before, after = (
        metrics.macro_f1_of(np.einsum("sc,ct,cp->stp", samples, one_hot[0], own, optimize=True))
        for own in one_hot[1:]
    )
    first_right, second_right = triples[:, 0] == triples[:, 1:].T
    only_first = int(counts[first_right & ~second_right].sum())
    only_second = int(counts[second_right & ~first_right].sum())
    tail = bdtr(min(only_first, only_second), only_first + only_second, 0.5)
    return {
        "rows": len(rows),
        "first": float(before[0]),
        "second": float(after[0]),
        "difference": float(after[0] - before[0]),
        "interval": metrics.interval((after - before)[1:]),
        "only_first_right": only_first,
        "only_second_right": only_second,
        "p_value": min(1.0, 2 * float(tail)),  # McNemar's exact test
    }


def _by_row(answers: dict[str, Any]) -> dict[tuple[str, int], int]:
    rows = zip(answers["keys"], answers["truth"], strict=True)
    return dict(zip(rows, answers["decided"], strict=True))

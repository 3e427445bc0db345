"""Grid search, on the training rows alone."""

from dataclasses import replace
from itertools import product
from typing import Any

import numpy as np

from training.classifiers.base import Classifier, Examples, Progress, portion
from training.evaluation.metrics import macro_f1

Grid = dict[str, tuple[Any, ...]]


def tune(
    classifier: Classifier, grid: Grid, examples: Examples, rounds: int, progress: Progress
) -> None:
    """Give the classifier the settings with the best macro-F1 on `rounds` of five folds."""
    held = examples.folds(5, classifier.seed)[:rounds]
    points = [dict(zip(grid, values, strict=True)) for values in product(*grid.values())]
    tried: list[dict[str, Any]] = []
    for number, point in enumerate(points):
        settings = replace(classifier.settings, search=False, **point)
        scores: list[float] = []
        for fold in held:
            candidate = type(classifier)(settings, classifier.seed, classifier.language)
            done = (number + len(scores) / len(held)) / len(points)
            step = 1 / len(held) / len(points)
            candidate.fit(examples.only(~fold), portion(progress, done, done + step))
            check = examples.only(fold)
            predicted = candidate.predict_proba(check.texts).argmax(axis=1)
            scores.append(macro_f1(check.targets, predicted, examples.classes))
        tried.append({"settings": point, "macro_f1": float(np.mean(scores))})
    tried.sort(key=lambda each: -each["macro_f1"])
    classifier.settings = replace(classifier.settings, **tried[0]["settings"])
    classifier.details["search"] = tried

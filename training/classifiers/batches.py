"""Batches of texts of like length, so that little of a network's work goes to padding."""

import numpy as np

_BATCHES_PER_POOL = 50


def shuffled(
    lengths: np.ndarray, size: int, random: np.random.Generator, by_length: bool
) -> list[np.ndarray]:
    """One epoch's batches, as row numbers."""
    order = random.permutation(len(lengths))
    if by_length:
        # Sorting within pools gives each row other companions in each epoch.
        pools = np.arange(len(order)) // (size * _BATCHES_PER_POOL)
        order = order[np.lexsort((lengths[order], pools))]
    batches = [order[start : start + size] for start in range(0, len(order), size)]
    return [batches[number] for number in random.permutation(len(batches))]


def in_order(lengths: np.ndarray, size: int) -> list[np.ndarray]:
    order = np.argsort(lengths, kind="stable")
    return [order[start : start + size] for start in range(0, len(order), size)]


def snug(lengths: np.ndarray, size: int) -> list[np.ndarray]:
    """In order too, but a batch ends early rather than pad its shortest row by over a tenth."""
    order = np.argsort(lengths, kind="stable")
    too_long = np.searchsorted(lengths[order], 1.1 * lengths[order], "right")
    found, start = [], 0
    while start < len(order):
        found.append(order[start : min(start + size, too_long[start])])
        start += len(found[-1])
    return found


def unsorted(results: list[np.ndarray], batches: list[np.ndarray]) -> np.ndarray:
    """The batches' results, back in the order of the rows."""
    return np.concatenate(results)[np.argsort(np.concatenate(batches))]

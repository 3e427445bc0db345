"""Dividing labelled texts so that no near-duplicate is on both sides. Free of Django."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Mapping, Sequence
from functools import cache
from itertools import chain
from typing import Any

import numpy as np

from corpus.text import loose, number_for

TRAIN, VALIDATION, TEST, NONE = "train", "validation", "test", "none"
HELD_OUT_SHARE = 0.15
# A label with fewer items than these has none to spare.
FEWEST_FOR_TEST, FEWEST_FOR_VALIDATION = 3, 20
# Texts that share this many words and differ by one are copies. Shorter ones can be so by chance.
SHARED_WORDS = 9


def assign(
    texts: Sequence[str], labels: Sequence[str], earlier: Sequence[str], by_model: Sequence[bool]
) -> list[str]:
    """Each row's split in a release. A row keeps the one that it got `earlier`, if any.

    A row without a label is not in this release, and only guards its earlier split. What a model
    chose is no fair test, so those rows neither enter the test split nor shape its mix of labels.
    """
    splits = list(earlier)
    wanted = _still_wanted(labels, earlier, by_model)
    trained = {label for label, split in zip(labels, earlier, strict=True) if split == TRAIN}
    for rows in _near_copies(texts, [row for row, split in enumerate(earlier) if split != NONE]):
        if not (new := [row for row in rows if not earlier[row]]):
            continue
        if taken := {earlier[row] for row in rows} - {""}:
            split = taken.pop() if len(taken) == 1 else NONE
        else:
            own = [labels[row] for row in new]
            fair = not any(by_model[row] for row in new)
            choices = (TEST, VALIDATION) if fair else (VALIDATION,)
            fitting = (choice for choice in choices if _comes_closer(own, wanted[choice]))
            split = next(fitting, TRAIN) if trained.issuperset(own) else TRAIN
        for row in new:
            splits[row] = NONE if split == TEST and by_model[row] else split
            if splits[row] in wanted:
                wanted[split][labels[row]] -= 1
            elif split == TRAIN:
                trained.add(labels[row])
    return splits


def _still_wanted(
    labels: Sequence[str], earlier: Sequence[str], by_model: Sequence[bool]
) -> dict[str, dict[str, float]]:
    """How many more rows of each label the held-out splits should have."""
    everything, have = Counter(labels), Counter(zip(labels, earlier, strict=True))
    fair = Counter(label for label, chosen in zip(labels, by_model, strict=True) if not chosen)
    return {
        split: {
            label: max(HELD_OUT_SHARE * counts[label], 1) * (everything[label] >= fewest)
            - have[label, split]
            for label in everything
        }
        for split, counts, fewest in (
            (TEST, fair, FEWEST_FOR_TEST),
            (VALIDATION, everything, FEWEST_FOR_VALIDATION),
        )
    }


def _comes_closer(labels: Sequence[Hashable], wanted: Mapping[Any, float]) -> bool:
    """Whether taking rows with these labels lessens the squared distance to the wanted counts."""
    counts = {label: labels.count(label) for label in dict.fromkeys(labels)}
    return sum(count * (2 * wanted[label] - count) for label, count in counts.items()) > 0


def _near_copies(texts: Sequence[str], rows: Sequence[int]) -> list[list[int]]:
    """Clusters of rows whose texts are loosely equal or one word apart, shuffled by their texts."""
    equal = defaultdict(list)
    for row in rows:
        equal[loose(texts[row])].append(row)
    keys = sorted(equal, key=number_for)
    parents = list(range(len(keys)))

    def root(place: int) -> int:
        while parents[place] != place:
            parents[place] = parents[parents[place]]
            place = parents[place]
        return place

    for first, second in _one_word_apart(keys):
        low, high = sorted((root(first), root(second)))
        parents[high] = low
    clusters = [equal[key] for key in keys]
    for place, parent in enumerate(parents):
        if parent != place:
            clusters[root(place)] += clusters[place]
    return [cluster for place, cluster in enumerate(clusters) if parents[place] == place]


def _one_word_apart(keys: Sequence[str]) -> Iterator[tuple[int, int]]:
    """Pairs of long texts that hold the same words, but for one added, dropped or replaced.

    A text's mark is the sum of its words' hashes. It is filed under that, and under the sum less
    each word, so such pairs meet under one mark without all pairs being compared.
    """
    sizes = np.array([key.count(" ") + 1 for key in keys], dtype=np.int32)
    long = np.flatnonzero(sizes >= SHARED_WORDS).astype(np.int32)
    sizes, hashed = sizes[long], cache(number_for)
    words = chain.from_iterable(keys[place].split(" ") for place in long.tolist())
    hashes = np.fromiter(map(hashed, words), dtype=np.uint64, count=sizes.sum())
    whole = np.add.reduceat(hashes, sizes.cumsum() - sizes)
    can_spare = np.repeat(sizes > SHARED_WORDS, sizes)
    marks = np.concatenate([whole, (np.repeat(whole, sizes) - hashes)[can_spare]])
    order = marks.argsort()
    marks, owners = marks[order], np.concatenate([long, np.repeat(long, sizes)[can_spare]])[order]
    met = np.flatnonzero((marks[1:] == marks[:-1]) & (owners[1:] != owners[:-1]))
    return zip(owners[met].tolist(), owners[met + 1].tolist(), strict=True)


def hold_out(
    texts: Sequence[str],
    labels: Sequence[Hashable],
    share: float,
    seed: int,
    groups: Sequence[str] | None = None,
) -> list[bool]:
    """Mark about `share` of each label's rows. Rows of one of `groups` also stay together."""
    wanted = {label: share * count for label, count in Counter(labels).items()}
    held = [False] * len(texts)
    for rows in _shuffled_clusters(texts, seed, groups):
        if _comes_closer([labels[row] for row in rows], wanted):
            for row in rows:
                held[row] = True
                wanted[labels[row]] -= 1
    return held


def folds(
    texts: Sequence[str],
    labels: Sequence[Hashable],
    count: int,
    seed: int,
    groups: Sequence[str] | None = None,
) -> list[int]:
    """Each row's fold, from 0 to `count` - 1, with the labels spread evenly."""
    filled: list[Counter[Hashable]] = [Counter() for _ in range(count)]
    numbers = [0] * len(texts)
    for rows in _shuffled_clusters(texts, seed, groups):
        counts = Counter(labels[row] for row in rows)
        crowding = [
            (sum(fold[label] * size for label, size in counts.items()), fold.total())
            for fold in filled
        ]
        emptiest = crowding.index(min(crowding))
        filled[emptiest].update(counts)
        for row in rows:
            numbers[row] = emptiest
    return numbers


def _shuffled_clusters(
    texts: Sequence[str], seed: int, groups: Sequence[str] | None
) -> list[list[int]]:
    """The rows that must stay together, in an order that the seed and the texts alone decide."""
    keys = [loose(text) for text in texts]
    if groups is not None:
        keys = _joined(keys, groups)
    clusters = defaultdict(list)
    for row, key in enumerate(keys):
        clusters[key].append(row)
    return [clusters[key] for key in sorted(clusters, key=lambda key: number_for(f"{seed} {key}"))]


def _joined(keys: Sequence[str], groups: Sequence[str]) -> list[str]:
    """Each row's group, where two groups that share a near-duplicate count as one."""
    parents = {group: group for group in groups}

    def root(group: str) -> str:
        while parents[group] != group:
            parents[group] = parents[parents[group]]
            group = parents[group]
        return group

    first_group: dict[str, str] = {}
    for key, group in zip(keys, groups, strict=True):
        low, high = sorted((root(first_group.setdefault(key, group)), root(group)))
        parents[high] = low
    return [root(group) for group in groups]

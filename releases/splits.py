"""Dividing labelled texts so that no near-duplicate is on both sides. Free of Django."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence

from corpus.text import loose, number_for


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
        counts = Counter(labels[row] for row in rows)
        # True when taking the cluster lessens the squared distance to the wanted counts.
        if sum(count * (2 * wanted[label] - count) for label, count in counts.items()) > 0:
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

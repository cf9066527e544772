"""What Pareto optimisation is measured against: greedy, brute force, and greedy's guarantee."""

import math
from collections.abc import Callable, Iterator
from itertools import chain, combinations

import numpy as np

from evoreel.errors import BadInput
from evoreel.learning.bits import positions
from evoreel.learning.subsets.functions import Selection, SetFunction, size_limit

MAX_ENUMERATED = 10_000_000
LEAST_GAIN = 1e-6  # a ratio of smaller gains is a ratio of rounding errors


def additions(subset: int, n: int) -> list[int]:
    """The subset with each item that it lacks."""
    return [subset | 1 << i for i in range(n) if not subset >> i & 1]


def best_of(f: SetFunction, subsets: list[int]) -> Selection:
    """The first of the subsets with the highest value."""
    values = f.many(subsets)
    return Selection.of(subsets[values.index(max(values))], max(values))


def greedy_path(f: SetFunction, k: int, start: int = 0) -> list[Selection]:
    """Add the item that gains most until there are k: the set after each addition."""
    path = []
    for _ in range(start.bit_count(), size_limit(f, k)):
        path.append(best_of(f, additions(start, f.n)))
        start = path[-1].subset
    return path


def greedy(f: SetFunction, k: int) -> Selection:
    """The best set on greedy's path, which is its last unless some addition gained nothing."""
    return max(greedy_path(f, k), key=lambda selection: selection.value)


def subsets_up_to(items: list[int], k: int, least: int = 0) -> Iterator[int]:
    bits = [1 << item for item in items]
    for size in range(least, k + 1):
        yield from map(sum, combinations(bits, size))


def brute_force(
    f: SetFunction, k: int, allowed: Callable[[int], bool] = lambda subset: True, least: int = 0
) -> Selection:
    """The best allowed set of `least` to k items. It tries all but those with too low a ceiling."""
    _refuse_beyond(_count(f.n, size_limit(f, k)))
    best, bits = None, np.array([1 << item for item in range(f.n)], object)
    for size in range(least, k + 1):
        for items in _combinations(f.n, size):
            hopeful = items[:, ~(f.ceilings(items) <= best.value)] if best else items
            if subsets := list(filter(allowed, bits.take(hopeful).sum(axis=0).tolist())):
                rival = best_of(f, subsets)
                best = rival if not best or rival.value > best.value else best
    if not best:
        raise BadInput("It refuses every set. Allow one at least.", "allowed")
    return best


def _combinations(n: int, size: int) -> Iterator[np.ndarray]:
    """Every set of this size, as items [size, subsets]. Small batches come first, to set a bar."""
    items, left, batch = chain.from_iterable(combinations(range(n), size)), math.comb(n, size), 64
    while count := min(batch, left):
        yield np.fromiter(items, np.intp, count * size).reshape(count, size).T.copy()
        left, batch = left - count, min(4 * batch, 4096)


def joint_gains(f: SetFunction, k: int, within: int | None = None) -> Iterator[tuple[float, float]]:
    """For each group of 2 to k items on top of each base: its gain, and its items' gains summed.

    The bases are the parts of the subset `within`, as greedy's guarantee needs with its own
    answer. By default they are all sets of under k items, as POSS's needs.
    """
    k = size_limit(f, k)
    items, most = (list(range(f.n)), k - 1) if within is None else (positions(within), k)
    _refuse_beyond(_count(len(items), most) * _count(f.n, k))
    for base in subsets_up_to(items, most):
        worth = f(base)
        if worth == -math.inf:
            raise BadInput(
                "The submodularity ratio needs a finite value for every set.", "function"
            )
        others = [i for i in range(f.n) if not base >> i & 1]
        alone = {i: f(base | 1 << i) - worth for i in others}
        groups = list(subsets_up_to(others, k, least=2))
        for group, value in zip(groups, f.many([base | group for group in groups]), strict=True):
            if value - worth > LEAST_GAIN:
                yield value - worth, math.fsum([alone[i] for i in positions(group)])


def submodularity_ratio(f: SetFunction, k: int, within: int | None = None) -> float:
    """The least share of a group's gain that its items show one at a time: 1 if f is submodular."""
    ratios = (alone / together for together, alone in joint_gains(f, k, within))
    return min(1.0, min(ratios, default=1.0))


def guarantee(ratio: float = 1.0) -> float:
    """The share of the optimum that a monotone function's submodularity ratio assures."""
    return 1 - math.exp(-ratio)


def _count(n: int, k: int) -> int:
    """How many subsets have at most k items, or some number past the limit."""
    return sum(math.comb(n, size) for size in range(min(k, 24) + 1))


def _refuse_beyond(count: int) -> None:
    if count > MAX_ENUMERATED:
        raise BadInput(
            f"That means trying over {MAX_ENUMERATED:,} subsets. Lower k, or use fewer items.", "k"
        )

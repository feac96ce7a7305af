"""Finding the variables that vote, and on which side."""

from __future__ import annotations

from itertools import compress

import numpy as np

from dnflearn.base.bisection import Bisection
from dnflearn.base.points import blocks, from_integers, unpack
from dnflearn.base.types import Packed
from dnflearn.certificates.protocol import Sample
from dnflearn.searches.protocol import Steps, Task, ask
from dnflearn.searches.relevance import Relevance

_PAIRS = 12  # Beside the boundary, one missing voter changes about a quarter of the answers.
_SCAN_BITS = 1 << 26  # The flipped points of one request take 8 MiB.


def edge(sample: Sample) -> Steps[Packed]:
    """Return a true point and a false neighbour, from a sample that has both answers."""
    labels, (true, false) = sample.labels, ([sample.labels.argmax()], [sample.labels.argmin()])
    pair = Bisection(sample.points[true], sample.points[false], labels[true], labels[false])
    while len(middle := pair.middles()):
        pair.narrow((yield from ask(middle)))
    return np.concatenate([pair.left, pair.right])


def found_singly(task: Task, relevance: Relevance, near: Packed, least: int = 0) -> Steps[bool]:
    """Bisect for more voters; say False if they are so many that flipping each is cheaper.

    It is given at ``least`` so many queries before it says that.
    """
    left = max((task.n - len(relevance.variables)) // 2, least)

    def go_on(cost: int) -> bool:
        nonlocal left
        left -= cost
        return left >= 0

    yield from relevance.search(_PAIRS, go_on, near)
    return left >= 0


def sides(task: Task, ends: Packed, variables: list[int]) -> Steps[tuple[dict[int, int], Sample]]:
    """Return +1 or -1 for each variable whose flip, at an end of an edge, changes the answer.

    In a majority, that is every voter. The sample has the ends, and the flips that changed them.
    """
    signs: dict[int, int] = {}
    bits, points, labels = unpack(ends, task.n), [ends], [True, False]
    for end, value in enumerate((True, False)):
        rest = [i for i in variables if i not in signs]
        for block in blocks(len(rest), _SCAN_BITS // task.n):
            flips = ends[end] ^ from_integers((1 << i for i in rest[block]), task.n)
            changed = (yield from ask(flips)) != value
            signs |= {i: 1 if bits[end, i] == value else -1 for i in compress(rest[block], changed)}
            points.append(flips[changed])
            labels += [not value] * len(points[-1])
    return signs, Sample(np.concatenate(points), np.array(labels))

"""Spectra read from a decision diagram, node by node.

If a node tests x and has the subfunctions f0 and f1, then for S without x its coefficients are
``(f0^(S) + f1^(S)) / 2`` at S and ``(f0^(S) - f1^(S)) / 2`` at S + x.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from math import ceil
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

from dnflearn.counting.work import ENTRY_BYTES, STEP, Work

if TYPE_CHECKING:
    from oxidd.bcdd import BCDDFunction

    from dnflearn.counting.spaces import Space

_Parents: TypeAlias = Mapping[int, list[tuple[int, int]]]


class Node(NamedTuple):
    """A test of the variable ``bit``, with the places of its children in a list."""

    level: int
    bit: int
    low: int
    high: int


def flatten(space: Space[BCDDFunction], root: BCDDFunction) -> list[Node]:
    """List a non-constant diagram: false, true, then each node after its children."""
    nodes = [Node(len(space.order), 0, i, i) for i in range(2)]
    place, stack = {space.false: 0, space.true: 1}, [root]
    while stack:
        space.work.spend(4 * STEP)
        top = stack.pop()
        children, level = top.cofactors(), top.node_level()
        if top in place or children is None or level is None:
            continue
        if missing := [child for child in children if child not in place]:
            stack += [top, *missing]
            continue
        high, low = (place[child] for child in children)
        bit = 1 << space.order[level]
        place[top] = len(nodes)
        nodes.append(Node(level, bit, low, high))
    return nodes


def heavy(nodes: Sequence[Node], at_least: Fraction, work: Work) -> dict[int, Fraction]:
    """Return the root's non-zero coefficients of magnitude ``at_least`` or more, by mask.

    Frequencies grow from the last variable up, each with its coefficients in the nodes at which
    a random walk can cross the current level. Their mean magnitude bounds every extension.
    """
    scale = 1 << nodes[0].level
    least = max(1, ceil(at_least * scale**2))
    live, held = {0: {0: scale, 1: -scale}}, 0
    for bit, parents, crossing in _cuts(nodes):
        grown, size = {}, 0
        for mask, below in live.items():
            work.spend(STEP * (4 + 2 * len(below)))
            for key, values in zip((mask, mask | bit), _up(below, parents, crossing), strict=True):
                if sum(crossing[i] * abs(value) for i, value in values.items()) >= least:
                    grown[key] = values
                    size += (more := (2 + len(values)) * (ENTRY_BYTES + nodes[0].level // 8))
                    work.hold(more)
        work.hold(-held)
        live, held = grown, size
    return {mask: Fraction(values[len(nodes) - 1], scale) for mask, values in live.items()}


def _cuts(nodes: Sequence[Node]) -> Iterator[tuple[int, _Parents, dict[int, int]]]:
    """Yield from the lowest level up: its variable, its edges, and the walks' scaled masses."""
    mass = [0] * (len(nodes) - 1) + [1 << nodes[0].level]
    levels = defaultdict(list)
    for i in reversed(range(2, len(nodes))):
        levels[nodes[i].level].append(i)
        mass[nodes[i].low] += mass[i] // 2
        mass[nodes[i].high] += mass[i] // 2
    crossing = {0: mass[0], 1: mass[1]}
    for level in sorted(levels, reverse=True):
        parents = defaultdict(list)
        for i in levels[level]:
            crossing[i] = mass[i]
            for child, sign in ((nodes[i].low, 1), (nodes[i].high, -1)):
                parents[child].append((i, sign))
                crossing[child] -= mass[i] // 2
                if not crossing[child]:
                    del crossing[child]
        yield nodes[levels[level][0]].bit, parents, crossing


def _up(
    below: dict[int, int], parents: _Parents, crossing: dict[int, int]
) -> tuple[dict[int, int], dict[int, int]]:
    """Return the coefficients one level up, without and with that level's variable."""
    without = {i: value for i, value in below.items() if i in crossing}
    within: dict[int, int] = {}
    for child in below.keys() & parents.keys():
        half = below[child] // 2
        for i, sign in parents[child]:
            without[i] = without.get(i, 0) + half
            within[i] = within.get(i, 0) + sign * half
    return without, {i: value for i, value in within.items() if value}


def weight_by_degree(nodes: Sequence[Node], work: Work) -> list[Fraction]:
    """Return the coefficients in z of the sum of ``f^(S)^2 z^|S|``.

    That sum is ``E[f(x) f(y)]`` when each ``y_i`` equals ``x_i`` with probability ``(1 + z) / 2``,
    so two walks go down the diagram together. A polynomial is kept as its value at a large z.
    """
    levels = nodes[0].level
    digit, root = 2 * levels + 1, len(nodes) - 1
    waiting: dict[int, Counter[tuple[int, int]]] = defaultdict(Counter)
    waiting[nodes[root].level][root, root] = 4**levels
    for level in range(levels):
        pairs, size = waiting.pop(level, Counter()), digit * (level + 2) // 8
        work.spend(len(pairs) * (8 * STEP + size // 32))
        work.hold(held := 4 * len(pairs) * (ENTRY_BYTES + size))
        for pair, mass in pairs.items():
            (u0, u1), (v0, v1) = (
                (nodes[i].low, nodes[i].high) if nodes[i].level == level else (i, i) for i in pair
            )
            same, other = (mass + (mass << digit)) >> 2, (mass - (mass << digit)) >> 2
            for u, v, share in ((u0, v0, same), (u1, v1, same), (u0, v1, other), (u1, v0, other)):
                waiting[min(nodes[u].level, nodes[v].level)][min(u, v), max(u, v)] += share
        work.hold(-held)
    ends = waiting[levels]
    return digits(ends[0, 0] + ends[1, 1] - ends[0, 1], levels)


def digits(value: int, degree: int) -> list[Fraction]:
    """Return weights from ``4 ** degree`` times their polynomial at ``z = 2 * 4 ** degree``."""
    weights = []
    for _ in range(degree + 1):
        weights.append(Fraction(value & (2 * 4**degree - 1), 4**degree))
        value >>= 2 * degree + 1
    return weights

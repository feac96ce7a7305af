"""The order of the variables in which many small truth tables have the fewest nodes in all."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from dnflearn.base.types import Booleans, Indices

SIDE = 5
"""The variables of a table. Four are too few to hold two interleaved parts and what joins them."""

_STARTS = 6  # About half of all starts end in an order that is twice as costly as the best.
_MOST_SWEEPS = 8  # Orders settle in three or four.
_NEIGHBOURS = np.arange(2**SIDE)[:, None] ^ 1 << np.arange(SIDE)[::-1]
_OTHER_AXES = np.array([np.delete(np.arange(SIDE), axis) for axis in range(SIDE)])


def mattering(values: Booleans) -> Booleans:
    """Say for each table, corner and axis whether a step along the axis changes the value."""
    changes: Booleans = values[:, :, None] != values[:, _NEIGHBOURS]
    return changes


def best_order(
    variables: Indices, values: Booleans, first: Sequence[int], rng: np.random.Generator
) -> list[int]:
    """Return an order for tables with these rows of variables and values. Ties go to ``first``."""
    tables, known = _Tables(variables, values), np.unique(variables).tolist()
    starts = [list(dict.fromkeys([*first, *known]))]
    starts += [rng.permutation(starts[0]).tolist() for _ in range(_STARTS - 1)]
    return min(map(tables.improved, starts), key=tables.size) if known else starts[0]


class _Tables:
    def __init__(self, variables: Indices, values: Booleans) -> None:
        self._variables, self._widths = variables, _widths(values)
        self._places = {v: np.nonzero(variables == v) for v in np.unique(variables).tolist()}

    def size(self, order: list[int]) -> int:
        """Return the nodes of all the tables in an order."""
        axes = _levels(order)[self._variables].argsort()
        above = np.cumsum(1 << axes, axis=1) - (1 << axes)
        return int(self._widths[np.arange(len(axes))[:, None], above, axes].sum())

    def improved(self, start: list[int]) -> list[int]:
        """Move each variable in turn to its best place in an order, until none moves."""
        order = list(start)
        for _ in range(_MOST_SWEEPS):
            before = list(order)
            for variable in self._places:
                old = order.index(variable)
                order.remove(variable)
                sizes = self._sizes(variable, order)
                best = np.flatnonzero(sizes == sizes.min())
                order.insert(best[abs(best - old).argmin()], variable)
            if order == before:
                break
        return order

    def _sizes(self, variable: int, others: list[int]) -> Indices:
        """Return the nodes, less a constant, for each place of a variable among the others."""
        rows, own = (column[:, None] for column in self._places[variable])
        axes = _OTHER_AXES[own[:, 0]]
        keys = np.sort(_levels(others)[self._variables[rows, axes]] * SIDE + axes)
        levels, axes = np.divmod(keys, SIDE)
        above, widths = np.cumsum(1 << axes, axis=1) - (1 << axes), self._widths
        after = widths[rows, above, axes] + widths[rows, above | 1 << axes, own]
        before = widths[rows, above, own] + widths[rows, above | 1 << own, axes]
        steps = np.bincount(levels.ravel() + 1, (after - before).ravel(), len(others) + 1)
        return steps.cumsum().astype(np.intp)


def _levels(order: list[int]) -> Indices:
    levels = np.zeros(max(order) + 1, np.intp)
    levels[order] = range(len(order))
    return levels


def _widths(values: Booleans) -> Indices:
    """Return the nodes on a level of each table, by the mask of the axes above it and its own."""
    _, first, copies = np.unique(_as_numbers(values), return_index=True, return_inverse=True)
    cubes = values[first].reshape(-1, *[2] * SIDE)
    widths = np.zeros((len(cubes), 2**SIDE, SIDE), np.int8)
    for above, axis in np.ndindex(2**SIDE, SIDE):
        if not above >> axis & 1:
            axes = sorted(range(SIDE), key=lambda other: (not above >> other & 1, other != axis))
            shape = len(cubes), 2 ** above.bit_count(), 2, 2 ** (SIDE - above.bit_count() - 1)
            low, high = _as_numbers(cubes.transpose(0, *np.add(axes, 1)).reshape(shape)).T
            nodes = np.sort(np.where(low != high, low << 2**SIDE // 2 | high, 0), axis=0)
            widths[:, above, axis] = np.count_nonzero(np.diff(nodes, axis=0, prepend=0), axis=0)
    return widths[copies]


def _as_numbers(bits: Booleans) -> Indices:
    numbers: Indices = bits @ (1 << np.arange(bits.shape[-1]))
    return numbers

"""An order of the variables, judged on small truth tables cut from the target itself.

Sifting a half-learned diagram mostly confirms its order, since its mistakes are those that the
order made cheap. A table of a few variables, with the others fixed, has no such bias, and its
diagram's cost is known in every order. The order chosen is the one that suits all the tables best.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np

from dnflearn.base.points import from_integers, to_integers
from dnflearn.base.types import Booleans, Floats, Indices, Packed
from dnflearn.searches.diagram.sifting import MASS_POWER
from dnflearn.searches.protocol import Steps, ask

SIDE = 5
"""The variables of a table. Four are too few to hold two interleaved parts and what joins them."""

_TABLES_EACH = 6  # For each variable in a pass; they then cost about twice what choosing them does.
_RARE, _STRAY = 0.02, 0.1  # These keep every variable's chance to be chosen above 0 and in bounds.
_TELLING = 3  # A table in which fewer variables matter says next to nothing about their order.
_MOST_BOUGHT = 2  # Times the tables wanted, in case few of them tell.
_MOST_SWEEPS = 8  # Orders settle in three or four.
_CORNERS = np.array(list(product((0, 1), repeat=SIDE)), np.uint64)
_NEIGHBOURS = np.arange(2**SIDE)[:, None] ^ 1 << np.arange(SIDE)[::-1]
_INSERTIONS = np.array([np.insert(np.arange(SIDE - 1), i, SIDE - 1) for i in range(SIDE)])


@dataclass(frozen=True)
class Batch:
    """Tables to ask about: a row of ``variables`` and a row of ``corners`` for each."""

    variables: Indices
    corners: Packed


class Survey:
    """One output's tables. The ``batches`` are shared, since a query answers for every output."""

    def __init__(self, n: int, rng: np.random.Generator, batches: list[Batch]) -> None:
        self._n, self._rng, self._batches, self._read = n, rng, batches, 0
        self._variables = np.zeros((0, SIDE), np.intp)
        self._costs = np.zeros((0, 2**SIDE, SIDE))

    def reach(self, pivots: Mapping[int, int], tables: int) -> Steps[None]:
        """Gather about so many telling tables. A pivot is a point at which its variable matters."""
        pivots, bought = dict(pivots), 0
        while len(self._costs) < tables and bought < tables * _MOST_BOUGHT:
            if self._read == len(self._batches):
                self._batches.append((yield from self._batch(pivots)))
                bought += len(self._batches[-1].variables)
            batch, self._read = self._batches[self._read], self._read + 1
            rows = np.isin(batch.variables, list(pivots)).sum(axis=1) >= _TELLING
            if rows.any():
                pivots |= yield from self._add(batch.variables[rows], batch.corners[rows], pivots)

    def _batch(self, pivots: Mapping[int, int]) -> Steps[Batch]:
        points = from_integers(pivots.values(), self._n)
        flips = from_integers([1 << variable for variable in pivots], self._n)
        chosen = self._companions((yield from self._involved(points, flips)))
        moves = (_CORNERS[:, :, None] * flips[chosen][:, None]).sum(axis=2, dtype=np.uint64)
        return Batch(np.array(list(pivots))[chosen], points[chosen[:, :1]] ^ moves)

    def _add(
        self, variables: Indices, corners: Packed, known: Mapping[int, int]
    ) -> Steps[dict[int, int]]:
        """Read some tables, keep those that tell, and return new pivots from them."""
        tables = (yield from ask(corners.reshape(-1, corners.shape[2]))).reshape(len(corners), -1)
        matters = tables[:, :, None] != tables[:, _NEIGHBOURS]
        matters &= np.isin(variables, list(known))[:, None]
        kept = matters.any(axis=1).sum(axis=1) >= _TELLING
        self._variables = np.concatenate([self._variables, variables[kept]])
        self._costs = np.concatenate([self._costs, _costs(tables)[kept]])
        table, corner, axis = self._rng.permutation(np.argwhere(matters)).T
        found, first = np.unique(variables[table, axis], return_index=True)
        points = to_integers(corners[table[first], corner[first]])
        return dict(zip(found.tolist(), points, strict=True))

    def _involved(self, points: Packed, flips: Packed) -> Steps[Booleans]:
        """Say for each pivot which variables change the answer, on either side of its own."""
        moved = points[:, None] ^ flips
        sides = np.stack([moved, moved ^ flips[:, None]]).reshape(-1, points.shape[1])
        near, far = (yield from ask(sides)).reshape(2, len(points), len(points))
        involved: Booleans = (near == near.diagonal()[:, None]) | (far != far.diagonal()[:, None])
        return involved

    def _companions(self, involved: Booleans) -> Indices:
        """Draw the variables of each table: a pivot, and mostly those that few others involve."""
        weights = involved / (involved.mean(axis=0) + _RARE) + _STRAY
        np.fill_diagonal(weights, np.inf)
        weights = weights.repeat(_TABLES_EACH, axis=0)
        ranks: Indices = (self._rng.exponential(size=weights.shape) / weights).argsort(stable=True)
        return ranks[:, :SIDE]

    def improved(self, start: Sequence[int]) -> list[int]:
        """Move each variable in turn to its best place in an order, until none moves."""
        order = list(start)
        for _ in range(_MOST_SWEEPS):
            before = list(order)
            for variable in before:
                old = order.index(variable)
                order.remove(variable)
                costs = self._place_costs(variable, order)
                best = np.flatnonzero(np.isclose(costs, costs.min()))
                order.insert(best[abs(best - old).argmin()], variable)
            if order == before:
                break
        return order

    def _place_costs(self, variable: int, others: list[int]) -> Floats:
        """Return the tables' cost, less a constant, for each place of a variable among the rest."""
        rows = np.flatnonzero((self._variables == variable).any(axis=1))
        level = np.full(self._n, len(others) - 1)  # Any that this output lacks is at the bottom.
        level[[*others, variable]] = range(len(others) + 1)
        levels = level[self._variables[rows]]
        axes = levels.argsort(stable=True)[:, _INSERTIONS]
        fixed = np.cumsum(1 << axes, axis=2) - (1 << axes)
        steps = np.diff(self._costs[rows[:, None, None], fixed, axes].sum(axis=2))
        passed = np.sort(levels)[:, :-1] + 1
        return np.bincount(passed.ravel(), steps.ravel(), len(others) + 1).cumsum(dtype=np.float64)


def _costs(tables: Booleans) -> Floats:
    """Return the cost of a level of each table, by the mask of the axes above it and its own."""
    cubes, costs = tables.reshape(-1, *[2] * SIDE), np.zeros((len(tables), 2**SIDE, SIDE))
    for fixed in range(2**SIDE - 1):
        axes = sorted(range(SIDE), key=lambda axis: not fixed >> axis & 1)
        count = fixed.bit_count()
        parts = cubes.transpose(0, *np.add(axes, 1)).reshape(len(tables), 2**count, -1)
        keys = parts @ (1 << np.arange(parts.shape[2]))
        copies = (keys[:, :, None] == keys[:, None]).sum(axis=2)
        shares = (copies / 2**count) ** MASS_POWER / copies
        for i, axis in enumerate(axes[count:]):
            halves = parts.reshape(len(tables), 2**count, 2**i, 2, -1)
            reads = (halves[:, :, :, 0] != halves[:, :, :, 1]).any(axis=(2, 3))
            costs[:, fixed, axis] = (shares * reads).sum(axis=1)
    return costs

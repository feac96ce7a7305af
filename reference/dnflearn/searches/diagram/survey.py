"""An order of the variables, judged on small truth tables cut from the target itself.

Sifting a half-learned diagram mostly confirms its order, since its mistakes are those that the
order made cheap. A table of a few variables, with the others fixed, has no such bias, and its
diagram's size is known in every order. The order chosen is the one that suits all the tables best.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Mapping
from itertools import product

import numpy as np
from numpy.typing import NDArray

from dnflearn.base.points import from_integers, to_integers
from dnflearn.base.types import Booleans, Indices, Packed
from dnflearn.searches.diagram.tables import SIDE, best_order, mattering
from dnflearn.searches.protocol import Ask, Steps, ask

_TABLES_EACH = 6  # For each variable in a pass; they then cost about twice what choosing them does.
_RARE, _STRAY = 0.02, 0.1  # These keep every variable's chance to be chosen above 0 and in bounds.
_STIRRED = 0.1  # Of the variables that are idle at a pivot. Unstirred, its tables are too alike.
_TELLING = 3  # A table in which fewer variables matter says next to nothing about their order.
_MOST_BOUGHT = 2  # Times the tables wanted, in case few of them tell.
_KEPT_OUTPUTS = 6  # For a table that is bought, on average. More would crowd out its buyer's.
_MOST_TABLES = 1 << 15  # For all outputs together. Finding their order takes a few seconds.
_NEWS = 0.2  # A smaller share of new tables hardly changes the order.
_CORNERS = np.array(list(product((0, 1), repeat=SIDE)), np.uint64)
_TABLE = np.dtype([("output", np.intp), ("variables", np.intp, SIDE), ("values", bool, 2**SIDE)])


class Survey:
    """The latest tables of every output. A query answers for all, so each serves the others."""

    def __init__(self, n: int, rng: np.random.Generator) -> None:
        self._n, self._rng = n, rng
        self._tables = np.zeros(0, _TABLE)
        self._seen: Counter[int] = Counter()
        self._common: list[int] = []
        self._unjudged = 0

    def common_order(self, output: int, pivots: Mapping[int, int], count: int) -> Steps[list[int]]:
        """Return the order that suits all outputs, once this one has had so many tables.

        A pivot is a point at which its variable matters to the output.
        """
        yield from self._gather(output, pivots, count, lambda: self._seen[output])
        if self._unjudged > _NEWS * len(self._tables):
            self._common, self._unjudged = self._best_order(self._tables), 0
        return self._common

    def own_order(self, output: int, pivots: Mapping[int, int], count: int) -> Steps[list[int]]:
        """Return the order that suits so many tables of one output."""
        yield from self._gather(output, pivots, count, lambda: len(self._own(output)))
        return self._best_order(self._own(output))

    def _own(self, output: int) -> NDArray[np.void]:
        own: NDArray[np.void] = self._tables[self._tables["output"] == output]
        return own

    def _best_order(self, tables: NDArray[np.void]) -> list[int]:
        return best_order(tables["variables"], tables["values"], self._common, self._rng)

    def _gather(
        self, output: int, pivots: Mapping[int, int], count: int, had: Callable[[], int]
    ) -> Steps[None]:
        pivots, bought = dict(pivots), 0
        while bought < count * _MOST_BOUGHT and had() < count:
            variables, corners = yield from self._choose(pivots)
            sample = yield Ask(corners.reshape(-1, corners.shape[2]), all_outputs=True)
            values = sample.labels.T.reshape(-1, *corners.shape[:2])
            self._keep(output, variables, values)
            pivots |= self._pivots(variables, corners, values[output])
            bought += len(variables)

    def _choose(self, pivots: Mapping[int, int]) -> Steps[tuple[Indices, Packed]]:
        """Return the variables and the points of some tables around each pivot."""
        points = from_integers(pivots.values(), self._n)
        flips = from_integers([1 << variable for variable in pivots], self._n)
        involved = (yield from _involved(points, flips)).repeat(_TABLES_EACH, axis=0)
        weights = involved / (involved.mean(axis=0) + _RARE) + _STRAY
        waits = self._rng.exponential(size=weights.shape) / weights
        waits[np.eye(len(points), dtype=bool).repeat(_TABLES_EACH, axis=0)] = -1
        chosen = waits.argsort()[:, :SIDE]  # The pivot, and mostly those that few others involve.
        stirred = ~involved & (self._rng.random(involved.shape) < _STIRRED)
        centres = points[chosen[:, 0]] ^ stirred @ flips
        return np.array(list(pivots))[chosen], centres[:, None] ^ _CORNERS @ flips[chosen]

    def _keep(self, buyer: int, variables: Indices, values: Booleans) -> None:
        telling = [mattering(tables).any(axis=1).sum(axis=1) >= _TELLING for tables in values]
        found = self._rng.permutation(np.argwhere(telling))
        self._seen.update(found[:, 0].tolist())
        own_first = np.argsort(found[:, 0] != buyer, stable=True)
        outputs, rows = found[own_first[: _KEPT_OUTPUTS * len(variables)]].T
        new = np.rec.fromarrays([outputs, variables[rows], values[outputs, rows]], _TABLE)
        self._tables = np.concatenate([self._tables, new])[-_MOST_TABLES:]
        self._unjudged += len(new)

    def _pivots(self, variables: Indices, corners: Packed, values: Booleans) -> dict[int, int]:
        """Return a random corner at which it matters, for each variable that has one."""
        table, corner, axis = self._rng.permutation(np.argwhere(mattering(values))).T
        found, first = np.unique(variables[table, axis], return_index=True)
        points = to_integers(corners[table[first], corner[first]])
        return dict(zip(found.tolist(), points, strict=True))


def _involved(points: Packed, flips: Packed) -> Steps[Booleans]:
    """Say for each pivot which variables change the answer, on either side of its own."""
    moved = points[:, None] ^ flips
    sides = np.stack([moved, moved ^ flips[:, None]]).reshape(-1, points.shape[1])
    near, far = (yield from ask(sides)).reshape(2, len(points), len(points))
    # On each side, the diagonal has the answer that flipping the pivot's own variable gives.
    involved: Booleans = (near == near.diagonal()[:, None]) | (far == far.diagonal()[:, None])
    return involved

"""Axes: a column cut into bins, so that each condition on it keeps the first bins or the rest.

Bins come from the given rows alone. A value that they lack changes nothing that is fitted.
"""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dnflearn.base.types import Indices, Packed
from dnflearn.inputs.box import Side, Span
from dnflearn.inputs.categories import Category
from dnflearn.inputs.features import Feature
from dnflearn.inputs.numbers import MISSING

_BINS = 256  # With 32, a map's coordinates are too coarse to choose the right rules.


class Cut(NamedTuple):
    """One condition: a single threshold or a set of categories.

    ``extra`` is the information, in nats, of the categories that it names.
    """

    feature: int
    side: Side
    extra: float = 0


@dataclass(frozen=True)
class NumberAxis:
    """Bin i ends at the code ``ends[i]``. Any missing values lie below or above the rest."""

    feature: int
    bins: NDArray[np.uint16]
    ends: list[int]
    missing_below: bool = False
    missing_above: bool = False

    @property
    def size(self) -> int:
        """The number of bins."""
        return len(self.ends)

    def cut(self, order: Indices, count: int, *, first: bool) -> Cut:
        """Return the condition that keeps the first ``count`` bins, or the rest."""
        end = self.ends[count - 1]
        if first:
            return Cut(self.feature, Span(0, end, self.missing_below))
        return Cut(self.feature, Span(end + 1, self.ends[-1], self.missing_above))


@dataclass(frozen=True)
class CategoryAxis:
    """A bin for each of ``codes``, and unless it is a flag, a last one for all other values."""

    feature: int
    bins: NDArray[np.uint16]
    codes: Packed
    values: int
    size: int

    def cut(self, order: Indices, count: int, *, first: bool) -> Cut:
        """Return the condition that keeps the first ``count`` bins of an order, or the rest."""
        kept, dropped = (order[:count], order[count:])[:: 1 if first else -1]
        if len(self.codes) not in kept:
            return Cut(self.feature, frozenset(self.codes[kept].tolist()), self._extra(kept))
        side = frozenset(range(self.values)) - frozenset(self.codes[dropped].tolist())
        return Cut(self.feature, side, self._extra(dropped))

    def _extra(self, named: Indices) -> float:
        return len(named) * math.log(self.size - 1)


Axis = NumberAxis | CategoryAxis


def axes_of(j: int, feature: Feature, column: Packed) -> Iterator[Axis]:
    """Yield a column's axes: two if a number is ever missing, and none if it never varies."""
    if column.min() == column.max():
        return
    if not isinstance(feature, Category):
        yield from _number_axes(j, feature.count - 1, column)
    elif feature.is_flag:
        yield CategoryAxis(j, column.astype(np.uint16), np.arange(2, dtype=np.uint64), 2, 2)
    else:
        seen, counts = np.unique(column, return_counts=True)
        common = seen[np.argsort(-counts, kind="stable")[:_BINS]]
        place = np.full(feature.count, len(common), np.uint16)
        place[common] = np.arange(len(common))
        yield CategoryAxis(j, place[column], common, feature.count, len(common) + 1)


def _number_axes(j: int, top: int, column: Packed) -> Iterator[NumberAxis]:
    absent = column == MISSING
    values = np.sort(column[~absent])
    edges = np.unique(values)
    if len(edges) > _BINS:
        edges = np.unique(values[np.linspace(0, len(values) - 1, _BINS).astype(np.intp)])
    bins, ends = np.searchsorted(edges, column).astype(np.uint16), [*edges[:-1].tolist(), top]
    if not absent.any():
        yield NumberAxis(j, bins, ends)
        return
    yield NumberAxis(j, bins, [*ends, top], missing_above=True)
    yield NumberAxis(j, np.where(absent, 0, bins + 1), [-1, *ends], missing_below=True)

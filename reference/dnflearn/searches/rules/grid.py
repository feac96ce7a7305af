"""Labelled rows in bins. One histogram scores every condition that a rule could take next."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache, partial

import numpy as np

from dnflearn.base.types import Booleans, Floats, Indices, Packed
from dnflearn.inputs.box import allows
from dnflearn.inputs.features import Features
from dnflearn.searches.rules.axes import CategoryAxis, Cut, axes_of

_CALL_WORK = 30_000  # The fixed cost of a histogram, in the cells that take as long to count.
_CACHED_CUTS = 512  # All those in use, and those that keep coming back.


@dataclass(frozen=True)
class Choices:
    """The true and false rows that each condition keeps of some set.

    Condition i keeps the bins of its axis up to place i of ``order``. The second half of the
    conditions are the complements of the first. ``extra`` is as in `Cut`.
    """

    true: Indices
    false: Indices
    order: Indices
    extra: Floats


def _meeting(codes: Packed, cut: Cut) -> Booleans:
    return allows(cut.side, codes[:, cut.feature])


class Grid:
    """The rows, the true ones first. ``work`` counts the cells read, as a clock that repeats."""

    def __init__(self, features: Features, codes: Packed, labels: Booleans) -> None:
        rows = np.argsort(~labels, kind="stable")
        self.features, self.codes = features, np.asfortranarray(codes[rows])
        self.size, self.positives, self.work = len(rows), int(labels.sum()), 0
        self._axes = [a for j, f in enumerate(features) for a in axes_of(j, f, self.codes[:, j])]
        sizes = np.array([axis.size for axis in self._axes], np.intp)
        self.bins, self._starts = int(sizes.sum()), np.cumsum(sizes) - sizes
        self._axis = np.repeat(np.arange(len(sizes)), sizes)
        self._cells = np.empty((self.size, len(sizes)), np.min_scalar_type(self.bins))
        for a, axis in enumerate(self._axes):
            self._cells[:, a] = axis.bins + self._starts[a]
        unordered = [isinstance(axis, CategoryAxis) and axis.size > 2 for axis in self._axes]
        self._unordered = np.flatnonzero(np.repeat(unordered, sizes))
        self._ends = self._starts + sizes - 1
        self.rows = lru_cache(_CACHED_CUTS)(partial(_meeting, self.codes))

    @staticmethod
    def nbytes(rows: int, columns: int) -> int:
        """Return the most that a grid takes: a code and two pairs of bins a cell, and its cache."""
        return rows * (16 * columns + _CACHED_CUTS)

    def inside(self, rule: Iterable[Cut], among: Booleans | None = None) -> Booleans:
        """Say which rows meet every condition."""
        result = np.ones(self.size, np.bool_) if among is None else among.copy()
        for cut in rule:
            result &= self.rows(cut)
        return result

    def count(self, rows: Booleans) -> tuple[int, int]:
        """Return how many of some rows are true, and how many false."""
        split = self.positives
        return int(np.count_nonzero(rows[:split])), int(np.count_nonzero(rows[split:]))

    def gain(self, rows: Booleans) -> int:
        """Return the mistakes that are saved by calling some rows true."""
        true, false = self.count(rows)
        return true - false

    def choices(self, rows: Booleans) -> Choices:
        """Count what each condition keeps of some rows."""
        listed = np.flatnonzero(rows)
        parts = np.split(listed, [np.searchsorted(listed, self.positives)])
        self.work += len(listed) * len(self._axes) + _CALL_WORK + 4 * self.bins
        true, false = (
            np.bincount(self._cells.take(part, axis=0).ravel(), minlength=self.bins)
            for part in parts
        )
        order, extra = self._ordered(true, false)
        true, false = (
            self._kept(true[order], len(parts[0])),
            self._kept(false[order], len(parts[1])),
        )
        return Choices(true, false, order, np.concatenate([extra, extra]))

    def _kept(self, histogram: Indices, total: int) -> Indices:
        first = np.cumsum(histogram) - total * self._axis
        return np.concatenate([first, total - first])

    def _ordered(self, true: Indices, false: Indices) -> tuple[Indices, Floats]:
        """Sort categories by their share of true rows, since the best set is then a prefix."""
        order, extra, bins = np.arange(self.bins), np.zeros(self.bins), self._unordered
        if len(bins):
            axis = self._axis[bins]
            share = (true[bins] + 0.5) / (true[bins] + false[bins] + 1)
            order[bins] = bins[np.argsort(axis - share, kind="stable")]
            # The part that is named is the one without the last bin, which holds all other values.
            past_others = np.argsort(order)[self._ends[axis]] <= bins
            extra[bins] = np.where(
                past_others, self._ends[axis] - bins, bins - self._starts[axis] + 1
            )
            extra[bins] *= np.log((self._ends - self._starts)[axis])
        extra[self._ends] = np.inf  # These keep everything or nothing.
        return order, extra

    def keeping(self, row: int, choices: Choices) -> Booleans:
        """Say which conditions a row meets."""
        place = np.argsort(choices.order)[self._cells[row]]
        first = place[self._axis] <= np.arange(self.bins)
        return np.concatenate([first, ~first])

    def cut(self, choices: Choices, index: int) -> Cut:
        """Return one of the conditions."""
        second, place = divmod(index, self.bins)
        a = int(self._axis[place])
        start = self._starts[a]
        order = choices.order[start : self._ends[a] + 1] - start
        return self._axes[a].cut(order, int(place - start) + 1, first=not second)

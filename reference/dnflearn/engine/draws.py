"""Random points that all the searches of all outputs read, in the same order."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dnflearn.base.types import Packed
from dnflearn.inputs.distribution import Distribution
from dnflearn.oracle.queries import Queries

_KEPT_BYTES = 1 << 22  # Past 4 MiB the batches are so large that drawing them again costs little.


class SharedDraws:
    """The first draws with their answers, so that each is made and looked up only once."""

    def __init__(
        self, queries: Queries[Any], distribution: Distribution, rng: np.random.Generator
    ) -> None:
        oracle, self._distribution, self._rng = queries.oracle, distribution, rng
        row = 8 * oracle.space.words + np.dtype(oracle.dtype).itemsize * oracle.outputs
        self._room = _KEPT_BYTES // row
        self._points = np.empty((0, oracle.space.words), np.uint64)
        self._answers = np.empty((0, oracle.outputs), oracle.dtype)
        self._read: Counter[Hashable] = Counter()
        self._kept = self._wanted = 0

    def book(self, reader: Hashable, count: int) -> slice | None:
        """Return the places of a reader's next draws, or None if there is no room for them."""
        start = self._read[reader]
        stop = self._read[reader] = start + count
        if stop > self._room:
            return None
        self._wanted = max(self._wanted, stop)
        return slice(start, stop)

    def missing(self) -> Packed:
        """Draw the points that are booked and new."""
        return self._distribution.draw(self._rng, self._wanted - self._kept)

    def keep(self, points: Packed, answers: NDArray[Any]) -> None:
        """Take the answers at the missing points."""
        if self._wanted > len(self._points):
            size = min(2 * self._wanted, self._room)
            self._points = np.resize(self._points, (size, points.shape[1]))
            self._answers = np.resize(self._answers, (size, answers.shape[1]))
        new = slice(self._kept, self._wanted)
        self._points[new], self._answers[new], self._kept = points, answers, self._wanted

    def at(self, places: slice) -> tuple[Packed, NDArray[Any]]:
        """Return kept points and their answers, which must not be changed."""
        return self._points[places], self._answers[places]

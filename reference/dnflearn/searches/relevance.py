"""The search for the variables that a target depends on (BJT 5.4), in batches."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Generic

import numpy as np
from numpy.typing import NDArray

from dnflearn.base.bisection import bisect
from dnflearn.base.points import from_integers, random_points, to_mask
from dnflearn.base.types import Packed
from dnflearn.oracle.oracle import Answer
from dnflearn.oracle.probe import Probe

_FEWEST_WITNESSES = 8
_WORKING_BITS = 1 << 24


class Relevance(Generic[Answer]):
    """A growing list of variables, each of which was seen to change the answer.

    Where BJT compare f(x, y) with f(x, 0), this compares it with f(x, y') for a random y', so
    what is left out matters little on average and not just at one setting. A variable costs
    about ``log2 n`` queries. Gaps of at most ``tolerance`` between real answers are ignored.
    """

    def __init__(
        self, probe: Probe[Answer], rng: np.random.Generator, tolerance: float = 0.0
    ) -> None:
        self.variables: list[int] = []
        self._probe: Probe[Answer] = probe
        self._rng = rng
        self._tolerance = tolerance

    def search(self, pairs: int) -> None:
        """Add variables until ``pairs`` random pairs in a row show no other that matters.

        If the others change the answer with probability p, a run of pairs misses that with
        probability ``(1 - p) ** pairs``. Call again with more pairs to find weaker variables.
        """
        for _ in self.steps(pairs):
            pass

    def steps(self, pairs: int, suspects: Packed | None = None) -> Iterator[int]:
        """Do `search`, pausing before each purchase with a bound on its queries.

        Any ``suspects`` are the left sides of the pairs. A variable of small influence shows far
        sooner at the points that a hypothesis without it gets wrong than at random ones.
        """
        n = self._probe.n
        most = max(_WORKING_BITS // n, 1)
        quiet, batch = 0, max(2 * _FEWEST_WITNESSES, len(self.variables))
        while quiet < pairs and len(self.variables) < n:
            count = min(batch, pairs - quiet, most)
            yield 2 * count
            left, right, left_values, right_values = self.witnesses(count, suspects)
            # Many witnesses at once would mostly lead to the same variables.
            known = len(self.variables)
            wanted = max(_FEWEST_WITNESSES, min(known // 2, n - known))
            if taken := min(len(left), wanted):
                yield taken * (n - 1).bit_length()
                self.locate(left[:taken], right[:taken], left_values[:taken], right_values[:taken])
            quiet = 0 if taken else quiet + count
            batch = min(4 * count, count * wanted // max(len(left), 1))
            batch = max(batch, 2 * _FEWEST_WITNESSES)

    def witnesses(
        self, pairs: int, suspects: Packed | None = None
    ) -> tuple[Packed, Packed, NDArray[Answer], NDArray[Answer]]:
        """Ask random pairs that agree on the known variables; return those whose answers differ.

        The result is the two sides and their answers, with the largest gaps first.
        """
        n = self._probe.n
        known = from_integers([to_mask(self.variables)], n)
        if suspects is None or not len(suspects):
            left = random_points(self._rng, pairs, n)
        else:
            left = self._rng.choice(suspects, pairs)
        right = left ^ (random_points(self._rng, pairs, n) & ~known)
        values = self._probe.ask(np.concatenate([left, right]))
        gaps = np.abs(values[:pairs].astype(np.float64) - values[pairs:])
        rows = np.argsort(-gaps, kind="stable")[: np.count_nonzero(gaps > self._tolerance)]
        return left[rows], right[rows], values[rows], values[pairs + rows]

    def locate(
        self,
        left: Packed,
        right: Packed,
        left_values: NDArray[Answer],
        right_values: NDArray[Answer],
    ) -> None:
        """Add a variable that matters from between each pair of points with different answers."""
        edges = bisect(self._probe.ask, left, right, left_values, right_values)
        self.variables += sorted(set(edges.variables.tolist()).difference(self.variables))

"""The search for the variables that a target depends on (BJT 5.4), in batches."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from dnflearn.base.bisection import Bisection
from dnflearn.base.points import from_integers, to_mask
from dnflearn.base.types import Packed
from dnflearn.searches.protocol import Steps, Task, ask

_FEWEST_WITNESSES = 8  # Bisecting this many pairs at once takes few calls and repeats little.
_WORKING_BITS = 1 << 24  # A bisection unpacks its pairs, at a byte a bit.


class Relevance:
    """A growing list of variables, each of which was seen to change the answer.

    Where BJT compare f(x, y) with f(x, 0), this compares it with f(x, y') for a random y', so
    what is left out matters little on average and not just at one setting. A variable costs
    about ``log2 n`` queries. Gaps of at most ``tolerance`` between real answers are ignored.
    """

    def __init__(self, task: Task, tolerance: float = 0.0) -> None:
        self.variables: list[int] = []
        self._task, self._tolerance = task, tolerance

    def search(
        self, pairs: int, go_on: Callable[[int], bool], suspects: Packed | None = None
    ) -> Steps[None]:
        """Add variables until ``pairs`` random pairs in a row show no other that matters.

        If the others change the answer with probability p, a run of pairs misses that with
        probability ``(1 - p) ** pairs``. Before each purchase, ``go_on`` is told its size and may
        end the search. Any ``suspects`` are the left sides of the pairs: a variable of small
        influence shows far sooner where a hypothesis without it is wrong than at random points.
        """
        n = self._task.n
        quiet, batch = 0, max(2 * _FEWEST_WITNESSES, len(self.variables))
        while quiet < pairs and len(self.variables) < n:
            count = min(batch, pairs - quiet, max(_WORKING_BITS // n, 1))
            if not go_on(2 * count):
                return
            left, right = self._pairs(count, suspects)
            values = yield from ask(np.concatenate([left, right]))
            gaps = np.abs(values[:count].astype(np.float64) - values[count:])
            witnesses = np.argsort(-gaps, kind="stable")[: np.sum(gaps > self._tolerance)]
            # Many witnesses at once would mostly lead to the same variables.
            known = len(self.variables)
            wanted = max(_FEWEST_WITNESSES, min(known // 2, n - known))
            if len(rows := witnesses[:wanted]):
                if not go_on(len(rows) * (n - 1).bit_length()):
                    return
                pending = Bisection(left[rows], right[rows], values[rows], values[count + rows])
                yield from self._locate(pending)
            quiet = 0 if len(rows) else quiet + count
            batch = min(4 * count, count * wanted // max(len(witnesses), 1))
            batch = max(batch, 2 * _FEWEST_WITNESSES)

    def _pairs(self, count: int, suspects: Packed | None) -> tuple[Packed, Packed]:
        """Return the two sides of random pairs that agree on the known variables."""
        task = self._task
        known = from_integers([to_mask(self.variables)], task.n)
        if suspects is None or not len(suspects):
            left = task.points(count)
        else:
            left = task.rng.choice(suspects, count)
        return left, left ^ (task.points(count) & ~known)

    def _locate(self, bisection: Bisection[np.generic]) -> Steps[None]:
        while len(middle := bisection.middles()):
            bisection.narrow((yield from ask(middle)))
        self.variables += sorted(set(bisection.variables.tolist()).difference(self.variables))

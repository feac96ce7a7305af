"""An order of the variables that grows as they are found, and bisection along it."""

from __future__ import annotations

from collections.abc import Generator, Iterable, Sequence
from typing import TypeAlias, TypeVar

from dnflearn.base.points import from_integers
from dnflearn.searches.protocol import Steps, ask

_Result = TypeVar("_Result")
Job: TypeAlias = Generator[int, bool, _Result]
"""Yields one point at a time, as an integer, and is sent its answer."""

BOTTOM = 1 << 62
"""The level of false and true, below every variable."""


def side_by_side(waiting: list[Job[None]], n: int) -> Steps[int]:
    """Run jobs, and any that they add to the list, a query each a round. Return the queries."""
    asking: list[tuple[Job[None], int]] = []
    asked = 0
    while True:
        while waiting:
            if (point := next(job := waiting.pop(), None)) is not None:
                asking.append((job, point))
        if not asking:
            return asked
        answers = yield from ask(from_integers([point for _, point in asking], n))
        answered, asking, asked = asking, [], asked + len(asking)
        for (job, _), answer in zip(answered, answers.tolist(), strict=True):
            try:  # noqa: SIM105 - suppress would take longer than the job's own step.
                asking.append((job, job.send(answer)))
            except StopIteration:
                pass


class Order:
    """The variables found so far, one a level. ``above[level]`` masks those of earlier levels."""

    def __init__(self, n: int, variables: Iterable[int] = ()) -> None:
        self.n = n
        self.variables: list[int] = []
        self.above = [0]
        self._levels: dict[int, int] = {}
        for variable in variables:
            self.level(variable)

    def level(self, variable: int) -> int:
        """Return a variable's level. A new one goes at the bottom."""
        if variable not in self._levels:
            self._levels[variable] = len(self.variables)
            self.variables.append(variable)
            self.above.append(self.above[-1] | 1 << variable)
        return self._levels[variable]

    def joined(self, prefix: int, level: int, suffix: int) -> int:
        """Return the point that is ``prefix`` above a level, and ``suffix`` from there down."""
        return suffix ^ (prefix ^ suffix) & self.above[level]

    def bisect(
        self, prefix: int, suffix: int, answer: bool, low: int = 0, high: int = BOTTOM
    ) -> Job[tuple[int, int]]:
        """Return a level, and a point with ``answer`` at which that level's variable matters.

        The prefix and suffix must give ``answer`` when joined at ``low``, and not at ``high``.
        The variables that are not yet in the order count as below the rest, by number.
        The level is -1 if the two are one point, which only a flaky target can bring about.
        """
        found = len(self.variables)

        def joined(cut: int) -> int:
            if cut <= found:
                return self.joined(prefix, cut, suffix)
            return suffix ^ (prefix ^ suffix) & (self.above[found] | (1 << cut - found) - 1)

        high = min(high, found + self.n)
        near, far = joined(low), joined(high)
        while (near ^ far).bit_count() > 1:
            cut = found if low < found < high else (low + high) // 2
            point = joined(cut)
            if point == near or (point != far and (yield point) == answer):
                low, near = cut, point
            else:
                high, far = cut, point
        return self.level((near ^ far).bit_length() - 1) if near != far else -1, near


def completed(order: Sequence[int], old: Sequence[int]) -> list[int]:
    """Add to an order the variables that only an older one has, each after its old forerunner."""
    result, place, known = list(order), 0, set(order)
    for variable in old:
        if variable in known:
            place = result.index(variable) + 1
        else:
            result.insert(place, variable)
            place += 1
    return result

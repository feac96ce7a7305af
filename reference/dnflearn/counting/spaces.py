"""Sets of points that can be combined and counted: bit tables, and OxiDD's decision diagrams."""

from __future__ import annotations

import os
import threading
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future
from contextlib import contextmanager
from fractions import Fraction
from operator import and_, or_, xor
from typing import TYPE_CHECKING, Generic, TypeVar

from dnflearn.base.errors import LimitError
from dnflearn.base.points import to_frequency
from dnflearn.counting.work import STEP, Work
from dnflearn.functions.term import Masks

if TYPE_CHECKING:
    from oxidd.bcdd import BCDDFunction

Points = TypeVar("Points", int, "BCDDFunction")
_Result = TypeVar("_Result")

_TABLE_BITS_PER_UNIT = 1 << 14  # An operation on so many bits costs about what a node does.
_MANAGER_UNITS = 1000  # Starting OxiDD's manager and its thread.
_NODES_CLEARED_PER_UNIT = 128  # Clearing a node's room is far quicker than making the node,
_NODES_SWEPT_PER_UNIT = 16  # and so is collecting it as garbage.
_STACK_VARIABLE = "OXIDD_STACK_SIZE"
_NODE_UNITS = 5 * STEP  # Making one node takes about five calls.
_STACK_BYTES = 8 << 20  # What Linux gives a main thread.
_ENVIRONMENT = threading.Lock()


class TooLargeError(LimitError):
    """A diagram outgrew its room. Another order, or a split of the formula, may still do."""

    def __str__(self) -> str:
        return (
            "the function's decision diagram is past the limit of nodes or variables; "
            "estimate the answer by sampling (heavy_coefficients does so for a spectrum)"
        )


class Space(ABC, Generic[Points]):
    """The sets of points over some variables; ``order[level]`` is the variable at each level."""

    true: Points
    false: Points
    set_bytes = 0
    """What each set adds to the memory in use."""

    def __init__(self, order: Sequence[int], work: Work) -> None:
        self.order, self.work = order, work
        self.level = {variable: level for level, variable in enumerate(order)}

    @abstractmethod
    def literal(self, level: int, value: int) -> Points:
        """Return the points at which a level's variable has this value."""

    @abstractmethod
    def apply(self, operation: Callable[[Points, Points], Points], a: Points, b: Points) -> Points:
        """Combine two sets, and count the work."""

    @abstractmethod
    def probability(self, points: Points) -> Fraction:
        """Return a set's share of all the points."""

    @abstractmethod
    def influence(self, points: Points, variable: int) -> Fraction:
        """Return the probability that flipping a variable enters or leaves a set."""

    @abstractmethod
    def negation(self, points: Points) -> Points:
        """Return the points outside a set."""

    def member(self, points: Points) -> int:
        """Return the mask of the ones of a point in a non-empty set, preferring zeros."""
        mask = 0
        for level, variable in enumerate(self.order):
            narrowed = self.apply(and_, points, self.literal(level, 0))
            if narrowed == self.false:
                mask |= 1 << variable
            else:
                points = narrowed
        return mask

    def choose(self, variable: int, low: Points, high: Points) -> Points:
        """Return the points of ``low`` where a variable is 0, and of ``high`` where it is 1."""
        zero, one = (self.literal(self.level[variable], value) for value in (0, 1))
        return self.apply(or_, self.apply(and_, zero, low), self.apply(and_, one, high))

    def parity(self, mask: int) -> Points:
        """Return the points with an odd number of ones among a mask's variables."""
        return self._fold(xor, self.false, [self.literal(i, 1) for i in self._levels(mask)])

    def cover(self, cubes: Iterable[Masks]) -> Points:
        """Return the points that some cube covers."""
        terms = sorted(
            [(i, value >> self.order[i] & 1) for i in self._levels(care)] for care, value in cubes
        )
        sets = (self._fold(and_, self.true, [self.literal(*x) for x in term]) for term in terms)
        return self._fold(or_, self.false, sets)

    def _levels(self, mask: int) -> list[int]:
        return sorted(self.level[variable] for variable in to_frequency(mask))

    def _fold(
        self, operation: Callable[[Points, Points], Points], empty: Points, sets: Iterable[Points]
    ) -> Points:
        """Combine sets in a balanced tree, so that few operands are large."""
        stack: list[Points] = []
        for count, points in enumerate(sets, 1):
            while count % 2 == 0:
                points, count = self.apply(operation, stack.pop(), points), count // 2
            stack.append(points)
        while len(stack) > 1:
            stack.append(self.apply(operation, stack.pop(), stack.pop()))
        return stack[0] if stack else empty


class Tables(Space[int]):
    """A set is an integer with one bit for each point."""

    def __init__(self, order: Sequence[int], work: Work) -> None:
        super().__init__(order, work)
        self._size = 1 << len(order)
        self.set_bytes = self._size // 8
        self._cost = STEP + self._size // _TABLE_BITS_PER_UNIT
        self.true, self.false = (1 << self._size) - 1, 0
        self._zeros = [self.true]
        for level in reversed(range(len(order))):
            last = self._zeros[-1]
            self._zeros.append((last ^ last << (1 << level)) & self.true)
        self._zeros.reverse()

    def literal(self, level: int, value: int) -> int:
        return self._zeros[level] << (value << level)

    def apply(self, operation: Callable[[int, int], int], a: int, b: int) -> int:
        self.work.spend(self._cost)
        return operation(a, b)

    def negation(self, points: int) -> int:
        return points ^ self.true

    def probability(self, points: int) -> Fraction:
        return Fraction(points.bit_count(), self._size)

    def influence(self, points: int, variable: int) -> Fraction:
        level = self.level[variable]
        changes = self.apply(xor, points, points >> (1 << level))
        return 2 * self.probability(changes & self._zeros[level])


@contextmanager
def _small_stacks() -> Iterator[None]:
    """Keep OxiDD from reserving 1 GiB for each manager's thread, which has no other setting.

    Under a memory limit, such as the conformance kit's, a failure to reserve it aborts Python.
    """
    with _ENVIRONMENT:
        ours = _STACK_VARIABLE not in os.environ
        os.environ.setdefault(_STACK_VARIABLE, str(_STACK_BYTES))
        try:
            yield
        finally:
            if ours:
                del os.environ[_STACK_VARIABLE]


def with_large_stack(task: Callable[[], _Result]) -> _Result:
    """Run a task in which OxiDD recurses, away from a thread whose stack may be small."""
    if threading.current_thread() is threading.main_thread():
        return task()
    outcome: Future[_Result] = Future()

    def run() -> None:
        try:
            outcome.set_result(task())
        except BaseException as error:
            outcome.set_exception(error)

    with _ENVIRONMENT:
        before = threading.stack_size(_STACK_BYTES)
        try:
            threading.Thread(target=run, daemon=True).start()
        finally:
            threading.stack_size(before)
    return outcome.result()


class Diagrams(Space["BCDDFunction"]):
    """A set is a reduced ordered decision diagram; all of them share ``capacity`` nodes."""

    def __init__(self, order: Sequence[int], work: Work, capacity: int) -> None:
        from oxidd.bcdd import BCDDManager
        from oxidd.util import DDMemoryError

        super().__init__(order, work)
        work.spend(_MANAGER_UNITS + capacity // _NODES_CLEARED_PER_UNIT)
        self._capacity, self._kept, self._full = capacity, 0, DDMemoryError
        with _small_stacks():
            # The nodes, a smaller cache of results, and one thread.
            self._manager = manager = BCDDManager(capacity, capacity // 4, 1)
        levels = manager.add_vars(len(order))
        self.true, self.false = manager.true(), manager.false()
        self._literals = [(manager.not_var(level), manager.var(level)) for level in levels]

    def literal(self, level: int, value: int) -> BCDDFunction:
        return self._literals[level][value]

    def apply(
        self,
        operation: Callable[[BCDDFunction, BCDDFunction], BCDDFunction],
        a: BCDDFunction,
        b: BCDDFunction,
    ) -> BCDDFunction:
        result = self._made(operation, a, b)
        self.work.spend(STEP + result.node_count())
        return result

    def choose(self, variable: int, low: BCDDFunction, high: BCDDFunction) -> BCDDFunction:
        level = self.level[variable]
        if any(top is not None and top <= level for top in (low.node_level(), high.node_level())):
            return super().choose(variable, low, high)
        self.work.spend(_NODE_UNITS)  # Above both, it is one new node, whatever their size.
        return self._made(self.literal(level, 1).ite, high, low)

    def _made(
        self,
        operation: Callable[[BCDDFunction, BCDDFunction], BCDDFunction],
        a: BCDDFunction,
        b: BCDDFunction,
    ) -> BCDDFunction:
        # Collect the garbage once half of the room that the last collection left is used.
        if 2 * self._manager.approx_num_inner_nodes() > self._capacity + self._kept:
            self.work.spend(self._capacity // _NODES_SWEPT_PER_UNIT)
            self._manager.gc()
            self._kept = self._manager.approx_num_inner_nodes()
        try:
            return operation(a, b)
        except self._full:
            self.work.spend(self._capacity)
            raise TooLargeError from None

    def negation(self, points: BCDDFunction) -> BCDDFunction:
        return ~points

    def probability(self, points: BCDDFunction) -> Fraction:
        return Fraction(points.sat_count(len(self.order)), 1 << len(self.order))

    def influence(self, points: BCDDFunction, variable: int) -> Fraction:
        flipped = self.literal(self.level[variable], 1)
        return self.probability(self.apply(type(points).unique, points, flipped))

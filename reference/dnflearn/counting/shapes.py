"""How each kind of Boolean function becomes a set of points, and in which space."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import product
from operator import and_, or_, xor
from typing import TYPE_CHECKING, ClassVar, Protocol, TypeAlias, TypeVar

from dnflearn.base.points import to_frequency
from dnflearn.counting.cubes import union
from dnflearn.counting.networks import Network
from dnflearn.counting.orders import fewest_open, greedy_order, shortest_first
from dnflearn.counting.spaces import (
    Diagrams,
    Points,
    Space,
    Tables,
    TooLargeError,
    with_large_stack,
)
from dnflearn.counting.work import STEP, Work
from dnflearn.functions.function import Branch
from dnflearn.functions.term import Masks

if TYPE_CHECKING:
    from oxidd.bcdd import BCDDFunction

MAX_LEVELS = 2048
"""The most variables in one diagram, since OxiDD recurses once for each."""

_MOST_SUMS = 1 << 23  # Voters times weight. A plain majority has a quarter as many nodes.
CAPACITIES = (1 << 14, 1 << 18, 1 << 22)
"""The nodes that a diagram is given, in turn: most need little, and room costs time to set up."""

_DENSE_MENTIONS = 8  # With more terms than this to a variable, no order keeps few of them open.
_LEVELS_PER_NODE = 512  # Counting keeps a bit a level for each node; so many weigh as a node does.

Answer = TypeVar("Answer", covariant=True)
_Result = TypeVar("_Result")


@dataclass(frozen=True)
class Cover:
    """An OR of cubes."""

    cubes: Sequence[Masks]
    known_disjoint: bool = False
    table_variables: ClassVar[int] = 14  # Up to here, tables cost less than starting a diagram.

    @property
    def masks(self) -> list[int]:
        """The variables of each part."""
        return [care for care, _ in self.cubes]

    def build(self, space: Space[Points]) -> Points:
        """Return the true points."""
        return space.cover(self.cubes)


@dataclass(frozen=True)
class Vote:
    """True where a weighted sum of characters is negative."""

    weights: Mapping[int, int]
    table_variables: ClassVar[int] = 22  # Sums make large diagrams, so tables serve for longer.

    @property
    def masks(self) -> list[int]:
        """The variables of each part."""
        return list(self.weights)

    def build(self, space: Space[Points]) -> Points:
        """Return the true points."""
        total = sum(map(abs, self.weights.values()))
        single = all(mask.bit_count() <= 1 for mask in self.weights)
        if single and not space.set_bytes and total * len(self.weights) <= _MOST_SUMS:
            return self._by_sums(space)
        return self._by_digits(space, total)

    def _by_sums(self, space: Space[Points]) -> Points:
        """Make a node for each voter and each sum that those above can leave it to decide."""
        voters = [(i, w) for i in space.order if (w := self.weights.get(1 << i))]
        sums, left = [{self.weights.get(0, 0)}], sum(abs(weight) for _, weight in voters)
        for _, weight in voters:
            sums[-1] = {s for s in sums[-1] if -left <= s < left}
            space.work.spend(STEP * len(sums[-1]))
            sums.append({s + step for s in sums[-1] for step in (weight, -weight)})
            left -= abs(weight)
        sets: dict[int, Points] = {}

        def given(s: int) -> Points:
            return sets.get(s, space.true if s < 0 else space.false)

        for (i, w), level in zip(voters[::-1], sums[-2::-1], strict=True):
            sets = {s: space.choose(i, given(s + w), given(s - w)) for s in level}
        return given(self.weights.get(0, 0))

    def _by_digits(self, space: Space[Points], total: int) -> Points:
        """Add up the negative votes in binary, from a start that makes a majority overflow."""
        top = total.bit_length()
        space.work.hold(top * space.set_bytes)
        start = (1 << top) - total // 2 - 1
        digits = [space.true if start >> i & 1 else space.false for i in range(top + 1)]
        for mask, weight in self.weights.items():
            vote = space.apply(xor, space.parity(mask), space.true if weight < 0 else space.false)
            carry = space.false
            for i, digit in enumerate(digits):
                bit = vote if abs(weight) >> i & 1 else space.false
                half = space.apply(xor, bit, carry)
                digits[i] = space.apply(xor, digit, half)
                both = space.apply(and_, bit, carry)
                carry = space.apply(or_, both, space.apply(and_, digit, half))
        return digits[top]


@dataclass(frozen=True)
class Branching:
    """A decision diagram: false, true, and then ``nodes``, level by level from the bottom up."""

    nodes: Sequence[Branch]
    root: int
    table_variables: ClassVar[int] = Cover.table_variables

    @property
    def order(self) -> list[int]:
        """Its variables from the top down, an order in which it is known to be small."""
        return list(dict.fromkeys(variable for variable, _, _ in reversed(self.nodes)))

    @property
    def masks(self) -> list[int]:
        """The variables of each part."""
        return [1 << variable for variable in self.order]

    def build(self, space: Space[Points]) -> Points:
        """Return the true points."""
        space.work.hold(len(self.nodes) * space.set_bytes)
        sets = [space.false, space.true]
        for variable, low, high in self.nodes:
            sets.append(space.choose(variable, sets[low], sets[high]))
        return sets[self.root]


@dataclass(frozen=True)
class Listing:
    """A truth table of ``table_variables`` variables, as one integer."""

    bits: int
    table_variables: int

    @property
    def masks(self) -> list[int]:
        """The variables of each part."""
        return [(1 << self.table_variables) - 1]

    def build(self, space: Space[Points]) -> Points:
        """Return the true points. `solve` always gives a listing a space of tables."""
        assert isinstance(space.true, int)
        return self.bits


Shape: TypeAlias = Cover | Vote | Branching | Network | Listing


class Question(Protocol[Answer]):
    """A computation that works in either kind of space."""

    def __call__(self, space: Space[Points], /) -> Answer: ...


def variables_of(*shapes: Shape) -> tuple[int, ...]:
    """Return the variables that some shapes mention."""
    return to_frequency(union(mask for shape in shapes for mask in shape.masks))


def solve(
    shapes: Sequence[Shape],
    question: Question[_Result],
    work: Work,
    capacities: Sequence[int] = CAPACITIES,
) -> _Result:
    """Answer a question on tables if the variables are few, and otherwise on diagrams."""
    variables = variables_of(*shapes)
    if len(variables) <= max(shape.table_variables for shape in shapes):
        return question(Tables(variables, work))
    return on_diagrams(shapes, question, work, capacities)


def on_diagrams(
    shapes: Sequence[Shape],
    question: Callable[[Space[BCDDFunction]], _Result],
    work: Work,
    capacities: Sequence[int] = CAPACITIES,
) -> _Result:
    """Try a few variable orders in ever more room, so that none wastes much on the others."""
    masks = [mask for shape in shapes for mask in shape.masks]
    levels = union(masks).bit_count()
    if levels > MAX_LEVELS:
        raise TooLargeError
    priorities = [fewest_open, shortest_first]
    if sum(mask.bit_count() for mask in masks) > _DENSE_MENTIONS * levels:
        priorities.reverse()
    own = [shape.order for shape in shapes if isinstance(shape, Branching)]
    own += [way for shape in shapes if isinstance(shape, Network) for way in shape.orders]
    if all(mask.bit_count() == 1 for mask in masks):  # The greedy orders then have no guide.
        del priorities[1]

    @cache
    def order(way: int) -> list[int]:
        if way >= len(own):
            return greedy_order(masks, priorities[way - len(own)], work)
        return list(dict.fromkeys([*own[way], *order(len(own))]))

    def answer() -> _Result:
        for capacity, way in product(capacities, range(len(own) + len(priorities))):
            try:
                room = capacity // (1 + levels // _LEVELS_PER_NODE)
                return question(Diagrams(order(way), work, room))
            except TooLargeError:
                continue
        raise TooLargeError

    return with_large_stack(answer)

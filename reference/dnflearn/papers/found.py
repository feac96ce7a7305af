"""The result of one run of a figure."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from collections.abc import Set as AbstractSet
from dataclasses import dataclass
from typing import TypeVar

from dnflearn.base import validation
from dnflearn.base.errors import ParameterError
from dnflearn.base.points import to_frequency, to_mask
from dnflearn.base.types import Frequency
from dnflearn.functions.function import counted

_Item = TypeVar("_Item")
_SHOWN_VARIABLES = 40  # About as many as fit on a line or two; past that, print a count.


@dataclass(frozen=True, eq=False, repr=False)
class Found(AbstractSet[Frequency]):
    """A set of frequencies over ``n`` variables, with what it cost. ``masks`` has them as ints.

    Attributes
    ----------
    n
        The number of variables.
    masks
        The frequencies as integers, in which bit i stands for variable i.
    queries, random_bits
        What the run spent.

    Examples
    --------
    >>> found = Found(3, frozenset({0b101}), queries=12, random_bits=6)
    >>> (0, 2) in found, found == {(0, 2)}, found
    (True, True, <{(0, 2)} from 12 queries and 6 random bits>)
    """

    n: int
    masks: frozenset[int]
    queries: int
    random_bits: int

    @classmethod
    def _from_iterable(cls, items: Iterable[_Item]) -> frozenset[_Item]:
        return frozenset(items)

    def __contains__(self, item: object) -> bool:
        try:
            frequency = validation.frequency(item, self.n) if isinstance(item, tuple) else None
        except ParameterError:
            return False
        return frequency is not None and to_mask(frequency) in self.masks

    def __iter__(self) -> Iterator[Frequency]:
        return map(to_frequency, sorted(self.masks))

    def __len__(self) -> int:
        return len(self.masks)

    def __repr__(self) -> str:
        content = counted(len(self), "frequency", "frequencies")
        if sum(map(int.bit_count, self.masks)) <= _SHOWN_VARIABLES:
            content = "{" + ", ".join(map(str, self)) + "}"
        queries = counted(self.queries, "query", "queries")
        return f"<{content} from {queries} and {counted(self.random_bits, 'random bit')}>"

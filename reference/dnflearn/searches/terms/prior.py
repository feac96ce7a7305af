"""Which variables the next term is likely to use, judging by the terms so far."""

from __future__ import annotations

from collections import Counter
from math import ceil, log1p
from operator import itemgetter
from typing import TypeAlias

from dnflearn.searches.terms.cover import Cube, single_bits
from dnflearn.searches.terms.usual import Usual

Part: TypeAlias = tuple[float, int]
"""A weight and some variables, none of which is in the term with a chance of exp(-weight)."""

_WEIGHT = itemgetter(0)
_FIRST_WIDTH = 4  # The guess at a term's width before any is found; rules are mostly short.
_SMOOTHING = 3  # A variable's own counts outweigh the average after this many terms.
_OWN_TERMS = 32  # The first terms of a selector often lack a literal, and would mislead.
_SUREST = 0.9  # No variable is taken to be certain, which would give it an infinite weight.
_BLOCK_WEIGHT = 0.08  # Blocks of unseen variables this light can be dealt into even groups.
_MOST_BLOCKS = 64  # Each takes a bit for every variable.


class Prior:
    """Counts of how often each value of each variable was in an anchor, and then in its term.

    Only the variables that are known to matter have counts, so idle inputs take no time.
    """

    def __init__(self, n: int, pooled: Usual) -> None:
        self._own, self._pooled = Usual(), pooled
        self._n, self._unseen = n, (1 << n) - 1
        self._found: Counter[int] = Counter()
        self._anchors: list[int] = []
        self._literals = self._notes = self._rare = 0
        self._counts: dict[int, list[int]] = {}  # A variable's bit, ones, zeros used and ones used.

    @property
    def relevant(self) -> int:
        """How many variables are known to matter."""
        return len(self._counts)

    def note(self, bit: int) -> None:
        """Count a literal as soon as it is found, so that the terms under way gain by it."""
        self._notes += 1
        count = self._found[bit.bit_length()] = self._found[bit.bit_length()] + 1
        self._rare += (count == 1) - (count == 3)  # Not 2, since a term may be met twice.
        if count == 1:
            self._unseen ^= bit
            ones = len([x for x in self._anchors if x & bit])
            self._counts[bit.bit_length()] = [bit, ones, 0, 0]

    def add(self, cube: Cube) -> None:
        """Count a new term."""
        anchor, care = cube.anchor, cube.care
        self._anchors.append(anchor)
        self._literals += care.bit_count()
        self._notes += (care & self.usual.variables).bit_count()
        self._own.add(care)
        self._pooled.add(care)
        for counts in self._counts.values():
            if anchor & counts[0]:
                counts[1] += 1
            if care & counts[0]:
                counts[3 if anchor & counts[0] else 2] += 1

    @property
    def usual(self) -> Usual:
        """What most terms have: those of all the outputs, until it has enough of its own."""
        return self._pooled if self._own.terms < _OWN_TERMS else self._own

    def grant(self) -> int:
        """Return the usual variables, which from now on are known to matter."""
        for bit in single_bits((variables := self.usual.variables) & self._unseen):
            self.note(bit)
        return variables

    def parts(self, cube: Cube, variables: int) -> list[Part]:
        """Weigh some variables by their chance of being in a cube's term, the lightest first.

        The variables not yet found share a Good-Turing estimate of novelty, so any number of idle
        inputs costs about one query a term.
        """
        terms, anchor = len(self._anchors), cube.anchor
        width = max((self._literals + _FIRST_WIDTH) / (terms + 1), cube.care.bit_count())
        novelty = (self._rare + 1) / (self._notes + 1)
        even = min(0.5, width / self._n)
        typical = max(even, min(0.5, width * (1 - novelty) / max(1, self.relevant)))
        parts = self._unseen_parts(variables, width * novelty, even)
        pull = _SMOOTHING / (terms + _SMOOTHING)
        counts, seen = self._counts, variables & ~self._unseen
        while seen:
            bit, ones, used_zeros, used_ones = counts[seen.bit_length()]
            seen ^= bit
            mean = (used_zeros + used_ones + _SMOOTHING * typical) * pull
            if anchor & bit:
                chance = (used_ones + mean) / (ones + _SMOOTHING)
            else:
                chance = (used_zeros + mean) / (terms - ones + _SMOOTHING)
            parts.append((-log1p(-chance if chance < _SUREST else -_SUREST), bit))
        parts.sort(key=_WEIGHT)
        return parts

    def unlikely(self, variables: int) -> int:
        """Return some variables without the half of those known that terms have used most."""
        common = self._found.most_common()[: (self.relevant + 1) // 2]
        return variables & ~sum([self._counts[length][0] for length, _ in common])

    def _unseen_parts(self, variables: int, expected: float, most: float) -> list[Part]:
        """Cut the unseen variables into blocks of neighbours, ``expected`` of them to matter."""
        if not (variables := variables & self._unseen):
            return []
        weight = -log1p(-min(most, expected / (self._n - self.relevant)))
        count = min(_MOST_BLOCKS, ceil(weight * variables.bit_count() / _BLOCK_WEIGHT))
        span = ceil(variables.bit_length() / count)
        ones = (1 << span) - 1
        blocks = [variables & ones << start for start in range(0, variables.bit_length(), span)]
        return [(weight * block.bit_count(), block) for block in blocks if block]


def lightest(parts: list[Part], weight: float) -> tuple[int, int]:
    """Return how many of the first parts come nearest to a weight, and their variables."""
    count = variables = 0
    for part, block in parts:
        if weight + weight < part and count:
            break
        count += 1
        variables |= block
        weight -= part
    return count, variables


def halves(parts: list[Part]) -> tuple[int, list[Part], list[Part]]:
    """Split two or more variables into a lighter and a heavier set, of about equal weight.

    The lighter is returned as a set, and then both as parts.
    """
    if len(parts) == 2:
        return parts[0][1], parts[:1], parts[1:]
    if len(parts) > 2:
        count, light = lightest(parts[:-1], sum(map(_WEIGHT, parts)) / 2)
        return light, parts[:count], parts[count:]
    ((weight, block),) = parts
    middle = ((block & -block).bit_length() + block.bit_length() - 1) // 2
    high = block >> middle << middle
    return block ^ high, [(weight / 2, block ^ high)], [(weight / 2, high)]


def union(parts: list[Part]) -> int:
    """Return the variables of some parts."""
    variables = 0
    for _, block in parts:
        variables |= block
    return variables

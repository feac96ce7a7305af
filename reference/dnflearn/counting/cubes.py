"""Operations on many terms at once. A cube, here, is a term's `Term.masks`.

Counting makes and hashes millions of cubes, so it works on the bare masks.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import reduce
from operator import or_

from dnflearn.base.points import to_frequency
from dnflearn.functions.term import Masks


def union(masks: Iterable[int]) -> int:
    """Return the OR of some masks."""
    return reduce(or_, masks, 0)


def sign(mask: int, point: int) -> int:
    """Return the character of a mask at a point."""
    return 1 - 2 * ((mask & point).bit_count() & 1)


def volume(care: int) -> Fraction:
    """Return the share of the points that a cube on these variables covers."""
    return Fraction(1, 1 << care.bit_count())


def restrict(cubes: Iterable[Masks], to: Masks) -> list[Masks]:
    """Return what is left of the cubes inside another cube."""
    fixed, point = to
    return [
        (care & ~fixed, value & ~fixed)
        for care, value in cubes
        if not care & fixed & (value ^ point)
    ]


def by_variable(cubes: Iterable[Masks]) -> dict[int, list[Masks]]:
    """Return the cubes that mention each variable."""
    index = defaultdict(list)
    for cube in cubes:
        for variable in to_frequency(cube[0]):
            index[variable].append(cube)
    return dict(index)


def components(cubes: Sequence[Masks]) -> list[list[Masks]]:
    """Split non-empty cubes into groups that share no variable, dropping repeats."""
    index, seen, groups = by_variable(dict.fromkeys(cubes)), set(), []
    for first in cubes:
        if first not in seen:
            seen.add(first)
            groups.append(group := [first])
            for care, _ in group:  # It grows as we go.
                for variable in to_frequency(care):
                    new = [cube for cube in index.pop(variable, ()) if cube not in seen]
                    seen.update(new)
                    group += new
    return groups

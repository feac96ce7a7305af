"""Disjoint cubes, such as a tree's true leaves. Their OR is their sum (Khardon, Theorem 2).

So a coefficient is a sum over the cubes, and a product of two functions is a sum over pairs.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from fractions import Fraction

from dnflearn.counting.candidates import candidates
from dnflearn.counting.cubes import by_variable, restrict, sign
from dnflearn.counting.walks import digits
from dnflearn.counting.work import COEFFICIENT_BYTES, STEP, Work
from dnflearn.functions.term import Masks

_FRACTION_STEPS = 12  # Making and comparing a Fraction, in rounds of a plain loop.


def _width(cubes: Sequence[Masks]) -> int:
    return max((care.bit_count() for care, _ in cubes), default=0)


def coefficient(cubes: Sequence[Masks], mask: int) -> Fraction:
    """Return the +1/-1 coefficient at a mask."""
    width = _width(cubes)
    total = sum(
        sign(mask, value) << width - care.bit_count() for care, value in cubes if not mask & ~care
    )
    return Fraction(((mask == 0) << width) - 2 * total, 1 << width)


def heavy(cubes: Sequence[Masks], at_least: Fraction, work: Work) -> dict[int, Fraction]:
    """Return the non-zero coefficients of magnitude ``at_least`` or more, but for the mean."""
    result = {}
    for mask, holders in candidates(cubes, at_least, work, disjoint=True):
        work.spend(STEP * (_FRACTION_STEPS + len(holders)))
        if (value := coefficient(holders, mask)) and abs(value) >= at_least:
            work.hold(COEFFICIENT_BYTES)
            result[mask] = value
    return result


def distance(f: Sequence[Masks], g: Sequence[Masks], work: Work) -> Fraction:
    """Return ``P(f) + P(g) - 2 P(f and g)``."""
    work.spend(len(f) * len(g))
    sizes = Counter(care.bit_count() for care, _ in (*f, *g))
    for care, value in f:
        for other, values in g:
            if not care & other & (value ^ values):
                sizes[(care | other).bit_count()] -= 2
    return sum((Fraction(count, 1 << size) for size, count in sizes.items()), Fraction(0))


def influences(cubes: Sequence[Masks], work: Work) -> dict[int, Fraction]:
    """Return each variable's influence, in which the cubes without it have no part."""
    return {
        i: distance(restrict(own, (1 << i, 0)), restrict(own, (1 << i, 1 << i)), work)
        for i, own in by_variable(cubes).items()
    }


def weight_by_degree(cubes: Sequence[Masks], work: Work) -> list[Fraction]:
    """Return the +1/-1 weights.

    Two cubes of sizes k and l that agree on a variables and differ on d others add
    ``(1 + z)^a (1 - z)^d / 2^(k + l)`` to the polynomial of the 0/1 weights.
    """
    work.spend(2 * len(cubes) ** 2)
    sized = [(care.bit_count(), care, value) for care, value in cubes]
    kinds = Counter(
        (size + length, (care & other).bit_count(), (care & other & (value ^ values)).bit_count())
        for size, care, value in sized
        for length, other, values in sized
    )
    width = _width(cubes)
    work.spend(len(kinds) * (STEP + width**3 // 256))  # Powers of integers of width**2 bits.
    z = 2 * 4**width
    total = sum(
        count * (1 + z) ** (shared - differ) * (1 - z) ** differ << 2 * width + 2 - size
        for (size, shared, differ), count in kinds.items()
    )
    mean = coefficient(cubes, 0)  # The square of 1 - 2F adds 1 - 4 E[F] to degree 0.
    return digits(total + int((2 * mean - 1) * 4**width), width)

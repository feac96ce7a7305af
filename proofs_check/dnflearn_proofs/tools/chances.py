"""Exact probabilities: binomial tails, and comparing probabilities with their bounds."""

from __future__ import annotations

from collections.abc import Iterable
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from math import comb
from typing import NamedTuple

from dnflearn_proofs.ledger import Run


@lru_cache(maxsize=1 << 12)
def tail(m: int, p: Fraction, least: int) -> Fraction:
    """Return the probability that at least ``least`` of m independent events of chance p occur.

    >>> tail(3, Fraction(1, 2), 2)
    Fraction(1, 2)
    """
    yes, no = p.numerator, p.denominator - p.numerator
    ways = sum(comb(m, j) * yes**j * no ** (m - j) for j in range(max(least, 0), m + 1))
    return Fraction(ways, p.denominator**m)


def digits(value: Fraction, places: int = 4) -> str:
    """Write a fraction to some significant digits, for display only.

    >>> digits(Fraction(2, 3)), digits(Fraction(1, 3 * 10**9), 2)
    ('0.6667', '3.3e-10')
    """
    return f"{Decimal(value.numerator) / value.denominator:.{places}g}"


class Chance(NamedTuple):
    """A probability, the bound claimed for it, and the instances that it stands for."""

    value: Fraction
    bound: Fraction
    where: str
    covered: int = 1


def bounded(run: Run, chances: Iterable[Chance], tighter: Fraction | int = 1) -> None:
    """State that each probability is within its bound, and note the one that comes closest.

    A bound of 1 or more is not a case. The control divides the bounds by ``tighter``.
    """
    closest: Chance | None = None
    for chance in chances:
        if chance.bound >= 1:
            continue
        bound = chance.bound / run.vary(1, tighter)
        if chance.value > bound:
            run.case(False, f"{chance.where}: {digits(chance.value)} exceeds {digits(bound)}")
        run.case(True, chance.where, chance.covered)
        if chance.value and (
            closest is None or chance.value * closest.bound > closest.value * chance.bound
        ):
            closest = chance
    if closest is not None:
        figures = f"{digits(closest.value)} against {digits(closest.bound)}"
        run.note(f"closest to its bound: {figures}, at {closest.where}")

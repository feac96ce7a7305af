"""Exact Shapley and Banzhaf values. A coalition is the point whose ones are its members."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Sequence
from fractions import Fraction
from math import comb
from typing import TypeAlias

from flint import fmpq, fmpq_poly

from dnflearn.base.errors import ParameterError
from dnflearn.counting.subjects import Boolean
from dnflearn.counting.work import MAX_WORK, Work
from dnflearn.exact.answers import Known
from dnflearn.functions.function import BooleanFunction
from dnflearn.functions.polynomial import SparsePolynomial
from dnflearn.functions.signals import Numbers, exact_signal

KnownGame: TypeAlias = "Known | Sequence[float | Fraction] | Numbers"


def shapley_values(f: KnownGame, *, max_work: int = MAX_WORK) -> list[Fraction]:
    """Return what each variable adds, on average, when the variables turn to 1 in random order.

    Parameters
    ----------
    f : formula, tree, diagram, truth table, polynomial, or list of 2 ** n numbers
        The game. True is worth 1 and false 0. In a list, variable i is bit i of the index.
    max_work : int
        The limit on counted steps.

    Returns
    -------
    list of Fraction
        One value for each variable. They sum to f(all ones) - f(all zeros).

    Raises
    ------
    LimitError
        If the answer needs more than ``max_work`` steps.

    Examples
    --------
    >>> from dnflearn import DNF
    >>> shapley_values(DNF(3, [{0: 1, 1: 1}, {0: 1, 2: 1}]))
    [Fraction(2, 3), Fraction(1, 6), Fraction(1, 6)]
    """
    if isinstance(f, SparsePolynomial):  # The claim fourier.shapley.
        return _of_polynomial(f, lambda degree: Fraction(-2 * (degree % 2), degree))
    if isinstance(f, BooleanFunction):
        return _of_slopes(f, lambda slope: slope.integral()(1), Work(max_work))
    return _of_numbers(f, lambda n, others: Fraction(1, n * comb(n - 1, others)), Work(max_work))


def banzhaf_values(f: KnownGame, *, max_work: int = MAX_WORK) -> list[Fraction]:
    """Return what each variable adds, on average, to a uniformly random coalition of the others.

    Parameters
    ----------
    f, max_work
        As for `shapley_values`.

    Returns
    -------
    list of Fraction
        One value for each variable. They are not scaled to any sum.

    Raises
    ------
    LimitError
        If the answer needs more than ``max_work`` steps.

    Examples
    --------
    >>> banzhaf_values([0, 0, 0, 6])
    [Fraction(3, 1), Fraction(3, 1)]
    """
    if isinstance(f, SparsePolynomial):  # The claim fourier.banzhaf.
        return _of_polynomial(f, lambda degree: Fraction(-2 * (degree == 1)))
    if isinstance(f, BooleanFunction):
        return _of_slopes(f, lambda slope: slope(fmpq(1, 2)), Work(max_work))
    return _of_numbers(f, lambda n, others: Fraction(2, 1 << n), Work(max_work))


def _of_polynomial(
    f: SparsePolynomial[float] | SparsePolynomial[Fraction], share: Callable[[int], Fraction]
) -> list[Fraction]:
    values = [Fraction(0)] * f.n
    for frequency, coefficient in f.coefficients.items():
        for i in frequency:
            values[i] += Fraction(coefficient) * share(len(frequency))
    return values


def _of_slopes(f: BooleanFunction, mean: Callable[[fmpq_poly], fmpq], work: Work) -> list[Fraction]:
    values = [Fraction(0)] * f.n
    for i, slope in Boolean(f, f.mentioned(), work).slopes().items():
        value = mean(fmpq_poly(slope))
        values[i] = Fraction(int(value.p), int(value.q))
    return values


def _of_numbers(f: object, weight: Callable[[int, int], Fraction], work: Work) -> list[Fraction]:
    """Weigh what a variable adds to each coalition by the number of its members."""
    if not isinstance(f, Sequence) and not hasattr(f, "__array__"):
        raise ParameterError(
            "exact values need a formula, a polynomial or a list of 2 ** n numbers, not "
            f"{type(f).__name__}; for a black box call dl.shapley"
        )
    shape, table = exact_signal(f)
    if len(shape) != 1:
        raise ParameterError(f"the table has shape {shape}; give a flat list of values")
    n, values = len(table).bit_length() - 1, []
    work.spend(n * len(table))
    for bit in (1 << i for i in range(n)):
        gains: dict[int, int | Fraction] = defaultdict(int)
        for rest in range(len(table)):
            if not rest & bit:
                gains[rest.bit_count()] += table[rest | bit] - table[rest]
        values.append(sum((weight(n, size) * gain for size, gain in gains.items()), Fraction(0)))
    return values

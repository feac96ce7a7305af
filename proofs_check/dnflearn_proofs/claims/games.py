"""The formulas by which Shapley and Banzhaf values are read from Fourier coefficients."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import combinations, permutations
from math import comb, factorial

from dnflearn import exact
from dnflearn.base.points import to_frequency
from dnflearn.functions.polynomial import SparsePolynomial
from dnflearn_proofs.ledger import Run, holds
from dnflearn_proofs.tools.matrices import character

_SCOPE = "every character, and so by linearity every real function, n <= 5"
_DEEP_SCOPE = "every character, and so by linearity every real function, n <= 6"


def _characters(run: Run) -> Iterator[tuple[SparsePolynomial[Fraction], list[int], str]]:
    for n in range(1, run.pick(5, 6) + 1):
        for a in range(1 << n):
            polynomial = SparsePolynomial(n, {to_frequency(a): Fraction(1)})
            yield polynomial, [character(a, x) for x in range(1 << n)], f"n = {n}, a = {a}"


def _over_orders(table: Sequence[int], n: int) -> list[Fraction]:
    totals = [0] * n
    for order in permutations(range(n)):
        members = 0
        for i in order:
            totals[i] += table[members | 1 << i] - table[members]
            members |= 1 << i
    return [Fraction(total, factorial(n)) for total in totals]


def _over_coalitions(table: Sequence[int], n: int) -> list[Fraction]:
    gains = [sum(table[x | 1 << i] - table[x & ~(1 << i)] for x in range(1 << n)) for i in range(n)]
    return [Fraction(gain, 1 << n) for gain in gains]


@holds(
    "fourier.shapley",
    "A variable's Shapley value is the sum of -2 c(S) / |S| over the frequencies S of odd degree "
    "that hold it.",
    source="the Shapley value as a mean over orders of arrival",
    method="exhaustive",
    scope=_SCOPE,
    deep_scope=_DEEP_SCOPE,
    control="the formula also gives the mean gain over uniform coalitions",
    functions=("dnflearn.exact.games.shapley_values",),
)
def shapley(run: Run) -> None:
    definition = _over_coalitions if run.control else _over_orders
    for polynomial, table, what in _characters(run):
        run.case(exact.shapley_values(polynomial) == definition(table, polynomial.n), what)


@holds(
    "fourier.banzhaf",
    "A variable's Banzhaf value is -2 times its coefficient of degree 1.",
    source="the Banzhaf value as a mean gain over uniform coalitions",
    method="exhaustive",
    scope=_SCOPE,
    deep_scope=_DEEP_SCOPE,
    control="the formula also gives the mean gain over orders of arrival",
    functions=("dnflearn.exact.games.banzhaf_values",),
)
def banzhaf(run: Run) -> None:
    definition = _over_orders if run.control else _over_coalitions
    for polynomial, table, what in _characters(run):
        run.case(exact.banzhaf_values(polynomial) == definition(table, polynomial.n), what)


def _interaction(table: Sequence[int], n: int, i: int, j: int) -> Fraction:
    a, b, total = 1 << i, 1 << j, Fraction(0)
    for x in range(1 << n):
        if not x & (a | b):
            gain = table[x | a | b] - table[x | a] - table[x | b] + table[x]
            total += Fraction(gain, (n - 1) * comb(n - 2, x.bit_count()))
    return total


@holds(
    "fourier.interaction",
    "The Shapley interaction of two variables is the sum of 4 c(S) / (|S| - 1) over the "
    "frequencies S of even degree that hold both.",
    source="the Shapley interaction index, as a weighted mean of second differences",
    method="exhaustive",
    scope=_SCOPE,
    deep_scope=_DEEP_SCOPE,
    control="frequencies of degree above 2 may be left out",
    functions=("dnflearn.functions.polynomial.SparsePolynomial.interactions",),
)
def interaction(run: Run) -> None:
    for polynomial, table, what in _characters(run):
        left_out = run.control and max(map(len, polynomial.coefficients)) > 2
        found = {} if left_out else polynomial.interactions()
        for pair in combinations(range(polynomial.n), 2):
            expected = _interaction(table, polynomial.n, *pair)
            run.case(found.get(pair, 0) == expected, f"{what}, pair {pair}")

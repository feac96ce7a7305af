"""The spectrum of a conjunction: Khardon's Lemma 2, for every n.

A conjunction is an array with an entry for each variable: 1 if it must be true, 0 if it must be
false, and any other number if it is absent. The last entry goes with the lowest bit of a point.
"""

from __future__ import annotations

from functools import cache
from itertools import product

import z3
from z3 import And, If, Implies, Or

from dnflearn import DNF, TruthTable, exact
from dnflearn.base.points import to_frequency
from dnflearn_proofs.claims.proved import cube
from dnflearn_proofs.claims.proved.cube import FREQUENCIES, a, chi, n, x
from dnflearn_proofs.claims.proved.entry import agree, in_turn, settle
from dnflearn_proofs.ledger import Run, holds
from dnflearn_proofs.tools.proving.kernel import Term, Theorem, define, induct, prove
from dnflearn_proofs.tools.proving.notation import (
    ONE,
    TRUE,
    Body,
    Summing,
    Weighted,
    half,
    indicator,
    magnitude,
    size,
    some,
)
from dnflearn_proofs.tools.proving.rules import paired, positive, summed

ABSENT = 2
T, k = z3.Array("T", z3.IntSort(), z3.IntSort()), z3.Int("k")
terms = z3.Array("terms", z3.IntSort(), T.sort())
_present = Or(T[n] == 0, T[n] == 1)

meets = define("meets", [n, T, x], TRUE, lambda meets: And(T[n] != 1 - x % 2, meets(n, T, x / 2)))
"""``meets(n, T, x)`` says that the point x satisfies the conjunction T."""
width = define("width", [n, T], z3.IntVal(0), lambda width: width(n, T) + If(_present, 1, 0))
"""``width(n, T)`` is the number of its literals."""
_inside = define(
    "inside", [n, T, a], TRUE, lambda inside: And(Or(_present, a % 2 == 0), inside(n, T, a / 2))
)


def table(term: Term, bits: Term = n) -> Body:
    """Return a conjunction as a function with the values 0 and 1."""
    return lambda x: indicator(meets(bits, term, x))


def formula(count: Term, x: Term) -> Term:
    """Return whether x satisfies the DNF whose terms are the first so many of ``terms``."""
    return some(count, lambda j: meets(n, terms[j], x))


def hat(a: Term, bits: Term = n) -> Term:
    """Return a coefficient of the conjunction T."""
    return cube.coefficient(bits, table(T, bits), a)


def as_dnf(*arrays: tuple[int, ...]) -> DNF:
    """Return the library's DNF with these conjunctions as its terms."""
    literals = [{i: bit for i, bit in enumerate(t[::-1]) if bit != ABSENT} for t in arrays]
    return DNF(len(arrays[0]), literals)


def same_formulas(run: Run) -> None:
    """Compare the definitions with the library's DNF, on every two terms of 2 variables."""
    s = z3.Int("s")
    satisfied = formula(s, x)
    for pair in product(product(range(3), repeat=2), repeat=2):
        agree(run, width(n, T), len(as_dnf(pair[0]).terms[0]), n=2, T=pair[0])
        for point, true in enumerate(TruthTable.of(as_dnf(*pair)).values):
            agree(run, satisfied, true, n=2, s=2, terms=pair, x=point)


@cache
def _widths() -> list[Theorem]:
    """What one more literal does to 2^width and to 2^-width."""
    one_more = prove(And(half(k + 1) == half(k) / 2, size(k + 1) == 2 * size(k)))
    w = width(n, T)
    return [induct(w >= 0, n), one_more.at({k: w}), positive(w)]


@cache
def magnitudes() -> Theorem:
    """A coefficient has magnitude 2^-width if its variables are in the term, and else is 0."""
    halving = If(And(T[n] == 1, a % 2 == 1), -ONE / 2, ONE / 2)
    step = cube.one_more_bit(
        lambda x: table(T, n + 1)(x) * chi(n + 1, a, x),
        If(_present, halving, indicator(a % 2 == 0)),
        lambda x: table(T)(x) * chi(n, a / 2, x),
    )
    zero = z3.IntVal(0)
    base = cube.one_point(lambda x: table(T, zero)(x) * chi(zero, a, x))
    goal = magnitude(hat(a)) == If(_inside(n, T, a), half(width(n, T)), 0)
    return induct(goal, n, step, *_widths(), at=[{a: a / 2}], base=[base])


@cache
def _subsets() -> Theorem:
    """The variables of a term have 2^width subsets."""

    def inside(bits: Term) -> Body:
        return lambda a: indicator(_inside(bits, T, a))

    def doubled(S: Summing) -> Term:
        pairs = S(lambda a: inside(n + 1)(2 * a) + inside(n + 1)(2 * a + 1))
        return pairs == If(_present, 2 * ONE, ONE) * S(inside(n))

    first = prove(Weighted(k + 1)(inside(n)) == Weighted(k)(inside(n)) + inside(n)(k))
    step = paired(FREQUENCIES, size(n), inside(n + 1)), summed(FREQUENCIES, a, doubled), positive(n)
    goal = FREQUENCIES(inside(n)) == z3.ToReal(size(width(n, T)))
    return induct(goal, n, *step, *_widths(), base=[first.at({k: 0, n: 0})])


@cache
def norm() -> Theorem:
    """The magnitudes of a conjunction's coefficients add up to 1."""
    w = width(n, T)
    equal = summed(
        FREQUENCIES,
        a,
        lambda S: (
            S(lambda a: magnitude(hat(a))) == half(w) * S(lambda a: indicator(_inside(n, T, a)))
        ),
        magnitudes(),
    )
    inverse = cube.reciprocal().at({n: w})
    goal = FREQUENCIES(lambda a: magnitude(hat(a))) == 1
    return prove(goal, equal, _subsets(), inverse, positive(n), *_widths())


def _empty() -> Theorem:
    """The empty set is a subset of a term's variables."""
    return induct(Implies(a == 0, _inside(n, T, a)), n, at=[{a: a / 2}]).at({a: 0})


@cache
def volume() -> Theorem:
    """A conjunction holds on a share 2^-width of the points."""
    mean, zero = cube.uniform(n), z3.IntVal(0)
    constant = summed(
        mean,
        x,
        lambda E: E(table(T)) == E(lambda x: table(T)(x) * chi(n, zero, x)),
        cube.sign().at({a: 0}),
    )
    facts = constant, summed(mean, x, lambda E: E(table(T)) >= 0), magnitudes().at({a: 0})
    return prove(mean(table(T)) == half(width(n, T)), *facts, _empty(), positive(n))


@cache
def support() -> Theorem:
    """A conjunction has 2^width coefficients that are not 0, and the constant one is among them."""

    def same(S: Summing) -> Term:
        return S(lambda a: indicator(hat(a) != 0)) == S(lambda a: indicator(_inside(n, T, a)))

    count = FREQUENCIES.chance(lambda a: hat(a) != 0) == z3.ToReal(size(width(n, T)))
    facts = summed(FREQUENCIES, a, same, magnitudes(), *_widths()), _subsets(), positive(n)
    constant = magnitudes().at({a: 0}), _empty(), *_widths()
    return prove(And(count, hat(z3.IntVal(0)) != 0, width(n, T) >= 0), *facts, *constant)


@in_turn
@holds(
    "khardon.lemma2.proved",
    "In 0/1 values, a conjunction of k literals on distinct variables has exactly 2^k non-zero "
    "coefficients, each of magnitude 2^-k.",
    source="Khardon, Lemma 2",
    method="proved",
    scope="every n, and every conjunction",
    control="each non-zero coefficient is +2^-k",
    functions=("dnflearn.exact.spectrum",),
)
def lemma2(run: Run) -> None:
    """By induction on n. A variable of the term splits each coefficient into two of half its
    magnitude, and any other variable adds coefficients that are 0.
    """
    defined = hat(a)
    for term in product(range(3), repeat=3):
        shipped = exact.spectrum(as_dnf(term), view="zero_one")
        agree(run, width(n, T), len(as_dnf(term).terms[0]), n=3, T=term)
        for frequency in range(8):
            agree(run, defined, shipped.get(to_frequency(frequency), 0), n=3, T=term, a=frequency)
    w = width(n, T)
    each = Or(hat(a) == 0, run.vary(magnitude(hat(a)), hat(a)) == half(w))
    count = FREQUENCIES.chance(lambda a: hat(a) != 0) == z3.ToReal(size(w))
    example = {"n": 3, "T": (1, ABSENT, 0), "a": 4}
    settle(run, a < size(n), And(each, count), lambda: [magnitudes(), support()], **example)

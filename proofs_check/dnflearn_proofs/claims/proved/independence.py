"""The covariance of two random variables that are independent, or nearly so."""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction
from functools import cache
from itertools import product

import z3
from z3 import And, Implies

from dnflearn_proofs.claims.proved.entry import in_turn, settle
from dnflearn_proofs.claims.proved.probability import (
    COIN,
    FINITE,
    VARIABLE,
    A,
    B,
    E,
    averaged,
    everywhere,
    o,
    signs,
)
from dnflearn_proofs.ledger import Run, holds
from dnflearn_proofs.tools.proving.kernel import Term, Theorem, prove
from dnflearn_proofs.tools.proving.notation import (
    ONE,
    Body,
    Summing,
    Weighted,
    every,
    indicator,
    magnitude,
)
from dnflearn_proofs.tools.proving.rules import exchange, member, summed, times

values, a, b = z3.Ints("values a b")
V, delta = z3.Const("V", VARIABLE), z3.Real("delta")
_VALUES = Weighted(values)


def mean(variable: Term) -> Term:
    """Return the expectation of a random variable."""
    return E(variable.__getitem__)


def covariance(first: Term, second: Term) -> Term:
    """Return the mean of the product, less the product of the means."""
    return E(lambda o: first[o] * second[o]) - mean(first) * mean(second)


def _chance(variable: Term, number: Term) -> Term:
    return E.chance(lambda o: variable[o] == number)


def _both(first: Term, u: Term, second: Term, v: Term) -> Body:
    return lambda o: indicator(And(first[o] == u, second[o] == v))


def dependence(first: Term, u: Term, second: Term, v: Term) -> Term:
    """Return the chance that two variables are u and v, less the product of the two chances."""
    return E(_both(first, u, second, v)) - _chance(first, u) * _chance(second, v)


def listed(variable: Term) -> Term:
    """Return the formula that each value of a variable occurs once in the list V."""
    return everywhere(lambda o: _VALUES.chance(lambda a: variable[o] == V[a]) == 1)


def independent(first: Term, second: Term) -> Term:
    """Return the formula that the dependence is 0 at each two values of the list V."""
    return every(
        values, lambda a: every(values, lambda b: dependence(first, V[a], second, V[b]) == 0)
    )


def _by_value(
    variable: Term, i: Term, u: Body, whole: Body, part: Callable[[Term], Body]
) -> Theorem:
    """Split E[whole] by a variable's value. Whole is u times it, and part(v) is u where it is v."""

    def at(o: Term, i: Term) -> Term:
        return indicator(variable[o] == V[i])

    def spread(o: Term, S: Summing = _VALUES) -> Term:
        return S(lambda i: V[i] * at(o, i))

    def slice(i: Term, E: Summing = E) -> Term:
        return E(lambda o: u(o) * at(o, i))

    given = And(E.nonnegative, listed(variable))
    one = summed(_VALUES, i, lambda S: spread(o, S) == variable[o] * S(lambda i: at(o, i)))
    point = prove(
        Implies(And(given, o < E.points), spread(o) == variable[o]),
        one,
        member(listed(variable), o),
    )
    split = averaged(lambda E: E(whole) == E(lambda o: u(o) * spread(o)), point, given=given)
    renamed = summed(
        _VALUES,
        i,
        lambda S: S(lambda i: V[i] * slice(i)) == S(lambda i: V[i] * E(part(V[i]))),
        summed(E, o, lambda E: slice(i, E) == E(part(V[i]))),
    )
    goal = Implies(given, E(whole) == _VALUES(lambda i: V[i] * E(part(V[i]))))
    return prove(goal, split, exchange(E, _VALUES, at, u, V.__getitem__), renamed)


def _mean_by_value(variable: Term) -> Theorem:
    def part(v: Term) -> Body:
        return lambda o: indicator(variable[o] == v)

    return _by_value(variable, a, lambda _: ONE, variable.__getitem__, part)


def _factored(i: Term, joint: Body, factor: Term, of: Term, fact: Theorem, given: Term) -> Theorem:
    """Take a common factor out of a sum over the values."""

    def relation(S: Summing) -> Term:
        return S(lambda i: V[i] * joint(i)) == factor * S(lambda i: V[i] * _chance(of, V[i]))

    scaled = times(V[i], joint(i) - factor * _chance(of, V[i]))
    return summed(_VALUES, i, relation, fact, scaled, given=given)


INDEPENDENT = And(E.nonnegative, listed(A), listed(B), independent(A, B))


@cache
def uncorrelated() -> Theorem:
    """Independent variables A and B have no covariance."""

    def b_where(u: Term) -> Body:
        return lambda o: B[o] * indicator(A[o] == u)

    means = _mean_by_value(A)
    row = prove(
        Implies(And(INDEPENDENT, a < values), E(b_where(V[a])) == mean(B) * _chance(A, V[a])),
        _by_value(
            B, b, lambda o: indicator(A[o] == V[a]), b_where(V[a]), lambda v: _both(A, V[a], B, v)
        ),
        _factored(
            b,
            lambda b: E(_both(A, V[a], B, V[b])),
            _chance(A, V[a]),
            B,
            member(independent(A, B), a, b),
            And(INDEPENDENT, a < values),
        ),
        means.at({A: B}),
    )
    return prove(
        Implies(INDEPENDENT, covariance(A, B) == 0),
        _by_value(A, a, B.__getitem__, lambda o: A[o] * B[o], b_where),
        _factored(a, lambda a: E(b_where(V[a])), mean(B), A, row, INDEPENDENT),
        means,
    )


@in_turn
@holds(
    "probability.product",
    "If A and B are independent, then E[A B] = E[A] E[B].",
    source="behind BJT, Lemma 2",
    method="proved",
    scope=FINITE,
    control="the same without independence",
)
def multiplying(run: Run) -> None:
    """The values of both are in a list V, without repeats. Independence says that Pr[A = u, B = v]
    is Pr[A = u] Pr[B = v] for all u and v in it. Split each expectation by value.
    """
    premise = And(E.is_distribution, listed(A), listed(B), run.vary(independent(A, B), True))
    example = {"outcomes": 4, "P": [Fraction(i, 12) for i in (1, 2, 3, 6)], "A": (2, 2, 5, 5)}
    second = run.vary((2, 5, 2, 5), (2, 2, 5, 5))
    conclusion = covariance(A, B) == 0
    settle(
        run, premise, conclusion, lambda: [uncorrelated()], **example, B=second, values=2, V=(2, 5)
    )


def nearly_independent(first: Term, second: Term) -> Term:
    """Return the formula that two variables with the values +1 and -1 are delta-dependent."""
    pairs = product((ONE, -ONE), repeat=2)
    return And(*(magnitude(dependence(first, u, second, v)) <= delta for u, v in pairs))


_SIGNS = And(E.is_distribution, signs(A), signs(B), nearly_independent(A, B))


@cache
def small_covariance() -> Theorem:
    """Claim 9, for the variables A and B."""

    def plus(E: Summing, variable: Term) -> Term:
        return E(lambda o: indicator(variable[o] == ONE))

    def mean_of_product(E: Summing) -> Term:
        parts = 4 * E(_both(A, ONE, B, ONE)) - 2 * plus(E, A) - 2 * plus(E, B)
        return E(lambda o: A[o] * B[o]) == parts + E(lambda _: ONE)

    valued = [member(signs(variable), o) for variable in (A, B)]
    one = averaged(
        lambda E: E(A.__getitem__) == 2 * plus(E, A) - E(lambda _: ONE), *valued, given=signs(A)
    )
    both = averaged(mean_of_product, *valued, given=And(signs(A), signs(B)))
    exactly = covariance(A, B) == 4 * dependence(A, ONE, B, ONE)
    identity = prove(
        Implies(And(E.is_distribution, signs(A), signs(B)), exactly), one, one.at({A: B}), both
    )
    return prove(Implies(_SIGNS, magnitude(covariance(A, B)) <= 4 * delta), identity)


@in_turn
@holds(
    "bjt.claim9.proved",
    "Two delta-dependent variables with values +1 and -1 have a covariance within 4 delta of 0.",
    source="BJT, Claim 9",
    method="proved",
    scope=FINITE,
    control="the covariance is within 3 delta of 0",
)
def claim9(run: Run) -> None:
    """The covariance is 4 times the dependence at (1, 1)."""
    conclusion = magnitude(covariance(A, B)) <= run.vary(4, 3) * delta
    example = {**COIN, "A": (1, -1), "B": (1, -1), "delta": Fraction(1, 4)}
    settle(run, _SIGNS, conclusion, lambda: [small_covariance()], **example)

"""Chebyshev's bound for the mean of any number of variables: BJT's Lemmas 2 and 10."""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction
from functools import cache

import z3
from z3 import And, Implies

from dnflearn.papers.sample_sizes import chebyshev_size, lemma10_bound
from dnflearn_proofs.claims.proved import independence
from dnflearn_proofs.claims.proved.entry import agree, in_turn, settle
from dnflearn_proofs.claims.proved.independence import covariance, delta, mean
from dnflearn_proofs.claims.proved.probability import (
    FINITE,
    VARIABLE,
    A,
    B,
    E,
    averaged,
    j,
    m,
    o,
    signs,
    squares,
)
from dnflearn_proofs.ledger import Run, holds
from dnflearn_proofs.tools.proving.evaluation import value
from dnflearn_proofs.tools.proving.kernel import Term, Theorem, induct, prove
from dnflearn_proofs.tools.proving.notation import (
    ONE,
    Body,
    Summing,
    every,
    indicator,
    magnitude,
    square,
    total,
)
from dnflearn_proofs.tools.proving.rules import general, member

i, X = z3.Int("i"), z3.Array("X", z3.IntSort(), VARIABLE)
mu, variance, distance, c = z3.Reals("mu variance distance c")
M = z3.ToReal(m)


def _pairs(relation: Callable[[Term, Term], Term]) -> Term:
    """Return the formula that a relation holds between X_i and X_j whenever j < i < m."""
    return every(m, lambda i: every(i, lambda j: relation(X[i], X[j])))


def _average(o: Term) -> Term:
    return total(m, lambda i: X[i][o]) / M


def _excess(count: Term) -> Body:
    return lambda o: total(count, lambda i: X[i][o] - mu)


def _far(o: Term) -> Term:
    return magnitude(_average(o) - mu) >= distance


_MOMENTS = every(m, lambda i: And(mean(X[i]) == mu, E(lambda o: square(X[i][o] - mu)) == variance))
_COMMON = And(E.is_distribution, _MOMENTS)
_BOUNDED = _pairs(lambda first, second: covariance(first, second) <= c)


def _cross_term() -> Theorem:
    """The deviation of X_i, times the sum of the earlier ones, has a mean of at most i c."""

    def cross(count: Term) -> Body:
        return lambda o: (X[i][o] - mu) * _excess(count)(o)

    def one_more(E: Summing) -> Term:
        means = E(X[i].__getitem__) + E(X[j].__getitem__) - mu * E(lambda _: ONE)
        return E(cross(j + 1)) == E(cross(j)) + E(lambda o: X[i][o] * X[j][o]) - mu * means

    premise = And(_COMMON, _BOUNDED, i < m, j <= i)
    facts = member(_BOUNDED, i, j), member(_MOMENTS, i), member(_MOMENTS, j), averaged(one_more)
    none = averaged(lambda E: E(cross(z3.IntVal(0))) == 0)
    goal = Implies(premise, E(cross(j)) <= z3.ToReal(j) * c)
    return induct(goal, j, *facts, base=[none]).at({j: i})


def _second_moment() -> Theorem:
    """The sum of m deviations has a mean square of at most m sigma^2 + m (m - 1) c."""

    def squared(count: Term) -> Body:
        return lambda o: square(_excess(count)(o))

    def one_more(E: Summing) -> Term:
        cross = E(lambda o: (X[i][o] - mu) * _excess(i)(o))
        return E(squared(i + 1)) == E(squared(i)) + 2 * cross + E(lambda o: square(X[i][o] - mu))

    count = z3.ToReal(i)
    bound = count * variance + count * (count - 1) * c
    goal = Implies(And(_COMMON, _BOUNDED, i <= m), E(squared(i)) <= bound)
    none = averaged(lambda E: E(squared(z3.IntVal(0))) == 0)
    facts = averaged(one_more), _cross_term(), member(_MOMENTS, i)
    return induct(goal, i, *facts, base=[none]).at({i: m})


@cache
def _tail() -> Theorem:
    """If no covariance passes c, the mean is far w.p. <= (sigma^2 + (m - 1) c)/(m distance^2)."""
    r, s, chance = z3.Reals("r s chance")
    sizes = And(r > 0, distance > 0)
    scaling = (magnitude(s / r - mu) >= distance) == (magnitude(s - r * mu) >= r * distance)
    scaled = prove(Implies(sizes, And(scaling, r * distance > 0)))
    centred = induct(_excess(m)(o) == total(m, lambda i: X[i][o]) - M * mu, m)
    markov = averaged(
        lambda E: (
            square(M * distance) * E(lambda o: indicator(_far(o)))
            <= E(lambda o: square(_excess(m)(o)))
        ),
        scaled.at({r: M, s: total(m, lambda i: X[i][o])}),
        centred,
        squares(_excess(m)(o), M * distance),
        given=And(m > 0, distance > 0),
    )
    moment = square(r * distance) * chance <= r * variance + r * (r - 1) * c
    bound = (variance + (r - 1) * c) / (r * square(distance))
    divided = prove(Implies(And(sizes, moment), chance <= bound))
    goal = E.chance(_far) <= z3.substitute(bound, (r, M))
    facts = markov, _second_moment(), divided.at({r: M, chance: E.chance(_far)})
    return prove(Implies(And(_COMMON, _BOUNDED, m > 0, distance > 0), goal), *facts)


def _covariances(lemma: Theorem, most: Term, each: Term, pairs: Term) -> Theorem:
    """Apply a lemma on the covariance of A and B to every pair: each is at most ``most``."""

    def row(i: Term) -> Term:
        return every(i, lambda j: covariance(X[i], X[j]) <= c)

    given = And(E.is_distribution, each, pairs, c == most)
    facts = lemma.at({A: X[i], B: X[j]}), member(each, i), member(each, j), member(pairs, i, j)
    one = general(i, j, lambda j: covariance(X[i], X[j]) <= c, *facts, given=And(given, i < m))
    return general(m, i, row, one, given=given).at({c: most})


_THREE_SIGNS = {
    "outcomes": 4,
    "P": (Fraction(1, 4),) * 4,
    "m": 3,
    "X": ((1, 1, -1, -1), (1, -1, 1, -1), (1, -1, -1, 1)),
}


@in_turn
@holds(
    "bjt.lemma2.proved",
    "The mean of m >= 1 pairwise independent variables, each with mean mu and variance sigma^2, is "
    "lambda > 0 or more from mu w.p. <= sigma^2/(m lambda^2).",
    source="BJT, Lemma 2",
    method="proved",
    scope=f"every m, and {FINITE}",
    control="w.p. <= sigma^2/(2 m lambda^2)",
    functions=("dnflearn.papers.sample_sizes.chebyshev_size",),
    uses=("probability.product",),
)
def lemma2(run: Run) -> None:
    """Independent variables have no covariance. By induction on m, the sum of the deviations then
    has a mean square of at most m sigma^2. Markov's argument on that square gives the bound.
    """
    each, pairs = every(m, lambda i: independence.listed(X[i])), _pairs(independence.independent)
    bound = variance / (M * square(distance))
    for count, lam in (5, Fraction(1, 2)), (40, Fraction(1, 3)):
        at = {"m": count, "variance": 1, "distance": lam}
        run.require(chebyshev_size(lam, value(bound, **at)) == count, "the library's size meets it")

    def facts() -> list[Theorem]:
        none = _covariances(independence.uncorrelated(), z3.RealVal(0), each, pairs)
        return [none, _tail().at({c: 0})]

    premise = And(_COMMON, each, pairs, m > 0, distance > 0)
    conclusion = E.chance(_far) <= run.vary(bound, bound / 2)
    example = {**_THREE_SIGNS, "values": 2, "V": (1, -1), "mu": 0, "variance": 1, "distance": 1}
    settle(run, premise, conclusion, facts, **example)


@in_turn
@holds(
    "bjt.lemma10.proved",
    "The mean of m >= 1 pairwise delta-dependent signs, each with mean mu != 0 and variance "
    "sigma^2, is 0 or has the wrong sign w.p. <= (sigma^2 + 4 m delta)/(m mu^2).",
    source="BJT, Lemma 10",
    method="proved",
    scope=f"every m, every delta >= 0, and {FINITE}",
    control="w.p. <= sigma^2/(m mu^2)",
    functions=("dnflearn.papers.sample_sizes.lemma10_bound",),
    uses=("bjt.claim9.proved",),
)
def lemma10(run: Run) -> None:
    """The proof of Lemma 2 at lambda = |mu|, with each covariance at most 4 delta by Claim 9."""
    each, pairs = every(m, lambda i: signs(X[i])), _pairs(independence.nearly_independent)
    bound = (variance + 4 * M * delta) / (M * square(mu))
    bias, spread, slight = Fraction(1, 2), Fraction(3, 4), Fraction(1, 99)
    shipped = lemma10_bound(90, bias, spread, slight)
    agree(run, bound, shipped, m=90, mu=bias, variance=spread, delta=slight)

    def wrong(o: Term) -> Term:
        return _average(o) * mu <= 0

    def facts() -> list[Theorem]:
        r, s = z3.Reals("r s")
        far = prove(Implies(And(mu != 0, s * mu <= 0), magnitude(s - mu) >= magnitude(mu)))
        within = averaged(
            lambda E: (
                E(lambda o: indicator(wrong(o)))
                <= E(lambda o: indicator(magnitude(_average(o) - mu) >= magnitude(mu)))
            ),
            far.at({s: _average(o)}),
            given=mu != 0,
        )
        sharp = (variance + (r - 1) * (4 * delta)) / (r * square(magnitude(mu)))
        weaker = Implies(And(r > 0, mu != 0, delta >= 0), sharp <= z3.substitute(bound, (M, r)))
        return [
            _covariances(independence.small_covariance(), 4 * delta, each, pairs),
            _tail().at({c: 4 * delta, distance: magnitude(mu)}),
            within,
            prove(weaker).at({r: M}),
        ]

    premise = And(_COMMON, each, pairs, m > 0, mu != 0, delta >= 0)
    conclusion = E.chance(wrong) <= run.vary(bound, variance / (M * square(mu)))
    example = {"outcomes": 2, "P": (Fraction(9, 10), Fraction(1, 10)), "m": 6, "X": [(1, -1)] * 6}
    moments = {"mu": Fraction(4, 5), "variance": Fraction(9, 25), "delta": Fraction(9, 100)}
    settle(run, premise, conclusion, facts, **example, **moments)

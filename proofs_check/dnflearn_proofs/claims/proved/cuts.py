"""Throwing away long conjunctions, in Khardon's Theorems 2 and 4, for every n."""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction
from functools import cache
from itertools import product

import z3
from z3 import And, If, Implies, Not

from dnflearn.learners.khardon_plans import disjoint_width, signed_sum_width
from dnflearn_proofs.claims.proved.cube import n, uniform, x
from dnflearn_proofs.claims.proved.entry import agree, in_turn, settle
from dnflearn_proofs.claims.proved.probability import squares
from dnflearn_proofs.claims.proved.terms import (
    ABSENT,
    T,
    formula,
    meets,
    same_formulas,
    table,
    terms,
    volume,
    width,
)
from dnflearn_proofs.ledger import Run, holds
from dnflearn_proofs.tools.proving.kernel import Term, Theorem, induct, prove
from dnflearn_proofs.tools.proving.notation import (
    ONE,
    Body,
    Summing,
    every,
    half,
    indicator,
    magnitude,
    some,
    square,
    total,
)
from dnflearn_proofs.tools.proving.rules import positive, summed, times

count, j = z3.Ints("N j")
N, E = z3.ToReal(count), uniform(n)
epsilon, scale = z3.Reals("epsilon scale")
weights = z3.Array("weights", z3.IntSort(), z3.RealSort())


def _long(j: Term, scale: Term) -> Term:
    """Say whether conjunction j has log2(8 scale/epsilon) literals or more."""
    return 8 * scale * half(width(n, terms[j])) <= epsilon


def _dropped(end: Term, scale: Term) -> Body:
    """Return the number of long conjunctions that a point satisfies."""
    return lambda x: total(end, lambda j: indicator(And(_long(j, scale), meets(n, terms[j], x))))


@cache
def _rarely_met() -> Theorem:
    """On average a point satisfies at most N epsilon/(8 scale) of the long conjunctions."""

    def one_more(E: Summing) -> Term:
        last = indicator(_long(j, scale)) * E(table(terms[j]))
        return E(_dropped(j + 1, scale)) == E(_dropped(j, scale)) + last

    none = summed(E, x, lambda E: E(_dropped(z3.IntVal(0), scale)) == 0)
    goal = Implies(epsilon > 0, 8 * scale * E(_dropped(j, scale)) <= z3.ToReal(j) * epsilon)
    facts = summed(E, x, one_more), volume().at({T: terms[j]}), positive(n)
    return induct(goal, j, *facts, base=[none, positive(n)]).at({j: count})


def _costs_half(error: Body, factor: Term, *facts: Theorem, given: Term) -> list[Theorem]:
    """The mean error is at most epsilon/2, if the error is at most 4 factor for each long
    conjunction that is met, and the scale is factor times N.
    """
    dropped = _dropped(count, factor * N)
    r, u, mean, cost = z3.Reals("r u mean cost")
    known = And(r > 0, 8 * (u * r) * mean <= r * epsilon, cost <= 4 * u * mean)
    arithmetic = prove(Implies(known, cost <= epsilon / 2))
    return [
        summed(E, x, lambda E: E(error) <= 4 * factor * E(dropped), *facts, given=given),
        _rarely_met().at({scale: factor * N}),
        arithmetic.at({r: N, u: factor, mean: E(dropped), cost: E(error)}),
        positive(n),
    ]


def _same_cut(run: Run, long: Term, widest: Callable[[int, Fraction], int]) -> None:
    """The statement drops just the conjunctions that the library does."""
    same_formulas(run)
    for size, eps, literals in product((1, 2, 3), (Fraction(1, 2), Fraction(3, 5)), range(2, 10)):
        at = {"n": literals, "terms": [(1,) * literals], "j": 0, "N": size, "epsilon": eps}
        agree(run, long, literals > widest(size, eps), **at)


@in_turn
@holds(
    "khardon.theorem4.repaired.proved",
    "Let F be a sum of N >= 1 conjunctions with weights in [-1, 1], and G the same without those "
    "of log(8 N^2/epsilon) literals or more. Then E[((1 - 2F) - (1 - 2G))^2] <= epsilon/2.",
    source="Khardon, Theorem 4",
    method="proved",
    scope="every n, N, such sum and epsilon > 0; uniform points",
    control="log(8 N/epsilon) will do",
    functions=("dnflearn.DNF", "dnflearn.learners.khardon_plans.signed_sum_width"),
    uses=("khardon.lemma2.proved",),
)
def theorem4(run: Run) -> None:
    """If a point satisfies u dropped conjunctions, then |F - G| <= u <= N there, so (F - G)^2 <=
    N u. Each dropped conjunction holds w.p. <= epsilon/(8 N^2), so u has a mean of at most
    epsilon/(8 N).
    """
    _same_cut(run, _long(j, N * N), signed_sum_width)
    cut = run.vary(N * N, N)
    small = every(count, lambda j: magnitude(weights[j]) <= 1)

    def whole(x: Term) -> Term:
        return total(count, lambda j: If(meets(n, terms[j], x), weights[j], 0))

    def kept(x: Term) -> Term:
        return total(
            count, lambda j: If(And(meets(n, terms[j], x), Not(_long(j, cut))), weights[j], 0)
        )

    def error(x: Term) -> Term:
        return square((1 - 2 * whole(x)) - (1 - 2 * kept(x)))

    def facts() -> list[Theorem]:
        d, u = whole(x) - kept(x), _dropped(count, cut)(x)
        within = z3.substitute(Implies(small, And(-u <= d, d <= u, u <= N)), (cut, scale))
        bounded = induct(within, count).at({scale: cut})
        return _costs_half(error, N, bounded, squares(d, u), times(u, N - u), given=small)

    example = {
        "n": 5,
        "N": 2,
        "terms": [(1,) * 5] * 2,
        "weights": (1, 1),
        "epsilon": Fraction(1, 2),
    }
    settle(run, And(small, count > 0, epsilon > 0), E(error) <= epsilon / 2, facts, **example)


@in_turn
@holds(
    "khardon.theorem2.scale.repaired.proved",
    "Dropping from a DNF of m >= 1 terms those of log(8m/epsilon) literals or more leaves a +1/-1 "
    "squared error of at most epsilon/2.",
    source="Khardon, Theorem 2",
    method="proved",
    scope="every n, m, DNF and epsilon > 0; uniform points",
    control="log(7m/epsilon) will do",
    functions=("dnflearn.DNF", "dnflearn.learners.khardon_plans.disjoint_width"),
    uses=("khardon.lemma2.proved",),
)
def theorem2(run: Run) -> None:
    """The squared error is 4 on some points of the dropped terms, and 0 elsewhere."""
    _same_cut(run, _long(j, ONE * N), disjoint_width)
    cut = run.vary(ONE, z3.Q(7, 8)) * N

    def kept(x: Term) -> Term:
        return some(count, lambda j: And(meets(n, terms[j], x), Not(_long(j, cut))))

    def error(x: Term) -> Term:
        return square(If(formula(count, x), -ONE, ONE) - If(kept(x), -ONE, ONE))

    def facts() -> list[Theorem]:
        u = _dropped(count, cut)(x)
        differ = And(u >= 0, Implies(formula(count, x) != kept(x), u >= 1))
        bounded = induct(z3.substitute(differ, (cut, scale)), count).at({scale: cut})
        return _costs_half(error, ONE, bounded, given=count > 0)

    example = {"n": 4, "N": 1, "terms": [(1, 0, 1, ABSENT)], "epsilon": Fraction(7, 8)}
    settle(run, And(count > 0, epsilon > 0), E(error) <= epsilon / 2, facts, **example)

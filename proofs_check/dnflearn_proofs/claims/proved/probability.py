"""Markov's inequality, the union bound and Khardon's item 1, on every finite probability space."""

from __future__ import annotations

from fractions import Fraction
from functools import cache

import z3
from z3 import And, Implies, Or

from dnflearn_proofs.claims.proved.entry import in_turn, settle
from dnflearn_proofs.ledger import Run, holds
from dnflearn_proofs.tools.proving.kernel import Term, Theorem, induct, prove
from dnflearn_proofs.tools.proving.notation import (
    TRUE,
    Body,
    Summing,
    Weighted,
    every,
    indicator,
    some,
    square,
    total,
)
from dnflearn_proofs.tools.proving.rules import Relation, member, summed

FINITE = "every finite probability space"
VARIABLE = z3.ArraySort(z3.IntSort(), z3.RealSort())
"""A random variable gives each outcome a real number."""

outcomes, o, m, j = z3.Ints("outcomes o m j")
A, B, P = z3.Consts("A B P", VARIABLE)
E = Weighted(outcomes, P.__getitem__)
"""The expectation, where the outcome o has the probability P[o]."""
COIN = {"outcomes": 2, "P": (Fraction(1, 2),) * 2}


def averaged(relation: Relation, *facts: Theorem, given: Term = TRUE) -> Theorem:
    """Take the expectation of a linear relation that the facts show at each outcome o."""
    return summed(E, o, relation, member(E.nonnegative, o), *facts, given=And(E.nonnegative, given))


def everywhere(event: Body) -> Term:
    """Return the formula that an event holds at every outcome."""
    return every(outcomes, event)


def signs(variable: Term) -> Term:
    """Return the formula that a random variable takes only the values +1 and -1."""
    return everywhere(lambda o: Or(variable[o] == 1, variable[o] == -1))


@in_turn
@holds(
    "probability.markov",
    "If A >= 0 and t > 0, then Pr[A >= t] <= E[A]/t.",
    source="Markov's inequality, as BJT use it",
    method="proved",
    scope=FINITE,
    control="Pr[A >= t] < E[A]/t",
)
def markov(run: Run) -> None:
    """At each outcome, t times the indicator of A >= t is at most A. Induction adds that up."""
    t = z3.Real("t")
    nonnegative = everywhere(lambda o: A[o] >= 0)
    chance, bound = E.chance(lambda o: A[o] >= t), E(A.__getitem__) / t

    def scaled(E: Summing) -> Term:
        return t * E(lambda o: indicator(A[o] >= t)) <= E(A.__getitem__)

    def facts() -> list[Theorem]:
        return [averaged(scaled, member(nonnegative, o), given=nonnegative)]

    premise = And(E.is_distribution, nonnegative, t > 0)
    settle(run, premise, run.vary(chance <= bound, chance < bound), facts, **COIN, A=(0, 3), t=3)


@in_turn
@holds(
    "probability.union",
    "The probability that one of m events occurs is at most the sum of their probabilities.",
    source="the union bound, as both papers use it",
    method="proved",
    scope=f"every m, and {FINITE}",
    control="it equals that sum",
)
def union(run: Run) -> None:
    """By induction on m, since the indicator of "A or B" is at most the sum of theirs."""
    events = z3.Array("events", z3.IntSort(), z3.ArraySort(z3.IntSort(), z3.BoolSort()))

    def one_of(count: Term) -> Body:
        return lambda o: indicator(some(count, lambda j: events[j][o]))

    chance, bound = E(one_of(m)), total(m, lambda j: E.chance(events[j].__getitem__))

    def facts() -> list[Theorem]:
        none = averaged(lambda E: E(one_of(z3.IntVal(0))) <= 0)
        more = averaged(
            lambda E: E(one_of(m + 1)) <= E(one_of(m)) + E(lambda o: indicator(events[m][o]))
        )
        return [induct(Implies(E.nonnegative, chance <= bound), m, more, base=[none])]

    conclusion = run.vary(chance <= bound, chance == bound)
    settle(run, E.is_distribution, conclusion, facts, **COIN, m=2, events=[(True, False)] * 2)


@in_turn
@holds(
    "khardon.item1.proved",
    "If f is +1 or -1 and g is real, then Pr[f g <= 0] <= E[(f - g)^2].",
    source="Khardon, item 1",
    method="proved",
    scope="every distribution on finitely many points",
    control="the same for f with the values 0 and 1",
)
def item1(run: Run) -> None:
    """The event f g <= 0 holds wherever sign(g) errs, whichever sign 0 is given. There |f - g| is
    at least 1.
    """
    f, g = z3.Consts("f g", VARIABLE)
    low = run.vary(-1, 0)
    boolean = everywhere(lambda o: Or(f[o] == 1, f[o] == low))

    def bounded(E: Summing) -> Term:
        return E(lambda o: indicator(f[o] * g[o] <= 0)) <= E(lambda o: square(f[o] - g[o]))

    def facts() -> list[Theorem]:
        return [averaged(bounded, member(boolean, o), squares(f[o] - g[o]), given=boolean)]

    settle(run, And(E.is_distribution, boolean), bounded(E), facts, **COIN, f=(1, low), g=(1, 0))


@cache
def _squares() -> Theorem:
    u, v = z3.Reals("u v")
    larger = Implies(And(v >= 0, Or(u >= v, u <= -v)), square(u) >= square(v))
    return prove(And(square(u) >= 0, larger, Implies(And(-v <= u, u <= v), square(u) <= square(v))))


def squares(u: Term, v: Term | int = 1) -> Theorem:
    """Squares are not negative, and u^2 compares with v^2 as |u| does with a non-negative v."""
    return _squares().at({z3.Real("u"): u, z3.Real("v"): v})

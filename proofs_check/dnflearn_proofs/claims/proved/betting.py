"""The wealth behind the error certificate, for any bets and any number of points."""

from __future__ import annotations

from fractions import Fraction
from functools import cache
from itertools import product
from math import prod

import z3
from z3 import And, If, Implies

from dnflearn.certificates import betting
from dnflearn.certificates.account import attempt_share
from dnflearn_proofs.claims.proved.entry import agree, in_turn, settle
from dnflearn_proofs.claims.proved.ville import level, mixed, mixing, steps
from dnflearn_proofs.ledger import Run, holds
from dnflearn_proofs.tools.proving.kernel import Term, Theorem, define, induct, prove
from dnflearn_proofs.tools.proving.notation import (
    ONE,
    Summing,
    Weighted,
    every,
    indicator,
    power,
    total,
)
from dnflearn_proofs.tools.proving.rules import member, summed, times

bets, wrong, right, i, k = z3.Ints("bets wrong right i k")
stakes, ratios = z3.Consts("stakes ratios", z3.ArraySort(z3.IntSort(), z3.RealSort()))
p, q, r, u, v, delta = z3.Reals("p q r u v delta")
_STAKES = Weighted(bets, stakes.__getitem__)
_RATIOS = every(bets, lambda i: And(ratios[i] >= 0, ratios[i] <= 1))
_BETS = And(_STAKES.is_distribution, _RATIOS)
_SHIPPED = {
    "bets": len(betting.BETS),
    "stakes": [stake for stake, _ in betting.BETS],
    "ratios": [ratio for _, ratio in betting.BETS],
}
_WEALTH = ("dnflearn.certificates.betting.wealth",)


def _gain(ratio: Term, p: Term) -> Term:
    return (1 - ratio * p) / (1 - p)


def _wealth(wrong: Term, right: Term, p: Term = p, S: Summing = _STAKES) -> Term:
    return S(lambda i: power(wrong, ratios[i]) * power(right, _gain(ratios[i], p)))


_FIXED = bets, stakes, ratios, p, level
_ever = define(
    "ever",
    [steps, wrong, right, *_FIXED],
    indicator(_wealth(wrong, right) >= level),
    lambda ever: If(
        _wealth(wrong, right) >= level,
        ONE,
        mixed(p, ever(steps, wrong + 1, right, *_FIXED), ever(steps, wrong, right + 1, *_FIXED)),
    ),
)
"""The chance that the wealth at p is at the level or above, now or within so many more points, if
each is a mistake with probability p."""


@cache
def _powers() -> Theorem:
    """A power of a non-negative number is not negative, and does not fall as the number rises."""
    low, high = power(k, u), power(k, v)
    goal = Implies(And(u >= 0, u <= v), And(low >= 0, low <= high))
    return induct(goal, k, times(u, low), times(u, high - low), times(v - u, high))


def _rising(q: Term) -> list[Theorem]:
    """Bet i's wealth is not negative at q, and at p >= q it is no less."""
    ordered = And(r >= 0, r <= 1, u > 0, u <= p, p < 1)
    gains = prove(Implies(ordered, And(_gain(r, u) >= 0, _gain(r, u) <= _gain(r, p))))
    lost, low, high = power(wrong, ratios[i]), _gain(ratios[i], q), _gain(ratios[i], p)
    return [
        gains.at({r: ratios[i], u: q}),
        _powers().at({k: wrong, u: ratios[i], v: ratios[i]}),
        _powers().at({k: right, u: low, v: high}),
        times(lost, power(right, low)),
        times(lost, power(right, high) - power(right, low)),
        member(_RATIOS, i),
        member(_STAKES.nonnegative, i),
    ]


def _martingale(given: Term) -> list[Theorem]:
    """The wealth is not negative, and keeps its expectation."""

    def fair(S: Summing) -> Term:
        after = mixed(p, _wealth(wrong + 1, right, p, S), _wealth(wrong, right + 1, p, S))
        return after == _wealth(wrong, right, p, S)

    even = prove(Implies(p < 1, mixed(p, r, _gain(r, p)) == 1)).at({r: ratios[i]})
    held = power(wrong, ratios[i]) * power(right, _gain(ratios[i], p))
    scaled = times(held, mixed(p, ratios[i], _gain(ratios[i], p)) - 1)
    return [
        summed(_STAKES, i, lambda S: _wealth(wrong, right, p, S) >= 0, *_rising(p), given=given),
        summed(_STAKES, i, fair, even, scaled, given=given),
    ]


def _same_wealth(run: Run) -> None:
    for mistakes, others, error in product(range(3), range(4), (Fraction(1, 9), Fraction(3, 4))):
        shipped = betting.wealth(mistakes, mistakes + others, error, Fraction)
        agree(
            run, _wealth(wrong, right), shipped, wrong=mistakes, right=others, p=error, **_SHIPPED
        )


def _same_chance(run: Run, chance: Term) -> None:
    """Compare the recursion with the library's test, run on every sequence of 5 answers."""
    error, share = Fraction(1, 3), Fraction(2, 5)
    excluded = sum(
        prod(error if mistake else 1 - error for mistake in sample)
        for sample in product((0, 1), repeat=5)
        if any(betting.excludes(sum(sample[:end]), end, error, share) for end in range(6))
    )
    run.require(excluded > 0, "some sample excludes the true error")
    agree(run, chance, excluded, steps=5, p=error, delta=share, **_SHIPPED)


@in_turn
@holds(
    "tuned.error_certificate.stopping.proved",
    "If each point is a mistake w.p. p, whatever came before, then within T points the wealth at p "
    "reaches 1/delta w.p. <= delta.",
    source="learn",
    method="proved",
    scope="every T, 0 < p < 1 and delta > 0; all stakes >= 0 that sum to 1, and ratios in [0, 1]",
    control="w.p. <= delta/2",
    functions=(*_WEALTH, "dnflearn.certificates.betting.excludes"),
)
def stopping(run: Run) -> None:
    """The wealth starts at 1, is never negative and keeps its expectation. The induction of Ville's
    inequality is then made for this wealth itself. The example has the shipped bets, so they meet
    the premise.
    """
    chance = _ever(steps, 0, 0, bets, stakes, ratios, p, 1 / delta)
    _same_wealth(run)
    _same_chance(run, chance)
    given, zero = And(_BETS, p > 0, p < 1), z3.IntVal(0)

    def slack(wrong: Term, right: Term) -> Term:
        return _wealth(wrong, right) - level * _ever(steps, wrong, right, *_FIXED)

    def facts() -> list[Theorem]:
        fair, step = _martingale(given), mixing(p, slack(wrong + 1, right), slack(wrong, right + 1))
        later = [{wrong: wrong + 1}, {right: right + 1}]
        goal = Implies(given, slack(wrong, right) >= 0)
        ville = induct(goal, steps, *fair, *step, at=later, base=fair)
        start = summed(_STAKES, i, lambda S: _wealth(zero, zero, p, S) == S(lambda _: ONE))
        divided = prove(Implies(And(delta > 0, 1 / delta * u <= 1), u <= delta)).at({u: chance})
        return [ville.at({wrong: 0, right: 0, level: 1 / delta}), start, divided]

    example = {"steps": 3, "p": Fraction(1, 2), "delta": Fraction(1, 5), **_SHIPPED}
    settle(run, And(given, delta > 0), chance <= run.vary(delta, delta / 2), facts, **example)


@in_turn
@holds(
    "tuned.error_certificate.monotone.proved",
    "After any sample, the wealth at q is at most the wealth at p, for 0 < q <= p < 1.",
    source="learn",
    method="proved",
    scope="every sample; all stakes >= 0 that sum to 1, and ratios in [0, 1]",
    control="it is less than the wealth at p, for q < p",
    functions=_WEALTH,
)
def monotone(run: Run) -> None:
    """Each bet's gain rises with p, and by induction so do its powers. So if any bound at or below
    the true error passes the test, the wealth at the true error has reached 1/delta too.
    """
    _same_wealth(run)
    given = And(_BETS, q > 0, run.vary(q <= p, q < p), p < 1)

    def rises(S: Summing) -> Term:
        low, high = _wealth(wrong, right, q, S), _wealth(wrong, right, p, S)
        return run.vary(low <= high, low < high)

    def facts() -> list[Theorem]:
        return [summed(_STAKES, i, rises, *_rising(q), given=given)]

    example = {"wrong": 1, "right": 0, "q": Fraction(1, 4), "p": Fraction(1, 2), **_SHIPPED}
    settle(run, given, rises(_STAKES), facts, **example)


@in_turn
@holds(
    "tuned.error_certificate.attempts.proved",
    "The shares delta/(j (j + 1)) of the attempts j = 1 to k sum to less than delta.",
    source="learn",
    method="proved",
    scope="every k, and every delta > 0",
    control="they sum to less than delta / 2",
    functions=("dnflearn.certificates.account.attempt_share",),
)
def attempts(run: Run) -> None:
    """By induction they sum to delta - delta/(k + 1)."""

    def share(j: Term) -> Term:
        return delta / (j * (j + 1))

    used, count = total(k, lambda i: share(z3.ToReal(i) + 1)), z3.ToReal(k)
    for made in range(5):
        shipped = sum(attempt_share(Fraction(1, 7), j) for j in range(1, made + 1))
        agree(run, used, shipped, k=made, delta=Fraction(1, 7))

    def facts() -> list[Theorem]:
        left = delta / (r + 1)
        step = And(left - share(r + 1) == delta / (r + 2), Implies(delta > 0, left > 0))
        one = prove(Implies(r >= 0, step)).at({r: count})
        return [induct(used == delta - delta / (count + 1), k, one), one]

    settle(run, delta > 0, used < run.vary(delta, delta / 2), facts, k=3, delta=Fraction(1, 7))

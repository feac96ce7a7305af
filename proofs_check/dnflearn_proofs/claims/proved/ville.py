"""Ville's inequality for finite sequences of two-valued outcomes.

A history is a number: 1 at the start, and 2h + b after the history h and the outcome b. After h,
the wealth is W[h], and the next outcome is 1 with probability P[h].
"""

from __future__ import annotations

from fractions import Fraction
from math import prod

import z3
from z3 import And, If, Implies

from dnflearn_proofs.claims.proved.entry import agree, in_turn, settle
from dnflearn_proofs.ledger import Run, holds
from dnflearn_proofs.tools.proving.kernel import Term, Theorem, define, induct
from dnflearn_proofs.tools.proving.notation import ONE, indicator
from dnflearn_proofs.tools.proving.rules import times

steps, h = z3.Ints("steps h")
W, P = z3.Consts("W P", z3.ArraySort(z3.IntSort(), z3.RealSort()))
level = z3.Real("level")


def mixed(chance: Term, after_one: Term, after_zero: Term) -> Term:
    """Return the expectation over one step, in which a 1 has the given chance."""
    return chance * after_one + (1 - chance) * after_zero


def mixing(chance: Term, slack_one: Term, slack_zero: Term) -> list[Theorem]:
    """An expectation over one step keeps two inequalities, which have these slacks."""
    return [times(chance, slack_one), times(1 - chance, slack_zero)]


_fair = define(
    "fair",
    [steps, W, P, h],
    W[h] >= 0,
    lambda fair: And(
        And(W[h] >= 0, P[h] >= 0, P[h] <= 1, mixed(P[h], W[2 * h + 1], W[2 * h]) <= W[h]),
        And(fair(steps, W, P, 2 * h + 1), fair(steps, W, P, 2 * h)),
    ),
)
"""From h on and for so many steps, W is a non-negative supermartingale."""
_reaches = define(
    "reaches",
    [steps, W, P, level, h],
    indicator(W[h] >= level),
    lambda reaches: If(
        W[h] >= level,
        ONE,
        mixed(P[h], reaches(steps, W, P, level, 2 * h + 1), reaches(steps, W, P, level, 2 * h)),
    ),
)
"""The chance that W is at the level or above, at h or within so many steps of it."""


def _same_chance(run: Run) -> None:
    """Compare the recursion with a sum over all sequences of 3 outcomes."""
    chances, wealth = [Fraction(h, 9) for h in range(8)], [5 * h % 16 for h in range(16)]
    paths = [[end >> back for back in range(4)] for end in range(8, 16)]
    for top in range(17):
        hits = [path[:3] for path in paths if any(wealth[h] >= top for h in path)]
        chance = sum(prod(abs(1 - h % 2 - chances[h // 2]) for h in path) for path in hits)
        agree(run, _reaches(steps, W, P, level, 1), chance, steps=3, W=wealth, P=chances, level=top)


@in_turn
@holds(
    "probability.ville",
    "A non-negative supermartingale W reaches a level t > 0 within T steps w.p. <= W_0/t.",
    source="Ville's inequality, on which the error certificate rests",
    method="proved",
    scope="every T; two outcomes a step, whose chances may depend on the whole history",
    control="w.p. < W_0/t",
)
def ville(run: Run) -> None:
    """By induction on T, from any history: t times the chance is at most the wealth there. If the
    wealth has reached t, that is plain. If not, average the hypothesis over the next outcome.
    """
    _same_chance(run)

    def slack(h: Term) -> Term:
        return W[h] - level * _reaches(steps, W, P, level, h)

    def facts() -> list[Theorem]:
        goal = Implies(_fair(steps, W, P, h), slack(h) >= 0)
        step = mixing(P[h], slack(2 * h + 1), slack(2 * h))
        return [induct(goal, steps, *step, at=[{h: 2 * h + 1}, {h: 2 * h}]).at({h: 1})]

    chance, bound = _reaches(steps, W, P, level, 1), W[1] / level
    doubling = {"steps": 2, "W": (0, 1, 0, 2, 0, 0, 0, 4), "P": [Fraction(1, 2)] * 4, "level": 4}
    premise = And(_fair(steps, W, P, 1), level > 0)
    settle(run, premise, run.vary(chance <= bound, chance < bound), facts, **doubling)

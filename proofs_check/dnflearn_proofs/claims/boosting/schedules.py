"""The shipped weights, schedules and sample sizes of the boosters, against exact binomials."""

from __future__ import annotations

from fractions import Fraction
from functools import cache
from itertools import product
from math import comb

import numpy as np

from dnflearn.base import rigorous
from dnflearn.base.points import point_range
from dnflearn.base.rigorous import ball
from dnflearn.learners import schedule
from dnflearn.learners.boosting import Holdout, Weighting, boost
from dnflearn.learners.schedule import Schedule
from dnflearn.learners.votes import Parity
from dnflearn_proofs.claims.boosting.derivation import SOURCE
from dnflearn_proofs.ledger import Run, holds
from dnflearn_proofs.tools.chances import tail

_MODULE = "dnflearn.learners.schedule"
_HALF = Fraction(1, 2)
_GAMMAS = Fraction(1, 4), Fraction(1, 6), Fraction(1, 60)


def _mass(m: int, j: int, p: Fraction) -> Fraction:
    return comb(m, j) * p**j * (1 - p) ** (m - j) if 0 <= j <= m else Fraction(0)


def _at_most(m: int, most: int, p: Fraction) -> Fraction:
    """Return the probability of at most ``most`` successes in m trials."""
    return tail(m, 1 - p, m - most)


@cache
def _peaks(k: int, p: Fraction) -> Fraction:
    """Return the sum of the k stages' largest weights, each of which is a binomial's mode."""
    return Fraction(sum(_mass(m, int((m + 1) * p), p) for m in range(k)))


def _alphas(plan: Schedule, i: int) -> list[Fraction]:
    k, p = plan.stages, _HALF + plan.gamma
    return [_mass(k - i - 1, k // 2 - r, p) for r in range(i + 1)]


@holds(
    "bjt.sieve.weights",
    "The shipped weights are the binomial weights over their largest, less under theta/2.",
    source=SOURCE,
    method="exhaustive",
    scope="every stage and count, k <= 21, 3 values of gamma",
    deep_scope="every stage and count, k <= 51, 3 values of gamma",
    control="they lose under theta/8",
    functions=(f"{_MODULE}.Schedule",),
)
def weights(run: Run) -> None:
    """They are computed outward from the largest, by ratios of at most 1, with 64 guard bits."""
    for gamma, k in product(_GAMMAS, range(1, run.pick(22, 52), 2)):
        plan = Schedule(gamma, k, Fraction(1, 256))
        for i in range(k):
            exact = _alphas(plan, i)
            peak = max(exact)
            for r, (alpha, weight) in enumerate(zip(exact, plan.weights(i), strict=True)):
                loss = alpha / peak - Fraction(weight, plan.unit)
                run.case(
                    0 <= loss < plan.theta / run.vary(2, 8),
                    f"gamma = {gamma}, k = {k}, i = {i}, r = {r}",
                )


@holds(
    "bjt.sieve.potential",
    "The error is at most the binomial tail plus each stage's cost times its largest weight.",
    source=SOURCE,
    method="exhaustive",
    scope="every pattern of right and wrong votes, k <= 7, 3 values of gamma",
    deep_scope="every pattern of right and wrong votes, k <= 11, 3 values of gamma",
    control="it is so without theta for the rounding",
    functions=("dnflearn.learners.boosting.boost",),
)
def potential(run: Run) -> None:
    """The inequality holds at each point, so it holds for any target, hypotheses and prior.

    The shipped booster runs on k variables with constant false as the target and variable i as the
    i-th hypothesis, so that each pattern of votes is a point.
    """
    for gamma, k in product(_GAMMAS, range(1, run.pick(8, 12), 2)):
        plan = Schedule(gamma, k, Fraction(1, 16))
        seen, wrong = _every_pattern(plan)
        peaks = [max(_alphas(plan, i)) for i in range(k)]
        start = _at_most(k, k // 2, _HALF + gamma)
        for x in range(1 << k):
            costs = [
                Fraction(seen[i][x], plan.unit) * (gamma - _HALF + (x >> i & 1))
                + run.vary(plan.theta, Fraction(0))
                for i in range(k)
            ]
            bound = start + sum(peak * cost for peak, cost in zip(peaks, costs, strict=True))
            if bound < 1 or wrong[x]:
                run.case(wrong[x] <= bound, f"gamma = {gamma}, wrong votes {x:0{k}b}")


def _every_pattern(plan: Schedule) -> tuple[list[list[int]], list[bool]]:
    """Return each stage's weight at each point, and where the final majority is wrong."""
    points = point_range(0, 1 << plan.stages)
    labels = np.ones(len(points), np.int8)
    seen: list[list[int]] = []

    def stage(weighting: Weighting) -> Parity:
        seen.append(weighting.at(points, labels).tolist())
        return Parity(1 << len(seen) - 1, 1)

    votes, _ = boost(plan, plan.stages, stage, Holdout(points, labels, allowed=-1))
    return seen, (votes.values(points) < 0).tolist()


@holds(
    "bjt.sieve.budget",
    "The shipped schedules keep the binomial tail and the stages' costs within their budgets.",
    source=SOURCE,
    method="exhaustive",
    scope="both boosters, s <= 3, 5 values of epsilon",
    deep_scope="both boosters, s <= 8, 5 values of epsilon",
    control="theta could be four times as large",
    functions=(f"{_MODULE}.majority_schedule", f"{_MODULE}.comb_schedules"),
)
def budget(run: Run) -> None:
    """By Hoeffding's bound the tail is at most exp(-2 gamma^2 k); here it is computed exactly.

    A stage costs at most theta, and rounding another theta, times its largest weight. A majority
    may spend epsilon/4 on each part. B_Comb's inner one may spend 1/4 and the outer theta.
    """
    for s, denominator in product(range(1, run.pick(4, 9)), (2, 3, 10, 16, 100)):
        gamma, epsilon = schedule.advantage(s, 1), Fraction(1, denominator)
        outer, inner = schedule.comb_schedules(gamma, epsilon)
        for plan, error, slack in (
            (schedule.majority_schedule(gamma, epsilon), epsilon / 4, epsilon / 4),
            (outer, epsilon / 4, epsilon / 4),
            (inner, Fraction(1, 4), outer.theta),
        ):
            k, p = plan.stages, _HALF + plan.gamma
            run.case(
                k % 2 == 1
                and _at_most(k, k // 2, p) <= error
                and 2 * run.vary(1, 4) * plan.theta * _peaks(k, p) <= slack,
                f"s = {s}, epsilon = {epsilon}: {plan}",
            )


@holds(
    "bjt.sieve.cost.exact",
    "A shipped schedule has k <= ln(1/error)/(2 gamma^2) + 2, largest weights that add up to at "
    "most 2 sqrt(k/(1 - 2 gamma)), and 1/theta^2 <= 64 k/((1 - 2 gamma) slack^2).",
    source=SOURCE,
    method="exhaustive",
    scope="5 values of gamma, 4 errors, 3 slacks",
    control="1/theta^2 is at most half of that",
    functions=(f"{_MODULE}.schedule",),
)
def cost_exact(run: Run) -> None:
    for inverses in product((4, 6, 10, 14, 18), (2, 4, 10, 40), (3, 16, 1000)):
        gamma, error, slack = (Fraction(1, inverse) for inverse in inverses)
        plan = schedule.schedule(gamma, error, slack)
        k, coin = plan.stages, 1 - 2 * gamma
        run.case(
            (k - 2) * 2 * gamma**2 <= _least_log(1 / error)
            and _peaks(k, _HALF + gamma) ** 2 <= 4 * k / coin
            and coin * slack**2 <= run.vary(64, 32) * k * plan.theta**2,
            f"error {error}, slack {slack}: {plan}",
        )


def _least_log(value: Fraction) -> Fraction:
    return rigorous.enclose(lambda: ball(value).log())[0]


@holds(
    "bjt.sieve.test",
    "The final test fails an error of epsilon and passes epsilon/2, except with probability delta.",
    source=SOURCE,
    method="exhaustive",
    scope="exact binomial tails, 4 values of epsilon, 4 of delta",
    control="a third of the points is enough",
    functions=(f"{_MODULE}.final_test_size", f"{_MODULE}.final_test_cut"),
)
def final_test(run: Run) -> None:
    """For X mistakes in m points at error p, E[z^X] <= exp(-m p (1 - z)).

    At the cut 3 epsilon m/4, Markov's inequality with z = 3/4 and z = 3/2 gives exp(-m epsilon/32)
    on both sides, for all epsilon. The hypotheses do not depend on the test's points, so one sample
    serves them all, by a union bound.
    """
    run.require(
        rigorous.is_positive(lambda: 8 + 24 * ball(Fraction(3, 4)).log() - 1)
        and rigorous.is_positive(lambda: 24 * ball(Fraction(3, 2)).log() - 8 - 1),
        "both exponents reach 1/32",
    )
    for inverses in product((2, 3, 10, 32), (4, 10, 1000, 10**6)):
        epsilon, delta = (Fraction(1, inverse) for inverse in inverses)
        m = schedule.final_test_size(epsilon, delta) // run.vary(1, 3)
        cut = schedule.final_test_cut(epsilon, m)
        run.case(
            max(_at_most(m, cut, epsilon), 1 - _at_most(m, cut, epsilon / 2)) <= delta,
            f"epsilon = {epsilon}, delta = {delta}, {m} points",
        )


@holds(
    "bjt.comb.filter",
    "B_Comb's filter starves above theta, or passes an error of 1/4, with chance at most delta.",
    source=SOURCE,
    method="exhaustive",
    scope="exact binomial tails, 3 values of theta, 3 of delta",
    control="half as many draws are enough",
    functions=(f"{_MODULE}.filter_sizes",),
)
def filtering(run: Run) -> None:
    """The m points kept are independent draws from the stage's distribution.

    By Hoeffding's bound, an error of 1/4 shows as 3/16 or less with probability exp(-m/128). If the
    weights have mean theta, then 2m/theta draws keep fewer than m with probability at most
    (2/e)^m, which is smaller still.
    """
    for inverses in product((2, 3, 8), (4, 20, 100)):
        theta, delta = (Fraction(1, inverse) for inverse in inverses)
        kept, most, allowed = schedule.filter_sizes(theta, delta)
        starves = _at_most(most // run.vary(1, 2), kept - 1, theta)
        run.case(
            max(starves, _at_most(kept, allowed, Fraction(1, 4))) <= delta,
            f"theta = {theta}, delta = {delta}",
        )

"""The derivation of the boosters' constants, for all values of the parameters.

BJT cite boost-by-majority and B_Comb without stating them. These constants are this library's.
"""

from __future__ import annotations

from fractions import Fraction

import sympy as sp

from dnflearn.learners.schedule import OUTER_ADVANTAGE
from dnflearn_proofs.ledger import Run, holds
from dnflearn_proofs.tools import symbolic

SOURCE = "BJT, section 5.2; derived here"
_HALF = sp.Rational(1, 2)


@holds(
    "bjt.sieve.recurrence",
    "One vote changes a point's potential by alpha (gamma - f h / 2), and the binomial weights "
    "alpha obey the potential's recurrence.",
    source=SOURCE,
    method="symbolic",
    scope="all gamma, all numbers of stages left and of right votes",
    control="it changes by E[alpha (gamma - f h)]",
)
def recurrence(run: Run) -> None:
    """Let p = 1/2 + gamma and q = 1/2 - gamma, and take k stages, k odd.

    The potential beta(i, r) of a point with r right votes among i is the chance that the majority
    ends wrong if each later vote is right with probability p. It starts at a binomial tail, ends as
    the error, and obeys beta(i, r) = q beta(i+1, r) + p beta(i+1, r+1). The weight is
    alpha(i, r) = beta(i+1, r) - beta(i+1, r+1). It obeys the same recurrence as
    C(m, j) p^j q^(m-j), with m = k - i - 1 and j = floor(k/2) - r, and agrees with it at m = 0.
    """
    gamma, wrong, right = sp.symbols("gamma b0 b1", real=True)
    before = (_HALF - gamma) * wrong + (_HALF + gamma) * right
    for vote, after in (1, right), (-1, wrong):
        change = (wrong - right) * (gamma - run.vary(_HALF, sp.Rational(1)) * vote)
        symbolic.identity(run, after - before, change, f"the change when f h = {vote}")
    p, q = sp.symbols("p q", positive=True)
    m, j = sp.symbols("m j", integer=True, positive=True)

    def alpha(m: sp.Expr, j: sp.Expr) -> sp.Expr:
        return sp.binomial(m, j) * p**j * q ** (m - j)

    mixed = sp.expand((q * alpha(m - 1, j) + p * alpha(m - 1, j - 1)) / (p**j * q ** (m - j)))
    symbolic.identity(run, sp.combsimp(mixed / sp.binomial(m, j)), 1, "the weights' recurrence")


@holds(
    "bjt.sieve.stage",
    "If E[w] <= (2s+1) M, then gamma E[w] - E[w f h]/2 is at most 0 when E[w f h] >= M/ratio, and "
    "at most theta when E[w f h] >= -M >= -theta.",
    source=SOURCE,
    method="symbolic",
    scope="all s >= 1, ratio >= 1, theta, and weights of any mean",
    control="a stage with no answer has it at most theta/2",
)
def stage(run: Run) -> None:
    """Let w be the rounded weights, scaled to at most 1, and M the largest coefficient of f w.

    By bjt.correlation, E[w] <= (2s+1) M. An answer has E[w f h] >= M / ratio, so the stage costs
    nothing. With no answer M < theta, and the constant that votes has E[w f h] >= -M. Rounding
    takes less than 3 theta/4 from a weight, and so hides at most another theta.
    """
    a, b, c, d, e, largest = sp.symbols("a b c d e M", nonnegative=True)
    s, ratio = 1 + a, 1 + b
    gamma, mean = 1 / (2 * ratio * (2 * s + 1)), (2 * s + 1) * largest / (1 + c)
    symbolic.nonnegative(run, (largest / ratio + d) / 2 - gamma * mean, "an answer")
    theta = largest + e
    cost = gamma * mean - (d - largest) / 2
    symbolic.nonnegative(run, theta / run.vary(1, 2) - cost, "no answer")
    hidden = 3 * theta / 4 * (_HALF + 1 / (4 + a))
    symbolic.nonnegative(run, theta - hidden, "rounding, for any gamma up to 1/4")


@holds(
    "bjt.sieve.peaks",
    "The five algebraic steps hold that bound the sum of the stages' largest weights.",
    source=SOURCE,
    method="symbolic",
    scope="each step of the proof, for all k and gamma",
    control="the last step holds with 3/2 for 2",
)
def peaks(run: Run) -> None:
    """The bound is 2 sqrt(k / (1 - 2 gamma)), and bjt.sieve.cost.exact checks it for small k.

    A vote that is right with probability p is a fair coin with probability 2q, and else right.

    Among m votes let N be coins. Given N, no count has probability above 1/sqrt(N + 1), because
    (2j + 1) (C(2j, j) / 4^j)^2 falls from 1. The square root lies below its tangent, and
    E[1/(N + 1)] <= 1/(2q (m + 1)), so the largest weight is at most 1/sqrt(2q (m + 1)). Those terms
    telescope, since 1/sqrt(m + 1) <= 2 (sqrt(m + 1) - sqrt(m)).
    """
    m, j = sp.symbols("m j", integer=True, nonnegative=True)
    gamma, y, t, step = sp.symbols("gamma y t d", positive=True)
    coin = 2 * (_HALF - gamma)
    symbolic.identity(run, coin / 2 + (1 - coin), _HALF + gamma, "the mixture")
    central = sp.combsimp(sp.binomial(2 * j + 2, j + 1) / (4 * sp.binomial(2 * j, j)))
    symbolic.nonnegative(run, 2 * j + 1 - (2 * j + 3) * central**2, "the central term")
    symbolic.nonnegative(run, (y**2 / t + t) / 2 - y, "the tangent")
    absorbed = sp.combsimp(sp.binomial(m + 1, j + 1) / sp.binomial(m, j))
    symbolic.identity(run, absorbed / (m + 1), 1 / (j + 1), "the mean of 1/(N + 1)")
    high, low = y + step, y  # The roots of m + 1 and m, whose squares differ by 1.
    factor = run.vary(Fraction(2), Fraction(3, 2))
    symbolic.nonnegative(run, (high - low) * factor - (high**2 - low**2) / high, "the telescope")


@holds(
    "bjt.comb",
    "An error of weight e costs an outer stage of B_Comb at most 0 if e <= E[w]/4, and at most "
    "theta if e <= E[w]/4 + theta or e <= E[w] <= theta.",
    source=SOURCE,
    method="symbolic",
    scope="all theta and weights of any mean",
    control="a coin has it at most theta/2",
    functions=("dnflearn.learners.schedule.OUTER_ADVANTAGE",),
)
def comb(run: Run) -> None:
    """The outer booster is boost-by-majority with gamma = 1/4, so bjt.sieve.budget applies to it.

    If h is wrong on weight e, the stage costs e - E[w]/4. An inner majority that passes the
    filtered points has e <= E[w]/4 (bjt.comb.filter). One that runs to its end has
    e <= E[w]/4 + theta, by bjt.sieve.budget with the prior w. A coin is used only if E[w] <= theta,
    and even its worse side has e <= E[w], so it can be tossed once and for all.
    """
    mean, spare, more = sp.symbols("mu a b", nonnegative=True)

    def cost(wrong: sp.Expr) -> sp.Expr:
        return mean * OUTER_ADVANTAGE - (mean - 2 * wrong) / 2

    symbolic.nonnegative(run, -cost(mean / 4 - spare), "a majority that passes")
    symbolic.nonnegative(run, more - cost(mean / 4 + more - spare), "a majority that ends")
    symbolic.nonnegative(run, (mean + more) / run.vary(1, 2) - cost(mean - spare), "a coin")


@holds(
    "bjt.sieve.cost",
    "The schedule's two bounds give O(s^2 log(1/epsilon)) stages and 1/theta^2 = "
    "O~(s^2/epsilon^2), for either booster.",
    source="BJT, section 5.2",
    method="symbolic",
    scope="all s, ratio and epsilon",
    control="the same constants, with 1/theta^2 half as large",
    remark="The text has |g|/theta = O~(s/epsilon) for B_Comb alone, and O(s/epsilon^(2+alpha)) "
    "for a plain majority. With the schedule derived here, a plain majority of parities "
    "has the lower one too.",
)
def cost(run: Run) -> None:
    """That the shipped schedules obey the two bounds is bjt.sieve.cost.exact.

    They are k <= ln(1/error) / (2 gamma^2) + 2 and 1/theta^2 <= 64 k / ((1 - 2 gamma) slack^2).
    Write L for ln(4/epsilon) > 1 and R for ratio (2s+1) >= 3. A plain majority has k <= 3 R^2 L and
    1/theta^2 <= 1536 k / epsilon^2. B_Comb has K <= 10 L outer stages of k <= 4 R^2 inner ones, and
    1/theta^2 <= 96 * 2048 K k / epsilon^2. A search costs O~(n/theta^2), so the time is
    O~(n s^4 / epsilon^2).
    """
    a, b = sp.symbols("a b", nonnegative=True)
    epsilon, k, outer = sp.symbols("epsilon k K", positive=True)
    L, R, quarter = 1 + a, 3 + b, sp.Rational(1, 4)
    gamma = 1 / (2 * R)

    def stages(gamma: sp.Expr, logarithm: sp.Expr) -> sp.Expr:
        return logarithm / (2 * gamma**2) + 2

    def inverse_square(gamma: sp.Expr, k: sp.Expr, slack_squared: sp.Expr) -> sp.Expr:
        return 64 * k / ((1 - 2 * gamma) * slack_squared)

    plain = inverse_square(gamma, k, (epsilon / 4) ** 2)
    nested = inverse_square(gamma, k, 1 / inverse_square(quarter, outer, (epsilon / 4) ** 2))
    symbolic.nonnegative(run, 3 * R**2 * L - stages(gamma, L), "a majority's stages")
    symbolic.nonnegative(run, run.vary(1536, 768) * k / epsilon**2 - plain, "its theta")
    symbolic.nonnegative(run, 10 * L - stages(quarter, L), "the outer stages")
    symbolic.nonnegative(run, 4 * R**2 - stages(gamma, 3 * _HALF), "the inner ones; ln 4 < 3/2")
    symbolic.nonnegative(run, 96 * 2048 * outer * k / epsilon**2 - nested, "the inner theta")

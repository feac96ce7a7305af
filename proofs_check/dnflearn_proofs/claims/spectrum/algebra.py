"""The inequalities of a certified spectrum, for all values of their parameters."""

from __future__ import annotations

from typing import Any

import numpy as np
import sympy as sp

from dnflearn.certificates.account import attempt_share
from dnflearn.certificates.spectrum import inequalities as bounds
from dnflearn_proofs.ledger import Run, holds
from dnflearn_proofs.tools.symbolic import identity, nonnegative

SOURCE = "heavy_coefficients"
BOUNDS = "dnflearn.certificates.spectrum.inequalities"


def _positive(names: str) -> tuple[Any, ...]:
    """Return positive symbols, which the shipped functions take in place of numbers."""
    return sp.symbols(names, positive=True)


@holds(
    "tuned.spectrum.mean_bound",
    "The calculus of the bound on a mean holds: a parabola meets exp(-t w) as Hermite's remainder "
    "needs, and the wealth is 1/delta at the bound's formula.",
    source=SOURCE,
    method="symbolic",
    scope="all means, coset counts and sizes, stakes and delta",
    control="the bound with half of ln(1/delta)",
)
def mean_bound(run: Run) -> None:
    """Let mu be the mean and Y the mean on a coset of K points. By pairwise independence,
    E Y^2 <= mu s with s = (1 + (K - 1) mu) / K, so W = Y / s has E W^2 <= E W. Write the stake as
    q = 1 - exp(-t). The parabola 1 - (q + b) w + b w^2 below meets exp(-t w) at 0 and touches it
    at 1. Their difference has a positive third derivative, so by Hermite's remainder it is not
    negative for w >= 0. As b >= 0, E exp(-t W) <= 1 - q mu / s <= exp(-q mu / s). For T cosets
    with the total S, exp((T q mu - t S / K) / s) thus has expectation at most 1. It is 1/delta
    when mu equals the bound and more when mu is above, so Markov's inequality ends the proof.
    """
    t, w, x, mu, size, cosets, total, nats = _positive("t w x mu K T S nats")
    spread = (1 + (size - 1) * mu) / size
    identity(run, mu**2 + mu * (1 - mu) / size, mu * spread, "the second moment")
    stake = 1 - sp.exp(-t)
    b = stake - t * sp.exp(-t)
    identity(run, b.subs(t, 0), 0, "b starts at 0")
    nonnegative(run, sp.diff(b, t), "and grows")
    excess = 1 - (stake + b) * w + b * w**2 - sp.exp(-t * w)
    for zero in (excess.subs(w, 0), excess.subs(w, 1), sp.diff(excess, w).subs(w, 1)):
        identity(run, zero, 0, "the parabola meets the curve")
    nonnegative(run, sp.diff(excess, w, 3), "the third derivative")
    gap = sp.exp(-x) - (1 - x)
    for zero in (gap.subs(x, 0), sp.diff(gap, x).subs(x, 0)):
        identity(run, zero, 0, "1 - x touches exp(-x)")
    nonnegative(run, sp.diff(gap, x, 2), "and stays below")
    most, weight = t * total + run.vary(nats, nats / 2), cosets * size * stake - nats * (size - 1)
    surplus = cosets * stake * mu - t * total / size - nats * spread
    identity(run, size * surplus, weight * mu - most, "the wealth passes 1/delta at the bound")


@holds(
    "tuned.spectrum.survey",
    "An estimate below the peak has a shifted square of at least (g + s/g)^2, and Markov's ratio "
    "there is at most the shipped chance of a miss.",
    source=SOURCE,
    method="symbolic",
    scope="all theta, peaks below it, variances, and coefficients from theta up",
    control="the chance is at most half of that",
    functions=(f"{BOUNDS}.miss_probability",),
)
def survey(run: Run) -> None:
    """Fix one heavy frequency outside the model, say with a positive coefficient mu >= theta. Its
    estimate Z on a coset is its bucket up to sign, so Z is at most the largest bucket. With
    g = theta - peak and variance s, Z <= peak makes (mu - Z + s/g)^2 at least (g + s/g)^2, while
    its expectation is at most s + (s/g)^2. Markov's inequality gives s / (s + g^2). The cosets
    are independent, so their chances multiply. One frequency is enough: no union bound is needed.
    """
    peak, g, s = _positive("peak g s")
    below, above = sp.symbols("below above", nonnegative=True)
    mu, z, level = peak + g + above, peak - below, (g + s / g) ** 2
    nonnegative(run, (mu - z + s / g) ** 2 - level, "a low estimate is far from the mean")
    shipped = bounds.miss_probability(peak, peak + g, s)
    nonnegative(run, run.vary(shipped, shipped / 2) - (s + (s / g) ** 2) / level, "Markov's ratio")


@holds(
    "tuned.spectrum.pinning",
    "The shipped gain is positive, increasing and at most 1 + y + y^2/2, whose mean at the rate "
    "w/s and the variance s is 1 + w^2/(2s).",
    source=SOURCE,
    method="symbolic",
    scope="all real estimates, widths and variances",
    control="the bet is fair with half the allowance for the variance",
    functions=(f"{BOUNDS}.gains",),
)
def pinning(run: Run) -> None:
    """The gain G(y) is positive, increasing and at most 1 + y + y^2/2. Let Z estimate mu with
    variance at most s, and let the rate be w/s for the width w. Then G(rate (Z - mu)) has
    expectation at most 1 + w^2/(2s), so the product of the gains over that allowance reaches
    2/delta with probability at most delta/2. If the claimed value c is mu + w or more, the product
    at c - w is no larger than that one, however c was chosen. The other side is the mirror image.
    """
    u, w, s = _positive("u w s")
    up, down, level = bounds.gains(np.array([u, -u, sp.Integer(0)], object))
    for y, gain in ((u, up), (-u, down)):
        nonnegative(run, gain, "a gain is positive")
        nonnegative(run, 1 + y + y**2 / 2 - gain, "a gain is below the parabola")
        nonnegative(run, sp.diff(gain, u) * y / u, "the gain increases")
        identity(run, gain.subs(u, 0), level, "the gain is continuous at 0")
    rate = w / s
    allowance = 1 + rate * w / run.vary(2, 4)
    identity(run, 1 + rate**2 * s / 2, allowance, "the parabola's expectation")


@holds(
    "tuned.spectrum.listing",
    "The shipped threshold lies theta/4 from both theta and theta/2, the shipped errors add up to "
    "theta/4, and the shipped shares add up to delta.",
    source=SOURCE,
    method="symbolic",
    scope="all theta, delta, errors up to theta/4 and numbers of attempts",
    control="the threshold lies theta/3 from both",
    functions=(
        f"{BOUNDS}.listing_threshold",
        f"{BOUNDS}.tolerated_error",
        f"{BOUNDS}.estimation",
        f"{BOUNDS}.shares",
        f"{BOUNDS}.survey_shares",
        "dnflearn.certificates.account.attempt_share",
    ),
)
def listing(run: Run) -> None:
    """With every value within theta/4, a coefficient of theta shows at least 3 theta/4, and a
    value of 3 theta/4 has a coefficient of at least theta/2 behind it. A formula within theta/8
    is that close by tuned.spectrum.closeness. The first j attempts of a run, on formulas or on
    models, use j/(j + 1) of delta. A model passes wrongly only if
    its bound on the mean square fails, or else the one test that its model should fail passes.
    That test is the pinning, or either of the survey's two looks.
    """
    theta, delta, j = _positive("theta delta j")
    error, least = theta / run.vary(4, 3), bounds.listing_threshold(theta)
    nonnegative(run, theta - error - least, "a heavy coefficient is listed")
    nonnegative(run, least - error - theta / 2, "a light one is not")
    identity(run, 2 * bounds.tolerated_error(theta), theta / 4, "a formula is close enough")
    closer, sought, width = bounds.estimation(theta)
    identity(run, 2 * closer + width, theta / 4, "so is a closer one whose spectrum is estimated")
    identity(run, theta - 2 * closer, sought, "in it, a heavy coefficient is still sought")
    identity(run, sought - width, least, "and the values are listed from the same magnitude")
    identity(run, sum(bounds.shares(delta)), delta, "the parts of an attempt")
    identity(run, sum(bounds.survey_shares(delta)), delta, "the parts of a survey")
    used = delta * (j - 1) / j + attempt_share(delta, j)
    identity(run, used, delta * j / (j + 1), "the attempts so far, by induction")

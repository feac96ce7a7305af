"""Feldman's learner, which reaches section 5.3's sample bound from the spectrum of f alone."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from itertools import product

import numpy as np
import sympy as sp

from dnflearn.learners.estimation import Estimation
from dnflearn.learners.from_spectrum import Weights, accuracy, matching_rounds
from dnflearn.learners.weak_parity import Figure3Parity
from dnflearn.papers.sample_sizes import hoeffding_size
from dnflearn_proofs.claims.boosting.covers import smallest
from dnflearn_proofs.ledger import Run, holds
from dnflearn_proofs.tools import functions
from dnflearn_proofs.tools.functions import Integers
from dnflearn_proofs.tools.symbolic import identity, nonnegative

_SOURCE = "Feldman, COLT 2012"
_MODULE = "dnflearn.learners.from_spectrum"


def _potential(f: int, h: sp.Expr, g: sp.Expr) -> sp.Expr:
    return (f - g) * (f - 2 * h + g)


def _places(name: str) -> Iterator[tuple[sp.Expr, sp.Expr, list[sp.Expr]]]:
    """Yield a real number above, below and inside [-1, 1]: it, its clipping, and what is known."""
    t = sp.Symbol(name, nonnegative=True)
    yield from ((1 + t, sp.Integer(1), []), (-1 - t, sp.Integer(-1), []), (t - 1, t - 1, [2 - t]))


@holds(
    "feldman.potential",
    "With g = h clipped to [-1, 1] and f = +1 or -1, P = (f - g)(f - 2h + g) is 1 at h = 0, is "
    "never negative, and when h moves by d it rises by at most d^2 - 2d(f - g).",
    source=_SOURCE,
    method="symbolic",
    scope="all real h and d, at one point",
    control="it rises by at most d^2/2 - 2d(f - g)",
)
def potential(run: Run) -> None:
    """Take means, with d a sum of characters with weights w. Then E[P] rises by at most the sum of
    w^2 - 2wD, where D is the coefficient of f - g. Each w has the sign of its D and lies between
    gamma and |D|, so E[P] falls by at least gamma^2 a round, and there are at most 1/gamma^2.
    """
    for f in (1, -1):
        identity(run, _potential(f, sp.Integer(0), sp.Integer(0)), 1, "it starts at 1")
        for h, g, _ in _places("a"):
            nonnegative(run, sp.factor(_potential(f, h, g)), "it is not negative")
        for (h, g, known), (moved, clip, also) in product(_places("a"), _places("b")):
            d = moved - h
            rise = _potential(f, moved, clip) - _potential(f, h, g)
            slack = d**2 / run.vary(1, 2) - 2 * d * (f - g) - rise
            # A number lies beyond its clipping in the direction away from any other clipping.
            away, gone = moved - clip, h - g
            identity(run, slack, (away - gone) ** 2 + 2 * gone * (g - clip), "the slack")
            product_form = sp.expand(gone * g) * sp.expand(1 - g * clip)
            nonnegative(run, gone * (g - clip), "its second part", product_form, known + also)


@holds(
    "feldman",
    "From estimates within gamma, the rounds end with every coefficient of the clipped sum within "
    "5 gamma of f's, each lowers the mean potential by gamma^2, and the sign errs on at "
    "most epsilon.",
    source=_SOURCE,
    method="exhaustive",
    scope="every f with n <= 3; epsilon = 1/10; estimates exact, or all off by gamma either way",
    control="the coefficients end within 2 gamma",
    functions=(f"{_MODULE}.matching_rounds", f"{_MODULE}.accuracy"),
    uses=("feldman.coefficients", "feldman.potential"),
)
def matching(run: Run) -> None:
    """The shipped rounds are run, on each class of functions under the symmetries that keep the
    number of terms. Where the sign of h is wrong or h is 0, |f - g| is at least 1.
    """
    epsilon = Fraction(1, 10)
    for n, bias in product((1, 2, 3), (-1, 0, 1)):
        for number, values, size in functions.classes(n, "permute", "shift"):
            gamma = accuracy(max(1, int(smallest(n).sizes[number])), epsilon)
            faults = _faults(np.array(values), gamma, bias * gamma, epsilon, run.vary(5, 2))
            run.case(not faults, f"{functions.show(values)}: {faults}", count=size)


def _faults(f: Integers, gamma: Fraction, bias: Fraction, epsilon: Fraction, within: int) -> str:
    unit, size, chi = gamma.denominator, len(f), functions.characters(len(f).bit_length() - 1)

    def table(h: Weights) -> Integers:
        values: Integers = chi @ np.array([h.get(a, 0) for a in range(size)])
        return values

    def spectrum(values: Integers, off: Fraction) -> dict[int, Fraction]:
        sums = (values.clip(-unit, unit) @ chi).tolist()
        return {a: Fraction(total, size * unit) + off for a, total in enumerate(sums)}

    rounds = matching_rounds(spectrum(unit * f, bias), gamma, lambda h: spectrum(table(h), -bias))
    hs = np.array([table(h) for h in ({}, *rounds)])
    gs = hs.clip(-unit, unit)
    potentials = ((unit * f - gs) * (unit * f - 2 * hs + gs)).sum(axis=1)
    if (np.diff(potentials) > -size).any():
        return "a round lowers the potential too little"
    if np.abs((unit * f - gs[-1]) @ chi).max() > within * size:
        return "a coefficient ends too far off"
    return "the error is too large" if (hs[-1] * f <= 0).sum() > epsilon * size else ""


@holds(
    "feldman.queries",
    "The search's runs and sample fail with probability at most delta in all, and take at most "
    "1,000 n L^2/gamma^2 queries, where L = log2(2n/(gamma delta)).",
    source=_SOURCE,
    method="exhaustive",
    scope="a grid of 27 values of n, gamma and delta",
    control="they fail with probability at most delta/2",
    functions=("dnflearn.learners.estimation.Estimation",),
    uses=("bjt.figure3", "bjt.lemma1", "fourier.parseval"),
)
def queries(run: Run) -> None:
    """One run of Figure 3 misses a given coefficient of gamma with probability at most 3/4, and by
    Parseval there are at most 1/gamma^2. The sample is drawn after the list is fixed. With gamma
    about epsilon/(10 s), the count is n s^2/epsilon^2 up to logarithms.
    """
    for n, m, inverse in product((4, 100, 10**5), (15, 1000, 10**6), (4, 100, 10**9)):
        gamma, delta = Fraction(1, m), Fraction(1, inverse)
        plan, share = Estimation.at(n, gamma, delta), delta / run.vary(2, 4)
        listed = min(1 << n, plan.runs << plan.figure.k)
        missed = Figure3Parity.miss**plan.runs / gamma**2
        sound = missed <= share and plan.sample >= hoeffding_size(gamma / 2, share / listed)
        most = 1000 * n * ((2 * n * m * inverse).bit_length() - 1) ** 2 * m**2
        run.case(
            sound and plan.search_queries <= most, f"n = {n}, gamma = {gamma}, delta = {delta}"
        )

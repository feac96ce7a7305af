"""Figure 4 with equation (10), Lemma 4 and Lemma 5, as exact probabilities."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import cache
from itertools import combinations_with_replacement, product
from math import ceil

import numpy as np

from dnflearn.base.types import Booleans
from dnflearn.exact import figure4
from dnflearn.exact.magnitude import magnitude_vote
from dnflearn.oracle.oracle import Oracle
from dnflearn.papers.draws import Round
from dnflearn.papers.parameters import PAPER_CONSTANTS, Constants, Figure1, Figure3, Figure4
from dnflearn_proofs.claims.parity.estimates import AFFINE, EVERY, Estimates, biased, functions
from dnflearn_proofs.claims.parity.levin import figure1_misses, figure3_misses
from dnflearn_proofs.ledger import Erratum, Run, gap, holds, refuted
from dnflearn_proofs.tools.chances import Chance, bounded, digits, tail
from dnflearn_proofs.tools.matrices import by_span, span_count

_C = Fraction(1, 100)
PAPER = replace(PAPER_CONSTANTS, c=_C)
THETAS = Fraction(1, 4), Fraction(1, 2), Fraction(7, 8)
DELTA = Fraction(1, 10)
_VOTE = "dnflearn.exact.magnitude.magnitude_vote"
_AT = "dnflearn.papers.parameters.Figure4.at"


def _votes_for(estimates: Estimates, cutoff: Fraction, scale: int = 1) -> Booleans:
    """Say where the library's vote (10) is +1, for the function ``scale`` times as large."""
    vote = cache(lambda F, f_I: magnitude_vote(scale * F, scale * f_I, estimates.k, cutoff))
    values = estimates.values.tolist()
    return np.array([list(map(vote, row, values)) for row in estimates.totals.tolist()]) > 0


def figure4_errs(values: Sequence[int], p: Figure4, heavy: bool, scale: int = 1) -> Fraction:
    """Bound the probability that Figure 4 drops this mean if heavy, or lists it if not."""
    estimates = Estimates(values, p.k)
    passing = _votes_for(estimates, p.cutoff, scale).sum(axis=1)
    if heavy:
        elections = [estimates.size - passing, *[estimates.wrong_votes()] * p.n]
        rate, needed = estimates.outvoted(p.t, *elections), p.rounds - p.quorum + 1
    else:
        rate, needed = estimates.outvoted(p.t, passing, tie_wins=True), p.quorum
    return tail(p.rounds, Fraction(ceil(rate * 1024), 1024), needed)


def _magnitude_good(estimates: Estimates, theta: Fraction) -> Booleans:
    third, whole = (estimates.far(square).sum(axis=1) for square in (theta**2 / 9, theta**2))
    size = estimates.size
    good: Booleans = (third <= int(9 * PAPER.c1 * _C * size)) & (whole <= int(PAPER.c2 * _C * size))
    return good


@refuted(
    "bjt.equation10",
    "With the threshold (2(2^k - 1)theta + sign f(e_I))/2^k, a heavy coefficient gets the vote +1.",
    source="BJT, (10)",
    scope="f = x0; every R and I",
    erratum=Erratum(
        printed="The vote is +1 if the transform's magnitude is at least "
        "(2(2^k - 1)theta + sign f(e_I))/2^k.",
        witness="f = x0, theta = 3/4: the coefficient is 1, but 0 of all 1024 pairs of R and I "
        "give it the vote +1, so Figure 4 never returns it.",
        repair="The threshold is (2(2^k - 1)theta/3 + sign f(e_I))/2^k, which the proof of "
        "Lemma 4 uses.",
        survives="Yes. It is a misprint.",
    ),
    functions=(_VOTE, "dnflearn.papers.parameters.Figure4.equation10_as_printed"),
)
def equation10_printed(run: Run) -> None:
    """No vote can be +1 once theta is well above 1/2. At theta = 1/2, x0 & x1 is lost as well."""
    half = Figure4.equation10_as_printed(2, Fraction(1, 2), DELTA, constants=PAPER)
    listed = 4 * figure4_errs((1, 1, 1, -1), half, heavy=False)
    run.note(f"x0 & x1, theta = 1/2: anything is listed with probability <= {digits(listed, 2)}")
    theta = Fraction(3, 4)
    p = Figure4.equation10_as_printed(1, theta, DELTA, constants=PAPER)
    estimates = Estimates((1, 1), p.k)
    votes = _votes_for(estimates, p.cutoff)
    pairs = sum(estimates.chance(column) for column in votes.T) * 2**p.k
    run.case(
        pairs > 0,
        f"f = x0, theta = {theta}: the coefficient is {estimates.mean}, but {pairs} of all "
        f"{2 << p.k} pairs of R and I give it the vote +1, so Figure 4 never returns it.",
    )


@holds(
    "bjt.equation10.repaired",
    "The vote is +1 exactly when the mean over Y has magnitude at least 2 theta/3.",
    source="BJT, (10) and the proof of Lemma 4",
    method="exhaustive",
    scope="every value of the sum and of f(e_I), at Figure 4's k for 3 thetas",
    control="the vote may ignore the term f(e_I)",
    functions=(_VOTE, _AT),
)
def equation10_repaired(run: Run) -> None:
    """The extra term runs over halves from -1 to 1, which covers real targets too."""
    for theta in THETAS:
        p = Figure4.at(1, theta, DELTA, constants=PAPER)
        m = (1 << p.k) - 1
        for total, half in product(range(-m, m + 1), range(-2, 3)):
            extra = Fraction(half, 2)
            vote = magnitude_vote(total + extra, run.vary(extra, Fraction(0)), p.k, p.cutoff)
            expected = 1 if 3 * abs(total) >= 2 * theta * m else -1
            run.case(vote == expected, f"k = {p.k}, a sum of {total} and the extra term {half}/2")


@holds(
    "bjt.lemma4",
    "Under a magnitude good R, the mean vote on a heavy or light d is 1 - 18 c1 c or more its way.",
    source="BJT, Lemma 4, with (10) repaired",
    method="exhaustive",
    scope=f"{EVERY}; 3 thetas",
    control="it has mean at least 1 - 9 c1 c",
    remark="The proof omits the light case, which is checked here too.",
    functions=(_VOTE, _AT),
)
def lemma4(run: Run) -> None:
    """A case is a function with a span of R that is magnitude good for it."""
    for (n, g, mean), theta in product(functions(*AFFINE), THETAS):
        if theta / 3 <= mean < theta:
            continue
        p = Figure4.at(n, theta, DELTA, constants=PAPER)
        estimates = Estimates(g.values, p.k)
        right = _votes_for(estimates, p.cutoff) == (mean >= theta)
        for count in right.sum(axis=1)[_magnitude_good(estimates, theta)].tolist():
            vote = Fraction(2 * count, estimates.size) - 1
            enough = vote >= 1 - run.vary(18, 9) * PAPER.c1 * _C
            run.case(enough, f"{g}, theta = {theta}: the mean vote is {vote}", g.size)


@gap(
    "bjt.figure4.decoding",
    "Under a magnitude good R, a heavy sum has the right sign at a share 1 - 1/c2 of the shifts.",
    source="BJT, section 4.4, after Lemma 4",
    scope="the AND of 4 variables and R = 0; every I",
    erratum=Erratum(
        printed="The sum has the right sign with probability at least 1 - 1/c2 over I, and so the "
        "product of two sums has a mean sign of at least 1 - 4 c2 c.",
        witness="The AND of 4 variables, a = 0, theta = 7/8, c1 = 4, c2 = 18, c = 1/100: R = 0 is "
        "magnitude good, but the sign is right at only 15/16 of the I, below 17/18.",
        repair="The share is 1 - c2 c, and the mean sign needs the factor (-1)^(a_i). To allow for "
        "the term p = 0, take theta/sqrt(2) for theta in (9), which line 3's k pays for.",
        survives="Yes. The text's next step and line 6 already use the right constant.",
    ),
    functions=(_AT,),
)
def decoding_printed(run: Run) -> None:
    theta = Fraction(7, 8)
    estimates = Estimates((1,) * 15 + (-1,), Figure4.at(4, theta, DELTA, constants=PAPER).k)
    run.require(estimates.mean >= theta and _magnitude_good(estimates, theta)[0], "the premise")
    right = 1 - Fraction(int(estimates.wrong(estimates.sums)[0].sum()), estimates.size)
    run.case(
        right >= 1 - 1 / PAPER.c2,
        f"The AND of 4 variables, a = 0, theta = {theta}, c1 = {PAPER.c1}, c2 = {PAPER.c2}, "
        f"c = {_C}: R = 0 is magnitude good, but the sign is right at only {right} of the I, below "
        f"{1 - 1 / PAPER.c2}.",
    )


@holds(
    "bjt.figure4.decoding.repaired",
    "For all but 1/c2 of the R, the vote on each bit of a heavy frequency has mean >= 1 - 4 c2 c.",
    source="BJT, section 4.4, after Lemma 4",
    method="exhaustive",
    scope=EVERY,
    control="for all but 1/(16 c2) of the R",
    functions=(_AT,),
)
def decoding_repaired(run: Run) -> None:
    """The votes are those of the transform, with p = 0 included and ties counted as wrong."""

    def chances() -> Iterator[Chance]:
        for n, g, theta in biased(*AFFINE):
            estimates = Estimates(g.values, Figure4.at(n, theta, DELTA, constants=PAPER).k)
            bad = estimates.often(estimates.far(theta**2 / 2), PAPER.c2 * _C)
            wrong = int(estimates.wrong_votes()[~bad].max())
            run.case(wrong <= 2 * PAPER.c2 * _C * estimates.size, f"{g}: {wrong} wrong votes")
            yield Chance(estimates.chance(bad), 1 / PAPER.c2, str(g), g.size)

    bounded(run, chances(), 16)


def _errors(
    run: Run, thetas: Iterable[Fraction], choices: Iterable[Constants | None]
) -> Iterator[Chance]:
    for theta, constants, (n, g, mean) in product(thetas, choices, functions(*AFFINE)):
        heavy = mean >= run.vary(theta, 2 * theta / 3)
        if heavy or mean < theta / 3:
            error = figure4_errs(g.values, Figure4.at(n, theta, DELTA, constants=constants), heavy)
            yield Chance(error, DELTA / 2**n, f"{g}, theta = {theta}", g.size)


@holds(
    "bjt.figure4",
    "With probability 1 - delta it lists every coefficient >= theta and none below theta/3.",
    source="BJT, Figure 4, with (10) repaired",
    method="exhaustive",
    scope="every function and all coins, n <= 4; 3 thetas; 2 sets of constants",
    deep_scope="every function and all coins, n <= 4; 15 thetas; 2 sets of constants",
    control="it lists every coefficient of at least 2 theta/3",
    functions=(_VOTE, _AT),
)
def figure4_succeeds(run: Run) -> None:
    """At delta = 1/10, each of the 2^n coefficients must be misjudged with probability at most
    delta/2^n. A round's chance is bounded by exact binomial tails for each span of R and rounded
    up, and the count over the rounds is an exact binomial tail again. bjt.figure4.listing ties the
    library's code to those votes. The constants are the paper's example and the library's cheapest.
    """
    thetas = run.pick([Fraction(9, 16), *THETAS[::2]], [Fraction(j, 16) for j in range(2, 17)])
    bounded(run, _errors(run, thetas, [PAPER_CONSTANTS, None]))


@refuted(
    "bjt.lemma5",
    "For a real g, Figure 4 keeps its guarantee if k alone is changed, to use |g|^2/theta^2.",
    source="BJT, Lemma 5, third item",
    scope="a function of 1 variable; R = 0",
    erratum=Erratum(
        printed="For any theta > 0, Figure 4 keeps its guarantee on a real g once k is changed.",
        fault="Line 5's l still reads theta, so it shrinks when g and theta grow together.",
        witness="g(0) = 2000, g(1) = 0, theta = 1000, delta = 1/1500, c = 1/100: both coefficients "
        "are 1000 and l = 1. With probability 1/1024, R = 0 and only one can be listed.",
        repair="Run Figure 4 on g/|g| with theta/|g|, so that l uses |g|^2/theta^2 too.",
        survives="Yes. Only a logarithm changes.",
    ),
    functions=("dnflearn.exact.figure4", "dnflearn.papers.parameters.Figure4.lemma5_as_printed"),
)
def lemma5_printed(run: Run) -> None:
    """Under R = 0 every frequency falls in bucket 0, and line 26 lists at most one frequency
    a bucket, whatever the shifts are.
    """
    theta, delta = 1000, Fraction(1, 1500)
    g = Oracle.real(lambda X: 2000.0 * (1 - X[:, 0]), 1, bound=2000)
    p = Figure4.lemma5_as_printed(1, theta, delta, g.required_bound, PAPER)
    R, count = next(by_span(1, p.k))
    listed = figure4(g, replace(p, t=3), (Round(R, (0, 0, 1)),) * p.rounds)
    run.require(len(listed) == 1, "one frequency is listed")
    singular = 1 - Fraction(span_count(2, p.k), 4**p.k)
    run.note(f"2000 times the signs of x0 & x1 fails too, when R has rank below 2: {singular}")
    failure = Fraction(count, 2**p.k) ** p.rounds
    run.case(
        failure <= delta,
        f"g(0) = 2000, g(1) = 0, theta = {theta}, delta = {delta}, c = {_C}: both coefficients are "
        f"{sum(g.exact_values([0, 1])) / 2} and l = {p.rounds}. With probability {failure}, R = 0 "
        "and only one can be listed.",
    )


@holds(
    "bjt.lemma5.repaired",
    "Figures 1, 3 and 4 keep their guarantees on a real g when sized for theta/|g|.",
    source="BJT, Lemma 5",
    method="exhaustive",
    scope="every g of 2 variables in 1000 x {-2..2}, and all coins",
    deep_scope="every g of 2 variables in 1000 x {-4..4}, and all coins",
    control="the printed number of rounds is enough",
    functions=(
        _VOTE,
        _AT,
        "dnflearn.papers.parameters.Figure1.at",
        "dnflearn.papers.parameters.Figure3.at",
    ),
)
def lemma5_repaired(run: Run) -> None:
    """Every order of the four values is an affine change of variables, so Figures 3 and 4 need one
    order of each.
    """
    top, scale, theta, delta = run.pick(2, 4), 1000, 1000, Fraction(1, 1500)
    bound = top * scale
    sized = run.vary(Figure4.at, Figure4.lemma5_as_printed)(2, theta, delta, bound, PAPER)
    first, third = Figure1.at(2, theta, bound), Figure3.at(2, theta, bound)

    def chances() -> Iterator[Chance]:
        for g in product(range(-top, top + 1), repeat=4):
            mean, where = Fraction(scale * abs(sum(g)), 4), f"g = {scale} x {g}"
            if mean >= theta:
                yield Chance(figure1_misses(g, first), Fraction(1, 2), where)
        for g in combinations_with_replacement(range(-top, top + 1), 4):
            mean, where = Fraction(scale * abs(sum(g)), 4), f"g = {scale} x {g}"
            if mean >= theta:
                yield Chance(figure3_misses(g, third), Fraction(3, 4), where)
            if mean >= theta or 3 * mean < theta:
                yield Chance(figure4_errs(g, sized, mean >= theta, scale), delta / 4, where)

    bounded(run, chances())

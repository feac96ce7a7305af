"""The numbered equations of section 4 about Levin's estimates."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from itertools import product

import sympy as sp

from dnflearn.papers.codes import span
from dnflearn.papers.parameters import Figure1, Figure3
from dnflearn_proofs.claims.fourier import FFT, coefficients, unknown
from dnflearn_proofs.claims.parity.estimates import AFFINE, EVERY, Estimates, biased, functions
from dnflearn_proofs.ledger import Run, holds
from dnflearn_proofs.tools.chances import Chance, bounded
from dnflearn_proofs.tools.functions import Symmetry
from dnflearn_proofs.tools.matrices import bucket, character, every_matrix
from dnflearn_proofs.tools.symbolic import identity

FIGURE1_AT = ("dnflearn.papers.parameters.Figure1.at",)
FIGURE3_AT = ("dnflearn.papers.parameters.Figure3.at",)
VALUES_OF_C = [Fraction(1, 9), Fraction(1, 16), Fraction(1, 73)]
_LINEAR: tuple[Symmetry, ...] = ("linear", "negate")


@holds(
    "bjt.equation1",
    "With |Y| >= 2n/theta^2, the sum over Y has the wrong sign with probability at most 1/(2n).",
    source="BJT, (1)",
    method="exhaustive",
    scope=EVERY,
    control="the probability is at most 1/(10n)",
    remark="Y must be a multiset indexed by p, and sign(0) is not defined. A sum of 0 is counted "
    "as a failure here, so any convention serves.",
    functions=FIGURE1_AT,
)
def equation1(run: Run) -> None:
    def chances() -> Iterator[Chance]:
        for n, g, theta in biased(*_LINEAR):
            estimates = Estimates(g.values, Figure1.at(n, theta).k - 1)
            wrong = estimates.chance(estimates.wrong(estimates.sums)[:, 0])
            yield Chance(wrong, Fraction(1, 2 * n), str(g), g.size)

    bounded(run, chances(), 5)


@holds(
    "bjt.equation2",
    "The character of a at Rp is the character of a'R at p, so the two sums over p agree.",
    source="BJT, (2)",
    method="symbolic",
    scope="every real function, a, R and i; n <= 3, k <= 2",
    deep_scope="every real function, a, R and i; n <= 4, k <= 3",
    control="the first k bits of a serve for a'R",
)
def equation2(run: Run) -> None:
    for n, k in product(range(1, run.pick(3, 4) + 1), range(1, run.pick(2, 3) + 1)):
        f = unknown("f", n)
        for R, a, i in product(every_matrix(n, k), range(1 << n), range(n)):
            z, Y = run.vary(bucket(a, R), a), list(enumerate(span(R)))[1:]
            over_points = sp.Add(*(character(a, x) * f[x ^ 1 << i] for _, x in Y))
            over_indices = sp.Add(*(character(z, p) * f[x ^ 1 << i] for p, x in Y))
            identity(run, over_points, over_indices, f"n = {n}, R = {R}, a = {a}, i = {i}")


@holds(
    "bjt.equation3",
    "2^k times the transform at z is the sum in (2) plus the one term for p = 0.",
    source="BJT, (3)",
    method="symbolic",
    scope="every real table and z, k <= 5",
    control="the transform is the sum in (2) alone",
    functions=FFT,
)
def equation3(run: Run) -> None:
    for k in range(1, 6):
        f = unknown("f", k)
        for z, found in enumerate(coefficients(f)):
            total = sp.Add(*(character(z, p) * f[p] for p in range(1, 1 << k)))
            identity(run, 2**k * found, total + run.vary(1, 0) * f[0], f"k = {k}, z = {z}")


@holds(
    "bjt.equation4",
    "At Figure 1's k, the mean over Y is off by theta/sqrt(2) with probability at most 1/(2n).",
    source="BJT, (4)",
    method="exhaustive",
    scope=EVERY,
    control="the probability is at most 1/(8n)",
    functions=FIGURE1_AT,
)
def equation4(run: Run) -> None:
    def chances() -> Iterator[Chance]:
        for n, g, theta in biased(*_LINEAR):
            estimates = Estimates(g.values, Figure1.at(n, theta).k)
            far = estimates.chance(estimates.far(theta**2 / 2)[:, 0])
            yield Chance(far, Fraction(1, 2 * n), str(g), g.size)

    bounded(run, chances(), 4)


@holds(
    "bjt.equation5",
    "With |Y| >= 1/(c theta^2), the sum at any one shift has the wrong sign with probability <= c.",
    source="BJT, (5)",
    method="exhaustive",
    scope=f"{EVERY}; 3 values of c",
    control="the probability is at most c/5",
    remark="The text asks for a coefficient above theta; one equal to theta will do.",
    functions=FIGURE3_AT,
)
def equation5(run: Run) -> None:
    def chances() -> Iterator[Chance]:
        for (n, g, theta), c in product(biased(*_LINEAR), VALUES_OF_C):
            estimates = Estimates(g.values, Figure3.at(n, theta, c=c).k - 1)
            wrong = estimates.chance(estimates.wrong(estimates.sums)[:, 0])
            yield Chance(wrong, c, f"{g}, c = {c}", g.size)

    bounded(run, chances(), 5)


@holds(
    "bjt.equation6",
    "At most half of all R are bad for a; for the others, under 4c of the shifts vote wrongly.",
    source="BJT, (6) and the Markov step before it",
    method="exhaustive",
    scope=f"{EVERY}; 3 values of c",
    control="under a good R, the votes are wrong no more often than the sums",
    functions=FIGURE3_AT,
)
def equation6(run: Run) -> None:
    """R is bad if the sum has the wrong sign at a share 2c of the shifts. The sums here include
    p = 0, as the algorithm's do, and the vote is tested along every direction, not only the e_i.
    """
    for (n, g, theta), c in product(biased(*AFFINE), VALUES_OF_C):
        estimates = Estimates(g.values, Figure3.at(n, theta, c=c).k)
        wrong = estimates.wrong(estimates.totals)
        bad, votes = estimates.often(wrong, 2 * c), estimates.wrong_votes()
        paired = (votes <= run.vary(2, 1) * wrong.sum(axis=1))[~bad].all()
        rare = int(votes[~bad].max()) < 4 * c * estimates.size
        run.case(2 * estimates.chance(bad) <= 1 and paired and rare, f"{g}, c = {c}", g.size)


def _markov(divisor: int) -> Iterator[Chance]:
    """Yield the chance that R is often off by ``theta / divisor``, at the k without the added 1."""
    thetas = Fraction(1, 4), Fraction(1, 2), Fraction(3, 4), Fraction(99, 100)
    for (n, g, _), theta in product(functions(*AFFINE), thetas):
        c = Fraction(1, 73)
        estimates = Estimates(g.values, Figure3.at(n, theta, c=c).k - 1)
        far = estimates.far((theta / divisor) ** 2)
        for factor in 2, 4, 8, 18, 36:
            if (share := divisor**2 * factor * c) <= 1:
                chance = estimates.chance(estimates.often(far, share))
                yield Chance(chance, Fraction(1, factor), f"{g}, theta = {theta}", g.size)


@holds(
    "bjt.equation8",
    "At most 1/c1 of all R are off by theta/3 at a share 9 c1 c of the shifts.",
    source="BJT, (8)",
    method="exhaustive",
    scope=f"{EVERY}; 4 thetas, 3 values of c1",
    control="at most 1/(16 c1) of all R are",
    remark="The text has 0 < c1 < 1, for which the bound exceeds 1. It means c1 > 1, as line 1 of "
    "Figure 4 requires.",
    functions=FIGURE3_AT,
)
def equation8(run: Run) -> None:
    bounded(run, _markov(3), 16)


@holds(
    "bjt.equation9",
    "At most 1/c2 of all R are off by theta at a share c2 c of the shifts.",
    source="BJT, (9)",
    method="exhaustive",
    scope=f"{EVERY}; 4 thetas, 5 values of c2",
    control="at most 1/(4 c2) of all R are",
    remark="The text has 0 < c2 < 1, and means c2 > 1.",
    functions=FIGURE3_AT,
)
def equation9(run: Run) -> None:
    bounded(run, _markov(1), 4)

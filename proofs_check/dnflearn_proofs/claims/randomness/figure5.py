"""Figure 5: its two faults, and the repaired algorithm."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from math import comb, prod

import numpy as np
import sympy as sp

from dnflearn.base.points import pack, to_integers
from dnflearn.base.types import Bits, Booleans
from dnflearn.exact import figure5, figure5_as_printed
from dnflearn.oracle.oracle import Oracle
from dnflearn.papers.codes import LinearCode, span
from dnflearn.papers.coins import Coins
from dnflearn.papers.draws import Coset
from dnflearn.papers.justesen import JustesenCode
from dnflearn.papers.parameters import Figure5
from dnflearn_proofs.claims.parity.estimates import Estimates, biased
from dnflearn_proofs.ledger import Erratum, Run, holds, refuted
from dnflearn_proofs.tools.chances import Chance, bounded, digits
from dnflearn_proofs.tools.matrices import by_span
from dnflearn_proofs.tools.symbolic import nonnegative

_AS_PRINTED = "dnflearn.papers.parameters.Figure5.as_printed"


class _Mirrored(LinearCode):
    """A code that complements what it receives. On -f, that is a run on f with sign(0) = -1."""

    def decode(self, word: int) -> int | None:
        return super().decode(word ^ (1 << self.length) - 1)


def _successes(code: LinearCode, negated: bool = False) -> tuple[int, int]:
    """Count the R for which the printed figure lists x1, given x1 or its negation, and all R."""
    f = Oracle.boolean(lambda X: X[:, 1] != negated, code.n)
    p = Figure5.as_printed(code.n, Fraction(9, 10), code=code)
    listed = (count for R, count in by_span(code.n, p.k) if 2 in figure5_as_printed(f, p, R))
    return sum(listed), 1 << code.n * p.k


@refuted(
    "bjt.figure5",
    "Decoding each bucket's word and adding the complements lists a heavy coefficient w.p. 1/2.",
    source="BJT, Figure 5, lines 17 and 18",
    scope="x1 with an [8, 3, 4] code; every R; either sign(0)",
    erratum=Erratum(
        grade="substantive",
        printed="Line 17 decodes the word of signs, and line 18 adds the complement of each "
        "decoded message.",
        fault="For a positive coefficient it is the word that is complemented, and decoding does "
        "not commute with complementing.",
        witness="f = x1, n = 3, theta = 9/10, and the [8, 3, 4] code whose rows are the four that "
        "contain x0, twice each: the coefficient is 1, and 0 of all 4096 matrices R list it, "
        "whichever sign is given to 0.",
        repair="Decode each word and its complement.",
        survives="Sections 4 to 6 are not affected, and this repair costs only a second decoding. "
        "The figure's other fault is bjt.figure5.blind.",
    ),
    functions=("dnflearn.exact.figure5_as_printed", _AS_PRINTED),
)
def decoding_printed(run: Run) -> None:
    """The paper leaves sign(0) open, so both values are tried. The word of all ones is in this
    code, so every word that arises is a code word, and the choice of decoder does not matter.
    The library's Justesen code, the family that the paper names, loses x1 for every R too.
    """
    code = LinearCode(3, [1, 3, 5, 7] * 2)
    plus, matrices = _successes(code)
    minus, _ = _successes(_Mirrored(3, code.rows), negated=True)
    run.require(_successes(code, negated=True)[0] > 0, "a negative coefficient is found")
    run.require(_successes(JustesenCode(3))[0] == 0, "the Justesen code loses x1")
    run.case(
        2 * max(plus, minus) >= matrices,
        f"f = x1, n = 3, theta = 9/10, and the [{code.length}, 3, {code.distance}] code whose rows "
        "are the four that contain x0, twice each: the coefficient is 1, and "
        f"{max(plus, minus)} of all {matrices} matrices R list it, whichever sign is given to 0.",
    )


def _misses(values: tuple[int, ...], p: Figure5) -> Fraction:
    """Bound the chance of too many wrong signs, under any distribution of the generator's bias."""
    estimates = Estimates(values, p.k)
    points = np.arange(estimates.size)
    uses = np.bincount(p.code.rows, minlength=len(points))[points[:, None] ^ points]
    lost = estimates.wrong(estimates.totals) @ uses > p.code.radius
    uniform = estimates.chance(lost.sum(axis=1)) / len(points)
    return uniform * (1 + (len(points) - 1) * p.generator.bias) ** p.k


@holds(
    "bjt.figure5.repaired",
    "With both repairs, Figure 5 lists any given heavy coefficient with probability at least 1/2.",
    source="BJT, Figure 5, repaired",
    method="exhaustive",
    scope="every function, R and shift, n <= 4; the Justesen code",
    control="it does with probability at least 31/32",
    functions=("dnflearn.papers.parameters.Figure5.at",),
)
def repaired(run: Run) -> None:
    """The chance that a's bucket has more wrong or tied signs than the code corrects is summed over
    all R and shifts. No mass of a lambda-biased distribution is above 1 + (2^n - 1) lambda times
    the uniform one, and that factor is allowed for each column, so the result covers every such
    distribution. bjt.figure5.listing ties the library's code to those signs.
    """

    def chances() -> Iterator[Chance]:
        sized: dict[tuple[int, Fraction], Figure5] = {}
        for n, g, theta in biased("shift", "negate"):
            if (n, theta) not in sized:
                sized[n, theta] = Figure5.at(n, theta)
            yield Chance(_misses(g.values, sized[n, theta]), Fraction(1, 2), str(g), g.size)

    bounded(run, chances(), 16)


def _low_rank_share(rows: int, columns: int, q: int) -> Fraction:
    return 1 - prod((1 - Fraction(q**i, q**columns) for i in range(rows)), start=Fraction(1))


@refuted(
    "bjt.figure5.blind",
    "Once its decoding is repaired, Figure 5 lists a heavy coefficient with probability 1/2.",
    source="BJT, Figure 5, lines 2 to 5",
    scope="one function of 188 variables; every seed",
    erratum=Erratum(
        grade="substantive",
        printed="Any lambda-biased distribution may supply the columns, so that O(k log(n/lambda)) "
        "random bits suffice.",
        fault="So few bits can reach only a tiny share of the cube, whatever the generator, and "
        "the function may be anything there.",
        witness="n = 188, theta = 9/10, the library's generator and Justesen code: over all seeds, "
        "the queries cover under 2^-30 of the cube. Let f be false there and x0 elsewhere. Only x0 "
        "is heavy, and no seed lists it.",
        repair="Add one uniform n-bit shift to every query, and take k one larger.",
        survives="Sections 4 to 6 are not affected. Section 7's saving is smaller: on an arbitrary "
        "target, the nk random bits fall to n + O(k log(n/lambda)), not to O(k log(n/lambda)). The "
        "witness is not known to be a small DNF, so it does not rule out fewer bits for DNF; see "
        "bjt.random_bits.",
    ),
    functions=("dnflearn.exact.figure5", _AS_PRINTED),
)
def blind_printed(run: Run) -> None:
    """A query is a row of the code plus a sum of at most k outputs of the generator. There f is
    constant, so every seed sees the same answers and gives the same list as the one that is
    run. Changing a share s of the values moves each coefficient by at most 2s.

    For another witness, read 210 bits as a 5 x 7 matrix over GF(64) and draw the columns as
    rank-one products, which are 1/64-biased. With k = 4, every Rp has rank at most 4.
    """
    n, theta, asked = 188, Fraction(9, 10), set[int]()
    p = Figure5.as_printed(n, theta)
    sums = sum(comb(1 << p.generator.seed_bits, j) for j in range(p.k + 1))
    share = Fraction(p.code.length * sums, 2**n)
    run.require(share < Fraction(1, 2**30) and 2 * share < theta <= 1 - 2 * share, "x0 is heavy")

    def false(X: Bits) -> Booleans:
        asked.update(to_integers(pack(X)))
        return np.zeros(len(X), np.bool_)

    R = p.draw(Coins(0)).R
    listed = figure5(Oracle.boolean(false, n), p, Coset(R, 0))
    run.require(asked == {x ^ row for x in span(R) for row in p.code.rows}, "what is asked")
    run.note(f"k = {p.k}; the queries cover at most {digits(share, 2)} of the cube")
    run.note(f"rank at most 4 among 5 x 7 matrices: {digits(_low_rank_share(5, 7, 64), 2)}")
    run.case(
        1 in listed,
        f"n = {n}, theta = {theta}, the library's generator and Justesen code: over all seeds, the "
        "queries cover under 2^-30 of the cube. Let f be false there and x0 elsewhere. Only x0 is "
        "heavy, and no seed lists it.",
    )


@holds(
    "bjt.figure5.blind.repaired",
    "Column by column, ((1 + lambda)/2)^k stays within 2^-k + lambda. With k one larger, that "
    "variance over c1 theta^2 is at most 5/16.",
    source="BJT, Figure 5, lines 1 and 2, repaired",
    method="symbolic",
    scope="every theta, c1, k and lambda <= 1/2",
    control="it is at most 1/2 at the printed k",
)
def blind_repaired(run: Run) -> None:
    """Another frequency shares a's bucket with probability at most ((1 + lambda)/2)^k, which by
    induction on k is at most 2^-k + lambda. By Parseval's identity that bounds the variance over
    R and the shift. Chebyshev's inequality bounds the chance of a wrong sign at one row, and
    Markov's the chance that a share c1 of the rows is wrong.
    """
    c1, theta = sp.symbols("c1 theta", positive=True)
    s, t, more = sp.symbols("s t more", nonnegative=True)
    power, small = 1 / (2 + s), 1 / (2 + t)
    nonnegative(run, (1 + 2 * small) / 2 - (1 + small) / 2, "the first column")
    nonnegative(run, power / 2 + small - (power + small) * (1 + small) / 2, "one more column")
    buckets = run.vary(4, 2) / (c1 * theta**2) + more
    failure = (1 / buckets + 1 / (4 * buckets)) / theta**2 / c1
    limit = run.vary(sp.Rational(5, 16), sp.Rational(1, 2))
    nonnegative(run, limit - failure, "the bound on the chance of failure")

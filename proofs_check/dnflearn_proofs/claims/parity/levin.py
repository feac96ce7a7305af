"""The guarantees of Figures 1, 2 and 3, as exact probabilities at the paper's own sizes."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import product
from math import ceil, comb, prod

from dnflearn.exact import figure1, figure2
from dnflearn.functions.table import TruthTable
from dnflearn.oracle.oracle import BooleanOracle, Oracle
from dnflearn.oracle.targets import as_boolean_oracle
from dnflearn.papers.coins import Coins
from dnflearn.papers.draws import Sample
from dnflearn.papers.parameters import Figure1, Figure2, Figure3
from dnflearn_proofs.claims.parity.equations import FIGURE1_AT, FIGURE3_AT, VALUES_OF_C
from dnflearn_proofs.claims.parity.estimates import AFFINE, Estimates, biased
from dnflearn_proofs.ledger import Erratum, Run, holds, refuted
from dnflearn_proofs.tools.chances import Chance, bounded, digits, tail
from dnflearn_proofs.tools.functions import classes, spectra
from dnflearn_proofs.tools.matrices import bases, span_count

_FIGURE2 = ("dnflearn.exact.figure2", "dnflearn.papers.parameters.Figure2.as_printed")


def and_of_two() -> BooleanOracle:
    """Return the oracle of x0 & x1, whose four coefficients all have magnitude 1/2."""
    return as_boolean_oracle(TruthTable([0, 0, 0, 1]))


def figure1_misses(values: Sequence[int], parameters: Figure1) -> Fraction:
    """Return the probability that some flip e_i gives the wrong sign, or 0, in a's bucket."""
    estimates = Estimates(values, parameters.k)
    flips = [1 << i for i in range(parameters.n)]
    return estimates.chance(estimates.wrong(estimates.totals)[:, flips].sum(axis=1) > 0)


def figure3_misses(values: Sequence[int], parameters: Figure3) -> Fraction:
    """Bound the probability that the vote on some bit of a is lost or tied."""
    estimates = Estimates(values, parameters.k)
    return estimates.outvoted(parameters.t, *[estimates.wrong_votes()] * parameters.n)


def _figure1_by_running(n: int) -> Iterator[Chance]:
    for f in classes(n, "permute"):
        oracle, sizes = as_boolean_oracle(f.function), abs(spectra(n)[f.number]).tolist()
        lists = [figure1(oracle, Figure1(n, len(basis) + 1), (*basis, 0)) for basis in bases(n)]
        for size in set(sizes) - {0}:
            theta = Fraction(size, 1 << n)
            k = Figure1.at(n, theta).k
            missed = sum(
                span_count(len(basis), k)
                for basis, listed in zip(bases(n), lists, strict=True)
                if all(sizes[a] < size for a in listed)
            )
            where = f"{f}, theta = {theta}, no heavy frequency listed"
            yield Chance(Fraction(missed, 1 << n * k), Fraction(1, 2), where, f.size)


@holds(
    "bjt.figure1",
    "Levin's algorithm lists any given coefficient of magnitude >= theta with probability >= 1/2.",
    source="BJT, Figure 1",
    method="exhaustive",
    scope="every function, frequency and R, n <= 4",
    control="it does with probability at least 31/32",
    remark="Line 13 sends a positive sign to 1 and the text sends it to 0. Line 14 adds the "
    "complements, so both work.",
    functions=("dnflearn.exact.figure1", *FIGURE1_AT),
)
def figure1_succeeds(run: Run) -> None:
    """With theta equal to the coefficient, the chance that its bucket shows a wrong or tied sign
    is summed exactly over all R. For n <= 3, the library's Figure 1 is also run on each span of R,
    which gives the exact chance that it lists no heavy frequency at all.
    """
    misses = (
        Chance(figure1_misses(g.values, Figure1.at(n, theta)), Fraction(1, 2), str(g), g.size)
        for n, g, theta in biased("permute", "negate")
    )
    bounded(run, misses, 16)
    for n in 2, 3:
        bounded(run, _figure1_by_running(n))


@holds(
    "bjt.figure3",
    "The improved algorithm lists any given coefficient >= theta with probability at least 1/4.",
    source="BJT, Figure 3",
    method="exhaustive",
    scope="every function, frequency, R and T, n <= 4; 4 values of c",
    control="it does with probability at least 39/40",
    functions=FIGURE3_AT,
)
def figure3_succeeds(run: Run) -> None:
    """For each span of R, the chance that a bit's vote is lost or tied is an exact binomial tail.
    These are added over the bits. bjt.figure3.listing ties the library's code to those votes.
    """
    misses = (
        Chance(
            figure3_misses(g.values, Figure3.at(n, theta, c=c)),
            Fraction(3, 4),
            f"{g}, c = {c or 'the cheapest'}",
            g.size,
        )
        for (n, g, theta), c in product(biased(*AFFINE), [None, *VALUES_OF_C])
    )
    bounded(run, misses, 30)


def _answers(parameters: Figure2, negatives: int) -> bool:
    """Run Figure 2 on x0 & x1 and S = {0}, with so many true points in the sample."""
    T = Sample.of([3] * negatives + [0] * (parameters.size - negatives), 2)
    return figure2(and_of_two(), parameters, T, [0]) == 0


@refuted(
    "bjt.figure2",
    "The test answers with probability 1 - delta whenever S has a coefficient >= theta/3.",
    source="BJT, Figure 2, Output",
    scope="x0 & x1; every sample of 133 points",
    erratum=Erratum(
        printed="If S contains a coefficient of magnitude at least theta/3, then with probability "
        "at least 1 - delta the test returns one.",
        witness="x0 & x1, S = {00}, theta = 9/10, delta = 1/10: the coefficient is 1/2, and with "
        "its 133 points the test answers with probability 0.0857.",
        repair="It answers if S has a coefficient of magnitude at least theta, and any answer has "
        "magnitude at least theta/3. The argument in 4.2.2 proves exactly this.",
        survives="Yes. Only the repaired form is used.",
    ),
    functions=_FIGURE2,
)
def figure2_printed(run: Run) -> None:
    theta, delta = Fraction(9, 10), Fraction(1, 10)
    parameters, coefficient = (
        Figure2.as_printed(2, theta, delta),
        Fraction(spectra(2)[8, 0].item(), 4),
    )
    run.require(coefficient >= theta / 3, "the coefficient meets the premise")
    m = parameters.size
    ways = sum(comb(m, j) * 3 ** (m - j) for j in range(m + 1) if _answers(parameters, j))
    run.case(
        Fraction(ways, 4**m) >= 1 - delta,
        f"x0 & x1, S = {{00}}, theta = {theta}, delta = {delta}: the coefficient is {coefficient}, "
        f"and with its {m} points the test answers with probability "
        f"{digits(Fraction(ways, 4**m), 3)}.",
    )


@holds(
    "bjt.figure2.repaired",
    "The test answers if S has a coefficient >= theta, and any answer is at least theta/3.",
    source="BJT, Figure 2 and section 4.2.2",
    method="exhaustive",
    scope="every coefficient and sample, n <= 4; 3 thetas, 2 deltas, |S| = 1 and 16",
    deep_scope="every coefficient and sample, n <= 6; 3 thetas, 2 deltas, |S| = 1 and 64",
    control="it answers if S has a coefficient of at least 2 theta/3",
    functions=("dnflearn.exact.figure2", "dnflearn.papers.parameters.Figure2.at"),
)
def figure2_repaired(run: Run) -> None:
    """An estimate is a binomial count whose law depends on the coefficient alone. The library's
    test is run at the counts on both sides of its cutoffs. Each candidate's exact chance of being
    misjudged must be at most delta/|S|.
    """
    size = run.pick(16, 64)
    thetas, deltas = (Fraction(j, 4) for j in (2, 3, 4)), (Fraction(1, 10), Fraction(1, 2))

    def chances() -> Iterator[Chance]:
        for theta, delta, candidates in product(thetas, deltas, (1, size)):
            parameters = Figure2.at(2, theta, delta, candidates)
            m = parameters.size
            least = ceil(m * (1 + 2 * theta / 3) / 2)
            seen = [_answers(parameters, j) for j in (m - least, m - least + 1, least - 1, least)]
            run.case(seen == [True, False, False, True], f"the cutoff at theta = {theta}")
            for mean in (Fraction(2 * j, size) for j in range(size // 2 + 1)):
                passes = tail(m, (1 + mean) / 2, least) + tail(m, (1 - mean) / 2, least)
                where = f"coefficient {mean}, theta = {theta}, |S| = {candidates}"
                if mean >= run.vary(theta, 2 * theta / 3):
                    yield Chance(1 - passes, delta / candidates, where)
                elif mean <= theta / 3:
                    yield Chance(passes, delta / candidates, where)

    bounded(run, chances())


def _fitting_parity(points: Sequence[int], values: Sequence[int]) -> int | None:
    """Return a frequency whose character has these values at linearly independent points."""
    rows: list[tuple[int, bool]] = []
    for x, odd in zip(points, (value < 0 for value in values), strict=True):
        for row, row_odd in rows:
            if x & row & -row:
                x, odd = x ^ row, odd != row_odd
        if not x:
            return None
        rows.append((x, odd))
    a = 0
    for row, odd in reversed(rows):
        a |= (row & -row) * ((a & row).bit_count() % 2 != odd)
    return a


@refuted(
    "bjt.figure2.sample_size",
    "If no coefficient in S reaches theta/3, the test returns nothing with probability 1 - delta.",
    source="BJT, Figure 2, line 1",
    scope="the inner product of 172 variables; S holds every frequency",
    erratum=Erratum(
        printed="The sample has 18 ln(16n/(delta theta^2))/theta^2 points, whatever S is.",
        fault="That covers 8n/theta^2 candidates, while one run of Figure 1 can list up to "
        "8 + 16n/theta^2, and S joins log2(2/delta) runs.",
        witness="The inner product of 172 variables, S = all frequencies, theta = 99/100, delta = "
        "1/4: every coefficient is 2^-86, but with probability 0.289 the 172 points are linearly "
        "independent, and then some parity fits them all and passes.",
        repair="Draw 18 ln(2|S|/delta)/theta^2 points.",
        survives="Yes. For the sets that the paper tests, only a logarithm changes.",
    ),
    functions=_FIGURE2,
)
def sample_size_printed(run: Run) -> None:
    """On one such sample the parity is solved for, and the library's test is seen to pass it."""
    n, theta, delta = 172, Fraction(99, 100), Fraction(1, 4)
    f = Oracle.boolean(lambda X: (X[:, ::2] & X[:, 1::2]).sum(axis=1) % 2, n)
    run.require((abs(spectra(2)[8]) == 2).all(), "each pair halves every coefficient")
    parameters = Figure2.as_printed(n, theta, delta)
    samples = (parameters.draw(Coins(seed)) for seed in range(100))
    fits = ((T, _fitting_parity(list(T), f.exact_values(T))) for T in samples)
    T, a = next((T, a) for T, a in fits if a is not None)
    run.require(figure2(f, parameters, T, [a]) == a, "the fitting parity passes")
    independent = prod(1 - Fraction(1, 2 ** (n - i)) for i in range(parameters.size))
    run.case(
        independent <= delta,
        f"The inner product of {n} variables, S = all frequencies, theta = {theta}, delta = "
        f"{delta}: every coefficient is 2^-{n // 2}, but with probability "
        f"{digits(Fraction(independent), 3)} the {parameters.size} points are linearly "
        "independent, and then some parity fits them all and passes.",
    )

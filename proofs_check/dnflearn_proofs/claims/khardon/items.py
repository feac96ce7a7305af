"""Items 1 and 2: from a squared error to a prediction, and from a sparse g to a threshold."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction

import sympy as sp

from dnflearn import ParityThreshold, SparsePolynomial, exact
from dnflearn_proofs.ledger import Run, holds
from dnflearn_proofs.tools import functions, symbolic


@holds(
    "khardon.item1",
    "For f in +1/-1, (f - g)^2 is at least 1 where sign(g) is wrong, and at least 0 elsewhere.",
    source="Khardon, item 1",
    method="symbolic",
    scope="every real value of g",
    control="it is at least 10/9 where the sign is wrong",
    remark="It needs +1/-1 values; Lemma 2 and Theorem 2 use 0/1. See khardon.theorem2.scale.",
)
def item1(run: Run) -> None:
    """Where sign(g) is wrong, g is zero or opposite to f, so (f - g)^2 >= 1.

    Elsewhere the error is 0 and the square is not negative. Averaging under any distribution
    keeps the inequality. Either convention for sign(0) will do.
    """
    u, g = sp.Symbol("u", nonnegative=True), sp.Symbol("g", real=True)
    share = run.vary(Fraction(1), Fraction(9, 10))
    for f in (1, -1):
        symbolic.nonnegative(run, share * (f + f * u) ** 2 - 1, f"f = {f}, the sign wrong")
        symbolic.nonnegative(run, share * (f - g) ** 2, f"f = {f}, the sign right")


@holds(
    "khardon.item1.truncations",
    "The sign of a truncated spectrum errs no more often than the weight that was cut.",
    source="Khardon, item 1",
    method="exhaustive",
    scope="all functions, n = 4, cut at each of their magnitudes",
    control="the error is at most a quarter of that weight",
    functions=("dnflearn.ParityThreshold.sign_of", "dnflearn.exact.distance"),
)
def item1_truncations(run: Run) -> None:
    """Item 1 for the hypotheses that the library builds.

    Permuting and shifting the variables does the same to the hypothesis, so one function of each
    class is enough.
    """
    for f in functions.classes(4, "permute", "shift"):
        for theta in sorted(set(map(abs, exact.spectrum(f.function).values())))[1:]:
            h = SparsePolynomial(4, exact.spectrum(f.function, theta))
            cut = 1 - sum(exact.weight_by_degree(h))
            error = exact.distance(f.function, ParityThreshold.sign_of(h))
            bound = cut / run.vary(1, 4)
            run.case(error <= bound, f"{f}, theta = {theta}: error {error}", f.size)


def _truncations() -> Iterator[tuple[functions.Class, list[Fraction], int, Fraction]]:
    """Yield a function, its coefficients, t, and each epsilon below 1 that could be the worst.

    Those are the error of the best t-sparse g, and any larger one at which a coefficient drops out.
    """
    for f in functions.classes(4, "permute", "shift", "negate"):
        values = list(map(Fraction, exact.spectrum(f.function).values()))
        squares = sorted((c**2 for c in values), reverse=True)
        for t in range(1, len(values) + 1):
            least = Fraction(sum(squares[t:]))
            for epsilon in sorted({least, *(t * abs(c) for c in values)}):
                if least <= epsilon < 1:
                    yield f, values, t, epsilon


@holds(
    "khardon.item2",
    "If a t-sparse g is within epsilon of f, the magnitudes above epsilon/t are within 2 epsilon.",
    source="Khardon, item 2",
    method="exhaustive",
    scope="all functions, n = 4, every t, every epsilon",
    control="so are the coefficients above epsilon/t, without an absolute value",
    remark="The text we have compares the coefficient itself with epsilon/t, and its extraction "
    "may have lost the bars. The magnitude is meant, as in item 3.",
    functions=("dnflearn.exact.spectrum",),
)
def item2(run: Run) -> None:
    """By Parseval, the squared error is the weight of the coefficients that are dropped."""
    for f, values, t, epsilon in _truncations():
        error = sum(c**2 for c in values if run.vary(abs(c), c) <= epsilon / t)
        if 2 * epsilon < 1:
            run.case(error <= 2 * epsilon, f"{f}, t = {t}, epsilon = {epsilon}: {error}", f.size)


@holds(
    "khardon.item2.repaired",
    "If a t-sparse g is within epsilon, the magnitudes above theta are within epsilon + t theta^2.",
    source="Khardon, item 2",
    method="exhaustive",
    scope="all functions, n = 4, every t, every theta",
    control="they are within epsilon + t theta^2 / 2",
    functions=("dnflearn.exact.spectrum",),
)
def item2_repaired(run: Run) -> None:
    """The best t-sparse g is the t largest coefficients of f.

    The error changes only where theta meets a magnitude, while the bound grows with theta, so
    those are the thresholds to try. Only the magnitudes matter, and no symmetry changes them.
    """
    for f in functions.classes(4, "permute", "shift", "negate"):
        squares = sorted((c**2 for c in exact.spectrum(f.function).values()), reverse=True)
        for square in set(squares):
            error = sum(other for other in squares if other <= square)
            for t in range(1, 17):
                rest = sum(squares[t:])
                if rest + t * square < 1:
                    bound = rest + t * square / run.vary(1, 2)
                    run.case(error <= bound, f"{f}, t = {t}, theta^2 = {square}", f.size)


@holds(
    "khardon.item2.error",
    "The squared error of the magnitudes above epsilon/t is at most epsilon + epsilon^2/t.",
    source="Khardon, item 2",
    method="exhaustive",
    scope="all functions, n = 4, every t, every epsilon",
    control="it is at most epsilon",
    remark="The note does not say how close h is, and never claims that it is as close as g. Its "
    "squared error is at most epsilon + epsilon^2/t, and can exceed epsilon.",
    functions=("dnflearn.exact.spectrum",),
)
def item2_error(run: Run) -> None:
    """So Theorem 1 loses only a constant factor in epsilon."""
    for f, values, t, epsilon in _truncations():
        error = sum(c**2 for c in values if abs(c) <= epsilon / t)
        if (bound := epsilon + run.vary(1, 0) * epsilon**2 / t) < 1:
            run.case(error <= bound, f"{f}, t = {t}, epsilon = {epsilon}: {error}", f.size)


@holds(
    "khardon.item2.error.repaired",
    "A coefficient c with |c| <= epsilon/t has c^2 <= (c - g)^2 + (epsilon/t)^2, and t such "
    "extras make epsilon^2/t.",
    source="Khardon, item 2",
    method="symbolic",
    scope="every real c and g, t and epsilon",
    control="a dropped coefficient in the support of g costs at most (epsilon/t)^2 / 2 more",
)
def item2_error_repaired(run: Run) -> None:
    """By Parseval both squared errors are sums over the frequencies.

    A coefficient c that h keeps costs h nothing. One that it drops costs c^2: outside the support
    of g that is what g pays, and at each of the t frequencies inside it is at most (epsilon/t)^2.
    """
    epsilon, t = sp.symbols("epsilon t", positive=True)
    u, g = sp.Symbol("u", nonnegative=True), sp.Symbol("g", real=True)
    extra = (epsilon / t) ** 2 / run.vary(1, 2)
    for sign in (1, -1):
        c = sign * epsilon / t / (1 + u)
        certificate = (c - g) ** 2 + sp.factor(extra - c**2)
        symbolic.nonnegative(run, (c - g) ** 2 + extra - c**2, "a dropped one", certificate)
    symbolic.identity(run, t * extra, epsilon**2 / t, "the t frequencies together")

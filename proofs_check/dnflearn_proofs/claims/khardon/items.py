"""Items 1 and 2: from a squared error to a prediction, and from a sparse g to a threshold."""

from __future__ import annotations

from fractions import Fraction

import sympy as sp

from dnflearn import DNF, ParityThreshold, SparsePolynomial, exact
from dnflearn_proofs.ledger import Erratum, Run, holds, refuted
from dnflearn_proofs.tools import functions, symbolic


@holds(
    "khardon.item1",
    "For f in +1/-1, the error of sign(g) is at most the squared error of g.",
    source="Khardon, item 1",
    method="symbolic",
    scope="every real g and every distribution, point by point",
    control="the error is at most 9/10 of the squared error",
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


@refuted(
    "khardon.item2",
    "If a t-sparse g is within epsilon of f, so are the coefficients of f that exceed epsilon/t.",
    source="Khardon, item 2",
    scope="the constant -1",
    erratum=Erratum(
        printed="h keeps the coefficient of f at S if it exceeds epsilon/t, and is zero there "
        "otherwise.",
        fault="The text we have shows no absolute value, which its extraction may have lost.",
        witness="f = g = -1, t = 1, epsilon = 1/2: h is 0 and its squared error is 1.",
        repair="Compare the coefficient's magnitude with the threshold, as item 3 does.",
        survives="Yes. The algorithm of item 3 finds coefficients by magnitude.",
    ),
    functions=("dnflearn.exact.spectrum",),
)
def item2(run: Run) -> None:
    """A negative coefficient is never above the threshold, however large it is."""
    spectrum, epsilon = exact.spectrum(DNF(1, [{}])), Fraction(1, 2)
    run.require(len(spectrum) == 1, "f is its own 1-sparse approximation")
    error = sum(value**2 for value in spectrum.values() if value <= epsilon)
    text = f"f = g = -1, t = 1, epsilon = {epsilon}: h is 0 and its squared error is {error}."
    run.case(error <= epsilon, text)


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


@refuted(
    "khardon.item2.error",
    "With magnitudes compared to epsilon/t, the squared error of h is still at most epsilon.",
    source="Khardon, item 2",
    scope="AND of 2",
    erratum=Erratum(
        printed="A function that a t-sparse g approximates can be approximated by its "
        "coefficients above epsilon/t.",
        fault="The text we have does not say how closely. What fails is one reading of it, that "
        "the same epsilon serves for both approximations.",
        witness="AND of 2, t = 1, epsilon = 4/5: g has the squared error 3/4 and h has 1.",
        repair="The squared error of h is at most epsilon + epsilon^2/t. At a threshold theta it "
        "is at most epsilon + t theta^2.",
        survives="Yes. Theorem 1 loses only a constant factor in epsilon.",
    ),
    functions=("dnflearn.exact.spectrum",),
)
def item2_error(run: Run) -> None:
    """All four coefficients have magnitude 1/2. g keeps one of them, and h none.

    A Boolean function of one variable is 1-sparse, so two variables are the fewest.
    """
    epsilon = Fraction(4, 5)
    values = exact.spectrum(DNF(2, [{0: 1, 1: 1}])).values()
    best = 1 - max(value**2 for value in values)
    run.require(best < epsilon, "a 1-sparse g is within epsilon")
    error = sum(value**2 for value in values if abs(value) <= epsilon)
    text = (
        f"AND of 2, t = 1, epsilon = {epsilon}: g has the squared error {best} and h has {error}."
    )
    run.case(error <= epsilon, text)


@holds(
    "khardon.item2.error.repaired",
    "With magnitudes compared to epsilon/t, the squared error is at most epsilon + epsilon^2/t.",
    source="Khardon, item 2",
    method="symbolic",
    scope="every real f and g, t and epsilon, frequency by frequency",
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

"""The algebra of the tail bounds: Lemmas 1, 2 and 10 and Claim 9, for all parameters."""

from __future__ import annotations

from itertools import permutations, product

import sympy as sp

from dnflearn_proofs.ledger import Run, holds
from dnflearn_proofs.tools.symbolic import identity, nonnegative

m, width, accuracy, delta, variance = sp.symbols("m w lambda delta sigma2", positive=True)


@holds(
    "bjt.lemma1.proof",
    "The chord of exp(hx) lies above it, psi starts flat at 0 with curvature at most 1/4, and the "
    "best h gives the exponent -2 lambda^2 m/(b - a)^2.",
    source="BJT, Lemma 1",
    method="symbolic",
    scope="every mean, range, lambda and m",
    control="the curvature of psi is at most 1/5",
)
def lemma1_proof(run: Run) -> None:
    """Scale X to [0, 1], with mean p. The chord of exp(hx) lies above it, so the logarithm of
    E exp(h(X - p)) is at most psi(h) = ln(1 - p + p exp(h)) - ph. Both psi and its slope vanish
    at 0 and its curvature is at most 1/4, so psi(h) <= h^2/8. Markov's inequality at the best h
    gives the exponent.
    """
    x, h = sp.symbols("x h", real=True)
    odds = sp.Symbol("u", positive=True)
    p, curvature = 1 / (1 + odds), sp.Rational(1, run.vary(4, 5))
    chord = 1 - x + x * sp.exp(h) - sp.exp(h * x)
    for end in 0, 1:
        identity(run, chord.subs(x, end), 0, f"the chord meets the curve at {end}")
    nonnegative(run, -chord.diff(x, 2), "the curve is convex")
    psi = sp.log(1 - p + p * sp.exp(h)) - p * h
    identity(run, psi.subs(h, 0), 0, "psi at 0")
    identity(run, psi.diff(h).subs(h, 0), 0, "the slope of psi at 0")
    square = ((odds - sp.exp(h)) / (odds + sp.exp(h))) ** 2 / 4
    nonnegative(run, curvature - psi.diff(h, 2), "the curvature of psi", square)
    exponent = m * (curvature * h**2 / 2 - h * accuracy / width)
    best = exponent.subs(h, 4 * accuracy / width)
    identity(run, best, -2 * accuracy**2 * m / width**2, "the exponent")


def hoeffding(size: sp.Expr, within: sp.Expr, spread: sp.Expr | int) -> sp.Expr:
    """Return Lemma 1's bound for variables whose range has the length ``spread``."""
    return 2 * sp.exp(sp.expand(sp.cancel(-2 * within**2 * size / spread**2)))


@holds(
    "bjt.lemma1.size",
    "Hoeffding's bound equals delta at m = (b - a)^2 ln(2/delta)/(2 lambda^2), and falls with m.",
    source="BJT, after Lemma 1",
    method="symbolic",
    scope="every range, lambda and delta",
    control="ln(1/delta) serves for ln(2/delta)",
)
def lemma1_size(run: Run) -> None:
    size = width**2 * sp.log(run.vary(2, 1) / delta) / (2 * accuracy**2)
    identity(run, hoeffding(size, accuracy, width), delta, "the bound at that size")
    nonnegative(run, -hoeffding(m, accuracy, width).diff(m), "the bound falls")


@holds(
    "bjt.lemma2.size",
    "Chebyshev's bound is at most delta for every m >= sigma^2/(delta lambda^2).",
    source="BJT, after Lemma 2",
    method="symbolic",
    scope="every variance, lambda and delta",
    control="one sample fewer is enough",
)
def lemma2_size(run: Run) -> None:
    more = sp.Symbol("more", nonnegative=True)
    least = variance / (delta * accuracy**2) - run.vary(0, 1)
    bound = variance / ((least + more) * accuracy**2)
    identity(run, bound.subs(more, 0), delta, "the bound at that size")
    nonnegative(run, delta - bound, "the bound at a larger size")


@holds(
    "bjt.claim9",
    "Two delta-dependent variables with values +1 and -1 have a covariance within 4 delta of 0.",
    source="BJT, Claim 9",
    method="symbolic",
    scope="every joint distribution",
    control="the covariance is within 3 delta of 0",
)
def claim9(run: Run) -> None:
    """For each pair of values a and b, the covariance is 4ab times the dependence at (a, b), so
    the constant 4 cannot be improved.
    """
    p, q, r = sp.symbols("p q r", real=True)
    joint = dict(zip(product((1, -1), repeat=2), (p, q, r, 1 - p - q - r), strict=True))

    def moment(i: int, j: int) -> sp.Expr:
        return sp.Add(*(a**i * b**j * mass for (a, b), mass in joint.items()))

    covariance = moment(1, 1) - moment(1, 0) * moment(0, 1)
    for (a, b), mass in joint.items():
        dependence = mass - (joint[a, 1] + joint[a, -1]) * (joint[1, b] + joint[-1, b])
        slack = delta - dependence
        margin = run.vary(4, 3) * delta - a * b * covariance
        identity(run, margin, 4 * slack, f"the margin at a = {a}, b = {b}")


@holds(
    "bjt.lemma10",
    "A mean of delta-dependent signs has the wrong sign w.p. <= (sigma^2 + 4 m delta)/(m mu^2).",
    source="BJT, Lemma 10",
    method="symbolic",
    scope="every joint distribution, delta and mu != 0; m <= 4",
    deep_scope="every joint distribution, delta and mu != 0; m <= 6",
    control="the same sum of parts serves for sigma^2 + 2 m delta",
    remark="The mean mu must not be 0. Later the text asks for dependence at most 1/(2m), where "
    "its bound 2/(m mu^2) needs 1/(4m).",
    uses=("bjt.claim9",),
)
def lemma10(run: Run) -> None:
    """Each of the 2^m outcomes has a symbol for its mass. By Claim 9, no covariance passes 4 delta.

    The bound less the chance, times (m mu)^2, is then a sum of non-negative parts: each pair's
    room under 4 delta, and each outcome's mass times the squared deviation of its sum. A wrong
    sign, or a sum of 0, deviates by m |mu| or more, which pays for its share of the chance.
    """
    size = sp.Symbol("mu", positive=True)
    for count, side in product(range(1, run.pick(4, 6) + 1), (1, -1)):
        mu, outcomes = side * size, list(product((1, -1), repeat=count))
        law = dict(zip(outcomes, sp.symbols(f"p:{len(outcomes)}", nonnegative=True), strict=True))
        rooms = [4 * delta - _moment(law, mu, i, j) for i, j in permutations(range(count), 2)]
        paid = {x: (count * mu) ** 2 * int(side * sum(x) <= 0) for x in outcomes}
        parts = [law[x] * sp.factor((sum(x) - count * mu) ** 2 - paid[x]) for x in outcomes]
        variances = sp.Add(*(_moment(law, mu, i, i) for i in range(count)))
        allowance = run.vary(4, 2) * count**2 * delta
        nonnegative(
            run,
            variances + allowance - sp.Add(*(law[x] * paid[x] for x in outcomes)),
            f"m = {count}",
            certificate=sp.Add(*parts, *rooms, allowance - 4 * delta * len(rooms), evaluate=False),
            given=rooms,
            example={delta: len(outcomes)},
        )


def _moment(law: dict[tuple[int, ...], sp.Symbol], mu: sp.Expr, i: int, j: int) -> sp.Expr:
    """Return the covariance of two variables whose mean is mu."""
    return sp.Add(*(mass * (x[i] - mu) * (x[j] - mu) for x, mass in law.items()))

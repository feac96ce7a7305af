"""The Fourier identities, for every n."""

from __future__ import annotations

from fractions import Fraction
from itertools import product

import z3
from z3 import And

from dnflearn.exact.transform import fft
from dnflearn_proofs.claims.proved import cube
from dnflearn_proofs.claims.proved.cube import FREQUENCIES, a, b, chi, coefficient, n, uniform, x
from dnflearn_proofs.claims.proved.entry import agree, in_turn, settle
from dnflearn_proofs.ledger import Run, holds
from dnflearn_proofs.tools.proving.kernel import Term, Theorem
from dnflearn_proofs.tools.proving.notation import TRUE, Body, Summing, indicator, size
from dnflearn_proofs.tools.proving.rules import positive, summed

FFT = ("dnflearn.exact.transform.fft",)
EVERY_FUNCTION = "every n, and every real function"
TABLE = (3, -1, 4, 1, -5, 9, 2, 6)
"""A function of 3 variables whose coefficients all differ in magnitude."""

_f, _g = (z3.Array(name, z3.IntSort(), z3.RealSort()) for name in "fg")
f: Body = _f.__getitem__
g: Body = _g.__getitem__


def hat(a: Term) -> Term:
    """Return a coefficient of f."""
    return coefficient(n, f, a)


def same_coefficients(run: Run) -> None:
    """Compare the definition with the library's transform, on a basis of the functions."""
    defined = hat(a)
    for bits in range(4):
        for point, frequency in product(range(1 << bits), repeat=2):
            table = [int(i == point) for i in range(1 << bits)]
            shipped = Fraction(fft(table)[frequency], 1 << bits)
            agree(run, defined, shipped, n=bits, f=table, a=frequency)


@in_turn
@holds(
    "fourier.orthonormality.proved",
    "The mean of chi_a chi_b is 1 if a = b, and 0 otherwise.",
    source="BJT, section 2",
    method="proved",
    scope="every n, a and b",
    control="it is 1 if a and b have the same lowest bit",
    functions=FFT,
)
def orthonormality(run: Run) -> None:
    """By induction on n, chi_a chi_b is the character of a + b, and its mean is 0 if a + b != 0."""
    same_coefficients(run)
    same = run.vary(a == b, a % 2 == b % 2)
    conclusion = coefficient(n, lambda x: chi(n, a, x), b) == indicator(same)
    premise = And(a < size(n), b < size(n))
    settle(run, premise, conclusion, lambda: [cube.orthonormal()], n=2, a=1, b=3)


@in_turn
@holds(
    "fourier.inversion.proved",
    "At each point, a function is the sum of its coefficients times their characters.",
    source="BJT, section 2",
    method="proved",
    scope=EVERY_FUNCTION,
    control="the constant coefficient may be left out",
    functions=FFT,
    uses=("fourier.orthonormality.proved",),
)
def inversion(run: Run) -> None:
    """Change the order of the two sums. By orthonormality only the point itself is left."""
    same_coefficients(run)
    conclusion = cube.series(f, x) == run.vary(f(x), f(x) + hat(z3.IntVal(0)))
    settle(run, x < size(n), conclusion, lambda: [cube.inversion(f)], n=3, f=TABLE, x=5)


def plancherel(f: Body, g: Body) -> list[Theorem]:
    """The mean of f g is the sum of the products of their coefficients."""
    return cube.expansion(uniform(n), f, lambda y: y, g)


@in_turn
@holds(
    "fourier.parseval.proved",
    "The squares of the coefficients sum to the mean square of the function.",
    source="Parseval's identity, as both papers use it",
    method="proved",
    scope=EVERY_FUNCTION,
    control="the constant coefficient may be left out of the sum",
    functions=FFT,
    uses=("fourier.inversion.proved",),
)
def parseval(run: Run) -> None:
    """Write one factor of f f as its series, and change the order of the sums."""
    same_coefficients(run)
    left_out = run.vary(0, hat(z3.IntVal(0)) * hat(z3.IntVal(0)))
    squares = FREQUENCIES(lambda a: hat(a) * hat(a)) - left_out
    conclusion = squares == uniform(n)(lambda x: f(x) * f(x))
    settle(run, TRUE, conclusion, lambda: plancherel(f, f), n=3, f=TABLE)


@in_turn
@holds(
    "fourier.linearity.proved",
    "The coefficients of u f + v g are u times those of f plus v times those of g.",
    source="the definition of the transform, as both papers use it",
    method="proved",
    scope="every n, every two real functions, and all u and v",
    control="adding a constant to a function changes no coefficient",
    functions=FFT,
)
def linearity(run: Run) -> None:
    same_coefficients(run)
    u, v = z3.Reals("u v")

    def mixed(x: Term) -> Term:
        return u * f(x) + v * g(x) + run.vary(0, 1)

    def linear(E: Summing) -> Term:
        def of(h: Body) -> Term:
            return E(lambda x: h(x) * chi(n, a, x))

        return of(mixed) == u * of(f) + v * of(g)

    def facts() -> list[Theorem]:
        return [summed(uniform(n), x, linear), positive(n)]

    settle(run, TRUE, linear(uniform(n)), facts, n=1, f=(3, -1), g=(4, 1), u=2, v=5, a=0)

"""The Fourier identities, on symbolic values and so for every real function of that n."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import product
from typing import cast

import sympy as sp

from dnflearn.exact.transform import fft
from dnflearn.papers.codes import span
from dnflearn_proofs.ledger import Run, holds
from dnflearn_proofs.tools.matrices import bucket, character, every_matrix
from dnflearn_proofs.tools.symbolic import identity

FFT = ("dnflearn.exact.transform.fft",)
_SCOPE, _DEEP_SCOPE = "every real function, n <= 4", "every real function, n <= 5"

transform = cast(Callable[[Sequence[sp.Expr]], list[sp.Expr]], fft)
"""The library's transform, which only adds and subtracts and so works on symbols."""


def unknown(name: str, n: int) -> tuple[sp.Expr, ...]:
    """Return a table of ``2 ** n`` real symbols."""
    return sp.symbols(f"{name}:{1 << n}", real=True)


def coefficients(values: Sequence[sp.Expr]) -> list[sp.Expr]:
    """Return the Fourier coefficients of a table, by the library's transform."""
    return [total / len(values) for total in transform(values)]


def series(c: Sequence[sp.Expr]) -> list[sp.Expr]:
    """Return the table of the function with these coefficients, by the definition."""
    points = range(len(c))
    return [sp.Add(*(character(a, x) * c[a] for a in points)) for x in points]


def _inner(f: Sequence[sp.Expr], g: Sequence[sp.Expr]) -> sp.Expr:
    return sp.Add(*(u * v for u, v in zip(f, g, strict=True)))


def _sizes(run: Run) -> range:
    return range(1, run.pick(4, 5) + 1)


@holds(
    "fourier.orthonormality",
    "The characters are orthonormal: the coefficient at a of the sum of c(b) chi_b is c(a).",
    source="BJT, section 2",
    method="symbolic",
    scope=_SCOPE,
    deep_scope=_DEEP_SCOPE,
    control="the same holds with the point 0 left out of the mean",
    functions=FFT,
)
def orthonormality(run: Run) -> None:
    for n in _sizes(run):
        c = unknown("c", n)
        f = series(c)
        f[0] *= run.vary(1, 0)
        for a, found in enumerate(coefficients(f)):
            identity(run, found, c[a], f"n = {n}, a = {a}")


@holds(
    "fourier.inversion",
    "Every function is the sum of its coefficients times their characters.",
    source="BJT, section 2",
    method="symbolic",
    scope=_SCOPE,
    deep_scope=_DEEP_SCOPE,
    control="the coefficient of top degree may be dropped",
    functions=FFT,
)
def inversion(run: Run) -> None:
    for n in _sizes(run):
        f = unknown("f", n)
        c = coefficients(f)
        c[-1] *= run.vary(1, 0)
        for x, value in enumerate(series(c)):
            identity(run, value, f[x], f"n = {n}, x = {x}")


@holds(
    "fourier.parseval",
    "The squares of the coefficients sum to the mean square of the function.",
    source="Parseval's identity, as both papers use it",
    method="symbolic",
    scope=_SCOPE,
    deep_scope=_DEEP_SCOPE,
    control="the constant coefficient may be left out of the sum",
    functions=FFT,
)
def parseval(run: Run) -> None:
    for n in _sizes(run):
        f = unknown("f", n)
        c = coefficients(f)[run.vary(0, 1) :]
        identity(run, _inner(c, c), _inner(f, f) / len(f), f"n = {n}")


@holds(
    "fourier.linearity",
    "The coefficients of u f + v g are u times those of f plus v times those of g.",
    source="the definition of the transform, as both papers use it",
    method="symbolic",
    scope="every two real functions, n <= 3",
    deep_scope="every two real functions, n <= 5",
    control="adding a constant to a function changes no coefficient",
    functions=FFT,
)
def linearity(run: Run) -> None:
    u, v = sp.symbols("u v", real=True)
    for n in range(1, run.pick(3, 5) + 1):
        f, g = unknown("f", n), unknown("g", n)
        mixed = coefficients([u * s + v * t + run.vary(0, 1) for s, t in zip(f, g, strict=True)])
        for a, (s, t) in enumerate(zip(coefficients(f), coefficients(g), strict=True)):
            identity(run, mixed[a], u * s + v * t, f"n = {n}, a = {a}")


@holds(
    "fourier.shift",
    "Shifting the input by I multiplies the coefficient at a by the character of a at I.",
    source="BJT, sections 4.2.1 and 4.3",
    method="symbolic",
    scope="every real function and shift, n <= 4",
    deep_scope="every real function and shift, n <= 5",
    control="shifting the input changes no coefficient",
    functions=FFT,
)
def shift(run: Run) -> None:
    for n in _sizes(run):
        c = unknown("c", n)
        f = series(c)
        for flips in range(1 << n):
            for a, found in enumerate(coefficients([f[x ^ flips] for x in range(1 << n)])):
                sign = run.vary(character(a, flips), 1)
                identity(run, found, sign * c[a], f"n = {n}, I = {flips}, a = {a}")


@holds(
    "fourier.aliasing",
    "The transform of p -> f(Rp + I) at z is a signed sum of the coefficients with a'R = z.",
    source="behind BJT, section 4.2.1",
    method="symbolic",
    scope="every real function, R and I; n <= 3, k <= 3, nk <= 6",
    deep_scope="every real function, R and I; n <= 4, k <= 3, nk <= 9",
    control="a bucket holds only the first of its coefficients",
    functions=FFT,
)
def aliasing(run: Run) -> None:
    for n, k in product(range(1, run.pick(3, 4) + 1), range(1, 4)):
        if n * k > run.pick(6, 9):
            continue
        c = unknown("c", n)
        f = series(c)
        for R, flips in product(every_matrix(n, k), range(1 << n)):
            for z, found in enumerate(coefficients([f[x ^ flips] for x in span(R)])):
                terms = [character(a, flips) * c[a] for a in range(1 << n) if bucket(a, R) == z]
                expected = sp.Add(*run.vary(terms, terms[:1]))
                identity(run, found, expected, f"n = {n}, R = {R}, I = {flips}, z = {z}")


@holds(
    "fourier.prefix_weight",
    "The weight under a prefix a of j bits is the mean of f(y, x) f(y', x) chi_a(y + y').",
    source="Kushilevitz and Mansour, as both papers use it",
    method="symbolic",
    scope="every real function and prefix, n <= 3",
    deep_scope="every real function and prefix, n <= 5",
    control="the two points need not share the suffix x",
    functions=FFT,
)
def prefix_weight(run: Run) -> None:
    """The prefixes y and y' are independent, and the suffix x is shared."""
    for n in range(1, run.pick(3, 5) + 1):
        f = unknown("f", n)
        c = coefficients(f)
        for j in range(n + 1):
            points = product(range(1 << n), repeat=2)
            pairs = [(s, t) for s, t in points if s >> j == t >> j or run.control]
            for a in range(1 << j):
                total = sp.Add(*(character(a, s ^ t) * f[s] * f[t] for s, t in pairs))
                under = c[a :: 1 << j]
                identity(
                    run, total / len(pairs), _inner(under, under), f"n = {n}, j = {j}, a = {a}"
                )

"""Approximating a function by its large coefficients, for every n."""

from __future__ import annotations

from functools import cache

import z3
from z3 import And, If, Implies

from dnflearn_proofs.claims.proved import cube
from dnflearn_proofs.claims.proved.cube import FREQUENCIES, a, chi, coefficient, n, uniform, x
from dnflearn_proofs.claims.proved.entry import in_turn, settle
from dnflearn_proofs.claims.proved.fourier import FFT, plancherel, same_coefficients
from dnflearn_proofs.claims.proved.probability import VARIABLE, squares
from dnflearn_proofs.ledger import Run, holds
from dnflearn_proofs.tools.proving.kernel import Term, Theorem, prove
from dnflearn_proofs.tools.proving.notation import (
    ZERO,
    Summing,
    every,
    indicator,
    magnitude,
    size,
    square,
)
from dnflearn_proofs.tools.proving.rules import (
    member,
    positive,
    summed,
    times,
)

f, g, h = z3.Consts("f g h", VARIABLE)
t, epsilon, theta = z3.Reals("t epsilon theta")


def _hat(function: Term, a: Term) -> Term:
    return coefficient(n, function.__getitem__, a)


def _gap(x: Term) -> Term:
    return f[x] - g[x]


def _error(other: Term) -> Term:
    return uniform(n)(lambda x: square(f[x] - other[x]))


def _weight(other: Term, S: Summing = FREQUENCIES) -> Term:
    return S(lambda a: square(_hat(f, a) - _hat(other, a)))


@cache
def _subtracting() -> Theorem:
    """The coefficients of f - g are the differences of theirs."""

    def linear(E: Summing) -> Term:
        of_f, of_g = E(lambda x: f[x] * chi(n, a, x)), E(lambda x: g[x] * chi(n, a, x))
        return E(lambda x: _gap(x) * chi(n, a, x)) == of_f - of_g

    return prove(linear(uniform(n)), summed(uniform(n), x, linear), positive(n))


def _parseval() -> Theorem:
    """The squared error of g is the sum of the squared errors of its coefficients."""

    def same(S: Summing) -> Term:
        of_gap = S(lambda a: coefficient(n, _gap, a) * uniform(n)(lambda x: _gap(x) * chi(n, a, x)))
        return of_gap == _weight(g, S)

    facts = summed(FREQUENCIES, a, same, _subtracting()), *plancherel(_gap, _gap)
    return prove(_error(g) == _weight(g), *facts)


@in_turn
@holds(
    "khardon.item2.proved",
    "Let a t-sparse g have a squared error of at most epsilon for f, and let h keep just the "
    "coefficients of f of magnitude above theta. Then h has one of at most epsilon + t theta^2.",
    source="Khardon, item 2",
    method="proved",
    scope="every n, real f and g, t, epsilon and theta; uniform points",
    control="it has one of at most epsilon + t theta^2 / 2",
    functions=FFT,
    uses=("fourier.parseval.proved",),
)
def item2(run: Run) -> None:
    """The note has theta = epsilon/t. By Parseval both errors are sums over the frequencies. A
    coefficient that h drops costs what it costs g, or at most theta^2 if it is one of g's t.
    """
    same_coefficients(run)
    kept = every(
        size(n), lambda a: _hat(h, a) == If(magnitude(_hat(f, a)) > theta, _hat(f, a), ZERO)
    )
    count = FREQUENCIES.chance(lambda a: _hat(g, a) != 0)

    def costs(S: Summing) -> Term:
        return _weight(h, S) <= _weight(g, S) + square(theta) * S(
            lambda a: indicator(_hat(g, a) != 0)
        )

    def facts() -> list[Theorem]:
        c, of_g, of_h = z3.Reals("c of_g of_h")
        cost = square(c - of_h) <= square(c - of_g) + square(theta) * indicator(of_g != 0)
        keeps = of_h == If(magnitude(c) > theta, c, ZERO)
        one = prove(Implies(keeps, cost), squares(c, theta), squares(c - of_g), squares(theta))
        each = one.at({c: _hat(f, a), of_g: _hat(g, a), of_h: _hat(h, a)}), member(kept, a)
        errors, sparse = _parseval(), (squares(theta), times(square(theta), t - count))
        return [
            errors,
            errors.at({g: h}),
            summed(FREQUENCIES, a, costs, *each, given=kept),
            *sparse,
            positive(n),
        ]

    premise = And(count <= t, _error(g) <= epsilon, kept)
    conclusion = _error(h) <= epsilon + t * square(theta) / run.vary(1, 2)
    example = {"n": 1, "f": (5, -1), "g": (2, 2), "h": (3, -3), "t": 1, "epsilon": 9, "theta": 2}
    exact = {"g": (5, -1), "t": 2, "epsilon": 0, "theta": 3, "h": (0, 0)}
    settle(run, premise, conclusion, facts, **example | run.vary({}, exact))


@in_turn
@holds(
    "khardon.lemma1.margin.proved",
    "If the coefficients of f and g differ at no more than t frequencies, and by at most theta, "
    "then |f - g| <= t theta at every point.",
    source="Khardon, Lemma 1",
    method="proved",
    scope="every n, real f and g, t and theta",
    control="|f - g| < t theta",
    functions=FFT,
    uses=("fourier.inversion.proved",),
)
def margin(run: Run) -> None:
    """Write f - g as its series. Each character is +1 or -1."""
    same_coefficients(run)
    close = every(size(n), lambda a: magnitude(_hat(f, a) - _hat(g, a)) <= theta)
    count = FREQUENCIES.chance(lambda a: _hat(f, a) != _hat(g, a))

    def bounded(sign: int) -> Theorem:
        def within(S: Summing) -> Term:
            differing = S(lambda a: indicator(_hat(f, a) != _hat(g, a)))
            return sign * S(lambda a: coefficient(n, _gap, a) * chi(n, a, x)) <= theta * differing

        each = _subtracting(), cube.sign(), member(close, a)
        return summed(FREQUENCIES, a, within, *each, given=close)

    def facts() -> list[Theorem]:
        fewer = member(close, z3.IntVal(0)), times(theta, t - count)
        return [cube.inversion(_gap), bounded(1), bounded(-1), *fewer]

    off = magnitude(f[x] - g[x])
    conclusion = run.vary(off <= t * theta, off < t * theta)
    example = {"n": 1, "f": (3, 1), "g": (1, 1), "t": 2, "theta": 1, "x": 0}
    settle(run, And(close, count <= t, x < size(n)), conclusion, facts, **example)

"""Characters and coefficients, and their lemmas. A point of n bits is an integer below 2^n."""

from __future__ import annotations

from functools import cache

import z3
from z3 import And, If, Implies, Or

from dnflearn_proofs.tools.proving.kernel import Term, Theorem, define, induct, prove
from dnflearn_proofs.tools.proving.notation import ONE, TRUE, Body, Weighted, half, indicator, size
from dnflearn_proofs.tools.proving.rules import exchange, paired, positive, summed, times

n, a, b, x, y = z3.Ints("n a b x y")

chi = define(
    "chi",
    [n, a, x],
    ONE,
    lambda chi: If(And(a % 2 == 1, x % 2 == 1), -chi(n, a / 2, x / 2), chi(n, a / 2, x / 2)),
)
"""``chi(n, a, x)`` is -1 if a and x share an odd number of their n lowest bits, and else 1."""
xor = define("xor", [n, x, y], z3.IntVal(0), lambda xor: 2 * xor(n, x / 2, y / 2) + (x + y) % 2)
"""``xor(n, x, y)`` is the sum over GF(2) of the n lowest bits of x and y."""


def uniform(bits: Term) -> Weighted:
    """Return the mean over the points of so many bits."""
    return Weighted(size(bits), lambda _: half(bits))


def coefficient(bits: Term, f: Body, frequency: Term) -> Term:
    """Return the mean of f times a character."""
    return uniform(bits)(lambda x: f(x) * chi(bits, frequency, x))


FREQUENCIES = Weighted(size(n))


@cache
def reciprocal() -> Theorem:
    """2^-n times 2^n is 1."""
    return induct(half(n) * z3.ToReal(size(n)) == 1, n)


@cache
def sign() -> Theorem:
    """A character is +1 or -1, is symmetric in a and x, and is 1 if a is 0."""
    value = chi(n, a, x)
    goal = And(Or(value == 1, value == -1), value == chi(n, x, a), Implies(a == 0, value == 1))
    return induct(goal, n, at=[{a: a / 2, x: x / 2}])


@cache
def xor_range() -> Theorem:
    """A sum of points is a point, and it is 0 just if they are equal."""
    both = xor(n, x, y)
    zero = Implies(And(x < size(n), y < size(n)), (both == 0) == (x == y))
    return induct(And(both >= 0, both < size(n), zero), n, at=[{x: x / 2, y: y / 2}])


@cache
def multiplicative() -> Theorem:
    """The character of a sum is the product of the characters."""
    goal = chi(n, a, xor(n, x, y)) == chi(n, a, x) * chi(n, a, y)
    halves = {a: a / 2, x: x / 2, y: y / 2}
    low = prove(And((2 * b + (x + y) % 2) / 2 == b, (2 * b + (x + y) % 2) % 2 == (x + y) % 2))
    rest = xor(n, x / 2, y / 2)
    signs = [sign().at({a: a / 2, x: point / 2}) for point in (x, y)]
    return induct(goal, n, low.at({b: rest}), xor_range().at(halves), *signs, at=[halves])


def one_more_bit(f: Body, factor: Term, g: Body, *facts: Theorem) -> Theorem:
    """The mean of f over n + 1 bits is a factor times that of g over n, if that is so in pairs."""
    wide, narrow = uniform(n + 1), uniform(n)

    def pair(i: Term) -> Term:
        return f(2 * i) + f(2 * i + 1)

    halved = wide.first(x)(pair) == narrow.first(x)(pair) / 2
    return prove(
        wide(f) == factor * narrow(g),
        paired(wide, size(n), f),
        induct(halved, x).at({x: size(n)}),
        summed(narrow, x, lambda E: E(pair) == 2 * factor * E(g), *facts),
        positive(n),
    )


@cache
def balanced() -> Theorem:
    """The mean of a character is 0, unless it is the constant one."""
    step = one_more_bit(
        lambda x: chi(n + 1, a, x), indicator(a % 2 == 0), lambda x: chi(n, a / 2, x)
    )
    goal = Implies(a < size(n), uniform(n)(lambda x: chi(n, a, x)) == indicator(a == 0))
    return induct(goal, n, step, at=[{a: a / 2}], base=[one_point(lambda x: chi(0, a, x))])


def one_point(f: Body) -> Theorem:
    """The mean over no bits is the value at 0."""
    first = uniform(z3.IntVal(0)).first(x + 1)(f)
    before = uniform(z3.IntVal(0)).first(x)(f)
    step = prove(first == before + f(x)).at({x: 0})
    return prove(uniform(z3.IntVal(0))(f) == f(z3.IntVal(0)), step)


@cache
def orthonormal() -> Theorem:
    """The mean of the product of two characters is 1 if they are the same, and else 0."""
    mean, both = uniform(n), xor(n, a, b)
    of_sum = xor_range().at({x: a, y: b})
    merged = summed(
        mean,
        x,
        lambda E: E(lambda x: chi(n, a, x) * chi(n, b, x)) == E(lambda x: chi(n, both, x)),
        multiplicative().at({a: x, x: a, y: b}),
        *(sign().at({a: frequency}) for frequency in (a, b, both)),
        of_sum,
    )
    product = coefficient(n, lambda x: chi(n, a, x), b)
    goal = Implies(And(a < size(n), b < size(n)), product == indicator(a == b))
    return prove(goal, merged, balanced().at({a: both}), of_sum)


def series(f: Body, point: Term) -> Term:
    """Return the sum of f's coefficients times their characters at a point."""
    return FREQUENCIES(lambda a: coefficient(n, f, a) * chi(n, a, point))


def _overlap(point: Term, over: Weighted = FREQUENCIES) -> Term:
    return over(lambda a: chi(n, a, x) * chi(n, a, point))


@cache
def _complete() -> Theorem:
    """Orthonormality, with points and frequencies changing places."""
    mean = uniform(n).first(a)(lambda a: chi(n, x, a) * chi(n, y, a))
    turned = induct(half(n) * _overlap(y, Weighted(a)) == mean, a, sign(), sign().at({x: y}))
    goal = Implies(And(x < size(n), y < size(n)), half(n) * _overlap(y) == indicator(x == y))
    return prove(goal, turned.at({a: size(n)}), orthonormal().at({a: x, b: y}))


@cache
def inversion(f: Body) -> Theorem:
    """At a point x, f equals its series."""
    mean = uniform(n)
    so_far = mean.first(y)(lambda y: f(y) * _overlap(y))
    scaled = times(f(y), half(n) * _overlap(y) - indicator(x == y))
    goal = Implies(And(x < size(n), y <= size(n)), so_far == If(x < y, f(x), 0))
    only_x = induct(goal, y, _complete(), scaled).at({y: size(n)})
    swapped = exchange(FREQUENCIES, mean, lambda a, y: chi(n, a, y), lambda a: chi(n, a, x), f)
    turned = summed(
        FREQUENCIES,
        a,
        lambda S: (
            S(lambda a: coefficient(n, f, a) * chi(n, a, x))
            == S(lambda a: chi(n, a, x) * coefficient(n, f, a))
        ),
    )
    return prove(Implies(x < size(n), series(f, x) == f(x)), turned, swapped, only_x)


def expansion(
    over: Weighted, f: Body, point: Body, g: Body, *facts: Theorem, given: Term = TRUE
) -> list[Theorem]:
    """The weighted sum of f(point(y)) g(y) is that of f's series, taken term by term.

    The facts must show that ``point(y)`` has n bits.
    """
    inverted = summed(
        over,
        y,
        lambda E: E(lambda y: f(point(y)) * g(y)) == E(lambda y: g(y) * series(f, point(y))),
        inversion(f).at({x: point(y)}),
        times(g(y), series(f, point(y)) - f(point(y))),
        *facts,
        given=given,
    )
    swapped = exchange(
        over, FREQUENCIES, lambda y, a: chi(n, a, point(y)), g, lambda a: coefficient(n, f, a)
    )
    return [inverted, swapped, positive(n)]

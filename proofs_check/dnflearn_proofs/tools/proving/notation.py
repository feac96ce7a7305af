"""Sums, bounded quantifiers and powers, as recursive definitions. Statements are made of these."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from hashlib import sha256
from typing import TypeAlias

import z3

from dnflearn_proofs.tools.proving.kernel import Term, define, remembered, unknowns

Body: TypeAlias = Callable[[Term], Term]
Summing: TypeAlias = Callable[[Body], Term]

_n, _r = z3.Int("n"), z3.Real("r")
ZERO, ONE, TRUE = z3.RealVal(0), z3.RealVal(1), z3.BoolVal(True)

size = define("size", [_n], z3.IntVal(1), lambda size: 2 * size(_n))
"""The integer 2^n."""
half = define("half", [_n], ONE, lambda half: half(_n) * z3.Q(1, 2))
"""The real number 2^-n."""
power = define("power", [_n, _r], ONE, lambda power: _r * power(_n, _r))
"""``power(n, r)`` is r^n."""


def total(count: Term, body: Body) -> Term:
    """Return the sum of ``body(i)`` over 0 <= i < count."""
    return _fold(count, body)


def every(count: Term, body: Body) -> Term:
    """Return the formula that ``body(i)`` holds for all 0 <= i < count."""
    return _fold(count, body)


def some(count: Term, body: Body) -> Term:
    """Return the formula that ``body(i)`` holds for some 0 <= i < count."""
    return z3.Not(every(count, lambda i: z3.Not(body(i))))


def indicator(event: Term) -> Term:
    """Return 1 where a formula holds, and 0 elsewhere."""
    return z3.If(event, ONE, ZERO)


def magnitude(number: Term) -> Term:
    """Return the absolute value."""
    return z3.If(number >= 0, number, -number)


def square(number: Term) -> Term:
    """Return a number times itself."""
    return number * number


@dataclass(frozen=True, eq=False)
class Weighted:
    """The points 0 <= i < count, with weights. Calling it gives the weighted sum of a function."""

    points: Term
    weight: Body = lambda _: ONE

    def __call__(self, body: Body) -> Term:
        return total(self.points, lambda i: self.weight(i) * body(i))

    def first(self, count: Term) -> Weighted:
        """Return the same weights on the points 0 <= i < count."""
        return Weighted(count, self.weight)

    def chance(self, event: Body) -> Term:
        """Return the weight of the points where a formula holds."""
        return self(lambda i: indicator(event(i)))

    @property
    def nonnegative(self) -> Term:
        """The formula that no weight is negative."""
        return every(self.points, lambda i: self.weight(i) >= 0)

    @property
    def is_distribution(self) -> Term:
        """The formula that the weights are probabilities."""
        return z3.And(self.nonnegative, self(lambda _: ONE) == 1)


def _fold(count: Term, body: Body) -> Term:
    """Make parameters of the body's parts that lack the index, so like bodies share a function."""
    index = z3.FreshInt()
    arguments: list[Term] = []
    parameters: list[Term] = []

    def shape(term: Term) -> Term:
        if index.get_id() in unknowns(term):
            return term.decl()(*map(shape, term.children())) if term.num_args() else _n
        arguments.append(term)
        parameters.append(z3.Const(f"p{len(parameters)}", term.sort()))
        return parameters[-1]

    return _folding(shape(body(index)), *parameters)(count, *arguments)


@remembered
def _folding(body: Term, *parameters: Term) -> Term:
    text = " ".join([body.sexpr(), *(p.sort().sexpr() for p in parameters)])
    kind, empty, join = ("every", TRUE, z3.And) if z3.is_bool(body) else ("total", ZERO, z3.Sum)
    name = f"{kind}_{sha256(text.encode()).hexdigest()[:12]}"
    return define(name, [_n, *parameters], empty, lambda f: join(f(_n, *parameters), body))

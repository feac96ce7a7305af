"""Rules for sums and bounded quantifiers. The kernel proves each use anew, so none is trusted."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache
from typing import TypeAlias

import z3
from z3 import And, Implies

from dnflearn_proofs.tools.proving.kernel import (
    DEFINITIONS,
    Term,
    Theorem,
    induct,
    prove,
    remembered,
)
from dnflearn_proofs.tools.proving.notation import (
    ONE,
    TRUE,
    Body,
    Summing,
    Weighted,
    every,
    half,
    size,
)

Relation: TypeAlias = Callable[[Summing], Term]

_i, _j, _end = z3.Ints("i' j' end'")
_u, _v = z3.Reals("u' v'")


@remembered
def positive(n: Term) -> Theorem:
    """2^n and 2^-n are positive."""
    return induct(And(size(_i) > 0, half(_i) > 0), _i).at({_i: n})


@cache
def _signs() -> Theorem:
    return prove(And(Implies(And(_u >= 0, _v >= 0), _u * _v >= 0), Implies(_v == 0, _u * _v == 0)))


def times(u: Term, v: Term) -> Theorem:
    """The product u v is not negative if neither factor is, and it is 0 if v is."""
    return _signs().at({_u: u, _v: v})


def _sized(*sums: Weighted) -> list[Theorem]:
    return [positive(s.points.arg(0)) for s in sums if s.points.decl().eq(size)]


@remembered
def member(formula: Term, *indices: Term) -> Theorem:
    """What `every` says of all indices holds of one. More indices enter nested quantifiers."""
    count, *arguments = formula.children()
    parameters, _, step = DEFINITIONS[formula.decl().name()]
    i = indices[0]
    body = z3.substitute(step.arg(1), *zip(parameters, [i, *arguments], strict=True))
    goal = Implies(And(formula.decl()(_end, *arguments), i >= 0, i < _end), body)
    outer = induct(goal, _end).at({_end: count})
    if len(indices) == 1:
        return outer
    inner = member(body, *indices[1:])
    return prove(And(outer.formula, inner.formula), outer, inner)


def general(count: Term, i: Term, body: Body, *facts: Theorem, given: Term = TRUE) -> Theorem:
    """What the facts show at each index i holds for `every` index."""
    return induct(Implies(And(given, i <= count), every(i, body)), i, *facts).at({i: count})


def summed(
    over: Weighted, i: Term, relation: Relation, *facts: Theorem, given: Term = TRUE
) -> Theorem:
    """Add up a linear ``==`` or ``<=`` that the facts show at each point i.

    ``relation`` takes the summing operator. For ``<=``, ``given`` or the facts must show that the
    weight of i is not negative.
    """
    pointwise = relation(lambda body: body(i))
    small, large = pointwise.children()
    if z3.is_ge(pointwise):  # z3 turns some comparisons round.
        small, large = large, small
    signed = pointwise if z3.is_eq(pointwise) else And(pointwise, over.weight(i) >= 0)
    each = prove(Implies(And(given, i < over.points), signed), *facts, *_sized(over))
    goal = Implies(And(given, i <= over.points), relation(over.first(i)))
    return induct(goal, i, each, times(over.weight(i), large - small)).at({i: over.points})


def exchange(
    outer: Weighted,
    inner: Weighted,
    entry: Callable[[Term, Term], Term],
    u: Body | None = None,
    v: Body | None = None,
) -> Theorem:
    """The sum of u(i) v(j) entry(i, j) is the same in either order. u and v may be left out."""

    def scaled(factor: Body | None, index: Term, term: Term) -> Term:
        return term if factor is None else factor(index) * term

    def by_column(rows: Term) -> Body:
        return lambda j: scaled(v, j, outer.first(rows)(lambda i: scaled(u, i, entry(i, j))))

    def row(i: Term, columns: Weighted = inner) -> Term:
        return scaled(u, i, columns(lambda j: scaled(v, j, entry(i, j))))

    some = inner.first(_j)
    more = some(by_column(_i + 1)) == some(by_column(_i)) + outer.weight(_i) * row(_i, some)
    empty = some(by_column(z3.IntVal(0))) == 0
    step = induct(And(more, empty), _j).at({_j: inner.points})
    goal = outer.first(_i)(row) == inner(by_column(_i))
    sized = _sized(inner)
    return induct(goal, _i, step, *sized, base=[step, *sized]).at({_i: outer.points})


def paired(over: Weighted, count: Term, body: Body) -> Theorem:
    """A sum over 2 count points of equal weight is a sum over pairs of neighbours."""

    def upto(end: Term) -> Term:
        return over.first(end)(body)

    one_more = prove(upto(_i + 1) == upto(_i) + over.weight(_i) * body(_i))
    pairs = over.first(_end)(lambda i: body(2 * i) + body(2 * i + 1))
    steps = [one_more.at({_i: i}) for i in (2 * _end, 2 * _end + 1)]
    empty = induct(Implies(_i == 0, upto(_i) == 0), _i).at({_i: 2 * z3.IntVal(0)})
    return induct(upto(2 * _end) == pairs, _end, *steps, base=[empty]).at({_end: count})


def blocks(over: Weighted, count: Term, length: Term, body: Body) -> Theorem:
    """A sum over count times length points of equal weight is a sum over blocks of that length."""

    def upto(end: Term) -> Term:
        return over.first(end)(body)

    def block(start: Term, end: Term = length) -> Term:
        return Weighted(end)(lambda j: body(start + j))

    one_more = prove(upto(_i + 1) == upto(_i) + over.weight(_i) * body(_i)).at({_i: _i + _j})
    within = induct(upto(_i + _j) == upto(_i) + over.weight(_i) * block(_i, _j), _j, one_more)
    empty = induct(Implies(_i == 0, upto(_i) == 0), _i).at({_i: 0 * length})
    goal = upto(_end * length) == over.first(_end)(lambda i: block(i * length))
    step = within.at({_i: _end * length, _j: length})
    return induct(Implies(length >= 0, goal), _end, step, base=[empty]).at({_end: count})


@remembered
def counted(count: Term) -> Theorem:
    """The sum of 1 over so many points is their number."""
    return induct(Weighted(_end)(lambda _: ONE) == z3.ToReal(_end), _end).at({_end: count})

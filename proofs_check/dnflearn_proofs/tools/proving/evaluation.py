"""The exact value of a term at given values, computed from the definitions without z3's solver."""

from __future__ import annotations

import operator
from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import cache
from math import prod
from typing import Any, TypeAlias

import z3

from dnflearn_proofs.tools.proving.kernel import DEFINITIONS, Term, is_variable, remembered

Example: TypeAlias = Mapping[str, Any]
"""A value for each variable's name: an int, a Fraction, a bool, or a sequence for an array."""

_OPERATORS: dict[int, Callable[..., Any]] = {
    z3.Z3_OP_TRUE: lambda: True,
    z3.Z3_OP_FALSE: lambda: False,
    z3.Z3_OP_NOT: operator.not_,
    z3.Z3_OP_OR: lambda *parts: any(parts),
    z3.Z3_OP_AND: lambda *parts: all(parts),
    z3.Z3_OP_IMPLIES: lambda premise, conclusion: not premise or conclusion,
    z3.Z3_OP_EQ: operator.eq,
    z3.Z3_OP_DISTINCT: operator.ne,
    z3.Z3_OP_LE: operator.le,
    z3.Z3_OP_LT: operator.lt,
    z3.Z3_OP_GE: operator.ge,
    z3.Z3_OP_GT: operator.gt,
    z3.Z3_OP_ADD: lambda *parts: sum(parts),
    z3.Z3_OP_MUL: lambda *parts: prod(parts),
    z3.Z3_OP_SUB: operator.sub,
    z3.Z3_OP_UMINUS: operator.neg,
    z3.Z3_OP_DIV: lambda top, bottom: Fraction(top) / bottom,
    z3.Z3_OP_IDIV: lambda top, bottom: (top - top % abs(bottom)) // bottom,
    z3.Z3_OP_MOD: lambda top, bottom: top % abs(bottom),
    z3.Z3_OP_TO_REAL: Fraction,
    z3.Z3_OP_SELECT: operator.getitem,
}


def value(term: Term, /, **example: Any) -> Any:
    """Return the value of a term.

    >>> from dnflearn_proofs.tools.proving.notation import total
    >>> value(total(z3.Int("n"), lambda i: z3.ToReal(i) / 2), n=4)
    Fraction(3, 1)
    """
    return _compiled(term)(example)


@remembered
def _compiled(term: Term) -> Callable[[Example], Any]:
    if z3.is_int_value(term) or z3.is_rational_value(term):
        number = Fraction(term.as_string())
        constant = number.numerator if number.denominator == 1 else number
        return lambda _: constant
    if is_variable(term):
        return operator.itemgetter(term.decl().name())
    parts, kind = [_compiled(part) for part in term.children()], term.decl().kind()
    if kind == z3.Z3_OP_ITE:
        return lambda example: parts[1 if parts[0](example) else 2](example)
    apply = _defined(term.decl().name()) if kind == z3.Z3_OP_UNINTERPRETED else _OPERATORS[kind]
    return lambda example: apply(*[part(example) for part in parts])


def _defined(name: str) -> Callable[..., Any]:
    def apply(n: int, *others: Any) -> Any:
        names, base, step = _parts(name)
        return (step if n > 0 else base)(dict(zip(names, (n - 1, *others), strict=True)))

    return apply


@cache
def _parts(name: str) -> tuple[list[str], Callable[[Example], Any], Callable[[Example], Any]]:
    parameters, base, step = DEFINITIONS[name]
    return [p.decl().name() for p in parameters], _compiled(base), _compiled(step)

"""To and from sympy's Boolean expressions. Names are never parsed, so any name is safe."""

from __future__ import annotations

import re
import reprlib
from collections.abc import Iterable, Sequence
from functools import cache
from typing import TYPE_CHECKING

from dnflearn.base import validation
from dnflearn.base.errors import LimitError, ParameterError
from dnflearn.formats.expression import Node, expand
from dnflearn.formats.writable import as_dnf_circuit
from dnflearn.functions.covers import Work
from dnflearn.functions.dnf import DNF
from dnflearn.functions.function import BooleanFunction

if TYPE_CHECKING:
    import sympy as sp


def to_sympy(f: BooleanFunction) -> object:
    """Return a DNF, tree or table as a sympy ``Or`` of ``And``, with its variables' names.

    Parameters
    ----------
    f
        A `DNF`, `DecisionTree` or `TruthTable`.

    Returns
    -------
    object
        The sympy expression.

    Raises
    ------
    ParameterError
        If ``f`` is of another kind.

    Examples
    --------
    >>> to_sympy(DNF(3, [{0: 1, 1: 0}, {2: 1}], names=["a", "b", "c"]))
    c | (a & ~b)
    """
    import sympy as sp

    if not isinstance(f, BooleanFunction):
        raise ParameterError(f"give a DNF, DecisionTree or TruthTable, not {type(f).__name__}")

    def literal(variable: int, value: int) -> sp.Basic:
        symbol = sp.Symbol(f.name(variable))
        return symbol if value else sp.Not(symbol)

    terms = as_dnf_circuit(f)[0].terms
    return sp.Or(*(sp.And(*(literal(*pair) for pair in term.literals)) for term in terms))


def from_sympy(expression: object, variables: int | Iterable[str] | None = None) -> DNF:
    """Multiply a sympy Boolean expression out into a DNF.

    ``variables`` lists the names in order, or is n for the names ``x0`` to ``x{n-1}``. Without
    it, symbols that all have such names keep their numbers; others are sorted, ``a2`` before
    ``a10``.

    Parameters
    ----------
    expression
        A sympy Boolean expression.
    variables
        The names in order, or their number, or None to take them from the expression.

    Returns
    -------
    DNF
        A formula that is true at the same points.

    Raises
    ------
    ParameterError
        If the expression is not Boolean, or has a symbol that ``variables`` lacks.
    LimitError
        If it is nested too deeply.

    Examples
    --------
    >>> import sympy
    >>> a, b, c = sympy.symbols("a b c")
    >>> print(from_sympy(a & (b | ~c)))
    a & b | a & ~c
    """
    import sympy as sp

    if isinstance(expression, bool):
        expression = sp.true if expression else sp.false
    if not isinstance(expression, sp.Basic):
        raise ParameterError(
            f"give a sympy Boolean expression, not {reprlib.repr(expression)}; "
            "dnflearn.parse_formula reads text"
        )
    try:
        root = _translated(expression)
        used = validation.variable_names(
            (str(symbol.name) for symbol in expression.free_symbols), len(expression.free_symbols)
        )
        n, names = _variables(used or (), variables)
        place = {name: i for i, name in enumerate(names or (f"x{i}" for i in range(n)))}
        if missing := sorted(set(used or ()) - set(place)):
            raise ParameterError(f"the symbol {missing[0]!r} is not among `variables`; add it")
        return DNF(n, expand(root, True, place, Work()), names)
    except RecursionError:
        raise LimitError("the expression is nested past Python's limit; flatten it") from None


def _variables(
    used: Sequence[str], given: int | Iterable[str] | None
) -> tuple[int, tuple[str, ...] | None]:
    if isinstance(given, Iterable):
        names = given if isinstance(given, str) else tuple(given)
        return len(names), validation.variable_names(names, len(names))
    if given is not None:
        return validation.variable_count(given), None
    if all(re.fullmatch(r"x(0|[1-9][0-9]{0,5})", name) for name in used):
        return 1 + max((int(name[1:]) for name in used), default=0), None
    return len(used), tuple(sorted(used, key=_natural))


def _natural(name: str) -> tuple[str, str]:
    return re.sub(r"[0-9]+", lambda number: number[0].zfill(20), name), name


def _translated(root: sp.Basic) -> Node:
    import sympy as sp

    kinds = {sp.And: "and", sp.Or: "or", sp.Xor: "xor", sp.Not: "not"}

    @cache
    def translate(expression: sp.Basic) -> Node:
        if isinstance(expression, sp.Symbol):
            return Node("name", [], expression.name)
        if expression in (sp.true, sp.false):
            return Node("and" if expression == sp.true else "or", [])
        if not isinstance(expression, (*kinds, sp.ITE, sp.Implies, sp.Equivalent)):
            raise ParameterError(
                f"the expression holds {reprlib.repr(expression)}; use only symbols, true, false, "
                "And, Or, Not, Xor, Implies, Equivalent and ITE"
            )
        on = [translate(part) for part in expression.args]
        off = [Node("not", [part]) for part in on]
        if isinstance(expression, sp.Implies):
            return Node("or", [off[0], on[1]])
        if isinstance(expression, sp.ITE):
            return Node("or", [Node("and", on[:2]), Node("and", [off[0], on[2]])])
        if isinstance(expression, sp.Equivalent):
            return Node("or", [Node("and", on), Node("and", off)])
        return Node(next(kinds[kind] for kind in kinds if isinstance(expression, kind)), on)

    return translate(root)

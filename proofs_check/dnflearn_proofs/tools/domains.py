"""Showing that a symbolic proof is about something: a point where its premises hold."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping
from fractions import Fraction
from random import Random

import sympy as sp

# Small values of each kind that a symbol may be assumed to have. Finding no point fails a proof,
# so neither constant can make a false one pass.
_VALUES = [sp.Rational(Fraction(text)) for text in ("1", "2", "3", "7", "1/2", "1/9", "0", "-1")]
_TRIES = 200


def divisors(terms: Collection[sp.Expr]) -> Iterator[sp.Expr]:
    """Yield all that must not be 0 for the terms to be defined, innermost first.

    >>> x = sp.Symbol("x")
    >>> list(divisors([sp.log(x + 1) / 2, 1 / (1 + 1 / x)]))
    [x + 1, x, 1 + 1/x]
    """
    for term in terms:
        yield from divisors(term.args)
        if isinstance(term, sp.log) or (
            isinstance(term, sp.Pow) and not term.args[1].is_nonnegative
        ):
            yield term.args[0]


def has_point(
    terms: Collection[sp.Expr],
    given: Collection[sp.Expr] = (),
    example: Mapping[sp.Symbol, sp.Expr | Fraction | int] | None = None,
) -> bool:
    """Look for values at which the terms are defined and each ``given`` term is non-negative.

    The ``example`` fixes some of the values. All must meet their symbols' assumptions.

    >>> x = sp.Symbol("x", real=True)
    >>> has_point([1 / x], [x - 2]), has_point([1 / x], [x, -x])
    (True, False)
    """
    nonzero = set(divisors([*terms, *given]))
    symbols = sorted({s for term in (*nonzero, *given) for s in term.free_symbols}, key=str)
    fixed = {symbol: [sp.sympify(value)] for symbol, value in (example or {}).items()}
    choices = {s: [v for v in fixed.get(s, _VALUES) if _suits(v, s)] for s in symbols}
    rng = Random(0)
    for turn in range(_TRIES if all(choices.values()) else 0):
        point = {s: rng.choice(values) if turn else values[0] for s, values in choices.items()}
        if all(term.xreplace(point).is_nonzero for term in nonzero) and all(
            term.xreplace(point).is_nonnegative for term in given
        ):
            return True
    return False


def _suits(value: sp.Expr, symbol: sp.Symbol) -> bool:
    return all(getattr(value, f"is_{fact}") == true for fact, true in symbol.assumptions0.items())

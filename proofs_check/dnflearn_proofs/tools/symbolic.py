"""Proofs for all values of the symbols: identities, and certificates of non-negativity.

A symbol's range is its assumption, ``positive=True`` or ``nonnegative=True``. Write any other
range through such symbols: ``1 / (1 + u)`` with u positive is every number between 0 and 1.

Anything follows from 0/0 or from premises that contradict each other, so each proof must also
have a point at which its terms are defined and its premises hold.
"""

from __future__ import annotations

from collections.abc import Collection, Mapping
from fractions import Fraction
from typing import TypeAlias

import sympy as sp

from dnflearn_proofs.ledger import Run
from dnflearn_proofs.tools.domains import divisors, has_point

Term: TypeAlias = sp.Expr | Fraction | int


def expression(term: Term) -> sp.Expr:
    """Return a term as an expression, refusing floats and undefined values."""
    result = sp.sympify(term, strict=True)
    if result.has(sp.Float, sp.nan, sp.zoo, sp.oo, -sp.oo):
        raise TypeError(f"{result} is not exact and finite; write it with Rational")
    return result


def is_zero(term: Term) -> bool:
    """Say whether algebra reduces the term to zero. Cheap rewritings are tried first."""
    rest = sp.expand(expression(term))
    return rest == 0 or sp.expand(sp.numer(sp.together(rest))) == 0 or sp.simplify(rest) == 0


def is_evidently_nonnegative(term: sp.Expr, given: Collection[sp.Expr] = ()) -> bool:
    """Say whether the term's form alone shows that it is non-negative wherever it is defined.

    It must be built by sums, products, quotients and powers from non-negative rationals and
    symbols, even powers, absolute values and exponentials of reals, logarithms of 1 plus such a
    term, and the ``given`` terms. Nothing is evaluated numerically.

    >>> x = sp.Symbol("x", real=True)
    >>> is_evidently_nonnegative((x - 1) ** 2 + 3), is_evidently_nonnegative(x**2 - 2 * x + 4)
    (True, False)
    """
    if term in given:
        return True
    if isinstance(term, sp.Rational | sp.Symbol):
        return term.is_nonnegative is True
    if isinstance(term, sp.Add | sp.Mul):
        return all(is_evidently_nonnegative(part, given) for part in term.args)
    if isinstance(term, sp.Pow):
        base, power = term.args
        if power.is_even and _is_real(base):
            return True
        return _is_real(power) and is_evidently_nonnegative(base, given)
    if isinstance(term, sp.exp):
        return _is_real(term.args[0])
    if isinstance(term, sp.log):
        return is_evidently_nonnegative(sp.factor(term.args[0] - 1), given)
    return isinstance(term, sp.Abs) or term == sp.E


def _is_real(term: sp.Expr) -> bool:
    if isinstance(term, sp.Add | sp.Mul):
        return all(map(_is_real, term.args))
    if isinstance(term, sp.Pow) and term.args[1].is_integer:
        return _is_real(term.args[0])
    return term.is_real is True


def identity(run: Run, left: Term, right: Term, what: str) -> None:
    """State, as one case, that two terms are equal wherever both are defined.

    >>> x, run = sp.Symbol("x"), Run()
    >>> identity(run, (x + 1) ** 2, x**2 + 2 * x + 1, "the square of a sum")
    >>> run.cases
    1
    """
    sides = expression(left), expression(right)
    difference = sides[0] - sides[1]
    if not has_point(sides):
        run.case(False, f"{what}: no point was found at which both sides are defined")
    run.case(is_zero(difference), lambda: f"{what}: the sides differ by {_brief(difference)}")


def nonnegative(
    run: Run,
    term: Term,
    what: str,
    certificate: Term | None = None,
    given: Collection[sp.Expr] = (),
    example: Mapping[sp.Symbol, Term] | None = None,
) -> None:
    """State, as one case, that a term is at least 0 for all values of its symbols.

    The certificate must equal the term and be `is_evidently_nonnegative`; without one, the
    term's factorisation is used. ``given`` lists premises, each assumed to be non-negative. If a
    few small values do not satisfy them, give values that do as the ``example``. No divisor may
    vanish anywhere, since a proof that divides by it says nothing there.

    >>> x = sp.Symbol("x", real=True)
    >>> nonnegative(Run(), x**2 - 2 * x + 4, "a parabola", certificate=(x - 1) ** 2 + 3)
    """
    value = expression(term)
    form = sp.factor(value) if certificate is None else expression(certificate)
    for divisor in divisors([value, form]):
        if not (divisor.is_nonzero or sp.factor(divisor).is_nonzero):
            run.case(False, f"{what}: the divisor {_brief(divisor)} may be 0")
    if not has_point([value, form], given, example):
        run.case(False, f"{what}: no point was found that satisfies the premises")
    if not is_zero(value - form):
        run.case(False, f"{what}: the certificate is off by {_brief(value - form)}")
    run.case(
        is_evidently_nonnegative(form, given),
        lambda: f"{what}: {_brief(form)} is not a non-negative form",
    )


def _brief(term: sp.Expr) -> str:
    text = str(sp.factor(term) if sp.count_ops(term) < 100 else term)
    return text if len(text) <= 120 else f"{text[:117]}..."

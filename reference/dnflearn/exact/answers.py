"""Exact answers about a known function, at any n, without its truth table.

Each function takes a DNF, a decision tree, a truth table, a vote of parities or a sparse
polynomial. One that needs more than ``max_work`` steps raises `LimitError`.
"""

from __future__ import annotations

from collections.abc import Iterable
from fractions import Fraction
from typing import Literal, TypeAlias

from dnflearn.base import validation
from dnflearn.base.errors import ParameterError
from dnflearn.base.types import Frequency, Number
from dnflearn.counting.subjects import Boolean, Polynomial
from dnflearn.counting.work import MAX_COUNT_WORK, MAX_WORK, Work
from dnflearn.functions.composite import lift
from dnflearn.functions.function import BooleanFunction
from dnflearn.functions.naming import places
from dnflearn.functions.polynomial import SparsePolynomial
from dnflearn.functions.threshold import ParityThreshold

Known: TypeAlias = "BooleanFunction | SparsePolynomial[float] | SparsePolynomial[Fraction]"

View: TypeAlias = Literal["sign", "zero_one"]
"""The numbers that stand for false and true: +1 and -1, or 0 and 1."""


def coefficient(
    f: Known, frequency: Iterable[int], *, view: View = "sign", max_work: int = MAX_WORK
) -> Fraction:
    """Return the expectation of f times the character of a frequency.

    Parameters
    ----------
    f
        A known function, such as a formula, tree, table or polynomial. A black box will not do.
    frequency
        The variables of the parity.
    view
        How truth values count: ``"sign"`` is +1 for false and -1 for true, and ``"zero_one"`` is 0
        and 1.
    max_work
        The most work to spend, in steps of the counting method.

    Returns
    -------
    Fraction
        The exact Fourier coefficient.

    Raises
    ------
    ParameterError
        If a function is not a known one, or another argument is out of range.
    LimitError
        If the answer needs more than ``max_work``.

    Examples
    --------
    >>> from dnflearn import DNF
    >>> f = DNF(1000, [{0: 1, 999: 1}])
    >>> coefficient(f, (0, 999)), coefficient(f, (0, 999), view="zero_one")
    (Fraction(-1, 2), Fraction(1, 4))
    """
    subject = _subject(f, Work(max_work), view)
    key = validation.frequency(frequency, f.n)
    return _in_view(key, subject.coefficient(key), view)


def spectrum(
    f: Known, at_least: Number = 0, *, view: View = "sign", max_work: int = MAX_WORK
) -> dict[Frequency, Fraction]:
    """Return every non-zero coefficient of magnitude ``at_least`` or more, lower degrees first.

    Parameters
    ----------
    f
        A known function, such as a formula, tree, table or polynomial. A black box will not do.
    at_least
        The least magnitude to list.
    view
        How truth values count: ``"sign"`` is +1 for false and -1 for true, and ``"zero_one"`` is 0
        and 1.
    max_work
        The most work to spend, in steps of the counting method.

    Returns
    -------
    dict[Frequency, Fraction]
        The exact coefficient of each frequency listed.

    Raises
    ------
    ParameterError
        If a function is not a known one, or another argument is out of range.
    LimitError
        If the answer needs more than ``max_work``.

    Examples
    --------
    >>> from dnflearn import DNF
    >>> spectrum(DNF(1000, [{0: 1, 1: 1, 2: 1}, {999: 1}]), at_least=0.5)
    {(999,): Fraction(7, 8)}
    """
    subject, least = _subject(f, Work(max_work), view), _threshold(at_least)
    found = subject.heavy(least if view == "sign" else 2 * least)
    mean = _in_view((), subject.coefficient(()), view)
    keys = sorted(found, key=lambda key: (len(key), key))
    rest = {key: _in_view(key, found[key], view) for key in keys}
    return {(): mean, **rest} if mean and abs(mean) >= least else rest


def probability(f: Known, *, max_work: int = MAX_COUNT_WORK) -> Fraction:
    """Return the probability of true. A polynomial must take only the values +1 and -1.

    Parameters
    ----------
    f
        A known function, such as a formula, tree, table or polynomial. A black box will not do.
    max_work
        The most work to spend, in steps of the counting method.

    Returns
    -------
    Fraction
        The exact share of all points at which it is true.

    Raises
    ------
    ParameterError
        If a function is not a known one, or another argument is out of range.
    LimitError
        If the answer needs more than ``max_work``.

    Examples
    --------
    >>> from dnflearn import DNF
    >>> probability(DNF(1000, [{0: 1, 1: 1}, {999: 0}]))
    Fraction(5, 8)
    """
    subject = _subject(f, Work(max_work))
    if isinstance(subject, Polynomial):
        subject.require_boolean()
    return (1 - subject.coefficient(())) / 2


def distance(f: Known, g: Known, *, max_work: int = MAX_COUNT_WORK) -> Fraction:
    """Return the probability that two functions differ at a uniform point.

    If both name their variables, these are matched by name, and one may have more than the other.
    A polynomial that is compared with a Boolean function must take only the values +1 and -1.

    Parameters
    ----------
    f, g
        Known functions, such as formulas, trees or tables.
    max_work
        The most work to spend, in steps of the counting method.

    Returns
    -------
    Fraction
        The exact share of all points at which they differ.

    Raises
    ------
    ParameterError
        If a function is not a known one, or another argument is out of range.
    LimitError
        If the answer needs more than ``max_work``.

    Examples
    --------
    >>> from dnflearn import DNF
    >>> distance(DNF(1000, [{0: 1}]), DNF(1000, [{0: 1, 999: 1}]))
    Fraction(1, 4)
    """
    work = Work(max_work)
    f, g = _aligned(*sorted((_checked(f), _checked(g)), key=lambda h: h.n))
    if isinstance(f, BooleanFunction) and isinstance(g, BooleanFunction):
        variables = f.mentioned() | g.mentioned()
        return Boolean(f, variables, work).distance(Boolean(g, variables, work))
    a, b = (_subject(h, work) for h in ((g, f) if isinstance(f, BooleanFunction) else (f, g)))
    assert isinstance(a, Polynomial)
    if isinstance(b, Polynomial) and not (a.is_boolean and b.is_boolean):
        return _real_distance(a, b, f.n, work)
    a.require_boolean()
    return (1 - sum(c * b.coefficient(key) for key, c in a.coefficients.items())) / Fraction(2)


def counterexample(
    f: BooleanFunction, g: BooleanFunction, *, max_work: int = MAX_COUNT_WORK
) -> list[int] | None:
    """Return a point at which two Boolean functions differ, or None if they are equal.

    Parameters
    ----------
    f, g
        The functions. Their variables are matched as in `distance`.
    max_work
        The most steps to take.

    Returns
    -------
    list of int or None
        A bit for each variable of f, or of g if it has more.

    Raises
    ------
    LimitError
        If the answer is out of reach.

    Examples
    --------
    >>> from dnflearn import DNF
    >>> counterexample(DNF(3, [{0: 1}]), DNF(3, [{0: 1, 2: 0}]))
    [1, 0, 1]
    """
    a, b = _aligned(*sorted((_checked(g), _checked(f)), key=lambda h: h.n))
    if not (isinstance(a, BooleanFunction) and isinstance(b, BooleanFunction)):
        raise ParameterError("give Boolean functions; for a polynomial, ParityThreshold.sign_of(p)")
    variables, work = a.mentioned() | b.mentioned(), Work(max_work)
    ones = Boolean(a, variables, work).difference(Boolean(b, variables, work))
    return None if ones is None else [int(i in ones) for i in range(b.n)]


def influences(f: Known, *, max_work: int = MAX_WORK) -> list[Fraction]:
    """Return, for each variable, the probability that flipping it changes f.

    That is the weight of the frequencies that hold it, which is what a polynomial gets.

    Parameters
    ----------
    f
        A known function, such as a formula, tree, table or polynomial. A black box will not do.
    max_work
        The most work to spend, in steps of the counting method.

    Returns
    -------
    list[Fraction]
        The n exact influences.

    Raises
    ------
    ParameterError
        If a function is not a known one, or another argument is out of range.
    LimitError
        If the answer needs more than ``max_work``.

    Examples
    --------
    >>> from dnflearn import DNF
    >>> influences(DNF(3, [{0: 1, 2: 0}]))
    [Fraction(1, 2), Fraction(0, 1), Fraction(1, 2)]
    """
    found, zero = _subject(f, Work(max_work)).influences(), Fraction(0)
    return [found.get(i, zero) for i in range(f.n)]


def weight_by_degree(f: Known, *, view: View = "sign", max_work: int = MAX_WORK) -> list[Fraction]:
    """Return the sum of the squared coefficients of each degree from 0 to n.

    Parameters
    ----------
    f
        A known function, such as a formula, tree, table or polynomial. A black box will not do.
    view
        How truth values count: ``"sign"`` is +1 for false and -1 for true, and ``"zero_one"`` is 0
        and 1.
    max_work
        The most work to spend, in steps of the counting method.

    Returns
    -------
    list[Fraction]
        The n + 1 exact weights.

    Raises
    ------
    ParameterError
        If a function is not a known one, or another argument is out of range.
    LimitError
        If the answer needs more than ``max_work``.

    Examples
    --------
    >>> from dnflearn import DNF
    >>> weight_by_degree(DNF(2, [{0: 1, 1: 1}]))
    [Fraction(1, 4), Fraction(1, 2), Fraction(1, 4)]
    """
    subject = _subject(f, Work(max_work), view)
    weights = subject.weight_by_degree()
    if view == "zero_one":
        mean = _in_view((), subject.coefficient(()), view)
        weights = [mean**2, *(weight / 4 for weight in weights[1:])]
    return weights + [Fraction(0)] * (f.n + 1 - len(weights))


def _checked(f: Known) -> Known:
    if not isinstance(f, BooleanFunction | SparsePolynomial):
        raise ParameterError(
            "an exact answer needs a DNF, DecisionTree, TruthTable, ParityThreshold or "
            f"SparsePolynomial, not {type(f).__name__}; choose one output of a circuit, "
            "and for a black box call heavy_coefficients or learn"
        )
    return f


def _aligned(f: Known, g: Known) -> tuple[Known, Known]:
    """Return two functions over the variables of the second, which has no fewer."""
    variables = places(f, g)
    if variables is None:
        if f.n != g.n:
            raise ParameterError(
                f"the functions have {f.n:,} and {g.n:,} variables; give both the same n"
            )
        return f, g
    if isinstance(f, BooleanFunction):
        return lift(f, variables, g.n, g.names), g
    moved = {tuple(variables[i] for i in key): Fraction(c) for key, c in f.coefficients.items()}
    return SparsePolynomial(g.n, moved, g.names), g


def _subject(f: Known, work: Work, view: View = "sign") -> Boolean | Polynomial:
    if view not in ("sign", "zero_one"):
        raise ParameterError(f"view is {view!r}; give 'sign' or 'zero_one'")
    f = _checked(f)
    if isinstance(f, BooleanFunction):
        return Boolean(f, f.mentioned(), work)
    polynomial = Polynomial(f.coefficients, work)
    if view == "zero_one":
        polynomial.require_boolean()
    return polynomial


def _in_view(frequency: Frequency, value: Fraction, view: View) -> Fraction:
    return value if view == "sign" else ((not frequency) - value) / 2


def _threshold(at_least: Number) -> Fraction:
    """Read a float as its decimal or its binary value, whichever drops less."""
    least = validation.rational("at_least", at_least)
    if least < 0:
        raise ParameterError(f"at_least is {at_least}; give a magnitude, 0 or more")
    return min(least, Fraction(at_least)) if isinstance(at_least, float) else least


def _real_distance(a: Polynomial, b: Polynomial, n: int, work: Work) -> Fraction:
    """Return the probability that a - b is negative plus the probability that b - a is."""
    total, keys = Fraction(0), {*a.coefficients, *b.coefficients}
    for p, q in ((a, b), (b, a)):
        gap = SparsePolynomial(n, {key: p.coefficient(key) - q.coefficient(key) for key in keys})
        total += (1 - _subject(ParityThreshold.sign_of(gap), work).coefficient(())) / 2
    return total

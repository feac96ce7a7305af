"""The papers' sample sizes, costs and lower bounds for one problem, side by side."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import partial
from typing import NamedTuple, TypeAlias

from dnflearn.base import validation
from dnflearn.base.errors import LimitError, ParameterError
from dnflearn.base.types import Number
from dnflearn.learners.attributes import search_queries
from dnflearn.learners.estimation import Estimation
from dnflearn.learners.from_spectrum import accuracy
from dnflearn.learners.lower_bounds import code_size, theorem6, theorem8
from dnflearn.learners.sieve import Booster, SievePlan
from dnflearn.learners.weak_parity import Figure1Parity, Figure3Parity, Figure5Parity
from dnflearn.papers.parameters import (
    PAPER_CONSTANTS,
    Figure1,
    Figure2,
    Figure3,
    Figure4,
    Figure5,
    KushilevitzMansour,
)
from dnflearn.papers.parameters.base import relative
from dnflearn.papers.sample_sizes import chebyshev_size, hoeffding_size, lemma10_bound

MAX_TERMS = 10**12  # Far past any real problem; it keeps the exact arithmetic quick.
LEAST_PARAMETER = Fraction(1, 10**100)  # The same, for epsilon, theta and delta.
_LISTED_BITS = 4096  # A larger size is shown as its logarithm: Python limits an int's digits.

_Costs: TypeAlias = Figure1 | Figure2 | Figure3 | Figure4 | Figure5 | KushilevitzMansour


class Bound(NamedTuple):
    """A row of the comparison. ``value`` is a quantity other than queries, which ``note`` names.

    Attributes
    ----------
    group, name
        The heading under which it stands, and what it is a bound for.
    note
        What the row means.
    queries, random_bits
        What the algorithm spends, or None where that does not apply.
    value
        The other quantity, if there is one.

    Examples
    --------
    >>> compare_bounds(8, 4, 0.01, 0.5, 0.1)[0].name
    'Lemma 1'
    """

    group: str
    name: str
    note: str
    queries: int | None = None
    random_bits: int | None = None
    value: int | Fraction | None = None


def compare_bounds(
    n: int, s: int, epsilon: Number, theta: Number, delta: Number, r: int | None = None
) -> list[Bound]:
    """Return every bound for an s-term DNF over n variables, of which ``r``, or all, are relevant.

    Parameters
    ----------
    n
        The number of variables.
    s
        The most terms that the target has.
    epsilon
        The share of all points on which the hypothesis may be wrong.
    theta
        The magnitude from which a Fourier coefficient counts as heavy.
    delta
        The chance of failure that is allowed, between 0 and 1.
    r
        The number of variables that matter.

    Returns
    -------
    list[Bound]
        A row for each sample size, algorithm and lower bound.

    Raises
    ------
    ParameterError
        If an argument is of the wrong kind or out of range.

    Examples
    --------
    >>> rows = {row.name: row.queries for row in compare_bounds(8, 4, 0.01, 0.5, 0.1)}
    >>> rows["Figure 1"], rows["Figure 3"], rows["Theorem 8"]
    (2048, 29952, 11)
    """
    n = validation.variable_count(n)
    s = validation.integer("s, the number of terms,", s, 1, MAX_TERMS)
    r = n if r is None else validation.integer("r, the number of relevant variables,", r, 1, n)
    epsilon, theta = validation.probability("epsilon", epsilon), relative(theta, 1)
    delta = validation.probability("delta", delta)
    if min(epsilon, theta, delta) < LEAST_PARAMETER:
        raise ParameterError("epsilon, theta or delta is too small; give values of at least 1e-100")
    return [
        *_samples(theta, delta),
        *_figures(n, theta, delta),
        *_weak_parity(n, theta, delta),
        *_learners(n, r, s, epsilon, delta),
        *_lower(r, s, epsilon, delta),
    ]


def _samples(theta: Fraction, delta: Fraction) -> Iterator[Bound]:
    group, m = "one coefficient to within theta", chebyshev_size(theta, delta)
    yield Bound(group, "Lemma 1", "Hoeffding: independent points", hoeffding_size(theta, delta))
    yield Bound(group, "Lemma 2", "Chebyshev: pairwise independent points", m)
    chance = min(lemma10_bound(m, theta, 1 - theta**2, Fraction(1, 4 * m)), Fraction(1))
    note = "1/(4m)-dependent points; wrong sign at most"
    yield Bound(group, "Lemma 10", note, m, value=chance)


def _figures(n: int, theta: Fraction, delta: Fraction) -> Iterator[Bound]:
    group, levin = "one run at theta", Figure1.at(n, theta)
    candidates = min(1 << n, 2 << levin.k)
    half, every = "lists a heavy one half the time", "lists all heavy ones"
    figure4 = partial(Figure4.at, n, theta, delta)
    runs: list[tuple[str, str, Callable[[], _Costs]]] = [
        ("Figure 1", half, lambda: levin),
        ("Figure 2", "tests Figure 1's list", lambda: Figure2.at(n, theta, delta, candidates)),
        ("Figure 3", "lists a heavy one a quarter of the time", lambda: Figure3.at(n, theta)),
        ("Figure 4", f"{every}; cheapest constants", figure4),
        ("Figure 4 as in 4.4", "the paper's constants", partial(figure4, 1, PAPER_CONSTANTS)),
        ("Figure 5", half, lambda: Figure5.at(n, theta)),
        ("Kushilevitz-Mansour", every, lambda: KushilevitzMansour.at(n, theta, delta)),
    ]
    for name, note, size in runs:
        try:
            costs = size()
            yield Bound(group, name, note, costs.queries, costs.random_bits)
        except LimitError as error:
            yield Bound(group, name, str(error))


def _weak_parity(n: int, theta: Fraction, delta: Fraction) -> Iterator[Bound]:
    for number, parity in (1, Figure1Parity()), (3, Figure3Parity()), (5, Figure5Parity()):
        row = partial(Bound, "weak parity at theta", f"Figures {number} and 2")
        try:
            yield row("repeated, then tested", parity.queries(n, theta, delta))
        except LimitError as error:
            yield row(str(error))


def _learners(n: int, r: int, s: int, epsilon: Fraction, delta: Fraction) -> Iterator[Bound]:
    group = "learning, at most"
    boosters: dict[str, Booster] = {"Sieve, by majority": "majority", "Sieve, by B_Comb": "comb"}
    for name, booster in boosters.items():
        plan = SievePlan.at(n, s, epsilon, delta, Figure3Parity(), booster)
        note = "Figure 3 on fresh samples; stages"
        yield Bound(group, name, note, plan.most_queries, value=plan.stages)
    search = Estimation.at(n, accuracy(s, epsilon), delta / 2)
    yield Bound(
        group, "From the spectrum", "Feldman: one search by Figure 3", search.search_queries
    )
    note = "finds the relevant variables"
    yield Bound(group, "Section 5.4", note, search_queries(n, r, epsilon, delta))


def _lower(r: int, s: int, epsilon: Fraction, delta: Fraction) -> Iterator[Bound]:
    group, t = "learning, at least", min(s.bit_length(), r) - 1
    try:
        size = code_size(2 * (r - t) + 2, 1 << t, 4 * epsilon) if 4 * epsilon < 1 else 1
    except LimitError:
        yield Bound(group, "Lemma 7", "the hard family's size is too long to compute")
        yield Bound(group, "Theorem 6", "for that family; see Theorem 8")
    else:
        if size >> _LISTED_BITS:
            yield Bound(
                group, "Lemma 7", "log2 of the hard family's size", value=size.bit_length() - 1
            )
        else:
            yield Bound(group, "Lemma 7", "formulas in the hard family", value=size)
        yield Bound(group, "Theorem 6", "for that family", theorem6(size, delta))
    queries = theorem8(r, s, epsilon, delta)
    note = "for the hardest family of at most s terms" if queries else "says nothing here"
    yield Bound(group, "Theorem 8", note, queries)

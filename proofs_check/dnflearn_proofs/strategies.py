"""Hypothesis strategies for Boolean functions and their spectra.

Wherever ``n`` is asked for, give a number of variables or a strategy for one. Examples shrink
towards fewer variables, fewer and shorter parts, low variables, positive literals and false.
"""

from __future__ import annotations

from fractions import Fraction
from typing import TypeAlias

import numpy as np
from hypothesis import strategies as st

from dnflearn.base import validation
from dnflearn.base.points import from_integers, to_frequency, unpack
from dnflearn.base.types import Bits, Frequency
from dnflearn.functions.dnf import DNF
from dnflearn.functions.function import BooleanFunction
from dnflearn.functions.polynomial import SparsePolynomial
from dnflearn.functions.table import TruthTable
from dnflearn.functions.tree import DecisionTree, Node
from dnflearn_proofs.noisy_parity import MAX_SELECTORS, NoisyParity

Size: TypeAlias = "int | st.SearchStrategy[int]"

MAX_TABLE_VARIABLES = 12
_FEW = st.integers(1, 6)


def _draw_size(draw: st.DrawFn, n: Size) -> int:
    return validation.variable_count(draw(n) if isinstance(n, st.SearchStrategy) else n)


def _bits(count: int) -> st.SearchStrategy[int]:
    """Integers of ``count`` evenly drawn bits; `st.integers` would leave the high ones at 0."""
    octets = st.binary(min_size=(count + 7) // 8, max_size=(count + 7) // 8)
    return octets.map(lambda data: int.from_bytes(data, "big") & ((1 << count) - 1))


def _terms(n: int, max_width: int) -> st.SearchStrategy[dict[int, int]]:
    """Terms, of which few are empty, since one empty term makes a whole formula true."""
    variables, values = st.integers(0, n - 1), st.sampled_from([1, 0])
    return st.dictionaries(variables, values, min_size=min(1, max_width), max_size=max_width)


def frequencies(n: int, max_degree: int | None = None) -> st.SearchStrategy[Frequency]:
    """Sorted tuples of variables, both short and, unless the degree is limited, long.

    Parameters
    ----------
    n
        The number of variables.
    max_degree
        The most variables in a frequency, or None for any number.

    Examples
    --------
    >>> from random import Random
    >>> from hypothesis import find
    >>> find(frequencies(5), lambda frequency: len(frequency) == 2, random=Random(0))
    (0, 1)
    """
    n = validation.variable_count(n)
    short = st.sets(st.integers(0, n - 1), max_size=max_degree).map(lambda s: tuple(sorted(s)))
    return short if max_degree is not None else short | _bits(n).map(to_frequency)


def batches(n: int, max_rows: int = 8) -> st.SearchStrategy[Bits]:
    """Arrays of shape ``(m, n)`` holding zeros and ones, with ``m`` from 0 to ``max_rows``.

    Parameters
    ----------
    n
        The number of variables.
    max_rows
        The most rows.

    Examples
    --------
    >>> from random import Random
    >>> from hypothesis import find
    >>> find(batches(5), lambda X: len(X) == 2, random=Random(0)).shape
    (2, 5)
    """
    n = validation.variable_count(n)
    rows = st.lists(_bits(n), max_size=max_rows)
    return rows.map(lambda points: unpack(from_integers(points, n), n))


@st.composite
def truth_tables(draw: st.DrawFn, n: Size = _FEW) -> TruthTable:
    """Arbitrary Boolean functions of up to 12 variables.

    Parameters
    ----------
    n
        The number of variables, or a strategy for it. By default, from 1 to 6.

    Examples
    --------
    >>> from random import Random
    >>> from hypothesis import find
    >>> find(truth_tables(n=3), lambda f: True, random=Random(0)).n
    3
    """
    size = 1 << validation.integer("n", _draw_size(draw, n), 1, MAX_TABLE_VARIABLES)
    table = draw(_bits(size))
    return TruthTable(np.array([table >> i & 1 for i in range(size)]))


@st.composite
def dnfs(draw: st.DrawFn, n: Size = _FEW, max_terms: int = 5, max_width: int = 4) -> DNF:
    """DNF formulas, with repeated and redundant terms, and now and then an empty one.

    Parameters
    ----------
    n
        The number of variables, or a strategy for it. By default, from 1 to 6.
    max_terms, max_width
        The most terms, and the most literals in each.

    Examples
    --------
    >>> from random import Random
    >>> from hypothesis import find
    >>> find(dnfs(n=3), lambda f: True, random=Random(0)).n
    3
    """
    n = _draw_size(draw, n)
    terms = draw(st.lists(_terms(n, max_width), max_size=max_terms))
    if terms and draw(st.integers(0, 19)) == 13:
        terms[-1] = {}
    return DNF(n, terms)


@st.composite
def disjoint_dnfs(draw: st.DrawFn, n: Size = _FEW, max_terms: int = 5, max_width: int = 4) -> DNF:
    """DNF formulas of which no two terms overlap, including those that no tree's paths give.

    Parameters
    ----------
    n
        The number of variables, or a strategy for it. By default, from 1 to 6.
    max_terms, max_width
        The most terms, and the most literals in each.

    Examples
    --------
    >>> from random import Random
    >>> from hypothesis import find
    >>> find(disjoint_dnfs(n=3), lambda f: True, random=Random(0)).n
    3
    """
    n = _draw_size(draw, n)
    kept: list[dict[int, int]] = []
    for term in draw(st.lists(_terms(n, max_width), max_size=max_terms)):
        for other in kept:
            if not _clash(term, other) and (free := sorted(other.keys() - term.keys())):
                variable = draw(st.sampled_from(free))
                term[variable] = 1 - other[variable]
        if len(term) <= max_width and all(_clash(term, other) for other in kept):
            kept.append(term)
    return DNF(n, kept)


def _clash(term: dict[int, int], other: dict[int, int]) -> bool:
    return any(other.get(variable, value) != value for variable, value in term.items())


@st.composite
def _nodes(draw: st.DrawFn, n: int, depth: int, used: frozenset[int]) -> Node:
    if len(used) >= min(n, depth) or draw(st.integers(0, 3)) == 0:
        return draw(st.booleans())
    variable = draw(st.integers(0, n - 1))
    while variable in used:
        variable = (variable + 1) % n
    subtrees = _nodes(n, depth, used | {variable})
    return variable, draw(subtrees), draw(subtrees)


@st.composite
def decision_trees(draw: st.DrawFn, n: Size = _FEW, max_depth: int = 4) -> DecisionTree:
    """Decision trees that read no variable twice on a path.

    Parameters
    ----------
    n
        The number of variables, or a strategy for it. By default, from 1 to 6.
    max_depth
        The most variables on a path.

    Examples
    --------
    >>> from random import Random
    >>> from hypothesis import find
    >>> find(decision_trees(n=3), lambda f: True, random=Random(0)).n
    3
    """
    n = _draw_size(draw, n)
    return DecisionTree(n, draw(_nodes(n, max_depth, frozenset())))


@st.composite
def sparse_spectra(
    draw: st.DrawFn,
    n: Size = _FEW,
    max_size: int = 5,
    max_degree: int | None = None,
    denominator: int = 16,
) -> SparsePolynomial[Fraction]:
    """Real polynomials whose coefficients are multiples of ``1 / denominator`` in [-1, 1].

    With a power of two as the denominator, their values are exact as floats.

    Parameters
    ----------
    n
        The number of variables, or a strategy for it. By default, from 1 to 6.
    max_size
        The most coefficients.
    max_degree
        The most variables in a frequency, or None for any number.
    denominator
        The coefficients are multiples of one over this.

    Examples
    --------
    >>> from random import Random
    >>> from hypothesis import find
    >>> find(sparse_spectra(n=3), lambda f: True, random=Random(0)).n
    3
    """
    n = _draw_size(draw, n)
    steps = st.integers(0, validation.integer("denominator", denominator, 1) - 1)
    values = st.builds(
        lambda step, sign: sign * (1 - Fraction(step, denominator)), steps, st.sampled_from([1, -1])
    )
    keys = frequencies(n, max_degree)
    return SparsePolynomial(n, draw(st.dictionaries(keys, values, max_size=max_size)))


@st.composite
def noisy_parities(
    draw: st.DrawFn, n: Size = _FEW, max_noise: float | Fraction = 0.25, max_selectors: int = 6
) -> NoisyParity:
    """Parities of any degree with at most a share ``max_noise`` of their values flipped.

    Parameters
    ----------
    n
        The number of variables, or a strategy for it. By default, from 1 to 6.
    max_noise
        The largest share of values that are flipped.
    max_selectors
        The most parities that choose the flipped points.

    Examples
    --------
    >>> from random import Random
    >>> from hypothesis import find
    >>> find(noisy_parities(n=3), lambda f: True, random=Random(0)).n
    3
    """
    n = _draw_size(draw, n)
    most = min(n, validation.integer("max_selectors", max_selectors, 0, MAX_SELECTORS))
    frequency = draw(frequencies(n))
    # Distinct highest variables make the selectors independent, so each index is equally likely.
    tops = draw(st.lists(st.integers(0, n - 1), max_size=most, unique=True))
    selectors = [(*draw(frequencies(top)), top) if top else (0,) for top in tops]
    entries = 1 << len(selectors)
    allowed = int(validation.rational("max_noise", max_noise) * entries)
    flipped = draw(st.sets(st.integers(0, entries - 1), max_size=allowed))
    return NoisyParity(n, frequency, selectors, sum(1 << index for index in flipped))


@st.composite
def boolean_functions(draw: st.DrawFn, n: Size = _FEW) -> BooleanFunction:
    """Formulas, trees, noisy parities and, up to 12 variables, arbitrary truth tables.

    Parameters
    ----------
    n
        The number of variables, or a strategy for it. By default, from 1 to 6.

    Examples
    --------
    >>> from random import Random
    >>> from hypothesis import find
    >>> find(boolean_functions(n=3), lambda f: True, random=Random(0)).n
    3
    """
    n = _draw_size(draw, n)
    kinds: list[st.SearchStrategy[BooleanFunction]] = [dnfs(n), decision_trees(n)]
    kinds += (
        [noisy_parities(n), truth_tables(n)] if n <= MAX_TABLE_VARIABLES else [noisy_parities(n)]
    )
    return draw(st.one_of(kinds))

"""The figures of Bshouty, Jackson and Tamon, and Kushilevitz-Mansour, at their proven sizes.

Each function sizes its algorithm, draws the coins from a seed and calls a backend, whose
namesake in `dnflearn.exact` has the details. The target is Boolean or real, and ``theta`` is on
its own scale. A call past ``max_queries``, or the backend's ``QUERY_LIMIT``, is refused before
any query. For real work, `heavy_coefficients` and `learn` need far fewer queries.

``random_bits`` counts the bits that the analysis needs. A large sample is expanded from a 128-bit
seed, so that it takes no memory.
"""

from __future__ import annotations

from collections.abc import Iterable
from fractions import Fraction
from typing import TypeVar

from dnflearn import fast
from dnflearn.base import validation
from dnflearn.base.errors import ParameterError
from dnflearn.base.points import to_mask
from dnflearn.base.types import Frequency, Number, Seed
from dnflearn.oracle.targets import Target, as_oracle
from dnflearn.papers.backend import Backend, allowed_queries, backend_limit
from dnflearn.papers.codes import LinearCode
from dnflearn.papers.coins import as_coins
from dnflearn.papers.draws import Coset, Round, Sample
from dnflearn.papers.found import Found
from dnflearn.papers.justesen import JustesenCode
from dnflearn.papers.parameters import (
    PAPER_CONSTANTS,
    Constants,
    Figure1,
    Figure2,
    Figure3,
    Figure4,
    Figure5,
    KushilevitzMansour,
    Parameters,
    cheapest_constants,
    require_affordable,
)
from dnflearn.papers.sample_sizes import chebyshev_size, hoeffding_size, lemma10_bound
from dnflearn.papers.small_bias import SmallBias

__all__ = [
    "PAPER_CONSTANTS",
    "Constants",
    "Coset",
    "Figure1",
    "Figure2",
    "Figure3",
    "Figure4",
    "Figure5",
    "Found",
    "JustesenCode",
    "KushilevitzMansour",
    "LinearCode",
    "Round",
    "Sample",
    "SmallBias",
    "cheapest_constants",
    "chebyshev_size",
    "estimate",
    "figure1",
    "figure2",
    "figure3",
    "figure4",
    "figure5",
    "hoeffding_size",
    "kushilevitz_mansour",
    "lemma10_bound",
]

_Drawn = TypeVar("_Drawn")


def figure1(
    target: Target,
    theta: Number,
    *,
    seed: Seed = None,
    backend: Backend = fast,
    max_queries: float | None = None,
) -> Found:
    """Levin's algorithm: it lists a given theta-heavy frequency with probability 1/2 or more.

    BJT, Figure 1. `dnflearn.exact.figure1` gives its cost, its claims and how it differs from the
    text.

    Parameters
    ----------
    target
        An oracle or a known function, Boolean or real. A real oracle needs its ``bound``.
    theta
        The magnitude from which a Fourier coefficient counts as heavy.
    seed
        An int or a NumPy generator, to repeat a run; None for fresh randomness.
    backend
        The module that does the arithmetic: ``dnflearn.fast`` or ``dnflearn.exact``.
    max_queries
        The most queries to make. The backend's own limit applies too.

    Returns
    -------
    Found
        The candidates, of which most are not heavy, and what they cost.

    Raises
    ------
    ParameterError
        If an argument is of the wrong kind or out of range.
    LimitError
        Before any query, if the run would pass the limit on queries.

    Examples
    --------
    >>> from dnflearn import DNF
    >>> found = figure1(DNF(8, [{0: 1, 5: 1}]), theta=0.5, seed=0)
    >>> (0, 5) in found, found.queries
    (True, 2048)
    """
    f = as_oracle(target)
    p = Figure1.at(f.n, theta, f.required_bound)
    coins = _draw(p, seed, backend, max_queries)
    return _found(p, backend.figure1(f, p, coins))


def figure2(
    target: Target,
    candidates: Iterable[Iterable[int]],
    theta: Number,
    delta: Number = 0.01,
    *,
    seed: Seed = None,
    backend: Backend = fast,
    max_queries: float | None = None,
) -> Found:
    """The testing phase: one candidate or none.

    Except with probability delta, there is one if any is theta-heavy, and it reaches theta/3.

    BJT, Figure 2. `dnflearn.exact.figure2` gives its cost, its claim and how it differs from the
    text.

    Parameters
    ----------
    target
        An oracle or a known function, Boolean or real. A real oracle needs its ``bound``.
    candidates
        The frequencies to test, each a tuple of variables.
    theta
        The magnitude from which a Fourier coefficient counts as heavy.
    delta
        The chance of failure that is allowed, between 0 and 1.
    seed
        An int or a NumPy generator, to repeat a run; None for fresh randomness.
    backend
        The module that does the arithmetic: ``dnflearn.fast`` or ``dnflearn.exact``.
    max_queries
        The most queries to make. The backend's own limit applies too.

    Returns
    -------
    Found
        A set of at most one frequency, and what it cost.

    Raises
    ------
    ParameterError
        If an argument is of the wrong kind or out of range.
    LimitError
        Before any query, if the run would pass the limit on queries.

    Examples
    --------
    >>> from dnflearn import DNF
    >>> set(figure2(DNF(8, [{0: 1, 5: 1}]), [(1,), (0, 5)], theta=0.5, seed=0))
    {(0, 5)}
    """
    f = as_oracle(target)
    if isinstance(candidates, Found) and candidates.n == f.n:
        S = sorted(candidates.masks)
    else:
        S = [to_mask(a) for a in _frequencies(candidates, f.n)]
    p = Figure2.at(f.n, theta, delta, len(S), f.required_bound)
    coins = _draw(p, seed, backend, max_queries)
    a = backend.figure2(f, p, coins, S)
    return _found(p, frozenset(() if a is None else [a]))


def figure3(
    target: Target,
    theta: Number,
    *,
    c: Number | None = None,
    seed: Seed = None,
    backend: Backend = fast,
    max_queries: float | None = None,
) -> Found:
    """Improved Levin: it lists a given theta-heavy frequency with probability 1/4 or more.

    BJT, Figure 3. `dnflearn.exact.figure3` gives its cost, its claims and how it differs from the
    text.

    Parameters
    ----------
    target
        An oracle or a known function, Boolean or real. A real oracle needs its ``bound``.
    theta
        The magnitude from which a Fourier coefficient counts as heavy.
    c
        The figure's constant c, below 1/8. By default, the one that needs the fewest queries.
    seed
        An int or a NumPy generator, to repeat a run; None for fresh randomness.
    backend
        The module that does the arithmetic: ``dnflearn.fast`` or ``dnflearn.exact``.
    max_queries
        The most queries to make. The backend's own limit applies too.

    Returns
    -------
    Found
        The candidates, of which most are not heavy, and what they cost.

    Raises
    ------
    ParameterError
        If an argument is of the wrong kind or out of range.
    LimitError
        Before any query, if the run would pass the limit on queries.

    Examples
    --------
    >>> from dnflearn import DNF
    >>> found = figure3(DNF(8, [{0: 1, 5: 1}]), theta=0.5, seed=0)
    >>> (0, 5) in found, found.queries
    (True, 29952)
    """
    f = as_oracle(target)
    p = Figure3.at(f.n, theta, f.required_bound, c)
    coins = _draw(p, seed, backend, max_queries)
    return _found(p, backend.figure3(f, p, coins))


def figure4(
    target: Target,
    theta: Number,
    delta: Number = 0.01,
    *,
    constants: Constants | None = None,
    seed: Seed = None,
    backend: Backend = fast,
    max_queries: float | None = None,
) -> Found:
    """The magnitude test: except with probability delta, all from theta up and none below theta/3.

    BJT, Figure 4. `dnflearn.exact.figure4` gives its cost, its claims and how it differs from the
    text.

    Parameters
    ----------
    target
        An oracle or a known function, Boolean or real. A real oracle needs its ``bound``.
    theta
        The magnitude from which a Fourier coefficient counts as heavy.
    delta
        The chance of failure that is allowed, between 0 and 1.
    constants
        The choices of Figure 4's lines 1 and 2. By default, the cheapest.
    seed
        An int or a NumPy generator, to repeat a run; None for fresh randomness.
    backend
        The module that does the arithmetic: ``dnflearn.fast`` or ``dnflearn.exact``.
    max_queries
        The most queries to make. The backend's own limit applies too.

    Returns
    -------
    Found
        The frequencies, and what they cost.

    Raises
    ------
    ParameterError
        If an argument is of the wrong kind or out of range.
    LimitError
        Before any query, if the run would pass the limit on queries.

    Examples
    --------
    >>> from dnflearn import DNF
    >>> set(figure4(DNF(2, [{1: 1}]), theta=1, delta=0.5, seed=0))
    {(1,)}
    """
    f = as_oracle(target)
    p = Figure4.at(f.n, theta, delta, f.required_bound, constants)
    coins = _draw(p, seed, backend, max_queries)
    return _found(p, backend.figure4(f, p, coins))


def figure5(
    target: Target,
    theta: Number,
    *,
    code: LinearCode | None = None,
    seed: Seed = None,
    backend: Backend = fast,
    max_queries: float | None = None,
) -> Found:
    """The derandomised algorithm: Figure 1's guarantee from n random bits and a short seed.

    BJT, Figure 5. `dnflearn.exact.figure5` gives its cost, its claim and how it differs from the
    text.

    Parameters
    ----------
    target
        An oracle or a known function, Boolean or real. A real oracle needs its ``bound``.
    theta
        The magnitude from which a Fourier coefficient counts as heavy.
    code
        The error-correcting code that gives the shifts. By default, a `JustesenCode`.
    seed
        An int or a NumPy generator, to repeat a run; None for fresh randomness.
    backend
        The module that does the arithmetic: ``dnflearn.fast`` or ``dnflearn.exact``.
    max_queries
        The most queries to make. The backend's own limit applies too.

    Returns
    -------
    Found
        The candidates, and what they cost.

    Raises
    ------
    ParameterError
        If an argument is of the wrong kind or out of range.
    LimitError
        Before any query, if the run would pass the limit on queries.

    Examples
    --------
    >>> from dnflearn import DNF
    >>> found = figure5(DNF(100, [{0: 1, 99: 1}]), theta=0.5, seed=0)
    >>> (0, 99) in found, found.random_bits
    (True, 372)
    """
    f = as_oracle(target)
    p = Figure5.at(f.n, theta, f.required_bound, code)
    coins = _draw(p, seed, backend, max_queries)
    return _found(p, backend.figure5(f, p, coins))


def kushilevitz_mansour(
    target: Target,
    theta: Number,
    delta: Number = 0.01,
    *,
    seed: Seed = None,
    backend: Backend = fast,
    max_queries: float | None = None,
) -> Found:
    """Khardon's item 3: except with probability delta, all from theta up and none below theta/2.

    `dnflearn.exact.kushilevitz_mansour` gives its cost, its claims and how it differs from the
    text.

    Parameters
    ----------
    target
        An oracle or a known function, Boolean or real. A real oracle needs its ``bound``.
    theta
        The magnitude from which a Fourier coefficient counts as heavy.
    delta
        The chance of failure that is allowed, between 0 and 1.
    seed
        An int or a NumPy generator, to repeat a run; None for fresh randomness.
    backend
        The module that does the arithmetic: ``dnflearn.fast`` or ``dnflearn.exact``.
    max_queries
        The most queries to make. The backend's own limit applies too.

    Returns
    -------
    Found
        The frequencies, and what they cost.

    Raises
    ------
    ParameterError
        If an argument is of the wrong kind or out of range.
    LimitError
        Before any query, if the run would pass the limit on queries.

    Notes
    -----
    A level's sample is independent of the earlier levels, which chose the prefixes, so a union
    bound over the survivors' extensions is enough. ``KushilevitzMansour(n, step=1, ...)`` is the
    usual binary tree. Real values are first cut to a grid finer than theta/256, which the
    thresholds allow for.

    Examples
    --------
    >>> from dnflearn import DNF
    >>> list(kushilevitz_mansour(DNF(40, [{0: 1, 39: 1}]), theta=0.5, seed=0))
    [(), (0,), (39,), (0, 39)]
    """
    f = as_oracle(target)
    p = KushilevitzMansour.at(f.n, theta, delta, f.required_bound)
    coins = _draw(p, seed, backend, max_queries)
    return _found(p, backend.kushilevitz_mansour(f, p, coins))


def estimate(
    target: Target,
    frequencies: Iterable[Iterable[int]],
    accuracy: Number,
    delta: Number = 0.01,
    *,
    seed: Seed = None,
    backend: Backend = fast,
    max_queries: float | None = None,
) -> dict[Frequency, Fraction]:
    """Estimate coefficients from one sample: except with probability delta, all to ``accuracy``.

    Parameters
    ----------
    target
        An oracle or a known function, Boolean or real. A real oracle needs its ``bound``.
    frequencies
        Those whose coefficients are wanted, each a tuple of variables.
    accuracy
        The most that an estimate may be off.
    delta
        The chance of failure that is allowed, between 0 and 1.
    seed
        An int or a NumPy generator, to repeat a run; None for fresh randomness.
    backend
        The module that does the arithmetic: ``dnflearn.fast`` or ``dnflearn.exact``.
    max_queries
        The most queries to make. The backend's own limit applies too.

    Returns
    -------
    dict[Frequency, Fraction]
        The estimate for each frequency.

    Raises
    ------
    ParameterError
        If an argument is of the wrong kind or out of range.
    LimitError
        Before any query, if the run would pass the limit on queries.

    Examples
    --------
    >>> from dnflearn import DNF
    >>> estimate(DNF(8, [{3: 1}]), [(3,)], accuracy=0.1, seed=0)
    {(3,): Fraction(1, 1)}
    """
    f = as_oracle(target)
    keys = _frequencies(frequencies, f.n)
    share = validation.probability("delta", delta) / max(1, len(keys))
    size = hoeffding_size(validation.positive("accuracy", accuracy), share, 2 * f.required_bound)
    require_affordable(size, allowed_queries(max_queries, backend_limit(backend)), "the estimate")
    T = Sample.draw(as_coins(seed), size, f.n)
    return dict(zip(keys, backend.estimate(f, T, [to_mask(a) for a in keys]), strict=True))


def _frequencies(given: Iterable[Iterable[int]], n: int) -> list[Frequency]:
    if not isinstance(given, Iterable):
        raise ParameterError(f"give a list of frequencies such as [(0, 2), (5,)], not {given!r}")
    return list(dict.fromkeys(validation.frequency(a, n) for a in given))


def _draw(
    parameters: Parameters[_Drawn], seed: Seed, backend: Backend, max_queries: float | None
) -> _Drawn:
    require_affordable(
        parameters.queries, allowed_queries(max_queries, backend_limit(backend)), parameters.title
    )
    return parameters.draw(as_coins(seed))


def _found(parameters: Parameters[_Drawn], masks: frozenset[int]) -> Found:
    return Found(parameters.n, masks, parameters.queries, parameters.random_bits)

"""The best sparse Fourier polynomial for a budget of queries, or for rows that were measured."""

from __future__ import annotations

import os
from collections.abc import Callable
from numbers import Integral
from typing import TYPE_CHECKING

from dnflearn.base import validation
from dnflearn.base.errors import ParameterError
from dnflearn.base.points import pack
from dnflearn.base.types import Seed
from dnflearn.engine import estimating
from dnflearn.engine.approximation_result import ApproximationResult
from dnflearn.engine.run import Run, fresh_seed, open_run
from dnflearn.functions.polynomial import SparsePolynomial
from dnflearn.oracle.dataset import Dataset
from dnflearn.oracle.queries import Progress
from dnflearn.oracle.targets import Target, as_oracle
from dnflearn.searches.approximation.answers import as_numbers
from dnflearn.searches.approximation.search import (
    MOST_POINTS,
    Approximation,
    approximation_search,
    fit_rows,
)

if TYPE_CHECKING:
    from concurrent.futures import Executor

_BEFORE_TABLE = 2048  # If the table is affordable, a sparse function gets so many queries to show,
_TABLE_SHARE = 4  # or a quarter of the table.
_FEWEST_ROWS = 4  # One to test on, and a few to fit.


def approximate(
    f: Target | Dataset,
    max_queries: float | None = None,
    seed: Seed = None,
    *,
    progress: Callable[[Progress], object] | None = None,
    executor: Executor | None = None,
    workers: int | None = None,
    journal: str | os.PathLike[str] | None = None,
) -> ApproximationResult:
    """Fit the sparse Fourier polynomial that best predicts a function on uniform inputs.

    An exactly sparse function is recovered exactly, and the run then stops early. Noise is
    tolerated. Nothing is certified; for that, see `heavy_coefficients`.

    Parameters
    ----------
    f : oracle, formula, polynomial, shapiq game or Dataset
        A function of bits. If it is Boolean, false is +1 and true is -1. A `Dataset` is fitted
        as its rows stand, and asked nothing.
    max_queries : int, optional
        The most rows to give the function. The default is 25 a variable, and at least 2,000.
    seed : int, Generator or None
        The default is a fresh one, which the result records.
    progress, executor, workers, journal
        As for `learn`.

    Returns
    -------
    ApproximationResult
        The polynomial, and an estimate of the share of the variance that it leaves.

    Raises
    ------
    LimitError
        If there are more than 5,000 variables, or fewer than 16 queries.
    ParameterError
        If the inputs are not bits, or a dataset's values are not numbers.

    Examples
    --------
    >>> import dnflearn as dl
    >>> f = dl.Oracle.real(lambda X: 8.0 * X[:, 3] * X[:, 20], n=30)
    >>> result = approximate(f, max_queries=1000, seed=1)
    >>> result.exact, round(result.coefficients[3, 20], 9), result.queries < 200
    (True, 2.0, True)
    """
    if isinstance(f, Dataset):
        return _of_rows(f, seed)
    oracle = as_oracle(f)
    settings = estimating.budget_for(oracle, max_queries), progress, executor, workers, journal
    with open_run(oracle, estimating.UNSPENT_DELTA, seed, *settings) as run:
        found = _fit(run)
    polynomial = SparsePolynomial(oracle.n, found.coefficients, oracle.names)
    figures = found.unexplained, found.held_out, found.exact, run.queries.bought
    flat = not (found.exact or found.unexplained or any(found.coefficients))
    notes = estimating.NOTHING_SEEN if flat else ()
    return ApproximationResult(
        polynomial, *figures, seed=run.seed, flaky=run.queries.flaky, notes=notes
    )


def _fit(run: Run) -> Approximation:
    whole, most = estimating.table_is_affordable(run), run.queries.limit
    if whole:
        most = min(_BEFORE_TABLE, (1 << run.queries.oracle.n) // _TABLE_SHARE)
    else:
        estimating.require_queries_left(run)
    if most >= estimating.FEWEST_QUERIES or not whole:
        found: Approximation = estimating.estimate(run, approximation_search(most))
        if run.interrupted:
            raise KeyboardInterrupt
        if found.exact or not whole:
            return found
    coefficients, unexplained = estimating.read_table(run, true=-1.0, false=1.0).polynomial()
    return Approximation(coefficients, unexplained, held_out=0, exact=not unexplained)


def _of_rows(data: Dataset, seed: Seed) -> ApproximationResult:
    estimating.require_few_variables(data.n)
    values = as_numbers(estimating.measured_values(data))
    if (readings := estimating.table_in(data, values)) and not readings.noise:
        coefficients, left = readings.polynomial()
        whole = SparsePolynomial(data.n, coefficients, data.names)
        return ApproximationResult(whole, left, held_out=0, exact=not left, queries=0)
    if len(data) < _FEWEST_ROWS:
        raise ParameterError(f"a fit needs at least {_FEWEST_ROWS} rows, and there are {len(data)}")
    chosen = fresh_seed() if seed is None else seed
    number = int(chosen) if isinstance(chosen, Integral) else None
    order = validation.generator(chosen).permutation(len(data))[:MOST_POINTS]
    found = fit_rows(data.n, pack(data.bits())[order], values[order])
    polynomial = SparsePolynomial(data.n, found.coefficients, data.names)
    figures = found.unexplained, found.held_out, found.exact
    return ApproximationResult(polynomial, *figures, 0, seed=number, distribution="the data's rows")

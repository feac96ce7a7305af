"""Shapley values of a black box within a budget of queries, with intervals."""

from __future__ import annotations

import os
from collections.abc import Callable
from math import comb
from typing import TYPE_CHECKING, Any

import numpy as np
from scipy import special

from dnflearn.base.errors import ParameterError
from dnflearn.base.types import Seed
from dnflearn.engine import estimating
from dnflearn.engine.run import open_run
from dnflearn.engine.shapley_result import ShapleyResult
from dnflearn.fast.games import shapley_in_table
from dnflearn.functions.function import Variables
from dnflearn.functions.polynomial import SparsePolynomial
from dnflearn.oracle.dataset import Dataset
from dnflearn.oracle.queries import Progress
from dnflearn.oracle.targets import Target, as_oracle
from dnflearn.searches.games.search import LEVEL, Estimate, shapley_search

if TYPE_CHECKING:
    from concurrent.futures import Executor

_FROM_JOURNAL = "This assumes that the journal's answers are still right, as a sample of them was."


def shapley(
    f: Target | Dataset,
    max_queries: float | None = None,
    seed: Seed = None,
    *,
    progress: Callable[[Progress], object] | None = None,
    executor: Executor | None = None,
    workers: int | None = None,
    journal: str | os.PathLike[str] | None = None,
) -> ShapleyResult:
    """Share f(all ones) - f(all zeros) among the variables, by their Shapley values.

    The values are exact if ``max_queries`` reaches ``2 ** n``. Otherwise they are estimates with
    95% intervals, which are not certificates. The intervals need 2 queries a player.

    Parameters
    ----------
    f : oracle, formula, polynomial, shapiq game or Dataset
        The game: a coalition is the point whose ones are its members. True is worth 1 and
        false 0. `prediction_game` makes the game of one prediction of a model. A `Dataset` needs a
        row for every coalition.
    max_queries : int, optional
        The most rows to give the function. The default is 25 a variable, and at least 2,000.
    seed : int, Generator or None
        The default is a fresh one, which the result records.
    progress, executor, workers, journal
        As for `learn`.

    Returns
    -------
    ShapleyResult
        The values and their intervals, with Banzhaf values and interactions.

    Raises
    ------
    LimitError
        If there are more than 5,000 variables, or fewer than 16 queries.
    ParameterError
        If the inputs are not bits, or a dataset lacks a coalition.

    Examples
    --------
    >>> import dnflearn as dl
    >>> vote = dl.Oracle.boolean(lambda X: X @ [2, 1, 1] >= 3, n=3)
    >>> shapley(vote).values.round(3).tolist()
    [0.667, 0.167, 0.167]
    """
    if isinstance(f, Dataset):
        readings = _table_of(f)
        return _result(_of_table(readings, f.n), f, exact=not readings.noise, queries=0)
    oracle = as_oracle(f)
    settings = estimating.budget_for(oracle, max_queries), progress, executor, workers, journal
    with open_run(oracle, estimating.UNSPENT_DELTA, seed, *settings) as run:
        if whole := estimating.table_is_affordable(run):
            found = _of_table(estimating.read_table(run, true=1.0, false=0.0), oracle.n)
        else:
            estimating.require_queries_left(run)
            found = estimating.estimate(run, shapley_search(run.queries.limit))
    if run.interrupted:
        raise KeyboardInterrupt
    flaky, stale = run.queries.flaky, run.queries.may_be_stale
    flat = not (whole or found.values.any() or any(found.coefficients))
    notes = (_FROM_JOURNAL,) * stale + estimating.NOTHING_SEEN * flat
    facts = {"seed": run.seed, "flaky": flaky, "notes": notes}
    exact = whole and not (flaky or stale)
    return _result(found, oracle, exact=exact, queries=run.queries.bought, **facts)


def _result(found: Estimate, players: Variables, **rest: Any) -> ShapleyResult:
    polynomial = SparsePolynomial(players.n, found.coefficients, players.names)
    margins = None if found.margins is None else tuple(found.margins.tolist())
    return ShapleyResult(polynomial, tuple(found.values.tolist()), margins, found.baseline, **rest)


def _table_of(data: Dataset) -> estimating.Readings:
    readings = estimating.table_in(data, estimating.measured_values(data).astype(np.float64))
    if readings is None:
        raise ParameterError(
            f"the rows hold {len(np.unique(data.bits(), axis=0)):,} of the 2 ** {data.n} "
            "coalitions, and no other can be asked; for the values of a fit to them, give shapley "
            "the polynomial of approximate"
        )
    return readings


def _of_table(readings: estimating.Readings, n: int) -> Estimate:
    """A value is a weighted sum of the entries, so the noise in it has a known variance."""
    weight = sum(2 / (n * n * comb(n - 1, size)) for size in range(n))
    deviation = readings.noise * np.sqrt(weight / readings.count)
    margin = special.stdtrit(readings.freedom, (1 + LEVEL) / 2) * deviation
    values, baseline = shapley_in_table(readings.table), float(readings.table[0])
    return Estimate(values, np.full(n, margin), baseline, readings.polynomial()[0])

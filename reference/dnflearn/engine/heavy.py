"""The heavy Fourier coefficients of a black box, with a certificate."""

from __future__ import annotations

import math
import os
from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple

from numpy.typing import NDArray

from dnflearn.base import validation
from dnflearn.base.errors import ParameterError
from dnflearn.base.types import Number, Seed
from dnflearn.certificates.spectrum.certificate import SpectrumCertificate
from dnflearn.certificates.spectrum.formula import Coefficients, FormulaCertificate
from dnflearn.certificates.spectrum.inequalities import listing_threshold
from dnflearn.certificates.spectrum.table import TableSpectrumCertificate
from dnflearn.engine.estimating import FEWEST_QUERIES, MOST_VARIABLES, estimate, table_is_affordable
from dnflearn.engine.loop import Route
from dnflearn.engine.results import Interrupted, OutOfReachError
from dnflearn.engine.run import Run, open_run
from dnflearn.engine.spectrum_result import SpectrumResult
from dnflearn.functions.function import BooleanFunction
from dnflearn.functions.polynomial import SparsePolynomial
from dnflearn.inputs.distribution import Uniform
from dnflearn.oracle.oracle import BooleanOracle, Oracle
from dnflearn.oracle.queries import Progress, Queries
from dnflearn.oracle.targets import Target, as_boolean_oracle, as_oracle
from dnflearn.searches.spectral.formula import formula_search
from dnflearn.searches.spectral.search import spectral_search
from dnflearn.searches.table import TABLE_OF_VALUES

if TYPE_CHECKING:
    from concurrent.futures import Executor

_DECADES = 300
"""Nearer to the ends of the floats' range, a transform's rounding is no longer relative."""

_FITTED_QUERIES = 1 << 16  # With more, hashing holds more coefficients than a fit, and is faster.
_GUESSING_POINTS = 32  # Twice their largest value bounds nearly all the others.
_REPEATED = "This assumes that the function always repeats itself, as it did when re-asked."
_NO_BOUND = (
    "There is no certificate without a bound on the values, since a rare one could be of any "
    "size; give one in Oracle.real(fn, n, bound)."
)


def heavy_coefficients(
    f: Target,
    theta: Number,
    delta: Number = 0.01,
    seed: Seed = None,
    max_queries: float | None = None,
    *,
    max_seconds: Number | None = None,
    progress: Callable[[Progress], object] | None = None,
    executor: Executor | None = None,
    workers: int | None = None,
    journal: str | os.PathLike[str] | None = None,
) -> SpectrumResult:
    """Find the Fourier coefficients of magnitude at least ``theta``, of any degree.

    Except with probability ``delta``, a certified result lists every such coefficient and none
    below ``theta / 2``, each to within ``theta / 4``. This holds for every function (the claims
    ``tuned.spectrum.*``). Of a flaky function, the coefficients are those of its mean.

    Parameters
    ----------
    f
        A Boolean target, with false as +1 and true as -1, or a real one. A real oracle with no
        bound is certified only if its whole table is read.
    theta
        The magnitude from which a coefficient counts as heavy, in the units of the target's values.
    delta
        The chance that a certificate is wrong.
    seed, max_seconds, progress, executor, workers, journal
        As in `learn`.
    max_queries
        It never passes this: the best result until then comes back, certified or not.

    Returns
    -------
    SpectrumResult
        The ``coefficients``, whether they are ``certified``, and the cost.

    Raises
    ------
    OutOfReachError
        If no limit was given and ``2 ** 26`` queries cannot certify the target. Its ``best`` holds
        the result.
    ParameterError
        If an argument is of the wrong kind or out of range.

    Notes
    -----
    The truth table is read once any other route would cost half of it, and a flaky function's is
    read until Hoeffding's bound pins every coefficient. If a ``max_queries`` of up to 65,536 cannot
    buy a certificate, the list comes from the fit of `approximate`, which uses every answer.

    ``theta`` lies between 1e-300 and 1e300. The values are floats, except that a truth table's
    coefficient stays a fraction if no float is within ``theta / 4`` of it.

    Examples
    --------
    >>> import dnflearn as dl
    >>> f = dl.Oracle.boolean(lambda X: X[:, 3] & X[:, 70], n=100)
    >>> result = heavy_coefficients(f, theta=0.25)
    >>> result.certified, result.coefficients
    (True, {(): 0.5, (3,): 0.5, (70,): 0.5, (3, 70): -0.5})
    """
    oracle: Oracle[Any] = as_oracle(f)
    threshold = _threshold(theta)
    with open_run(
        oracle, delta, seed, max_queries, progress, executor, workers, journal, max_seconds
    ) as run:
        too_small = oracle.bound is not None and oracle.bound < threshold
        found, certified, table, notes = _Found({}, True) if too_small else _find(run, threshold)
    polynomial = SparsePolynomial(oracle.n, found, oracle.names)
    figures = run.queries.bought, float(threshold), float(run.account.delta)
    notes += run.queries.notes
    notes += (_NO_BOUND,) if oracle.bound is None and not certified else ()
    facts: dict[str, Any] = {"seed": run.seed, "flaky": run.queries.flaky, "notes": notes}
    result = SpectrumResult(polynomial, certified, *figures, table=table, **facts)
    if run.interrupted:
        raise Interrupted(result)
    if run.must_certify and not certified and oracle.bound is not None:
        remedy = "" if isinstance(oracle, BooleanOracle) else " give the oracle a tighter bound,"
        raise OutOfReachError(
            f"no certificate at theta = {result.theta:g} after {result.queries:,} queries: it "
            f"would pass the default limit of {run.queries.limit:,} queries, or of memory; "
            f"raise theta,{remedy} or pass max_queries to get the best result "
            "(it is this error's `best`)",
            result,
        )
    return result


def _threshold(theta: Number) -> Fraction:
    threshold = validation.positive("theta", theta)
    if not Fraction(1, 10**_DECADES) <= threshold <= 10**_DECADES:
        raise ParameterError(
            f"theta must lie between 1e-{_DECADES} and 1e{_DECADES}; "
            "rescale the function and theta together"
        )
    return threshold


class _Found(NamedTuple):
    coefficients: Coefficients
    certified: bool
    table: NDArray[Any] | None = None
    notes: tuple[str, ...] = ()


def _find(run: Run, theta: Fraction, width: Fraction | None = None) -> _Found:
    """Search and certify. With a ``width``, no formula is tried."""
    queries, oracle = run.queries, run.queries.oracle
    bound = oracle.bound or _guessed_bound(run, theta)
    certificate = SpectrumCertificate(queries, run.account, theta, width or theta / 4, bound)
    routes: list[Route] = [(spectral_search(certificate.scale), certificate)]
    if width is None and isinstance(oracle, BooleanOracle):
        by_formula = FormulaCertificate(queries, run.account, theta, partial(_estimate, run))
        routes.append((formula_search(certificate.scale), by_formula))
    routes.append((TABLE_OF_VALUES, TableSpectrumCertificate(queries, run.account, theta)))
    budgeted = width is None and _fit_suits(run)
    boolean = isinstance(oracle, BooleanOracle)  # Then a short formula may beat any fit.
    hopeless = certificate.least_cost > queries.remaining and not table_is_affordable(run)
    if budgeted and hopeless and not boolean:
        return _fitted(run, theta, {})
    (output,) = run.solve(Uniform(oracle.n), routes)
    if (best := output.best()) is None:
        return _fitted(run, theta, {}) if budgeted else _Found({}, certified=False)
    found_by, verdict = best
    close = found_by == TABLE_OF_VALUES.name or (boolean and output.estimate <= theta / 2)
    if budgeted and not verdict.certified and not close:
        return _fitted(run, theta, verdict.answer)
    # With a guessed bound, passing the tests only says that the search has found enough.
    rests_on_guess = oracle.bound is None and found_by != TABLE_OF_VALUES.name
    read = output.runners[-1].proposal
    # Shapley values are read from the table, and one stale entry can change them all.
    trusted = verdict.certified and not (queries.flaky or queries.may_be_stale)
    table = read.hypothesis if read and trusted else None
    assumed = found_by == TABLE_OF_VALUES.name and not (oracle.deterministic or queries.flaky)
    notes = (_REPEATED,) if assumed and verdict.certified else ()
    return _Found(verdict.answer, verdict.certified and not rests_on_guess, table, notes)


def _fit_suits(run: Run) -> bool:
    """Say whether the only limit is one on queries, at which `approximate`'s fit is the better."""
    queries = run.queries
    within = FEWEST_QUERIES <= queries.limit <= _FITTED_QUERIES
    return within and queries.oracle.n <= MOST_VARIABLES and math.isinf(queries.deadline)


def _fitted(run: Run, theta: Fraction, found: Coefficients) -> _Found:
    """Give up on a certificate, and fit the answers so far and those that the budget still buys."""
    from dnflearn.searches.approximation.answers import Answers, as_numbers  # They load SciPy.
    from dnflearn.searches.approximation.search import approximation_search

    queries, known = run.queries, Answers(run.queries.oracle.n)
    for points, answers in queries.remembered():
        known.add(points, as_numbers(answers[:, 0]))
    # Over many variables a hashing's answers are not kept, and a fit to few others would be worse.
    if not run.interrupted and 2 * (len(known) + queries.remaining) >= queries.limit:
        fit = estimate(run, approximation_search(queries.remaining, known, found))
        if fit is not None:
            least = listing_threshold(theta)
            found = {key: value for key, value in fit.coefficients.items() if abs(value) >= least}
    return _Found(found, certified=False)


def _guessed_bound(run: Run, theta: Fraction) -> Fraction:
    """Return a scale for the values of an oracle with no bound. No certificate may rest on it."""
    count = min(_GUESSING_POINTS, run.queries.remaining)
    values = run.queries.ask(Uniform(run.queries.oracle.n).draw(run.stream(0), count))
    return max(2 * Fraction(float(abs(values).max(initial=0))), theta)


def _estimate(
    run: Run, formula: BooleanFunction, theta: Fraction, width: Fraction
) -> Coefficients | None:
    """Search a formula as a black box. That costs the user no query, but draws on the account."""
    inner = replace(run, queries=Queries(as_boolean_oracle(formula)), journal=None)
    found, certified, *_ = _find(inner, theta, width)
    if inner.interrupted:  # Ctrl-C was meant for the whole run.
        run.interrupted, run.search_until = True, 0
    return found if certified else None

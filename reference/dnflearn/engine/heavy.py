"""The heavy Fourier coefficients of a black box, with a certificate."""

from __future__ import annotations

import os
from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction
from functools import partial
from typing import TYPE_CHECKING, Any

from dnflearn.base import validation
from dnflearn.base.errors import ParameterError
from dnflearn.base.types import Number, Seed
from dnflearn.certificates.spectrum.certificate import SpectrumCertificate
from dnflearn.certificates.spectrum.formula import Coefficients, FormulaCertificate
from dnflearn.certificates.spectrum.table import heavy_in_table
from dnflearn.certificates.table import TableCertificate
from dnflearn.engine.loop import Route
from dnflearn.engine.results import OutOfReachError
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
from dnflearn.searches.table import TABLE

if TYPE_CHECKING:
    from concurrent.futures import Executor

_DECADES = 300
"""Nearer to the ends of the floats' range, a transform's rounding is no longer relative."""


def heavy_coefficients(
    f: Target,
    theta: Number,
    delta: Number = 0.01,
    seed: Seed = 0,
    max_queries: float | None = None,
    *,
    progress: Callable[[Progress], object] | None = None,
    executor: Executor | None = None,
    workers: int | None = None,
    journal: str | os.PathLike[str] | None = None,
) -> SpectrumResult:
    """Find the Fourier coefficients of magnitude at least ``theta``, of any degree.

    Except with probability ``delta``, a certified result lists every such coefficient and none
    below ``theta / 2``, each to within ``theta / 4``. This holds for every function (the claims
    ``tuned.spectrum.*``). ``f`` is a Boolean target, with false as +1 and true as -1, or a real
    one, and then ``theta`` is in the units of its values.

    It makes at most ``2 ** n`` queries. It never passes ``max_queries``: the best result until
    then comes back, certified or not. Without ``max_queries``, a target that 2 ** 26 queries
    cannot certify raises `OutOfReachError`, whose ``best`` is that result.

    >>> import dnflearn as dl
    >>> f = dl.Oracle.boolean(lambda X: X[:, 3] & X[:, 70], n=100)
    >>> result = heavy_coefficients(f, theta=0.25)
    >>> result.certified, result.coefficients
    (True, {(): 0.5, (3,): 0.5, (70,): 0.5, (3, 70): -0.5})
    """
    oracle: Oracle[Any] = as_oracle(f)
    threshold = _threshold(theta)
    with open_run(oracle, delta, seed, max_queries, progress, executor, workers, journal) as run:
        found, certified = ({}, True) if threshold > oracle.bound else _find(run, threshold)
    polynomial = SparsePolynomial(oracle.n, found, oracle.names)
    figures = run.queries.bought, float(threshold), float(run.account.delta)
    result = SpectrumResult(polynomial, certified, *figures)
    if not certified and max_queries is None:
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


def _find(run: Run, theta: Fraction, width: Fraction | None = None) -> tuple[Coefficients, bool]:
    """Return the list and whether it is certified. With a ``width``, no formula is tried."""
    queries = run.queries
    certificate = SpectrumCertificate(queries, run.account, theta, width or theta / 4)
    routes: list[Route] = [(spectral_search(certificate.scale), certificate)]
    if width is None and isinstance(queries.oracle, BooleanOracle):
        by_formula = FormulaCertificate(queries, run.account, theta, partial(_estimate, run))
        routes.append((formula_search(certificate.scale), by_formula))
    (output,) = run.solve(Uniform(queries.oracle.n), [*routes, (TABLE, TableCertificate())])
    if (best := output.best()) is None:
        return {}, False
    found_by, verdict = best
    found = heavy_in_table(verdict.answer, theta) if found_by == TABLE.name else verdict.answer
    return found, verdict.certified


def _estimate(
    run: Run, formula: BooleanFunction, theta: Fraction, width: Fraction
) -> Coefficients | None:
    """Search a formula as a black box. That costs the user no query, but draws on the account."""
    found, certified = _find(
        replace(run, queries=Queries(as_boolean_oracle(formula))), theta, width
    )
    return found if certified else None

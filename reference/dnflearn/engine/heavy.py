"""The heavy Fourier coefficients of a black box, with a certificate."""

from __future__ import annotations

from fractions import Fraction
from typing import Any, Unpack

from dnflearn.base import validation
from dnflearn.base.errors import ParameterError
from dnflearn.base.types import Number, Seed
from dnflearn.engine.access import RunOptions, open_probe
from dnflearn.engine.race import Outcome, Race
from dnflearn.engine.results import OutOfReachError
from dnflearn.engine.spectrum_result import SpectrumResult
from dnflearn.functions.polynomial import SparsePolynomial
from dnflearn.oracle.oracle import BooleanOracle, Oracle
from dnflearn.oracle.probe import DEFAULT_QUERY_LIMIT
from dnflearn.oracle.targets import Target, as_oracle

_DECADES = 300
"""Nearer to the ends of the floats' range, a transform's rounding is no longer relative."""


def heavy_coefficients(
    f: Target,
    theta: Number,
    delta: Number = 0.01,
    seed: Seed = 0,
    max_queries: int | None = None,
    **options: Unpack[RunOptions],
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
    threshold, risk = _threshold(theta), validation.probability("delta", delta)
    rng = validation.generator(seed)
    with open_probe(oracle, max_queries, options) as probe:
        outcome = Race(probe, threshold, risk, rng).run()
    polynomial = SparsePolynomial(oracle.n, outcome.coefficients, oracle.names)
    result = SpectrumResult(
        polynomial, outcome.certified, probe.queries, float(threshold), float(risk)
    )
    if not result.certified and max_queries is None:
        raise OutOfReachError(_excuse(result, outcome, isinstance(oracle, BooleanOracle)), result)
    return result


def _threshold(theta: Number) -> Fraction:
    threshold = validation.positive("theta", theta)
    if not Fraction(1, 10**_DECADES) <= threshold <= 10**_DECADES:
        raise ParameterError(
            f"theta must lie between 1e-{_DECADES} and 1e{_DECADES}; "
            "rescale the function and theta together"
        )
    return threshold


def _excuse(result: SpectrumResult, outcome: Outcome, boolean: bool) -> str:
    cause = (
        f"any certificate would take at least {outcome.least_cost:.2g} queries, "
        f"past the default limit of {DEFAULT_QUERY_LIMIT:,}"
        if outcome.least_cost > DEFAULT_QUERY_LIMIT
        else f"the search met the default limit of {DEFAULT_QUERY_LIMIT:,} queries, or of memory"
    )
    remedy = "raise theta" if boolean else "raise theta, give the oracle a tighter bound"
    return (
        f"no certificate at theta = {result.theta:g} after {result.queries:,} queries: {cause}; "
        f"{remedy}, or pass max_queries to get the best result (it is this error's `best`)"
    )

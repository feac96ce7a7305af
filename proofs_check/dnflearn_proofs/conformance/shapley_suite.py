"""The checks of code that computes Shapley values."""

from __future__ import annotations

from collections.abc import Callable, Collection
from functools import partial
from typing import TypeAlias

from dnflearn.base import validation
from dnflearn.base.types import Number, Seed
from dnflearn_proofs.conformance.box import ValueBox
from dnflearn_proofs.conformance.check import Check, Suite, bind, run_checks
from dnflearn_proofs.conformance.options import FALSE_ALARM, MAX_MEMORY, MAX_SECONDS, Settings
from dnflearn_proofs.conformance.report import Report
from dnflearn_proofs.conformance.shapley import ShapleyCase

Values: TypeAlias = Callable[[ValueBox, int], object]

_MOST = 12  # Every coalition is then cheap to ask, for them and for us.


def check_shapley(
    values: Values,
    *,
    tolerance: Number = 1e-6,
    min_n: int = 1,
    max_n: int | None = None,
    expected_failures: Collection[str] = (),
    seed: Seed = 0,
    false_alarm: float = FALSE_ALARM,
    max_queries: float | None = None,
    max_seconds: float = MAX_SECONDS,
    max_memory: int | None = MAX_MEMORY,
) -> Report:
    """Check code that gives exact Shapley values, or an estimator that may ask every coalition.

    Parameters
    ----------
    values : function
        ``values(fn, n)`` returns the n players' values. ``fn`` maps an ``(m, n)`` array, with 1
        for each member of a coalition, to m worths.
    tolerance : float
        A value may be off by this much times the largest.
    min_n, max_n, expected_failures, seed, false_alarm, max_queries, max_seconds, max_memory
        See `Options`.

    Returns
    -------
    Report
        It is true if every check passed.

    Raises
    ------
    ParameterError
        If an option is out of range.

    Examples
    --------
    >>> from dnflearn import exact
    >>> def values(fn, n):
    ...     return exact.shapley_values([fn.at(x) for x in range(2**n)])
    >>> check_shapley(values, max_n=4).passed
    True
    """
    s = Settings(
        min_n, max_n, expected_failures, seed, false_alarm, max_queries, max_seconds, max_memory
    )
    return run_checks(_checks(values, tolerance, s))


def shapley_checks(
    values: Values,
    *,
    tolerance: Number = 1e-6,
    min_n: int = 1,
    max_n: int | None = None,
    expected_failures: Collection[str] = (),
    seed: Seed = 0,
    false_alarm: float = FALSE_ALARM,
    max_queries: float | None = None,
    max_seconds: float = MAX_SECONDS,
    max_memory: int | None = MAX_MEMORY,
) -> list[Check]:
    """Return the checks of `check_shapley`, not yet run.

    Parameters
    ----------
    values
        Your function.
    tolerance
        The error allowed, as a share of the largest entry.
    min_n, max_n, expected_failures, seed, false_alarm, max_queries, max_seconds, max_memory
        See `Options`.

    Returns
    -------
    list[Check]
        For `run_checks` or `parametrize_with_checks`.

    Raises
    ------
    ParameterError
        If an option is out of range. A fault in your code is reported, and not raised.

    Examples
    --------
    >>> shapley_checks(lambda fn, n: [0.0] * n)[0].name
    'additive'
    """
    s = Settings(
        min_n, max_n, expected_failures, seed, false_alarm, max_queries, max_seconds, max_memory
    )
    return _checks(values, tolerance, s)


def _checks(values: Values, tolerance: Number, s: Settings) -> list[Check]:
    validation.integer("min_n", s.min_n, 1, _MOST)
    case = partial(ShapleyCase, tolerance=float(validation.probability("tolerance", tolerance)))
    small = s.sizes(1, 2, 3, 4, 6)
    suite: Suite = {
        "additive": ("Each player adds a fixed amount.", [case(n, "additive") for n in small]),
        "unanimity": (
            "Some players are worth 1 together, and nothing apart.",
            [case(n, "unanimity", runs=4) for n in small],
        ),
        "integers": (
            "Every coalition has a worth of its own.",
            [case(n, "integers", runs=2) for n in s.sizes(1, 2, 3, 4, 5, 7, 10)],
        ),
        "offset": ("The empty coalition is not worth 0.", [case(n, "offset") for n in small]),
        "null-players": ("Some players never matter.", [case(n, "null", runs=2) for n in small]),
        "constant": ("No player matters.", [case(n, "constant") for n in s.sizes(1, 3)]),
        "scale": (
            "Tiny and huge worths.",
            [case(n, "integers", power=p) for p in (-20, -60, 70) for n in s.sizes(2, 5)],
        ),
    }
    return bind(suite, values, s)

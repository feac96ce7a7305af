"""The checks of a Walsh-Hadamard transform."""

from __future__ import annotations

from collections.abc import Callable, Collection
from functools import partial
from typing import TypeAlias

from dnflearn.base import validation
from dnflearn.base.types import Floats, Number, Seed
from dnflearn_proofs.conformance.check import Check, Suite, bind, run_checks
from dnflearn_proofs.conformance.options import FALSE_ALARM, MAX_MEMORY, MAX_SECONDS, Settings
from dnflearn_proofs.conformance.report import Report
from dnflearn_proofs.conformance.transform import Kind, TransformCase

Transform: TypeAlias = Callable[[Floats], object]

_MOST = 16
_CONSTANTS: tuple[Kind, ...] = ("false", "true", "zero")


def check_transform(
    transform: Transform,
    *,
    normalised: bool = False,
    batches: bool = False,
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
    """Check ``transform(values)``, given a new array of ``2 ** n`` floats that it may change.

    Entry z of its answer must be the sum over x of ``values[x] * (-1) ** popcount(z & x)``,
    divided by ``2 ** n`` if ``normalised``. It may be off by ``tolerance`` times the largest
    entry. With ``batches``, some arrays have more axes, and the last is to be transformed.

    Parameters
    ----------
    transform
        Your function.
    normalised
        Whether the answer is divided by ``2 ** n``.
    batches
        Whether to add arrays of several axes.
    tolerance
        The error allowed, as a share of the largest entry.
    min_n, max_n, expected_failures, seed, false_alarm, max_queries, max_seconds, max_memory
        See `Options`.

    Returns
    -------
    Report
        It is true if the code passed, and prints each check's outcome.

    Raises
    ------
    ParameterError
        If an option is out of range. A fault in your code is reported, and not raised.

    Examples
    --------
    >>> from dnflearn import fast
    >>> check_transform(fast.walsh_hadamard, max_n=4).passed
    True
    """
    s = Settings(
        min_n, max_n, expected_failures, seed, false_alarm, max_queries, max_seconds, max_memory
    )
    return run_checks(_checks(transform, normalised, batches, tolerance, s))


def transform_checks(
    transform: Transform,
    *,
    normalised: bool = False,
    batches: bool = False,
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
    """Return the checks of `check_transform`, not yet run.

    Parameters
    ----------
    transform
        Your function.
    normalised
        Whether the answer is divided by ``2 ** n``.
    batches
        Whether to add arrays of several axes.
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
    >>> import dnflearn as dl
    >>> transform_checks(dl.fast.walsh_hadamard)[0].name
    'signs'
    """
    s = Settings(
        min_n, max_n, expected_failures, seed, false_alarm, max_queries, max_seconds, max_memory
    )
    return _checks(transform, normalised, batches, tolerance, s)


def _checks(
    transform: Transform, normalised: bool, batches: bool, tolerance: Number, s: Settings
) -> list[Check]:
    validation.integer("min_n", s.min_n, 1, _MOST)
    slack = 0.0 if tolerance == 0 else float(validation.probability("tolerance", tolerance))
    case = partial(TransformCase, normalised=normalised, tolerance=slack)
    small = s.sizes(1, 2, 3, 4, 5, 6)
    suite: Suite = {
        "signs": ("A table of +1 and -1.", [case(n, "signs", runs=8) for n in small]),
        "bits": ("A table of 0 and 1, as numbers.", [case(n, "bits", runs=4) for n in small]),
        "integers": ("A table of integers.", [case(n, "integers", runs=2) for n in small]),
        "constant": (
            "A constant table.",
            [case(n, kind) for n in s.sizes(1, 3, 8) for kind in _CONSTANTS],
        ),
        "scale": (
            "Tiny and huge values.",
            [case(n, "integers", power=p) for p in (-3, -20, -60, 70) for n in s.sizes(2, 6)],
        ),
        "long": (
            "Long tables, whose sums overflow narrow types.",
            [case(n, "signs", optional=n > 10) for n in s.sizes(*range(7, 14))]
            + [case(n, "false", optional=n > 10) for n in s.sizes(14, 15, _MOST)],
        ),
    }
    if batches:
        shapes = (1,), (3,), (4,), (2, 3)
        cases = [case(n, "integers", rows=rows) for n in s.sizes(1, 2, 5) for rows in shapes]
        suite = {**suite, "batches": ("Each row is transformed alone.", cases)}
    return bind(suite, transform, s)

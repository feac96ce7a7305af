"""The checks of a heavy-coefficient finder.

A required case of many variables has theta above 0.7, which a textbook algorithm can afford.
Smaller ones are reached by optional steps.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Mapping
from fractions import Fraction
from typing import SupportsFloat, TypeAlias

from dnflearn.base.types import Frequency, Seed
from dnflearn.functions.dnf import DNF
from dnflearn.functions.polynomial import SparsePolynomial
from dnflearn_proofs.conformance.box import ValueBox
from dnflearn_proofs.conformance.check import AnyCase, Check, Suite, bind, run_checks
from dnflearn_proofs.conformance.heavy import HeavyCase
from dnflearn_proofs.conformance.options import FALSE_ALARM, MANY, MAX_MEMORY, MAX_SECONDS, Settings
from dnflearn_proofs.conformance.report import Report
from dnflearn_proofs.conformance.seeds import Finishes, Repeats, Varies
from dnflearn_proofs.noisy_parity import NoisyParity
from dnflearn_proofs.targets import bent, noisy, term

HeavyFinder: TypeAlias = Callable[
    [ValueBox, int, float, float, int], Mapping[Frequency, SupportsFloat]
]
Cases: TypeAlias = Iterator[AnyCase]


def check_heavy_finder(
    find: HeavyFinder,
    *,
    real: bool = False,
    min_n: int = 1,
    max_n: int | None = None,
    expected_failures: Collection[str] = (),
    seed: Seed = 0,
    false_alarm: float = FALSE_ALARM,
    max_queries: float | None = None,
    max_seconds: float = MAX_SECONDS,
    max_memory: int | None = MAX_MEMORY,
) -> Report:
    """Check ``find(fn, n, theta, delta, seed) -> {frequency: estimate}``.

    Except with probability delta, it must list every Fourier coefficient of magnitude at least
    theta and none below theta / 2, each to within theta / 4. ``fn`` maps an ``(m, n)`` array of
    zeros and ones to m values +1 or -1. With ``real``, some cases give floats instead, of
    magnitude at most ``fn.bound``.

    Parameters
    ----------
    find
        Your function.
    real
        Whether to add cases with real values.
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
    >>> report = check_heavy_finder(lambda fn, n, theta, delta, seed: {}, max_n=1)
    >>> report.passed, report.failures["constant"].problem
    (False, '() is missing, though its coefficient is 1')
    """
    s = Settings(
        min_n, max_n, expected_failures, seed, false_alarm, max_queries, max_seconds, max_memory
    )
    return run_checks(_checks(find, real, s))


def heavy_finder_checks(
    find: HeavyFinder,
    *,
    real: bool = False,
    min_n: int = 1,
    max_n: int | None = None,
    expected_failures: Collection[str] = (),
    seed: Seed = 0,
    false_alarm: float = FALSE_ALARM,
    max_queries: float | None = None,
    max_seconds: float = MAX_SECONDS,
    max_memory: int | None = MAX_MEMORY,
) -> list[Check]:
    """Return the checks of `check_heavy_finder`, not yet run.

    Parameters
    ----------
    find
        Your function.
    real
        Whether to add cases with real values.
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
    >>> heavy_finder_checks(lambda fn, n, theta, delta, seed: {})[0].name
    'cost'
    """
    s = Settings(
        min_n, max_n, expected_failures, seed, false_alarm, max_queries, max_seconds, max_memory
    )
    return _checks(find, real, s)


def _checks(find: HeavyFinder, real: bool, s: Settings) -> list[Check]:
    suite: Suite = {
        "cost": ("It finds one coefficient at a cost that is not exponential.", _cost(s)),
        "basics": ("Variables, signs and values follow the conventions.", _basics(s)),
        "constant": ("A constant function has one coefficient, at ().", _constant(s)),
        "threshold": ("A coefficient exactly at theta is listed.", _threshold(s)),
        "light": ("No coefficient below theta / 2 is listed.", _light(s)),
        "accuracy": ("Each estimate is within theta / 4.", _accuracy(s)),
        "high-degree": ("A parity is found whatever its degree.", _high_degree(s)),
        "many-variables": ("Nothing changes at 64 variables or beyond.", _many_variables(s)),
        "noise": ("A parity is found among many light coefficients.", _noise(s)),
        "many-heavy": ("Every heavy coefficient is listed, however many.", _many_heavy(s)),
        "small-theta": ("No absolute cutoff hides small coefficients.", _small_theta(s)),
        "same-seed": ("The seed fixes the queries and the answer.", _same_seed(s)),
        "other-seed": ("Unless it reads the table, it draws points from the seed.", _other_seed(s)),
        "failure-rate": ("It fails with probability at most delta.", _failure_rate(s)),
    }
    if real:
        suite = {**suite, "scale": ("Real functions are handled at any scale.", _scale(s))}
    return bind(suite, find, s)


def _cost(s: Settings) -> Cases:
    for n in s.sizes(10, 16, MANY):
        yield Finishes(HeavyCase(NoisyParity(n, (0,)), 0.9))


def _basics(s: Settings) -> Cases:
    for n in s.sizes(1, 2, 3):
        yield HeavyCase(DNF(n, [{0: 1}]), 0.5)
        yield HeavyCase(DNF(n, [{n - 1: 0}]), 0.5)
    for n in s.sizes(3, 4, 5, least=3):
        yield HeavyCase(DNF(n, [{0: 1, 1: 0}]), 0.4)
        yield HeavyCase(DNF(n, [{0: 1, 1: 1}, {1: 0, n - 1: 0}]), 0.4)
        yield HeavyCase(noisy(n, 0.25), 0.35, optional=True)
    for n in s.sizes(MANY, least=8):
        yield HeavyCase(NoisyParity(n, (1, 4, n - 1), flips=1), 0.9)
        yield HeavyCase(DNF(n, [{0: 1, n - 2: 0}]), 0.45, optional=True)
        yield HeavyCase(DNF(n, [{0: 1, 3: 0}, {2: 1, 5: 1, n - 1: 0}]), 0.23, optional=True)


def _constant(s: Settings) -> Cases:
    for n in s.sizes(1, 4, MANY):
        yield HeavyCase(DNF(n, []), 0.9)
        yield HeavyCase(DNF(n, [{}]), 0.9)


def _threshold(s: Settings) -> Cases:
    for n in s.sizes(2, 5, least=2):
        yield HeavyCase(term(n, 2), 0.5, runs=4)
    for n in s.sizes(3, 12, MANY, least=3):
        yield HeavyCase(noisy(n, 0.75, selectors=3), 0.75, runs=6)
        yield HeavyCase(noisy(n, -0.75), 0.75, runs=6)
    for n in s.sizes(MANY, least=8):
        yield HeavyCase(term(n, 2), 0.5, runs=3, optional=True)
        yield HeavyCase(noisy(n, 0.375), 0.375, runs=3, optional=True)


def _light(s: Settings) -> Cases:
    for n in s.sizes(3, least=3):
        yield HeavyCase(term(n, 3), 0.501, runs=3)
    for n in s.sizes(4, least=4):
        yield HeavyCase(bent(n, 2), 0.501, runs=3)
    for n in s.sizes(8, MANY, least=8):
        yield HeavyCase(noisy(n, 0.375, selectors=6), 0.751, runs=3)
    for n in s.sizes(MANY, least=8):
        yield HeavyCase(term(n, 3), 0.501, runs=3, optional=True)


def _accuracy(s: Settings) -> Cases:
    for n in s.sizes(2, MANY):
        first = 0.8 if n > 8 else 0.4
        for halvings in range(5):
            parity = NoisyParity(n, (0,), flips=halvings % 2)
            yield HeavyCase(parity, first / 2**halvings, optional=halvings > 0)


def _high_degree(s: Settings) -> Cases:
    for n in s.sizes(2, 3, 4, 6, 9, 12, 16, MANY):
        yield HeavyCase(NoisyParity(n, range(n)), 0.9)
    for n in s.sizes(MANY):
        for step in (8, 4, 2):
            yield HeavyCase(NoisyParity(n, range(0, n, step)), 0.9)


def _many_variables(s: Settings) -> Cases:
    for n in s.sizes(63, 64, 65, 130, 300, least=33):
        yield HeavyCase(DNF(n, [{n - 1: 1}]), 0.9, optional=n > 130)
        if n > 63:
            yield HeavyCase(NoisyParity(n, range(n)), 0.9, optional=n > 130)
    for n in s.sizes(70, least=33):
        yield HeavyCase(noisy(n, 0.875), 0.8)
        yield HeavyCase(DNF(n, [{1: 1, n - 1: 0}]), 0.45, optional=True)


def _noise(s: Settings) -> Cases:
    for n in s.sizes(10, MANY, least=6):
        yield HeavyCase(noisy(n, 0.8125, selectors=10), 0.75, runs=2)
        yield HeavyCase(noisy(n, -0.5, selectors=10), 0.45, runs=2, optional=True)
        yield HeavyCase(noisy(n, 0.3125, selectors=10), 0.28, optional=True)


def _many_heavy(s: Settings) -> Cases:
    for n in s.sizes(8, MANY):
        for pairs in range(min(n // 2, 4 if n <= 16 else 3) + 1):
            yield HeavyCase(bent(n, pairs), 0.9 / 2**pairs, optional=pairs > 0)


def _small_theta(s: Settings) -> Cases:
    for width in range(1, min(s.nearest(15), 15) + 1):
        n = s.nearest(width)
        yield HeavyCase(term(n, width), 0.9 / 2 ** (width - 1), optional=width > 1)


def _same_seed(s: Settings) -> Cases:
    for n in s.sizes(5, MANY):
        yield Repeats(HeavyCase(noisy(n, 0.875), 0.8))
        yield Repeats(HeavyCase(noisy(n, 0.875), 0.8), seed=0)


def _other_seed(s: Settings) -> Cases:
    for n in s.sizes(MANY):
        yield Varies(HeavyCase(NoisyParity(n, (0,)), 0.9))


def _failure_rate(s: Settings) -> Cases:
    for n in s.sizes(3):
        yield HeavyCase(noisy(n, 0.75), 0.75, delta=0.01, runs=30)
        yield HeavyCase(noisy(n, 0.75), 0.75, delta=0.1, runs=30)
    for n in s.sizes(MANY, least=8):
        yield HeavyCase(noisy(n, 0.75), 0.72, delta=0.1, runs=10, optional=True)


def _scale(s: Settings) -> Cases:
    for n in s.sizes(3, MANY, least=3):
        for power in (0, -10, -40, -100, 40):
            unit = Fraction(2) ** power
            parts = {(0, n - 1): -7 * unit / 8, (1,): unit / 8}
            yield HeavyCase(SparsePolynomial(n, parts), 0.8 * float(unit))
        yield HeavyCase(SparsePolynomial[Fraction](n, {}), 0.9)

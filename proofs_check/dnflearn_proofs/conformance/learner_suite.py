"""The checks of a learner. Every target is a DNF of at most eight terms."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator
from itertools import product
from typing import TypeAlias

from dnflearn.base.types import Seed
from dnflearn.functions.dnf import DNF
from dnflearn_proofs.conformance.box import TruthBox
from dnflearn_proofs.conformance.check import Check, Suite, bind, run_checks
from dnflearn_proofs.conformance.learner import LearnerCase
from dnflearn_proofs.conformance.options import FALSE_ALARM, MANY, MAX_MEMORY, MAX_SECONDS, Settings
from dnflearn_proofs.conformance.report import Report
from dnflearn_proofs.conformance.seeds import Finishes, Repeats, Varies

Learner: TypeAlias = Callable[[TruthBox, int, float, float, int], object]
Cases: TypeAlias = Iterator[LearnerCase]


def check_learner(
    learn: Learner,
    *,
    min_n: int = 1,
    max_n: int | None = None,
    expected_failures: Collection[str] = (),
    seed: Seed = 0,
    false_alarm: float = FALSE_ALARM,
    max_queries: float | None = None,
    max_seconds: float = MAX_SECONDS,
    max_memory: int | None = MAX_MEMORY,
) -> Report:
    """Check ``learn(fn, n, epsilon, delta, seed) -> hypothesis``.

    Except with probability delta, the hypothesis must err on at most a share epsilon of all
    points. ``fn`` maps an ``(m, n)`` array of zeros and ones to m booleans. The hypothesis is
    such a function too, or an object with one as its ``predict``.

    Parameters
    ----------
    learn
        Your function.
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
    >>> list(check_learner(lambda fn, n, *_: DNF(n, []), max_n=1).failures)[:2]
    ['basics', 'constant']
    """
    s = Settings(
        min_n, max_n, expected_failures, seed, false_alarm, max_queries, max_seconds, max_memory
    )
    return run_checks(_checks(learn, s))


def learner_checks(
    learn: Learner,
    *,
    min_n: int = 1,
    max_n: int | None = None,
    expected_failures: Collection[str] = (),
    seed: Seed = 0,
    false_alarm: float = FALSE_ALARM,
    max_queries: float | None = None,
    max_seconds: float = MAX_SECONDS,
    max_memory: int | None = MAX_MEMORY,
) -> list[Check]:
    """Return the checks of `check_learner`, not yet run.

    Parameters
    ----------
    learn
        Your function.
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
    >>> learner_checks(lambda fn, n, *_: fn)[0].name
    'cost'
    """
    s = Settings(
        min_n, max_n, expected_failures, seed, false_alarm, max_queries, max_seconds, max_memory
    )
    return _checks(learn, s)


def _checks(learn: Learner, s: Settings) -> list[Check]:
    literals = [LearnerCase(DNF(n, [{0: 1}]), 0.2) for n in s.sizes(10, 16, MANY)]
    suite: Suite = {
        "cost": ("It learns a literal at a cost that is not exponential.", map(Finishes, literals)),
        "basics": ("It learns literals and small formulas.", _basics(s)),
        "constant": ("It learns false and true.", _constant(s)),
        "rare": ("It learns a term that covers just over epsilon.", _rare(s)),
        "parity": ("It learns a DNF that no single variable is correlated with.", _parity(s)),
        "many-variables": ("Nothing changes at 64 variables or beyond.", _many_variables(s)),
        "same-seed": (
            "The seed fixes the queries and the hypothesis.",
            [Repeats(case, seed) for case in literals[-1:] for seed in (None, 0)],
        ),
        "other-seed": (
            "Unless it reads the table, it draws points from the seed.",
            map(Varies, literals[-1:]),
        ),
        "failure-rate": ("It fails with probability at most delta.", _failure_rate(s)),
    }
    return bind(suite, learn, s)


def _basics(s: Settings) -> Cases:
    for n in s.sizes(1, 2, 3):
        yield LearnerCase(DNF(n, [{0: 1}]), 0.2)
        yield LearnerCase(DNF(n, [{n - 1: 0}]), 0.2)
    for n in s.sizes(5, 10, MANY, least=5):
        yield LearnerCase(DNF(n, [{0: 1, n - 2: 0}]), 0.2)
        yield LearnerCase(DNF(n, [{0: 1, 1: 0}, {1: 1, 2: 1, n - 1: 0}]), 0.1, optional=True)


def _constant(s: Settings) -> Cases:
    for n in s.sizes(1, 4, MANY):
        yield LearnerCase(DNF(n, []), 0.2)
        yield LearnerCase(DNF(n, [{}]), 0.2)


def _rare(s: Settings) -> Cases:
    for n, widest in (s.nearest(8), 7), (s.nearest(MANY), 4):
        for width in range(2, min(n, widest) + 1):
            term = {n - 1 - i: i % 2 for i in range(width)}
            epsilon = (0.9 if n <= 14 else 0.5) / 2**width
            yield LearnerCase(DNF(n, [term]), epsilon, runs=3, optional=width > 2)


def _parity(s: Settings) -> Cases:
    for n in s.sizes(4, MANY):
        for degree in range(2, min(n, 4) + 1):
            odd = (bits for bits in product((0, 1), repeat=degree) if sum(bits) % 2)
            terms = [{i * (n // degree): bit for i, bit in enumerate(bits)} for bits in odd]
            yield LearnerCase(DNF(n, terms), 0.2, optional=degree > 2)


def _many_variables(s: Settings) -> Cases:
    for n in s.sizes(63, 64, 65, 130, 300, least=33):
        yield LearnerCase(DNF(n, [{n - 1: 1}]), 0.2, optional=n > 130)
    for n in s.sizes(70, least=33):
        yield LearnerCase(DNF(n, [{1: 1, n - 1: 0}]), 0.2)


def _failure_rate(s: Settings) -> Cases:
    for n in s.sizes(3, least=2):
        for delta in 0.01, 0.1:
            yield LearnerCase(DNF(n, [{0: 1, 1: 0}]), 0.2, delta, runs=30)
    for n in s.sizes(MANY, least=2):
        yield LearnerCase(DNF(n, [{0: 1, 1: 0}]), 0.2, 0.1, runs=10, optional=True)

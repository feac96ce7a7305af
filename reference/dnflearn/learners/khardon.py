"""The five learners of Khardon, "On Using the Fourier Transform to Learn Disjoint DNF".

They are one algorithm at five thresholds: find the heavy coefficients of the +1/-1 target with
Kushilevitz-Mansour, estimate them, and take the sign of their sum. Each guarantee holds except
with probability ``delta``, for a target that is in the class; nothing tests that it is. The
queries grow about as ``n / theta ** 3``, and a call that could pass ``max_queries`` or the
backend's limit is refused before the first. Trees are disjoint DNF: see `DecisionTree.to_dnf`.
"""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction

from dnflearn import fast
from dnflearn.base import validation
from dnflearn.base.points import to_frequency
from dnflearn.base.types import Number, Seed
from dnflearn.functions.function import counted
from dnflearn.functions.polynomial import SparsePolynomial
from dnflearn.functions.result import BooleanResult
from dnflearn.functions.storable import (
    Document,
    from_document,
    to_number,
    typed,
)
from dnflearn.functions.threshold import ParityThreshold
from dnflearn.learners import khardon_plans as plans
from dnflearn.oracle.oracle import BooleanOracle
from dnflearn.oracle.targets import BooleanTarget, as_boolean_oracle
from dnflearn.papers.backend import Backend, allowed_queries, backend_limit
from dnflearn.papers.coins import as_coins
from dnflearn.papers.draws import Sample
from dnflearn.papers.parameters import KushilevitzMansour, require_affordable

_MAX_COUNT = 1 << 64  # Far past any affordable run; it only keeps the planning quick.
_MAX_LOGARITHM = 64  # The same limit, for a width or a number of terms that is an exponent.


@dataclass(frozen=True, repr=False)
class KhardonResult(BooleanResult, kind="khardon"):
    """The estimated coefficients that were found at ``theta``, and the sign of their sum.

    Attributes
    ----------
    hypothesis
        The sign of the polynomial.
    polynomial
        The estimated coefficients.
    theta
        The magnitude from which they were sought.
    queries
        What the run spent.

    Examples
    --------
    >>> import dnflearn as dl
    >>> learn_sparse_exactly(dl.DNF(4, [{3: 1}]), t=1, seed=0).polynomial.coefficients[(3,)]
    Fraction(1, 1)
    """

    hypothesis: ParityThreshold
    polynomial: SparsePolynomial[Fraction]
    theta: Fraction
    queries: int

    def headline(self) -> str:
        return f"{counted(self.polynomial.size, 'coefficient')} at theta = {self.theta}"

    @classmethod
    def from_fields(cls, fields: Document) -> KhardonResult:
        return KhardonResult(
            typed(from_document(fields["hypothesis"]), ParityThreshold),
            typed(from_document(fields["polynomial"]), SparsePolynomial),
            validation.positive("theta", to_number(fields["theta"])),
            validation.integer("queries", fields["queries"]),
        )


def learn_sparse_approximation(
    f: BooleanTarget,
    t: int,
    epsilon: Number,
    delta: Number = 0.01,
    *,
    backend: Backend = fast,
    seed: Seed = None,
    max_queries: float | None = None,
) -> KhardonResult:
    """Learn f to an error below epsilon, if a t-sparse g has ``E[(f - g)^2] <= epsilon / 2``.

    Khardon's Theorem 1, at theta about ``sqrt(3 epsilon / 8t)``. The text has epsilon in the
    premise too, which leaves nothing for the coefficients that are missed or misjudged, and the
    smaller threshold epsilon/t. Claims: ``khardon.theorem1``, ``khardon.item2.repaired``.

    Parameters
    ----------
    f
        The target: a Boolean oracle or a known Boolean function.
    t
        The most coefficients that are needed.
    epsilon
        The share of all points on which the hypothesis may be wrong.
    delta
        The chance of failure that is allowed, between 0 and 1.
    backend
        The module that does the arithmetic: ``dnflearn.fast`` or ``dnflearn.exact``.
    seed
        An int or a NumPy generator, to repeat a run; None for fresh randomness.
    max_queries
        The most queries to make. The backend's own limit applies too.

    Returns
    -------
    KhardonResult
        The hypothesis. If the premise is true, the guarantee holds except with probability
        ``delta``.

    Raises
    ------
    ParameterError
        If an argument is of the wrong kind or out of range.
    LimitError
        If a step would pass the limit on queries.

    Examples
    --------
    >>> from dnflearn import DNF
    >>> f = DNF(10, [{0: 1}, dict.fromkeys(range(1, 10), 1)])
    >>> list(learn_sparse_approximation(f, t=1, epsilon=0.1, seed=0).polynomial.coefficients)
    [(0,)]
    """
    oracle, t = as_boolean_oracle(f), validation.integer("t", t, 1, _MAX_COUNT)
    plan = plans.sparse_approximation(oracle.n, t, validation.probability("epsilon", epsilon))
    return _learn(oracle, plan, delta, backend, seed, max_queries)


def learn_sparse_exactly(
    f: BooleanTarget,
    t: int,
    delta: Number = 0.01,
    *,
    backend: Backend = fast,
    seed: Seed = None,
    max_queries: float | None = None,
) -> KhardonResult:
    """Learn f without any error, if its +1/-1 form has at most t non-zero coefficients.

    Khardon's Lemma 1, at theta = 1/t. The text has 1/(4t), which keeps the sum within 1/4 of f;
    within 1 is enough for its sign. Claim: ``khardon.lemma1``.

    Parameters
    ----------
    f
        The target: a Boolean oracle or a known Boolean function.
    t
        The most coefficients that are needed.
    delta
        The chance of failure that is allowed, between 0 and 1.
    backend
        The module that does the arithmetic: ``dnflearn.fast`` or ``dnflearn.exact``.
    seed
        An int or a NumPy generator, to repeat a run; None for fresh randomness.
    max_queries
        The most queries to make. The backend's own limit applies too.

    Returns
    -------
    KhardonResult
        The hypothesis. If the premise is true, the guarantee holds except with probability
        ``delta``.

    Raises
    ------
    ParameterError
        If an argument is of the wrong kind or out of range.
    LimitError
        If a step would pass the limit on queries.

    Examples
    --------
    >>> from dnflearn import DNF, exact
    >>> f = DNF(10, [{3: 1, 7: 0}])
    >>> exact.distance(f, learn_sparse_exactly(f, t=4, seed=0).hypothesis)
    Fraction(0, 1)
    """
    oracle, t = as_boolean_oracle(f), validation.integer("t", t, 1, _MAX_COUNT)
    return _learn(oracle, plans.exactly_sparse(oracle.n, t), delta, backend, seed, max_queries)


def learn_disjoint_dnf(
    f: BooleanTarget,
    m: int,
    epsilon: Number,
    delta: Number = 0.01,
    *,
    backend: Backend = fast,
    seed: Seed = None,
    max_queries: float | None = None,
) -> KhardonResult:
    """Learn a DNF of at most m terms, no two of which overlap, to an error below epsilon.

    Khardon's Theorem 2, at theta at least ``7 epsilon / 8(2m + 1)``. The text's cut of the terms,
    at log2(2m/epsilon), is for 0/1 values; for +1/-1 it is at log2(8m/epsilon). Claims:
    ``khardon.theorem2``, ``khardon.norm``.

    Parameters
    ----------
    f
        The target: a Boolean oracle or a known Boolean function.
    m
        The most terms that the target has.
    epsilon
        The share of all points on which the hypothesis may be wrong.
    delta
        The chance of failure that is allowed, between 0 and 1.
    backend
        The module that does the arithmetic: ``dnflearn.fast`` or ``dnflearn.exact``.
    seed
        An int or a NumPy generator, to repeat a run; None for fresh randomness.
    max_queries
        The most queries to make. The backend's own limit applies too.

    Returns
    -------
    KhardonResult
        The hypothesis. If the premise is true, the guarantee holds except with probability
        ``delta``.

    Raises
    ------
    ParameterError
        If an argument is of the wrong kind or out of range.
    LimitError
        If a step would pass the limit on queries.

    Examples
    --------
    >>> from dnflearn import DNF, exact
    >>> f = DNF(4, [{0: 1, 1: 1}, {0: 0, 3: 0}])
    >>> exact.distance(f, learn_disjoint_dnf(f, m=2, epsilon=0.5, seed=0).hypothesis)
    Fraction(0, 1)
    """
    oracle, m = as_boolean_oracle(f), validation.integer("m", m, 1, _MAX_COUNT)
    plan = plans.disjoint(oracle.n, m, validation.probability("epsilon", epsilon))
    return _learn(oracle, plan, delta, backend, seed, max_queries)


def learn_disjoint_dnf_exactly(
    f: BooleanTarget,
    m: int,
    delta: Number = 0.01,
    *,
    width: int | None = None,
    backend: Backend = fast,
    seed: Seed = None,
    max_queries: float | None = None,
) -> KhardonResult:
    """Learn without any error a disjoint DNF of at most m terms of at most ``width`` literals.

    Khardon's Theorem 3: Lemma 1 with t = ``m (2 ** width - 1) + 1``. The width is log2(n), rounded
    down, unless it is given. Claim: ``khardon.theorem3``.

    Parameters
    ----------
    f
        The target: a Boolean oracle or a known Boolean function.
    m
        The most terms that the target has.
    delta
        The chance of failure that is allowed, between 0 and 1.
    width
        The most literals in a term.
    backend
        The module that does the arithmetic: ``dnflearn.fast`` or ``dnflearn.exact``.
    seed
        An int or a NumPy generator, to repeat a run; None for fresh randomness.
    max_queries
        The most queries to make. The backend's own limit applies too.

    Returns
    -------
    KhardonResult
        The hypothesis. If the premise is true, the guarantee holds except with probability
        ``delta``.

    Raises
    ------
    ParameterError
        If an argument is of the wrong kind or out of range.
    LimitError
        If a step would pass the limit on queries.

    Examples
    --------
    >>> from dnflearn import DNF, exact
    >>> f = DNF(4, [{0: 1, 1: 1}, {0: 0, 3: 0}])
    >>> exact.distance(f, learn_disjoint_dnf_exactly(f, m=2, seed=0).hypothesis)
    Fraction(0, 1)
    """
    oracle, m = as_boolean_oracle(f), validation.integer("m", m, 1, _MAX_COUNT)
    width = oracle.n.bit_length() - 1 if width is None else width
    plan = plans.exactly_disjoint(
        oracle.n, m, validation.integer("width", width, 0, _MAX_LOGARITHM)
    )
    return _learn(oracle, plan, delta, backend, seed, max_queries)


def learn_few_term_dnf(
    f: BooleanTarget,
    m: int,
    epsilon: Number,
    delta: Number = 0.01,
    *,
    backend: Backend = fast,
    seed: Seed = None,
    max_queries: float | None = None,
) -> KhardonResult:
    """Learn any DNF of at most m terms to an error below epsilon; it is polynomial for m = log n.

    Khardon's Theorem 4, at theta at least ``7 epsilon / 8(2N + 1)`` with N = ``2 ** m - 1``. The
    text cuts the N conjunctions as in Theorem 2, but they overlap, so the cut here is at
    log2(8 N^2 / epsilon). Claims: ``khardon.theorem4.repaired``, ``khardon.norm``.

    Parameters
    ----------
    f
        The target: a Boolean oracle or a known Boolean function.
    m
        The most terms that the target has.
    epsilon
        The share of all points on which the hypothesis may be wrong.
    delta
        The chance of failure that is allowed, between 0 and 1.
    backend
        The module that does the arithmetic: ``dnflearn.fast`` or ``dnflearn.exact``.
    seed
        An int or a NumPy generator, to repeat a run; None for fresh randomness.
    max_queries
        The most queries to make. The backend's own limit applies too.

    Returns
    -------
    KhardonResult
        The hypothesis. If the premise is true, the guarantee holds except with probability
        ``delta``.

    Raises
    ------
    ParameterError
        If an argument is of the wrong kind or out of range.
    LimitError
        If a step would pass the limit on queries.

    Examples
    --------
    >>> from dnflearn import DNF, exact
    >>> f = DNF(4, [{0: 1, 1: 1}, {2: 0}])
    >>> exact.distance(f, learn_few_term_dnf(f, m=2, epsilon=0.5, seed=0).hypothesis)
    Fraction(0, 1)
    """
    oracle, m = as_boolean_oracle(f), validation.integer("m", m, 1, _MAX_LOGARITHM)
    plan = plans.few_terms(oracle.n, m, validation.probability("epsilon", epsilon))
    return _learn(oracle, plan, delta, backend, seed, max_queries)


def _learn(
    f: BooleanOracle,
    plan: plans.Plan,
    delta: Number,
    backend: Backend,
    seed: Seed,
    max_queries: float | None,
) -> KhardonResult:
    """Give half of delta to the search and half to the estimates."""
    half, coins, before = validation.probability("delta", delta) / 2, as_coins(seed), f.queries
    search = KushilevitzMansour.at(f.n, plan.theta, half)
    limit = allowed_queries(max_queries, backend_limit(backend))
    most = search.queries + plan.sample_size(search.most, half)
    require_affordable(most, limit, f"Khardon's learner at theta = {plan.theta}")
    found = sorted(backend.kushilevitz_mansour(f, search, search.draw(coins)))
    estimates = {}
    if found:
        sample = Sample.draw(coins, plan.sample_size(len(found), half), f.n)
        values = backend.estimate(f, sample, found)
        estimates = dict(zip(map(to_frequency, found), values, strict=True))
    h = SparsePolynomial(f.n, estimates, f.names)
    return KhardonResult(ParityThreshold.sign_of(h), h, plan.theta, f.queries - before)

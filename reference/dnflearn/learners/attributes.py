"""The search for relevant variables, which makes any learner attribute efficient (BJT 5.4)."""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction
from typing import Generic, Protocol, TypeVar

import numpy as np

from dnflearn import fast
from dnflearn.base import validation
from dnflearn.base.bisection import Bisection
from dnflearn.base.errors import ParameterError
from dnflearn.base.points import from_integers, to_mask, word_count
from dnflearn.base.types import Bits, Booleans, Number, Seed
from dnflearn.functions.composite import Junta as Junta
from dnflearn.functions.composite import lift
from dnflearn.functions.function import BooleanFunction, boolean_from, counted
from dnflearn.functions.result import BooleanResult
from dnflearn.functions.storable import (
    Document,
    from_document,
)
from dnflearn.functions.threshold import ParityThreshold
from dnflearn.learners.supply import Supply
from dnflearn.oracle.oracle import BooleanOracle, Oracle
from dnflearn.oracle.targets import BooleanTarget, as_boolean_oracle
from dnflearn.papers.coins import Coins
from dnflearn.papers.sample_sizes import ceil_scaled_log

_FIRST_BATCH = 8  # Small, since an influential variable shows within the first few pairs.


class HasHypothesis(Protocol):
    """The result of any learner."""

    @property
    def hypothesis(self) -> BooleanFunction:
        """What was learned."""


Result = TypeVar("Result", bound=HasHypothesis, covariant=True)


class Learner(Protocol[Result]):
    """A learner with its other arguments bound, as by `functools.partial`."""

    def __call__(
        self,
        f: BooleanOracle,
        /,
        *,
        epsilon: Fraction,
        delta: Fraction,
        seed: Coins,
        max_queries: int | None,
    ) -> Result:
        """Learn f to an error below epsilon, except with probability delta."""


@dataclass(frozen=True, repr=False)
class ProjectedResult(BooleanResult, Generic[Result], kind="projected"):
    """What `attribute_efficient` returns: a hypothesis that depends on a few of the variables.

    Attributes
    ----------
    hypothesis
        What was learned, over all the variables.
    variables
        Those that it depends on. Each was seen to matter.
    inner
        The learner's own result over those, or None if the target looked constant.
    queries, random_bits
        What the run spent.

    Examples
    --------
    >>> import dnflearn as dl
    >>> result = attribute_efficient(dl.learn, dl.DNF(500, [{7: 1, 400: 0}]), 0.1, seed=0)
    >>> result.variables, result.hypothesis.n
    ((7, 400), 500)
    """

    hypothesis: BooleanFunction
    variables: tuple[int, ...]
    inner: Result | None
    queries: int
    random_bits: int

    def headline(self) -> str:
        relevant = counted(len(self.variables), "relevant variable")
        return f"{relevant} of {self.hypothesis.n:,}; {counted(self.random_bits, 'random bit')}"

    @classmethod
    def from_fields(cls, fields: Document) -> ProjectedResult[BooleanResult]:
        hypothesis = boolean_from(fields["hypothesis"])
        inner = None if fields["inner"] is None else from_document(fields["inner"])
        if not isinstance(inner, BooleanResult | None):
            raise TypeError(f"expected a learner's result, not {type(inner).__name__}")
        variables = validation.frequency(fields["variables"], hypothesis.n)
        counts = (validation.integer(key, fields[key]) for key in ("queries", "random_bits"))
        return ProjectedResult(hypothesis, variables, inner, *counts)


def pairs_per_round(n: int, epsilon: Fraction, delta: Fraction) -> int:
    """Return 5.4's l: the pairs that miss a distance ``epsilon / 2`` with chance ``delta / 2n``.

    >>> pairs_per_round(1000, Fraction(1, 10), Fraction(1, 100))
    245
    """
    return ceil_scaled_log(2 / epsilon, 2 * n / delta)


def search_queries(n: int, r: int, epsilon: Number, delta: Number) -> int:
    """Return the most queries that the search makes when ``r`` of ``n`` variables are relevant.

    There are up to r + 1 rounds of two queries a pair, and r bisections. The text has r rounds.
    Claim: ``bjt.attribute_efficiency``.

    Parameters
    ----------
    n
        The number of variables.
    r
        The number of variables that matter.
    epsilon
        The share of all points on which the hypothesis may be wrong.
    delta
        The chance of failure that is allowed, between 0 and 1.

    Returns
    -------
    int
        The most queries.

    Raises
    ------
    ParameterError
        If an argument is of the wrong kind or out of range.

    Examples
    --------
    >>> search_queries(1000, 5, 0.1, 0.01)
    2990
    """
    n = validation.variable_count(n)
    r = validation.integer("r, the number of relevant variables,", r, 0, n)
    epsilon = validation.probability("epsilon", epsilon)
    pairs = pairs_per_round(n, epsilon, validation.probability("delta", delta))
    return (r + 1) * 2 * pairs + r * (n - 1).bit_length()


def relevant_variables(supply: Supply, pairs: int) -> tuple[int, ...]:
    """Add relevant variables to V until ``pairs`` random points all have f(x, y) = f(x, 0)."""
    V: list[int] = []
    while len(V) < supply.oracle.n:
        variable = _round(supply, V, pairs)
        if variable is None:
            break
        V.append(variable)
    return tuple(sorted(V))


def _round(supply: Supply, V: list[int], pairs: int) -> int | None:
    """Return a relevant variable outside V, if a pair shows one. Batches double, to stop early."""
    n, done = supply.oracle.n, 0
    kept = from_integers([to_mask(V)], n)
    while count := min(pairs - done, done + _FIRST_BATCH, supply.oracle.batch_size):
        points = supply.coins.points(count, n)
        projected = points & kept
        here, there = np.split(supply.ask(np.concatenate([points, projected])), 2)
        first = np.flatnonzero(here != there)[:1]
        if first.size:
            edge = Bisection(points[first], projected[first], here[first], there[first])
            while len(middle := edge.middles()):
                edge.narrow(supply.ask(middle))
            return int(edge.variables[0])
        done += count
    return None


def _projection(supply: Supply, V: tuple[int, ...]) -> BooleanOracle:
    """Return the oracle of x -> f(x, 0)."""
    f = supply.oracle

    def projected(bits: Bits) -> Booleans:
        points = np.zeros((len(bits), word_count(f.n)), np.uint64)
        for column, i in zip(bits.T, V, strict=True):
            points[:, i // 64] |= column.astype(np.uint64) << np.uint64(i % 64)
        return supply.ask(points) < 0

    return Oracle.boolean(projected, len(V), names=map(f.name, V), batch_size=f.batch_size)


def attribute_efficient(
    learner: Learner[Result],
    f: BooleanTarget,
    epsilon: Number,
    delta: Number = 0.01,
    *,
    seed: Seed = None,
    max_queries: float | None = None,
) -> ProjectedResult[Result]:
    """Find the variables that matter, and run a learner on those with the others set to 0.

    BJT 5.4. The learner gets ``epsilon / 2`` and ``delta / 2``, and its class must be closed under
    fixing variables. Except with probability ``delta``, the error is then below ``epsilon``. The
    search costs at most `search_queries`, which grows like ``r log n``. ``random_bits`` leaves out
    those of a learner that draws from the coins' generator, as `dnflearn.learn` does.
    Claim: ``bjt.attribute_efficiency``.

    Parameters
    ----------
    learner
        A function of ``(f, epsilon, delta, seed, max_queries)``, such as `dnflearn.learn`.
    f
        The target: a Boolean oracle or a known Boolean function.
    epsilon
        The share of all points on which the hypothesis may be wrong.
    delta
        The chance of failure that is allowed, between 0 and 1.
    seed
        An int or a NumPy generator, to repeat a run; None for fresh randomness.
    max_queries
        The most queries to make, those of the learner included.

    Returns
    -------
    ProjectedResult[Result]
        The hypothesis, the variables that matter, and the learner's own result.

    Raises
    ------
    ParameterError
        If an argument is of the wrong kind or out of range.
    LimitError
        If a step would pass the limit on queries.

    Notes
    -----
    The learner's ``seed`` is a `Coins`, from which ``seed.bits(63)`` draws an integer. An exact
    learner takes no epsilon, so wrap it in a function that drops that keyword; it is then exact
    only on the variables found.

    Examples
    --------
    >>> from functools import partial
    >>> from dnflearn import DNF
    >>> from dnflearn.learners import ExactSearch, harmonic_sieve
    >>> sieve = partial(harmonic_sieve, s=2, weak=ExactSearch())
    >>> attribute_efficient(sieve, DNF(5000, [{7: 1, 4000: 0}, {99: 1}]), 0.1, seed=0).variables
    (7, 99, 4000)
    """
    if not callable(learner):
        raise ParameterError(
            "the first argument is the learner, such as partial(harmonic_sieve, s=2, weak=...), "
            "and the second is the target"
        )
    oracle = as_boolean_oracle(f)
    epsilon = validation.probability("epsilon", epsilon)
    delta = validation.probability("delta", delta)
    supply = Supply(oracle, seed, max_queries, fast.QUERY_LIMIT)
    pairs = pairs_per_round(oracle.n, epsilon, delta)
    supply.require(2 * pairs, "a round of the search for relevant variables")
    V = relevant_variables(supply, pairs)
    inner: Result | None = None
    if V:
        left = None if max_queries is None else supply.limit - supply.queries
        g = _projection(supply, V)
        inner = learner(
            g, epsilon=epsilon / 2, delta=delta / 2, seed=supply.coins, max_queries=left
        )
        hypothesis = lift(inner.hypothesis, V, oracle.n, oracle.names)
    else:
        (value,) = supply.ask(from_integers([0], oracle.n))
        hypothesis = ParityThreshold(oracle.n, {(): int(value)}, oracle.names)
    return ProjectedResult(hypothesis, V, inner, supply.queries, supply.random_bits)

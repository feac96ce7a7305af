"""The Harmonic Sieve, at the constants that its proof needs (BJT section 5)."""

from __future__ import annotations

import math
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal, TypeAlias

from dnflearn.base import validation
from dnflearn.base.errors import LimitError, ParameterError
from dnflearn.base.points import point_range, word_count
from dnflearn.base.types import Number, Seed
from dnflearn.functions.composite import Majority as Majority
from dnflearn.functions.function import BooleanFunction, boolean_from, counted
from dnflearn.functions.result import BooleanResult
from dnflearn.functions.storable import (
    Document,
    typed,
)
from dnflearn.learners import schedule
from dnflearn.learners.boosting import Holdout, Stages, boost
from dnflearn.learners.supply import Supply
from dnflearn.learners.votes import threshold
from dnflearn.learners.weak_learner import WeakLearner, as_weak_learner
from dnflearn.learners.weak_parity import WeakParity
from dnflearn.oracle.targets import BooleanTarget, as_boolean_oracle

Booster: TypeAlias = Literal["majority", "comb"]

MAX_WEIGHT_BITS = 52  # A weight must be exact as a float64.
MAX_PRODUCT_BITS = 62  # An outer weight times an inner one must fit in an int64.
MAX_TEST_WORDS = 1 << 25  # The final test's points are held in memory: 256 MiB.


@dataclass(frozen=True, repr=False)
class SieveResult(BooleanResult, kind="sieve"):
    """What `harmonic_sieve` returns: a hypothesis, and what it cost.

    Attributes
    ----------
    hypothesis
        What was learned.
    certified
        Whether it passed the test. If so, its error is below epsilon, except with probability
        delta.
    queries, random_bits
        What the run spent.
    stages
        The number of calls of the weak learner.

    Examples
    --------
    >>> import dnflearn as dl
    >>> f, weak = dl.DNF(3, [{0: 1}]), dl.learners.ExactSearch()
    >>> result = harmonic_sieve(f, s=1, epsilon=0.1, weak=weak, seed=0)
    >>> result.certified, result.stages
    (True, 1)
    """

    hypothesis: BooleanFunction
    certified: bool
    queries: int
    random_bits: int
    stages: int

    def headline(self) -> str:
        status = "certified" if self.certified else "NOT certified"
        stages, bits = counted(self.stages, "stage"), counted(self.random_bits, "random bit")
        return f"{status} after {stages} and {bits}"

    @classmethod
    def from_fields(cls, fields: Document) -> SieveResult:
        counts = (validation.integer(k, fields[k]) for k in ("queries", "random_bits", "stages"))
        hypothesis = boolean_from(fields["hypothesis"])
        return SieveResult(hypothesis, typed(fields["certified"], bool), *counts)


@dataclass(frozen=True)
class SievePlan:
    """The sizes of a run: its boosters, each step's share of delta, and the final test's points.

    Attributes
    ----------
    n
        The number of variables.
    weak
        The weak learner.
    outer, inner
        The boosters' schedules. Only ``"comb"`` has an outer one.
    step_delta
        The chance of failure that each step is allowed.
    test_size, allowed
        The points of the final test, and the most mistakes with which it is passed.

    Notes
    -----
    BJT cite both boosters without stating them, so these constants are this library's. The claims
    under ``bjt.sieve`` and ``bjt.comb`` derive them.

    - The advantage is ``gamma = 1 / (2 ratio (2s + 1))``, where the ratio is 2c under Lemma 3 and 1
      for `ExactSearch`.
    - The number of stages is the least odd k with ``exp(-2 gamma^2 k) <= epsilon / 4``.
    - After i stages of which r were right, and with ``j = floor(k / 2) - r``, a point's weight is
      ``C(k - i - 1, j) (1/2 + gamma)^j (1/2 - gamma)^(k - i - 1 - j)``, scaled so that the largest
      is 1.
    - The least threshold searched is the largest power of two with ``4 theta sqrt(k / (1 - 2
      gamma)) <= epsilon / 4``. A stage that finds nothing votes false.
    - The final test takes ``ceil((32 / epsilon) ln(4k / delta))`` points, of which at most ``3
      epsilon / 4`` may be wrong.
    - B_Comb's outer booster is the same with gamma = 1/4. Its inner one runs to an error of 1/4
      under the outer weights, or of 3/16 on the filtered points.
    - When too few points pass the filter, the stage's hypothesis is a coin. It is tossed once and
      the constants allow for its worse side, so the hypothesis is a function. In the paper it stays
      random.

    Examples
    --------
    >>> import dnflearn as dl
    >>> SievePlan.at(10, 2, 0.1, 0.01, dl.learners.ExactSearch()).stages
    185
    """

    n: int
    weak: WeakLearner
    outer: schedule.Schedule | None
    inner: schedule.Schedule
    step_delta: Fraction
    test_size: int
    allowed: int

    @staticmethod
    def at(
        n: int,
        s: int,
        epsilon: Number,
        delta: Number,
        weak: WeakLearner | WeakParity,
        booster: Booster = "majority",
    ) -> SievePlan:
        """Split delta: half among the steps, half among the hypotheses that two runs may test.

        Parameters
        ----------
        n
            The number of variables.
        s
            The most terms that the target has.
        epsilon
            The share of all points on which the hypothesis may be wrong.
        delta
            The chance of failure that is allowed, between 0 and 1.
        weak
            What finds each parity, such as ``Figure3Parity()`` or ``ExactSearch()``.
        booster
            ``"majority"`` or ``"comb"``.

        Returns
        -------
        SievePlan
            The plan. Making it asks no query.

        Raises
        ------
        ParameterError
            If an argument is of the wrong kind or out of range.

        Examples
        --------
        >>> from dnflearn.learners import ExactSearch
        >>> plan = SievePlan.at(10, s=2, epsilon=0.1, delta=0.01, weak=ExactSearch())
        >>> plan.stages, plan.test_size, plan.most_queries
        (185, 1024, 190464)
        """
        n, learner = validation.variable_count(n), as_weak_learner(weak)
        gamma = schedule.advantage(
            validation.integer("s, the number of terms,", s, 1), learner.ratio
        )
        epsilon = validation.probability("epsilon", epsilon)
        delta = validation.probability("delta", delta)
        if booster == "majority":
            outer, inner = None, schedule.majority_schedule(gamma, epsilon)
            steps = tested = inner.stages
        elif booster == "comb":
            outer, inner = schedule.comb_schedules(gamma, epsilon)
            steps, tested = outer.stages * (2 * inner.stages + 1), outer.stages
        else:
            raise ParameterError(f"booster is {booster!r}; give 'majority' or 'comb'")
        size = min(schedule.final_test_size(epsilon, delta / (4 * tested)), 1 << n)
        allowed = schedule.final_test_cut(epsilon, size)
        return SievePlan(n, learner, outer, inner, delta / (2 * steps), size, allowed)

    @property
    def stages(self) -> int:
        """The most calls of the weak learner."""
        return self.inner.stages * (self.outer.stages if self.outer else 1)

    @property
    def most_queries(self) -> int:
        """The queries of a run with fresh samples in which no stage and no search ends early."""
        total = self.stages * self.weak.queries(self.n, self.inner.theta, self.step_delta)
        if self.outer:
            total += self.outer.stages * schedule.filter_sizes(self.outer.theta, self.step_delta)[1]
        return total + self.test_size


def harmonic_sieve(
    f: BooleanTarget,
    s: int,
    epsilon: Number,
    delta: Number = 0.01,
    *,
    weak: WeakLearner | WeakParity,
    booster: Booster = "majority",
    shared_sample: bool = False,
    seed: Seed = None,
    max_queries: float | None = None,
) -> SieveResult:
    """Learn a DNF of at most ``s`` terms by boosting parities (BJT 5.2 and 5.3).

    Except with probability ``delta``, the result is certified and its error is below ``epsilon``;
    for a target outside the class, a certified result still is. ``booster="majority"`` gives a
    majority of parities, and ``"comb"`` (B_Comb) a majority of such majorities.

    The run ends as soon as its majority passes a test on points that it does not learn from, so
    it makes far fewer queries than `SievePlan.most_queries`. It is refused at once if the test and
    the first stage may pass ``max_queries`` or the backend's limit; after that, each
    search that would pass it is refused before it starts.

    ``shared_sample`` gives every stage the same coins, so each query is paid for once. The printed
    proof does not cover that, so if no majority passes the test, a run on fresh samples follows.
    Claims: ``bjt.sieve``, ``bjt.comb``, ``bjt.sample_reuse``.

    Parameters
    ----------
    f
        The target: a Boolean oracle or a known Boolean function.
    s
        The most terms that the target has.
    epsilon
        The share of all points on which the hypothesis may be wrong.
    delta
        The chance of failure that is allowed, between 0 and 1.
    weak
        What finds each parity, such as ``Figure3Parity()`` or ``ExactSearch()``.
    booster
        ``"majority"`` or ``"comb"``.
    shared_sample
        Whether every stage uses the same coins.
    seed
        An int or a NumPy generator, to repeat a run; None for fresh randomness.
    max_queries
        The most queries to make. The backend's own limit applies too.

    Returns
    -------
    SieveResult
        The hypothesis, whether it is certified, and what it cost.

    Raises
    ------
    ParameterError
        If an argument is of the wrong kind or out of range.
    LimitError
        If a step would pass the limit on queries.

    Notes
    -----
    An epsilon so small that the weights leave 64 bits, or the test 256 MiB, is refused. Past 20
    variables, the vote so far is evaluated with one transform for each coset that a figure asks, so
    a query costs a logarithm of its size, as BJT's time bounds assume. The few independent points
    of an estimate, or of Figure 2, still cost a step for each parity.

    Examples
    --------
    >>> from dnflearn import DNF
    >>> from dnflearn.learners import Figure1Parity
    >>> result = harmonic_sieve(DNF(3, [{0: 1, 2: 0}]), 1, 0.1, weak=Figure1Parity(), seed=0)
    >>> result.certified, result.hypothesis.predict([[1, 0, 0], [1, 0, 1]]).tolist()
    (True, [True, False])
    """
    oracle = as_boolean_oracle(f)
    plan = SievePlan.at(oracle.n, s, epsilon, delta, weak, booster)
    supply = Supply(oracle, seed, max_queries, plan.weak.backend.QUERY_LIMIT)
    first = plan.weak.queries(plan.n, Fraction(1, 2 * int(s) + 1), plan.step_delta)
    supply.require(plan.test_size + first, "the Sieve's first stage, with its test,")
    _require_room(plan)
    holdout, stages = _holdout(plan, supply), Stages(plan.inner, plan.weak, plan.step_delta, supply)
    supply.sharing = shared_sample
    hypothesis, passed = _run(plan, stages, holdout, oracle.names)
    if shared_sample and not passed:
        supply.sharing = False
        hypothesis, passed = _run(plan, stages, holdout, oracle.names)
    return SieveResult(hypothesis, passed, supply.queries, supply.random_bits, stages.calls)


def _require_room(plan: SievePlan) -> None:
    units = [part.unit for part in (plan.outer, plan.inner) if part]
    if (
        plan.inner.unit > 1 << MAX_WEIGHT_BITS
        or math.prod(units) > 1 << MAX_PRODUCT_BITS
        or plan.test_size * word_count(plan.n) > MAX_TEST_WORDS
    ):
        raise LimitError(
            "at this epsilon and s the Sieve's weights do not fit in 64 bits, or its test in "
            f"{8 * MAX_TEST_WORDS:,} bytes; raise epsilon, or call learn, which sizes itself"
        )


def _holdout(plan: SievePlan, supply: Supply) -> Holdout:
    """Draw the final test's points, or take all points if those are fewer."""
    size = plan.test_size
    points = point_range(0, size) if size >> plan.n else supply.coins.points(size, plan.n)
    return Holdout(points, supply.ask(points), plan.allowed)


def _run(
    plan: SievePlan, stages: Stages, holdout: Holdout, names: tuple[str, ...] | None
) -> tuple[BooleanFunction, bool]:
    if plan.outer is None:
        parities, passed = boost(plan.inner, plan.n, stages.parity, holdout)
        return threshold(parities, names), passed
    majorities, passed = boost(plan.outer, plan.n, stages.majority, holdout)
    return Majority(threshold(votes, names) for votes in majorities.members), passed

"""Weak learners: algorithms that return a signed parity whose correlation is near the best."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import cast

import numpy as np

from dnflearn.base import validation
from dnflearn.base.errors import ParameterError
from dnflearn.base.points import point_range, to_frequency
from dnflearn.base.types import Number, Seed
from dnflearn.fast.limbs import as_integers
from dnflearn.functions.signals import signal
from dnflearn.functions.table import table_size
from dnflearn.functions.threshold import ParityThreshold
from dnflearn.learners.supply import Supply
from dnflearn.learners.votes import Parity
from dnflearn.learners.weak_parity import OnBackend, WeakParity
from dnflearn.oracle.targets import BooleanTarget, ScalarOracle, as_boolean_oracle
from dnflearn.papers.backend import Backend
from dnflearn.papers.draws import Sample
from dnflearn.papers.parameters import Figure2
from dnflearn.papers.sample_sizes import hoeffding_size


class WeakLearner(OnBackend, ABC):
    """What a booster calls. Subclass it, or `WeakParity`, to boost an algorithm of your own.

    Parameters
    ----------
    backend
        The module that does the arithmetic: ``dnflearn.fast`` or ``dnflearn.exact``.

    Examples
    --------
    >>> import dnflearn as dl
    >>> f = dl.DNF(4, [{2: 1}])
    >>> dict(learn_weakly(f, weak=ExactSearch(), seed=0).weights)
    {(2,): 1}
    """

    ratio: int
    """The factor by which an answer's correlation may fall short of the best."""

    @abstractmethod
    def learn(
        self, g: ScalarOracle, floor: Fraction, delta: Fraction, supply: Supply
    ) -> Parity | None:
        """Return an h with ``E[g h]`` at least the largest coefficient over `ratio`, for |g| <= 1.

        None is allowed if every coefficient is below ``floor``. It may fail with probability delta.

        Parameters
        ----------
        g
            A real oracle: the target times the booster's weights.
        floor
            The magnitude below which a coefficient need not be found.
        delta
            The chance of failure that is allowed, between 0 and 1.
        supply
            The run's queries and coins.

        Examples
        --------
        >>> import dnflearn as dl
        >>> g = dl.Oracle.real(lambda X: X[:, 1] - 0.5, n=3, bound=1)
        >>> ExactSearch().learn(g, Fraction(1, 4), Fraction(1, 10), Supply(g, 0, None, 100))
        Parity(mask=2, sign=-1)
        """

    @abstractmethod
    def queries(self, n: int, floor: Fraction, delta: Fraction) -> int:
        """Return the most queries that `learn` makes.

        Parameters
        ----------
        n
            The number of variables.
        floor
            The magnitude below which a coefficient need not be found.
        delta
            The chance of failure that is allowed, between 0 and 1.

        Examples
        --------
        >>> ExactSearch().queries(3, floor=Fraction(1, 4), delta=Fraction(1, 10))
        8
        """


class GuessAndDouble(WeakLearner):
    """Run a weak parity algorithm at theta = 1/2, 1/4, ... until it answers (BJT, Lemma 3).

    No coefficient reached the theta before, so the answer is within ``2 c`` of the best. The
    printed first call, at theta = 1, is left out; its ``delta / 2`` pays for the estimate that
    chooses the sign, which the text omits. Claim: ``bjt.lemma3``.

    Parameters
    ----------
    parity
        The weak parity algorithm, such as ``Figure3Parity()``.

    Examples
    --------
    >>> import dnflearn as dl
    >>> weak = GuessAndDouble(ExactParity())
    >>> dict(learn_weakly(dl.DNF(4, [{2: 1}]), weak=weak, seed=0).weights)
    {(2,): 1}
    """

    def __init__(self, parity: WeakParity) -> None:
        if not isinstance(parity, WeakParity):
            raise ParameterError(
                f"parity is {parity!r}; give a weak parity algorithm, such as Figure3Parity()"
            )
        super().__init__(parity.backend)
        self.parity = parity
        self.ratio = 2 * parity.c

    def learn(
        self, g: ScalarOracle, floor: Fraction, delta: Fraction, supply: Supply
    ) -> Parity | None:
        for theta in _halvings(floor):
            mask = self.parity.find(g, theta, delta * theta / 2, supply)
            if mask is not None:
                test = self._sign_test(g.n, theta, delta)
                supply.require(test.size, "the estimate of a parity's sign")
                T = Sample.of(range(test.size), g.n) if test.size >> g.n else supply.draw(test)
                (mean,) = self.backend.estimate(g, T, [mask])
                return Parity(mask, -1 if mean < 0 else 1)
        return None

    def queries(self, n: int, floor: Fraction, delta: Fraction) -> int:
        thetas = list(_halvings(floor))
        searches = sum(self.parity.queries(n, theta, delta * theta / 2) for theta in thetas)
        return searches + self._sign_test(n, thetas[-1], delta).size

    def _sign_test(self, n: int, theta: Fraction, delta: Fraction) -> Figure2:
        """Size a sample for the sign of a coefficient of ``theta / c``; all points if fewer."""
        least = theta / self.parity.c
        return Figure2(n, min(hoeffding_size(least, delta / 2), 1 << n), least)


def _halvings(floor: Fraction) -> Iterator[Fraction]:
    theta = Fraction(1, 2)
    yield theta
    while theta > floor:
        theta /= 2
        yield theta


def _heaviest(f: ScalarOracle, backend: Backend) -> tuple[int, Fraction]:
    """Return the first frequency of largest magnitude, and its coefficient."""
    size = table_size(f.n)
    numerators, denominator = as_integers(f.values(point_range(0, size)))
    sums = signal(backend.walsh_hadamard(cast("Sequence[int]", numerators)))
    mask = int(np.abs(sums).argmax())
    return mask, Fraction(sums.item(mask), denominator * size)


class ExactParity(WeakParity):
    """The heaviest frequency, from the whole truth table: ``2 ** n`` queries, and ``c`` is 1.

    Parameters
    ----------
    backend
        The module that does the arithmetic: ``dnflearn.fast`` or ``dnflearn.exact``.

    Examples
    --------
    >>> from dnflearn import DNF
    >>> majority = DNF(3, [{0: 1, 1: 1}, {0: 1, 2: 1}, {1: 1, 2: 1}])
    >>> ExactParity()(majority, theta=0.5), ExactParity()(majority, theta=0.6)
    ((0,), None)
    """

    c = 1

    def queries(self, n: int, theta: Number, delta: Number, bound: Number = 1) -> int:
        return table_size(validation.variable_count(n))

    def _search(
        self, f: ScalarOracle, theta: Fraction, delta: Fraction, supply: Supply
    ) -> int | None:
        mask, coefficient = _heaviest(f, self.backend)
        return mask if abs(coefficient) >= theta else None


class ExactSearch(WeakLearner):
    """The best parity, from the whole truth table. It needs no guessing and never fails.

    Parameters
    ----------
    backend
        The module that does the arithmetic: ``dnflearn.fast`` or ``dnflearn.exact``.

    Examples
    --------
    >>> import dnflearn as dl
    >>> f = dl.DNF(4, [{2: 1}])
    >>> dict(learn_weakly(f, weak=ExactSearch(), seed=0).weights)
    {(2,): 1}
    """

    ratio = 1

    def learn(self, g: ScalarOracle, floor: Fraction, delta: Fraction, supply: Supply) -> Parity:
        supply.require(table_size(g.n), "the exact search")
        mask, coefficient = _heaviest(g, self.backend)
        return Parity(mask, -1 if coefficient < 0 else 1)

    def queries(self, n: int, floor: Fraction, delta: Fraction) -> int:
        return table_size(n)


def as_weak_learner(weak: WeakLearner | WeakParity) -> WeakLearner:
    """Return a weak learner as it is, and a weak parity algorithm under Lemma 3."""
    if isinstance(weak, WeakParity):
        return GuessAndDouble(weak)
    if not isinstance(weak, WeakLearner):
        raise ParameterError(
            f"weak is {weak!r}; give an instance, such as Figure3Parity() or ExactSearch()"
        )
    return weak


def learn_weakly(
    f: BooleanTarget,
    delta: Number = 0.01,
    *,
    weak: WeakLearner | WeakParity,
    seed: Seed = None,
    max_queries: float | None = None,
) -> ParityThreshold:
    """Return a parity, or its negation, that beats guessing on a DNF of unknown size s.

    BJT, Lemma 3. Except with probability ``delta`` the error is at most
    ``1/2 - 1 / (4 c (2 s + 1))``, after at most ``ceil(log2(2 s + 1))`` calls of ``weak``. The text
    has "an Omega(1/s)-approximator" for this. Claim: ``bjt.lemma3``.

    Parameters
    ----------
    f
        The target: a Boolean oracle or a known Boolean function.
    delta
        The chance of failure that is allowed, between 0 and 1.
    weak
        What finds each parity, such as ``Figure3Parity()`` or ``ExactSearch()``.
    seed
        An int or a NumPy generator, to repeat a run; None for fresh randomness.
    max_queries
        The most queries to make. The backend's own limit applies too.

    Returns
    -------
    ParityThreshold
        A vote of one parity.

    Raises
    ------
    ParameterError
        If an argument is of the wrong kind or out of range.
    LimitError
        If a step would pass the limit on queries.

    Examples
    --------
    >>> from dnflearn import DNF
    >>> from dnflearn.learners import Figure3Parity
    >>> dict(learn_weakly(DNF(20, [{7: 0}]), weak=Figure3Parity(), seed=0).weights)
    {(7,): -1}
    """
    oracle, learner = as_boolean_oracle(f), as_weak_learner(weak)
    supply = Supply(oracle, seed, max_queries, learner.backend.QUERY_LIMIT)
    floor = Fraction(1, 1 << (oracle.n + 1) // 2)  # By Parseval, some coefficient reaches this.
    parity = learner.learn(oracle, floor, validation.probability("delta", delta), supply)
    mask, sign = parity or Parity(0, 1)
    return ParityThreshold(oracle.n, {to_frequency(mask): sign}, oracle.names)

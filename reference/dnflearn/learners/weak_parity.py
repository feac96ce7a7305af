"""Weak parity algorithms (BJT, Definition 3), one from each figure."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable
from fractions import Fraction
from functools import cache
from typing import ClassVar, Generic, TypeVar

from dnflearn import fast
from dnflearn.base import validation
from dnflearn.base.points import to_frequency
from dnflearn.base.types import Frequency, Number, Seed
from dnflearn.learners.supply import Supply
from dnflearn.oracle.targets import ScalarOracle, Target, as_oracle
from dnflearn.papers.backend import Backend, backend_limit
from dnflearn.papers.parameters import (
    Figure1,
    Figure2,
    Figure3,
    Figure4,
    Figure5,
    KushilevitzMansour,
)
from dnflearn.papers.parameters.base import relative

_Lister = TypeVar("_Lister", Figure1, Figure3, Figure5)
_Filter = TypeVar("_Filter", Figure4, KushilevitzMansour)


class OnBackend:
    """An algorithm whose arithmetic is done by ``dnflearn.fast`` or ``dnflearn.exact``."""

    def __init__(self, backend: Backend = fast) -> None:
        backend_limit(backend)  # Refuses anything that is no backend.
        self.backend = backend


class WeakParity(OnBackend, ABC):
    """An algorithm that finds one heavy Fourier coefficient of a Boolean or real target.

    Except with probability delta, it answers if some coefficient has magnitude at least theta, and
    any answer has magnitude at least ``theta / c``. Claim: ``bjt.weak_parity``.

    Call it as ``weak(f, theta, delta=0.01, seed=None, max_queries=None)`` to get the frequency, or
    None.

    Parameters
    ----------
    backend
        The module that does the arithmetic: ``dnflearn.fast`` or ``dnflearn.exact``.

    Examples
    --------
    >>> import dnflearn as dl
    >>> Figure1Parity()(dl.DNF(2, [{1: 1}]), theta=1, seed=0)
    (1,)
    """

    c: ClassVar[int]

    def __call__(
        self,
        f: Target,
        theta: Number,
        delta: Number = 0.01,
        *,
        seed: Seed = None,
        max_queries: float | None = None,
    ) -> Frequency | None:
        """Return a heavy frequency or None. A cost past the limit is refused before any query."""
        oracle = as_oracle(f)
        theta, delta = (
            relative(theta, oracle.required_bound),
            validation.probability("delta", delta),
        )
        supply = Supply(oracle, seed, max_queries, self.backend.QUERY_LIMIT)
        mask = self.find(oracle, theta * oracle.required_bound, delta, supply)
        return None if mask is None else to_frequency(mask)

    def find(self, f: ScalarOracle, theta: Fraction, delta: Fraction, supply: Supply) -> int | None:
        """Do the same inside a larger run, and give the frequency as a mask.

        Parameters
        ----------
        f
            A Boolean or real oracle.
        theta
            The magnitude from which a Fourier coefficient counts as heavy.
        delta
            The chance of failure that is allowed, between 0 and 1.
        supply
            The run's queries and coins.

        Examples
        --------
        >>> import dnflearn as dl
        >>> f = dl.Oracle.boolean(lambda X: X[:, 1], n=3)
        >>> Figure1Parity().find(f, Fraction(1), Fraction(1, 10), Supply(f, 0, None, 10**6))
        2
        """
        cost = self.queries(f.n, theta, delta, f.required_bound)
        supply.require(cost, f"{type(self).__name__} at theta = {theta}")
        return self._search(f, theta, delta, supply)

    @abstractmethod
    def queries(self, n: int, theta: Number, delta: Number, bound: Number = 1) -> int:
        """Return the queries of a call, which depend on neither the target nor the coins.

        Parameters
        ----------
        n
            The number of variables.
        theta
            The magnitude from which a Fourier coefficient counts as heavy.
        delta
            The chance of failure that is allowed, between 0 and 1.
        bound
            The largest magnitude of the target's values, which is 1 for a Boolean target.

        Examples
        --------
        >>> Figure1Parity().queries(8, theta=0.5, delta=0.1)
        10905
        """

    @abstractmethod
    def _search(
        self, f: ScalarOracle, theta: Fraction, delta: Fraction, supply: Supply
    ) -> int | None: ...


def repetitions(miss: Fraction, delta: Fraction) -> int:
    """Return the least number of runs that all miss with probability at most ``delta / 2``.

    >>> repetitions(Fraction(1, 2), Fraction(1, 8)), repetitions(Fraction(3, 4), Fraction(1, 8))
    (4, 10)
    """
    count, chance = 1, miss
    while 2 * chance > delta:
        count, chance = count + 1, chance * miss
    return count


class _ListAndTest(WeakParity, Generic[_Lister]):
    """BJT 4.2.2: repeat a figure that lists candidates, then test them with Figure 2."""

    c = 3
    miss: ClassVar[Fraction]  # The most chance that one run misses a given heavy frequency.
    per_bucket: ClassVar[int]  # The frequencies that one run lists for each z.

    def __init__(self, backend: Backend = fast) -> None:
        super().__init__(backend)
        self._plan: Callable[[int, Number, Number, Number], tuple[_Lister, int, Figure2]]
        self._plan = cache(self.plan)

    @abstractmethod
    def _sizes(self, n: int, theta: Number, bound: Number) -> _Lister: ...

    @abstractmethod
    def _list(self, f: ScalarOracle, sizes: _Lister, supply: Supply) -> frozenset[int]: ...

    def plan(
        self, n: int, theta: Number, delta: Number, bound: Number = 1
    ) -> tuple[_Lister, int, Figure2]:
        """Return the figure's sizes, its number of runs, and the sizes of the test.

        The test is sized for the longest list possible, so no query depends on an answer.

        Parameters
        ----------
        n
            The number of variables.
        theta
            The magnitude from which a Fourier coefficient counts as heavy.
        delta
            The chance of failure that is allowed, between 0 and 1.
        bound
            The largest magnitude of the target's values, which is 1 for a Boolean target.

        Examples
        --------
        >>> Figure1Parity().plan(8, theta=0.5, delta=0.1)[:2]
        (Figure1(n=8, k=8), 5)
        """
        sizes, delta = self._sizes(n, theta, bound), validation.probability("delta", delta)
        runs = repetitions(self.miss, delta)
        candidates = min(1 << n, runs * self.per_bucket << sizes.k)
        return sizes, runs, Figure2.at(n, theta, delta / 2, candidates, bound)

    def queries(self, n: int, theta: Number, delta: Number, bound: Number = 1) -> int:
        sizes, runs, test = self._plan(n, theta, delta, bound)
        return runs * sizes.queries + test.queries

    def _search(
        self, f: ScalarOracle, theta: Fraction, delta: Fraction, supply: Supply
    ) -> int | None:
        sizes, runs, test = self._plan(f.n, theta, delta, f.required_bound)
        listed = Counter(a for _ in range(runs) for a in self._list(f, sizes, supply))
        S = sorted(listed, key=lambda a: (-listed[a], a))
        return self.backend.figure2(f, test, supply.draw(test), S)


class Figure1Parity(_ListAndTest[Figure1]):
    """Levin's algorithm, run ``log2(2 / delta)`` times, and then the testing phase (BJT 4.2.2).

    It takes about ``n**2 / theta**2`` queries, up to logarithms, and ``c`` is 3.

    Parameters
    ----------
    backend
        The module that does the arithmetic: ``dnflearn.fast`` or ``dnflearn.exact``.

    Examples
    --------
    >>> from dnflearn import DNF
    >>> Figure1Parity()(DNF(8, [{1: 1, 5: 0}, {1: 0, 5: 1}]), theta=0.5, seed=0)
    (1, 5)
    """

    miss, per_bucket = Fraction(1, 2), 2

    def _sizes(self, n: int, theta: Number, bound: Number) -> Figure1:
        return Figure1.at(n, theta, bound)

    def _list(self, f: ScalarOracle, sizes: Figure1, supply: Supply) -> frozenset[int]:
        return self.backend.figure1(f, sizes, supply.draw(sizes))


class Figure3Parity(_ListAndTest[Figure3]):
    """The improved algorithm, repeated, and then the testing phase (BJT 4.3).

    It takes about ``n / theta**2`` queries, up to logarithms, and ``c`` is 3.

    Parameters
    ----------
    backend
        The module that does the arithmetic: ``dnflearn.fast`` or ``dnflearn.exact``.

    Examples
    --------
    >>> import dnflearn as dl
    >>> Figure3Parity()(dl.DNF(2, [{1: 1}]), theta=1, delta=0.5, seed=0)
    (1,)
    """

    miss, per_bucket = Fraction(3, 4), 1

    def _sizes(self, n: int, theta: Number, bound: Number) -> Figure3:
        return Figure3.at(n, theta, bound)

    def _list(self, f: ScalarOracle, sizes: Figure3, supply: Supply) -> frozenset[int]:
        return self.backend.figure3(f, sizes, supply.draw(sizes))


class Figure5Parity(_ListAndTest[Figure5]):
    """The derandomised algorithm, repeated, and then the testing phase (BJT section 7).

    It takes about ``n / theta**2`` queries, up to logarithms, and ``c`` is 3. The testing phase
    spends n random bits on each of its points.

    Parameters
    ----------
    backend
        The module that does the arithmetic: ``dnflearn.fast`` or ``dnflearn.exact``.

    Examples
    --------
    >>> import dnflearn as dl
    >>> Figure5Parity()(dl.DNF(2, [{1: 1}]), theta=1, delta=0.5, seed=0)
    (1,)
    """

    miss, per_bucket = Fraction(1, 2), 2

    def _sizes(self, n: int, theta: Number, bound: Number) -> Figure5:
        return Figure5.at(n, theta, bound)

    def _list(self, f: ScalarOracle, sizes: Figure5, supply: Supply) -> frozenset[int]:
        return self.backend.figure5(f, sizes, supply.draw(sizes))


class _ListOnly(WeakParity, Generic[_Filter]):
    """BJT 4.4: a search that lists only heavy frequencies needs no test. The least is returned."""

    def __init__(self, backend: Backend = fast) -> None:
        super().__init__(backend)
        self._plan: Callable[[int, Number, Number, Number], _Filter] = cache(self._sizes)

    @abstractmethod
    def _sizes(self, n: int, theta: Number, delta: Number, bound: Number) -> _Filter: ...

    @abstractmethod
    def _list(self, f: ScalarOracle, sizes: _Filter, supply: Supply) -> frozenset[int]: ...

    def queries(self, n: int, theta: Number, delta: Number, bound: Number = 1) -> int:
        return self._plan(n, theta, delta, bound).queries

    def _search(
        self, f: ScalarOracle, theta: Fraction, delta: Fraction, supply: Supply
    ) -> int | None:
        return min(
            self._list(f, self._plan(f.n, theta, delta, f.required_bound), supply), default=None
        )


class Figure4Parity(_ListOnly[Figure4]):
    """The least frequency that the magnitude test lists (BJT 4.4).

    It takes about ``n / theta**2`` queries, up to logarithms and a large constant, and ``c`` is 3.

    Parameters
    ----------
    backend
        The module that does the arithmetic: ``dnflearn.fast`` or ``dnflearn.exact``.

    Examples
    --------
    >>> import dnflearn as dl
    >>> Figure4Parity()(dl.DNF(2, [{1: 1}]), theta=1, delta=0.5, seed=0)
    (1,)
    """

    c = 3

    def _sizes(self, n: int, theta: Number, delta: Number, bound: Number) -> Figure4:
        return Figure4.at(n, theta, delta, bound)

    def _list(self, f: ScalarOracle, sizes: Figure4, supply: Supply) -> frozenset[int]:
        return self.backend.figure4(f, sizes, supply.draw(sizes))


class KushilevitzMansourParity(_ListOnly[KushilevitzMansour]):
    """The least frequency that the search over prefixes lists; the original Sieve's choice.

    ``c`` is 2. The guarantee is Khardon's item 3.

    Parameters
    ----------
    backend
        The module that does the arithmetic: ``dnflearn.fast`` or ``dnflearn.exact``.

    Examples
    --------
    >>> import dnflearn as dl
    >>> KushilevitzMansourParity()(dl.DNF(2, [{1: 1}]), theta=1, delta=0.5, seed=0)
    (1,)
    """

    c = 2

    def _sizes(self, n: int, theta: Number, delta: Number, bound: Number) -> KushilevitzMansour:
        return KushilevitzMansour.at(n, theta, delta, bound)

    def _list(self, f: ScalarOracle, sizes: KushilevitzMansour, supply: Supply) -> frozenset[int]:
        return self.backend.kushilevitz_mansour(f, sizes, supply.draw(sizes))

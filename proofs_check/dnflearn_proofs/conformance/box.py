"""The black boxes that an implementation is given, and the meter that watches them."""

from __future__ import annotations

import math
import threading
from abc import ABC, abstractmethod
from fractions import Fraction
from functools import cached_property
from typing import Generic, TypeAlias, TypeVar, cast

import numpy as np
from numpy.typing import ArrayLike, NDArray

from dnflearn.base import validation
from dnflearn.base.points import from_integers, pack, point_range, unpack
from dnflearn.base.types import Bits, Booleans
from dnflearn.functions.dnf import DNF
from dnflearn.functions.function import BooleanFunction
from dnflearn.functions.polynomial import SparsePolynomial
from dnflearn_proofs.conformance.guard import Guard

Known: TypeAlias = BooleanFunction | SparsePolynomial[Fraction]
_Scalar = TypeVar("_Scalar", bound=np.generic)
_Item = TypeVar("_Item")

_TABULATED = 16
_LEAST_QUERY_LIMIT = 1 << 24
_MIXER = np.uint64(0x9E3779B97F4A7C15)


class Meter:
    """Counts the queries of one call, and stops it at a limit.

    If ``hashing``, then ``fingerprint`` identifies the points asked, in any order or batches.
    """

    def __init__(self, guard: Guard, limit: int, hashing: bool) -> None:
        self.queries = self.calls = self.fingerprint = 0
        self.hashing = hashing
        self._guard, self._limit = guard, limit
        self._lock = threading.Lock()

    def count(self, queries: int, digest: int = 0) -> None:
        """Count a call that is about to be answered."""
        if self._guard.stopped or self.queries + queries > self._limit:
            self._guard.stop(f"it asked for more than {self._limit:,} queries")
        with self._lock:
            self.queries += queries
            self.calls += 1
            self.fingerprint = (self.fingerprint + digest) % (1 << 64)


def _digest(bits: Bits) -> int:
    hashes = np.full(len(bits), _MIXER)
    for word in pack(bits).T:
        hashes ^= word
        for _ in range(2):
            hashes *= _MIXER
            hashes ^= hashes >> np.uint64(32)
    return int(hashes.sum())


class _Box(ABC, Generic[_Scalar, _Item]):
    def __init__(self, n: int, meter: Meter | None) -> None:
        self.n, self._meter = n, meter

    @abstractmethod
    def _evaluate(self, bits: Bits) -> NDArray[_Scalar]: ...

    def __call__(self, X: ArrayLike) -> NDArray[_Scalar]:
        """Return the answers on the rows of an ``(m, n)`` array of zeros and ones."""
        bits = validation.batch(X, self.n)
        if self._meter:
            self._meter.count(len(bits), _digest(bits) if self._meter.hashing else 0)
        return self._evaluate(bits)

    def at(self, point: int) -> _Item:
        """Return the answer at one point, given as the integer whose bit i is variable i.

        Parameters
        ----------
        point
            An integer below ``2 ** n``.
        """
        point = validation.integer("a point", point, 0, (1 << self.n) - 1)
        if self.n > _TABULATED or not self._meter or self._meter.hashing:
            return cast("_Item", self(unpack(from_integers([point], self.n), self.n)).item())
        self._meter.count(1)
        return self._table[point]

    @cached_property
    def _table(self) -> list[_Item]:
        points = unpack(point_range(0, 1 << self.n), self.n)
        return cast("list[_Item]", self._evaluate(points).tolist())


class ValueBox(_Box[np.int64 | np.float64, float]):
    """A heavy finder's ``fn``: it maps an ``(m, n)`` array of 0 and 1 to m numbers.

    A Boolean target gives +1 for false and -1 for true. A polynomial gives floats, of magnitude
    at most ``bound``.

    Parameters
    ----------
    target
        A known Boolean function or polynomial.
    meter
        What counts the queries during a check. Leave it out.

    Examples
    --------
    >>> fn = ValueBox(DNF(2, [{0: 1}]))
    >>> fn([[0, 0], [1, 0]]).tolist(), fn.at(0b10)
    ([1, -1], 1)
    """

    def __init__(self, target: Known, meter: Meter | None = None) -> None:
        super().__init__(target.n, meter)
        self._target = target
        self.bound = bound_of(target)

    def _evaluate(self, bits: Bits) -> NDArray[np.int64 | np.float64]:
        if isinstance(self._target, SparsePolynomial):
            return self._target.evaluate(bits)
        return 1 - 2 * self._target.evaluate(bits).astype(np.int64)


class TruthBox(_Box[np.bool_, bool]):
    """A learner's ``fn``: it maps an ``(m, n)`` array of 0 and 1 to m booleans.

    Parameters
    ----------
    target
        A known Boolean function.
    meter
        What counts the queries during a check. Leave it out.

    Examples
    --------
    >>> import dnflearn as dl
    >>> fn = TruthBox(dl.DNF(2, [{0: 1}]))
    >>> fn([[0, 0], [1, 0]]).tolist(), fn.at(0b01)
    ([False, True], True)
    """

    def __init__(self, target: BooleanFunction, meter: Meter | None = None) -> None:
        super().__init__(target.n, meter)
        self._target = target

    def _evaluate(self, bits: Bits) -> Booleans:
        return self._target.evaluate(bits)


def runaway_limit(n: int, needed: float) -> int:
    """Return a query limit that leaves room for ``needed``, and for a table of 24 variables."""
    return max(_LEAST_QUERY_LIMIT, math.ceil(needed), 2 << n if n <= 24 else 0)


def bound_of(target: Known) -> float:
    """Return a positive bound on the magnitude of a target's values."""
    if isinstance(target, SparsePolynomial):
        return float(sum(map(abs, target.coefficients.values()))) or 1.0
    return 1.0


def source_of(target: Known) -> str:
    """Return an expression that rebuilds a target."""
    if isinstance(target, DNF):
        return f"dl.DNF({target.n}, {target.terms})"
    if isinstance(target, SparsePolynomial):
        floats = {key: float(value) for key, value in target.coefficients.items()}
        return f"dl.SparsePolynomial({target.n}, {floats})"
    return f"kit.{target!r}"

"""What the parameters of every algorithm share: costs known in advance, coins and limits."""

from __future__ import annotations

import reprlib
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields
from fractions import Fraction
from typing import ClassVar, Generic, TypeVar

from dnflearn.base import validation
from dnflearn.base.errors import LimitError, ParameterError
from dnflearn.base.rigorous import ceil_log2
from dnflearn.base.types import Number
from dnflearn.functions.signals import MAX_BOUND
from dnflearn.oracle.oracle import BooleanOracle, RealOracle
from dnflearn.oracle.targets import ScalarOracle
from dnflearn.papers.coins import Coins
from dnflearn.papers.draws import FixedCoins, Sample, require_vectors

Drawn = TypeVar("Drawn")

MAX_K = 22  # Sums of 2 ** k signs stay exact in float32, with room to spare.
MAX_SIGNS = 1 << 28  # 256 MiB at a byte each.
MAX_ENUMERATED_BITS = 32  # Four billion draws already take hours.

_REMEDY = "raise theta, or call heavy_coefficients or learn, which size themselves"


@dataclass(frozen=True)
class Parameters(ABC, Generic[Drawn]):
    """The sizes of one run of an algorithm on ``n`` variables.

    Attributes
    ----------
    n
        The number of variables.
    """

    title: ClassVar[str]
    n: int

    def __post_init__(self) -> None:
        """Check each field by its annotation: counts are at least 1, and fractions above 0."""
        for field in fields(self):
            value = getattr(self, field.name)
            if field.type == "int":
                object.__setattr__(self, field.name, validation.integer(field.name, value, 1))
            elif field.type == "Fraction":
                object.__setattr__(self, field.name, validation.positive(field.name, value))
        validation.variable_count(self.n)

    @property
    @abstractmethod
    def queries(self) -> int:
        """The number of queries that a run makes, whatever the target and the coins."""

    @property
    @abstractmethod
    def random_bits(self) -> int:
        """The number of random bits that `draw` spends."""

    @abstractmethod
    def draw(self, coins: Coins) -> Drawn:
        """Draw the coins of one run.

        Parameters
        ----------
        coins
            The source of the random bits.

        Returns
        -------
        object
            What the backends' function of the same figure takes as its coins.

        Examples
        --------
        >>> import dnflearn as dl
        >>> dl.figures.Figure1(n=3, k=2).draw(dl.Coins(0))
        (5, 2)
        """

    @abstractmethod
    def _check(self, drawn: Drawn) -> None:
        """Raise unless the coins have the right shape and the run's tables fit in memory."""

    def every_draw(self) -> Iterator[Drawn]:
        """Return all ``2 ** random_bits`` equally likely results of `draw`.

        Raises
        ------
        LimitError
            If they are too many to list.

        Examples
        --------
        >>> import dnflearn as dl
        >>> len(list(dl.figures.Figure1(n=3, k=2).every_draw()))
        64
        """
        if self.random_bits > MAX_ENUMERATED_BITS:
            raise LimitError(
                f"{self.title} spends {self.random_bits:,} random bits, and at most "
                f"{MAX_ENUMERATED_BITS} can be enumerated; give smaller parameters"
            )
        return (self.draw(FixedCoins(bits)) for bits in range(1 << self.random_bits))

    def admit(self, f: ScalarOracle, drawn: Drawn, limit: int) -> None:
        """Raise, before any query, unless a run on this oracle and these coins can go ahead."""
        require_oracle(f, self.n)
        require_affordable(self.queries, limit, self.title)
        self._check(drawn)

    def _require_room(self, k: int, rows: int) -> None:
        if k > MAX_K or rows << k > MAX_SIGNS:
            raise LimitError(
                f"{self.title} needs {self.queries:,} queries and a table of {rows:,} x 2**{k} "
                f"signs, past the limit of 2**{MAX_K} columns or {MAX_SIGNS:,} signs; {_REMEDY}"
            )


def require_affordable(queries: int, limit: int, what: str) -> None:
    """Refuse a job whose queries, known before it starts, are past a limit."""
    if queries > limit:
        raise LimitError(
            f"{what} needs {queries:,} queries, past the limit of {limit:,}; {_REMEDY}"
        )


def require_kind(name: str, value: object, kind: type, example: str) -> None:
    """Raise unless an argument is an instance of a class."""
    if not isinstance(value, kind):
        raise ParameterError(
            f"{name} must be a {kind.__name__}, not {reprlib.repr(value)}; give {example}"
        )


def require_oracle(f: ScalarOracle, n: int) -> None:
    """Raise unless ``f`` is a Boolean or real oracle over ``n`` variables whose sums are finite."""
    if not isinstance(f, BooleanOracle | RealOracle):
        raise ParameterError(
            f"a backend needs a Boolean or real oracle, not {type(f).__name__}; "
            "the functions in dnflearn.figures take formulas too"
        )
    if f.n != n:
        raise ParameterError(f"the oracle has {f.n} variables and the run {n}; give both one n")
    if f.required_bound > MAX_BOUND:
        raise LimitError("the oracle's bound is past the limit of 1e250; scale the function down")


def require_sample(name: str, sample: Sample, size: int, n: int) -> None:
    """Raise unless a sample has ``size`` points of ``n`` variables."""
    if not isinstance(sample, Sample) or (sample.size, sample.n) != (size, n):
        raise ParameterError(
            f"{name} must be a Sample of {size:,} points of {n} variables; "
            "take the coins from parameters.draw"
        )


def admit_estimate(f: ScalarOracle, T: Sample, S: Sequence[int], limit: int) -> None:
    """Raise, before any query, unless the coefficients in S can be estimated from T."""
    if not isinstance(T, Sample) or not T.size:
        raise ParameterError("T must be a Sample of at least one point; use Sample.draw")
    require_oracle(f, T.n)
    require_affordable(T.size, limit, "the estimate")
    require_vectors("S", S, len(S), T.n)


def relative(theta: Number, bound: Number) -> Fraction:
    """Return ``theta / bound``: a real target g is treated as ``g / bound`` (BJT, Lemma 5)."""
    ratio = validation.positive("theta", theta) / validation.positive("bound", bound)
    if ratio > 1:
        raise ParameterError(
            f"theta is {theta}, and no coefficient can exceed the target's bound of {bound}; "
            "give a theta of at most that"
        )
    return ratio


def dimension(c: Fraction, theta: Fraction) -> int:
    """Return the k of Figures 1, 3 and 4, at which a sign is wrong with probability at most c."""
    return ceil_log2(1 + 1 / (c * theta**2)) + 1


def cheap_values_of_c(below: Fraction, theta: Fraction) -> list[Fraction]:
    """Return, for each of the first few k that allow a c under ``below``, its least c.

    A smaller c costs nothing until it raises k, and it lowers the number of shifts. Each step of
    k doubles the queries and saves ever fewer shifts, so four values are enough to try.
    """
    first = dimension(below, theta)
    values = [1 / (theta**2 * (2 ** (k - 1) - 1)) for k in range(first, first + 4)]
    return [c for c in values if c < below]

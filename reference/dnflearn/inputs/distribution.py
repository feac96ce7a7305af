"""Distributions: the only source of random points, for searches and certificates alike."""

from __future__ import annotations

import reprlib
from collections.abc import Callable
from dataclasses import dataclass
from numbers import Real
from typing import Any, Protocol

import numpy as np

from dnflearn.base.columns import by_variable
from dnflearn.base.errors import ParameterError
from dnflearn.base.points import blocks, pack, word_count
from dnflearn.base.types import Booleans, Floats, Packed
from dnflearn.inputs.space import BitSpace, Space

_FLOATS_AT_ONCE = 1 << 20  # 8 MiB.
_TRIAL_ROWS = 64  # Two honest samples of this size hardly ever agree, unless nothing varies.


class Distribution(Protocol):
    """A way to draw the points on which a hypothesis is judged."""

    @property
    def name(self) -> str:
        """What to call its points, such as "uniform inputs"."""

    def draw(self, rng: np.random.Generator, m: int) -> Packed:
        """Return ``m`` independent points, using no randomness but the generator's."""


@dataclass(frozen=True)
class Uniform:
    """Each of ``n`` bits is a fair coin."""

    n: int
    name = "uniform inputs"

    def draw(self, rng: np.random.Generator, m: int) -> Packed:
        """Return ``m`` independent uniform points."""
        points = rng.integers(0, 1 << 64, (m, word_count(self.n)), dtype=np.uint64)
        points[:, -1] >>= np.uint64(-self.n % 64)
        return points


@dataclass(frozen=True, eq=False)
class BiasedBits:
    """Independent bits, each of which is 1 with its own chance."""

    chances: Floats

    @property
    def name(self) -> str:
        """What to call its points."""
        low, high = self.chances.min(), self.chances.max()
        chance = f"{low:g}" if low == high else f"{low:g} to {high:g}"
        return f"independent bits that are 1 with chance {chance}"

    def draw(self, rng: np.random.Generator, m: int) -> Packed:
        """Return ``m`` independent points."""
        n = len(self.chances)
        points = np.empty((m, word_count(n)), np.uint64)
        for block in blocks(m, _FLOATS_AT_ONCE // n):
            ones = rng.random((block.stop - block.start, n)) < self.chances
            points[block] = pack(ones.view(np.uint8))
        return points


@dataclass(frozen=True, eq=False)
class Rows:
    """Each of some given points is equally likely. A dataset's also have their ``labels``."""

    points: Packed
    labels: Booleans | None = None

    @property
    def name(self) -> str:
        """What to call its points."""
        return f"the {len(self.points):,} given rows"

    def draw(self, rng: np.random.Generator, m: int) -> Packed:
        """Return ``m`` of the rows, with replacement."""
        return self.points[rng.integers(len(self.points), size=m)]


class Sampler:
    """The user's function ``draw(rng, m)``, which returns m rows of a space."""

    name = "inputs from the given sampler"

    def __init__(self, draw: Callable[[np.random.Generator, int], Any], space: Space) -> None:
        self._draw, self._space = draw, space
        first, second = (self._rows(np.random.default_rng(seed), _TRIAL_ROWS) for seed in (1, 2))
        if np.array_equal(first, second) and (first != first[0]).any():
            raise ParameterError(
                "the sampler returns the same rows whatever its generator, so a certificate would "
                "see no fresh points; draw from the rng that it is given, or pass the rows instead"
            )

    def draw(self, rng: np.random.Generator, m: int) -> Packed:
        """Return ``m`` points from the user's function."""
        if not m:
            return np.zeros((0, self._space.words), np.uint64)
        return rng.permutation(self._rows(rng, m))  # It may group its rows; a test may stop early.

    def _rows(self, rng: np.random.Generator, m: int) -> Packed:
        rows = self._draw(rng, m)
        try:
            points = self._space.encode(rows)
        except ParameterError as error:
            raise ParameterError(f"the sampler's rows cannot be used: {error}") from None
        if len(points) != m:
            raise ParameterError(f"the sampler was asked for {m} rows and returned {len(points)}")
        return points


def as_distribution(given: object, space: Space, default: Distribution) -> Distribution:
    """Return what a ``distribution`` argument stands for: see `dnflearn.learn`."""
    if given is None:
        return default
    if callable(given):
        return Sampler(given, space)
    if isinstance(space, BitSpace) and (chances := _chances(given, space)) is not None:
        return Uniform(space.n) if (chances == 0.5).all() else BiasedBits(chances)
    if isinstance(given, int | float):
        raise ParameterError("over features, a distribution is a table of rows or a sampler")
    try:
        points = space.encode(given)
    except ParameterError as error:
        raise ParameterError(f"the distribution's rows cannot be used: {error}") from None
    if not len(points):
        raise ParameterError("the distribution has no rows; give some, or a sampler draw(rng, m)")
    return Rows(points)


def _chances(given: Any, space: BitSpace) -> Floats | None:
    """Return one chance for each bit, or None if what was given is a table."""
    n = space.n
    if hasattr(given, "keys"):  # A dict or a Series of chances goes by name, as columns do.
        if not all(isinstance(given[key], Real) for key in list(given.keys())):
            return None
        (given,) = by_variable([given], n, space.names)
    try:
        chances = np.asarray(given, np.float64)
    except (TypeError, ValueError):
        chances = np.array(np.nan) if isinstance(given, str) else np.zeros((0, 0))
    if chances.ndim > 1:
        return None
    if chances.shape not in ((), (n,)) or not ((chances >= 0) & (chances <= 1)).all():
        raise ParameterError(
            f"distribution is {reprlib.repr(given)}; give the chance of a 1 (one number from 0 "
            f"to 1, or {n} of them), a table of rows, or a function draw(rng, m)"
        )
    return np.broadcast_to(chances, n).copy()

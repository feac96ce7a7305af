"""A distribution given that the point lies in a box."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from dnflearn.base.errors import LimitError
from dnflearn.base.points import from_integers, pack, to_mask, unpack
from dnflearn.base.types import Packed
from dnflearn.inputs.box import Box, Side, Span, inside
from dnflearn.inputs.categories import Category
from dnflearn.inputs.distribution import BiasedBits, Distribution, Rows, Uniform
from dnflearn.inputs.features import Feature, Features, UniformValues
from dnflearn.inputs.numbers import MISSING, MISSING_SHARE, Numeric
from dnflearn.inputs.space import Space

MOST_REJECTED = 1 << 23
"""Draws outside a box that one request may throw away: a few seconds of a fast sampler."""

_BATCH_WORDS = 1 << 20  # 8 MiB of codes at a time.
_COVERAGE_DRAWS = 1 << 14  # An estimate of a box's chance is then within 0.01.


class TooRareError(LimitError):
    """A distribution gives too few points in a box."""


class Coding:
    """Sees any space as features, so that boxes serve for bits too."""

    def __init__(self, space: Space, n: int) -> None:
        self.is_bits = not isinstance(space, Features)
        flags = ((f"x{i}", bool) for i in range(n))
        self.features = space if isinstance(space, Features) else Features(dict(flags))

    def codes(self, points: Packed) -> Packed:
        """Return the engine's points with a word for each feature."""
        return unpack(points, len(self.features)).astype(np.uint64) if self.is_bits else points

    def points(self, codes: Packed) -> Packed:
        """Undo `codes`."""
        return pack(codes.astype(np.uint8)) if self.is_bits else codes


@dataclass(frozen=True)
class Conditional:
    """The draws of a distribution that fall in a box.

    Where features are independent, each is drawn from its side. Otherwise draws outside the box
    are thrown away, and `TooRareError` is raised if too many are.
    """

    base: Distribution
    coding: Coding
    box: Box

    @property
    def name(self) -> str:
        """What to call its points."""
        return f"{self.base.name} that meet the rule"

    def draw(self, rng: np.random.Generator, m: int) -> Packed:
        """Return ``m`` independent points."""
        if isinstance(self.base, Uniform | BiasedBits):
            care, value = self._masks()
            points: Packed = self.base.draw(rng, m) & ~care | value
            return points
        if isinstance(self.base, UniformValues):
            codes = self.base.draw(rng, m)
            for j, side in self.box.items():
                codes[:, j] = _draw(self.coding.features[j], side, rng, m)
            return codes
        return self._by_rejection(rng, m)

    def coverage(self, rng: np.random.Generator) -> float:
        """Return the chance of the box, which for rows or a sampler is an estimate."""
        sides = self.box.items()
        if isinstance(self.base, BiasedBits):
            return float(np.prod([abs(1 - min(s) - self.base.chances[j]) for j, s in sides]))
        if isinstance(self.base, Uniform | UniformValues):
            return float(np.prod([_chance(self.coding.features[j], s) for j, s in sides]))
        if isinstance(self.base, Rows):
            return len(self._kept(self.base.points)) / len(self.base.points)
        return len(self._kept(self.base.draw(rng, _COVERAGE_DRAWS))) / _COVERAGE_DRAWS

    def _kept(self, points: Packed) -> Packed:
        if not self.coding.is_bits:
            return points[inside(self.box, points)]
        care, value = self._masks()
        kept: Packed = points[((points & care) == value).all(axis=1)]
        return kept

    def _masks(self) -> Packed:
        """Return the bits that the box fixes and their values, so that points can stay packed."""
        fixed = [j for j, side in self.box.items() if len(side) == 1]
        ones = [j for j in fixed if 1 in self.box[j]]
        return from_integers([to_mask(fixed), to_mask(ones)], len(self.coding.features))

    def _by_rejection(self, rng: np.random.Generator, m: int) -> Packed:
        parts, found, drawn = [self.base.draw(rng, 0)], 0, 0
        while found < m:
            if drawn * m > (MOST_REJECTED + m) * (found + 1):
                raise TooRareError(f"only {found:,} of {drawn:,} {self.base.name} meet it")
            size = min(max(m, drawn), _BATCH_WORDS // len(self.coding.features) + 1)
            parts.append(self._kept(self.base.draw(rng, size)))
            found, drawn = found + len(parts[-1]), drawn + size
        return np.concatenate(parts)[:m]


def _chance(feature: Feature, side: Side) -> float:
    """Return the chance of a side under `UniformValues`."""
    if isinstance(feature, Category) or not isinstance(side, Span):
        return len(side) / feature.count
    absent = MISSING_SHARE * feature.missing
    present = feature.share(side.low, side.high) if side.low <= side.high else 0
    return (1 - absent) * present + absent * side.missing


def _draw(feature: Feature, side: Side, rng: np.random.Generator, m: int) -> Packed:
    """Return the codes of uniform values, given that they are on a side."""
    if not isinstance(side, Span):
        return rng.choice(np.array(sorted(side), np.uint64), m)
    assert isinstance(feature, Numeric)
    if side.low > side.high:
        return np.full(m, MISSING, np.uint64)
    codes = feature.uniform(rng, m, side.low, side.high)
    if side.missing:
        codes[rng.random(m) < MISSING_SHARE / _chance(feature, side)] = MISSING
    return codes

"""What the searches for all terms share, and how they ask their questions."""

from __future__ import annotations

import math
import random
from collections.abc import Generator
from contextlib import suppress
from typing import TypeAlias, TypeVar

import numpy as np

from dnflearn.base.types import Floats
from dnflearn.searches.terms.cover import MAX_TERMS, Cover, Cube
from dnflearn.searches.terms.evidence import Evidence
from dnflearn.searches.terms.prior import Prior

Result = TypeVar("Result")
Questions: TypeAlias = Generator[list[int], list[bool], Result]
"""Yields points, and is sent their answers once those are in the evidence."""

_NOVELTY_POINTS = 15  # It feeds only a forecast, so a rough share will do.


class Knowledge:
    """The terms, the answers, and in ``error`` an estimate of the mass of the unknown terms.

    Terms wider than ``useful_width`` cannot add up to epsilon. ``confirmed`` holds the answers
    that were examined and found not to be noise, each with the variables that were held fixed.
    """

    def __init__(self, n: int, epsilon: float, seed: int) -> None:
        self.n, self.epsilon = n, epsilon
        self.useful_width = math.log2(MAX_TERMS) - math.log2(max(epsilon, math.ulp(0)))
        self.cover, self.evidence, self.prior = Cover(n), Evidence(n), Prior(n)
        self.rng = random.Random(seed)
        self._ties = np.random.default_rng(seed)
        self.error = 1.0
        self.required: set[int] = set()
        self.confirmed: set[tuple[int, int]] = set()

    def jitter(self) -> Floats:
        """Return a factor for each variable that breaks ties among their weights."""
        return self._ties.uniform(1, 1.5, self.n)

    def free(self, cube: Cube) -> int:
        """Return the variables that a cube does not fix."""
        return ((1 << self.n) - 1) ^ cube.care

    def private_point(self, cube: Cube, flips: int) -> int | None:
        """Return a point near the flipped anchor that no other known term covers, if found."""
        return self.cover.steer(cube.anchor ^ flips, (self.free(cube),), self.rng, cube)

    def novelty(self, cube: Cube) -> float:
        """Estimate the share of a cube that no known term covers, as the anchor is not."""
        points = (cube.anchor ^ self.random_flips(cube) for _ in range(_NOVELTY_POINTS))
        return (1 + sum(not self.cover.covering(x) for x in points)) / (1 + _NOVELTY_POINTS)

    def random_flips(self, cube: Cube) -> int:
        """Return a random half of the variables that a cube does not fix."""
        return self.rng.getrandbits(self.n) & self.free(cube)


def together(parts: list[Questions[None]]) -> Questions[None]:
    """Run lines of questions side by side."""
    asking = [(part, points) for part in parts if (points := next(part, None))]
    while asking:
        answers = iter((yield [point for _, points in asking for point in points]))
        answered, asking = asking, []
        for part, points in answered:
            with suppress(StopIteration):
                asking.append((part, part.send([next(answers) for _ in points])))

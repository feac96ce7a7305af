"""What the searches for all terms of a formula share, and how they ask their questions."""

from __future__ import annotations

import random
from collections.abc import Generator, Iterable
from contextlib import suppress
from dataclasses import dataclass
from typing import TypeAlias, TypeVar

from dnflearn.inputs.distribution import Uniform
from dnflearn.searches.protocol import Task
from dnflearn.searches.terms.cover import MAX_TERMS, Cover, Cube
from dnflearn.searches.terms.evidence import Evidence, Tally
from dnflearn.searches.terms.inputs import FairBits, Pool
from dnflearn.searches.terms.prior import Prior
from dnflearn.searches.terms.usual import Usual

Result = TypeVar("Result")
Questions: TypeAlias = Generator[list[int], list[bool], Result]
"""Yields points, and is sent their answers once those are in the evidence."""

_NOVELTY_POINTS = 7  # It feeds only a forecast, so a rough share will do.
_HOPELESS = 1.5  # A growing cube may be this much wider than the smallest useful term.
_TRUST = 6  # Heavy noise is ruled out by so many agreeing neighbours, if they are the most.
_DISTRUST = 24  # Among so many neighbours of real negatives, far more than a quarter agree.


@dataclass
class Doubts:
    """How many answers were ``dismissed`` as noise, and what the neighbours of negatives said."""

    dismissed: int = 0
    neighbours: int = 0
    agreeing: int = 0

    def count(self, neighbours: int, agreeing: int) -> None:
        """Count the neighbours of a negative. Heavy noise passes single tests, but shows here."""
        self.neighbours += neighbours
        self.agreeing += agreeing
        if self.neighbours >= _DISTRUST + 2 * self.agreeing and 4 * self.agreeing < self.neighbours:
            self.dismissed += 1

    @property
    def sure(self) -> bool:
        """Whether the target is taken to be noisy, which one exception does not show."""
        return self.dismissed > 1

    @property
    def slight(self) -> bool:
        """Whether noise, if any, is too rare to suspect every answer."""
        return not self.dismissed and self.agreeing >= max(_TRUST, self.neighbours / 2)


class Knowledge:
    """The terms, the answers, and in ``error`` an estimate of the share of mistakes.

    ``examples`` holds the answers that the formula must get right, however rare, and ``hints``
    the points that it should unless they are noise. ``passing`` holds this round's points that are
    to be no evidence. ``drawn`` counts the draws, which so many ``outputs`` share.
    """

    def __init__(self, task: Task, seed: int, *, label: bool) -> None:
        self.n, self.epsilon = task.n, float(task.goal.epsilon)
        if not task.shared:
            task.shared.extend([Tally(), {False: Usual(), True: Usual()}])
        tally, usual = task.shared
        self.cover, self.prior = Cover(self.n), Prior(self.n, usual[label])
        self.evidence = Evidence(self.n, tally)
        self.rng = random.Random(seed)
        self.inputs = (
            FairBits(self.n, self.rng)
            if isinstance(task.distribution, Uniform)
            else Pool(self.n, self.rng, task.distribution)
        )
        self.outputs = task.outputs
        self.everything = (1 << self.n) - 1
        self.examples: dict[int, bool] = {}
        self.passing: set[int] = set()
        self.hints: set[int] = set()
        self.error = 1.0
        self.drawn, self.doubts = 0, Doubts()

    @property
    def noise(self) -> float:
        """The share of the draws whose answers were put down to noise."""
        return self.evidence.stray_draws / max(1, self.drawn)

    @property
    def least_mass(self) -> float:
        """The mass at which a cube is given up. Under noise, any that is too small to help is."""
        return float((self.epsilon / MAX_TERMS) ** (1 if self.doubts.sure else _HOPELESS))

    def free(self, cube: Cube) -> int:
        """Return the variables that a cube does not fix."""
        return self.everything ^ cube.care

    def random_flips(self, cube: Cube) -> int:
        """Return the flips that take a cube's anchor to a random input, on its free variables."""
        return (self.inputs.point() ^ cube.anchor) & ~cube.care

    def private_point(self, cube: Cube, flips: int) -> int | None:
        """Return a point near the flipped anchor that no other known term covers, if found."""
        return self.cover.steer(cube.anchor ^ flips, self.free(cube), self.rng, cube.slot)

    def gain(self, cube: Cube) -> float:
        """Estimate the share of the inputs that a new cube covers and no known term does."""
        points = [cube.anchor ^ self.random_flips(cube) for _ in range(_NOVELTY_POINTS)]
        novel = list(map(self.cover.covering, points)).count(0)
        return self.inputs.mass(cube) * (1 + novel) / (1 + _NOVELTY_POINTS)  # The anchor is novel.


def together(parts: Iterable[Questions[None]]) -> Questions[None]:
    """Run lines of questions side by side."""
    asking = [(part, points) for part in parts if (points := next(part, None))]
    while asking:
        answers = iter((yield [point for _, points in asking for point in points]))
        answered, asking = asking, []
        for part, points in answered:
            with suppress(StopIteration):
                asking.append((part, part.send([next(answers) for _ in points])))

"""The parameters of Kushilevitz and Mansour's search over prefixes."""

from __future__ import annotations

import math
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise

from dnflearn.base import validation
from dnflearn.base.errors import ParameterError
from dnflearn.base.rigorous import ceil_log2
from dnflearn.base.types import Number
from dnflearn.papers.coins import Coins
from dnflearn.papers.draws import Level, Sample
from dnflearn.papers.parameters.base import Parameters, relative, require_sample
from dnflearn.papers.sample_sizes import ceil_scaled_log

MAX_STEP = 12  # A product of two sums of 2 ** 12 signs is the largest that float32 holds exactly.


@dataclass(frozen=True)
class KushilevitzMansour(Parameters[tuple[Level, ...]]):
    """A search that extends prefixes by ``step`` variables at each level.

    A prefix's weight is estimated from ``groups`` suffixes. Those whose estimate reaches
    ``cutoff`` survive, or the heaviest ``most`` of them. A real target's values are first cut
    toward zero to a multiple of ``unit``, a power of two, so that every sum is an integer.

    Parameters
    ----------
    step
        The variables added at each level.
    groups
        The suffixes drawn at each level.
    cutoff
        The estimated weight at which a prefix survives.
    most
        The most prefixes that survive a level.
    unit
        The precision of a real target's values.

    Raises
    ------
    ParameterError
        If an argument is of the wrong kind or out of range.

    Examples
    --------
    >>> p = KushilevitzMansour.at(40, theta=0.25, delta=0.01)
    >>> p.step, p.groups, p.queries
    (3, 3642, 772104)
    """

    title = "Kushilevitz-Mansour"
    step: int
    groups: int
    cutoff: Fraction
    most: int
    unit: Fraction = Fraction(1, 1 << 20)  # For sizes given by hand: about six decimal places.

    def __post_init__(self) -> None:
        super().__post_init__()
        validation.integer("step", self.step, 1, MAX_STEP)
        if Fraction(2) ** ceil_log2(self.unit) != self.unit:
            raise ParameterError(f"unit is {self.unit}; give a power of two, such as 1/1024")

    @staticmethod
    def at(n: int, theta: Number, delta: Number, bound: Number = 1) -> KushilevitzMansour:
        """Return the step and cutoff that give Khardon's item 3 in the fewest queries.

        With the bound scaled to 1, a prefix of weight ``heavy`` must survive and one below
        ``light`` must not, so by Parseval at most ``1 / light`` do. Each of their extensions is
        misjudged with probability at most ``exp(-groups * rate)``; see `bernstein_rate`.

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

        Raises
        ------
        ParameterError
            If an argument is of the wrong kind or out of range.
        """
        n, delta = validation.variable_count(n), validation.probability("delta", delta)
        ratio, bound = relative(theta, bound), validation.rational("bound", bound)
        # Cutting values to this unit moves a coefficient by under theta / 256: few more queries.
        unit = Fraction(2) ** ceil_log2(ratio * bound) / 512
        heavy, light = (ratio - unit / bound) ** 2, (ratio / 2 + unit / bound) ** 2
        most = math.floor(1 / light)
        # A light prefix's estimate varies less, so the best cutoff is at or below the middle.
        cutoffs = [light + (heavy - light) * i / 16 for i in range(5, 9)]

        def sized(step: int) -> KushilevitzMansour:
            rate, cutoff = max((bernstein_rate(light, c, heavy, step), c) for c in cutoffs)
            tests = math.ceil(Fraction(n, step)) * most << step
            groups = ceil_scaled_log(1 / rate, tests / delta)
            return KushilevitzMansour(n, step, groups, cutoff * bound**2, most, unit)

        return min(map(sized, range(1, min(n, MAX_STEP) + 1)), key=lambda p: p.queries)

    @property
    def windows(self) -> list[range]:
        """The variables that each level adds. Only the first may have fewer than ``step``."""
        ends = range(self.n, 0, -self.step)
        return [range(start, stop) for start, stop in pairwise([0, *reversed(ends)])]

    @property
    def queries(self) -> int:
        later, first = divmod(self.n - 1, self.step)
        return 2 * self.groups * ((2 << first) + (later << self.step))

    @property
    def random_bits(self) -> int:
        return self.groups * sum(self.n - w.stop + (2 * w.start << len(w)) for w in self.windows)

    def draw(self, coins: Coins) -> tuple[Level, ...]:
        return tuple(
            Level(
                Sample.draw(coins, self.groups, self.n, range(window.stop, self.n)),
                Sample.draw(coins, 2 * self.groups << len(window), self.n, range(window.start)),
            )
            for window in self.windows
        )

    def _check(self, drawn: tuple[Level, ...]) -> None:
        free = [(range(window.stop, self.n), range(window.start)) for window in self.windows]
        if [(suffixes.free, prefixes.free) for suffixes, prefixes in drawn] != free:
            raise ParameterError("the coins are for other levels; take them from parameters.draw")
        for window, (suffixes, prefixes) in zip(self.windows, drawn, strict=True):
            require_sample("the suffixes", suffixes, self.groups, self.n)
            require_sample("the prefixes", prefixes, 2 * self.groups << len(window), self.n)


def bernstein_rate(light: Fraction, cutoff: Fraction, heavy: Fraction, step: int) -> Fraction:
    """Return the exponent, for each group, of the probability that a prefix is misjudged.

    Given a suffix, a group multiplies two independent estimates in [-1, 1], each with some mean g
    and variance at most ``v = 2 ** -step``. The product's mean is the weight ``W = E[g**2]``, and
    its variance is at most ``E[(g**2 + v)**2] <= W (1 + 2 v) + v**2``. It lies at most 1 above W
    and 2 below. Bernstein's inequality is weakest at ``W = light`` and at ``W = heavy``.
    """
    v = Fraction(1, 1 << step)

    def rate(weight: Fraction, reach: int) -> Fraction:
        gap = abs(weight - cutoff)
        return gap**2 / (2 * (weight * (1 + 2 * v) + v**2) + 2 * reach * gap / 3)

    return min(rate(light, 1), rate(heavy, 2))

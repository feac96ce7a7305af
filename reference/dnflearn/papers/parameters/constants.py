"""The constants of Figure 4, and the search for the cheapest (BJT, end of section 4.4)."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import lru_cache
from typing import TYPE_CHECKING

import numpy as np

from dnflearn.base import rigorous, validation
from dnflearn.base.errors import ParameterError
from dnflearn.base.rigorous import ball
from dnflearn.base.types import Number
from dnflearn.papers.parameters.base import cheap_values_of_c, dimension, relative
from dnflearn.papers.sample_sizes import ceil_scaled_log

if TYPE_CHECKING:
    from flint import arb


@dataclass(frozen=True)
class Constants:
    """The choices of lines 1 and 2. Without ``c``, the cheapest is taken for each run.

    Parameters
    ----------
    c1, c2, delta1, delta2
        The constants of these names in Figure 4.
    c
        The chance of a wrong sign that is allowed, below `c_limit`.

    Raises
    ------
    ParameterError
        If they do not meet the figure's conditions.

    Examples
    --------
    >>> PAPER_CONSTANTS.gamma, PAPER_CONSTANTS.c_limit
    (Fraction(7, 18), Fraction(1, 72))
    >>> half, tenth = Fraction(1, 2), Fraction(1, 10)
    >>> cost, c = PAPER_CONSTANTS.settle(8, half, tenth)
    >>> PAPER_CONSTANTS.rounds(c, half, tenth), PAPER_CONSTANTS.shifts(c, 8)
    (239, 24)
    >>> PAPER_CONSTANTS.quorum(239), bool(PAPER_CONSTANTS.margin() > 0)
    (113, True)
    """

    c1: Fraction
    c2: Fraction
    delta1: Fraction
    delta2: Fraction
    c: Fraction | None = None

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            if name != "c" or value is not None:
                object.__setattr__(self, name, validation.positive(name, value))
        # Together these two give line 1's third condition.
        if self.delta1 + self.delta2 >= 1 or self.gamma <= 0:
            raise ParameterError(
                "the constants need 1/c1 + 1/c2 < 1, delta1 + delta2 < 1 and Gamma > 0; "
                "raise c1 and c2, or lower delta1 and delta2"
            )
        if self.c is not None and self.c >= self.c_limit:
            raise ParameterError(f"c is {self.c}; give a value below {self.c_limit}, or none")

    @property
    def heavy_rate(self) -> Fraction:
        """The least probability that a round lists a given heavy coefficient."""
        return (1 - self.delta1 - self.delta2) * (1 - 1 / self.c1 - 1 / self.c2)

    @property
    def gamma(self) -> Fraction:
        """Line 1's Gamma: the gap between that and the rate of a light coefficient."""
        return self.heavy_rate - (self.delta1 + 1 / self.c1)

    @property
    def c_limit(self) -> Fraction:
        """Line 2's limit on c."""
        return min(1 / (18 * self.c1), 1 / (4 * self.c2))

    def margin(self) -> arb:
        """Enclose line 4's lambda."""
        return ball(4 + 2 * self.gamma).sqrt() - 2

    def rounds(self, c: Fraction, theta: Fraction, delta: Fraction) -> int:
        """Return line 5's l. Its right side rises with l, so iteration finds the least.

        Parameters
        ----------
        c
            The chance of a wrong sign that is allowed.
        theta
            The magnitude from which a Fourier coefficient counts as heavy.
        delta
            The chance of failure that is allowed, between 0 and 1.
        """
        scale, rounds = 6 / (c * delta * theta**2), 1

        def needed() -> arb:
            return ball(scale * rounds).log() / (2 * self.margin() ** 2)

        while rounds < (least := rigorous.ceil(needed)):
            rounds = least
        return rounds

    def shifts(self, c: Fraction, n: int) -> int:
        """Return the larger of line 6's t and line 7's m.

        Parameters
        ----------
        c
            The chance of a wrong sign that is allowed.
        n
            The number of variables.
        """
        t = ceil_scaled_log(2 / (1 - 4 * self.c2 * c) ** 2, 2 * n / self.delta2)
        m = ceil_scaled_log(2 / (1 - 18 * self.c1 * c) ** 2, 2 / self.delta1)
        return max(m, t)

    def quorum(self, rounds: int) -> int:
        """Return the ceiling of line 30's Theta, in integers, since lambda may be rational.

        Parameters
        ----------
        rounds
            The number of rounds, l.
        """
        top, bottom = (rounds * (self.heavy_rate + 2)).as_integer_ratio()
        root = math.isqrt(math.floor((bottom * rounds) ** 2 * (4 + 2 * self.gamma)))
        return math.ceil(Fraction(top - root, bottom))

    def settle(self, n: int, theta: Fraction, delta: Fraction) -> tuple[int, Fraction]:
        """Return the cost ``l max(m, t) n 2**k k`` and the c that has it: its own, or the best.

        Parameters
        ----------
        n
            The number of variables.
        theta
            The magnitude from which a Fourier coefficient counts as heavy.
        delta
            The chance of failure that is allowed, between 0 and 1.
        """
        choices = cheap_values_of_c(self.c_limit, theta) if self.c is None else [self.c]
        return min(
            (self.rounds(c, theta, delta) * self.shifts(c, n) * n * k << k, c)
            for c in choices
            for k in [dimension(c, theta)]
        )


PAPER_CONSTANTS = Constants(Fraction(4), Fraction(18), Fraction(1, 61), Fraction(1, 25))
"""The example that closes section 4.4."""


def cheapest_constants(n: int, theta: Number, delta: Number, bound: Number = 1) -> Constants:
    """Return constants that make Figure 4's cost, ``l max(m, t) n 2**k k``, small.

    A grid search in floating point proposes them. They are checked and costed exactly, so the
    guarantee does not rest on the search, and they never cost more than the paper's.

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

    Returns
    -------
    Constants
        The constants, to pass to `figure4` or `Figure4.at`.

    Raises
    ------
    ParameterError
        If an argument is of the wrong kind or out of range.

    Examples
    --------
    >>> from dnflearn.papers.parameters import Figure4
    >>> best, paper = cheapest_constants(8, 0.5, 0.1), PAPER_CONSTANTS
    >>> [Figure4.at(8, 0.5, 0.1, constants=choice).queries for choice in (best, paper)]
    [56733696, 105725952]
    """
    n, delta = validation.variable_count(n), validation.probability("delta", delta)
    return _cheapest(n, relative(theta, bound), delta)


@lru_cache(maxsize=256)
def _cheapest(n: int, theta: Fraction, delta: Fraction) -> Constants:
    # Gamma > 0 needs c1 > 2, and so c < 1/36. Only values under the paper's 1/72 are tried: above
    # it Gamma shrinks, and the rounds grow like 1 / Gamma ** 2.
    proposals = [_propose(n, c, theta, delta) for c in cheap_values_of_c(Fraction(1, 72), theta)]
    best = min([PAPER_CONSTANTS, *proposals], key=lambda choice: choice.settle(n, theta, delta))
    return replace(best, c=best.settle(n, theta, delta)[1])


def _propose(n: int, c: Fraction, theta: Fraction, delta: Fraction) -> Constants:
    """Search over t, delta1 and delta2; lines 6 and 7 then fix the largest c1 and c2."""
    # The grid is geometric, and wide around the paper's 1/61, 1/25 and few dozen shifts. Any point
    # of it is valid, so a coarse one costs only queries.
    inverses = np.unique(np.geomspace(4, 1000, 32).round())
    counts = np.unique(np.geomspace(8, 1000, 120).round())
    t, over1, over2 = np.ix_(counts, inverses, inverses)
    # Solve lines 7 and 6 for c1 and c2, rounded down to thousandths to keep the fractions short.
    c1 = np.floor((1 - np.sqrt(2 * np.log(2 * over1) / t)) / (18 * float(c)) * 1000).clip(1) / 1000
    c2 = np.floor((1 - np.sqrt(2 * np.log(2 * n * over2) / t)) / (4 * float(c)) * 1000).clip(1)
    c2 /= 1000
    gamma = (1 - 1 / over1 - 1 / over2) * (1 - 1 / c1 - 1 / c2) - 1 / over1 - 1 / c1
    twice_square = 2 * (np.sqrt(4 + 2 * gamma.clip(1e-9)) - 2) ** 2
    top, bottom = (6 / (c * delta * theta**2)).as_integer_ratio()
    rounds = np.ones(gamma.shape)
    for _ in range(3):  # Line 5's l depends on itself only through a logarithm, so it settles fast.
        rounds = (math.log(top) - math.log(bottom) + np.log(rounds)) / twice_square
    i, j, k = np.unravel_index((rounds * t).argmin(), rounds.shape)
    return Constants(
        validation.rational("c1", c1[i, j, 0]),
        validation.rational("c2", c2[i, 0, k]),
        Fraction(1, int(inverses[j])),
        Fraction(1, int(inverses[k])),
        c,
    )

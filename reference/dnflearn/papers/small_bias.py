"""An explicit small-bias generator, for section 7 of Bshouty, Jackson and Tamon."""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction

from dnflearn.base import validation
from dnflearn.base.fields import MAX_DEGREE, element
from dnflearn.base.rigorous import ceil_log2
from dnflearn.base.types import Number


@dataclass(frozen=True)
class SmallBias:
    """Stretch ``2 m`` random bits to ``n`` bits on which every parity is nearly fair.

    The paper cites Naor and Naor. This is the powering construction of Alon, Goldreich, Hastad
    and Peralta, which has the size that the paper quotes: the seed is x and y in GF(2**m), and
    bit i is the trace of ``x**i y``. A parity of the bits is the trace of ``p(x) y`` for a
    non-zero polynomial p of degree below n, which is fair unless x is one of its roots.
    Claim: ``bjt.small_bias``.

    Parameters
    ----------
    n
        The number of bits that it makes.
    m
        Half the length of its seed.

    Examples
    --------
    >>> generator = SmallBias.at(1000, bias=0.01)
    >>> generator.seed_bits, generator.bias
    (34, Fraction(999, 131072))
    >>> generator.vector(123_456_789) < 2**1000
    True
    """

    n: int
    m: int

    def __post_init__(self) -> None:
        object.__setattr__(self, "n", validation.variable_count(self.n))
        object.__setattr__(self, "m", validation.integer("m", self.m, 1))

    @staticmethod
    def at(n: int, bias: Number) -> SmallBias:
        """Return the generator with the shortest seed whose `bias` is at most the one given.

        Parameters
        ----------
        n
            The number of bits to make.
        bias
            The most that the mean of a parity, as +1 and -1, may be from zero.
        """
        roots = validation.variable_count(n) - 1
        size = roots / validation.probability("bias", bias)
        return SmallBias(n, ceil_log2(size) if roots else 1)

    @property
    def bias(self) -> Fraction:
        """A bound on the magnitude of the mean of any character but the constant one."""
        return Fraction(self.n - 1, 1 << self.m)

    @property
    def seed_bits(self) -> int:
        """The length of a seed."""
        return 2 * self.m

    def vector(self, seed: int) -> int:
        """Return the n bits that a seed below ``2 ** seed_bits`` stands for.

        Parameters
        ----------
        seed
            An integer of `seed_bits` bits.
        """
        validation.integer("m, the degree of the generator's field,", self.m, 1, MAX_DEGREE)
        seed = validation.integer("seed", seed, 0, (1 << self.seed_bits) - 1)
        x, power = element(self.m, seed), element(self.m, seed >> self.m)
        digits = []
        for _ in range(self.n):
            digits.append("1" if power.trace() else "0")
            power *= x
        return int("".join(reversed(digits)), 2)

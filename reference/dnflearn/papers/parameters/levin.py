"""The parameters of Bshouty, Jackson and Tamon's Figures 1, 2, 3 and 5."""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction

from dnflearn.base import validation
from dnflearn.base.errors import ParameterError
from dnflearn.base.rigorous import ceil_log2
from dnflearn.base.types import Number
from dnflearn.papers.codes import LinearCode
from dnflearn.papers.coins import Coins
from dnflearn.papers.draws import Coset, Matrix, Round, Sample, require_vectors
from dnflearn.papers.justesen import JustesenCode
from dnflearn.papers.parameters.base import (
    Parameters,
    cheap_values_of_c,
    dimension,
    relative,
    require_kind,
    require_sample,
)
from dnflearn.papers.sample_sizes import ceil_scaled_log, hoeffding_size
from dnflearn.papers.small_bias import SmallBias


@dataclass(frozen=True)
class Figure1(Parameters[Matrix]):
    """Levin's algorithm with a matrix of ``k`` columns.

    Parameters
    ----------
    k
        The number of columns of the random matrix, which makes ``2 ** k`` buckets.

    Raises
    ------
    ParameterError
        If an argument is of the wrong kind or out of range.

    Examples
    --------
    >>> Figure1.at(8, theta=0.5), Figure1.at(100, theta=0.1).queries
    (Figure1(n=8, k=8), 6553600)
    """

    title = "Figure 1"
    k: int

    @staticmethod
    def at(n: int, theta: Number, bound: Number = 1) -> Figure1:
        """Return line 1's k, or Lemma 5's for a real target.

        Parameters
        ----------
        n
            The number of variables.
        theta
            The magnitude from which a Fourier coefficient counts as heavy.
        bound
            The largest magnitude of the target's values, which is 1 for a Boolean target.

        Raises
        ------
        ParameterError
            If an argument is of the wrong kind or out of range.
        """
        n = validation.variable_count(n)
        return Figure1(n, dimension(Fraction(1, 2 * n), relative(theta, bound)))

    @property
    def queries(self) -> int:
        return self.n << self.k

    @property
    def random_bits(self) -> int:
        return self.n * self.k

    def draw(self, coins: Coins) -> Matrix:
        return coins.vectors(self.k, self.n)

    def _check(self, drawn: Matrix) -> None:
        self._require_room(self.k, self.n)
        require_vectors("R", drawn, self.k, self.n)


@dataclass(frozen=True)
class Figure2(Parameters[Sample]):
    """The testing phase on ``size`` points; an estimate passes at ``cutoff``, which is 2 theta/3.

    Parameters
    ----------
    size
        The number of points.
    cutoff
        The magnitude at which an estimate passes.

    Raises
    ------
    ParameterError
        If an argument is of the wrong kind or out of range.

    Examples
    --------
    >>> Figure2.at(8, theta=0.5, delta=0.1, candidates=512)
    Figure2(n=8, size=665, cutoff=Fraction(1, 3))
    >>> Figure2.as_printed(8, theta=0.5, delta=0.1).size
    615
    """

    title = "Figure 2"
    size: int
    cutoff: Fraction

    @staticmethod
    def at(n: int, theta: Number, delta: Number, candidates: int, bound: Number = 1) -> Figure2:
        """Return a size that puts the estimates of all the candidates within theta/3.

        Parameters
        ----------
        n
            The number of variables.
        theta
            The magnitude from which a Fourier coefficient counts as heavy.
        delta
            The chance of failure that is allowed, between 0 and 1.
        candidates
            The number of frequencies to be tested.
        bound
            The largest magnitude of the target's values, which is 1 for a Boolean target.

        Raises
        ------
        ParameterError
            If an argument is of the wrong kind or out of range.
        """
        share = validation.probability("delta", delta) / max(
            1, validation.integer("candidates", candidates)
        )
        size = hoeffding_size(relative(theta, bound) / 3, share)
        return Figure2(n, size, 2 * validation.rational("theta", theta) / 3)

    @staticmethod
    def as_printed(n: int, theta: Number, delta: Number) -> Figure2:
        """Return line 1's size, which covers only ``8 n / theta ** 2`` candidates.

        Parameters
        ----------
        n
            The number of variables.
        theta
            The magnitude from which a Fourier coefficient counts as heavy.
        delta
            The chance of failure that is allowed, between 0 and 1.

        Raises
        ------
        ParameterError
            If an argument is of the wrong kind or out of range.
        """
        n, theta = validation.variable_count(n), relative(theta, 1)
        share = validation.probability("delta", delta) * theta**2 / (8 * n)
        return Figure2(n, hoeffding_size(theta / 3, share), 2 * theta / 3)

    @property
    def queries(self) -> int:
        return self.size

    @property
    def random_bits(self) -> int:
        return self.n * self.size

    def draw(self, coins: Coins) -> Sample:
        return Sample.draw(coins, self.size, self.n)

    def _check(self, drawn: Sample) -> None:
        require_sample("T", drawn, self.size, self.n)


@dataclass(frozen=True)
class Figure3(Parameters[Round]):
    """The improved algorithm with a matrix of ``k`` columns and ``t`` shifts.

    Parameters
    ----------
    k
        The number of columns of the random matrix, which makes ``2 ** k`` buckets.
    t
        The number of random shifts.

    Raises
    ------
    ParameterError
        If an argument is of the wrong kind or out of range.

    Examples
    --------
    >>> Figure3.at(8, theta=0.5), Figure3.at(100, theta=0.1).queries
    (Figure3(n=8, k=8, t=13), 13651968)
    """

    title = "Figure 3"
    k: int
    t: int

    @staticmethod
    def at(n: int, theta: Number, bound: Number = 1, c: Number | None = None) -> Figure3:
        """Return the sizes of lines 2 and 4; without ``c``, those with the fewest queries.

        Parameters
        ----------
        n
            The number of variables.
        theta
            The magnitude from which a Fourier coefficient counts as heavy.
        bound
            The largest magnitude of the target's values, which is 1 for a Boolean target.
        c
            The figure's constant c, below 1/8. By default, the one that needs the fewest queries.

        Raises
        ------
        ParameterError
            If an argument is of the wrong kind or out of range.
        """
        n, theta = validation.variable_count(n), relative(theta, bound)
        if c is None:
            choices = cheap_values_of_c(Fraction(1, 8), theta)
            return min((Figure3.at(n, theta, c=c) for c in choices), key=lambda p: p.queries)
        c = validation.positive("c", c)
        if 8 * c >= 1:
            raise ParameterError(f"c is {c}; give a value below 1/8, or none")
        return Figure3(n, dimension(c, theta), ceil_scaled_log(2 / (1 - 8 * c) ** 2, 4 * n))

    @property
    def queries(self) -> int:
        return self.t * (self.n + 1) << self.k

    @property
    def random_bits(self) -> int:
        return self.n * (self.k + self.t)

    def draw(self, coins: Coins) -> Round:
        return Round(coins.vectors(self.k, self.n), coins.vectors(self.t, self.n))

    def _check(self, drawn: Round) -> None:
        self._require_room(self.k, self.n)
        R, T = drawn
        require_vectors("R", R, self.k, self.n)
        require_vectors("T", T, self.t, self.n)


@dataclass(frozen=True)
class Figure5(Parameters[Coset]):
    """The derandomised algorithm with ``k`` columns from ``generator`` and shifts from ``code``.

    Parameters
    ----------
    k
        The number of columns of the random matrix, which makes ``2 ** k`` buckets.
    code
        The error-correcting code that gives the shifts.
    generator
        What makes the columns from a short seed.

    Raises
    ------
    ParameterError
        If an argument is of the wrong kind or out of range.

    Examples
    --------
    >>> p = Figure5.at(100, theta=0.5)
    >>> p.k, p.code.length, p.random_bits
    (8, 756, 372)
    >>> Figure5.as_printed(100, theta=0.5).k
    7
    """

    title = "Figure 5"
    k: int
    code: LinearCode
    generator: SmallBias

    def __post_init__(self) -> None:
        super().__post_init__()
        if not self.n == self.code.n == self.generator.n:
            raise ParameterError(
                f"the code is for {self.code.n} bits and the generator for {self.generator.n}; "
                f"give both for n = {self.n}"
            )

    @staticmethod
    def at(n: int, theta: Number, bound: Number = 1, code: LinearCode | None = None) -> Figure5:
        """Return the sizes of lines 1 and 2, with k one larger, for a Justesen code by default.

        With the uniform shift, the mean over Y has variance at most ``2**-k + lambda``, so a sign
        is wrong with probability at most ``5 c1 / 16``. By Markov's inequality a share c1 of them,
        the least that defeats the decoder, is wrong with probability below 1/2.

        Parameters
        ----------
        n
            The number of variables.
        theta
            The magnitude from which a Fourier coefficient counts as heavy.
        bound
            The largest magnitude of the target's values, which is 1 for a Boolean target.
        code
            The error-correcting code that gives the shifts. By default, a `JustesenCode`.

        Raises
        ------
        ParameterError
            If an argument is of the wrong kind or out of range.
        """
        return Figure5._sized(n, relative(theta, bound), code, spare=2)

    @staticmethod
    def as_printed(
        n: int, theta: Number, bound: Number = 1, code: LinearCode | None = None
    ) -> Figure5:
        """Return the sizes of lines 1 and 2 as they stand, for `figure5_as_printed`.

        Parameters
        ----------
        n
            The number of variables.
        theta
            The magnitude from which a Fourier coefficient counts as heavy.
        bound
            The largest magnitude of the target's values, which is 1 for a Boolean target.
        code
            The error-correcting code that gives the shifts. By default, a `JustesenCode`.

        Raises
        ------
        ParameterError
            If an argument is of the wrong kind or out of range.
        """
        return Figure5._sized(n, relative(theta, bound), code, spare=1)

    @staticmethod
    def _sized(n: int, theta: Fraction, code: LinearCode | None, spare: int) -> Figure5:
        code = JustesenCode.cached(validation.variable_count(n)) if code is None else code
        require_kind("code", code, LinearCode, "LinearCode(n, rows) or JustesenCode(n)")
        c1 = Fraction(code.radius + 1, code.length)
        k = ceil_log2(1 / (c1 * theta**2)) + spare
        return Figure5(n, k, code, SmallBias.at(n, Fraction(1, 2 ** (k + 2))))

    @property
    def queries(self) -> int:
        return self.code.length << self.k

    @property
    def random_bits(self) -> int:
        return self.k * self.generator.seed_bits + self.n

    def draw(self, coins: Coins) -> Coset:
        seeds = coins.vectors(self.k, self.generator.seed_bits)
        return Coset(tuple(map(self.generator.vector, seeds)), coins.bits(self.n))

    def _check(self, drawn: Coset) -> None:
        self._require_room(self.k, self.code.length)
        R, shift = drawn
        require_vectors("R", R, self.k, self.n)
        require_vectors("the shift", [shift], 1, self.n)

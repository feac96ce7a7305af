"""The parameters of Bshouty, Jackson and Tamon's Figure 4."""

from __future__ import annotations

from dataclasses import dataclass, replace
from fractions import Fraction

from dnflearn.base import validation
from dnflearn.base.errors import ParameterError
from dnflearn.base.types import Number
from dnflearn.papers.coins import Coins
from dnflearn.papers.draws import Round
from dnflearn.papers.parameters.base import Parameters, dimension, relative, require_kind
from dnflearn.papers.parameters.constants import PAPER_CONSTANTS, Constants, cheapest_constants
from dnflearn.papers.parameters.levin import Figure3


@dataclass(frozen=True)
class Figure4(Parameters[tuple[Round, ...]]):
    """The magnitude test, in ``rounds`` rounds of ``k`` columns and ``t`` shifts.

    In the figure's symbols ``t`` is max(m, t), ``rounds`` is l, ``cutoff`` is the 2 theta/3 of
    equation (10), and ``quorum`` is Theta, rounded up.

    Parameters
    ----------
    k
        The number of columns of the random matrix, which makes ``2 ** k`` buckets.
    t
        The number of random shifts.
    rounds
        The number of rounds.
    cutoff
        The magnitude at which an estimate passes.
    quorum
        The number of rounds that must list a frequency.

    Raises
    ------
    ParameterError
        If an argument is of the wrong kind or out of range.

    Examples
    --------
    >>> Figure4.at(8, theta=0.5, delta=0.1, constants=PAPER_CONSTANTS)
    Figure4(n=8, k=11, t=24, rounds=239, cutoff=Fraction(1, 3), quorum=113)
    >>> Figure4.equation10_as_printed(8, theta=0.5, delta=0.1).cutoff
    Fraction(1, 1)
    >>> Figure4.lemma5_as_printed(8, theta=0.5, delta=0.1, bound=4).rounds
    239
    """

    title = "Figure 4"
    k: int
    t: int
    rounds: int
    cutoff: Fraction
    quorum: int

    @staticmethod
    def at(
        n: int, theta: Number, delta: Number, bound: Number = 1, constants: Constants | None = None
    ) -> Figure4:
        """Return the sizes of lines 3 to 7 and 30, by default for the cheapest constants.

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
        constants
            The choices of Figure 4's lines 1 and 2. By default, the cheapest.

        Raises
        ------
        ParameterError
            If an argument is of the wrong kind or out of range.
        """
        n, delta = validation.variable_count(n), validation.probability("delta", delta)
        ratio = relative(theta, bound)
        constants = cheapest_constants(n, ratio, delta) if constants is None else constants
        require_kind("constants", constants, Constants, "Constants(c1, c2, delta1, delta2)")
        _, c = constants.settle(n, ratio, delta)
        k, t = dimension(c, ratio), constants.shifts(c, n)
        rounds = constants.rounds(c, ratio, delta)
        cutoff = 2 * validation.rational("theta", theta) / 3
        return Figure4(n, k, t, rounds, cutoff, constants.quorum(rounds))

    @staticmethod
    def equation10_as_printed(
        n: int, theta: Number, delta: Number, bound: Number = 1, constants: Constants | None = None
    ) -> Figure4:
        """Return the same with the cutoff 2 theta, which loses heavy coefficients.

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
        constants
            The choices of Figure 4's lines 1 and 2. By default, the cheapest.

        Raises
        ------
        ParameterError
            If an argument is of the wrong kind or out of range.
        """
        repaired = Figure4.at(n, theta, delta, bound, constants)
        return replace(repaired, cutoff=3 * repaired.cutoff)

    @staticmethod
    def lemma5_as_printed(
        n: int, theta: Number, delta: Number, bound: Number, constants: Constants = PAPER_CONSTANTS
    ) -> Figure4:
        """Return the same with only k scaled by the bound, which leaves too few rounds.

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
        constants
            The choices of Figure 4's lines 1 and 2.

        Raises
        ------
        ParameterError
            If an argument is of the wrong kind or out of range.
        """
        repaired = Figure4.at(n, theta, delta, bound, constants)
        delta = validation.rational("delta", delta)
        _, c = constants.settle(repaired.n, relative(theta, bound), delta)
        rounds = constants.rounds(c, validation.rational("theta", theta), delta)
        return replace(repaired, rounds=rounds, quorum=constants.quorum(rounds))

    @property
    def _round(self) -> Figure3:
        return Figure3(self.n, self.k, self.t)

    @property
    def queries(self) -> int:
        return self.rounds * self._round.queries

    @property
    def random_bits(self) -> int:
        return self.rounds * self._round.random_bits

    def draw(self, coins: Coins) -> tuple[Round, ...]:
        one = self._round
        return tuple(one.draw(coins) for _ in range(self.rounds))

    def _check(self, drawn: tuple[Round, ...]) -> None:
        self._require_room(self.k, self.n)
        if len(drawn) != self.rounds:
            raise ParameterError(
                f"the coins have {len(drawn)} rounds and the parameters need {self.rounds}; "
                "take them from parameters.draw"
            )
        one = self._round
        for coins in drawn:
            one._check(coins)

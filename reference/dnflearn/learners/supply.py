"""What a learner's run may spend: queries under a limit, and coins that are fresh or shared."""

from __future__ import annotations

from collections import Counter
from hashlib import blake2b
from typing import TypeAlias, cast

import numpy as np
from numpy.typing import NDArray

from dnflearn.base.errors import LimitError
from dnflearn.base.types import Bits, Packed, Seed
from dnflearn.oracle.targets import ScalarOracle
from dnflearn.papers.backend import allowed_queries
from dnflearn.papers.coins import as_coins
from dnflearn.papers.parameters.base import Drawn, Parameters

Signs: TypeAlias = NDArray[np.int8]
"""Truth values as numbers: +1 for false and -1 for true."""


class Supply:
    """The queries to ``oracle`` and the coins of one run.

    ``default`` is the backend's limit on queries, which ``max_queries`` can only lower.

    While ``sharing`` is on, each `rewind` starts the same draws again (BJT 5.3). The figures'
    queries depend on their coins alone, so the same batches recur, and `recall` asks each once.

    Parameters
    ----------
    oracle
        The target.
    seed
        An int or a NumPy generator, to repeat a run; None for fresh randomness.
    max_queries
        The user's limit on queries, or None.
    default
        The backend's limit.

    Examples
    --------
    >>> import dnflearn as dl
    >>> supply = Supply(dl.Oracle.boolean(lambda X: X[:, 0], n=3), 0, None, default=100)
    >>> supply.require(8, "two batches")
    >>> points = dl.Coins(0).points(4, n=3)
    >>> bool((supply.ask(points) == supply.recall(points)).all()), supply.queries
    (True, 8)
    >>> len(supply.draw(dl.figures.Figure1(n=3, k=2))), supply.random_bits
    (2, 6)
    >>> supply.rewind()
    """

    def __init__(
        self, oracle: ScalarOracle, seed: Seed, max_queries: float | None, default: int
    ) -> None:
        self.oracle = oracle
        self.coins = as_coins(seed)
        self.limit = allowed_queries(max_queries, default)
        self._can_be_raised = self.limit < default
        self.sharing = False
        self._before = oracle.queries, self.coins.spent
        self._taken: Counter[object] = Counter()
        self._draws: dict[tuple[object, int], object] = {}
        self._answers: dict[bytes, Bits] = {}

    @property
    def queries(self) -> int:
        """The queries made so far."""
        return self.oracle.queries - self._before[0]

    @property
    def random_bits(self) -> int:
        """The random bits spent so far."""
        return self.coins.spent - self._before[1]

    def require(self, queries: int, what: str) -> None:
        """Refuse a step whose queries cannot fit. Shared ones may have been paid for already.

        Parameters
        ----------
        queries
            What the step needs.
        what
            Its name, for the message.

        Raises
        ------
        LimitError
            If they do not fit.
        """
        self._afford(queries, 0 if self.sharing else self.queries, what)

    def _afford(self, queries: int, spent: int, what: str) -> None:
        if spent + queries > self.limit:
            after = f" after the {spent:,} so far" if spent else ""
            remedy = "raise max_queries, or " if self._can_be_raised else ""
            raise LimitError(
                f"{what} needs {queries:,} queries{after}, past the limit of {self.limit:,}; "
                f"{remedy}call heavy_coefficients or learn, which size themselves"
            )

    def ask(self, points: Packed) -> Signs:
        """Return a Boolean target's values at some points.

        Parameters
        ----------
        points
            Packed points, as `Coins.points` gives them.

        Returns
        -------
        array of +1 and -1
            +1 for false and -1 for true.
        """
        self._afford(len(points), self.queries, "the next batch")
        return cast("Signs", self.oracle.values(points))

    def recall(self, points: Packed) -> Signs:
        """Do the same, but while sharing, pay only for a batch that has not been asked before.

        Parameters
        ----------
        points
            Packed points, as `Coins.points` gives them.

        Returns
        -------
        array of +1 and -1
            +1 for false and -1 for true.
        """
        if not self.sharing:
            return self.ask(points)
        key = blake2b(points.tobytes(), digest_size=32).digest()
        if key not in self._answers:
            self._answers[key] = np.packbits(self.ask(points) < 0)
        return 1 - 2 * np.unpackbits(self._answers[key], count=len(points)).view(np.int8)

    def draw(self, parameters: Parameters[Drawn]) -> Drawn:
        """Return coins for one run of a figure, independent of all since the last `rewind`.

        Parameters
        ----------
        parameters
            The figure's sizes.
        """
        if not self.sharing:
            return parameters.draw(self.coins)
        self._taken[parameters] += 1
        key = parameters, self._taken[parameters]
        if key not in self._draws:
            self._draws[key] = parameters.draw(self.coins)
        return cast("Drawn", self._draws[key])

    def rewind(self) -> None:
        """Begin a new stage."""
        self._taken.clear()

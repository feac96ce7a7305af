"""What the tuned algorithms return."""

from __future__ import annotations

from dataclasses import dataclass

from dnflearn.core.errors import LimitError
from dnflearn.core.function import BooleanFunction
from dnflearn.core.polynomial import SparsePolynomial
from dnflearn.core.types import Frequency


@dataclass(frozen=True)
class LearnResult:
    """A hypothesis that, except with probability ``delta``, errs on at most ``error_bound``.

    It is ``certified`` when that bound is at most ``epsilon``. ``method`` says what found it:
    "terms", "sieve" or "table". ``history`` holds (queries so far, estimated error) pairs.
    """

    hypothesis: BooleanFunction
    error_bound: float
    certified: bool
    queries: int
    epsilon: float
    delta: float
    method: str
    history: tuple[tuple[int, float], ...] = ()


@dataclass(frozen=True)
class SpectrumResult:
    """The heavy Fourier coefficients of a target, as a sparse polynomial.

    If it is ``certified`` then, except with probability ``delta``, it lists every coefficient of
    magnitude at least ``theta`` and none below ``theta / 2``, each to within ``theta / 4``.
    """

    polynomial: SparsePolynomial[float]
    certified: bool
    queries: int
    theta: float
    delta: float

    @property
    def coefficients(self) -> dict[Frequency, float]:
        """The coefficients by frequency, largest magnitude first."""
        return dict(sorted(self.polynomial.coefficients.items(), key=lambda item: -abs(item[1])))


class OutOfReachError(LimitError):
    """A default limit was met before a certificate; ``best`` is the best result until then."""

    def __init__(
        self, message: str, best: LearnResult | SpectrumResult | tuple[LearnResult, ...]
    ) -> None:
        super().__init__(message, best)
        self.best = best

    def __str__(self) -> str:
        return str(self.args[0])

"""What the engine asks of a certificate."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, Protocol

from numpy.typing import NDArray

from dnflearn.base.types import Packed


@dataclass(slots=True)
class Sample:
    """Points, with one output's answers."""

    points: Packed
    labels: NDArray[Any]


@dataclass(frozen=True)
class Claim:
    """A fixed hypothesis about one output, and about its ``twins``: it errs where any differs.

    About a twin that is its opposite, the claim is the hypothesis's negation.

    The other fields only size the sample. ``effort`` is what the output's searches have cost, and
    ``noisy`` says that even the best hypothesis will make mistakes. The search may know about
    how many points those add, as the ``surcharge``.
    """

    output: int
    hypothesis: Any
    effort: int = 0
    noisy: bool = False
    twins: Sequence[int] = ()
    surcharge: int = 0


@dataclass(frozen=True)
class Verdict:
    """The outcome of an attempt.

    ``answer`` is what the user may be given, if anything, and ``bound`` limits its error.
    ``observed`` is the error on the attempt's own points. The search is sent the ``evidence``.
    """

    answer: Any
    certified: bool
    bound: Fraction = Fraction(1)
    observed: float | None = None
    evidence: Any = None


class Goal(Protocol):
    """What a search may know of the certificate that will judge it."""

    @property
    def epsilon(self) -> Fraction:
        """The error that it tolerates."""

    @property
    def least_cost(self) -> int:
        """The queries of the next attempt, if the hypothesis is perfect."""

    def cost(self, hypothesis: Any) -> int:
        """Return about how many queries an attempt on this hypothesis takes."""


class Certificate(Goal, Protocol):
    """A test of fixed hypotheses, which takes each attempt's delta and points from the account."""

    @property
    def reserve(self) -> int:
        """The queries to hold back, so that a last attempt can say something."""

    def attempt(self, claims: Sequence[Claim], *, last: bool) -> list[Verdict]:
        """Judge claims about different outputs. A ``last`` attempt gives the best answer it can."""

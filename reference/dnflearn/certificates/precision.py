"""The certificate of an explanation: how often the answer changes, among points in its rule."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any

from dnflearn.certificates.error import ErrorCertificate
from dnflearn.certificates.protocol import Claim, Verdict
from dnflearn.functions.function import BooleanFunction
from dnflearn.inputs.box import Box
from dnflearn.inputs.conditional import Coding, Conditional, TooRareError
from dnflearn.oracle.queries import BudgetSpent


@dataclass
class PrecisionCertificate:
    """Bounds the chance that a point differs from a ``constant``, given that it lies in a box.

    A claim's hypothesis is the box. Once that is fixed, so is the distribution given the box, and
    the bound is that of ``error`` on the constant under it. The claims ``tuned.explain.*`` check
    the argument. ``obstacle`` says why no attempt could be made, if none could.
    """

    error: ErrorCertificate
    coding: Coding
    constant: BooleanFunction
    obstacle: str = ""

    @property
    def epsilon(self) -> Fraction:
        """The error that it tolerates."""
        return self.error.epsilon

    @property
    def least_cost(self) -> int:
        """The queries that the next attempt needs room for."""
        return self.error.least_cost

    reserve = least_cost

    def cost(self, hypothesis: Any) -> int:
        """Return `least_cost`, whatever the box."""
        return self.least_cost

    def given(self, box: Box) -> Conditional:
        """Return the distribution on which a box is judged."""
        return Conditional(self.error.distribution, self.coding, box)

    def attempt(self, claims: Sequence[Claim], *, last: bool) -> list[Verdict]:
        """Judge one box on fresh points inside it, with a share of the run's account."""
        (claim,) = claims
        inside = replace(self.error, distribution=self.given(claim.hypothesis))
        try:
            (verdict,) = inside.attempt([replace(claim, hypothesis=self.constant)], last=last)
        except TooRareError as error:
            self.obstacle = str(error)
            raise BudgetSpent from None
        return [replace(verdict, answer=claim.hypothesis)]

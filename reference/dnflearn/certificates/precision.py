"""The certificate of an explanation: how often the answer changes, among points in its rule."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any

import numpy as np

from dnflearn.base.types import Packed
from dnflearn.certificates.error import ErrorCertificate
from dnflearn.certificates.held_out import HeldOutCertificate, rows_needed
from dnflearn.certificates.protocol import Claim, Verdict
from dnflearn.functions.function import BooleanFunction
from dnflearn.inputs.box import Box, inside
from dnflearn.inputs.conditional import Coding, Conditional, TooRareError
from dnflearn.oracle.queries import BudgetSpent

_ROOM = 4  # With so many times the fewest rows, an error of a third of epsilon can pass.


@dataclass
class PrecisionCertificate:
    """Bounds the chance that a point differs from a ``constant``, given that it lies in a box.

    A claim's hypothesis is the box. Once that is fixed, so is the distribution given the box, and
    the bound is that of ``error`` on the constant under it. The claims ``tuned.explain.*`` check
    the argument. With ``held`` rows, which nothing else has seen, it is the held-out bound on the
    next of them that lie in the box. ``obstacle`` says why there were too few points, if so.
    """

    error: ErrorCertificate
    coding: Coding
    constant: BooleanFunction
    held: Packed | None = None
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
        box, constant = claim.hypothesis, [replace(claim, hypothesis=self.constant)]
        try:
            if self.held is None:
                given = replace(self.error, distribution=self.given(box))
                (verdict,) = given.attempt(constant, last=last)
            else:
                (verdict,) = self._next_rows(self.held, box).attempt(constant, last=True)
        except TooRareError as error:
            self.obstacle = self.obstacle or str(error)
            raise BudgetSpent from None
        return [replace(verdict, answer=box)]

    def _next_rows(self, held: Packed, box: Box) -> HeldOutCertificate:
        """Take the next rows in a box, and give up every row that was looked at to find them."""
        error = self.error
        needed = rows_needed(self.epsilon, error.account.next_delta)
        rows = np.flatnonzero(inside(box, self.coding.codes(held)))[: _ROOM * needed]
        self.held = held[rows[-1] + 1 :] if len(rows) == _ROOM * needed else held[:0]
        if len(rows) < needed and len(held):
            cause = f"{len(rows):,} of {len(held):,} held-out rows meet it, and {needed:,} must"
            self.obstacle = self.obstacle or cause
        if not len(rows):
            raise BudgetSpent
        return HeldOutCertificate(error.queries, error.account, self.epsilon, held[rows])

"""The certificate of a whole truth table, which needs no sample and no part of delta."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction

from dnflearn.certificates.protocol import Claim, Verdict


class TableCertificate:
    """The hypothesis is the function's own answer at every point, so it has no error."""

    epsilon = Fraction(0)
    least_cost = reserve = 0

    def cost(self, hypothesis: object) -> int:
        """Return 0."""
        return 0

    def attempt(self, claims: Sequence[Claim], *, last: bool) -> list[Verdict]:
        """Pass every table."""
        return [Verdict(claim.hypothesis, True, Fraction(0), 0.0) for claim in claims]

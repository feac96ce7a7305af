"""The limits on one exact answer, in counted steps and bytes, not in seconds.

So a question is answered or refused alike on every machine. The charges throughout this package
are rough costs relative to one another; they never change an answer.
"""

from __future__ import annotations

from dnflearn.base import validation
from dnflearn.base.errors import LimitError

MAX_WORK = 100_000_000
"""The default limit. A unit is about the cost of one decision-diagram node."""

MAX_COUNT_WORK = 25_000_000
"""The default limit for a single count, so that a refusal takes seconds."""

MAX_BYTES = 1 << 30
"""The most that one answer's lists and dictionaries may hold, by estimate."""

STEP = 4
"""The units that one round of a Python loop costs."""

COEFFICIENT_BYTES = 500
"""One coefficient of an answer: its mask, its Fraction, its frequency and their dict entries."""

ENTRY_BYTES = 160
"""One entry of a working list or dict: about a slot, a pair and two short integers."""

_INSTEAD = "or estimate it by sampling (heavy_coefficients does so for a spectrum)"


class Work:
    """What one call may still spend."""

    def __init__(self, limit: int = MAX_WORK) -> None:
        self._limit = self.left = validation.integer("max_work", limit, 1)
        self._held = 0

    def spend(self, units: int) -> None:
        """Count some work, and refuse to go past the limit."""
        self.left -= units
        if self.left < 0:
            raise LimitError(
                f"the exact answer needs more than max_work={self._limit:,} steps; "
                f"raise max_work, {_INSTEAD}"
            )

    def hold(self, size: int) -> None:
        """Count ``size`` more bytes in use, or fewer if it is negative."""
        self._held += size
        if self._held > MAX_BYTES:
            raise LimitError(
                f"the exact answer needs more than {MAX_BYTES >> 20:,} MiB; "
                f"ask for less, such as a higher at_least, {_INSTEAD}"
            )

"""Checks that a journal's answers are still the function's."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from dnflearn.base.errors import FormatError
from dnflearn.base.types import Packed
from dnflearn.oracle.answers import differences
from dnflearn.oracle.queries import Queries

if TYPE_CHECKING:
    from dnflearn.oracle.journal import Journal

_SAMPLE = 64  # Finds a change in 5% of the answers 19 times in 20; the certificate finds less.
_SECOND_SAMPLE = 3  # Times as many. One difference proves nothing, but a real change then recurs.
_READINGS, _READINGS_FOR_TWO = 4, 9
"""A flaky function errs on the recorded reading as often as on any new one. So with r new readings,
k slips all fall on the recorded one with a chance of (r + 1) ** -k, which these keep within 1%."""


def require_current(journal: Journal[Any], queries: Queries[Any], rng: np.random.Generator) -> None:
    """Ask a sample of the recorded points again, and refuse a journal of a changed function."""
    if queries.oracle.deterministic or not journal.recorded.size:
        return
    for size in (_SAMPLE, _SECOND_SAMPLE * _SAMPLE):
        points, recorded = journal.recorded.sample(rng, min(size, queries.remaining // _READINGS))
        now = queries.check(points)
        if not (changed := int(differences(recorded, now).any(axis=1).sum())):
            return
        if _wavers(queries, points, now, _READINGS_FOR_TWO if changed == 2 else _READINGS):
            queries.flaky = True
            return
        if changed > 1:
            raise FormatError(
                f"{journal.path}: the function has changed since the journal was written: it now "
                f"gives other answers at {changed} of the {len(points)} recorded points that were "
                "asked again; name a new journal, or restore the function"
            )
        if len(points) == journal.recorded.size:
            return


def _wavers(queries: Queries[Any], points: Packed, first: NDArray[Any], readings: int) -> bool:
    """Say whether any further reading that the budget allows differs from the first."""
    further = min(readings - 1, queries.remaining // len(points))
    return any(differences(first, queries.check(points)).any() for _ in range(further))

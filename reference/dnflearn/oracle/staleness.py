"""Checks that a journal's answers are still the function's."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from dnflearn.base.errors import FormatError
from dnflearn.oracle.answers import differences
from dnflearn.oracle.queries import Queries

if TYPE_CHECKING:
    from dnflearn.oracle.journal import Journal

_SAMPLE = 64  # Finds a change in 5% of the answers 19 times in 20; the certificate finds less.
_FURTHER_READINGS = 3  # After a difference, these tell a flaky function from a changed one.


def require_current(journal: Journal[Any], queries: Queries[Any], rng: np.random.Generator) -> None:
    """Ask a sample of the recorded points again, and refuse a journal of a changed function."""
    count = min(_SAMPLE, queries.limit // (1 + _FURTHER_READINGS))
    if queries.oracle.deterministic or not journal.recorded.size or not count:
        return
    points, recorded = journal.recorded.sample(rng, count)
    now = queries.check(points)
    if not (changed := int(differences(recorded, now).any(axis=1).sum())):
        return
    if any(differences(now, queries.check(points)).any() for _ in range(_FURTHER_READINGS)):
        queries.flaky = True
        return
    raise FormatError(
        f"{journal.path}: the function has changed since the journal was written: it now gives "
        f"other answers at {changed} of the {len(points)} recorded points that were asked again; "
        "name a new journal, or restore the function"
    )

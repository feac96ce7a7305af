"""What the searches for the different outputs of one function leave for one another."""

from __future__ import annotations

from dataclasses import dataclass, field

from dnflearn.base.points import word_count
from dnflearn.base.types import Packed
from dnflearn.searches.diagram.survey import Survey
from dnflearn.searches.protocol import Task

_SURELY_KEPT = 1 << 28  # Bytes. Past the 256 MiB that a run remembers, a point is paid for again.
_DRAWN_WORDS = 1 << 19  # 4 MiB. They cost no queries, but every output takes time to read them.


@dataclass
class Commons:
    """How many searches are at work, and points that are paid for, and so free to the others.

    These are the tables of their ``survey``, the ``lessons`` that any of them has mended,
    and the ``draws`` of whichever has drawn most, each batch under the count that it reached.
    """

    survey: Survey
    searches: int = 0
    lessons: dict[int, None] = field(default_factory=dict)
    draws: dict[int, Packed] = field(default_factory=dict)

    def drew(self, points: Packed, count: int) -> None:
        """Keep a search's latest draws, of ``count`` in all, if no other has got so far."""
        if max(self.draws, default=0) < count <= _DRAWN_WORDS // points.shape[1]:
            self.draws[count] = points


def all_remembered(task: Task) -> bool:
    """Say whether every answer so far fits in the run's memory, with its point and its key."""
    return task.budget.spent * (8 * word_count(task.n) + task.outputs + 8) < _SURELY_KEPT

"""What the searches for the different outputs of one function leave for one another."""

from __future__ import annotations

from dataclasses import dataclass, field

from dnflearn.base.types import Packed
from dnflearn.searches.diagram.survey import Batch

_DRAWN_WORDS = 1 << 20  # 8 MiB: a small part of the memory of answers, so they are still in it.


@dataclass
class Commons:
    """How many searches are at work, and points that are paid for, and so free to the others.

    These are the ``batches`` of their surveys, the ``lessons`` that any of them has mended,
    and the ``draws`` of whichever has drawn most, each batch under the count that it reached.
    """

    searches: int = 0
    batches: list[Batch] = field(default_factory=list)
    lessons: dict[int, None] = field(default_factory=dict)
    draws: dict[int, Packed] = field(default_factory=dict)

    def drew(self, points: Packed, count: int) -> None:
        """Keep a search's latest draws, of ``count`` in all, if no other has got so far."""
        if max(self.draws, default=0) < count <= _DRAWN_WORDS // points.shape[1]:
            self.draws[count] = points

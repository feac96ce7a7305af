"""A set of boxes that agrees with the evidence, kept small."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from dnflearn.base.types import Packed
from dnflearn.inputs.box import Box, covered, inside
from dnflearn.searches.boxes.crew import Job
from dnflearn.searches.boxes.evidence import Evidence
from dnflearn.searches.boxes.grow import Grower
from dnflearn.searches.protocol import Steps

FEW_BOXES = 48
"""Up to here the target may be a list of rules, which is worth getting exactly right.

Later boxes are tested only near the distribution's points, and steer clear only of these.
"""


class Cover:
    """The boxes found so far, oldest first."""

    def __init__(self, evidence: Evidence, grower: Grower) -> None:
        self._evidence, self._grower = evidence, grower
        self.boxes: list[Box] = []
        self._checked = 0

    def add(self, seed: Packed, start: Box) -> Steps[Box]:
        """Grow a box around a true point."""
        far, checked = len(self.boxes) < FEW_BOXES, self._checked
        others = self.boxes if far else self.boxes[:FEW_BOXES]
        box = yield from self._grower.grow(seed, start, others, far)
        self.boxes.append(box)
        self._checked = min(self._checked, checked)  # Other jobs may have met false points since.
        return box

    def repair(self) -> Steps[None]:
        """Grow again each box that a new false point lies in, from a true point of its own."""
        for job in self.repairs():
            yield from job.steps

    def repairs(self) -> Iterator[Job]:
        """Yield the jobs of `repair`."""
        while self._checked < len(false := self._evidence.negatives):
            new, self._checked = false[self._checked :], len(false)
            for box in [box for box in self.boxes if inside(box, new).any()]:
                self.boxes.remove(box)
                if len(private := self._evidence.private(box, self.boxes)):
                    yield Job(self.add(private[0], box), private[0].copy())

    def missed(self, points: Packed) -> Packed:
        """Return those of some points that no box covers."""
        return points[~covered(self.boxes, points)]

    def audits(self) -> Iterator[Job]:
        """Yield a test of each box where the others give it no help, now that they are known."""
        self.prune()
        if len(self.boxes) > FEW_BOXES:
            return
        for box in list(self.boxes):
            others = [other for other in self.boxes if other is not box]
            anchor = self._evidence.private(box, others)[0]
            yield Job(self._grower.prober.refutes(box, anchor, others, far=True))

    def prune(self) -> None:
        """Drop each box whose true points all lie in others, those with the fewest first."""
        points = self._evidence.positives
        hits = [np.flatnonzero(inside(box, points)) for box in self.boxes]
        counts = np.bincount(np.concatenate([np.zeros(0, np.intp), *hits]), minlength=len(points))
        needed = []
        for i in sorted(range(len(hits)), key=lambda i: (-len(self.boxes[i]), len(hits[i]))):
            if (counts[hits[i]] == 1).any():
                needed.append(i)
            else:
                counts[hits[i]] -= 1
        self.boxes[:] = [self.boxes[i] for i in sorted(needed)]

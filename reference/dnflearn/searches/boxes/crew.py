"""Grows and tests several boxes side by side, so that small questions fill the workers' batches."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

import numpy as np

from dnflearn.base.types import Booleans, Packed
from dnflearn.certificates.protocol import Sample
from dnflearn.inputs.box import Box, holds
from dnflearn.inputs.numbers import Numeric
from dnflearn.searches.boxes.evidence import Evidence
from dnflearn.searches.protocol import Ask, Steps, ask

_USUAL_QUESTION = 10  # Points. Counting each job as at least so many leaves it room to guess ahead.
_LEAST_SHARE = 3  # These settle two steps of a bisection.


@dataclass
class Job:
    """Steps that wait for answers at some ``points``, and have the ``labels`` of the first few.

    One that grows a box around a ``seed`` is dropped if another box covers that first.
    """

    steps: Steps[object]
    seed: Packed | None = None
    points: Packed = field(init=False)
    labels: Booleans = field(init=False)

    @property
    def open(self) -> Packed:
        """The points that are still to be asked."""
        return self.points[len(self.labels) :]


@dataclass
class Crew:
    """Fills each batch with its jobs' questions, and then with ``draws``, which it ``absorb``s."""

    evidence: Evidence
    boxes: list[Box]
    draws: Callable[[int], Packed]
    absorb: Callable[[Sample], None]
    jobs: list[Job] = field(default_factory=list)

    def run(self, waiting: Iterator[Job | None]) -> Steps[None]:
        """Run jobs until none is under way or waiting. A None says to look again after a batch."""
        if self.evidence.workers == 1:
            for alone in filter(None, waiting):
                yield from alone.steps
        while True:
            while self._has_room() and (job := next(waiting, None)):
                yield from self._resume(job, None)
            if not self.jobs:
                break
            yield from self._batch()
        self.evidence.width = self.evidence.workers

    def unclaimed(self, points: Packed) -> Packed:
        """Return those of some true points that no box under way is likely to cover."""
        for seed in (job.seed for job in self.jobs if job.seed is not None):
            points = points[_beyond(self.evidence, seed, points)]
        return points

    def _has_room(self) -> bool:
        return sum(max(len(job.open), _USUAL_QUESTION) for job in self.jobs) < self.evidence.workers

    def _resume(self, job: Job, reply: Sample | None) -> Steps[None]:
        """Run a job until it ends or needs a new answer."""
        try:
            request = job.steps.send(reply)
            while not isinstance(request, Ask) or self._knows(request):
                request = job.steps.send((yield request))
        except StopIteration:
            return
        assert request.points is not None
        job.points, job.labels = request.points, np.zeros(0, np.bool_)
        self.jobs.append(job)

    def _knows(self, request: Ask) -> bool:
        return request.points is None or all(map(self.evidence.knows, request.points))

    def _batch(self) -> Steps[None]:
        """Ask one batch, the shortest questions first, and resume the jobs that it satisfies."""
        jobs, left = sorted(self.jobs, key=lambda job: len(job.open)), self.evidence.workers
        parts = []
        for job in jobs:
            parts.append(job.open[:left])
            left -= len(parts[-1])
        labels = yield from ask(np.concatenate([*parts, drawn := self.draws(left)]))
        *answers, rest = np.split(labels, np.cumsum([len(part) for part in parts]))
        self.absorb(Sample(drawn, rest))
        self.evidence.width = max(self.evidence.workers // len(jobs), _LEAST_SHARE)
        self.jobs = []
        for job, answer in zip(jobs, answers, strict=True):
            job.labels = np.concatenate([job.labels, answer])
            if job.seed is not None and holds(self.boxes, job.seed):
                continue
            if len(job.open):
                self.jobs.append(job)
            else:
                yield from self._resume(job, Sample(job.points, job.labels))


def _beyond(evidence: Evidence, seed: Packed, points: Packed) -> Booleans:
    """Say which points take after a false neighbour of the seed, if any is known."""
    differing = evidence.negatives != seed
    rows = np.flatnonzero(differing.sum(axis=1) == 1)
    beyond: Booleans = (points != seed).any(axis=1) & (not len(rows))
    for row, j in zip(rows.tolist(), differing[rows].argmax(axis=1).tolist(), strict=True):
        codes, false = points[:, j], int(evidence.negatives[row, j])
        if isinstance(evidence.features[j], Numeric):
            middle = (false + int(seed[j])) // 2
            beyond |= codes > middle if false > middle else codes <= middle
        else:
            beyond |= codes == false
    return beyond

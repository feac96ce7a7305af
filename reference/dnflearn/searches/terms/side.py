"""The making of one DNF: of the target, or of its complement."""

from __future__ import annotations

import math

import numpy as np

from dnflearn.base.points import to_integers, word_count
from dnflearn.base.types import Booleans, Packed
from dnflearn.certificates.protocol import Sample
from dnflearn.searches.protocol import Task
from dnflearn.searches.terms.checks import Checks
from dnflearn.searches.terms.jobs import Jobs
from dnflearn.searches.terms.knowledge import Knowledge
from dnflearn.searches.terms.outlook import Outlook

_KEPT_DRAWS = 1 << 13  # More would slow every look at the evidence, for little.
_MOST_MISTAKES = 1 << 10  # Of one sample; their terms would cover most further ones.
_BATCH_WORDS = 1 << 18  # 2 MiB of draws at a time.
_FIRST_DRAWS = 16  # Later batches add at most a half, so that few draws are wasted or calls made.
_DRAWS_PER_TERM = 16  # They spare an output about four questions, so a lone one takes only four.
_DENSE = 0.1  # With a smaller error, few draws fall near a missing term.
_FEW_JOBS = 4  # So many seldom find the same term, even near the end.
_BUSY_WORKERS = 8  # So many are busy anyway. Each further two get a job, which asks about as much.


class Side:
    """Seeks terms for the points whose answer is ``label``, which it calls positive.

    In the end each literal keeps out a negative point that the rest of its term lets in, and each
    term covers a positive point that no other does. ``draws`` wait to be looked at, and so many of
    the earlier ones were ``positives``.
    """

    def __init__(self, task: Task, seed: int, *, label: bool) -> None:
        self._task, self.label = task, label
        self.known = Knowledge(task, seed, label=label)
        self.jobs = Jobs(self.known)
        self.outlook = Outlook(self.known, self.jobs, task)
        self._checks = Checks(self.known, self.jobs)
        self.draws: list[Sample] = []
        self.positives = self._examples = 0
        self.unchanged = False
        """Whether the running jobs are all that there is to do, as they were a round ago."""
        self._hints = task.hints
        self._most_draws = _BATCH_WORDS // word_count(task.n)
        self.take_examples()

    def plan(self) -> tuple[list[int], int]:
        """Return the next points to ask and how many to draw, or nothing if it is ready."""
        jobs, checks, outlook = self.jobs, self._checks, self.outlook
        self.unchanged = False
        checks.review()
        while True:
            room, draws = self._room(), 0
            if jobs.waiting:
                jobs.start(room, drawn=outlook.worth_mending)
            wanted = min(room, outlook.terms_left)
            short = len(jobs) + 1 <= wanted and outlook.worth_seeking
            if short if jobs.active else not outlook.settled:
                checks.probe()
                draws = 0 if checks.points else self._draws(wanted)
            if jobs.active or checks.points or draws:
                return jobs.points() + checks.points, draws
            if not self._take_rare_points() and not checks.audit():
                return [], 0

    def _room(self) -> float:
        """Return how many jobs may run: one for each missing term, once a few show their size."""
        left, width = self.outlook.terms_left, (self._task.width - _BUSY_WORKERS) // 2
        proven = 1 + min(left / 8, _FEW_JOBS) + len(self.jobs.gains)
        return max(min(max(_FEW_JOBS, left), math.floor(proven)), width)

    def _draws(self, jobs: float) -> int:
        """Return how many draws it takes to meet mistakes for about so many jobs."""
        known = self.known
        wanted = known.drawn / 2
        if known.error:
            wanted = max(
                min(wanted, max(1, jobs) / known.error), self._selector_draws() - known.drawn
            )
        elif (missing := self.outlook.least_draws - known.drawn) > 0:
            wanted = min(4 * known.drawn, missing)
        return min(max(_FIRST_DRAWS, self._task.width, math.ceil(wanted)), self._most_draws)

    def _selector_draws(self) -> float:
        """Return how many draws to have if the target is a selector, and otherwise 0.

        The false draws at one address then leave few candidates for the input that it selects.
        """
        known, usual = self.known, self.known.prior.usual
        if not usual.nearly_all or known.error < _DENSE:
            return 0
        terms = min(self.outlook.terms_left, 1 << usual.variables.bit_count())
        return min(terms * min(_DRAWS_PER_TERM, 4 * known.outputs), _KEPT_DRAWS)

    def answer(self, sample: Sample, count: int) -> None:
        """Take the answers to the points of its plan, which are the first of a sample."""
        labels = sample.labels[:count] if self.label else ~sample.labels[:count]
        points, answers, known = sample.points[:count], labels.tolist(), self.known
        if known.passing:
            kept = [point not in known.passing for point in to_integers(points)]
            points, labels, known.passing = points[kept], labels[kept], set()
        known.evidence.add(points, labels)
        ended = self.jobs.advance(answers)
        self.unchanged = not (ended or self._checks.points or self.jobs.waiting)
        if self._checks.points:
            self._checks.answer(answers[-len(self._checks.points) :])
        self.outlook.asked += count
        if not self.unchanged:
            self.outlook.update()

    def catch_up(self) -> None:
        """Look at the draws that wait."""
        if draws := self.draws:
            self.draws = []
            labels = np.concatenate([sample.labels for sample in draws]) == self.label
            self._take_draws(np.concatenate([sample.points for sample in draws]), labels)
            self.outlook.update()

    def _take_draws(self, points: Packed, labels: Booleans) -> None:
        """Keep the first draws and the mistakes, and make a job of each mistake."""
        known, jobs = self.known, self.jobs
        covered, needed = known.cover.covered(points, labels)
        wrong = (covered != labels).nonzero()[0]
        if len(wrong) > _MOST_MISTAKES:
            wrong, end = wrong[:_MOST_MISTAKES], wrong[_MOST_MISTAKES]
            points, labels = points[:end], labels[:end]
        room = max(0, min(_KEPT_DRAWS, self._most_draws) - known.drawn)
        kept = slice(None) if room >= len(points) else np.union1d(np.arange(room), wrong)
        known.evidence.add(points[kept], labels[kept], drawn=True)
        known.drawn += len(points)
        self.positives += int(np.count_nonzero(labels))
        jobs.singles -= needed
        for point, label in zip(to_integers(points[wrong]), labels[wrong].tolist(), strict=True):
            jobs.note(point, label=label, drawn=True, missed=label)

    def take_examples(self) -> bool:
        """Take up the task's examples, and say whether any was new."""
        examples = self._task.examples
        if new := len(examples.labels) > self._examples:
            self._examples = len(examples.labels)
            self._take(examples, required=True)
        return new

    def _take_rare_points(self) -> bool:
        """Take up the hints last, when it is known if they could be noise. Say if work came."""
        before = len(self.jobs)
        self.take_examples()
        if hints := self._hints:
            self._hints = None
            self.known.hints.update(to_integers(hints.points))
            self._take(hints, required=False)
        return len(self.jobs) > before

    def _take(self, sample: Sample, *, required: bool) -> None:
        known, labels = self.known, sample.labels == self.label
        known.evidence.add(sample.points, labels)
        for point, label in zip(to_integers(sample.points), labels.tolist(), strict=True):
            if required:
                known.examples[point] = label
                known.evidence.exceptions.discard((point, label))
            self.jobs.note(point, label=label, drawn=False)

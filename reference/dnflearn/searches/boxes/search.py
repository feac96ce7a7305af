"""The box search: draw points, grow or repair a box at each mistake, and offer the rules."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from dnflearn.base.types import Booleans, Packed
from dnflearn.certificates.protocol import Sample
from dnflearn.functions.rules import Rules
from dnflearn.inputs.box import Box, covered, inside
from dnflearn.inputs.features import Features
from dnflearn.searches.boxes.cover import FEW_BOXES, Cover
from dnflearn.searches.boxes.crew import Crew, Job
from dnflearn.searches.boxes.evidence import Evidence
from dnflearn.searches.boxes.grow import Grower
from dnflearn.searches.boxes.noise import is_lone_point, smoothed
from dnflearn.searches.protocol import READY, Ask, Proposal, Search, Steps, Task
from dnflearn.searches.room import Holding

_POOL = 1024  # Unasked draws that queries are built from: they show values as rare as 1 in 300.
_MOST_GROWN = 1000  # Boxes grown before giving up; nobody reads that many rules.
_PATIENCE, _HOPELESS = 200, 0.3  # So many boxes, and still such an error: it is no list of rules.
_MOST_EVIDENCE = 1 << 18  # Points; every box looks through them all.
_KEPT_DRAWS = 1 << 13  # Later ones are kept only if they are mistakes; more would slow each box.
_COPIES = 3  # A kept draw is in the evidence, the early sample and, if true, the wanted points.
_FIRST_DRAWS = 8  # Later batches add a quarter, so that few draws are wasted or calls made.
_BATCH_CODES = 1 << 22  # 32 MiB of draws at a time, for all outputs together.
_ENOUGH_DRAWS = 4096  # Past here a certificate's own points are the cheaper way to find mistakes.
_CHECKED = 8  # One covered draw in so many is asked: a box was tested, and a rare rule is not.
_QUIET = 4  # With no mistake in the last three quarters of the draws, the rules look exact.
_CLEAN = 1.5  # So they do after this many draws over epsilon without one: a quarter of an attempt.
_HOPEFUL_ATTEMPTS = 2  # After so many failures, the target is probably no exact list of rules.
_SMOOTHED_ATTEMPTS = 4  # If these all fail, what looked like noise was real.
_EXPECTED = 8  # An error is estimated from enough draws to hold this many mistakes at epsilon.
_BATCHES = 400  # A budget must last for this many, a few times what ten rules take.
_LEAST_WIDTH = 4  # Three points settle two steps of a bisection; two settle one and a half.
_STRAY_SEEDS = 4  # Boxes grown from true points that only a query found, which may never matter.


class _BoxSearch:
    def __init__(self, features: Features, task: Task, holding: Holding) -> None:
        self._features, self._task, self._holding = features, task, holding
        self._evidence = Evidence(features, workers=_width(task))
        task.shared[:] = [*task.shared, np.asfortranarray(task.points(_POOL))][:1]
        pool: Packed = task.shared[0]  # Every output draws the same one, so the first is kept.
        # Its own generator leaves the draws the same for every output, so they are bought once.
        self._cover = Cover(self._evidence, Grower(self._evidence, pool, task.rng.spawn(1)[0]))
        self._pool, self._wanted = pool, pool[:0]
        self._early, self._met_noise = Sample(pool[:0], np.zeros(0, np.bool_)), False
        self._mistakes: list[int] = []
        self._crowded_out = False
        self._made = self._drawn = self._grown = self._strays = self._failures = 0

    def run(self) -> Steps[None]:
        for given in filter(None, (self._task.examples, self._task.hints)):
            self._keep(given.points, given.labels)
        yield self._proposal()
        while not self._at_limit():
            yield from self._settle()
            if self._crowded_out:
                break
            if self._looks_right():
                yield from self._polish()
                self._absorb((yield _built(self._proposal(ready=True))))
                self._failures += 1
            else:
                yield self._proposal()
                self._absorb((yield Ask(self._draws())))
        yield _built(self._proposal())

    def _at_limit(self) -> bool:
        hopeless = self._grown > _PATIENCE and self._error() > _HOPELESS
        return hopeless or len(self._evidence) >= _MOST_EVIDENCE or self._must_end()

    def _must_end(self) -> bool:
        """Say whether it may grow no more boxes."""
        size = self._evidence.nbytes + self._early.points.nbytes + self._wanted.nbytes
        self._crowded_out |= not self._holding.allows(size)
        return self._crowded_out or self._grown >= _MOST_GROWN

    def _draws(self) -> Packed:
        """Return the next batch of draws. With many workers, it keeps all of them busy."""
        task, workers = self._task, self._evidence.workers
        most = _BATCH_CODES // (task.n * task.outputs)
        if workers == 1:
            return self._draw(max(_FIRST_DRAWS, min(self._made // 4, most)))
        count = workers * max(1, min(self._drawn // 4, most // _CHECKED) // workers)
        return self._draw(_CHECKED * count, count)

    def _riders(self, idle: int) -> Packed:
        """Return draws for idle workers. Early on, they show the rare rules all at once."""
        early = self._drawn < min(self._task.goal.least_cost, _ENOUGH_DRAWS)
        return self._draw(_CHECKED * idle, idle) if idle and early else self._pool[:0]

    def _draw(self, count: int, most: int | None = None) -> Packed:
        """Draw points. While the boxes may be exact, skip most of those that they cover."""
        points, rows = self._task.points(count), np.arange(count)
        if not (self._failures or self._met_noise or len(self._cover.boxes) > FEW_BOXES):
            rows = rows[(rows % _CHECKED == 0) | ~covered(self._cover.boxes, points)]
        self._made += count if most is None else int(rows[most - 1]) + 1
        return points[rows[:most]]

    def _keep(self, points: Packed, labels: Booleans) -> None:
        """Keep answers that the rules must agree with."""
        self._wanted = np.concatenate([self._wanted, points[self._evidence.add(points, labels)]])

    def _absorb(self, sample: Sample) -> None:
        """Count the mistakes on some draws, and keep those with the first few thousand others."""
        points, labels = np.asfortranarray(sample.points), sample.labels
        wrong = covered(self._cover.boxes, points) != labels
        self._mistakes += (self._drawn + np.flatnonzero(wrong)).tolist()
        spare = self._task.room.spare // (_COPIES * points.itemsize * points.shape[1])
        early = np.arange(len(labels)) < min(_KEPT_DRAWS - self._drawn, spare)
        self._keep(points[early | wrong], labels[early | wrong])
        self._early = Sample(
            np.concatenate([self._early.points, points[early]]),
            np.concatenate([self._early.labels, labels[early]]),
        )
        self._drawn += len(labels)

    def _settle(self) -> Steps[None]:
        """Change the boxes until they hold every true draw and example, and no false point."""
        if self._evidence.workers > 1:
            crew = self._crew()
            yield from crew.run(self._jobs(crew))
        yield from self._cover.repair()
        while len(missed := self._cover.missed(self._wanted)) and not self._must_end():
            while len(missed) and not self._must_end():
                missed = missed[~inside((yield from self._grow(missed[0])), missed)]
            yield from self._cover.repair()

    def _crew(self) -> Crew:
        return Crew(self._evidence, self._cover.boxes, self._riders, self._absorb)

    def _jobs(self, crew: Crew) -> Iterator[Job | None]:
        """Yield what can be settled beside the jobs under way, while the boxes are few."""
        while len(self._cover.boxes) < FEW_BOXES and not self._must_end():
            yield from self._cover.repairs()
            seeds = crew.unclaimed(self._cover.missed(self._wanted))
            yield Job(self._grow(seeds[0]), seeds[0]) if len(seeds) else None

    def _grow(self, seed: Packed) -> Steps[Box]:
        box = yield from self._cover.add(seed, {})
        self._grown += 1
        self._met_noise |= is_lone_point(box, self._pool, self._early)
        yield self._proposal()
        return box

    def _polish(self) -> Steps[None]:
        """Look for mistakes that are too rare for the draws, until a round finds none."""
        cover, before = self._cover, None
        for _ in range(_STRAY_SEEDS + _QUIET):
            if cover.boxes == before:
                break
            before = list(cover.boxes)
            yield from self._crew().run(cover.audits())
            yield from self._settle()
            if self._strays < _STRAY_SEEDS and len(
                strays := cover.missed(self._evidence.positives)
            ):
                self._strays += 1
                yield from self._grow(strays[0])
        yield from self._settle()
        cover.prune()

    @property
    def _window(self) -> int:
        return max(int(_EXPECTED / self._task.goal.epsilon), self._drawn // 3)

    def _error(self) -> float:
        """Estimate the error from the mistakes that the latest draws met when they were new."""
        start = max(self._drawn - self._window, self._drawn // 2)
        recent = len(self._mistakes) - bisect_left(self._mistakes, start)
        return recent / (self._drawn - start) if self._drawn else 1.0

    def _is_quiet(self) -> bool:
        last = self._mistakes[-1] if self._mistakes else 0
        long = self._drawn - last >= _CLEAN / self._task.goal.epsilon
        return self._drawn >= _QUIET * last or (long and self._failures < _HOPEFUL_ATTEMPTS)

    def _looks_right(self) -> bool:
        """Say if the rules look exact, or their error looks well below epsilon."""
        from_examples = self._task.examples.labels.any() and not self._mistakes
        enough = min(self._task.goal.least_cost // 2, _ENOUGH_DRAWS)
        if self._made < (_FIRST_DRAWS if from_examples else enough):
            return False
        small = self._error() <= READY * self._task.goal.epsilon
        return self._is_quiet() or (small and self._drawn >= self._window)

    def _proposal(self, ready: bool = False) -> Proposal:
        noisy = self._met_noise or self._task.budget.flaky
        build = partial(self._rules, list(self._cover.boxes), noisy)
        return Proposal(build, self._error(), ready, noisy or not self._is_quiet())

    def _rules(self, boxes: list[Box], noisy: bool) -> Rules:
        """Return boxes as rules, those that cover most first."""
        if noisy and self._failures < _SMOOTHED_ATTEMPTS:
            smooth = smoothed(boxes, self._features, self._early, float(self._task.goal.epsilon))
            examples = self._task.examples
            if (covered(smooth, examples.points) == examples.labels).all():
                boxes = smooth
        boxes.sort(key=lambda box: -np.count_nonzero(inside(box, self._pool)))
        return Rules.from_boxes(self._features, boxes)


def _built(proposal: Proposal) -> Proposal:
    """Return a proposal that no longer refers to its search, whose evidence can then be freed."""
    rules = proposal.hypothesis
    return replace(proposal, build=lambda: rules)


def _width(task: Task) -> int:
    """Return how many points to ask at once. Guesses waste queries, so few workers get none."""
    width = min(task.width // task.outputs, task.budget.remaining // _BATCHES)
    return width if width >= _LEAST_WIDTH else 1


def box_search(features: Features) -> Search:
    """Return the search for rules over some features."""

    def steps(task: Task) -> Steps[None]:
        with task.room.entered() as holding:
            yield from _BoxSearch(features, task, holding).run()

    return Search("boxes", steps)

"""The term search: draw points, grow or repair a term at each mistake, and offer the formula."""

from __future__ import annotations

import math
from contextlib import suppress

import numpy as np

from dnflearn.base.points import from_integers, to_integers, word_count
from dnflearn.base.types import Booleans, Packed
from dnflearn.certificates.protocol import Sample
from dnflearn.functions.dnf import DNF
from dnflearn.searches.protocol import READY, Ask, Proposal, Search, Steps, Task
from dnflearn.searches.terms.cover import MAX_TERMS, Cube, readable
from dnflearn.searches.terms.jobs import MOST_WAITING, Job, Jobs
from dnflearn.searches.terms.knowledge import Knowledge, together
from dnflearn.searches.terms.noise import examine

MAX_QUESTIONS = 1 << 19  # About what the largest allowed formula takes.
_PATIENCE = 1 << 15  # Questions before a forecast is trusted enough to give up on.
_KEPT_DRAWS = 1 << 12  # Of one batch; more would slow every look at the evidence, for little.
_BATCH_WORDS = 1 << 18  # 2 MiB of draws at a time.
_FIRST_DRAWS = 16  # Later batches add an eighth, so that few draws are wasted or calls made.
_ENOUGH_DRAWS = 1024  # Past here a certificate's own points are the cheaper way to find mistakes.
_SETTLED_TERMS = 16  # After this many, the terms' sizes say how far ahead to draw.
_ORPHANS = 16  # Positives of a broken term that wait in case its repair leaves them out.
_AUDIT_TRIES = 8  # Tries at a point that only one term covers.
_PRIORITY, _LATE_PRIORITY = 2, 3  # A formula is wanted most, and the more so past half way.


class _TermSearch:
    """Searches for a DNF in which the answers seen prove every part necessary.

    Each literal keeps out a negative point that the rest of its term lets in, and each term covers
    a positive point that no other does.
    """

    def __init__(self, task: Task) -> None:
        self._n, self._names, self._goal = task.n, task.variables.names, task.goal
        self._task = task
        self._known = Knowledge(self._n, self._epsilon, int(task.rng.integers(1 << 63)))
        self._jobs = Jobs(self._known)
        self._audited: set[Cube] = set()
        self._reviewed: set[tuple[int, int]] = set()
        self._asked = self._drawn = 0

    @property
    def _epsilon(self) -> float:
        return float(self._goal.epsilon)

    def run(self) -> Steps[None]:
        for sample in (self._task.hints, self._task.examples):
            if sample is not None:
                self._take_up(sample)
        while not self._at_limit():
            yield self._proposal(ready=False)
            if self._jobs.queue or not self._looks_right():
                yield from self._round()
                continue
            yield from self._review()
            if not self._jobs.queue:
                yield from self._audit()
            if not self._jobs.queue:
                failure = yield self._proposal(ready=True)
                self._take_up(self._task.examples)
                self._absorb(failure, 0)
        yield self._proposal(ready=False)

    def _take_up(self, examples: Sample) -> None:
        """Start a term at each true example that none covers, and trust the required ones."""
        known = self._known
        known.required.update(to_integers(self._task.examples.points))
        known.evidence.exceptions -= known.required
        known.evidence.add(examples.points, examples.labels, np.zeros_like(examples.labels))
        for point in to_integers(examples.points[examples.labels]):
            if not known.cover.covering(point):
                self._jobs.queue.append(Job(Cube(point)))

    def _proposal(self, *, ready: bool) -> Proposal:
        known, forecast = self._known, self._forecast()
        late = forecast < self._asked + self._drawn
        return Proposal(
            self._formula,
            known.error,
            ready,
            noisy=bool(known.evidence.exceptions),
            forecast=forecast,
            floor=2 * known.prior.relevant * self._n.bit_length(),  # Two bisections a variable.
            priority=_LATE_PRIORITY if late else _PRIORITY,
        )

    def _looks_right(self) -> bool:
        """Say if the error looks well below epsilon, or below it by twice the estimate's spread."""
        if self._drawn < _ENOUGH_DRAWS and self._drawn * self._epsilon < 1:
            return False
        error = self._known.error
        spread = math.sqrt(3 * error / self._drawn)
        return error <= READY * self._epsilon or error + 2 * spread <= self._epsilon

    def _at_limit(self) -> bool:
        """Say if a limit is met, or if the terms have become too small ever to reach epsilon."""
        known = self._known
        if len(known.cover.cubes) >= MAX_TERMS or self._asked >= MAX_QUESTIONS:
            return True
        needed = self._jobs.terms_for(known.error - self._epsilon)
        return known.evidence.full or (self._asked > _PATIENCE and needed > 2 * MAX_TERMS)

    def _formula(self) -> DNF:
        """Drop the terms that no answer needs, and return the rest."""
        cover = self._known.cover
        for cube in self._known.evidence.dispensable(cover.cubes):
            cover.remove(cube)
        return readable(self._n, (cube.term() for cube in cover.cubes), self._names)

    def _forecast(self) -> float:
        jobs = self._jobs
        begun = sum(job.questions is not None for job in jobs.queue)
        price = (self._asked + self._drawn) / (jobs.finished + begun / 2 + 1)
        return price * jobs.terms_for(self._known.error)

    def _round(self) -> Steps[None]:
        """Ask each active job's questions, with uniform draws if jobs are running short."""
        active = self._jobs.choose()
        questions = from_integers([point for job in active for point in job.points], self._n)
        answers = iter((yield from self._ask(questions, self._draws())).tolist())
        for job in active:
            self._jobs.advance(job, [next(answers) for _ in job.points])
        self._estimate()

    def _draws(self) -> int:
        """Draw when idle or short of jobs, and as far ahead as meeting most terms will take."""
        jobs = self._jobs
        waiting, left = len(jobs.queue), jobs.terms_for(self._known.error)
        coupons = jobs.terms_for(1) * math.log(1 + (jobs.finished + left) / 3)
        short = waiting + 1 <= 2 * left or (
            jobs.finished > _SETTLED_TERMS and self._drawn < coupons
        )
        room = 2 * self._drawn < self._asked and 4 * waiting < 3 * MOST_WAITING
        if waiting and self._drawn and not (short and room):
            return 0
        return min(max(_FIRST_DRAWS, self._drawn // 8), _BATCH_WORDS // word_count(self._n))

    def _ask(self, questions: Packed, draws: int = 0) -> Steps[Booleans]:
        sample: Sample = yield Ask(questions, draws)
        self._absorb(sample, len(questions))
        return sample.labels[: len(questions)]

    def _absorb(self, sample: Sample, questions: int) -> None:
        """Keep answers and make a job of each mistake. Rows past ``questions`` are uniform."""
        rows, stray = np.arange(len(sample.labels)), np.zeros(len(sample.labels), np.bool_)
        if exceptions := self._known.evidence.exceptions:
            stray[:] = [x in exceptions for x in to_integers(sample.points)]
        covered, broken = self._known.cover.compare(sample.points, sample.labels | stray)
        missed = np.flatnonzero(sample.labels & ~(covered | stray) & (rows >= questions))
        seeds, dropped = np.split(missed, [max(0, MOST_WAITING - len(self._jobs.queue))])
        keep = ~stray & (rows < questions + min(_KEPT_DRAWS, _BATCH_WORDS // word_count(self._n)))
        keep[[*seeds, *broken.values()]] = True
        self._known.evidence.add(sample.points[keep], sample.labels[keep], rows[keep] >= questions)
        first = self._drawn - questions
        self._repair(
            {cube: first + row if row >= questions else None for cube, row in broken.items()}
        )
        for row, point in zip(seeds.tolist(), to_integers(sample.points[seeds]), strict=True):
            self._jobs.queue.append(Job(Cube(point), first + row))
        self._jobs.note_mistakes((first + dropped).tolist())
        self._asked += questions
        self._drawn += len(rows) - questions
        self._estimate()

    def _estimate(self) -> None:
        """Estimate the error from the last third of the draws."""
        if not self._drawn:
            return
        start = self._drawn * 2 // 3
        self._known.error = self._jobs.mistakes_since(start) / (self._drawn - start)

    def _repair(self, broken: dict[Cube, int | None]) -> None:
        """Take cubes that hold a negative out of the cover; their other positives wait behind."""
        for cube, draw in broken.items():
            self._known.cover.remove(cube)
            self._audited.discard(cube)
            self._jobs.queue.insert(0, Job(cube, draw))
        for cube in broken:
            for point in self._known.evidence.drawn_positives(cube, _ORPHANS):
                if len(self._jobs.queue) < MOST_WAITING and not self._known.cover.covering(point):
                    self._jobs.queue.append(Job(Cube(point)))

    def _review(self) -> Steps[None]:
        """Once noise has been met, reopen each term with a literal that only noise supports.

        A term is reviewed once, or real proofs that look like noise would be renewed without end.
        """
        known, evidence = self._known, self._known.evidence
        if not evidence.exceptions:
            return
        unseen = [c for c in known.cover.cubes if (c.anchor, c.care) not in self._reviewed]
        self._reviewed.update((cube.anchor, cube.care) for cube in unseen)
        doubts = {x: cube for cube in unseen for x in evidence.thin_proofs(cube)}
        lines = together([examine(known, cube, x, label=False) for x, cube in doubts.items()])
        with suppress(StopIteration):
            points = next(lines)
            while True:
                answers = yield from self._ask(from_integers(points, self._n))
                points = lines.send(answers.tolist())
        self._repair({cube: None for cube in known.cover.cubes if evidence.unproved(cube)})

    def _audit(self) -> Steps[None]:
        """Test each new or doubtful term at a point of its own, now that few terms are unknown."""
        known = self._known
        spare = known.evidence.dispensable(known.cover.cubes)
        unseen = [cube for cube in known.cover.cubes if cube not in self._audited]
        self._audited.update(unseen)
        points = []
        for cube in dict.fromkeys(spare + unseen):
            flips = (
                known.random_flips(cube) if i else known.free(cube) for i in range(_AUDIT_TRIES)
            )
            tries = (known.private_point(cube, flip) for flip in flips)
            if (point := next((x for x in tries if x is not None), None)) is not None:
                points.append(point)
            elif cube in spare:
                known.cover.remove(cube)
        if points:
            yield from self._ask(from_integers(points, self._n))


TERMS = Search("terms", lambda task: _TermSearch(task).run())

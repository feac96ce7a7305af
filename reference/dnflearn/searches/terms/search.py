"""The term search: draw points, grow or repair a term at each mistake, and offer the formula."""

from __future__ import annotations

import math
from collections.abc import Generator
from contextlib import suppress

import numpy as np

from dnflearn.base.points import from_integers, random_points, to_integers, word_count
from dnflearn.base.types import Booleans, Packed
from dnflearn.functions.dnf import DNF
from dnflearn.functions.function import Variables
from dnflearn.searches.protocol import Ask, Candidate, Draft, Sample, Search
from dnflearn.searches.terms.cover import MAX_TERMS, Cube, readable
from dnflearn.searches.terms.jobs import MOST_WAITING, Job, Jobs
from dnflearn.searches.terms.knowledge import Knowledge, together
from dnflearn.searches.terms.noise import examine

MAX_QUESTIONS = 1 << 19
_READY = 0.7
_PATIENCE = 1 << 15
_KEPT_DRAWS = 1 << 12
_BATCH_WORDS = 1 << 18


def term_search(variables: Variables, epsilon: float, rng: np.random.Generator) -> Search:
    """Search for a DNF in which the answers seen prove every part necessary.

    Each literal keeps out a negative point that the rest of its term lets in, and each term covers
    a positive point that no other does.
    """
    yield from _TermSearch(variables, epsilon, rng).run()


class _TermSearch:
    def __init__(self, variables: Variables, epsilon: float, rng: np.random.Generator) -> None:
        self._n, self._names, self._epsilon, self._rng = variables.n, variables.names, epsilon, rng
        self._known = Knowledge(self._n, epsilon, int(rng.integers(1 << 63)))
        self._jobs = Jobs(self._known)
        self._audited: set[Cube] = set()
        self._reviewed: set[tuple[int, int]] = set()
        self._asked = self._drawn = 0

    def run(self) -> Search:
        while not self._at_limit():
            floor = 2 * self._known.prior.relevant * self._n.bit_length()
            yield Draft(self._formula, self._known.error, self._forecast(), floor)
            if self._jobs.queue or not self._looks_right():
                yield from self._round()
                continue
            yield from self._review()
            if not self._jobs.queue:
                yield from self._audit()
            if not self._jobs.queue:
                noisy = bool(self._known.evidence.exceptions)
                failure = yield Candidate(self._formula(), self._known.error, True, noisy)
                assert failure is not None
                self._absorb(failure, 0)
        yield Candidate(self._formula(), self._known.error, ready=False)

    def _looks_right(self) -> bool:
        """Say if the error looks well below epsilon, or below it by twice the estimate's spread."""
        if self._drawn < 1024 and self._drawn * self._epsilon < 1:
            return False
        error = self._known.error
        spread = math.sqrt(3 * error / self._drawn)
        return error <= _READY * self._epsilon or error + 2 * spread <= self._epsilon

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

    def _round(self) -> Search:
        """Ask each active job's questions, with uniform draws if jobs are running short."""
        active = self._jobs.choose()
        questions = from_integers([point for job in active for point in job.points], self._n)
        points = np.concatenate([questions, random_points(self._rng, self._draws(), self._n)])
        answers = iter((yield from self._ask(points, len(questions))).tolist())
        for job in active:
            self._jobs.advance(job, [next(answers) for _ in job.points])
        self._estimate()

    def _draws(self) -> int:
        """Draw when idle or short of jobs, and as far ahead as meeting most terms will take."""
        jobs = self._jobs
        waiting, left = len(jobs.queue), jobs.terms_for(self._known.error)
        coupons = jobs.terms_for(1) * math.log(1 + (jobs.finished + left) / 3)
        short = waiting + 1 <= 2 * left or (jobs.finished > 16 and self._drawn < coupons)
        room = 2 * self._drawn < self._asked and 4 * waiting < 3 * MOST_WAITING
        if waiting and not (short and room):
            return 0
        return min(max(16, self._drawn // 8), _BATCH_WORDS // word_count(self._n))

    def _ask(self, points: Packed, questions: int) -> Generator[Ask, Sample | None, Booleans]:
        sample = yield Ask(points)
        assert sample is not None
        self._absorb(sample, questions)
        return sample.labels[:questions]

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
        start = self._drawn * 2 // 3
        self._known.error = self._jobs.mistakes_since(start) / (self._drawn - start)

    def _repair(self, broken: dict[Cube, int | None]) -> None:
        """Take cubes that hold a negative out of the cover; their other positives wait behind."""
        for cube, draw in broken.items():
            self._known.cover.remove(cube)
            self._audited.discard(cube)
            self._jobs.queue.insert(0, Job(cube, draw))
        for cube in broken:
            for point in self._known.evidence.drawn_positives(cube, 16):
                if len(self._jobs.queue) < MOST_WAITING and not self._known.cover.covering(point):
                    self._jobs.queue.append(Job(Cube(point)))

    def _review(self) -> Search:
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
                answers = yield from self._ask(from_integers(points, self._n), len(points))
                points = lines.send(answers.tolist())
        self._repair({cube: None for cube in known.cover.cubes if evidence.unproved(cube)})

    def _audit(self) -> Search:
        """Test each new or doubtful term at a point of its own, now that few terms are unknown."""
        known = self._known
        spare = known.evidence.dispensable(known.cover.cubes)
        unseen = [cube for cube in known.cover.cubes if cube not in self._audited]
        self._audited.update(unseen)
        points = []
        for cube in dict.fromkeys(spare + unseen):
            flips = (known.random_flips(cube) if i else known.free(cube) for i in range(8))
            tries = (known.private_point(cube, flip) for flip in flips)
            if (point := next((x for x in tries if x is not None), None)) is not None:
                points.append(point)
            elif cube in spare:
                known.cover.remove(cube)
        if points:
            yield from self._ask(from_integers(points, self._n), len(points))

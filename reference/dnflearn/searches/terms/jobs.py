"""The terms under way, and which of them ask their next questions together."""

from __future__ import annotations

from bisect import bisect_left, insort
from collections import deque
from collections.abc import Iterable
from itertools import accumulate

from dnflearn.searches.terms.cover import Cube
from dnflearn.searches.terms.grow import Growth
from dnflearn.searches.terms.knowledge import Knowledge, Questions

MOST_WAITING = 256  # Most further mistakes would be covered by the terms of these.
_MOST_ACTIVE = 64  # Enough to keep the calls few; later jobs gain from earlier terms.
_ACTIVE_VARIABLES = 1 << 23  # Each job holds 16 bytes a variable, so 128 MiB in all.
_DUPLICATE_RISK = 0.2  # A job waits if it is likelier than this to find another's term.
_RECENT_TERMS = 16  # Terms get smaller as the search goes on, so only the latest predict.


class Job:
    """A cube to grow or repair; ``draw`` numbers the uniform point that showed the need."""

    def __init__(self, cube: Cube, draw: int | None = None) -> None:
        self.cube, self.draw = cube, draw
        self.questions: Questions[None] | None = None
        self.points: list[int] = []
        self.rarity = 1.0
        self.over = False


class Jobs:
    """A queue of jobs. A finished one puts its cube in the cover and ends those that it covers."""

    def __init__(self, known: Knowledge) -> None:
        self.queue: list[Job] = []
        self.finished = 0
        self._known = known
        self._most_active = min(_MOST_ACTIVE, _ACTIVE_VARIABLES // known.n)
        self._mistakes: list[int] = []
        self._gains: deque[float] = deque(maxlen=_RECENT_TERMS)

    def note_mistakes(self, draws: Iterable[int]) -> None:
        """Record uniform draws that were wrong, and that no other job has put right."""
        for draw in draws:
            insort(self._mistakes, draw)

    def mistakes_since(self, draw: int) -> int:
        """Count the draws from this one on that needed a job of their own, or still may."""
        waiting = sum(job.draw is not None and job.draw >= draw for job in self.queue)
        return waiting + len(self._mistakes) - bisect_left(self._mistakes, draw)

    def terms_for(self, error: float) -> float:
        """Estimate how many terms like the recent ones it takes to cover that much."""
        gains = self._gains or [_mass(job.cube) for job in self.queue[:1]] or [1.0]
        return error * len(gains) / sum(gains)

    def choose(self) -> list[Job]:
        """Return the jobs that ask next, skipping those likely to find an earlier job's term."""
        active: list[Job] = []
        room = _DUPLICATE_RISK * self.terms_for(self._known.error) if self._gains else 0
        for job in self.queue:
            if job.over or _crowded(job.cube.anchor, active, room):
                continue
            if job.questions is None:
                self.advance(job, [])
            active.append(job)
            if len(active) == self._most_active:
                break
        return [job for job in active if not job.over]

    def advance(self, job: Job, answers: list[bool]) -> None:
        """Start a job, or give it its answers, and run it to its next questions."""
        if job.over:
            return
        care = job.cube.care
        try:
            if job.questions is None:
                job.questions, care = Growth(job.cube, self._known).questions(), 0
                job.points = next(job.questions)
            else:
                job.points = job.questions.send(answers)
        except StopIteration:
            self._finish(job)
        if job.cube.care != care:
            job.rarity = self._known.prior.rarity(job.cube)

    def _finish(self, job: Job) -> None:
        known, cube = self._known, job.cube
        if cube.anchor in known.evidence.exceptions:
            cube = Cube(cube.anchor, (1 << known.n) - 1)
            self._gains.append(_mass(cube))
        else:
            self._gains.append(_mass(cube) * known.novelty(cube))
            known.cover.add(cube)
            known.prior.add(cube)
            self.finished += 1
        self.note_mistakes(() if job.draw is None else (job.draw,))
        for other in self.queue:
            other.over = cube.covers(other.cube.anchor)
        self.queue = [other for other in self.queue if not other.over]


def _crowded(anchor: int, active: list[Job], room: float) -> bool:
    """Say if the rarities of the active cubes that hold a point add up to more than ``room``."""
    totals = accumulate(job.rarity for job in active if job.cube.covers(anchor))
    return any(total > room for total in totals)


def _mass(cube: Cube) -> float:
    return 0.5 ** min(cube.care.bit_count(), 64)

"""The terms under way, and the mistakes that wait for one."""

from __future__ import annotations

from dataclasses import dataclass, field, replace

from dnflearn.searches.terms.cover import Cube
from dnflearn.searches.terms.grow import Growth
from dnflearn.searches.terms.knowledge import Knowledge, Questions

_MOST_ACTIVE = 64  # Enough to keep the calls few; later jobs gain from earlier terms.
_ACTIVE_BITS = 1 << 24  # A job holds up to a hundred sets of variables, so 200 MiB in a run.
_LATEST = 64  # The positives that are looked at again when their term changes.
_LOOK_AHEAD = 16  # The waiting mistakes that are tried for a free place in one round.


@dataclass(eq=False, slots=True)
class Job:
    """A cube to grow, or to repair and put in the place of the ``old`` one.

    ``draws`` counts the drawn mistakes that called for it.
    """

    cube: Cube
    draws: int = 0
    old: Cube | None = None
    growth: Growth = field(init=False)
    questions: Questions[None] = field(init=False)
    points: list[int] = field(init=False)


class Jobs:
    """A queue of jobs. A finished one puts its cube in the cover and ends those that it covers.

    ``gains`` lists the new mass of each term that a draw led to, and ``open_draws`` counts the
    draws that are still wrong. ``singles`` are the cubes that one draw alone has needed: as Good
    and Turing saw, a fresh sample would meet about as many mistakes again. ``tiny`` says that a
    hint has led to a term that no other point could have.
    """

    def __init__(self, known: Knowledge) -> None:
        self._known = known
        self.active: list[Job] = []
        self.waiting: list[Job] = []
        self.singles: set[Cube] = set()
        self.gains: list[float] = []
        self.unprobed: list[tuple[Cube, int]] = []
        self.open_draws, self.tiny = 0, False
        self._repairs: dict[Cube, Job] = {}
        self._most_active = max(1, min(_MOST_ACTIVE, _ACTIVE_BITS // (known.n * known.outputs)))

    def __len__(self) -> int:
        return len(self.active) + len(self.waiting)

    def note(self, point: int, *, label: bool, drawn: bool, missed: bool = False) -> None:
        """Queue what an answer calls for, if anything. Repairs and examples go first.

        A ``missed`` point is known to be in no cube.
        """
        slots = 0 if missed else self._known.cover.covering(point)
        if label and not slots:
            first = not drawn and point in self._known.examples
            self.waiting.insert(0 if first else len(self.waiting), Job(Cube(point), drawn))
            self.open_draws += drawn
        elif not label:
            for place, cube in enumerate(self._known.cover.members(slots)):
                self.repair(cube, drawn and not place)

    def repair(self, cube: Cube, draws: int = 0) -> None:
        """Reopen a term. It stays in the cover meanwhile, since it is mostly right."""
        if cube not in self._repairs:
            self._repairs[cube] = Job(replace(cube), old=cube)
            self.waiting.insert(0, self._repairs[cube])
        self._repairs[cube].draws += draws
        self.open_draws += draws

    def start(self, room: float, *, drawn: bool) -> None:
        """Start jobs until so many run. Those for missed draws start only if ``drawn``."""
        room = min(room, self._most_active)
        if len(self.active) >= room and not self.waiting[0].old:
            return
        narrow = [job.cube for job in self.active if job.cube.care.bit_count() > 1]
        for job in self.waiting[: _LOOK_AHEAD + int(room)] if drawn else list(self.waiting):
            if len(self.active) >= (self._most_active if job.old else room):
                return
            anchor = job.cube.anchor  # Inside a running job's cube, it may have the same term.
            if job.old or not (
                (job.draws and not drawn) or 0 in [(c.anchor ^ anchor) & c.care for c in narrow]
            ):
                self._start(job)

    def _start(self, job: Job) -> None:
        if job not in self.waiting:  # A job that needed no question has just covered it.
            return
        self.waiting.remove(job)
        if job.old and not self._anchor_anew(job.cube):
            self.open_draws -= job.draws
            self.remove(job.old)
            return
        job.growth = Growth(job.cube, self._known)
        job.questions = job.growth.questions()
        job.points = next(job.questions, [])
        if job.points:
            self.active.append(job)
        else:
            self._finish(job)

    def _anchor_anew(self, cube: Cube) -> bool:
        """Move the anchor of a term to a positive point that it alone covers, if there is one."""
        covering = self._known.cover.covering
        if covering(cube.anchor) != cube.slot:
            positives = self._known.evidence.positives.inside(cube, _LATEST)
            cube.anchor = next((x for x in positives if covering(x) == cube.slot), cube.anchor)
        return covering(cube.anchor) == cube.slot

    def points(self) -> list[int]:
        """Return the questions of the running jobs."""
        return [point for job in self.active for point in job.points]

    def advance(self, answers: list[bool]) -> bool:
        """Give the running jobs their answers, in order, and run them on. Say if any ended."""
        start, ended = 0, []
        for job in self.active:
            stop = start + len(job.points)
            try:
                job.points = job.questions.send(answers[start:stop])
            except StopIteration:
                ended.append(job)
            start = stop
        for job in ended:
            if job in self.active:
                self.active.remove(job)
                self._finish(job)
        return bool(ended)

    def _finish(self, job: Job) -> None:
        cube, old = job.cube, job.old
        self.open_draws -= job.draws
        if job.growth.abandoned:
            self._known.evidence.dismiss(cube.anchor, label=True)  # It may have been drawn again.
        elif old and old.care == cube.care:
            old.verified = cube.verified
            del self._repairs[old]
            return
        else:
            self._add(job)
        if old:
            self.remove(old)

    def _add(self, job: Job) -> None:
        known, cube = self._known, job.cube
        if not job.old:
            known.prior.add(cube)
            self.gains += [known.gain(cube)] if job.draws else []
        self.tiny |= cube.anchor in known.hints and known.inputs.mass(cube) < known.least_mass
        known.cover.add(cube)
        self.unprobed.append((cube, cube.care))
        draws = self._cancel(self.active, cube) + self._cancel(self.waiting, cube)
        if not draws and (job.old in self.singles if job.old else job.draws):
            self.singles.add(cube)

    def _cancel(self, jobs: list[Job], cube: Cube) -> int:
        """End the jobs whose anchors a cube covers, and return their draws. Repairs start anew."""
        anchor, care, draws = cube.anchor, cube.care, 0
        for job in [job for job in jobs if not (job.cube.anchor ^ anchor) & care]:
            jobs.remove(job)
            if job.old:
                job.cube = replace(job.old)
                self.waiting.insert(0, job)
            else:
                draws += job.draws
        self.open_draws -= draws
        return draws

    def remove(self, cube: Cube) -> None:
        """Take a term out of the cover, and queue the draws and examples that only it covered."""
        known = self._known
        known.cover.remove(cube)
        self.singles.discard(cube)
        self._repairs.pop(cube, None)
        for point in known.evidence.positives.inside(cube, _LATEST, drawn=True):
            self.note(point, label=True, drawn=True)
        for point, label in known.examples.items():
            if label and cube.covers(point):
                self.note(point, label=True, drawn=False)

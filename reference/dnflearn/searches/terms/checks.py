"""Looking for mistakes without draws: just outside the terms, and deep inside them."""

from __future__ import annotations

from dnflearn.searches.terms.cover import Cube, single_bits
from dnflearn.searches.terms.jobs import Jobs
from dnflearn.searches.terms.knowledge import Knowledge

_AUDIT_TRIES = 8  # Tries at a point that only one term covers.
_EASY_ERROR = 0.05  # Above this, draws find mistakes at less than the price of a term.
_LEAST_SHARE = 1 / 16  # Of epsilon: the siblings of a smaller term are not worth finding.
_WELL_DRAWN = 4  # So many draws in a region leave nothing for a probe to find.
_LEAST_HITS = 1 / 64  # Probes go on while this share of them hit, and twice the draws' share.


class Checks:
    """Chooses ``points`` that test the cover, and queues the jobs that their answers call for."""

    def __init__(self, known: Knowledge, jobs: Jobs) -> None:
        self._known, self._jobs = known, jobs
        self.points: list[int] = []
        self._probed: dict[int, tuple[Cube, int]] = {}
        self._audited: set[Cube] = set()
        self._credit, self._reviewed = 1.0, False

    def answer(self, answers: list[bool]) -> None:
        """Take the answers at its points. A literal whose probe hit is probed again."""
        for point, answer in zip(self.points, answers, strict=True):
            self._jobs.note(point, label=answer, drawn=False)
            if answer and point in self._probed:
                self._credit += 1
                self._jobs.unprobed.append(self._probed[point])
        self.points, self._probed = [], {}

    def probe(self) -> None:
        """Try a missed point just outside each literal of the small new terms.

        In real logic a term has siblings, which differ from it in a few literals. Such points meet
        them sooner than draws do, unless the draws also serve many other outputs.
        """
        known, unprobed = self._known, self._jobs.unprobed
        density = max(known.drawn, 1 / known.epsilon) * known.outputs
        while unprobed and self._credit > 0 and known.error < _EASY_ERROR:
            cube, literals = unprobed.pop()
            if _LEAST_SHARE * known.epsilon <= known.inputs.mass(cube) < _WELL_DRAWN / density:
                for bit in single_bits(literals):
                    point = cube.anchor ^ bit ^ known.random_flips(cube)
                    if (x := known.cover.steer(point, known.free(cube), known.rng)) is not None:
                        self.points.append(x)
                        self._probed[x] = cube, bit
                        self._credit -= max(2 * known.error, _LEAST_HITS)

    def review(self) -> None:
        """When noise is first met, reopen the terms, since they may rest on it."""
        if self._known.doubts.dismissed and not self._reviewed:
            self._reviewed = True
            for cube in self._known.cover.cubes:
                self._jobs.repair(cube)

    def audit(self) -> bool:
        """Test each new or doubtful term at a point of its own, and say if there was any.

        Few terms are unknown by now, so none is likely to hide a missing literal.
        """
        known = self._known
        if unseen := [cube for cube in known.cover.cubes if cube not in self._audited]:
            self._audited.update(unseen)
            spare = dispensable(known)
            for cube in dict.fromkeys(spare + unseen):
                if (point := _own_point(known, cube)) is not None:
                    self.points.append(point)
                elif cube in spare:
                    self._jobs.remove(cube)
        return bool(unseen)


def _own_point(known: Knowledge, cube: Cube) -> int | None:
    """Return a point that no other term covers, far from the anchor, if one is found."""
    for attempt in range(_AUDIT_TRIES):
        opposite = known.inputs.uniform and not attempt
        flips = known.free(cube) if opposite else known.random_flips(cube)
        if (point := known.private_point(cube, flips)) is not None:
            return point
    return None


def dispensable(known: Knowledge) -> list[Cube]:
    """Return cubes that can all go while the rest still cover the same positive points.

    Each of the rest then has a positive point to itself. Small cubes go first.
    """
    covering, spare, kept = known.cover.covering, [], -1
    for cube in sorted(known.cover.cubes, key=lambda cube: -cube.care.bit_count()):
        others = kept ^ cube.slot
        if covering(cube.anchor) & others and all(
            covering(point) & others for point in reversed(known.evidence.positives.inside(cube))
        ):
            spare.append(cube)
            kept = others
    return spare

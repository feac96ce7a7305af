"""Finding the term of one positive point, or repairing a term."""

from __future__ import annotations

from functools import reduce
from itertools import islice
from math import ceil, log

from dnflearn.searches.terms.cover import Cube, single_bits
from dnflearn.searches.terms.flips import Flips
from dnflearn.searches.terms.knowledge import Knowledge, Questions, together
from dnflearn.searches.terms.noise import examine

_PRIVATE_TRIES = 4  # Tries at a point that no other term covers.
_MISSED = 0.05  # The chance that unknown terms hide a missing literal from all the checks.
_MOST_HIDDEN = 0.8  # Past this error the checks would be many, and the term soon broken anyway.
_NOISY_CHECKS = 6  # A cube that is half wrong seldom passes so many.
_EXAMINED_AT_ONCE = 4  # If these negatives are real, their literal keeps out most of the others.


class Growth:
    """Changes a cube until no known negative lies inside and each literal keeps one out.

    Once noise has been met, each of those negatives must have the support of its neighbours.
    """

    def __init__(self, cube: Cube, known: Knowledge) -> None:
        self._cube, self._known = cube, known
        self._flips = Flips(cube, known)
        self._examined = bool(cube.slot)
        self._refuted = 0  # Literals that rested on noise. Seeking new support would find more.
        self._hint = cube.anchor in known.hints
        self._kept = known.examples.get(cube.anchor) or (self._hint and not known.doubts.dismissed)

    @property
    def abandoned(self) -> bool:
        """Whether the anchor is an exception."""
        exceptions = self._known.evidence.exceptions
        return bool(exceptions) and (self._cube.anchor, True) in exceptions

    def questions(self) -> Questions[None]:
        """Grow the cube from nothing, or repair it if it has a slot in the cover."""
        cube, known = self._cube, self._known
        if not cube.slot:
            self._flips.sweep()
        checked = cube.care if cube.slot and cube.verified == cube.care else None
        while (yield from self._find_literals()):
            inside, idle = known.evidence.negatives.around(cube)
            if inside:
                yield from self._exclude(inside)
            elif idle:
                yield from self._try_without(idle)
            elif known.doubts.dismissed and cube.care & ~cube.verified:
                yield from together(map(self._verify, single_bits(cube.care & ~cube.verified)))
            elif checked == cube.care:
                return
            else:
                checked, drawn = cube.care, known.drawn
                if (yield from self._check()) and drawn == known.drawn:
                    return

    def _find_literals(self) -> Questions[bool]:
        """Run the group tests that are due, and say whether the anchor still stands."""
        cube, known, flips = self._cube, self._known, self._flips
        while not self.abandoned:
            care = cube.care
            isolated = self._hint or (
                not flips.positives and (care & ~flips.granted).bit_count() > 2
            )
            if not self._examined and (known.doubts.dismissed or isolated):
                self._examined = True
                yield from examine(known, cube, cube.anchor, label=True)
            elif known.inputs.mass(cube) < known.least_mass and not self._kept:
                known.evidence.dismiss(cube.anchor, label=True)
            elif not flips.busy:
                return True
            else:
                while cube.care == care and (points := flips.plan()):
                    flips.answer((yield points))
        return False

    def _exclude(self, inside: list[int]) -> Questions[None]:
        """Set out to find the literal that keeps out a negative, unless that is only noise."""
        cube, known = self._cube, self._known
        if cube.anchor in inside:  # The function has given both answers there.
            known.evidence.dismiss(cube.anchor, label=known.examples.get(cube.anchor) is False)
            return
        inside.sort(key=lambda x: (x ^ cube.anchor).bit_count())
        if known.doubts.dismissed:
            del inside[_EXAMINED_AT_ONCE:]
            yield from together(examine(known, cube, x, label=False) for x in set(inside))
        elif len(inside) == 1 or not known.doubts.slight:
            yield from examine(known, cube, inside[0], label=False)
        if gaps := [x ^ cube.anchor for x in inside if not self._stray(x)]:
            cube.verified = 0
            self._examined &= not known.doubts.dismissed
            self._flips.isolate((yield from self._suspects(gaps)))

    def _stray(self, point: int) -> bool:
        """Say if a negative is an exception, and if so drop it, as it may have been asked again."""
        evidence = self._known.evidence
        if stray := (point, False) in evidence.exceptions:
            evidence.dismiss(point, label=False)
        return stray

    def _suspects(self, gaps: list[int]) -> Questions[int]:
        """Return variables whose flip is negative, given where negatives differ from the anchor.

        If one literal is missing, they all differ there, so what they share is tried first.
        """
        cube, known, suspects = self._cube, self._known, gaps[0]
        if suspects.bit_count() <= 2:
            return suspects
        likely = reduce(lambda common, gap: common & gap or common, gaps)
        if 0 < 2 * likely.bit_count() <= suspects.bit_count():
            movable = known.free(cube) & ~suspects
            point = known.cover.steer(cube.anchor ^ likely, movable, known.rng, cube.slot)
            if point is not None and not (yield [point])[0]:
                return likely
        return suspects

    @property
    def _checks(self) -> int:
        """So many positive answers are seldom all due to unknown terms."""
        return ceil(log(_MISSED) / log(min(max(self._known.error, _MISSED), _MOST_HIDDEN)))

    def _check(self) -> Questions[bool]:
        """Say if the cube is positive far from the anchor, but where the inputs go."""
        cube, known = self._cube, self._known
        ways = [known.free(cube)] if known.inputs.uniform else []
        while len(ways) < max(self._checks, _NOISY_CHECKS * bool(known.doubts.dismissed)):
            paired = known.inputs.uniform and len(ways) % 2 == 0  # A pair flips every variable.
            ways.append(ways[-1] ^ known.free(cube) if paired else known.random_flips(cube))
        points = [x for flips in ways if (x := known.private_point(cube, flips)) is not None]
        return not points or all((yield points))

    def _try_without(self, idle: int) -> Questions[None]:
        """Seek for each idle literal a negative that only it keeps out; failing that, drop it."""
        cube, known, points = self._cube, self._known, list[int]()
        for bit in single_bits(idle & ~self._refuted):
            count = self._checks if bit & self._flips.granted else 1  # It is likely to be needed.
            flips = (bit | known.random_flips(cube) for _ in range(_PRIVATE_TRIES * count))
            tries = (known.private_point(cube, flip) for flip in flips)
            points += islice((point for point in tries if point is not None), count)
        for point, positive in zip(points, (yield points) if points else (), strict=True):
            if not positive:
                idle &= ~((point ^ cube.anchor) & cube.care)
        for _, bit in known.prior.parts(cube, idle) if idle else ():
            if not self._witness(bit):
                cube.care ^= bit
                cube.verified &= ~bit

    def _witness(self, bit: int) -> list[int]:
        """Return the latest negative that only this literal keeps out, if there is one."""
        cube = self._cube
        return self._known.evidence.negatives.inside(Cube(cube.anchor ^ bit, cube.care), 1)

    def _verify(self, bit: int) -> Questions[None]:
        for point in self._witness(bit):
            yield from examine(self._known, self._cube, point, label=False)
            if self._stray(point):
                self._refuted |= bit
            else:
                self._cube.verified |= bit

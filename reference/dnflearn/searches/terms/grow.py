"""Finding the term of one positive point by flipping groups of its bits."""

from __future__ import annotations

from functools import reduce

import numpy as np

from dnflearn.searches.terms.cover import Cube
from dnflearn.searches.terms.knowledge import Knowledge, Questions, together
from dnflearn.searches.terms.masks import from_variables, to_bits
from dnflearn.searches.terms.noise import examine

_GROUP_WEIGHT = 0.4  # Under ln 2: small groups stray into unknown terms less often.
_GROUPS_AT_ONCE = 4  # More would save calls, but test groups that a found literal makes needless.
_MOST_EXCUSES = 4  # Noise seldom puts more stray negatives than this in one cube.
_COMPARED_NEGATIVES = 16  # What this many negatives share pins a missing literal down.
_PRIVATE_TRIES = 4  # Tries at a point that no other term covers.
_SUREST = 0.9  # No variable is taken to be certain, which would give it an infinite weight.
_REWEIGH = 9 / 8  # The weights are stale once the variables that matter have grown this much.
_CROWDED = 0.1  # Above this error, unknown terms often hide a missing literal from one test.


class Growth:
    """Changes a cube until no known negative lies inside and each literal keeps one out.

    A negative answer proves that a flipped variable matters. A positive one may come from another
    term, so it only clears the flipped variables until a negative inside the cube says otherwise.
    """

    def __init__(self, cube: Cube, known: Knowledge) -> None:
        self._cube, self._known = cube, known
        self._cleared = self._positives = self._excuses = 0
        self._weigh()

    def _weigh(self) -> None:
        """Order the variables by their chance of being in the term, with ties broken at random."""
        known = self._known
        self._relevant = known.prior.relevant
        self._weights = -np.log1p(-known.prior.chances(self._cube.anchor).clip(max=_SUREST))
        self._order = np.argsort(self._weights * known.jitter())

    def questions(self) -> Questions[None]:
        """Grow the cube from nothing, or repair it. Give up if its anchor is an exception."""
        cube, evidence = self._cube, self._known.evidence
        if not cube.care:
            yield from self._sweep()
        checked = False
        while not self._abandoned():
            if inside := [
                x for x in evidence.negatives(cube, _COMPARED_NEGATIVES) if x != cube.anchor
            ]:
                if gaps := (yield from self._real_gaps(inside)):
                    yield from self._exclude(gaps)
                    checked = False
            elif unproved := evidence.unproved(cube):
                dropped = yield from self._try_without(min(unproved, key=self._weights.item))
                checked = checked and not dropped
            elif not checked:
                yield from self._check()
                checked = True
            else:
                return

    def _abandoned(self) -> bool:
        """Say if the anchor is an exception, as it is once its cube is far too small to matter."""
        too_small = self._cube.care.bit_count() > 2 * self._known.useful_width
        if too_small and self._cube.anchor not in self._known.required:
            self._known.evidence.dismiss(self._cube.anchor)
        return self._cube.anchor in self._known.evidence.exceptions

    def _sweep(self) -> Questions[None]:
        """Test every variable once, in groups of which about one in three holds a literal."""
        cube, known = self._cube, self._known
        while untested := known.free(cube) & ~self._cleared:
            if known.evidence.exceptions or cube.care.bit_count() > 2 + self._positives:
                yield from examine(known, cube, cube.anchor, label=True)
            if self._abandoned():
                return
            tests: list[Questions[None]] = []
            rest = untested
            while rest and len(tests) < _GROUPS_AT_ONCE:
                group = self._lightest(rest, halve=False)
                tests.append(self._test(group, untested))
                rest ^= group
            yield from together(tests)

    def _test(self, group: int, pool: int) -> Questions[None]:
        group, positive = yield from self._flip(0, group, pool, halve=False)
        self._positives += positive
        if not positive:
            yield from self._isolate(group)

    def _real_gaps(self, inside: list[int]) -> Questions[list[int]]:
        """Return where negatives inside differ from the anchor, unless they are only noise.

        Negatives that keep turning up beside dismissed ones are a real hole in the cube.
        """
        cube, known = self._cube, self._known
        doubted = known.evidence.exceptions or (len(inside) == 1 and known.error <= _CROWDED)
        if doubted and self._excuses < _MOST_EXCUSES:
            yield from together([examine(known, cube, x, label=False) for x in set(inside)])
        gaps = [x ^ cube.anchor for x in inside if x not in known.evidence.exceptions]
        self._excuses += not gaps
        return gaps

    def _exclude(self, gaps: list[int]) -> Questions[None]:
        """Add a literal, given the variables on which negatives inside differ from the anchor.

        A misleading positive answer puts a wrong literal in the place of a right one, so the
        variables that could stand in for a literal are tried first.
        """
        suspects = min(gaps, key=int.bit_count)
        self._cleared = self._known.free(self._cube) & ~suspects
        likely = reduce(lambda common, gap: common & gap or common, gaps, suspects)
        likely &= self._known.evidence.stand_ins(self._cube)
        if 0 < 2 * likely.bit_count() <= suspects.bit_count():
            group, positive = yield from self._flip(0, likely, likely, halve=False)
            suspects = suspects if positive else group
            self._cleared &= ~suspects
        yield from self._isolate(suspects)

    def _isolate(self, suspects: int) -> Questions[None]:
        """Halve a set of variables whose flip is negative, and add the last one to the cube."""
        flipped = 0
        while suspects.bit_count() > 1:
            group = self._lightest(suspects, halve=True)
            group, positive = yield from self._flip(flipped, group, suspects, halve=True)
            flipped, suspects = (
                (flipped | group, suspects ^ group) if positive else (flipped, group)
            )
        self._cube.care |= suspects
        self._known.prior.note(suspects.bit_length() - 1)
        if self._known.prior.relevant > _REWEIGH * self._relevant:
            self._weigh()

    def _lightest(self, variables: int, *, halve: bool) -> int:
        """Return the least likely variables, up to half of their weight or else a whole group."""
        order = self._order[to_bits(variables, self._known.n).view(np.bool_)[self._order]]
        weights = self._weights[order]
        total = weights.cumsum()
        count = int((total - weights / 2).searchsorted(total[-1] / 2 if halve else _GROUP_WEIGHT))
        return from_variables(order[: max(1, min(count, len(order) - halve))], self._known.n)

    def _flip(
        self, base: int, group: int, pool: int, *, halve: bool
    ) -> Questions[tuple[int, bool]]:
        """Flip a group from a pool, or one like it that leads into no known term.

        Give the group with the answer, which is taken to be positive if there is no such group.
        """
        anchor, known = self._cube.anchor, self._known
        movable, positive = (self._cleared & ~self._cube.care, pool), True
        for _ in range(2):
            point = known.cover.steer(anchor ^ base ^ group, movable, known.rng)
            tested = 0 if point is None else (point ^ anchor) & pool
            if point is not None and tested and not (halve and tested == pool):
                group, positive = tested, (yield [point])[0]
                break
        if positive:
            self._cleared |= group
        return group, positive

    def _check(self) -> Questions[None]:
        """Look for a negative inside the cube, far from the anchor."""
        free, half = self._known.free(self._cube), self._known.random_flips(self._cube)
        for flips in (free, half, free ^ half) if self._known.error > _CROWDED else (free,):
            point = self._known.private_point(self._cube, flips)
            if point is not None and not (yield [point])[0]:
                return

    def _try_without(self, variable: int) -> Questions[bool]:
        """Seek a negative that only this literal keeps out; failing that, drop it and say so."""
        for _ in range(_PRIVATE_TRIES):
            flips = 1 << variable | self._known.random_flips(self._cube)
            if (point := self._known.private_point(self._cube, flips)) is not None:
                yield [point]
                break
        if variable not in self._known.evidence.unproved(self._cube):
            return False
        self._cube.care ^= 1 << variable
        return True

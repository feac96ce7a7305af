"""Group testing: finding the literals of a term by flipping groups of its anchor's bits."""

from __future__ import annotations

from typing import TypeAlias

from dnflearn.searches.terms.cover import Cube
from dnflearn.searches.terms.knowledge import Knowledge
from dnflearn.searches.terms.prior import Part, halves, lightest, union

_GROUP_WEIGHT = 0.4  # Under ln 2: small groups stray into unknown terms less often.
_GROUPS_AT_ONCE = 12  # The weights of a first term are a guess, and are revised after so many.
_REWEIGH = 9 / 8  # The weights are stale once the variables that matter have grown this much.

_Test: TypeAlias = tuple[int, int, list[Part], list[Part]]
"""Earlier flips; the group to flip, as a set and as parts; the suspects left if it is cleared."""


class Flips:
    """Tests variables, many groups a round, and adds those that matter to a cube.

    A negative answer proves that a flipped variable matters, and its group is then halved. A
    positive one may come from another term, so it clears the group only until there is news.
    """

    def __init__(self, cube: Cube, known: Knowledge) -> None:
        self._cube, self._known = cube, known
        self.cleared = self.granted = self.positives = 0
        self._untested: list[Part] = []
        self._suspects: list[tuple[int, list[Part]]] = []  # With the cleared flips beside them.
        self._tests: list[_Test] = []
        self._points: list[int] = []
        self._sweeping, self._relevant = False, known.prior.relevant

    @property
    def busy(self) -> bool:
        """Whether any variable is still to be tested."""
        return bool(self._untested or self._suspects)

    def sweep(self) -> None:
        """Set out to test every variable, in groups of which about one in three has a literal.

        The usual variables are taken for granted, since old answers often show them to be needed.
        If they are nearly all of a term, old answers also lead to the rest sooner than a sweep.
        """
        cube, prior = self._cube, self._known.prior
        cube.care = self.granted = 0 if self._known.doubts.dismissed else prior.grant()
        if not (cube.care and prior.usual.nearly_all):
            self._sweeping, self._untested = True, prior.parts(cube, self._known.free(cube))

    def isolate(self, suspects: int) -> None:
        """Set out to find one literal among variables whose flip is negative."""
        self._sweeping = False
        self.cleared = self._known.free(self._cube) & ~suspects
        self._narrow(0, self._known.prior.parts(self._cube, suspects))

    def plan(self) -> list[int]:
        """Return points that test a half of each set of suspects, and new groups."""
        self._tests, self._points = [], []
        suspects, self._suspects = self._suspects, []
        for base, parts in suspects:
            self._plan_half(base, parts)
        if self._untested:
            self._plan_groups()
        return self._points

    def answer(self, answers: list[bool]) -> None:
        """Take the answers at the planned points."""
        for (base, flips, group, rest), positive in zip(self._tests, answers, strict=True):
            if positive:
                self.cleared |= flips
                self.positives += 1
                if rest:
                    self._narrow(base | flips, rest)
            else:
                self._untested += rest if self._sweeping else ()
                self._narrow(base, group)

    def _narrow(self, base: int, suspects: list[Part]) -> None:
        if len(suspects) > 1 or suspects[0][1].bit_count() > 1:
            self._suspects.append((base, suspects))
        else:
            self._cube.care |= suspects[0][1]
            self._known.prior.note(suspects[0][1])

    def _test(self, base: int, flips: int, group: list[Part], rest: list[Part]) -> bool:
        """Plan a test, flipping cleared variables to leave known terms. Say if that can be done."""
        cube, cover = self._cube, self._known.cover
        point = cube.anchor ^ base ^ flips
        if inside := cover.covering(point) & ~cube.slot:
            movable = self.cleared & ~cube.care
            if (moved := cover.leave(point, inside, movable, self._known.rng, cube.slot)) is None:
                return False
            point = moved
        self._tests.append((base, flips, group, rest))
        self._points.append(point)
        return True

    def _plan_half(self, base: int, suspects: list[Part]) -> None:
        """Test the lighter half, or else the other. If known terms hide both, guess the heavier."""
        flips, light, heavy = halves(suspects)
        if not (
            self._test(base, flips, light, heavy) or self._test(base, union(heavy), heavy, light)
        ):
            self.cleared |= flips
            self._narrow(base | flips, heavy)

    def _plan_groups(self) -> None:
        """Deal the untested variables into groups. One that a known term hides waits its turn."""
        prior, halving, later = self._known.prior, bool(self._tests), list[list[Part]]()
        if prior.relevant > _REWEIGH * self._relevant:
            self._relevant = prior.relevant
            self._untested = prior.parts(self._cube, union(self._untested))
        parts = self._untested
        while parts and len(self._tests) < _GROUPS_AT_ONCE:
            count, flips = lightest(parts, _GROUP_WEIGHT)
            group, parts = parts[:count], parts[count:]
            # What the halvings leave over will fill up a last group that is light.
            light = halving and not parts and 2 * sum([w for w, _ in group]) < _GROUP_WEIGHT
            if light or not self._test(0, flips, group, []):
                later.append(group)
        while later and not self._tests:
            self._plan_hidden(later)
        self._untested = [part for group in later for part in group] + parts if later else parts

    def _plan_hidden(self, hidden: list[list[Part]]) -> None:
        """Test or halve a hidden group. A single variable that stays hidden is not needed."""
        group = hidden.pop(0)
        if self._test(0, flips := union(group), group, []):
            return
        if flips.bit_count() > 1:
            hidden[:0] = halves(group)[1:]
        else:
            self.cleared |= flips

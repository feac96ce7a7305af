"""What the search assumes about the frequencies, so as to spell them in few bits."""

from __future__ import annotations

from dnflearn.functions.model import Scale
from dnflearn.searches.protocol import Steps, Task
from dnflearn.searches.relevance import Relevance
from dnflearn.searches.spectral.buckets import shift_count
from dnflearn.searches.spectral.pilot import NOTICEABLE, Pilot
from dnflearn.searches.spectral.spelling import BySyndrome, ByVariable, Spelling

_DEGREES = (4, 12)  # Most interactions have a low degree, and tripling it wastes at most a third.
_SAVING = 2  # A syndrome may prove too short, so it is used only if it halves the shifts,
_SAVING_IF_ROUGH = 12  # and if the pilot saw high degrees, only when a wrong try costs little.
_USUAL_SHARE, _URGENT_SHARE = 32, 4  # Pairs per query so far; more after a failed certificate.
_FEWEST_PAIRS = 32  # These catch the variables of a short formula.
_PAIRS_TIMES_THETA = 32
"""Variables that this many pairs miss are in no coefficient near theta."""


class Scope:
    """Frequencies lie within the variables found to matter or, if that is far shorter, have a low
    degree. Either assumption is relaxed when the evidence is against it.
    """

    def __init__(self, task: Task, scale: Scale, pilot: Pilot) -> None:
        self._task = task
        self._relevance = Relevance(task, NOTICEABLE * scale.theta * float(scale.unit))
        self._everything = pilot.dense
        self._saving = _SAVING_IF_ROUGH if pilot.rough else _SAVING
        self._degrees = list(_DEGREES)
        self._pairs, self._most_pairs = 0, int(_PAIRS_TIMES_THETA / scale.theta)

    @property
    def spelling(self) -> Spelling:
        """The spelling for a new hashing."""
        n = self._task.n
        count = n if self._everything else len(self._relevance.variables)
        if self._degrees:
            short = BySyndrome(self._degrees[0], n)
            if self._saving * shift_count(short.bits) <= shift_count(count):
                return short
        return ByVariable(range(n) if self._everything else self._relevance.variables, n)

    def raise_degree(self) -> None:
        """Take note of a large coefficient that a syndrome could not spell."""
        self._degrees, self._pairs = self._degrees[1:], 0

    def widen(self, *, urgent: bool) -> Steps[None]:
        """Look for more variables that matter, with a small share of the queries so far."""
        share = self._task.budget.spent // (_URGENT_SHARE if urgent else _USUAL_SHARE)
        pairs = max(min(share, self._most_pairs), _FEWEST_PAIRS)
        if not urgent and pairs < 2 * self._pairs:
            return
        self._pairs = pairs
        yield from self._relevance.search(pairs, lambda _: self._variables_help())

    def _variables_help(self) -> bool:
        """Say if listing variables is still the shortest spelling."""
        self._everything |= 2 * len(self._relevance.variables) > self._task.n
        return not self._everything and isinstance(self.spelling, ByVariable)

"""The search for one box around a point, in which the answer stays the same."""

from __future__ import annotations

import math
from functools import partial

import numpy as np

from dnflearn.base.types import Booleans, Packed
from dnflearn.certificates.protocol import Sample
from dnflearn.inputs.box import Box, inside
from dnflearn.inputs.conditional import Coding
from dnflearn.inputs.distribution import Rows
from dnflearn.searches.boxes.evidence import Evidence
from dnflearn.searches.boxes.grow import Grower
from dnflearn.searches.protocol import Proposal, Search, Steps, Task, ask

_ATTEMPTS = 12  # Each failure cuts its mistakes off; so many are needed only if they are noise.
_TOLERANCE = 0.3  # Of epsilon. A larger error would make the certificate many times dearer.
_TOLERATED = 2  # Mistakes allowed in the sample that decides whether a condition can go.
_TELLING = 0.25  # A sample that expects fewer cannot tell, and the condition stays.
_POOL = 1 << 13  # Unasked draws; enough to sample a rule that covers 1% of them.
_TRIALS, _TRIAL_ROWS = 3, 20  # Held-out rows may last for one attempt, so try boxes first.
_FORCED = 4  # Points that break a condition when no draw does; half false, and it stays.
_MOST_SAMPLED = 1 << 21  # Codes in a sample, 16 MiB.


class _Explainer:
    def __init__(self, coding: Coding, x: Packed, answer: bool, task: Task) -> None:
        self._coding, self._answer, self._x = coding, answer, coding.codes(x)[0]
        self._evidence = Evidence(coding.features, self._same)
        self._evidence.add(self._x[None], np.ones(1, np.bool_))
        draws = task.points(min(_POOL, _MOST_SAMPLED // len(self._x)))
        self._pool = np.asfortranarray(coding.codes(draws))
        self._grower = Grower(self._evidence, self._pool, task.rng)
        self._epsilon = float(task.goal.epsilon)
        self._tolerance = _TOLERANCE * self._epsilon
        self._trials = _TRIALS if isinstance(task.distribution, Rows) else 0

    def _same(self, codes: Packed) -> Steps[Booleans]:
        same: Booleans = (yield from ask(self._coding.points(codes))) == self._answer
        return same

    def run(self) -> Steps[None]:
        exact: Box = {}
        yield Proposal(dict, 1)
        for attempt in range(_ATTEMPTS):
            exact = yield from self._grower.grow(self._x, exact, [], far=True)
            yield Proposal(partial(dict, exact), 0)
            box = yield from self._relaxed(exact)
            if attempt >= self._trials or (yield from self._is_promising(box)):
                seen: Sample = yield Proposal(partial(dict, box), 0, ready=True, noisy=box != exact)
                self._keep(seen)
            self._tolerance /= 2

    def _keep(self, seen: Sample) -> None:
        """Keep what a failed attempt saw, or if that is much, first its mistakes."""
        same = seen.labels == self._answer
        rows = np.sort(np.argsort(same, stable=True)[: max(_MOST_SAMPLED // len(self._x), 1)])
        self._evidence.add(self._coding.codes(seen.points[rows]), same[rows])

    def _is_promising(self, box: Box) -> Steps[bool]:
        """Try a box on as many of the search's own rows as a certificate would take."""
        rows = self._pool[inside(box, self._pool)][: math.ceil(_TRIAL_ROWS / self._epsilon)]
        same = yield from self._evidence.ask(rows)
        return bool(np.count_nonzero(~same) <= _TOLERANCE * self._epsilon * len(rows))

    def _relaxed(self, exact: Box) -> Steps[Box]:
        """Drop each condition without which the answer hardly ever changes."""
        box = exact
        for j in exact:
            if (yield from self._can_go(j, box, exact)):
                box = _without(box, j)
        return box

    def _can_go(self, j: int, box: Box, exact: Box) -> Steps[bool]:
        """Sample the box without a condition, first where it is new. It stays if mostly false."""
        count = min(math.ceil(_TOLERATED / self._tolerance), _MOST_SAMPLED // len(self._x))
        tolerated = min(_TOLERATED, count * self._tolerance)  # Wide points make a short sample.
        if tolerated < _TELLING:
            return False
        # Where features depend on each other, points that were moved into a box can mislead.
        drawn = self._pool[inside(wider := _without(box, j), self._pool)][:count]
        moved = self._grower.prober.within(wider, self._x, count - len(drawn))
        points = np.concatenate([drawn, moved])
        false = self._evidence.refuting(_without(exact, j))
        if inside(box, points).all() and len(false):  # It is seldom broken, so break it here.
            points[:_FORCED, j] = false[0, j]
        old = inside(box, points)
        points = np.concatenate([points[~old], points[old & ~inside(exact, points)]])
        asked = mistakes = 0
        while asked < len(points):
            same = yield from self._evidence.ask(points[asked : 2 * asked + 1])
            asked, mistakes = asked + len(same), mistakes + int(np.count_nonzero(~same))
            if mistakes > tolerated or (mistakes and 2 * mistakes >= min(asked, (~old).sum())):
                return False
        return True


def _without(box: Box, j: int) -> Box:
    return {i: side for i, side in box.items() if i != j}


def explanation_search(coding: Coding, x: Packed, answer: bool) -> Search:
    """Return the search for a box around the one point in ``x``, whose answer is known."""
    return Search("boxes", lambda task: _Explainer(coding, x, answer, task).run())

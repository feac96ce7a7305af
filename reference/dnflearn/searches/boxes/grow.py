"""Finds a largest box around a true point: cut off each false point, then widen again."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from dnflearn.base.types import Packed
from dnflearn.inputs.box import NO_NUMBER, Box, Side, Span, allows, inside, whole
from dnflearn.inputs.numbers import MISSING
from dnflearn.searches.boxes.evidence import Evidence, moved
from dnflearn.searches.boxes.probes import Prober
from dnflearn.searches.boxes.threshold import last_true
from dnflearn.searches.boxes.walk import walk
from dnflearn.searches.protocol import Steps

_MOST_ROUNDS = 24  # A round adds a condition or more; a curved boundary could go on for ever.


class Grower:
    """Grows boxes that hold no known false point, and whose every condition keeps one out."""

    def __init__(self, evidence: Evidence, pool: Packed, rng: np.random.Generator) -> None:
        self._evidence, self.prober = evidence, Prober(evidence, pool, rng)
        self._wholes = [whole(feature) for feature in evidence.features]
        self._uses = np.zeros(len(evidence.features), np.intp)

    def grow(self, anchor: Packed, start: Box, others: Sequence[Box], far: bool) -> Steps[Box]:
        """Return a box around the anchor, from one that holds it and may be too large."""
        box = dict(start)
        yield from self.prober.look_around(anchor)
        for _ in range(_MOST_ROUNDS):
            yield from self._shrink(box, anchor, others)
            yield from self._widen(box)
            if not len(self._evidence.refuting(box)) and not (
                yield from self.prober.refutes(box, anchor, others, far)
            ):
                return box
        yield from self._shrink(box, anchor, others)
        return box

    def _shrink(self, box: dict[int, Side], anchor: Packed, others: Sequence[Box]) -> Steps[None]:
        """Add conditions until no known false point is left, the nearest first."""
        while len(false := self._evidence.refuting(box)):
            goal = false[(false != anchor).sum(axis=1).argmin()]
            differing = np.flatnonzero(goal != anchor)
            order = differing[np.argsort(-self._uses[differing], kind="stable")].tolist()
            for avoid in (others, ()):  # The second walk is sure to find an edge.
                if inside(box, goal[None])[0]:
                    for j, point in (yield from walk(self._evidence, anchor, goal, order, avoid)):
                        box[j] = yield from self._cut(box.get(j), point, j, int(goal[j]))
                        self._uses[j] += 1

    def _cut(self, side: Side | None, point: Packed, j: int, false: int) -> Steps[Side]:
        """Narrow a side to the values at which a true point stays true, given one where not."""
        side, true = self._wholes[j] if side is None else side, int(point[j])
        if not isinstance(side, Span):
            codes = sorted(side - {true, false})
            line = np.array([moved(point, j, code) for code in codes])
            kept = line[(yield from self._evidence.ask(line)), j].tolist() if codes else []
            return frozenset([true, *kept])
        if false == MISSING:
            return side._replace(missing=False)
        if true == MISSING:
            return NO_NUMBER._replace(missing=True)
        end = yield from last_true(self._evidence, point, j, true, false)
        return side._replace(high=end) if false > true else side._replace(low=end)

    def _widen(self, box: dict[int, Side]) -> Steps[None]:
        """Move each side out as far as the false points that it alone keeps out."""
        false = self._evidence.negatives
        outside = {j: ~allows(side, false[:, j]) for j, side in box.items()}
        reasons = np.sum([*outside.values(), np.zeros(len(false), np.bool_)], axis=0)
        for j in sorted(box, key=lambda j: np.count_nonzero(outside[j])):
            side, widest, kept_out = box[j], self._wholes[j], false[outside[j] & (reasons == 1)]
            if isinstance(side, Span) and isinstance(widest, Span):
                box[j] = yield from self._widened(side, widest, kept_out, j)
            else:
                box[j] = frozenset(widest).difference(kept_out[:, j].tolist())
            if box[j] != side:
                reasons -= outside[j] & allows(box[j], false[:, j])
            if box[j] == widest:
                del box[j]

    def _widened(self, side: Span, widest: Span, kept_out: Packed, j: int) -> Steps[Span]:
        numbers = kept_out[kept_out[:, j] != MISSING]
        missing = widest.missing and len(numbers) == len(kept_out)
        if side.low > side.high:
            return (side if len(numbers) else widest)._replace(missing=missing)
        low, high = widest.low, widest.high
        if len(below := numbers[numbers[:, j] < side.low]):
            low = yield from self._end(below[below[:, j].argmax()], j, side.low, -1)
        if len(above := numbers[numbers[:, j] > side.high]):
            high = yield from self._end(above[above[:, j].argmin()], j, side.high, 1)
        return Span(low, high, missing)

    def _end(self, false: Packed, j: int, end: int, outwards: int) -> Steps[int]:
        """Return how far an end can move towards a false point. Mostly it is right already."""
        if not (yield from self._evidence.is_true(moved(false, j, end + outwards))):
            return end
        return (yield from last_true(self._evidence, false, j, end + outwards, int(false[j])))

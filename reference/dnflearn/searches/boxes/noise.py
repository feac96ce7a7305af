"""Undoes the damage of noise, which splits boxes at false points and makes boxes of true ones."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import numpy as np

from dnflearn.base.types import Packed
from dnflearn.certificates.protocol import Sample
from dnflearn.inputs.box import Box, Side, Span, common, inside, whole
from dnflearn.inputs.features import Features

_MOST_FALSE = 0.25  # Of the draws that a widening lets in; past a real condition most are false.
_COST = 0.3  # Of epsilon: the most error that one widening may add.
_LEAST_GAIN = 2  # One true draw of its own may be noise.
_NEARLY_ALL, _FEWEST_FIXED = 0.75, 3  # A real rule seldom fixes the values of so many features.


def is_lone_point(box: Box, pool: Packed, draws: Sample) -> bool:
    """Say whether a box is little more than one draw, as if grown from a wrong answer."""
    fixed = sum(s.low >= s.high if isinstance(s, Span) else len(s) == 1 for s in box.values())
    alone = np.count_nonzero(inside(box, draws.points)) == 1 and not inside(box, pool).any()
    return alone and fixed >= max(_FEWEST_FIXED, _NEARLY_ALL * pool.shape[1])


def smoothed(boxes: Sequence[Box], features: Features, draws: Sample, epsilon: float) -> list[Box]:
    """Widen each box as far as the draws allow, and keep those that are then still of use."""
    points, kept = np.asfortranarray(draws.points), []
    left = np.ones(len(points), np.bool_)
    for box in sorted(boxes, key=lambda box: -np.count_nonzero(inside(box, points))):
        for j in box:
            for side in _wider(box[j], whole(features[j])):
                wider = {**box, j: _joined(box[j], side)}
                new = draws.labels[left & inside(wider, points) & ~inside(box, points)]
                if (~new).sum() <= min(_MOST_FALSE * len(new), 1 + _COST * epsilon * len(points)):
                    box = wider
        own = left & inside(box, points)
        if 2 * draws.labels[own].sum() - own.sum() >= _LEAST_GAIN:
            kept.append(box)
            left &= ~own
    return [box for i, box in enumerate(kept) if not any(_within(box, b) for b in kept[i + 1 :])]


def _within(inner: Box, outer: Box) -> bool:
    """Say whether a box lies in another, as it may in one that was widened after it."""
    return all(j in inner and common(inner[j], side) == inner[j] for j, side in outer.items())


def _wider(side: Side, widest: Side) -> Iterator[Side]:
    """Yield everything, and then each end or value that a side could gain by itself."""
    yield widest
    if isinstance(side, Span) and isinstance(widest, Span):
        if side.low <= side.high:
            yield from (side._replace(low=widest.low), side._replace(high=widest.high))
    else:
        yield from (frozenset([code]) for code in widest if code not in side)


def _joined(first: Side, second: Side) -> Side:
    if isinstance(first, Span) and isinstance(second, Span):
        low, high = min(first.low, second.low), max(first.high, second.high)
        return Span(low, high, first.missing or second.missing)
    return frozenset(first) | frozenset(second)

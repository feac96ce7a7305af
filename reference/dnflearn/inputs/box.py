"""Boxes: the form in which searches hold a rule, as conditions on the codes of features."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple, TypeAlias

import numpy as np

from dnflearn.base.types import Booleans, Packed
from dnflearn.inputs.categories import Category
from dnflearn.inputs.features import Feature, Features
from dnflearn.inputs.numbers import MISSING


class Span(NamedTuple):
    """A number's codes from ``low`` to ``high``, and its missing value if ``missing``."""

    low: int
    high: int
    missing: bool = False


Side: TypeAlias = Span | frozenset[int]
"""The codes that a box allows one feature: a span of a number's, or a set of a category's."""

Box: TypeAlias = Mapping[int, Side]
"""The side of each feature that is restricted, under the feature's number."""

NO_NUMBER = Span(1, 0)


def whole(feature: Feature) -> Side:
    """Return the side that allows every value."""
    if isinstance(feature, Category):
        return frozenset(range(feature.count))
    return Span(0, feature.count - 1, feature.missing)


def allows(side: Side, codes: Packed) -> Booleans:
    """Say which of a column of codes are on a side."""
    inside: Booleans
    if isinstance(side, Span):
        inside = (codes >= side.low) & (codes <= side.high)
        if side.missing:
            inside |= codes == MISSING
        return inside
    if len(side) == 1:
        return np.asarray(codes == min(side))
    table = np.zeros(max(side, default=0) + 2, np.bool_)
    table[list(side)] = True
    inside = table.take(codes.view(np.int64), mode="clip")
    return inside


def inside(box: Box, points: Packed) -> Booleans:
    """Say which points are in a box. It is fastest on an array in Fortran order."""
    result = np.ones(len(points), np.bool_)
    for j, side in box.items():
        result &= allows(side, points[:, j])
    return result


def covered(boxes: Iterable[Box], points: Packed) -> Booleans:
    """Say which points are in any of some boxes."""
    result = np.zeros(len(points), np.bool_)
    for box in boxes:
        result |= inside(box, points)
    return result


def holds(boxes: Iterable[Box], point: Packed) -> bool:
    """Say whether one point is in any of some boxes, much faster than `covered` would."""
    codes = point.tolist()
    return any(all(_has(side, codes[j]) for j, side in box.items()) for box in boxes)


def _has(side: Side, code: int) -> bool:
    if isinstance(side, Span):
        return side.low <= code <= side.high or (side.missing and code == MISSING)
    return code in side


def is_empty(side: Side) -> bool:
    """Say whether a side allows nothing."""
    return side.low > side.high and not side.missing if isinstance(side, Span) else not side


def common(first: Side, second: Side) -> Side:
    """Return what two sides of one feature both allow."""
    if isinstance(first, Span) and isinstance(second, Span):
        span = Span(max(first.low, second.low), min(first.high, second.high))
        span = span if span.low <= span.high else NO_NUMBER
        return span._replace(missing=first.missing and second.missing)
    return frozenset(first) & frozenset(second)


def complement(feature: Feature, sides: Sequence[Side]) -> list[Side]:
    """Return disjoint sides, none empty, that allow what some sides of a feature do not."""
    spans = sorted(side for side in sides if isinstance(side, Span))
    rest: list[Side]
    if isinstance(feature, Category):
        rest = [frozenset(range(feature.count)).difference(*sides)]
    else:
        start, gaps = 0, []
        for low, high, _ in [*spans, Span(feature.count, feature.count)]:
            if low <= high:
                gaps += [Span(start, low - 1)] * (start < low)
                start = max(start, high + 1)
        first, *others = gaps or [NO_NUMBER]
        missing = feature.missing and not any(span.missing for span in spans)
        rest = [first._replace(missing=missing), *others]
    return [side for side in rest if not is_empty(side)]


def corrected(features: Features, boxes: Sequence[Box], point: Packed, label: bool) -> list[Box]:
    """Return boxes that cover the same points as these, but for one that is put in or left out."""
    only: dict[int, Side] = {}
    for j, code in enumerate(point.tolist()):
        span = NO_NUMBER._replace(missing=True) if code == MISSING else Span(code, code)
        only[j] = frozenset([code]) if isinstance(features[j], Category) else span
    if label:
        return [*boxes, only]
    others = [(j, side) for j in only for side in complement(features[j], [only[j]])]
    result = [box for box in boxes if not holds([box], point)]
    for box in (box for box in boxes if holds([box], point)):
        cuts = ((j, common(side, box.get(j, side))) for j, side in others)
        result += [{**box, j: side} for j, side in cuts if not is_empty(side)]
    return result

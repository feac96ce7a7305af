"""Boxes: the form in which searches hold a rule, as conditions on the codes of features."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import NamedTuple, TypeAlias

import numpy as np

from dnflearn.base.types import Booleans, Packed
from dnflearn.inputs.categories import Category
from dnflearn.inputs.features import Feature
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
        inside = codes == min(side)
        return inside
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

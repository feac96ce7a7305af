"""Finds where the answer changes along one number, by bisection on its value."""

from __future__ import annotations

import math
from collections import deque
from collections.abc import Iterator

from dnflearn.base.types import Packed
from dnflearn.functions.conditions import digits
from dnflearn.inputs.numbers import Numeric
from dnflearn.searches.boxes.evidence import Evidence, moved
from dnflearn.searches.protocol import Steps

_ROUND_STEPS = 64  # After these, codes are halved: halving values can take 2,000 steps near 0.
_SURPRISE = 2  # An end that outlasts two more decimal places is likely the threshold itself.


def last_true(evidence: Evidence, point: Packed, j: int, inner: int, outer: int) -> Steps[int]:
    """Move feature j from a true code towards a false one; return a true code next to a false one.

    Round values are tried first, since people choose those: 0.75 takes about 12 queries, and an
    arbitrary float about 55.
    """
    feature, steps, tried = evidence.features[j], 0, set[int]()
    assert isinstance(feature, Numeric)
    while abs(outer - inner) > 1:
        low, high = sorted((inner, outer))
        ahead = _ahead(feature, low, high, set(tried), steps)
        code = _next(feature, low, high, tried, steps)
        if not evidence.knows(moved(point, j, code)):
            yield from evidence.ask_early(moved(point, j, later) for later in ahead)
        if (yield from evidence.is_true(moved(point, j, code))):
            inner = code
        else:
            outer = code
        steps += 1
    return inner


def _ahead(feature: Numeric, low: int, high: int, tried: set[int], steps: int) -> Iterator[int]:
    """Yield the codes that the bisection may try, whatever the answers, the soonest first."""
    states = deque([(low, high, tried, steps)])
    while states:
        low, high, tried, steps = states.popleft()
        if high - low > 1:
            yield (code := _next(feature, low, high, tried, steps))
            states += [(low, code, set(tried), steps + 1), (code, high, set(tried), steps + 1)]


def _next(feature: Numeric, low: int, high: int, tried: set[int], steps: int) -> int:
    """Return a code between two: a round middle, or once, the neighbour of a much rounder end."""
    if steps >= _ROUND_STEPS:
        return (low + high) // 2
    ends = feature.value(low), feature.value(high)
    middle = _roundest(*ends)
    for end, value, neighbour in zip((low, high), ends, (low + 1, high - 1), strict=True):
        if end not in tried and digits(value) + _SURPRISE <= digits(middle) + (value == 0):
            tried.add(end)
            return neighbour
    code = feature.at_most(middle)
    return code if low < code < high else (low + high) // 2


def _roundest(low: float, high: float) -> float:
    """Return the number with the fewest digits in the middle half of an interval.

    >>> _roundest(0.31, 0.77), _roundest(120, 9_000)
    (0.5, 5000.0)
    """
    middle, reach = low / 2 + high / 2, high / 4 - low / 4
    if abs(middle) <= reach or not reach:
        return 0.0
    places = -math.floor(math.log10(reach))  # Rounding to these moves it by under `reach`.
    coarse = float(f"{middle:.{max(0, math.floor(math.log10(abs(middle))) + places - 1)}e}")
    return coarse if abs(coarse - middle) <= reach else round(middle, places)

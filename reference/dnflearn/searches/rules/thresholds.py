"""Moves each threshold from the edge of a bin to the roundest number that does about as well."""

from __future__ import annotations

import math

import numpy as np

from dnflearn.base.types import Booleans
from dnflearn.inputs.box import Span
from dnflearn.inputs.numbers import MISSING, Numeric
from dnflearn.searches.rules.axes import Cut
from dnflearn.searches.rules.fit import Fit
from dnflearn.searches.rules.grid import Grid

_SLACK = 0.03  # Of the mistakes' standard deviation, so that rounding loses nothing measurable.
_MOST_DIGITS = 17  # These tell any two floats apart.


def sharpen(fit: Fit) -> None:
    """Place every threshold anew, given all the other conditions."""
    slack = _SLACK * math.sqrt(fit.mistakes())
    for i in range(len(fit.rules)):
        free, rule = fit.without(i)[0], list(fit.rules[i])
        for k, cut in enumerate(rule):
            rule[k] = _placed(fit.grid, cut, fit.grid.inside(rule[:k] + rule[k + 1 :], free), slack)
        fit.rules[i] = tuple(rule)


def _placed(grid: Grid, cut: Cut, rows: Booleans, slack: float) -> Cut:
    feature, side = grid.features[cut.feature], cut.side
    if not isinstance(feature, Numeric) or not isinstance(side, Span) or side.low > side.high:
        return cut
    column, below = grid.codes[:, cut.feature], side.high < feature.count - 1
    listed = np.flatnonzero(rows & (column != MISSING))
    values, place = np.unique(column[listed], return_inverse=True)
    if len(values) < 2 or not (below or side.low):
        return cut
    gain = np.bincount(place, np.where((listed < grid.positives) == below, 1, -1)).cumsum()[:-1]
    best, worse = gain.argmax(), np.flatnonzero(gain < gain.max() - slack)
    first, last = (
        worse[worse < best].max(initial=-1) + 1,
        worse[worse > best].min(initial=len(gain)),
    )
    end = _roundest(feature, int(values[first]), int(values[last]), inclusive=below)
    return cut._replace(side=side._replace(high=end) if below else side._replace(low=end + 1))


def _roundest(feature: Numeric, low: int, high: int, *, inclusive: bool) -> int:
    """Return a code from ``low`` to below ``high`` that is a round number, or the last before one.

    ``inclusive`` prefers the first kind.
    """
    middle = feature.value(low) / 2 + feature.value(high) / 2
    for number in (0.0, *(float(f"{middle:.{k}e}") for k in range(_MOST_DIGITS))):
        for end in (feature.at_most(number), feature.at_least(number) - 1)[
            :: 1 if inclusive else -1
        ]:
            if low <= end < high:
                return end
    return low

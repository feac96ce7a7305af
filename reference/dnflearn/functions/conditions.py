"""Conditions on one feature, in the user's values: to and from a box's side, and as text."""

from __future__ import annotations

import json
import math
import re
import reprlib
from collections.abc import Hashable
from dataclasses import dataclass
from numbers import Real
from typing import Any, TypeAlias

from dnflearn.base.errors import ParameterError
from dnflearn.functions.function import quoted
from dnflearn.inputs.box import NO_NUMBER, Side, Span
from dnflearn.inputs.categories import OTHER, Category, is_missing
from dnflearn.inputs.features import Feature
from dnflearn.inputs.numbers import Numeric

PLAIN_VALUE = r"[^\W\d]\w*"
"""The strings that a rule gives without quotes, its keywords aside."""

_KEYWORDS = frozenset({"true", "false", "missing", "null"})
_MOST_LISTED = 3  # A longer list of categories is shown by those that it lacks, if they are fewer.


@dataclass(frozen=True)
class Interval:
    """The condition that a number lies from ``low`` to ``high``, ends included.

    Parameters
    ----------
    low, high : float
        The ends. With ``low`` above ``high``, no number meets the condition.
    missing : bool
        Whether a missing value meets it.

    Examples
    --------
    >>> 5000 in Interval(high=5000), None in Interval(high=5000)
    (True, False)
    """

    low: float = -math.inf
    high: float = math.inf
    missing: bool = False

    def __contains__(self, value: Any) -> bool:
        return self.missing if is_missing(value) else bool(self.low <= value <= self.high)


Condition: TypeAlias = bool | frozenset[Hashable] | Interval
"""A flag's value, a set of categories (in which None is a missing value), or an `Interval`."""


def to_condition(feature: Feature, side: Side) -> Condition:
    """Return a side in the feature's values."""
    if isinstance(side, Span):
        assert isinstance(feature, Numeric)
        if side.low > side.high:
            return Interval(math.inf, -math.inf, side.missing)
        low = feature.value(side.low) if side.low else -math.inf
        high = feature.value(side.high) if side.high < feature.count - 1 else math.inf
        return Interval(low, high, side.missing)
    assert isinstance(feature, Category)
    values = frozenset(feature.values[code] for code in side)
    return True in values if feature.is_flag and len(values) == 1 else values


def to_side(feature: Feature, condition: Any) -> Side:
    """Return the side of a condition, which may also be a list, one value or ``(low, high)``."""
    if isinstance(feature, Category):
        many = isinstance(condition, set | frozenset | list)
        return frozenset(map(feature.code, condition if many else [condition]))
    if not isinstance(condition, Interval):
        pair = isinstance(condition, tuple) and len(condition) == 2
        condition = Interval(*condition) if pair else Interval(condition, condition)
    if not all(isinstance(e, Real) and not is_missing(e) for e in (condition.low, condition.high)):
        raise ParameterError(
            f"the feature {feature.name!r} is a number, so give it an Interval or (low, high), "
            f"not the ends {reprlib.repr(condition.low)} and {reprlib.repr(condition.high)}"
        )
    span = Span(feature.at_least(condition.low), feature.at_most(condition.high))
    span = span if span.low <= span.high else NO_NUMBER
    return span._replace(missing=bool(condition.missing) and feature.missing)


def digits(value: float) -> int:
    """Return how many significant digits a number is written with.

    >>> digits(5000), digits(0.125), digits(0)
    (1, 3, 0)
    """
    return len(repr(value).partition("e")[0].replace(".", "").strip("-0"))


def bounds(feature: Numeric, span: Span) -> list[tuple[str, float]]:
    """Return the comparisons that a span's numbers must meet, each with the roundest threshold."""
    if span.low == span.high:
        return [("==", feature.value(span.low))]
    options = []
    if span.low:
        options.append([(">=", feature.value(span.low)), (">", feature.value(span.low - 1))])
    if span.high < feature.count - 1:
        options.append([("<=", feature.value(span.high)), ("<", feature.value(span.high + 1))])
    return [min(pair, key=lambda option: digits(option[1])) for pair in options]


def side_text(feature: Feature, side: Side) -> str:
    """Return a condition as `parse_formula` reads it."""
    if isinstance(side, Span):
        assert isinstance(feature, Numeric)
        return _span_text(feature, side)
    assert isinstance(feature, Category)
    name, others = quoted(feature.name), set(range(feature.count)) - side
    if feature.is_flag and len(side) == 1:
        return name if feature.values[min(side)] else f"~{name}"
    negated = len(side) > _MOST_LISTED and len(others) < len(side)
    if OTHER in feature.values:
        negated = feature.code(OTHER) in side
    listed = [value_text(feature.values[code]) for code in sorted(others if negated else side)]
    if listed == ["missing"]:
        return f"{name} is {'not ' * negated}missing"
    if len(listed) == 1:
        return f"{name} {'!=' if negated else '=='} {listed[0]}"
    return f"{name} {'not ' * negated}in {{{', '.join(listed)}}}"


def _span_text(feature: Numeric, span: Span) -> str:
    name = quoted(feature.name)
    if span.low > span.high:
        return f"{name} is missing" if span.missing else "false"
    match bounds(feature, span):
        case [(sign, value)]:
            text = f"{name} {sign} {value!r}"
        case [(above, low), (below, high)]:
            text = f"{low!r} {above.replace('>', '<')} {name} {below} {high!r}"
        case _:
            text = f"{name} is not missing"
    return f"({text} | {name} is missing)" if span.missing else text


def value_text(value: Hashable) -> str:
    """Return a category as a rule spells it: as in JSON, but a plain word needs no quotes."""
    if isinstance(value, str) and re.fullmatch(PLAIN_VALUE, value) and value not in _KEYWORDS:
        return value
    if value is None:
        return "missing"
    return json.dumps(value, ensure_ascii=not str(value).isprintable())

"""The grammar of a condition on a feature, such as ``role in {admin, owner}`` or ``0 < x <= 5``."""

from __future__ import annotations

import json
import math
import re
from collections.abc import Hashable, Iterator
from dataclasses import replace
from typing import NamedTuple

from dnflearn.base.errors import ParameterError
from dnflearn.formats.expression import tokenize
from dnflearn.functions.conditions import PLAIN_VALUE, Interval
from dnflearn.functions.function import PLAIN_NAME
from dnflearn.inputs.categories import hashable

_NAME = rf'(?>"(?:[^"]|"")+"|{PLAIN_NAME})'
_NUMBER = r"(?>-?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?)"
_STRING = r'"(?:[^"\\]|\\.)*+"'
_VALUE = rf'(?>{_STRING}|{_NUMBER}|{PLAIN_VALUE}|\[(?:{_STRING}|[^"&|{{}}])*\])'
_CONDITION = re.compile(
    rf"""(?P<bracket>\(\s*)?
    (?:(?P<low>{_NUMBER})\s*(?P<above><=?)\s*)?(?P<name>{_NAME})\s*
    (?: (?P<sign>[<>]=?)\s*(?P<end>{_NUMBER})
      | (?P<equal>[=!]=)\s*(?P<value>{_VALUE})
      | \b(?P<lacks>not\s+)?in\s*\{{(?P<values>(?:{_STRING}|[^"{{}}])*+)\}}
      | \bis\s+(?P<present>not\s+)?missing\b
    )(?(bracket)\s*\|\s*(?P=name)\s+is\s+missing\s*\))
    | \#.* | {_NAME}""",
    re.VERBOSE,
)
_WORDS = {"true": True, "false": False, "missing": None, "null": None}


class Comparison(NamedTuple):
    """A feature's value is in an interval or a set; or, if ``negated``, it is not.

    A ``bare`` one is just the feature's name.
    """

    name: str
    allowed: Interval | tuple[Hashable, ...]
    negated: bool = False
    bare: bool = False


def has_comparison(text: str) -> bool:
    """Say whether a formula has a condition, outside its comments and quoted names."""
    return bool(re.search(r"[<>{]|[=!]=|missing", text)) and any(
        match["name"] for match in _CONDITION.finditer(text)
    )


def pieces(line: str) -> Iterator[str | Comparison]:
    """Cut a line into its conditions and the text between them."""
    start = 0
    for match in _CONDITION.finditer(line):
        if match["name"]:
            yield line[start : match.start()]
            yield _with_missing(_comparison(match)) if match["bracket"] else _comparison(match)
            start = match.end()
    yield line[start:]


def _comparison(match: re.Match[str]) -> Comparison:
    name = tokenize(match["name"], 0)[0].text
    if match["low"] and not (match["sign"] or "").startswith("<"):
        raise ParameterError(f"{match[0][:40]!r} is not an interval; write one as 1 <= x < 5")
    if match["sign"]:
        interval = _limited(Interval(), match["sign"], match["end"])
        if match["low"]:
            interval = _limited(interval, match["above"].replace("<", ">"), match["low"])
        return Comparison(name, interval)
    if match["equal"]:
        return Comparison(name, _values(match["value"]), match["equal"] == "!=")
    if match["values"] is not None:
        return Comparison(name, _values(match["values"]), bool(match["lacks"]))
    return Comparison(name, (None,), bool(match["present"]))


def _with_missing(comparison: Comparison) -> Comparison:
    name, allowed, negated, _ = comparison
    if isinstance(allowed, Interval):
        return Comparison(name, replace(allowed, missing=True))
    present = tuple(value for value in allowed if value is not None)
    return Comparison(name, present if negated else (*present, None), negated)


def _limited(interval: Interval, sign: str, number: str) -> Interval:
    end, inwards = float(number), math.inf if sign[0] == ">" else -math.inf
    end = end if "=" in sign else math.nextafter(end, inwards)
    return replace(interval, low=end) if sign[0] == ">" else replace(interval, high=end)


def _values(text: str) -> tuple[Hashable, ...]:
    """Read values as JSON, once each plain word has been put in quotes."""

    def spelled(match: re.Match[str]) -> str:
        return json.dumps(_WORDS.get(match[0], match[0])) if match["word"] else match[0]

    quoted = re.sub(rf"{_STRING}|{_NUMBER}|(?P<word>{PLAIN_VALUE})", spelled, text)
    try:
        return tuple(map(hashable, json.loads(f"[{quoted}]")))
    except (ValueError, RecursionError):
        raise ParameterError(
            f"{text[:40]!r} is not a list of values; put commas between them, and put any "
            "that is not a plain word or a number in double quotes"
        ) from None

"""Reads a typed formula whose parts are conditions on features."""

from __future__ import annotations

import math
from collections.abc import Hashable, Iterable
from itertools import product

from dnflearn.base.errors import FormatError, ParameterError
from dnflearn.formats.comparisons import Comparison, pieces
from dnflearn.formats.expression import Token, expand, parse, tokenize
from dnflearn.formats.files import FilePath, fault, located
from dnflearn.functions.conditions import Interval, to_side
from dnflearn.functions.covers import Work
from dnflearn.functions.rules import Rules
from dnflearn.functions.term import Term
from dnflearn.inputs.box import Box, Side, common, complement, is_empty
from dnflearn.inputs.categories import OTHER, Category
from dnflearn.inputs.features import Feature, Features

_FLAG = (True,)
_FORMS = 'write conditions as in: mfa & 0 < load <= 5 | role == admin | role in {a, "b c"}'


def parse_rules(text: str, features: Features | None, source: FilePath = "<formula>") -> Rules:
    """Read rules. Without features, they are those that the text names, with any other values."""
    found: dict[str, Comparison] = {}
    tokens = [
        t for i, line in enumerate(text.split("\n"), 1) for t in _tokens(line, i, found, source)
    ]
    if not tokens:
        raise fault(source, None, "there is no formula; type one such as mfa & amount <= 5")
    try:
        tree = parse(tokens, source)
    except FormatError as error:
        raise FormatError(f"{error}; {_FORMS}") from None
    with located(source):
        comparisons, work = list(found.values()), Work()
        space = features or _implied(comparisons)
        terms = expand(tree, True, {key: i for i, key in enumerate(found)}, work)
        boxes = [box for term in terms for box in _boxes(term, comparisons, space, work)]
        return Rules.from_boxes(space, boxes)


def _tokens(line: str, number: int, found: dict[str, Comparison], source: FilePath) -> list[Token]:
    """Cut a line into tokens. A whole condition is one name, under which it is kept."""

    def named(comparison: Comparison) -> Token:
        key = f"{comparison.name}\0{comparison[1:]}"
        found[key] = comparison
        return Token("name", key, number)

    tokens = []
    with located(source, number):
        for piece in pieces(line):
            if isinstance(piece, Comparison):
                tokens.append(named(piece))
                continue
            for token in tokenize(piece, number):
                is_flag = token.kind == "name"
                tokens.append(named(Comparison(token.text, _FLAG, bare=True)) if is_flag else token)
    return tokens


def _implied(comparisons: Iterable[Comparison]) -> Features:
    """Return features that accept any value on which the conditions can be decided."""
    uses: dict[str, list[Comparison]] = {}
    for comparison in comparisons:
        uses.setdefault(comparison.name, []).append(comparison)
    spec = {name: _implied_values(found) for name, found in uses.items()}
    return Features(spec, [name for name in spec if spec[name] is not bool], other_columns=True)


def _implied_values(uses: list[Comparison]) -> object:
    if all(use.bare for use in uses):
        return bool
    values: dict[Hashable, None] = {}
    for use in uses:
        if isinstance(use.allowed, Interval):
            return float
        values |= dict.fromkeys(use.allowed)
    return list(values | {OTHER: None})


def _sides(feature: Feature, comparison: Comparison, holds: bool) -> list[Side]:
    """Return sides that together are where a condition holds, or where it fails."""
    allowed = comparison.allowed
    if isinstance(feature, Category):
        if isinstance(allowed, Interval):
            raise ParameterError(f"{feature.name!r} is not a number; list its values in braces")
        if comparison.bare and True not in feature.values:
            raise ParameterError(f"{feature.name!r} is not a flag; compare it with a value")
        sides = [to_side(feature, [v for v in allowed if v is not None or feature.missing])]
    elif comparison.bare:
        raise ParameterError(f"{feature.name!r} is a number; compare it, as in x <= 5")
    elif isinstance(allowed, Interval):
        sides = [to_side(feature, allowed)]
    else:
        present = [Interval(v, v, None in allowed) for v in allowed if v is not None]  # type: ignore[arg-type]
        alone = Interval(math.inf, -math.inf, None in allowed)
        sides = [to_side(feature, interval) for interval in present or [alone]]
    return sides if holds != comparison.negated else complement(feature, sides)


def _boxes(term: Term, comparisons: list[Comparison], space: Features, work: Work) -> list[Box]:
    """Return the boxes of an AND of conditions: several, if it cuts a number's range in two."""
    options: dict[int, list[Side]] = {}
    for i, holds in term.items():
        sides = _sides(space[comparisons[i].name], comparisons[i], bool(holds))
        if (j := space.index[comparisons[i].name]) in options:
            work.spend(len(sides) * len(options[j]))
            sides = [common(a, b) for a, b in product(options[j], sides)]
        options[j] = [side for side in sides if not is_empty(side)]
    work.spend(len(options) * math.prod(map(len, options.values())))
    return [dict(zip(options, sides, strict=True)) for sides in product(*options.values())]

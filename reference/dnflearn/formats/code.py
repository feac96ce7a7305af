"""Rules as code: a Python function, or a condition in SQL."""

from __future__ import annotations

import keyword
import reprlib
from collections.abc import Hashable

from dnflearn.base.errors import ParameterError
from dnflearn.formats.writable import Formulas, as_circuit, as_dnf_circuit
from dnflearn.functions.conditions import bounds
from dnflearn.functions.rules import Rules
from dnflearn.inputs.box import Side, Span
from dnflearn.inputs.categories import OTHER, Category
from dnflearn.inputs.features import Feature, Features
from dnflearn.inputs.numbers import Numeric

_LONGEST_CHAIN = 64  # Longer ones are bracketed in groups: SQLite refuses a depth over 1,000.

_MISSING = """\
    def missing(value):  # None, NaN, or the NA of pandas.
        return value is None or type(value).__name__ == "NAType" or value != value

"""


def to_python(rules: Formulas, name: str = "rule") -> str:
    """Return the source of a Python function of one row, which needs no import.

    Parameters
    ----------
    rules : Rules, DNF or a result that holds one
        The function reads ``row[name]``, or ``row[i]`` for bits that have no names.
    name : str
        What to call the function.

    Returns
    -------
    str
        Its definition. None and NaN are missing values.

    Raises
    ------
    ParameterError
        If there are several outputs, or ``name`` is not a name in Python.

    Examples
    --------
    >>> from dnflearn import parse_formula
    >>> print(to_python(parse_formula("a & ~b | c")))
    def rule(row):
        return bool(
            (row['a'] == 1 and row['b'] == 0)
            or (row['c'] == 1)
        )
    """
    if not isinstance(name, str) or not name.isidentifier() or keyword.iskeyword(name):
        raise ParameterError(f"name is {reprlib.repr(name)}; give a Python name such as 'rule'")
    known, named = _as_rules(rules)
    terms = [
        " and ".join(
            _python(f"row[{known.name(j) if named else j!r}]", known.features[j], side)
            for j, side in box.items()
        )
        for box in known.boxes
    ]
    helper = _MISSING * any(known.features[j].missing for j in known.mentioned())
    body = "\n        or ".join(f"({term or True})" for term in terms) or "False"
    return f"def {name}(row):\n{helper}    return bool(\n        {body}\n    )"


def to_sql(rules: Formulas) -> str:
    """Return a condition in standard SQL, with a column for each feature or variable.

    Parameters
    ----------
    rules : Rules, DNF or a result that holds one
        Flags are compared with TRUE and FALSE, and bits with 1 and 0.

    Returns
    -------
    str
        The condition. NULL is a missing value. Where the features allow one, the condition is
        still true or false and never NULL, so it can be negated.

    Raises
    ------
    ParameterError
        If there are several outputs, or a category that SQL cannot spell.

    Examples
    --------
    >>> from dnflearn import parse_formula
    >>> print(to_sql(parse_formula("a & ~b | c")))
    (("a" = 1 AND "b" = 0)
     OR ("c" = 1))
    """
    known, _ = _as_rules(rules)
    terms = [
        _chain([_sql(known.features[j], side) for j, side in box.items()] or ["1 = 1"], " AND ")
        for box in known.boxes
    ]
    return _chain(terms or ["1 = 0"], "\n OR ")


def _as_rules(item: Formulas) -> tuple[Rules, bool]:
    """Return one output as rules, and whether its inputs have names."""
    first, *others = as_circuit(item)
    if others:
        raise ParameterError("there are several outputs; export each one, such as result[0]")
    if isinstance(first, Rules):
        return first, True
    dnf = as_dnf_circuit(item)[0]
    bits = Features({dnf.name(i): [0, 1] for i in range(dnf.n)})
    boxes = ({i: frozenset([value]) for i, value in term.items()} for term in dnf.terms)
    return Rules.from_boxes(bits, boxes), dnf.names is not None


def _tests(feature: Feature, side: Side) -> tuple[list[tuple[str, object]], bool]:
    """Return what a value that is present must pass, and whether a missing one is allowed."""
    if isinstance(side, Span):
        assert isinstance(feature, Numeric)
        return [("in", ())] if side.low > side.high else [*bounds(feature, side)], side.missing
    assert isinstance(feature, Category)
    allowed = {feature.values[code] for code in side}
    negated = OTHER in allowed
    listed = tuple(v for v in feature.values if v is not None and (v in allowed) != negated)
    if len(listed) == 1:
        return [("!=" if negated else "==", listed[0])], None in allowed
    return [] if negated and not listed else [("not " * negated + "in", listed)], None in allowed


def _python(value: str, feature: Feature, side: Side) -> str:
    tests, missing = _tests(feature, side)
    parts = [f"{value} {sign} {operand!r}" for sign, operand in tests]
    if missing:
        return f"(missing({value}) or {' and '.join(parts) or True})"
    return " and ".join([f"not missing({value})"] * feature.missing + parts)


def _sql(feature: Feature, side: Side) -> str:
    column = '"' + feature.name.replace('"', '""') + '"'
    tests, missing = _tests(feature, side)
    parts = [_comparison(column, sign, operand) for sign, operand in tests]
    if missing:
        return f"({column} IS NULL OR {' AND '.join(parts) or '1 = 1'})"
    return " AND ".join([f"{column} IS NOT NULL"] * feature.missing + parts)


def _comparison(column: str, sign: str, operand: object) -> str:
    if not sign.endswith("in"):
        return f"{column} { {'==': '=', '!=': '<>'}.get(sign, sign) } {_literal(operand)}"
    assert isinstance(operand, tuple)
    return f"{column} {sign.upper()} ({', '.join(map(_literal, operand))})" if operand else "1 = 0"


def _literal(value: Hashable) -> str:
    if isinstance(value, str) and "\0" not in value:
        return "'" + value.replace("'", "''") + "'"
    if isinstance(value, int | float):
        return repr(value).upper()
    raise ParameterError(f"SQL cannot spell the category {reprlib.repr(value)}; use to_python")


def _chain(parts: list[str], joint: str) -> str:
    if len(parts) > _LONGEST_CHAIN:
        starts = range(0, len(parts), _LONGEST_CHAIN)
        return _chain([_chain(parts[i : i + _LONGEST_CHAIN], joint) for i in starts], joint)
    return f"({joint.join(parts)})"

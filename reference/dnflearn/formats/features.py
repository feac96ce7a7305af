"""Features in a TOML file, and rows of their values in a CSV file."""

from __future__ import annotations

import tomllib
from collections.abc import Container, Hashable, Iterator, Mapping
from contextlib import suppress
from functools import cache, partial
from itertools import chain, zip_longest
from typing import Any

import numpy as np

from dnflearn.base.errors import ParameterError
from dnflearn.formats import sheet
from dnflearn.formats.files import FilePath, fault, located, read_text
from dnflearn.inputs.categories import OTHER, Category
from dnflearn.inputs.features import Feature, Features

_FORMS = '"flag", a list of values, or { min = 0, max = 10 }'
_KEYS = {"min", "max", "step", "values", "missing"}
_NO_VALUE = frozenset({"", "?", "na", "n/a", "nan", "null"})


def read_features(path: FilePath) -> Features:
    """Read features from a TOML file with a line for each.

    Parameters
    ----------
    path : str or path
        A feature is ``"flag"``, a list of categories, or ``{ min = 0, max = 10 }``, ends included.
        That means integers, perhaps with a ``step``, unless an end has a decimal point. A table
        may say ``missing = true``, and then gives any categories as ``values``.

    Returns
    -------
    Features

    Raises
    ------
    FormatError
        If the file is not TOML, or a feature has another form.

    Examples
    --------
    >>> import pathlib, tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     path = pathlib.Path(folder, "features.toml")
    ...     _ = path.write_text('mfa = "flag"\\namount = { min = 1, max = 50 }')
    ...     read_features(path).size
    100
    """
    try:
        table = tomllib.loads(read_text(path))
    except tomllib.TOMLDecodeError as error:
        raise fault(path, None, f"this is not TOML: {error}") from None
    if list(table) == ["features"] and isinstance(inner := table["features"], dict):
        table = table if inner.keys() <= _KEYS else inner  # A heading above the list.
    with located(path):
        if not table:
            raise ParameterError(f"no feature is listed; give each a line, as name = {_FORMS}")
        spec = {name: _values(name, form) for name, form in table.items()}
        optional = [
            n for n, form in table.items() if isinstance(form, dict) and form.get("missing")
        ]
        return Features(spec, optional)


def _values(name: str, form: Any) -> object:
    if form in ("flag", "bool"):
        return bool
    if isinstance(form, list):
        return form
    if isinstance(form, dict) and (stray := form.keys() - _KEYS):
        raise ParameterError(
            f"the feature {name!r} has the key {min(stray)!r}, which is none of "
            f"{', '.join(sorted(_KEYS))}; if that is part of a name, put the name in quotes"
        )
    if isinstance(form, dict) and isinstance(form.get("missing", False), bool):
        keys, ends = form.keys() - {"missing"}, (form.get("min"), form.get("max"))
        if keys == {"values"} and isinstance(form["values"], list):
            return form["values"]
        numeric = all(type(end) in (int, float) for end in ends)
        if numeric and form["min"] > form["max"]:
            raise ParameterError(f"the feature {name!r} has its min above its max")
        whole = all(type(form[key]) is int for key in keys)
        if keys - {"step"} == {"min", "max"} and whole and form.get("step", 1) > 0:
            return range(form["min"], form["max"] + 1, form.get("step", 1))
        if keys == {"min", "max"} and numeric:
            return float(form["min"]), float(form["max"])
    raise ParameterError(f"the feature {name!r} is {form!r}; give {_FORMS}")


def parse_rows(
    text: str, source: FilePath, features: Features, read: Container[int] | None = None
) -> dict[str, list[Any]]:
    """Read CSV whose header names the features, as a column for each. Others are passed over.

    ``read`` is as in `Features.encode`: a column that need not be valid is left as text.
    """
    rows = iter(sheet.rows(text, source))
    folded = {name.casefold() for name in features.names}
    head = next((row for row in rows if folded & set(map(str.casefold, row.cells))), None)
    if head is None:
        raise fault(source, None, f"no header names the features, such as {features.names[0]!r}")
    with located(source, head.line):
        places = [_place(name, head.cells, features) for name in features.names]
    body = list(rows)
    for row in body:
        if row.length < len(head.cells) or len(row.cells) > head.length:
            cause = f"the row has {row.length} cells under {head.length} names"
            raise fault(source, row.line, cause)
    cells = list(zip_longest(head.cells, *(row.cells for row in body), fillvalue=""))
    columns: list[list[Any]] = [list(cells[place][1:]) for place in places]
    numeric = (c for c, f in zip(columns, features, strict=True) if not isinstance(f, Category))
    points = sheet.decimal_points(chain.from_iterable(numeric))
    for j in features.checked(read):
        columns[j] = _column(features[j], columns[j], points, source, body)
    return dict(zip(features.names, columns, strict=True))


def _column(
    feature: Feature,
    cells: list[str],
    points: Mapping[str, str],
    source: FilePath,
    rows: list[sheet.Row],
) -> list[Hashable]:
    """Return a column's values. They are checked at once, and singly only to find a bad one."""
    values = {cell: _reading(feature, cell, points) for cell in set(cells)}
    try:
        feature.encode(np.array(list(values.values()), object))
    except ParameterError:
        check = cache(partial(value_of, feature, points=points))
        for cell, row in zip(cells, rows, strict=True):
            with located(source, row.line):
                check(cell)
    return list(map(values.__getitem__, cells))


def _place(name: str, header: list[str], features: Features) -> int:
    """Return the column of a feature's name, or else of that name in another case."""
    places = [j for j, cell in enumerate(header) if cell == name] or [
        j
        for j, cell in enumerate(header)
        if cell.casefold() == name.casefold() and cell not in features.index
    ]
    if len(places) != 1:
        raise ParameterError(
            f"the header has {len(places) or 'no'} columns named {name!r}; name each feature once"
        )
    return places[0]


def value_of(feature: Feature, cell: str, points: Mapping[str, str]) -> Hashable:
    """Return the value that a cell spells, or raise `ParameterError`. ``points`` mend commas."""
    value = _reading(feature, cell, points)
    feature.encode(np.array([value], object))
    return value


def _reading(feature: Feature, cell: str, points: Mapping[str, str]) -> Hashable:
    """Return the first reading of a cell that suits the feature, or else its text."""
    absent = cell.lower() in _NO_VALUE
    numbers = iter(()) if absent else _numbers(points.get(cell, cell))
    if not isinstance(feature, Category):
        return None if absent else next(numbers, cell)
    readings: list[Hashable] = [cell, *numbers]
    with suppress(ParameterError):
        readings += [bool(sheet.bit(cell))] * feature.has_true
    listed = (value for value in readings + [None] * absent if value in feature)
    return next(listed, cell or None if OTHER in feature else cell)


def _numbers(text: str) -> Iterator[float]:
    for kind in (float,) if "." in text else (int, float):
        with suppress(ValueError):
            yield kind(text)

"""Labelled rows in a CSV file."""

from __future__ import annotations

import math
import re
from collections import Counter
from itertools import chain, zip_longest
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dnflearn.base import validation
from dnflearn.base.errors import ParameterError
from dnflearn.formats import sheet
from dnflearn.formats.files import FilePath, fault, located, read_text
from dnflearn.inputs.rows import require_known
from dnflearn.inputs.table import absent
from dnflearn.oracle.dataset import Dataset

_NO_NUMBER = frozenset({"", "?", "na", "n/a", "nan", "null"})  # In a column of text, only "" is.
_FEWEST_ROWS = 8  # Fewer are far likelier to be a table with titles or slips than a sample.
_LISTED = 0.85  # As many random rows as there are points hit only 63% of them.
_NUMBER_LIKE = re.compile(r"[-+\u2212(]?[$€£]?[0-9.][0-9.,\s]*[%€)]?")
_MOST_CODES = 10  # So few numbers among words are categories, such as 1, 2, 3 and "more".
_FLAGS = {"false": False, "true": True, "": None}


def read_dataset(path: FilePath, target: str | None = None, positive: str | None = None) -> Dataset:
    """Read a CSV file with a row for each example.

    A column holds numbers, ``true`` and ``false``, or else categories. An empty cell is a missing
    value, as are ``NA``, ``NaN``, ``null`` and ``?`` among numbers.

    Parameters
    ----------
    path : str or path
        The first row below any title names the columns, unless it holds only numbers. A first
        column without a name is taken for an index, and left out, as is any with neither name nor
        values.
    target : str, optional
        The column of labels. The default is the last.
    positive : str, optional
        The class that rules should describe, as the file spells it.

    Returns
    -------
    Dataset

    Raises
    ------
    FormatError
        If a row has the wrong number of cells or no label, or there is no such column.

    Examples
    --------
    >>> import pathlib, tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     path = pathlib.Path(folder, "rows.csv")
    ...     _ = path.write_text("age,role,allowed\\n31,admin,yes\\n,guest,no\\n")
    ...     read_dataset(path)
    <Dataset of 2 rows and 2 columns>
    """
    header, rows = _header_and_rows(path)
    padded = (row.cells + [""] * (row.length - len(row.cells)) for row in rows)
    cells = np.fromiter(chain.from_iterable(padded), object).reshape(len(rows), -1)
    names = header or [f"x{j}" for j in range(cells.shape[1])]
    kept = [j for j, name in enumerate(names) if name or (j and cells[:, j].any())]
    names, cells = [names[j] for j in kept], cells[:, kept]
    if "" in names:
        raise fault(
            path, None, "a column has no name; the first row must name each, and be no title"
        )
    with located(path):
        validation.variable_names(names, len(names))
        require_known([target or names[-1]], names)
    points = sheet.decimal_points(cells.flat)
    columns = {n: _column(c.tolist(), points) for n, c in zip(names, cells.T, strict=True)}
    for name, column in columns.items():
        _require_no_slip(name, column, rows, path)
    with located(path):
        y = columns.pop(target or names[-1])
    if (blank := absent(y)).any():
        raise fault(path, rows[int(blank.argmax())].line, "the row has no label")
    chosen = positive if positive is None or y.dtype.kind == "O" else _typed([positive]).item()
    with located(path):
        X = columns if header or not columns else np.array(list(columns.values()), object).T
        return Dataset(X, y, positive=chosen)


def holds_sample(path: FilePath) -> bool:
    """Say whether a file that is no valid truth table is labelled rows, and not a damaged table.

    It is a table if its cells are mostly bits, and it either has don't-cares or lists nearly each
    point of its first columns once.
    """
    body = [row.cells for row in sheet.rows(read_text(path), path) if row.cells][1:]
    if len(body) < _FEWEST_ROWS:
        return False
    columns = list(zip_longest(*body, fillvalue=""))
    if set(columns[0]) == set(map(str, range(len(body)))):
        del columns[0]  # An index.
    counts = [Counter(column) for column in columns]
    if any(2 * sum(c[v] for v in c if not _is_symbol(v)) > len(body) for c in counts):
        return True
    inputs = round(math.log2(len(body)))
    points = len(set(zip(*columns[:inputs], strict=True)))
    listing = points >= _LISTED * max(len(body), 1 << inputs)
    return not listing and not any(c["x"] or c["X"] or c["-"] or c["*"] for c in counts)


def _is_symbol(cell: str) -> bool:
    try:
        sheet.symbol(cell.lstrip("+-") or "-")
    except ParameterError:
        return False
    return True


def _header_and_rows(path: FilePath) -> tuple[list[str] | None, list[sheet.Row]]:
    rows = [row for row in sheet.rows(read_text(path), path) if row.cells]
    # Lines of one cell are titles, or Excel's "sep=;", if the names follow them.
    start = next((i for i, row in enumerate(rows) if len(row.cells) > 1), 0)
    if rows and all(_typed([cell]).dtype.kind == "O" for cell in rows[start].cells if cell):
        del rows[:start]
    if len(rows) < 2 or rows[0].length < 2:
        raise fault(path, None, "give a header and rows, with a column of labels and some others")
    for row in rows:
        if row.length != rows[0].length:
            cause = f"the row has {row.length} cells, and line {rows[0].line} has {rows[0].length}"
            raise fault(path, row.line, cause)
    first = rows[0].cells + [""] * (rows[0].length - len(rows[0].cells))
    named = sheet.is_numbered(first) or _typed(first).dtype.kind == "O"
    return (first, rows[1:]) if named else (None, rows)


def _require_no_slip(
    name: str, column: NDArray[Any], rows: list[sheet.Row], path: FilePath
) -> None:
    """Refuse a column of text that is mostly many numbers, which would pass for categories."""
    if column.dtype.kind != "O":
        return
    texts = {cell for cell in set(column.tolist()) if isinstance(cell, str)}
    numbers = sum(_NUMBER_LIKE.fullmatch(text) is not None for text in texts)
    if numbers > max(_MOST_CODES, len(texts) - numbers):
        i = next(i for i, cell in enumerate(column) if cell and _typed([cell]).dtype.kind in "Ob")
        cause = f"the column {name!r} holds numbers, but {column[i][:30]!r} is not one"
        raise fault(path, rows[i].line, f"{cause}; write it like 1234.5, or leave the cell empty")


def _column(cells: list[str], points: dict[str, str]) -> NDArray[Any]:
    """Return a column's values. Text keeps its commas, and so do a few codes such as 1,2."""
    if points and len(set(cells)) > _MOST_CODES and not points.keys().isdisjoint(cells):
        numbers = _typed([points.get(cell, cell) for cell in cells])
        if numbers.dtype.kind == "f":
            return numbers
    return _typed(cells)


def _typed(cells: list[str]) -> NDArray[Any]:
    """Return a column as flags, integers or floats if every cell allows it, and else as text."""
    if 4 * len(distinct := set(cells)) < len(cells):  # Most columns repeat a few values.
        places = {cell: i for i, cell in enumerate(distinct)}
        return _typed(list(places))[np.fromiter(map(places.__getitem__, cells), np.intp)]
    lower = [cell.lower() for cell in cells]
    if any(cells) and all(cell in _FLAGS for cell in lower):
        return np.array([_FLAGS[cell] for cell in lower])
    try:
        numbers = np.array(["nan" if cell in _NO_NUMBER else cell for cell in lower], np.float64)
    except ValueError:
        return np.array([cell or None for cell in cells], object)
    whole = (np.abs(numbers) < 1 << 53).all() and not any("." in c or "e" in c for c in lower)
    return numbers.astype(np.int64) if whole else numbers

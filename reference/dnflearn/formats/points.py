"""Lists of points. Every row gives a point or an error, so that answers stay in step with rows."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import chain, islice

import numpy as np

from dnflearn.base.columns import column_order
from dnflearn.base.errors import ParameterError
from dnflearn.base.types import Bits
from dnflearn.formats import sheet
from dnflearn.formats.files import FilePath, fault, located
from dnflearn.formats.sheet import Row
from dnflearn.functions.function import Variables


def parse_points(text: str, source: FilePath, over: Variables, header: bool | None = None) -> Bits:
    """Read points, as lines of bits or as CSV, where a header says which column is which.

    ``header`` says whether the first row is one. By default that is judged from its cells.

    >>> parse_points("id,X1,X0\\nfirst,0,1", "<text>", Variables(2)).tolist()
    [[1, 0]]
    """
    lines = list(filter(None, map(str.strip, text.split("\n"))))
    bits = np.frombuffer("".join(lines).encode(), np.uint8) - np.uint8(ord("0"))
    if not lines or (set(map(len, lines)) == {over.n} and bits.max() <= 1 and not header):
        return bits.reshape(-1, over.n)
    if len(lines[-1]) > 1 and not lines[-1].strip("01"):  # Lines of bits with a title or a slip.
        text = re.sub(r"(?m)^[ \t]*([01]+)[ \t]*$", lambda line: ", ".join(line[1]), text)
    elif header is None and over.n == 2 and re.fullmatch("0[,;\t]1", lines[0]):
        line = text.count("\n", 0, text.index(lines[0])) + 1
        raise fault(source, line, "this may be a point or a header; give --no-header or --header")
    rows = sheet.rows(text, source)
    top = list(islice(rows, sheet.HEADING_ROWS + 1))
    head = _header(top, source, over, header)
    data = top[top.index(head) + 1 :] if head else _without_titles(top, source, header)
    width, columns = _columns(head, source, over)
    points, rest = bytearray(), sheet.plain_rest(text, top[-1].line, width) if top else None
    for row in chain(data, rows if rest is None else ()):
        points += _point(row, width, columns, source)
    if rest is not None:
        points += rest[:, list(columns)].tobytes()
    return np.frombuffer(points, np.uint8).reshape(-1, over.n)


def _header(top: list[Row], source: FilePath, over: Variables, given: bool | None) -> Row | None:
    filled = [row for row in top if row.cells]
    if given is not None:
        return filled[0] if given and filled else None
    names = {over.name(i).casefold() for i in range(over.n)}
    for row in filled:
        if names <= {cell.casefold() for cell in row.cells} and not names <= {"0", "1"}:
            return row
    head, start = sheet.split_header(filled, source)
    if head is not None and start > 1 and over.n == 1:
        raise fault(source, head.line, "this may be a header or a damaged point; mend it")
    return head


def _without_titles(top: list[Row], source: FilePath, header: bool | None) -> list[Row]:
    filled = [row for row in top if row.cells]
    start = sheet.split_header(filled, source)[1] if header is None else 0
    return top[top.index(filled[start - 1]) + 1 :] if start else top


def _columns(head: Row | None, source: FilePath, over: Variables) -> tuple[int, Sequence[int]]:
    """Return the width of a row, and the column of each variable."""
    if head is None:
        return over.n, range(over.n)
    first = int(not head.cells[0])  # The unnamed index that pandas writes.
    labels = head.cells[first:]
    numbered = not set(labels) & set(over.names or ()) and all(map(str.isdecimal, labels))
    with located(source, head.line):
        if len(set(labels)) == 1 < len(labels):
            raise ParameterError("this is neither a point nor a header with a name for each column")
        keys = [int(label[:18]) for label in labels] if numbered else labels
        order = column_order(keys, over.n, over.names)
    return len(head.cells), [first + j for j in order]


def _point(row: Row, width: int, columns: Sequence[int], source: FilePath) -> bytes:
    if not row.cells:
        raise fault(source, row.line, "this row is empty, so it has no answer; fill or delete it")
    if not len(row.cells) <= width <= row.length:
        raise fault(source, row.line, f"this row has {len(row.cells)} values, and needs {width}")
    cells = row.cells + [""] * (width - len(row.cells))
    try:
        return bytes(map(sheet.bit, map(cells.__getitem__, columns)))
    except ParameterError as error:
        raise fault(source, row.line, str(error)) from None

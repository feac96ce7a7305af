"""The cells of a truth table as symbols, without its index, its gap and its titles."""

from __future__ import annotations

import re
from array import array
from collections import Counter
from dataclasses import dataclass
from itertools import chain, islice

import numpy as np

from dnflearn.base.errors import ParameterError
from dnflearn.base.types import Bits
from dnflearn.formats import sheet
from dnflearn.formats.files import FilePath, fault
from dnflearn.formats.sheet import Row

_BUS = re.compile(r"(.+)\[([0-9]{1,3})\.\.0\]")  # As Logisim heads a column of several bits.


@dataclass
class Grid:
    """A row of 0, 1 and `sheet.FREE` for each of ``lines``, and what the file says of its columns.

    ``outputs`` counts those after a gap or a bar, if there is one.
    """

    symbols: Bits
    lines: array[int]
    names: list[str] | None
    header_line: int | None
    outputs: int | None


def read_grid(text: str, source: FilePath) -> Grid:
    """Read the text of a table whose cells are bits and don't-cares."""
    rows = (row for row in sheet.rows(text, source) if row.cells)
    top = list(islice(rows, sheet.HEADING_ROWS + 1))
    header, start = sheet.split_header(top, source)
    width = Counter(len(row.cells) for row in top[start:]).most_common(1)[0][0]
    if header is not None and len(header.cells) != width:
        raise fault(source, header.line, f"{len(header.cells)} names head {width} columns")
    labels = header.cells if header else [""] * width
    first = int(header is not None and labels[0] in ("", "Unnamed: 0"))  # pandas' index.
    gaps = [j for j in range(first, width) if not labels[j] and _is_empty(j, top[start:])]
    columns = {j: _names(labels[j]) for j in range(first, width) if j not in gaps}
    data, lines = bytearray(), array("I")
    spans = [len(names) for names in columns.values()]
    plain = sum(spans) == width - first and not gaps
    rest = sheet.plain_rest(text, top[-1].line, width) if plain and not first else None
    for row in chain(top[start:], rows if rest is None else ()):
        if len(row.cells) != width:
            cause = f"this row has {len(row.cells)} values and the others {width}"
            raise fault(source, row.line, cause)
        try:
            cells = row.cells[first:] if plain else _spread(row.cells, columns, gaps)
            data.extend(map(sheet.symbol, cells))
            if first and len(columns) == 1 and row.cells[0] not in ("", str(len(lines))):
                raise ParameterError(f"the index should be {len(lines)}; list the values in order")
        except ParameterError as error:
            raise fault(source, row.line, str(error)) from None
        lines.append(row.line)
    if rest is not None:
        data += rest.tobytes()
        lines.extend(range(top[-1].line + 1, top[-1].line + 1 + len(rest)))
    named = header is not None and not sheet.is_numbered(labels)
    inner = [j for j in gaps if j > min(columns, default=width)]
    return Grid(
        np.frombuffer(data, np.uint8).reshape(len(lines), -1),
        lines,
        list(chain.from_iterable(columns.values())) if named else None,
        header.line if header else None,
        sum(len(columns[j]) for j in columns if j > inner[0]) if len(inner) == 1 else None,
    )


def _is_empty(column: int, rows: list[Row]) -> bool:
    return not any(row.cells[column] for row in rows if column < len(row.cells))


def _names(label: str) -> list[str]:
    """Return the name of each bit of a column."""
    bus = _BUS.fullmatch(label)
    return [f"{bus[1]}[{i}]" for i in range(int(bus[2]), -1, -1)] if bus else [label]


def _spread(cells: list[str], columns: dict[int, list[str]], gaps: list[int]) -> list[str]:
    """Return a cell for each bit of a row."""
    if any(cells[j] for j in gaps):
        raise ParameterError("this row has a value in the column that the others leave empty")
    bits: list[str] = []
    for j, names in columns.items():
        if len(names) not in (1, len(cells[j])):
            raise ParameterError(f"{cells[j][:30]!r} is not the {len(names)} bits of its column")
        bits += cells[j] if len(names) > 1 else [cells[j]]
    return bits

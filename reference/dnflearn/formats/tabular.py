"""Truth tables and lists of points, from CSV."""

from __future__ import annotations

import csv
import io
import re
from array import array
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain, islice

import numpy as np

from dnflearn.base import validation
from dnflearn.base.errors import ParameterError
from dnflearn.base.points import pack
from dnflearn.base.types import Bits
from dnflearn.formats.files import FilePath, fault, located, read_text
from dnflearn.functions.circuit import Circuit
from dnflearn.functions.function import Variables
from dnflearn.functions.table import TruthTable, table_size

_WORDS = {"false": 0, "true": 1, "no": 0, "yes": 1, "f": 0, "t": 1}
_MOST_HEADING_ROWS = 10  # Titles and a header; the row after them shows what data looks like.
_LAST_LINE_LENGTH = 1 << 22  # Enough for a row of a million bits and their delimiters.
_BIT = re.compile(r"([01])(?:[.,]0*)?(?:[eE][-+]?0+)?")
_NUMERIC = re.compile(r"[-+.,0-9]+(?:[eE][-+]?[0-9]+)?$|[01]\S*[01]$")


@dataclass
class _Sheet:
    """The bits in a file, the line of each row, and the columns' names if a header gives them."""

    bits: Bits
    lines: array[int]
    header: list[str] | None
    header_line: int | None


def _rows(text: str, source: FilePath) -> Iterator[tuple[int, list[str]]]:
    """Yield the rows that are not empty, with their lines. The data's delimiter is the file's."""
    tail = text[-_LAST_LINE_LENGTH:]
    sample = [line for line in tail.split("\n") if line.strip(" \t,;")][-1:] or [""]
    delimiter = next((mark for mark in ";,\t " if mark in sample[0].strip()), ",")
    width = sample[0].count(delimiter) + 1
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
    try:
        for row in reader:
            cells = [cell.strip() for cell in row]
            while cells and not cells[-1]:
                cells.pop()
            if cells and cells[0].partition(" ")[0] != "#":
                yield reader.line_num, cells
            elif reader.line_num == 1 and delimiter != " " and len(cells) == width > 1:
                yield 1, [cells[0][2:], *cells[1:]]  # The header as numpy.savetxt writes it.
    except csv.Error as error:
        raise fault(source, reader.line_num, str(error)) from None


def _is_data(cells: list[str], letters: bool) -> bool:
    """Say whether a row is data, even with a slip in it, rather than a title or a header.

    F and T are common names too, so they count only if the table is written in ``letters``.
    """
    values = sum(
        bool(_NUMERIC.match(cell)) or (cell.lower() in _WORDS and (letters or len(cell) > 1))
        for cell in cells
    )
    if letters:
        return values == len(cells)
    return 2 * values >= len(cells) or "0" in cells or "1" in cells


def _first_data_row(top: list[list[str]], letters: bool) -> int:
    """Find where the data starts. Whatever is above a header is a title, even "Table 1"."""
    full = next(i for i, cells in enumerate(top) if len(cells) == len(top[-1]))
    skip = 0 if _is_data(top[full], letters) else full
    data_rows = (i for i in range(skip, len(top)) if _is_data(top[i], letters))
    return next(data_rows, min(1, len(top) - 1))


def _read_sheet(text: str, source: FilePath) -> _Sheet:
    rows = _rows(text, source)
    top = list(islice(rows, _MOST_HEADING_ROWS + 1))
    if not top:
        raise fault(source, None, "the file holds no rows")
    letters = set(top[-1][1]) <= set("ftFT")
    start = _first_data_row([cells for _, cells in top], letters)
    width = Counter(len(cells) for _, cells in top[start:]).most_common(1)[0][0]
    header_line, header = top[start - 1] if start else (None, None)
    if header is not None and len(header) != width:
        if len(header) > 1:
            raise fault(source, header_line, f"{len(header)} names head {width} columns")
        header = None
    first = int(header is not None and not header[0])  # The unnamed index that pandas writes.
    data, lines = bytearray(), array("I")
    for line, cells in chain(top[start:], rows):
        if len(cells) != width:
            raise fault(source, line, f"this row has {len(cells)} values and the others {width}")
        try:
            data.extend(map(_bit, cells[first:]))
        except ParameterError as error:
            raise fault(source, line, str(error)) from None
        lines.append(line)
    bits = np.frombuffer(data, np.uint8).reshape(len(lines), -1)
    return _Sheet(bits, lines, header and header[first:], header_line)


@lru_cache  # A file spells its bits in only a few ways.
def _bit(cell: str) -> int:
    if cell.lower() in _WORDS:
        return _WORDS[cell.lower()]
    if spelled := _BIT.fullmatch(cell):
        return int(spelled[1])
    remedy = (
        "+1/-1 leaves open which one is true, so write 0/1 or true/false"
        if cell.startswith(("-1", "+1"))
        else "each cell holds one of 0, 1, true and false"
    )
    raise ParameterError(f"the value {cell[:30]!r} is not a bit; {remedy}")


def read_truth_table(path: FilePath, outputs: int = 1) -> Circuit[TruthTable]:
    """Read a CSV file with a column for each input, then ``outputs`` columns of values.

    Every point needs a row, in any order. A file with only the columns of values lists them by
    index, variable ``i`` being bit ``i``. A header row gives the names.
    """
    return parse_truth_table(read_text(path), path, outputs)


def parse_truth_table(
    text: str, source: FilePath = "<text>", outputs: int = 1
) -> Circuit[TruthTable]:
    """Read the text of a truth table.

    >>> parse_truth_table("a,b,y\\n0,0,0\\n0,1,1\\n1,0,0\\n1,1,0")["y"].values.tolist()
    [False, False, True, False]
    """
    sheet = _read_sheet(text, source)
    n = sheet.bits.shape[1] - validation.integer("outputs", outputs, 1, sheet.bits.shape[1])
    values = _by_point(sheet, n, source) if n else sheet.bits
    with located(source):
        tables = [TruthTable(column) for column in values.T]
    if sheet.header is None:
        return Circuit(tables)
    with located(source, sheet.header_line):
        names = sheet.header[:n] or None
        return Circuit([TruthTable(table.values, names) for table in tables], sheet.header[n:])


def _by_point(sheet: _Sheet, n: int, source: FilePath) -> Bits:
    with located(source):
        size = table_size(n)
    index = pack(sheet.bits[:, :n])[:, 0].astype(np.intp)
    points, first, place = np.unique(index, return_index=True, return_inverse=True)
    values = sheet.bits[first, n:]
    for row in np.flatnonzero((values[place] != sheet.bits[:, n:]).any(axis=1))[:1]:
        cause = f"line {sheet.lines[first[place[row]]]} gives the same inputs another value"
        raise fault(source, sheet.lines[row], f"{cause}; the outputs must be the last columns")
    if len(points) < size:
        gap = int(np.argmax(np.append(points, size) != np.arange(len(points) + 1)))
        missing = ",".join(str(gap >> i & 1) for i in range(n))
        raise fault(
            source,
            None,
            f"only {len(points):,} of the {size:,} points of {n} inputs are listed, and {missing} "
            "is not; list them all, or say how many columns are outputs",
        )
    return values


def parse_points(text: str, source: FilePath, over: Variables) -> Bits:
    """Read points, as lines of bits or as CSV, where a header says which column is which."""
    lines = list(filter(None, map(str.strip, text.split("\n"))))
    bits = np.frombuffer("".join(lines).encode(), np.uint8) - np.uint8(ord("0"))
    if set(map(len, lines)) <= {over.n} and bits.max(initial=0) <= 1:
        return bits.reshape(-1, over.n)
    if len(lines[-1]) > 1 and not lines[-1].strip("01"):  # Lines of bits with a title or a slip.
        text = "\n".join(
            line if line.strip().strip("01") else ",".join(line.strip())
            for line in text.split("\n")
        )
    sheet = _read_sheet(text, source)
    names = [over.name(i) for i in range(over.n)]
    column = {name: i for i, name in enumerate(sheet.header or ())}
    if sheet.header and (over.names or any(name in column for name in names)):
        uses = Counter(sheet.header)
        for name in names:
            if uses[name] != 1:
                raise fault(source, sheet.header_line, f"exactly one column must be named {name!r}")
        return sheet.bits[:, [column[name] for name in names]]
    if sheet.bits.shape[1] != over.n:
        cause = f"a point has {sheet.bits.shape[1]} values, but there are {over.n} variables"
        raise fault(source, sheet.lines[0], cause)
    return sheet.bits

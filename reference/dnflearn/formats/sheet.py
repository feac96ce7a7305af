"""The rows, the header and the cells of a table of text, as people and programs write it."""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from dnflearn.base.errors import ParameterError
from dnflearn.base.types import Bits
from dnflearn.formats.files import FilePath, fault

HEADING_ROWS = 10  # Titles and a header; the row after them shows what data looks like.
FREE = 2
"""What `symbol` gives for a don't-care."""

_WORDS = {"false": 0, "true": 1, "no": 0, "yes": 1, "f": 0, "t": 1}
_FREE_WORDS = ("x", "-", "*")
_LAST_LINE_LENGTH = 1 << 22  # Enough for a row of a million bits and their delimiters.
_BIT = re.compile(r"([01])(?:[.,]0*)?(?:[eE][-+]?0+)?")
_NUMERIC = re.compile(r"[-+.,0-9]+(?:[eE][-+]?[0-9]+)?$|[01]\S*[01]$|[01]+[-x?]+$")
_MISSING = re.compile(r"#?n/a|na|nan|<na>|null|none|missing|[?*]+|xx+", re.IGNORECASE)
_DECIMAL_COMMA = re.compile(r"[-+]?[0-9]+,[0-9]+(?:[eE][-+]?[0-9]+)?")
_THOUSANDS = re.compile(r"[-+]?[1-9][0-9]{0,2},[0-9]{3}")
_POINTED = re.compile(r"[-+]?[0-9,]*\.[0-9]+(?:,[0-9]+)?")
_SPACES = re.compile(r"^ +$", re.MULTILINE)
_RULE = re.compile(r"^[-~=+|: \t]*(?:--|~~|==)[-~=+|: \t]*$", re.MULTILINE)


class Row(NamedTuple):
    """A line's cells up to the last that is filled, and how many it has with the empty ones."""

    line: int
    cells: list[str]
    length: int
    is_comment: bool = False


def rows(text: str, source: FilePath) -> Iterator[Row]:
    """Yield a row for each line that is not blank or a comment. The last gives the delimiter."""
    tail = text[-_LAST_LINE_LENGTH:].split("\n")
    filled = (line for line in reversed(tail) if re.search(r"\w", line) and line[:2] != "# ")
    sample = re.sub('"[^"]*"', "0", next(filled, "")).strip()
    if "|" in sample and not re.search("[,;]", sample):
        text, sample = _without_bars(text, sample.count("|")), "\t"
    delimiter = next((mark for mark in ";\t, " if mark in sample.replace(",\t", ",")), ",")
    width = sample.count(delimiter) + 1
    text = _SPACES.sub("", text)  # Otherwise such a line is one empty cell, as "" is.
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
    try:
        for row in reader:
            cells = list(map(str.strip, row))
            while cells and not cells[-1]:
                cells.pop()
            if cells and cells[0].partition(" ")[0] == "#":
                if reader.line_num == 1 and delimiter != " " and len(cells) == width > 1:
                    yield Row(1, [cells[0][2:], *cells[1:]], width, True)  # NumPy's header.
            elif cells or (len(row) > 1 and delimiter != " ") or row == [""]:
                yield Row(reader.line_num, cells, len(row))
    except csv.Error as error:
        raise fault(source, reader.line_num, str(error)) from None


def plain_rest(text: str, line: int, width: int) -> Bits | None:
    """Return all the rows after a line at once, if each is just ``width`` delimited bits.

    Programs write large tables so, and reading them row by row is many times slower.
    """
    rest = "".join(text.split("\n", line)[line:]).rstrip("\n") + "\n"
    data = np.frombuffer(rest.encode(), np.uint8)
    if len(data) % (2 * width):
        return None
    pairs = data.reshape(-1, width, 2)
    bits, marks = pairs[..., 0] - np.uint8(ord("0")), pairs[..., 1]
    delimited = any((marks[:, :-1] == mark).all() for mark in b",;\t ")
    return bits if delimited and (marks[:, -1] == ord("\n")).all() and bits.max() <= 1 else None


def decimal_points(texts: Iterable[str]) -> dict[str, str]:
    """Return the cells that have a decimal comma, each with its spelling with a point.

    None has if all may be thousands, such as 1,234, or if any number has a point.
    """
    cells = list(texts)
    commas = {cell for cell in cells if "," in cell}
    found = {cell: cell.replace(",", ".") for cell in commas if _DECIMAL_COMMA.fullmatch(cell)}
    unclear = all(map(_THOUSANDS.fullmatch, found)) or any(map(_POINTED.fullmatch, set(cells)))
    return {} if unclear else found


def _without_bars(text: str, bars: int) -> str:
    """Put tabs for the bars of a Markdown table, or an empty column for the one before outputs."""
    lines = [line.strip() for line in _RULE.sub("", text).split("\n")]
    if bars == 1:
        words = (line.partition("#")[0].replace("|", " | ").split() for line in lines)
        return "\n".join("\t".join(line).replace("|", "") for line in words)
    return "\n".join(line.removeprefix("|").removesuffix("|").replace("|", "\t") for line in lines)


def split_header(top: Sequence[Row], source: FilePath) -> tuple[Row | None, int]:
    """Return the header among a file's first filled rows, and the place of the first row of data.

    What stands above them is a title, unless it could be data or another header.
    """
    if not top:
        raise fault(source, None, "the file holds no rows")
    letters, width = set(top[-1].cells) <= set("ftFT"), len(top[-1].cells)
    full = next(i for i, row in enumerate(top) if len(row.cells) == width)
    if is_numbered(top[full].cells) and full + 1 < len(top):
        return top[full], full + 1
    skip = 0 if _is_data(top[full].cells, letters) else full
    data = (i for i in range(skip, len(top)) if _is_data(top[i].cells, letters))
    start = next(data, min(1, len(top) - 1))
    if start > full + 1 + top[full].is_comment and width > 1:
        cause = f"this is neither a row of bits nor, as line {top[full].line} is one, the header"
        raise fault(source, top[full + 1].line, f"{cause}; mend it, or start it with '# '")
    header = top[start - 1] if start else None
    if header is not None and len(header.cells) not in (1, len(top[start].cells), width):
        raise fault(source, header.line, f"{len(header.cells)} names head {width} columns")
    return (header if header and (len(header.cells) > 1 or width == 1) else None), start


def is_numbered(cells: list[str]) -> bool:
    """Say whether a row is the header that pandas gives columns without names, and not bits."""
    labels = cells[1:] if cells[:1] == [""] else cells
    return labels == list(map(str, range(len(labels)))) and (len(labels) > 2 or labels != cells)


def _is_data(cells: list[str], letters: bool) -> bool:
    """Say whether a row is data, even with a slip in it, rather than a title or a header.

    F and T are common names too, so they count only if the table is written in ``letters``.
    """
    values = sum(
        bool(_NUMERIC.match(cell) or _MISSING.fullmatch(cell))
        or (cell.lower() in _WORDS and (letters or len(cell) > 1))
        for cell in cells
    )
    if letters:
        return values > 0 and values + sum(c.lower() in ("", "x") for c in cells) == len(cells)
    return 2 * values >= len(cells) or "0" in cells or "1" in cells


@lru_cache  # A file spells its bits in only a few ways.
def bit(cell: str) -> int:
    """Return the value of a cell that must be 0 or 1."""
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


@lru_cache
def symbol(cell: str) -> int:
    """Return the value of a cell that may also be a don't-care."""
    return FREE if cell.lower() in _FREE_WORDS else bit(cell)

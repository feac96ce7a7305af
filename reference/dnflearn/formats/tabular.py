"""Truth tables, as spreadsheets, logic simulators, pandas and ABC write them."""

from __future__ import annotations

import os
import re

import numpy as np

from dnflearn.base import validation
from dnflearn.base.errors import LimitError, ParameterError
from dnflearn.base.points import pack
from dnflearn.base.types import Bits
from dnflearn.formats.files import FilePath, fault, located, read_text
from dnflearn.formats.grid import Grid, read_grid
from dnflearn.formats.sheet import FREE
from dnflearn.functions.circuit import Circuit
from dnflearn.functions.partial import PartialFunction
from dnflearn.functions.table import TruthTable, table_size

MAX_CELLS = 1 << 28
"""The values that a table's rows may stand for, each a byte. A file of values has no more."""

_FALSE, _TRUE = 1, 2  # What rows say of a point is a set of bits, ``1 << symbol``.
_BAR_ROW = re.compile(
    r"^ *[-01xX]+(?:[ \t]+[-01xX]+)+[ \t]*\|[-01xX \t]+$"  # Two values side by side, then a bar.
    r"|^ *~~~+ *$|^(?=.*---)[-|+: ]+$",  # The rule under a header.
    re.MULTILINE,
)


def read_truth_table(
    path: FilePath, outputs: int | None = None
) -> Circuit[TruthTable | PartialFunction]:
    r"""Read a table with a column for each input and then for each output, or ABC's ``.truth``.

    Parameters
    ----------
    path : str or path
        Every point needs a row, in any order. ``x`` or ``-`` stands for both values of an input,
        and makes an output a don't-care. A file with only the columns of values lists them by
        index, variable ``i`` being bit ``i``. A header row gives the names.
    outputs : int, optional
        How many of the last columns are outputs. The default is those after a bar or an empty
        column, or else one.

    Returns
    -------
    Circuit
        A `TruthTable` for each output, or a `PartialFunction` if it has don't-cares.

    Raises
    ------
    FormatError
        If a row is damaged, or a point is missing or has two values.

    Notes
    -----
    The table covers every point, in any order.

    - Values are 0/1, false/true, no/yes or F/T. +1/-1 is refused, since either may mean true.
    - ``x``, ``-`` or ``*`` is both values of an input, or a don't-care as an output.
    - Commas, semicolons, tabs, spaces or the bars of a Markdown table separate the columns.
    - The outputs are the columns after a single bar or an empty column, or else the last.
    - A header gives the names, with Logisim's ``A[3..0]`` for a column of four bits. pandas' index
      and numbers are skipped.
    - A single column lists the values by index, with variable i as bit i.
    - A ``.truth`` file has a line for each output, highest index first, in binary or in hexadecimal
      after ``0x``.

    Examples
    --------
    >>> from pathlib import Path
    >>> _ = Path("f.csv").write_text("a,b,y\n0,x,0\n1,0,1\n1,1,0")
    >>> read_truth_table("f.csv")["y"].values.tolist()
    [False, True, False, False]
    """
    if os.fspath(path).lower().endswith(".truth"):
        return parse_bit_strings(read_text(path), path)
    return parse_truth_table(read_text(path), path, outputs)


def is_bar_table(text: str) -> bool:
    """Say whether a text has a line that a table with bars may have, and a formula may not."""
    return _BAR_ROW.search(text) is not None


def parse_truth_table(
    text: str, source: FilePath = "<text>", outputs: int | None = None
) -> Circuit[TruthTable | PartialFunction]:
    """Read the text of a truth table.

    >>> parse_truth_table("a,b,y\\n0,x,0\\n1,0,1\\n1,1,0")["y"].values.tolist()
    [False, True, False, False]
    """
    grid = read_grid(text, source)
    width = grid.symbols.shape[1]
    with located(source):
        count = (grid.outputs or 1) if outputs is None else outputs
        n = width - validation.integer("outputs", count, 1, width)
        said = _by_point(grid, n, source) if n else np.uint8(1) << grid.symbols
        TruthTable(said[:, 0] == 0)  # Its length is no fault of the header.
    with located(source, grid.header_line):
        names = (grid.names or [])[:n] or None
        return Circuit([_output(column, names) for column in said.T], grid.names and grid.names[n:])


def _output(said: Bits, names: list[str] | None) -> TruthTable | PartialFunction:
    on, free = TruthTable(said & _TRUE != 0, names), said == 1 << FREE
    return PartialFunction(on, free=TruthTable(free, names)) if free.any() else on


def _by_point(grid: Grid, n: int, source: FilePath) -> Bits:
    """Return what the rows say of each output at each point."""
    inputs, values = grid.symbols[:, :n], np.uint8(1) << grid.symbols[:, n:]
    size, open_inputs = table_size(n), (inputs == FREE).sum(axis=1)
    if max(size, int((1 << open_inputs).sum())) * values.shape[1] > MAX_CELLS:
        raise LimitError(f"the rows stand for more than {MAX_CELLS:,} values; use a PLA file")
    said = np.zeros((size, values.shape[1]), np.uint8)
    single = open_inputs == 0
    np.bitwise_or.at(said, pack(inputs[single])[:, 0].astype(np.intp), values[single])
    cube = said.reshape((2,) * n + (-1,))
    for row in np.flatnonzero(~single):
        cube[tuple(slice(None) if s == FREE else s for s in inputs[row, ::-1])] |= values[row]
    _require_one_value(said, grid, n, source)
    if not said[:, 0].all():
        missing = ",".join(str(int(said[:, 0].argmin()) >> i & 1) for i in range(n))
        raise ParameterError(
            f"only {np.count_nonzero(said[:, 0]):,} of the {size:,} points of {n} inputs are "
            f"listed, and {missing} is not; list them all, or say how many columns are outputs"
        )
    return said


def _require_one_value(said: Bits, grid: Grid, n: int, source: FilePath) -> None:
    both = said & (_FALSE | _TRUE) == _FALSE | _TRUE
    if both.any():
        point, output = divmod(int(both.argmax()), both.shape[1])
        inputs, values = grid.symbols[:, :n], grid.symbols[:, n + output]
        covering = ((inputs == FREE) | (inputs == point >> np.arange(n) & 1)).all(axis=1)
        first, second = sorted(grid.lines[int((covering & (values == v)).argmax())] for v in (0, 1))
        cause = f"line {first} gives the same inputs another value"
        raise fault(source, second, f"{cause}; the outputs must be the last columns")


def parse_bit_strings(text: str, source: FilePath = "<text>") -> Circuit[TruthTable]:
    """Read ABC's form: a line for each output, highest index first, in binary or after ``0x``.

    >>> parse_bit_strings("1000\\n0x6")[1].values.tolist()
    [False, True, True, False]
    """
    tables: list[TruthTable] = []
    for number, line in enumerate(text.split("\n"), 1):
        if not (word := line.partition("#")[0].strip()):
            continue
        if re.fullmatch("0[xX][0-9a-fA-F]+", word):
            word = f"{int(word, 16):0{4 * len(word) - 8}b}"
        with located(source, number):
            if word.strip("01") or (tables and len(word) != tables[0].size):
                raise ParameterError("every line needs the same number of bits, or 0x and digits")
            tables.append(TruthTable(np.frombuffer(word.encode(), np.uint8)[::-1] == ord("1")))
    if not tables:
        raise fault(source, None, "the file holds no rows")
    return Circuit(tables)

"""Netlists in files, whose endings say which format they have."""

from __future__ import annotations

from pathlib import Path

from dnflearn.base.errors import ParameterError
from dnflearn.formats.aiger import aiger_bytes, parse_aiger
from dnflearn.formats.blif import blif_lines, parse_blif
from dnflearn.formats.files import (
    FilePath,
    located,
    read_bytes,
    read_text,
    require_path,
    write_bytes,
    write_text,
)
from dnflearn.formats.notes import comments, note_in, with_note
from dnflearn.formats.verilog import parse_verilog, verilog_lines
from dnflearn.formats.writable import Formulas, as_total_circuit
from dnflearn.functions.netlist import Netlist

ENDINGS = {".aig": "aiger", ".aag": "aiger", ".blif": "blif", ".v": "verilog"}


def read_netlist(path: FilePath) -> Netlist:
    """Read a combinational circuit from an AIGER, BLIF or Verilog file.

    Parameters
    ----------
    path
        A file that ends in ``.aig`` or ``.aag`` (AIGER, in either form), ``.blif`` or ``.v``.

    Returns
    -------
    Netlist
        Its inputs and outputs keep the file's names and order. A bus starts at its lowest bit.

    Raises
    ------
    FormatError
        If the file is malformed, or has a latch, a loop or a wire without exactly one driver.
    DnflearnError
        For BLIF or Verilog, if the extra ``dnflearn[netlists]`` is not installed.

    Notes
    -----
    - Of AIGER, binary or ASCII, the gates and names are read. Properties for model checking are
      refused.
    - Of BLIF, the first model is read, with its ``.subckt`` parts.
    - Of Verilog, the one module that no other uses is read: its gates, operators, ``always @*``,
      buses and instances of the file's own modules.

    Yosys parses the last two, in a process of its own. Inputs and outputs keep the file's order,
    and a bus ``a`` becomes ``a[0]``, ``a[1]``, ... from its lowest bit. A latch or flip-flop is
    refused by name. So are a loop, an ``x`` or ``z``, and a wire with no driver or two. A title
    must be a comment.

    Examples
    --------
    >>> from tempfile import TemporaryDirectory
    >>> with TemporaryDirectory() as folder:
    ...     _ = Path(folder, "and.aag").write_text("aag 3 2 0 1 1\\n2\\n4\\n6\\n6 2 4\\n")
    ...     netlist = read_netlist(Path(folder, "and.aag"))
    >>> netlist.predict([[1, 1], [0, 1]]).tolist()
    [[True], [False]]
    """
    return read_as(ENDINGS[_ending(path)], path)


def read_as(kind: str, path: FilePath) -> Netlist:
    """Read a file as "aiger", "blif" or "verilog", whatever its ending."""
    with located(path):
        if kind == "aiger":
            data = read_bytes(path)
            return with_note(parse_aiger(data), note_in(data.decode("latin-1")))
        text = read_text(path)
        return with_note(parse_blif(text) if kind == "blif" else parse_verilog(text), note_in(text))


def write_netlist(functions: Formulas, path: FilePath) -> None:
    """Write any Boolean hypothesis or result as AND gates and inverters, with its names.

    Parameters
    ----------
    functions
        A Boolean function, a list or `Circuit` of them, or a result. If a result is not
        certified, a comment in the file says so.
    path
        Its ending chooses the format: ``.aig`` (binary AIGER), ``.aag``, ``.blif`` or ``.v``.

    Raises
    ------
    ParameterError
        If the function is real-valued or has don't-cares, or the format cannot hold a name.
    LimitError
        If it takes more than 2,000,000 gates.

    Notes
    -----
    Writing needs no extra. BLIF and Verilog cannot hold a name with a space, or one name for both
    an input and an output, so those are refused. AIGER holds any.

    Examples
    --------
    >>> from tempfile import TemporaryDirectory
    >>> from dnflearn import parse_formula
    >>> with TemporaryDirectory() as folder:
    ...     write_netlist(parse_formula("badge & ~alarm"), Path(folder, "door.aig"))
    ...     read_netlist(Path(folder, "door.aig")).names
    ('badge', 'alarm')
    """
    require_path(path)
    ending = _ending(path)
    netlist = (
        functions if isinstance(functions, Netlist) else Netlist.of(as_total_circuit(functions))
    )
    if ENDINGS[ending] == "aiger":
        write_bytes(path, aiger_bytes(netlist, comments(functions, "c"), binary=ending == ".aig"))
        return
    mark, lines = ("#", blif_lines) if ending == ".blif" else ("//", verilog_lines)
    write_text(path, "\n".join([*comments(functions, mark), *lines(netlist), ""]))


def _ending(path: FilePath) -> str:
    if (ending := Path(path).suffix.lower()) not in ENDINGS:
        raise ParameterError(f"{path}: a netlist's name must end in one of {', '.join(ENDINGS)}")
    return ending

"""Reads and writes the files named on a command line, by their endings."""

from __future__ import annotations

import argparse
import os
import re
import sys
from fractions import Fraction
from pathlib import Path
from typing import TypeAlias, cast

import dnflearn as dl
from dnflearn.base.errors import FormatError, ParameterError
from dnflearn.formats import netlist
from dnflearn.formats.dataset import holds_sample
from dnflearn.formats.files import read_text, write_text
from dnflearn.formats.notes import comments, note_of, with_note
from dnflearn.formats.tabular import is_bar_table, parse_bit_strings
from dnflearn.formats.writable import as_circuit
from dnflearn.functions.storable import Storable

Known: TypeAlias = (
    "dl.BooleanFunction | dl.Circuit[dl.BooleanFunction]"
    " | dl.SparsePolynomial[float] | dl.SparsePolynomial[Fraction]"
)

ENDINGS = {
    "pla": (".pla",),
    "dimacs": (".dnf", ".dimacs", ".cnf"),
    "formula": (".txt", ".formula"),
    "csv": (".csv", ".tsv"),
    "truth": (".truth",),
    "json": (".json",),
    "aiger": (".aig", ".aag"),
    "blif": (".blif",),
    "verilog": (".v",),
    "python": (".py",),
    "sql": (".sql",),
}
DNF_FORMATS = ("pla", "dimacs", "formula")
NETLIST_FORMATS = ("aiger", "blif", "verilog")
CODE_FORMATS = ("python", "sql")  # These are written, and never read.
_READ_FORMATS = tuple(name for name in ENDINGS if name not in CODE_FORMATS)


def add_file_options(parser: argparse._ActionsContainer) -> None:
    """Add the options that say how to read a file."""
    parser.add_argument(
        "--format", choices=_READ_FORMATS, help="the file's format (default: by ending)"
    )
    parser.add_argument(
        "--output", metavar="J", help="take one output, by name or by number from 0 (default: all)"
    )
    parser.add_argument(
        "--outputs",
        type=int,
        metavar="K",
        help="how many outputs a CSV table, a function or a program has (default: one)",
    )


def format_of(path: str, allowed: tuple[str, ...], remedy: str = "") -> str:
    """Return the format that a file's ending stands for."""
    for name in allowed:
        if Path(path).suffix.lower() in ENDINGS[name]:
            return name
    endings = ", ".join(ENDINGS[name][0] for name in allowed)
    raise ParameterError(f"{path}: the name must end in one of {endings}{remedy}")


def read(path: str, args: argparse.Namespace) -> Storable:
    """Read a file."""
    os.stat(path)
    kind = args.format or format_of(path, _READ_FORMATS, ", or give --format")
    if not args.format and kind == "formula" and os.path.isfile(path):
        kind = "csv" if is_bar_table(read_text(path)) else kind  # Simulators export .txt too.
    if args.outputs is not None and kind != "csv":
        raise ParameterError(f"{path} counts its own outputs; to choose one, give --output")
    match kind:
        case "pla":
            return dl.read_pla(path)
        case "dimacs":
            return dl.read_dimacs(path)
        case "formula":
            return dl.read_formulas(path)
        case "csv":
            return dl.read_truth_table(path, args.outputs)
        case "truth":
            return parse_bit_strings(read_text(path), path)
    return netlist.read_as(kind, path) if kind in NETLIST_FORMATS else dl.load(path)


def read_target(path: str, args: argparse.Namespace) -> Storable | dl.Dataset:
    """Read a file. For ``learn``, a CSV file that is no truth table may be labelled rows."""
    if "column" not in args:
        return read(path, args)
    is_csv = args.format == "csv" or (not args.format and path.lower().endswith(ENDINGS["csv"]))
    if args.column is None and args.positive is None:
        try:
            return read(path, args)
        except FormatError:
            if not (
                is_csv and args.outputs is None and os.path.isfile(path) and holds_sample(path)
            ):
                raise
    if not is_csv:
        raise ParameterError("--column and --positive are for a CSV file of labelled rows")
    if args.names or args.output or args.outputs:
        raise ParameterError("rows name their own columns; choose the labels with --column")
    data = dl.read_dataset(path, args.column, args.positive)
    if args.column is None:
        print("dnflearn: the last column holds the labels; --column names another", file=sys.stderr)
    return data


def chosen_output(item: Storable, choice: str | None) -> tuple[Storable, str | None]:
    """Return the part of an item that ``--output`` chooses, and its name if it has one."""
    if choice is None:
        return item, None
    parts, names = item.by_output(), item.output_names
    output = output_index(choice, len(parts), names)
    return parts[output], names[output] if names else None


def output_index(choice: str, count: int, names: tuple[str, ...] | None) -> int:
    """Return the number of the output that a name or a number stands for."""
    known = names or tuple(f"y{j}" for j in range(count))
    if choice not in known and re.fullmatch("[0-9]{1,18}", choice) and int(choice) < count:
        return int(choice)
    if choice not in known:
        raise ParameterError(
            f"there is no output {choice!r}; give a number from 0 to {count - 1}, "
            f"or a name such as {known[0]!r}"
        )
    return known.index(choice)


def function_of(item: Storable) -> Known:
    """Return the function that a result holds, or the item itself."""
    return cast("Known", item.as_function())


def write(item: Storable, path: str, output_name: str | None) -> None:
    """Write a result or a function in the format of the path's ending."""
    kind, function = format_of(path, tuple(ENDINGS)), item.as_function()
    if output_name and kind != "json" and not function.real_valued:
        item = with_note(dl.Circuit(as_circuit(function), [output_name]), note_of(item))
    if kind == "json":
        dl.save(item, path)
    elif function.real_valued:
        format_of(path, ("json", "csv"))
        dl.write_spectrum(item, path)
    elif kind in CODE_FORMATS:
        if len(item.by_output()) > 1:
            raise ParameterError(f"{path} can hold one output; choose it with --output")
        export, mark = (dl.to_python, "#") if kind == "python" else (dl.to_sql, "--")
        write_text(path, "\n".join([*comments(item, mark), export(item), ""]))
    elif kind in NETLIST_FORMATS:
        dl.write_netlist(item, path)
    else:
        writers = {"pla": dl.write_pla, "dimacs": dl.write_dimacs, "formula": dl.write_formulas}
        writer = writers[format_of(path, ("json", *DNF_FORMATS, *NETLIST_FORMATS, *CODE_FORMATS))]
        writer(item, path)


def require_writable(destinations: list[str | None], source: str | None) -> None:
    """Refuse, before any work, to write where it would fail or would replace a file in use."""
    taken = {Path(source).resolve()} if source else set()
    for path in filter(None, destinations):
        place = Path(path).resolve()
        if place in taken:
            raise ParameterError(f"{path} is already in use by this command; name another file")
        needed = [place.parent, place] if place.exists() else [place.parent]
        writable = all(os.access(each, os.W_OK) for each in needed)
        if place.is_dir() or not place.parent.is_dir() or not writable:
            raise ParameterError(
                f"{path} cannot be written; name a writable file in a writable folder"
            )
        taken.add(place)

"""Combinational Verilog."""

from __future__ import annotations

import re

from dnflearn.base.errors import ParameterError
from dnflearn.formats import cells, yosys
from dnflearn.formats.wiring import wire_names
from dnflearn.functions.gates import Wire
from dnflearn.functions.netlist import Netlist

_NAME = re.compile(r"[!#-_a-~]+")  # Visible ASCII, less the " and ` that a preprocessor acts on.
_PLAIN = re.compile(r"[A-Za-z_]\w*")
_LIKE_A_KEYWORD = re.compile(r"[a-z][a-z_]+[01]?")


def parse_verilog(text: str) -> Netlist:
    """Return the top module in a Verilog file's text, or raise `ParameterError`."""
    module = yosys.top_module(text, "verilog")
    if both := cells.ports(module, "inout"):
        raise ParameterError(f"{both[0][0]!r} is an inout; make it an input or an output")
    return cells.netlist_of(module, cells.ports(module, "input"), cells.ports(module, "output"))


def verilog_lines(netlist: Netlist) -> list[str]:
    """Return the lines of a module of ``assign`` statements."""
    nodes, outputs = ([*map(_escaped, names)] for names in wire_names(netlist, _NAME, "Verilog"))
    inputs, inner, nodes[0] = nodes[1 : netlist.n + 1], nodes[netlist.n + 1 :], "1'b0"

    def text(wire: Wire) -> str:
        return "1'b1" if wire == 1 else "~" * (wire & 1) + nodes[wire >> 1]

    values = [f"{text(a)} & {text(b)}" for a, b in netlist.graph.gates]
    values += map(text, netlist.graph.outputs)
    return [
        f"module top ({', '.join(inputs + outputs)});",
        *(f"  input {name};" for name in inputs),
        *(f"  output {name};" for name in outputs),
        *(f"  wire {name};" for name in inner),
        *(f"  assign {a} = {b};" for a, b in zip(inner + outputs, values, strict=True)),
        "endmodule",
    ]


def _escaped(name: str) -> str:
    """Return an identifier. An escaped one means the same as a plain one, and is no keyword."""
    plain = _PLAIN.fullmatch(name) and not _LIKE_A_KEYWORD.fullmatch(name)
    return name if plain else f"\\{name} "

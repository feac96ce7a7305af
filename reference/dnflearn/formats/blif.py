"""BLIF, the Berkeley Logic Interchange Format."""

from __future__ import annotations

import re
from collections.abc import Iterable

from dnflearn.base.errors import ParameterError
from dnflearn.formats import cells, yosys
from dnflearn.formats.wiring import wire_names
from dnflearn.functions.netlist import Netlist

_NAME = re.compile(r"[^\s#$\\][^\s#\\]*")  # Yosys keeps a leading $ for its own names.


def parse_blif(text: str) -> Netlist:
    """Return the first model in a BLIF file's text, or raise `ParameterError`."""
    lines = _statements(text)
    _check_covers(lines)
    listed = _declarations(lines.values())
    module = yosys.top_module(text + "\n", "blif", next(iter(listed[".model"]), None))
    ports = {name: port["bits"][0] for name, port in module["ports"].items()}
    try:
        inputs, outputs = ([(n, ports[n]) for n in listed[key]] for key in (".inputs", ".outputs"))
    except KeyError as error:
        raise ParameterError(f"Yosys cannot read the name {error}; rename it") from None
    return cells.netlist_of(module, inputs, outputs)


def _statements(text: str) -> dict[int, list[str]]:
    """Return the words of each statement, by the number of its last line."""
    statements, words = {}, []
    for number, line in enumerate(text.split("\n"), 1):
        line = line.partition("#")[0].strip()
        words += line.removesuffix("\\").split()
        if words and not line.endswith("\\"):
            statements[number], words = words, []
    return statements


def _check_covers(statements: dict[int, list[str]]) -> None:
    """Refuse a bad row of a cover. Yosys takes any stray character for a dash."""
    width, values = 0, set[str]()
    for number, words in statements.items():
        if words[0].startswith("."):
            width, values = len(words) - 2, set()
            continue
        *cube, value = words
        values.add(value)
        if (
            len("".join(cube)) != width
            or "".join(cube).strip("01-")
            or values not in ({"0"}, {"1"})
        ):
            raise ParameterError(
                f"line {number} is no row of a cover: one of 0, 1 and - for each input of .names, "
                "then a 0 or 1 that is the same in every row"
            )


def _declarations(statements: Iterable[list[str]]) -> dict[str, list[str]]:
    """Return the first model's name and ports as the file lists them. Yosys reorders them."""
    listed: dict[str, list[str]] = {".model": [], ".inputs": [], ".outputs": []}
    for keyword, *names in statements:
        if keyword == ".end":
            break
        listed.get(keyword, []).extend(names)
    return listed


def blif_lines(netlist: Netlist) -> list[str]:
    """Return the lines of a BLIF file."""
    nodes, outputs = wire_names(netlist, _NAME, "BLIF")
    inputs, graph = nodes[1 : netlist.n + 1], netlist.graph
    lines = [".model top", " ".join([".inputs", *inputs]), " ".join([".outputs", *outputs])]
    if any(min(pair) < 2 for pair in (*graph.gates, graph.outputs)):
        lines.append(f".names {nodes[0]}")
    for node, (a, b) in zip(nodes[netlist.n + 1 :], graph.gates, strict=True):
        lines += [f".names {nodes[a >> 1]} {nodes[b >> 1]} {node}", f"{~a & 1}{~b & 1} 1"]
    for name, wire in zip(outputs, graph.outputs, strict=True):
        lines += [f".names {nodes[wire >> 1]} {name}", f"{~wire & 1} 1"]
    return [*lines, ".end"]

"""Turns a flat module of Yosys's JSON, with its ports, nets and cells, into a netlist."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from graphlib import CycleError, TopologicalSorter
from typing import Any, TypeAlias

from dnflearn.base.errors import ParameterError
from dnflearn.formats.aiger import require_ports, sequential
from dnflearn.functions.builder import Builder
from dnflearn.functions.gates import FALSE, TRUE, Wire
from dnflearn.functions.netlist import Netlist

Net: TypeAlias = int | str
"""The number of one bit of a signal, or one of the constants "0", "1", "x" and "z"."""

Port: TypeAlias = tuple[str, Net]


def ports(module: Any, direction: str) -> list[Port]:
    """Return the bits of a module's ports in their order, and a bus from its lowest bit up."""
    return [
        bit
        for name, port in module["ports"].items()
        if port["direction"] == direction
        for bit in _bits(name, port)
    ]


def _bits(name: str, signal: Any) -> Iterator[Port]:
    width, offset = len(signal["bits"]), signal.get("offset", 0)
    for k, net in enumerate(signal["bits"]):
        index = offset + (width - 1 - k if signal.get("upto") else k)
        yield f"{name}[{index}]" if width > 1 or offset else name, net


def netlist_of(module: Any, inputs: Sequence[Port], outputs: Sequence[Port]) -> Netlist:
    """Build the gates that the outputs read, or raise `ParameterError` at a net's name."""
    drivers = _drivers(module, inputs)
    require_ports(len(inputs), len(outputs))
    gates = Builder(len(inputs))
    wires: dict[Net, Wire] = {"0": FALSE, "1": TRUE}
    wires |= {net: wire for (_, net), wire in zip(inputs, gates.inputs, strict=True)}
    for net in _in_order(module, drivers, [net for _, net in outputs]):
        if net in drivers:
            wires[net] = _wire(gates, drivers[net], [wires[read] for read in _reads(drivers[net])])
        elif net not in wires:
            raise ParameterError(f"nothing gives {_name(module, net)!r} a value of 0 or 1")
    graph = gates.graph([wires[net] for _, net in outputs])
    return Netlist(graph, [name for name, _ in inputs], [name for name, _ in outputs])


def _drivers(module: Any, inputs: Sequence[Port]) -> dict[Net, Any]:
    """Return the cell that drives each net."""
    drivers, given = {}, {net for _, net in inputs}
    for cell in module["cells"].values():
        if held := cell["connections"].get("Q"):
            raise sequential(_name(module, held[0]))
        for net in cell["connections"].get("Y", ()):
            if net in drivers or net in given:
                raise ParameterError(f"{_name(module, net)!r} is driven twice")
            drivers[net] = cell
    return drivers


def _reads(cell: Any) -> list[Net]:
    return [net for pin in "ABS" for net in cell["connections"].get(pin, ())]


def _in_order(module: Any, drivers: dict[Net, Any], outputs: list[Net]) -> list[Net]:
    """Return the nets that the outputs need, each after those that its cell reads."""
    reads: dict[Net, list[Net]] = {}
    while outputs:
        if (net := outputs.pop()) not in reads:
            reads[net] = _reads(drivers[net]) if net in drivers else []
            if "x" in reads[net] or "z" in reads[net]:
                remedy = "use only 0 and 1, and give each `case` a default"
                raise ParameterError(f"{_name(module, net)!r} may be x or z; {remedy}")
            outputs += reads[net]
    try:
        return list(TopologicalSorter(reads).static_order())
    except CycleError as error:
        raise ParameterError(f"{_name(module, *error.args[1])!r} feeds back into itself") from None


def _name(module: Any, *nets: Net) -> str:
    """Return the best name of any of some nets: the user's own, and then the shortest."""
    names = [
        (signal["hide_name"], len(name), name)
        for label, signal in module["netnames"].items()
        for name, net in _bits(label, signal)
        if net in nets
    ]
    return min(names)[2] if names else str(nets[0])


def _wire(gates: Builder, cell: Any, reads: list[Wire]) -> Wire:
    match cell["type"]:
        case "$_BUF_":
            return reads[0]
        case "$_NOT_":
            return reads[0] ^ 1
        case "$_AND_":
            return gates.both(*reads)
        case "$_OR_":
            return gates.either(*reads)
        case "$_XOR_":
            return gates.differ(*reads)
        case "$_XNOR_":
            return gates.differ(*reads) ^ 1
        case "$_MUX_":
            return gates.choose(reads[2], reads[0], reads[1])
        case "$sop":
            return _cover(gates, cell["parameters"], reads)
    raise ParameterError(f"a cell of the type {cell['type']!r} is not plain logic")


def _cover(gates: Builder, parameters: Any, reads: list[Wire]) -> Wire:
    """Build an OR of terms. Its table has two bits for each input of each term: 0 and 1 wanted."""
    literals = [wire ^ negated for wire in reads for negated in (1, 0)]
    flags = iter(parameters["TABLE"][::-1])
    return gates.any_of(
        gates.all_of([wire for wire in literals if next(flags) == "1"])
        for _ in range(int(parameters["DEPTH"], 2))
    )

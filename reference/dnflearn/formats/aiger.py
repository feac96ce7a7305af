"""AIGER files, in the ASCII form (``aag``) and the binary form (``aig``).

The ASCII form may number its nodes freely and list its gates in any order. aigverse 0.1.7
misreads or crashes on such files, and checks no wire's range, so it is not used.
"""

from __future__ import annotations

import io
import re
from collections.abc import Iterator, Sequence
from graphlib import CycleError, TopologicalSorter

from dnflearn.base import validation
from dnflearn.base.errors import ParameterError
from dnflearn.functions.gates import Graph, Wire, require_few_gates
from dnflearn.functions.netlist import Netlist

_HEADER = re.compile(rb"(aag|aig)((?: +\d{1,18}){5,9})\s*")
_SYMBOL = re.compile(r"([ilo])(\d{1,18}) (.+)")
_MAX_NUMBER_BITS = 35  # Five bytes of the binary form; the limits allow no larger wire.


def parse_aiger(data: bytes) -> Netlist:
    """Return the netlist in an AIGER file's contents, or raise `ParameterError`.

    >>> parse_aiger(b"aag 3 2 0 1 1\\n2\\n4\\n6\\n6 2 5\\n").predict([[1, 0], [1, 1]]).tolist()
    [[True], [False]]
    """
    stream = io.BytesIO(data)
    binary, n, latches, output_count, gate_count = _header(stream.readline())
    inputs = range(2, 2 * n + 2, 2) if binary else [_wires(stream, 1)[0] for _ in range(n)]
    for _ in range(latches):
        _wires(stream, 1, 2, 3)
    outputs = [_wires(stream, 1)[0] for _ in range(output_count)]
    if binary:
        gates = list(_binary_gates(stream, n + latches + 1, gate_count))
    else:
        gates = [_wires(stream, 3) for _ in range(gate_count)]
    symbols = _symbols(stream, {"i": n, "l": latches, "o": output_count})
    if latches:
        raise sequential(symbols["l"].get(0, "l0"))
    require_ports(n, output_count)
    graph = _in_order(list(inputs), gates, outputs)
    return Netlist(graph, _names(symbols["i"], n, "x"), _names(symbols["o"], output_count, "y"))


def require_ports(inputs: int, outputs: int) -> None:
    """Refuse a netlist that is no function."""
    if not inputs or not outputs:
        raise ParameterError("a netlist needs at least one input and one output")


def sequential(latch: str) -> ParameterError:
    """Return the error for a netlist with memory."""
    return ParameterError(
        f"{latch!r} is a latch or flip-flop, and only combinational logic can be read; "
        "cut each latch into an input and an output, as ABC's `comb` does"
    )


def _header(line: bytes) -> tuple[bool, int, int, int, int]:
    if not (match := _HEADER.fullmatch(line)):
        raise ParameterError("this is not AIGER, which starts with 'aag' or 'aig' and five counts")
    _, n, latches, outputs, gates, *properties = map(int, match[2].split())
    if any(properties):
        raise ParameterError("it states properties for model checking; make them outputs")
    validation.integer("the number of inputs", n, 0, validation.MAX_VARIABLES)
    require_few_gates(max(gates, outputs))
    return match[1] == b"aig", n, latches, outputs, gates


def _wires(stream: io.BytesIO, *counts: int) -> list[Wire]:
    line = stream.readline()
    words = line.split()
    if len(words) not in counts or not all(w.isdigit() and len(w) < 19 for w in words):
        found = repr(line[:40].strip())[1:] if line else "the end of the file"
        raise ParameterError(f"expected a line of {counts[0]} literal(s), and found {found}")
    return list(map(int, words))


def _binary_gates(stream: io.BytesIO, first: int, count: int) -> Iterator[list[Wire]]:
    for node in range(first, first + count):
        a = 2 * node - _number(stream)
        yield [2 * node, a, a - _number(stream)]


def _number(stream: io.BytesIO) -> int:
    """Read seven bits from each byte, lowest first, until one lacks the eighth."""
    number = 0
    for shift in range(0, _MAX_NUMBER_BITS, 7):
        if not (byte := stream.read(1)):
            break
        number |= (byte[0] & 127) << shift
        if byte[0] < 128:
            return number
    raise ParameterError("the gates are cut off or damaged")


def _symbols(stream: io.BytesIO, counts: dict[str, int]) -> dict[str, dict[int, str]]:
    symbols: dict[str, dict[int, str]] = {kind: {} for kind in counts}
    for line in filter(None, map(bytes.strip, stream)):
        if line.startswith(b"c"):  # Comments follow, and ABC puts binary data among them.
            break
        try:
            match = _SYMBOL.fullmatch(line.decode())
        except UnicodeDecodeError:
            raise ParameterError(f"the name in {repr(line[:40])[1:]} is not UTF-8") from None
        if not match or int(match[2]) >= counts[match[1]] or int(match[2]) in symbols[match[1]]:
            found = repr(line[:40])[1:]
            raise ParameterError(f"the line {found} does not fit the counts in the header")
        symbols[match[1]][int(match[2])] = match[3]
    return symbols


def _names(symbols: dict[int, str], count: int, prefix: str) -> list[str] | None:
    return [symbols.get(i, f"{prefix}{i}") for i in range(count)] if symbols else None


def _in_order(inputs: list[Wire], gates: list[list[Wire]], outputs: list[Wire]) -> Graph:
    """Renumber the nodes so that each gate follows those that it reads."""
    defined = [0, *inputs, *(gate[0] for gate in gates)]
    if any(wire & 1 for wire in defined) or len(set(defined)) < len(defined):
        raise ParameterError("each input and gate needs an even literal of its own, above 0")
    reads = {wire: (a, b) for wire, a, b in gates}
    if any(max(pair) >= wire for wire, pair in reads.items()):
        sorter = TopologicalSorter({wire: (a & ~1, b & ~1) for wire, (a, b) in reads.items()})
        try:
            order = [wire for wire in sorter.static_order() if wire in reads]
        except CycleError as error:
            raise ParameterError(f"the gate {error.args[1][0]} feeds back into itself") from None
    else:
        order = sorted(reads)
    new = {old + s: 2 * k + s for k, old in enumerate([0, *inputs, *order]) for s in (0, 1)}
    try:
        pairs = tuple((new[a], new[b]) for a, b in map(reads.__getitem__, order))
        return Graph(len(inputs), pairs, tuple(new[wire] for wire in outputs))
    except KeyError as error:
        raise ParameterError(f"the literal {error} is neither an input nor a gate") from None


def aiger_bytes(netlist: Netlist, comments: Sequence[str], *, binary: bool) -> bytes:
    """Return the contents of an AIGER file."""
    n, graph = netlist.n, netlist.graph
    form, inputs = ("aig", ()) if binary else ("aag", range(2, 2 * n + 2, 2))
    head = [
        f"{form} {n + netlist.size} {n} 0 {len(netlist)} {netlist.size}",
        *inputs,
        *graph.outputs,
    ]
    gates = bytearray()
    for node, pair in enumerate(graph.gates, n + 1):
        a, b = max(pair), min(pair)
        gates += (
            _octets(2 * node - a) + _octets(a - b) if binary else b"%d %d %d\n" % (2 * node, a, b)
        )
    tail = [f"i{i} {name}" for i, name in enumerate(netlist.names or ())]
    tail += [f"o{j} {name}" for j, name in enumerate(netlist.output_names or ())]
    tail += ["c", *comments] if comments else []
    before, after = ("".join(f"{line}\n" for line in lines).encode() for lines in (head, tail))
    return before + gates + after


def _octets(number: int) -> bytes:
    """Undo `_number`."""
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + _octets(number >> 7)

"""``dnflearn diff``."""

from __future__ import annotations

import argparse
import json
import reprlib
from fractions import Fraction
from typing import TypeAlias

import dnflearn as dl
from dnflearn.cli.count import add_count_options, counting, outputs_in, ratio, share
from dnflearn.cli.paths import output_index
from dnflearn.functions.builder import Builder
from dnflearn.functions.composite import lift
from dnflearn.functions.function import Variables, quoted
from dnflearn.functions.naming import places
from dnflearn.functions.netlist import NetlistOutput

DIFFERENT = 4
"""The exit status if the files differ."""

_Outputs: TypeAlias = dl.Circuit[dl.BooleanFunction]
_Pair: TypeAlias = tuple[dl.BooleanFunction, dl.BooleanFunction]


def configure(parser: argparse.ArgumentParser) -> None:
    """Add the subcommand's arguments."""
    parser.add_argument("first", metavar="FILE", help="formulas, a netlist or a saved result")
    parser.add_argument("second", metavar="OTHER", help="another, in any format")
    add_count_options(parser)


def run(args: argparse.Namespace) -> int:
    """Print how far each output is from its namesake, and a point at which they differ."""
    first, second = (outputs_in(path, args, None) for path in (args.first, args.second))
    wider = max(first, second, key=lambda circuit: circuit.n)  # Points are over its variables.
    named = wider if wider.names or first.n != second.n else second
    found = {}
    for name, pair in _pairs(first, second, args.output).items():
        with counting(name):
            f, g = _where_cared_for(*(_over(wider, h) for h in pair))
            distance = dl.exact.distance(f, g, max_work=args.max_work)
            bits = dl.exact.counterexample(f, g, max_work=args.max_work) if distance else None
        point = None if bits is None else {named.name(i): bit for i, bit in enumerate(bits)}
        found[name] = {"distance": ratio(distance), "point": point}
        if not args.json:
            print(f"{name}: {_verdict(distance, point)}", flush=True)
    if args.json:
        print(json.dumps({"inputs": wider.n, "outputs": found}))
    return DIFFERENT if any(output["point"] for output in found.values()) else 0


def _pairs(first: _Outputs, second: _Outputs, choice: str | None) -> dict[str, _Pair]:
    """Pair outputs by name if both files name them, and otherwise by position."""
    named = first if first.output_names or not second.output_names else second
    names = [named.output_name(j) for j in range(len(named))]
    if first.output_names and second.output_names:
        unmatched = sorted(set(first.output_names) ^ set(second.output_names))
        if choice is not None:
            names = [names[output_index(choice, len(names), first.output_names)]]
        elif unmatched:
            raise dl.ParameterError(
                f"only one of the files has the outputs {reprlib.repr(unmatched)}; "
                "give both the same names, or choose one with --output"
            )
        return {name: (first[name], second[name]) for name in names}
    if choice is not None:  # A file with one output, which has no name, is compared with it.
        most = max(first, second, key=len) if len(first) != len(second) else named
        j = output_index(choice, len(most), most.output_names)
        if len(first) == len(second) or min(len(first), len(second)) == 1:
            return {most.output_name(j): (first[j % len(first)], second[j % len(second)])}
    if len(first) != len(second):
        raise dl.ParameterError(
            f"the files have {len(first):,} and {len(second):,} outputs; name them in both, "
            "or compare a file of one output with the --output of another"
        )
    return dict(zip(names, zip(first, second, strict=True), strict=True))


def _over(wider: Variables, f: dl.BooleanFunction) -> list[dl.BooleanFunction]:
    """Return a function, and its care set if it has one, over the variables of the wider file."""
    parts = [f.on, f.care] if isinstance(f, dl.PartialFunction) else [f]
    if (variables := places(f, wider)) is not None:
        return [lift(part, variables, wider.n, wider.names) for part in parts]
    if f.n != wider.n:
        raise dl.ParameterError(f"the files have {f.n:,} and {wider.n:,} inputs; name them in both")
    return parts


def _where_cared_for(first: list[dl.BooleanFunction], second: list[dl.BooleanFunction]) -> _Pair:
    """Return two functions, both made false at the don't-cares of either."""
    (f, *f_care), (g, *g_care) = first, second
    if not f_care and not g_care:
        return f, g
    gates = Builder(f.n)
    care = gates.all_of(part.wired(gates, gates.inputs) for part in f_care + g_care)
    graph = gates.graph([gates.both(care, h.wired(gates, gates.inputs)) for h in (f, g)])
    return NetlistOutput(graph, 0), NetlistOutput(graph, 1)


def _verdict(distance: Fraction, point: dict[str, int] | None) -> str:
    if point is None:
        return "equal"
    ones = ", ".join(quoted(name) for name, bit in point.items() if bit)
    where = f"where only these are 1: {ones}" if ones else "where every input is 0"
    return f"differs on {share(distance, len(point))}, such as {where}"

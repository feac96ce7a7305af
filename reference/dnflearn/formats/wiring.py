"""Names for a netlist's wires, in the formats that join gates by name."""

from __future__ import annotations

import re

from dnflearn.base.errors import ParameterError
from dnflearn.functions.netlist import Netlist


def wire_names(
    netlist: Netlist, allowed: re.Pattern[str], language: str
) -> tuple[list[str], list[str]]:
    """Return a name for each node and for each output, or refuse one that a format cannot hold."""
    inputs = [netlist.name(i) for i in range(netlist.n)]
    outputs = [netlist.output_name(j) for j in range(len(netlist))]
    remedy = "rename it, or write AIGER, which holds any name"
    for name in inputs + outputs:
        if not allowed.fullmatch(name):
            raise ParameterError(f"{language} cannot hold the name {name!r}; {remedy}")
    if both := set(inputs) & set(outputs):
        raise ParameterError(f"{min(both)!r} names both an input and an output; {remedy}")
    prefix = "n"
    while any(re.fullmatch(prefix + "[0-9]+", name) for name in inputs + outputs):
        prefix += "_"
    inner = (f"{prefix}{node}" for node in range(netlist.n + 1, netlist.n + 1 + netlist.size))
    return [f"{prefix}0", *inputs, *inner], outputs

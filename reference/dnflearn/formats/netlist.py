"""Netlists in files."""

from __future__ import annotations

from dnflearn.formats.aiger import parse_aiger
from dnflearn.formats.files import FilePath, located, read_bytes
from dnflearn.functions.netlist import Netlist


def read_netlist(path: FilePath) -> Netlist:
    """Read a combinational circuit from an AIGER file."""
    with located(path):
        return parse_aiger(read_bytes(path))

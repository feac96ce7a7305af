"""Runs Yosys, which parses BLIF and Verilog, and returns the top module as its JSON describes it.

Yosys ends its process on a bad file, so it gets a process of its own. It works on a copy with a
fixed name and runs fixed commands: no path, and nothing in a file, becomes part of a command.
"""

from __future__ import annotations

import json
import subprocess
import sys
import tempfile
from importlib.util import find_spec
from pathlib import Path
from typing import Any, Literal

from dnflearn.base.errors import DnflearnError, LimitError, ParameterError

MAX_SECONDS = 120  # A few lines of Verilog can loop for ever.

_CHILD = """
import sys
from pyosys import libyosys
design = libyosys.Design()
for command in sys.argv[1:]:
    libyosys.run_pass(command, design)
"""
_READERS = {"blif": "read_blif -sop source", "verilog": "read_verilog -sv -noblackbox source"}
_MARK_PARTS = "setattr -mod -set dnflearn_part 1 c:* %M"
_COMMANDS = (
    _MARK_PARTS,
    "hierarchy -check",
    _MARK_PARTS,  # Again, for the modules that were made for each value of a parameter.
    "proc -norom",
    "memory_collect",
    "memory_map",
    "insbuf",  # Otherwise two wires that drive one are merged without a word.
    "flatten",
    "techmap t:$sop t:$not t:$and t:$or t:$xor %u %u %u %u %n",
    "simplemap t:$not t:$and t:$or t:$xor",
    "write_json design.json",
)


def top_module(text: str, language: Literal["blif", "verilog"], top: str | None = None) -> Any:
    """Return the flattened module named ``top``, or else the one that no other module uses."""
    if find_spec("pyosys") is None:
        raise DnflearnError(
            "reading BLIF and Verilog needs pyosys: pip install 'dnflearn[netlists]'; "
            "AIGER needs nothing"
        )
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "source").write_bytes(text.encode())
        _run([_READERS[language], *_COMMANDS], folder)
        modules = json.loads(Path(folder, "design.json").read_bytes())["modules"]
    tops = [name for name, module in modules.items() if "dnflearn_part" not in module["attributes"]]
    if top not in modules and len(tops) != 1:
        found = ", ".join(map(repr, tops[:5])) or "none"
        raise ParameterError(f"it must have one top module, which no other uses, and has {found}")
    return modules[top if top in modules else tops[0]]


def _run(commands: list[str], folder: str) -> None:
    try:
        child = subprocess.run(
            [sys.executable, "-P", "-c", _CHILD, *commands],
            cwd=folder,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            timeout=MAX_SECONDS,
        )
    except subprocess.TimeoutExpired:
        raise LimitError(f"Yosys did not read it within the limit of {MAX_SECONDS} s") from None
    if child.returncode:
        said = child.stderr.decode(errors="replace").strip().replace("source:", "line ")
        cause = " ".join(said.replace("ERROR: ", "").split())[-300:]
        raise ParameterError(f"Yosys cannot read it: {cause or 'it crashed'}")

"""What the writers of DNF formats accept."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TypeAlias

import numpy as np

from dnflearn.base.errors import ParameterError
from dnflearn.engine.results import LearnResult, OutputsResult
from dnflearn.functions.circuit import Circuit
from dnflearn.functions.covers import Work
from dnflearn.functions.dnf import DNF
from dnflearn.functions.function import BooleanFunction
from dnflearn.functions.table import TruthTable
from dnflearn.functions.tree import DecisionTree

Formulas: TypeAlias = BooleanFunction | Sequence[BooleanFunction] | LearnResult | OutputsResult


def as_dnf_circuit(formulas: Formulas) -> Circuit[DNF]:
    """Return one function or several as DNFs, keeping their names."""
    if isinstance(formulas, LearnResult | OutputsResult):
        formulas = formulas.hypothesis
    outputs = formulas if isinstance(formulas, Sequence) else [formulas]
    names = formulas.output_names if isinstance(formulas, Circuit) else None
    circuit = Circuit(map(_as_dnf, outputs), names)
    n, inputs = circuit.n, circuit.names
    return Circuit(
        [d if d.names or not inputs else DNF(n, d.terms, inputs) for d in circuit], names
    )


def _as_dnf(function: BooleanFunction) -> DNF:
    if isinstance(function, DNF):
        return function
    if isinstance(function, DecisionTree):
        return function.to_dnf()
    if isinstance(function, TruthTable):
        n, points = function.n, np.flatnonzero(function.values)
        Work().spend(n * len(points))
        return DNF(n, ({i: x >> i & 1 for i in range(n)} for x in points.tolist()), function.names)
    raise ParameterError(
        f"{function!r} is not a DNF; save it as JSON, or learn with the method 'terms'"
    )

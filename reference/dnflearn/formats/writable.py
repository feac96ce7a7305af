"""What the writers of DNF formats accept."""

from __future__ import annotations

import reprlib
from collections.abc import Sequence
from typing import TypeAlias

from dnflearn.base.errors import ParameterError
from dnflearn.functions.circuit import Circuit
from dnflearn.functions.dnf import DNF
from dnflearn.functions.function import (
    BooleanFunction,
    Hypothesis,
)
from dnflearn.functions.partial import PartialFunction
from dnflearn.functions.storable import (
    Storable,
)

Formulas: TypeAlias = Storable | Sequence[BooleanFunction]


def as_circuit(formulas: Formulas) -> Circuit[BooleanFunction]:
    """Return a result, a function or several functions as a circuit, keeping their names."""
    outputs: Sequence[object]
    if isinstance(formulas, Storable):
        outputs, names = formulas.as_function().by_output(), formulas.output_names
    else:
        outputs, names = formulas if isinstance(formulas, Sequence) else [formulas], None
    return Circuit(map(_boolean, outputs), names)


def as_total_circuit(formulas: Formulas) -> Circuit[BooleanFunction]:
    """Do as `as_circuit`, for a format that has no place for don't-cares."""
    circuit = as_circuit(formulas)
    if any(isinstance(output, PartialFunction) for output in circuit):
        raise ParameterError(
            "only PLA and JSON files keep don't-cares; to make them false, "
            "write the function's `.on`, or give `dnflearn convert` --drop-dont-cares"
        )
    return circuit


def as_dnf_circuit(formulas: Formulas) -> Circuit[DNF]:
    """Do as `as_total_circuit`, for a format that holds DNFs."""
    circuit = as_total_circuit(formulas)
    n, inputs, dnfs = circuit.n, circuit.names, (output.to_dnf() for output in circuit)
    named = [d if d.names or not inputs else DNF(n, d.terms, inputs) for d in dnfs]
    return Circuit(named, circuit.output_names)


def _boolean(function: object) -> BooleanFunction:
    if isinstance(function, BooleanFunction):
        return function
    if isinstance(function, Hypothesis):
        return function.to_dnf()
    raise ParameterError(
        f"{reprlib.repr(function)} is not a DNF; give a formula, a list of them or a result"
    )

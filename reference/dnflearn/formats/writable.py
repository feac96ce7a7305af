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
from dnflearn.functions.storable import (
    Storable,
)

Formulas: TypeAlias = Storable | Sequence[BooleanFunction]


def as_dnf_circuit(formulas: Formulas) -> Circuit[DNF]:
    """Return a result, a function or several functions as DNFs, keeping their names."""
    outputs: Sequence[object]
    if isinstance(formulas, Storable):
        outputs, names = formulas.as_function().by_output(), formulas.output_names
    else:
        outputs, names = formulas if isinstance(formulas, Sequence) else [formulas], None
    circuit = Circuit(map(_as_dnf, outputs), names)
    n, inputs = circuit.n, circuit.names
    return Circuit(
        [d if d.names or not inputs else DNF(n, d.terms, inputs) for d in circuit], names
    )


def _as_dnf(function: object) -> DNF:
    if not isinstance(function, Hypothesis):
        raise ParameterError(
            f"{reprlib.repr(function)} is not a DNF; give a formula, a list of them or a result"
        )
    return function.to_dnf()

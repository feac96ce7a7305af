"""What an algorithm accepts as its target: an oracle, or a known function that stands for one."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from typing import TypeAlias

from dnflearn.base.errors import ParameterError
from dnflearn.base.types import Bits, Floats
from dnflearn.functions.circuit import Circuit
from dnflearn.functions.function import BooleanFunction
from dnflearn.functions.polynomial import SparsePolynomial
from dnflearn.oracle.oracle import BooleanOracle, MultiOracle, Oracle, RealOracle

BooleanTarget: TypeAlias = BooleanOracle | BooleanFunction
MultiTarget: TypeAlias = MultiOracle | Sequence[BooleanFunction]
Target: TypeAlias = (
    "BooleanTarget | RealOracle | SparsePolynomial[float] | SparsePolynomial[Fraction]"
)
ScalarOracle: TypeAlias = BooleanOracle | RealOracle


def as_boolean_oracle(target: BooleanTarget) -> BooleanOracle:
    """Return the oracle of a Boolean target."""
    if isinstance(target, BooleanOracle):
        return target
    if isinstance(target, BooleanFunction):
        return Oracle.boolean(target.evaluate, target.n, names=target.names)
    if isinstance(target, RealOracle | SparsePolynomial):
        raise ParameterError(
            "the target must be Boolean, not real; threshold it in Oracle.boolean, "
            "or call heavy_coefficients"
        )
    if isinstance(target, MultiOracle | Sequence) and not isinstance(target, str):
        raise ParameterError("the target has many outputs; choose one, or call learn_outputs")
    raise ParameterError(
        f"the target must be an oracle or a formula, not {type(target).__name__}; "
        "wrap a function as Oracle.boolean(fn, n)"
    )


def as_oracle(target: Target) -> ScalarOracle:
    """Return the oracle of a Boolean or real target."""
    if isinstance(target, RealOracle):
        return target
    if isinstance(target, SparsePolynomial):
        polynomial = target
        bound = float(sum(abs(Fraction(c)) for c in polynomial.coefficients.values())) or 1.0
        return Oracle.real(Clipped(polynomial, bound), target.n, bound, names=target.names)
    return as_boolean_oracle(target)


def as_multi_oracle(target: MultiTarget) -> MultiOracle:
    """Return the oracle of a target with many outputs."""
    if isinstance(target, MultiOracle):
        return target
    outputs = target if isinstance(target, Sequence) else []
    circuit = outputs if isinstance(outputs, Circuit) else Circuit(outputs)
    return Oracle.multi(
        circuit.evaluate, circuit.n, len(circuit), circuit.output_names, names=circuit.names
    )


class Clipped:
    """A polynomial whose rounding errors cannot take it past the sum of its magnitudes."""

    def __init__(
        self, polynomial: SparsePolynomial[float] | SparsePolynomial[Fraction], bound: float
    ) -> None:
        self.function, self._bound = polynomial, bound

    def __call__(self, bits: Bits) -> Floats:
        return self.function.evaluate(bits).clip(-self._bound, self._bound)

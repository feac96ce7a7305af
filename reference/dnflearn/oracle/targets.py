"""What an algorithm accepts as its target: an oracle, or a known function that stands for one."""

from __future__ import annotations

import reprlib
from collections.abc import Sequence
from fractions import Fraction
from functools import partial
from typing import Any, Protocol, TypeAlias, TypeVar, runtime_checkable

from numpy.typing import ArrayLike

from dnflearn.base.errors import ParameterError
from dnflearn.base.types import Bits, Booleans, Floats
from dnflearn.functions.circuit import Circuit
from dnflearn.functions.function import BooleanFunction, Described
from dnflearn.functions.polynomial import SparsePolynomial
from dnflearn.functions.rules import Rules
from dnflearn.inputs.space import BitSpace
from dnflearn.oracle.dataset import Dataset
from dnflearn.oracle.oracle import BooleanOracle, MultiOracle, Oracle, RealOracle
from dnflearn.oracle.slips import not_a_target


@runtime_checkable
class Game(Protocol):
    """A cooperative game as shapiq defines one."""

    n_players: int

    def __call__(self, coalitions: Booleans, /) -> ArrayLike:
        """Return the worth of each row, which is true for the members."""


BooleanTarget: TypeAlias = BooleanOracle | BooleanFunction
MultiTarget: TypeAlias = MultiOracle | Sequence[BooleanFunction]
Target: TypeAlias = (
    "BooleanTarget | RealOracle | Game | SparsePolynomial[float] | SparsePolynomial[Fraction]"
)
ScalarOracle: TypeAlias = BooleanOracle | RealOracle
_Oracle = TypeVar("_Oracle", bound=Oracle[Any])


def require_target(target: object) -> None:
    """Raise unless some algorithm accepts this as its target, and say how to make it one."""
    listed = isinstance(target, Sequence) and all(isinstance(f, Described) for f in target)
    known = isinstance(target, Oracle | Described | Dataset | Game)
    if isinstance(target, str) or not (listed or known):
        raise not_a_target(target)


def as_boolean_oracle(target: BooleanTarget, *, any_space: bool = False) -> BooleanOracle:
    """Return the oracle of a Boolean target, which must be over bits unless ``any_space``."""
    if isinstance(target, Rules):
        target = _of(target, Oracle.over(target.features, target.evaluate))
    if isinstance(target, BooleanOracle):
        if not any_space and not isinstance(target.space, BitSpace):
            raise ParameterError(
                "this needs a function of bits; for features, call learn or explain"
            )
        return target
    if isinstance(target, BooleanFunction):
        return _of(target, Oracle.boolean(target.evaluate, target.n, names=target.names))
    if isinstance(target, RealOracle | SparsePolynomial | Game):
        raise ParameterError(
            "the target must be Boolean, not real; threshold it in Oracle.boolean, "
            "or call heavy_coefficients"
        )
    if isinstance(target, Dataset):
        raise ParameterError("a Dataset cannot be asked about new points; call learn on it")
    if isinstance(target, MultiOracle) and target.classes:
        raise ParameterError(
            f"there are the classes {reprlib.repr(list(target.classes.chosen))}; choose one with "
            f"positive={target.classes.chosen[0]!r}, or call learn_outputs for rules for each"
        )
    require_target(target)
    raise ParameterError("the target has many outputs; choose one, or call learn_outputs")


def as_oracle(target: Target) -> ScalarOracle:
    """Return the oracle of a Boolean or real target."""
    if isinstance(target, RealOracle):
        return target
    if isinstance(target, Game):
        names = list(getattr(target, "player_name_lookup", None) or ()) or None
        return Oracle.real(partial(_worths, target), target.n_players, names=names)
    if isinstance(target, SparsePolynomial):
        bound = float(sum(abs(Fraction(c)) for c in target.coefficients.values())) or 1.0
        clipped = partial(_clipped, target, bound)
        return _of(target, Oracle.real(clipped, target.n, bound, names=target.names))
    return as_boolean_oracle(target)


def as_multi_oracle(target: MultiTarget) -> MultiOracle:
    """Return the oracle of a target with many outputs."""
    if isinstance(target, MultiOracle):
        return target
    if isinstance(target, BooleanOracle) and target.classes:
        raise ParameterError("two classes, or a positive one, make a single output; call learn")
    if isinstance(target, BooleanOracle) and not isinstance(target.space, BitSpace):
        raise ParameterError("this has one output; call learn, or give Oracle.over its `outputs`")
    outputs = target if isinstance(target, Sequence) else []
    circuit = outputs if isinstance(outputs, Circuit) else Circuit(outputs)
    if isinstance(first := circuit[0], Rules):
        outputs_given = circuit.output_names or len(circuit)
        return _of(circuit, Oracle.over(first.features, circuit.evaluate, outputs_given))
    shape = circuit.n, len(circuit), circuit.output_names
    return _of(circuit, Oracle.multi(circuit.evaluate, *shape, names=circuit.names))


def _of(known: Described, oracle: _Oracle) -> _Oracle:
    oracle.known, oracle.deterministic = known, True
    return oracle


def _worths(game: Game, bits: Bits) -> ArrayLike:
    return game(bits.astype(bool))


def _clipped(polynomial: SparsePolynomial[Any], bound: float, bits: Bits) -> Floats:
    """Keep rounding errors from taking a polynomial past the sum of its magnitudes."""
    return polynomial.evaluate(bits).clip(-bound, bound)

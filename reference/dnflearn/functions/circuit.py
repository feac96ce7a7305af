"""Several Boolean functions of the same variables."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Sequence
from functools import cached_property
from typing import Any, TypeVar, overload

import numpy as np
from numpy.typing import ArrayLike

from dnflearn.base import validation
from dnflearn.base.errors import ParameterError
from dnflearn.base.types import Booleans
from dnflearn.functions.dnf import DNF, FormulaBank
from dnflearn.functions.function import (
    BooleanFunction,
    Hypothesis,
    boolean_from,
    counted,
)
from dnflearn.functions.naming import common_names
from dnflearn.functions.notebook import Table
from dnflearn.functions.partial import PartialFunction
from dnflearn.functions.storable import (
    Document,
    to_document,
)

Output_co = TypeVar("Output_co", bound=BooleanFunction, covariant=True)


class Circuit(Hypothesis, Sequence[Output_co], kind="circuit"):
    """A sequence of functions, one for each output. An output's name also serves as its index.

    Parameters
    ----------
    outputs
        Known Boolean functions over the same variables.
    output_names
        A name for each.

    Raises
    ------
    ParameterError
        If there is no output, or their variables differ.

    Examples
    --------
    >>> from dnflearn import DNF
    >>> half_adder = Circuit([DNF(2, [{0: 1, 1: 0}, {0: 0, 1: 1}]), DNF(2, [{0: 1, 1: 1}])],
    ...                      ["sum", "carry"])
    >>> half_adder["carry"], half_adder.predict([[1, 1]]).tolist()
    (<DNF x0 & x1>, [[False, True]])
    >>> half_adder.output_name(1), half_adder.output_number("sum")
    ('carry', 0)
    """

    def __init__(
        self, outputs: Iterable[Output_co], output_names: Iterable[str] | None = None
    ) -> None:
        self._outputs = tuple(outputs)
        if (
            not all(isinstance(output, BooleanFunction) for output in self._outputs)
            or len({output.n for output in self._outputs}) != 1
        ):
            raise ParameterError(
                "many outputs are given as Oracle.multi(fn, n, outputs), "
                "or as a non-empty list of formulas with the same n"
            )
        super().__init__(self._outputs[0].n, common_names(self._outputs))
        self.output_names = validation.variable_names(output_names, len(self._outputs))

    def output_name(self, output: int) -> str:
        """Return an output's name, which is ``y0``, ``y1``, ... if none was given.

        Parameters
        ----------
        output
            The output's number.
        """
        return f"y{output}" if self.output_names is None else self.output_names[output]

    def output_number(self, name: str) -> int:
        """Return the number of the output that has a name.

        Parameters
        ----------
        name
            The output's name.

        Raises
        ------
        ParameterError
            If no output has it.
        """
        names = self.output_names or tuple(map(self.output_name, range(len(self))))
        if name not in names:
            raise ParameterError(f"no output is named {name!r}; give a name such as {names[0]!r}")
        return names.index(name)

    def __len__(self) -> int:
        return len(self._outputs)

    @overload
    def __getitem__(self, key: int | str) -> Output_co: ...
    @overload
    def __getitem__(self, key: slice) -> Sequence[Output_co]: ...
    def __getitem__(self, key: int | str | slice) -> Output_co | Sequence[Output_co]:
        if isinstance(key, str):
            key = self.output_number(key)
        if not isinstance(key, slice) and not -len(self) <= key < len(self):
            raise IndexError(f"there is no output {key}; they run from 0 to {len(self) - 1}")
        return self._outputs[key]

    @cached_property
    def _bank(self) -> FormulaBank | None:
        ons = [f.on if isinstance(f, PartialFunction) else f for f in self._outputs]
        formulas = [f for f in ons if isinstance(f, DNF)]
        return FormulaBank(formulas) if len(formulas) == len(ons) > 1 else None

    def evaluate(self, bits: Any) -> Booleans:
        """Do the work of `predict` on a batch that is known to be valid."""
        if self._bank:
            return self._bank.evaluate(bits)
        # Each output then reads its variables contiguously; features come by column already.
        columns: Any = bits if isinstance(bits, dict) else np.asfortranarray(bits)
        return np.stack([output.evaluate(columns) for output in self._outputs], axis=1)

    def predict(self, X: ArrayLike) -> Booleans:
        """Return a row of outputs for each row of an ``(m, n)`` array of zeros and ones."""
        named = (output for output in self._outputs if output.names)
        return self.evaluate(next(named, self._outputs[0]).batch(X, self._outputs))

    def description(self) -> Hashable:
        return tuple((type(output).__name__, output.description()) for output in self._outputs)

    @property
    def size(self) -> int:
        """The sum of the outputs' sizes."""
        return sum(output.size for output in self._outputs)

    def _as_table(self) -> Table:
        return Table(
            ("number", "output"), [(str(j), self.output_name(j)) for j in range(len(self))]
        )

    def summary(self) -> str:
        return f"circuit of {counted(len(self), 'output')}"

    def by_output(self) -> Sequence[Output_co]:
        return self._outputs

    def fields(self) -> dict[str, object]:
        return {"output_names": self.output_names, "outputs": list(map(to_document, self))}

    @classmethod
    def from_fields(cls, fields: Document) -> Circuit[BooleanFunction]:
        return Circuit(map(boolean_from, fields["outputs"]), fields["output_names"])

"""Boolean functions given by all their values."""

from __future__ import annotations

import base64
from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import ArrayLike

from dnflearn.base import validation
from dnflearn.base.errors import LimitError, ParameterError
from dnflearn.base.points import blocks, pack, point_range, unpack
from dnflearn.base.types import Bits, Booleans
from dnflearn.functions.builder import Builder
from dnflearn.functions.covers import Work
from dnflearn.functions.dnf import DNF
from dnflearn.functions.function import BooleanFunction, counted
from dnflearn.functions.gates import Wire
from dnflearn.functions.storable import (
    Document,
)
from dnflearn.functions.term import agreeing

MAX_TABLE_VARIABLES = 26
"""A table then takes 64 MiB, and its transform in floats 512 MiB."""

_BLOCK_POINTS = 1 << 16  # Unpacked to a byte a variable, a block stays under 2 MiB.


def table_size(n: int) -> int:
    """Return ``2 ** n``, refusing a table past the limit."""
    if n > MAX_TABLE_VARIABLES:
        raise LimitError(
            f"a truth table of {n} variables is past the limit of {MAX_TABLE_VARIABLES}; "
            "exact.spectrum and heavy_coefficients need no table"
        )
    return 1 << n


class TruthTable(BooleanFunction, kind="table"):
    """The ``2 ** n`` truth values of a function; variable ``i`` is bit ``i`` of the index.

    Parameters
    ----------
    values
        A flat list of ``2 ** n`` booleans, or zeros and ones.
    names
        The variables' names. By default they are ``x0``, ``x1``, ...

    Raises
    ------
    ParameterError
        If the length is not a power of two, or a value is no truth value.

    Examples
    --------
    >>> TruthTable([0, 1, 0, 0]).predict([[1, 0], [0, 1]]).tolist()
    [True, False]
    """

    def __init__(self, values: ArrayLike, names: Iterable[str] | None = None) -> None:
        array = np.asarray(values)
        if array.ndim != 1 or array.size < 2 or array.size.bit_count() != 1:
            raise ParameterError(
                f"a truth table has shape {array.shape}; give a flat list of 2, 4, 8, ... values"
            )
        super().__init__(array.size.bit_length() - 1, names)
        table_size(self.n)
        if array.dtype != np.bool_ and ((array != 0) & (array != 1)).any():
            raise ParameterError(
                "a truth table holds booleans or 0/1; for +1/-1 values with -1 as true, "
                "pass `values == -1`"
            )
        self.values: Booleans = array.astype(np.bool_)
        self.values.flags.writeable = False

    @staticmethod
    def of(function: BooleanFunction) -> TruthTable:
        """Tabulate a known function. A table is returned as it is.

        Parameters
        ----------
        function
            A known Boolean function.

        Raises
        ------
        LimitError
            If it has too many variables.

        Examples
        --------
        >>> import dnflearn as dl
        >>> TruthTable.of(dl.parse_formula("a & b")).values.tolist()
        [False, False, False, True]
        """
        if isinstance(function, TruthTable):
            return function
        values = np.empty(table_size(function.n), np.bool_)
        for block in blocks(len(values), _BLOCK_POINTS):
            points = point_range(block.start, block.stop)
            values[block] = function.evaluate(unpack(points, function.n))
        return TruthTable(values, function.names)

    @property
    def size(self) -> int:
        """The number of entries."""
        return len(self.values)

    def evaluate(self, bits: Bits) -> Booleans:
        return self.values[pack(bits)[:, 0]]

    def description(self) -> bytes:
        return np.packbits(self.values, bitorder="little").tobytes()

    def fields(self) -> dict[str, object]:
        return super().fields() | {"bits": base64.b64encode(self.description()).decode()}

    @classmethod
    def from_fields(cls, fields: Document) -> TruthTable:
        n = validation.variable_count(fields["n"])
        octets = np.frombuffer(base64.b64decode(fields["bits"], validate=True), np.uint8)
        if len(octets) != (table_size(n) + 7) // 8:
            raise ParameterError(f"the table does not have 2 ** {n} bits")
        return TruthTable(np.unpackbits(octets, count=1 << n, bitorder="little"), fields["names"])

    def to_dnf(self) -> DNF:
        """Return the DNF with one term for each true point."""
        points, everything = np.flatnonzero(self.values), self.size - 1
        Work().spend(self.n * len(points))
        return DNF(self.n, (agreeing(x, everything) for x in points.tolist()), self.names)

    def wired(self, gates: Builder, inputs: Sequence[Wire]) -> Wire:
        wires = self.values.astype(np.int64)
        for wire in inputs:  # Each round halves the table, with a gate for each distinct pair.
            pairs, place = np.unique(wires[::2] << 32 | wires[1::2], return_inverse=True)
            chosen = [gates.choose(wire, *divmod(pair, 1 << 32)) for pair in pairs.tolist()]
            wires = np.array(chosen, np.int64)[place]
        return int(wires[0])

    def summary(self) -> str:
        return f"truth table of {counted(self.size, 'entry', 'entries')}"

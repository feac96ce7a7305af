"""Many ANDs or XORs of variables, evaluated on 64 points per machine word."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import chain

import numpy as np

from dnflearn.base.points import blocks, pack
from dnflearn.base.types import Bits, Packed

_WORKING_BYTES = 1 << 22


class Gates:
    """A list of gates over literals, where ``2 * i`` is variable i and ``2 * i + 1`` its negation.

    ``operation`` is ``np.bitwise_and`` or ``np.bitwise_xor``. An empty gate gives its identity.
    """

    def __init__(self, operation: np.ufunc, gates: Sequence[Sequence[int]]) -> None:
        sizes = np.array([len(gate) for gate in gates], np.intp)
        literals = np.fromiter(chain.from_iterable(gates), np.intp)
        self._operation = operation
        self._count = len(gates)
        self._used, place = np.unique(literals >> 1, return_inverse=True)
        rows = place + len(self._used) * (literals & 1)
        starts = np.cumsum(sizes) - sizes
        # Gates of one size form a rectangle, which one reduction evaluates.
        self._groups = [
            (members, rows[starts[members] + np.arange(size)[:, None]])
            for size in set(sizes.tolist())
            for members in [np.flatnonzero(sizes == size)]
        ]
        point_bytes = 1 + len(self._used) + self._count + len(literals) // 8
        self._block = 64 * max(1, _WORKING_BYTES // (64 * point_bytes))

    def run(self, bits: Bits) -> Iterator[tuple[slice, Packed]]:
        """Yield blocks of points with their outputs: a row per gate and a bit per point."""
        for block in blocks(len(bits), self._block):
            columns = pack(np.ascontiguousarray(bits[block].T[self._used]))
            literals = np.concatenate([columns, ~columns])
            outputs = np.empty((self._count, columns.shape[1]), np.uint64)
            for members, rows in self._groups:
                outputs[members] = self._operation.reduce(literals[rows], axis=0)
            yield block, outputs

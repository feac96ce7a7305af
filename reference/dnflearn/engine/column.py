"""One output of a probe that has many, for a search that knows of only one."""

from __future__ import annotations

import numpy as np

from dnflearn.base.points import pack
from dnflearn.base.types import Booleans, Packed
from dnflearn.oracle.memory import Memory
from dnflearn.oracle.oracle import Oracle
from dnflearn.oracle.probe import Probe


class _ColumnMemory(Memory[np.bool_]):
    def __init__(self, shared: Memory[np.bool_], output: int) -> None:
        super().__init__()
        self._shared, self._output = shared, output

    def contents(self) -> list[tuple[Packed, Booleans]]:
        return [(points, rows[:, self._output]) for points, rows in self._shared.contents()]


class Column(Probe[np.bool_]):
    """Asks through the shared probe, so that every answer serves all the outputs."""

    def __init__(self, shared: Probe[np.bool_], output: int) -> None:
        oracle = Oracle.boolean(
            lambda bits: self.ask(pack(bits)),
            shared.n,
            names=shared.oracle.names,
            batch_size=shared.oracle.batch_size,
        )
        super().__init__(oracle, shared.limit)
        self.memory = _ColumnMemory(shared.memory, output)
        self._shared, self._output = shared, output

    @property
    def remaining(self) -> int:
        return self._shared.remaining

    def report(self, stage: str | None = None, error: float | None = None) -> None:
        self._shared.report(stage)

    def ask(self, points: Packed, *, keep: bool = True) -> Booleans:
        before = self._shared.spent
        rows = self._shared.ask(points)
        self.spent += self._shared.spent - before
        return rows[:, self._output].copy()

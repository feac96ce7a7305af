"""A DNF that is kept as the gates of a formula until its terms are asked for."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from functools import cached_property

from dnflearn.base.types import Bits, Booleans
from dnflearn.functions.builder import Builder
from dnflearn.functions.covers import Cover
from dnflearn.functions.dnf import DNF
from dnflearn.functions.function import Counting, Shape, Variables, counted
from dnflearn.functions.gates import Wire
from dnflearn.functions.netlist import NetlistOutput
from dnflearn.functions.term import Term


class Factored(DNF):
    """Predicts, is counted and becomes a netlist by its gates. All else calls ``expand``, once."""

    def __init__(self, gates: NetlistOutput, expand: Callable[[], Cover]) -> None:
        Variables.__init__(self, gates.n, gates.names)
        self._netlist, self._expand = gates, expand

    @cached_property
    def _terms(self) -> tuple[Term, ...]:  # type: ignore[override]
        return tuple(self._expand())

    def to_dnf(self) -> DNF:
        return DNF(self.n, self._terms, self.names)

    def evaluate(self, bits: Bits) -> Booleans:
        return self._netlist.evaluate(bits)

    def mentioned(self) -> set[int]:
        return self._netlist.mentioned()

    def counted_by(self, counting: Counting[Shape]) -> Shape:
        return counting.gates(self)

    def wired(self, gates: Builder, inputs: Sequence[Wire]) -> Wire:
        return self._netlist.wired(gates, inputs)

    def renumbered(  # type: ignore[override]
        self, variables: Sequence[int], n: int, names: tuple[str, ...] | None
    ) -> NetlistOutput:
        return self._netlist.renumbered(variables, n, names)

    def description(self) -> Hashable:  # type: ignore[override]
        return self._netlist.graph

    def fields(self) -> dict[str, object]:
        return self.to_dnf().fields()

    def term_texts(self) -> list[str]:
        return self.to_dnf().term_texts()

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, DNF):
            return NotImplemented
        return super().__eq__(other) is True or self.to_dnf() == other.to_dnf()

    def __hash__(self) -> int:
        return hash(self.to_dnf())

    def __repr__(self) -> str:
        size = counted(self._netlist.size, "gate")
        return f"<formula of {size} over {counted(self.n, 'variable')}>"

"""Netlists: Boolean functions given by gates, which their outputs share."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import cached_property

from dnflearn.base import validation
from dnflearn.base.types import Bits, Booleans
from dnflearn.functions.builder import Builder
from dnflearn.functions.circuit import Circuit
from dnflearn.functions.covers import multiplied_out
from dnflearn.functions.dnf import DNF
from dnflearn.functions.function import BooleanFunction, Counting, Shape, counted
from dnflearn.functions.gates import Graph, Wire
from dnflearn.functions.storable import Document


class NetlistOutput(BooleanFunction, kind="netlist_output"):
    """One output of a `Netlist`. It simulates only the gates that it reads."""

    def __init__(self, shared: Graph, output: int = 0, names: Iterable[str] | None = None) -> None:
        super().__init__(shared.n, names)
        self._shared, self._wire = shared, shared.outputs[output]

    @cached_property
    def graph(self) -> Graph:
        """The gates that it reads."""
        return self._shared.cone([self._wire])

    @property
    def size(self) -> int:
        """The number of AND gates."""
        return len(self.graph.gates)

    def evaluate(self, bits: Bits) -> Booleans:
        return self.graph.simulate(bits)[:, 0]

    def description(self) -> Graph:
        return self.graph

    def fields(self) -> dict[str, object]:
        return super().fields() | {"gates": self.graph.gates, "output": self.graph.outputs[0]}

    @classmethod
    def from_fields(cls, fields: Document) -> NetlistOutput:
        return cls(_checked(fields["n"], fields["gates"], [fields["output"]]), 0, fields["names"])

    def mentioned(self) -> set[int]:
        return set(self.graph.variables)

    def counted_by(self, counting: Counting[Shape]) -> Shape:
        return counting.gates(self)

    def renumbered(
        self, variables: Sequence[int], n: int, names: tuple[str, ...] | None
    ) -> NetlistOutput:
        gates = Builder(n)
        wire = self.wired(gates, [gates.inputs[i] for i in variables])
        return NetlistOutput(gates.graph([wire]), 0, names)

    def to_dnf(self) -> DNF:
        """Multiply the gates out, or raise `LimitError` if that takes too many literals."""
        return DNF(self.n, multiplied_out(self.graph), self.names)

    def wired(self, gates: Builder, inputs: Sequence[Wire]) -> Wire:
        return gates.copy(self.graph, inputs)[0]

    def summary(self) -> str:
        return f"netlist of {counted(self.size, 'gate')}"


class Netlist(Circuit[NetlistOutput], kind="netlist"):
    """A `Circuit` of two-input AND gates and inverters, as `read_netlist` returns.

    ``predict`` simulates each gate once for all outputs, on many points at a time. An output,
    taken by number or by name, is a Boolean function of its own.

    Parameters
    ----------
    graph
        The gates and the output wires. `of` makes them from any functions.
    names, output_names
        The names of the inputs and of the outputs, or None.

    Examples
    --------
    >>> from dnflearn import DNF
    >>> netlist = Netlist.of(Circuit([DNF(2, [{0: 1, 1: 1}]), DNF(2, [{0: 0}])], ["and", "not"]))
    >>> netlist, netlist.predict([[1, 1]]).tolist()
    (<netlist of 1 gate and 2 outputs over 2 variables>, [[True, False]])
    >>> netlist["not"].predict([[0, 1]]).tolist()
    [True]
    """

    def __init__(
        self,
        graph: Graph,
        names: Iterable[str] | None = None,
        output_names: Iterable[str] | None = None,
    ) -> None:
        names = validation.variable_names(names, graph.n)
        outputs = (NetlistOutput(graph, j, names) for j in range(len(graph.outputs)))
        super().__init__(outputs, output_names)
        self.graph = graph

    @staticmethod
    def of(circuit: Circuit[BooleanFunction]) -> Netlist:
        """Build the gates of a circuit's outputs.

        Parameters
        ----------
        circuit
            A circuit of formulas, trees or other known functions.

        Examples
        --------
        >>> import dnflearn as dl
        >>> Netlist.of(Circuit([dl.DNF(3, [{0: 1, 1: 1, 2: 1}])])).size
        2
        """
        gates = Builder(circuit.n)
        graph = gates.graph([output.wired(gates, gates.inputs) for output in circuit])
        return Netlist(graph, circuit.names, circuit.output_names)

    @property
    def size(self) -> int:
        """The number of AND gates, counting a shared one once."""
        return len(self.graph.gates)

    def evaluate(self, bits: Bits) -> Booleans:
        return self.graph.simulate(bits)

    def description(self) -> Graph:
        return self.graph

    def fields(self) -> dict[str, object]:
        names = {"n": self.n, "names": self.names, "output_names": self.output_names}
        return {**names, "gates": self.graph.gates, "outputs": self.graph.outputs}

    @classmethod
    def from_fields(cls, fields: Document) -> Netlist:
        graph = _checked(fields["n"], fields["gates"], fields["outputs"])
        return Netlist(graph, fields["names"], fields["output_names"])

    def summary(self) -> str:
        return f"netlist of {counted(self.size, 'gate')} and {counted(len(self), 'output')}"


def _checked(n: int, gates: Sequence[Sequence[object]], outputs: Sequence[object]) -> Graph:
    """Return the graph of data that was read, if each wire comes from an earlier node."""

    def wire(value: object, node: int) -> Wire:
        return validation.integer("a wire", value, 0, 2 * node - 1)

    first = validation.variable_count(n) + 1
    pairs = tuple((wire(a, node), wire(b, node)) for node, (a, b) in enumerate(gates, first))
    return Graph(n, pairs, tuple(wire(output, first + len(pairs)) for output in outputs))

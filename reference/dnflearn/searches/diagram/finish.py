"""The last step for a diagram that is returned, or for a truth table that should be one."""

from __future__ import annotations

import numpy as np

from dnflearn.functions.diagram import Diagram
from dnflearn.functions.dnf import DNF
from dnflearn.functions.function import Branch
from dnflearn.functions.table import TruthTable
from dnflearn.searches.diagram.search import MAX_NODES
from dnflearn.searches.diagram.sifting import sifted
from dnflearn.searches.terms.table import VOTE_TERMS, VOTE_VARIABLES, table_formula

_WIDE = 4  # Nodes a variable. A narrower diagram has little to gain, and outputs may be many.
_FEW_LEVELS = 16  # So few are sifted in milliseconds, and someone may read the result.


def smallest(diagram: Diagram) -> Diagram:
    """Return an equal diagram, in an order with fewer nodes if sifting finds one."""
    levels = len(diagram.order)
    narrow = levels > _FEW_LEVELS and diagram.size <= _WIDE * levels
    if narrow or not levels < diagram.size <= MAX_NODES:
        return diagram
    return sifted(diagram, lambda _: 0.5, power=0)[0]


def table_diagram(table: TruthTable) -> Diagram | None:
    """Return a diagram equal to a table, unless it has too many nodes in the variables' own order.

    >>> table_diagram(TruthTable([0, 0, 0, 1])).lines()
    ['  #1 = x1 & x0']
    """
    nodes: list[Branch] = []
    numbers = table.values.astype(np.intp)
    for variable in range(table.n):
        first = len(nodes) + 2
        pairs, places = np.unique(numbers[::2] * first + numbers[1::2], return_inverse=True)
        if first + len(pairs) > MAX_NODES:
            return None
        nodes += [(variable, pair // first, pair % first) for pair in pairs.tolist()]
        numbers = places + first
    return smallest(Diagram(table.n, range(table.n)[::-1], nodes, names=table.names))


def diagram_formula(diagram: Diagram) -> DNF | None:
    """Return an equal DNF with no more terms than it has nodes, if its variables are few.

    >>> print(diagram_formula(Diagram(100, [7, 90], [(90, 0, 1), (7, 2, 1)])))
    x7 | x90
    """
    variables = sorted(diagram.order) or [0]
    if len(variables) > VOTE_VARIABLES:
        return None
    places = {variable: i for i, variable in enumerate(variables)}
    nodes = [(places[variable], low, high) for variable, low, high in diagram.nodes]
    small = Diagram(len(places), [places[v] for v in diagram.order], nodes, diagram.root)
    formula = table_formula(TruthTable.of(small), min(diagram.size + 1, VOTE_TERMS))
    return None if formula is None else formula.renumbered(variables, diagram.n, diagram.names)

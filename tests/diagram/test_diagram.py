"""The diagram as a hypothesis, against walking its nodes and against its truth table."""

from fractions import Fraction

import numpy as np
import pytest

import dnflearn as dl
from support import all_points, random_bits


def random_nodes(n, seed):
    """A shuffled order, and three nodes a level with random children further down."""
    rng = np.random.default_rng(seed)
    order, nodes = rng.permutation(n).tolist(), []
    for variable in reversed(order):
        below = len(nodes) + 2
        nodes += [(variable, *rng.integers(max(0, below - 5), below, 2).tolist()) for _ in range(3)]
    return order, nodes


def walk(nodes, x):
    node = len(nodes) + 1
    while node > 1:
        variable, *children = nodes[node - 2]
        node = children[x[variable]]
    return bool(node)


def greater(bits):
    """a > b, where a is the first half of the variables, highest bit first."""
    order, nodes, tie = [], [], 0
    for i in reversed(range(bits)):
        first = len(nodes) + 2
        nodes += [(bits + i, tie, 0), (bits + i, 1, tie), (i, first, first + 1)]
        order, tie = [i, bits + i, *order], first + 2
    return dl.Diagram(2 * bits, order, nodes)


@pytest.mark.parametrize("seed", range(12))
def test_every_form_of_a_diagram_has_its_values(seed, tmp_path):
    order, nodes = random_nodes(8, seed)
    diagram, X = dl.Diagram(8, order, nodes, names=list("abcdefgh")), all_points(8)
    expected = [walk(nodes, x) for x in X]
    dl.save(diagram, tmp_path / "d.json")
    loaded, dnf = dl.load(tmp_path / "d.json"), diagram.to_dnf()
    assert loaded == diagram and loaded.names == dnf.names == diagram.names and dnf.is_disjoint()
    for form in (diagram, loaded, dnf, dl.Netlist.of(dl.Circuit([diagram]))[0]):
        assert form.predict(X).tolist() == expected


@pytest.mark.parametrize("n", [6, 17])
def test_exact_answers_are_those_of_the_table(n):
    diagram, other = (dl.Diagram(n, *random_nodes(n, seed)) for seed in (1, 2))
    table = dl.TruthTable.of(diagram)
    assert diagram.size > n // 2
    for answer in (dl.exact.probability, dl.exact.influences, dl.exact.weight_by_degree):
        assert answer(diagram) == answer(table)
    assert dl.exact.spectrum(diagram, at_least=0.05) == dl.exact.spectrum(table, at_least=0.05)
    differ = int((table.values != dl.TruthTable.of(other).values).sum())
    assert dl.exact.distance(diagram, other) == Fraction(differ, 2**n)


def test_a_long_comparison_is_counted_in_its_own_order():
    diagram, X = greater(100), random_bits(1000, 200, 0)
    assert dl.exact.probability(diagram) == (1 - Fraction(1, 2**100)) / 2
    assert diagram.predict(X).tolist() == [x[:100] > x[100:] for x in X.tolist()]
    with pytest.raises(dl.LimitError, match="literals"):
        diagram.to_dnf()


def test_equal_functions_in_one_order_are_equal_diagrams():
    wasteful = [(2, 0, 1), (2, 0, 1), (2, 1, 0), (1, 2, 3), (0, 0, 5)]
    assert dl.Diagram(3, [0, 1, 2], wasteful) == dl.Diagram(3, [0, 2], [(2, 0, 1), (0, 0, 2)])


@pytest.mark.parametrize("value", [0, 1])
def test_a_constant(value):
    diagram = dl.Diagram(3, [], [], root=value)
    assert diagram.predict(all_points(3)).tolist() == [value] * 8
    assert dl.exact.probability(diagram) == diagram.to_dnf().size == value
    assert str(diagram).endswith(["false", "true"][value])


def test_the_text_of_each_kind_of_node():
    nodes = [(3, 1, 0), (2, 2, 0), (2, 1, 2), (1, 3, 4), (0, 5, 1)]
    assert dl.Diagram(4, range(4), nodes, names=["a", "b b", "c", "d"]).lines() == [
        "  #1 = a | #2",
        '  #2 = "b b" ? #4 : #3',
        "  #3 = ~c & ~d",
        "  #4 = ~c | ~d",
    ]


@pytest.mark.parametrize(
    ("order", "nodes", "cause"),
    [
        ([0, 1], [(0, 0, 1), (1, 0, 2)], "before the variables"),
        ([0], [(1, 0, 1)], "in the order"),
        ([0], [(0, 0, 2)], "a child"),
        ([0], [(0, 1)], "a node is"),
        ([0, 0], [], "variable"),
        ([5], [], "variable"),
    ],
)
def test_a_malformed_diagram_is_refused(order, nodes, cause):
    with pytest.raises(dl.ParameterError, match=cause):
        dl.Diagram(2, order, nodes)


def test_the_picture_has_a_row_for_each_variable_and_a_dot_for_each_node():
    pyplot = pytest.importorskip("matplotlib.pyplot")
    ax = dl.plot.diagram(greater(2))
    assert [label.get_text() for label in ax.get_yticklabels()] == ["x0", "x2", "x1", "x3"]
    assert sum(line.get_marker() == "o" for line in ax.lines) == greater(2).size
    pyplot.close("all")
    with pytest.raises(dl.ParameterError, match="give a Diagram"):
        dl.plot.diagram(dl.DNF(1, []))

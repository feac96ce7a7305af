"""A diagram in a fixed order, which gains a node for each mistake that it is shown.

Fixing the variables above some level leaves a *subfunction* of the target. Each node and each edge
stands for one, and an edge should lead to the node with its own. To find that node, it goes down a
tree of tests, where a test is a point that supplies the other variables. This is Kearns and
Vazirani's way to learn an automaton, with Rivest and Schapire's bisection. One tree serves all the
levels, so an edge skips the variables that do not matter to it at no cost.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from random import Random

from dnflearn.functions.function import Branch
from dnflearn.searches.diagram.order import BOTTOM, Job, Order

_SIDES = (False, True) * 2  # Four tries for a skipped variable cost less than one mistake does.


@dataclass(eq=False, slots=True)
class Node:
    """The subfunction that ``point`` leaves at a level, or false or true if it has no edges.

    The target has this ``answer`` at the point, and flipping the level's variable changes it.
    """

    level: int
    point: int
    answer: bool
    edges: Sequence[Edge] = ()
    mass: float = 0


@dataclass(eq=False, slots=True)
class Cell:
    """The subfunctions that give the answers of ``path`` on its tests: a place in the tree.

    It has two ``parts``, told apart by its ``test``, or else is a leaf with at most one node.
    """

    path: tuple[tuple[int, bool], ...] = ()
    node: Node | None = None
    claimed: bool = False
    test: int = 0
    parts: Sequence[Cell] = ()

    def split(self, test: int, answer: bool) -> None:
        """Divide a leaf by a test on which its node has this answer."""
        self.parts = [Cell((*self.path, (test, value))) for value in (False, True)]
        self.test, self.parts[answer].node, self.node = test, self.node, None


@dataclass(eq=False, slots=True)
class Edge:
    """The subfunction that ``point`` leaves at a level, known to be in ``cell``.

    Until it reaches a leaf, it keeps its old ``target``. ``mass`` is the share of inputs on it,
    and ``tried`` counts the probes along it.
    """

    point: int
    level: int
    cell: Cell
    target: Node
    mass: float
    tried: int = 0


class Graph:
    """The nodes and the tree. ``chance`` says how often a variable is 1, and ``test`` is any point.

    Its methods that are jobs may run side by side, and leave further jobs in ``waiting``.
    """

    def __init__(
        self, order: Order, chance: Callable[[int], float], rng: Random, test: int
    ) -> None:
        self.order, self._chance, self._rng = order, chance, rng
        self._ends = [Node(BOTTOM, 0, value) for value in (False, True)]
        self._tree = Cell(node=self._ends[False])
        self._tree.split(test, False)
        self._tree.parts[True].node = self._ends[True]
        self._root = Edge(0, 0, self._tree, self._ends[False], 1)
        self.nodes: list[Node] = []
        """Those that the root led to when `weigh` was last called, from the top down."""
        self.made = 0
        """All the nodes so far. The tree keeps even those that no edge leads to."""
        self.waiting: list[Job[None]] = []
        self.least_mass = 0.0
        """A lighter edge is left alone until a mistake passes over it."""
        self.most = 0
        """So is every edge, once so many nodes are made."""

    def path(self, point: int) -> list[Edge]:
        """Return the edges that a point follows."""
        edges, variables = [self._root], self.order.variables
        while (node := edges[-1].target).edges:
            edges.append(node.edges[point >> variables[node.level] & 1])
        return edges

    def weigh(self) -> None:
        """Bring ``nodes`` and the masses up to date, and queue the edges that are unsettled."""
        reached, edges = dict[Node, None](), [self._root]
        for edge in edges:
            if (node := edge.target) not in reached:
                reached[node], node.mass = None, 0
                edges += node.edges
        self.nodes = sorted((node for node in reached if node.edges), key=lambda node: node.level)
        self._root.target.mass = 1
        for node in self.nodes:
            self._share(node)
            for edge in node.edges:
                edge.target.mass += edge.mass
        self._queue([edge for edge in edges if edge.cell.node is not edge.target])

    def branches(self) -> tuple[list[Branch], int]:
        """Return the nodes and the root as a `Diagram` takes them, as of the last `weigh`."""
        numbers = {node: i for i, node in enumerate([*self._ends, *reversed(self.nodes)])}
        return [
            (self.order.variables[node.level], numbers[low.target], numbers[high.target])
            for node in reversed(self.nodes)
            for low, high in [node.edges]
        ], numbers[self._root.target]

    def masses(self) -> dict[int, float]:
        """Return, for each variable in use, the share of all inputs whose path tests it."""
        masses: defaultdict[int, float] = defaultdict(float)
        for node in self.nodes:
            masses[self.order.variables[node.level]] += node.mass
        return masses

    def pivots(self) -> dict[int, int]:
        """Return, for each variable in use, a point at which it matters: its heaviest node's."""
        nodes = sorted(self.nodes, key=lambda node: node.mass)
        return {self.order.variables[node.level]: node.point for node in nodes}

    def mend(self, point: int, label: bool, least_mass: float) -> Job[bool]:
        """Find an edge that differs from its target on a mistaken point, and part the two.

        Return False, and change nothing, if that edge is lighter than ``least_mass``.
        """
        steps = [(edge, edge.target) for edge in self.path(point)]
        if steps[-1][1].answer == label:  # Another job has just mended it.
            return True
        low, high = 0, len(steps)
        while high - low > 1:
            edge, _ = steps[middle := (low + high) // 2]
            right = (yield self.order.joined(edge.point, edge.level, point)) == label
            low, high = (middle, high) if right else (low, middle)
        edge, wrong = steps[low]
        if edge.mass < least_mass:
            return False
        yield from self._descend(edge)
        if edge.cell.node is wrong:
            edge.cell.split(point, not label)
            edge.cell = edge.cell.parts[label]
        yield from self._settle(edge)
        return True

    def _share(self, node: Node) -> None:
        low, high = node.edges
        high.mass = node.mass * self._chance(self.order.variables[node.level])
        low.mass = node.mass - high.mass

    def _queue(self, edges: Sequence[Edge]) -> None:
        if self.made < self.most:
            self.waiting += [self._settle(edge) for edge in edges if edge.mass >= self.least_mass]

    def _descend(self, edge: Edge) -> Job[None]:
        above = self.order.above[edge.level]
        while (cell := edge.cell).parts:
            edge.cell = cell.parts[(yield cell.test ^ (edge.point ^ cell.test) & above)]

    def _settle(self, edge: Edge) -> Job[None]:
        """Take an edge to a leaf with a node below it, making the leaf and the node if need be."""
        while True:
            yield from self._descend(edge)
            cell = edge.cell
            if (node := cell.node) is None:
                if not cell.claimed:
                    cell.claimed = True
                    edge.target = cell.node = yield from self._new_node(edge)
                return
            if node.level >= edge.level:
                edge.target = node
                return
            # The node's variable is fixed in the edge, so they differ on one side of it.
            answer = yield self.order.joined(edge.point, edge.level, node.point)
            if not cell.parts:
                flip = (answer == node.answer) << self.order.variables[node.level]
                cell.split(node.point ^ flip, not answer)
                edge.cell = cell.parts[answer]

    def _new_node(self, edge: Edge) -> Job[Node]:
        """Fix more of an edge's variables, for as long as no test shows that they matter."""
        last, other = edge.cell.path[-1]
        node = Node(BOTTOM, self.order.joined(edge.point, edge.level, last), other)
        while node.level > edge.level and (change := (yield from self._change(edge, node))):
            level, point = yield from self.order.bisect(node.point, *change, edge.level, node.level)
            if level < edge.level:  # The answers contradict each other.
                return self._ends[other]
            node = Node(level, point, change[1], mass=edge.mass)
        if node.level == BOTTOM:
            return self._ends[other]
        bit = 1 << self.order.variables[node.level]
        node.edges = [
            Edge(x, node.level + 1, self._tree, self._ends[node.answer ^ (x != node.point)], 0)
            for x in (node.point & ~bit, node.point | bit)
        ]
        self.made += 1
        self._share(node)
        self._queue(node.edges)
        return node

    def _change(self, edge: Edge, node: Node) -> Job[tuple[int, bool] | None]:
        """Return a test on which a would-be node differs from its edge, with the edge's answer."""
        order, tests = self.order, edge.cell.path[-2::-1]
        if node.level == BOTTOM:
            return next((test for test in tests if test[1] != node.answer), None)
        for side in _SIDES:
            own = node.point ^ side << order.variables[node.level]
            skipped = order.joined(self._rng.getrandbits(order.n), node.level, own)
            test = order.joined(edge.point, edge.level, skipped)
            if test != own and (answer := (yield test)) != node.answer ^ side:
                return test, answer
        for test, answer in tests:
            point = order.joined(node.point, node.level, test)
            if (node.answer if point == node.point else (yield point)) != answer:
                return test, answer
        return None

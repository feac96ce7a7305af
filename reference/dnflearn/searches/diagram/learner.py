"""Teaches a growing diagram its mistakes, in waves, and looks for more of them."""

from __future__ import annotations

import random
from collections import Counter
from collections.abc import Callable, Iterable
from functools import cache, partial
from itertools import chain, islice

import numpy as np

from dnflearn.base.points import from_integers, to_integers, unpack, word_count
from dnflearn.certificates.protocol import Sample
from dnflearn.functions.diagram import Diagram
from dnflearn.searches.diagram.commons import Commons
from dnflearn.searches.diagram.graph import Graph
from dnflearn.searches.diagram.order import Job, Order, side_by_side
from dnflearn.searches.diagram.stock import Stock
from dnflearn.searches.protocol import Ask, Steps, Task

_USUAL_POINTS = 256  # They give each variable's chance of a 1 to within a few hundredths.
_KEPT_MISTAKES = 4096  # Of one sample; mending so many mends most of the others too.
_BATCH_WORDS = 1 << 18  # 2 MiB of points at a time.
_FEWEST_READ = 64  # Mistakes taken from a stock, and one more for each node.
_ENTRY_BYTES, _NODE_BYTES = 100, 1200  # Python's objects, beside their points, as measured.
_NODES_PER_MISTAKE = 3  # In one wave. More at once would often find the same fault twice.
_FIRST_WAVE, _WAVE_GROWTH = 32, 1.5  # Nodes. The order and the memory are checked between waves.
_RECENT_SHARE = 8  # The last eighth of the lessons are those about what is still missing.
_GIVEN_UP = 1 << 62  # More tries than any point is allowed.
_MASS_POWER = 0.4  # A fault on a heavy edge matters more, but draws would find it anyway.
_UNTRIED_POWER = 1.5  # An edge's first probes find a fault ten times as often as its hundredth.

# The least mass of an edge that is settled unasked, or probed, as a share of the error or of
# epsilon. Without these, a carry chain would be followed to its end, where no input gets.
_SETTLED_OF_ERROR, _SETTLED_OF_EPSILON, _PROBED_OF_EPSILON = 3e-4, 0.01, 0.03


class Learner:
    """A `Graph` with the mistakes that wait for it. ``error`` is the caller's latest estimate."""

    def __init__(self, task: Task, order: Iterable[int], commons: Commons) -> None:
        self._task, self._epsilon, self._commons = task, float(task.goal.epsilon), commons
        # The task's own stream is kept for draws, so that every output makes the same ones.
        self.rng = np.random.default_rng(seed := int(task.rng.integers(1 << 63)))
        self._random = random.Random(seed)
        self._usual = task.distribution.draw(self.rng, _USUAL_POINTS)
        self.chance = cache(self._chance)
        self._backlog: list[tuple[int, bool]] = []
        self._lessons: dict[int, bool] = {}
        self._probes: set[int] = set()
        self._hints = _pairs(task.hints) if task.hints else []
        self._probes_read = 0
        self.batch = _BATCH_WORDS // word_count(task.n)
        self.error, self.asked = 1.0, 0
        self.restart(order)

    @property
    def bytes(self) -> int:
        """About how much memory it holds."""
        graph, point = self.graph, 8 * word_count(self._task.n)
        points = len(self._backlog) + len(self._lessons) + len(self._probes)
        points += len(graph.order.above) + _USUAL_POINTS
        return points * (point + _ENTRY_BYTES) + graph.made * (4 * point + _NODE_BYTES)

    def _chance(self, variable: int) -> float:
        ones = np.count_nonzero(self._usual[:, variable // 64] & np.uint64(1 << variable % 64))
        return (int(ones) + 1) / (_USUAL_POINTS + 2)

    def restart(self, order: Iterable[int]) -> None:
        """Begin again in another order, from the mistakes that taught the old diagram."""
        (test,) = to_integers(self._usual[:1])
        self.graph = Graph(Order(self._task.n, order), self.chance, self._random, test)
        self._backlog = [*self._lessons.items(), *self._backlog]
        self._tries: Counter[int] = Counter()

    def snapshot(self) -> Callable[[], Diagram]:
        """Return a way to build the diagram as it is now."""
        order, names = tuple(self.graph.order.variables), self._task.variables.names
        return partial(Diagram, self._task.n, order, *self.graph.branches(), names)

    def check(self, sample: Sample) -> int:
        """Keep the diagram's mistakes on a sample for later waves, and return their number."""
        values = self.snapshot()().evaluate(unpack(sample.points, self._task.n))
        wrong = np.flatnonzero(values != sample.labels)
        kept = wrong[:_KEPT_MISTAKES]
        self._note(Sample(sample.points[kept], sample.labels[kept]), probes=False)
        return len(wrong)

    def review(self, *, probes: bool) -> None:
        """Check the draws in stock, and perhaps the probes, whichever output bought them."""
        self._read(self._commons.draws, 0)
        if probes:
            self._read(self._commons.probes, 0)

    def _read(self, stock: Stock, since: int) -> None:
        most = _FEWEST_READ + len(self.graph.nodes)
        probes = stock is self._commons.probes
        self._note(stock.mistakes(self.snapshot()(), self._task.output, since, most), probes=probes)
        if probes:
            self._probes_read = stock.rows

    def _note(self, mistakes: Sample, *, probes: bool) -> None:
        self._backlog += (points := dict(_pairs(mistakes))).items()
        if probes:
            self._probes.update(points)
        else:  # A probe that was too rare to mend matters after all, once it is drawn.
            for point in self._probes.intersection(points):
                self._probes.remove(point)
                del self._tries[point]

    def wave(self) -> Steps[bool]:
        """Mend some of the waiting mistakes, and say whether there were any.

        The hints always wait, since any change may spoil one, and no draw would show it.
        """
        graph, rest = self.graph, iter(self._backlog)
        wrong = (lesson for lesson in chain(rest, self._hints) if self._is_due(*lesson))
        due = dict(islice(wrong, 2 + len(graph.nodes) // _NODES_PER_MISTAKE))
        self._backlog = [*due.items(), *rest]
        graph.least_mass = max(_SETTLED_OF_ERROR * self.error, _SETTLED_OF_EPSILON * self._epsilon)
        graph.most = _FIRST_WAVE + int(_WAVE_GROWTH * graph.made)
        graph.waiting += [self._mend(point, label) for point, label in due.items()]
        while graph.waiting:
            self.asked += yield from side_by_side(graph.waiting, self._task.n)
            graph.weigh()
        return bool(due)

    def _is_due(self, point: int, label: bool) -> bool:
        """Say if a point is still wrong. Only a flaky answer outlasts a few tries for each edge."""
        path = self.graph.path(point)
        return path[-1].target.answer != label and self._tries[point] <= 4 * len(path) + 8

    def _mend(self, point: int, label: bool) -> Job[None]:
        least = _PROBED_OF_EPSILON * self._epsilon if point in self._probes else 0
        if (yield from self.graph.mend(point, label, least)):
            self._tries[point] += 1
            self._lessons[point] = label
        else:
            self._tries[point] = _GIVEN_UP

    def probe(self, count: int) -> Steps[None]:
        """Look for mistakes near recent ones, which finds them far sooner than drawing does.

        Half of the points are a recent mistake with a quarter of its variables drawn anew. The
        rest follow an edge, by preference a heavy one that is little tried, and then such a point.
        """
        rng, n, order = self._random, self._task.n, self.graph.order
        least = min(_PROBED_OF_EPSILON * self._epsilon, 1)
        edges = [edge for node in self.graph.nodes if node.mass >= least for edge in node.edges]
        weights = [edge.mass**_MASS_POWER / (3 + edge.tried) ** _UNTRIED_POWER for edge in edges]
        recent = list(self._lessons)[-len(self._lessons) // _RECENT_SHARE :]
        drawn = to_integers(self._task.distribution.draw(self.rng, count))
        points = [
            x ^ (x ^ other) & rng.getrandbits(n) & rng.getrandbits(n)
            for x, other in zip(rng.choices(recent, k=count), drawn, strict=True)
        ]
        for i, edge in enumerate(rng.choices(edges, weights, k=count // 2)):
            points[i] = order.joined(edge.point, edge.level, points[i])
            edge.tried += 1
        self.asked += count
        self._commons.probes.add((yield Ask(from_integers(points, n), all_outputs=True)))
        self._read(self._commons.probes, self._probes_read)


def _pairs(sample: Sample) -> list[tuple[int, bool]]:
    return list(zip(to_integers(sample.points), sample.labels.tolist(), strict=True))

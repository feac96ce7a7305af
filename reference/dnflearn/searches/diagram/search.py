"""The diagram search: draw points, mend the mistakes, and start again when a better order shows."""

from __future__ import annotations

import math
from collections import Counter

from dnflearn.base.points import to_integers
from dnflearn.certificates.protocol import Sample
from dnflearn.searches.diagram.commons import Commons
from dnflearn.searches.diagram.learner import Learner
from dnflearn.searches.diagram.order import Job, Order, side_by_side
from dnflearn.searches.diagram.ordering import Ordering
from dnflearn.searches.protocol import Ask, Proposal, Rival, Search, Steps, Task
from dnflearn.searches.room import Holding

MAX_NODES = 10_000  # A node costs more as they grow; so many take about a million queries.
MAX_QUESTIONS = 1 << 22  # Only a flaky target gets this far within the limit on nodes.
_LASTING_NODE_BYTES = 200  # What a node takes in a finished `Diagram`.

_FIRST_DRAWS = 64  # They give up to 32 pairs, which show any variable that matters a tenth as much.
_MOST_DRAWS = 8192  # Past here a certificate's own points are the cheaper way to find mistakes.
_NEARLY = 2  # At this many times epsilon, mending and probing are likely to do the rest.

_PROBING_ERROR = 0.05  # Above it, drawing finds mistakes as cheaply.
_PROBING_OUTPUTS = 5  # With more, each probes less until the end, since a draw serves them all.
_QUIET_ROUNDS = 3  # Probing stops after so many rounds in a row that teach nothing.
_LAST_PROBES_PER_NODE = 40  # Before a certificate, unless that is over half of what one costs.


class _DiagramSearch:
    def __init__(self, task: Task, order: list[int], commons: Commons, holding: Holding) -> None:
        self._task, self._epsilon = task, float(task.goal.epsilon)
        self._commons, self._holding = commons, holding
        self._learner = Learner(task, order, commons)
        self._ordering = Ordering(task, self._learner, commons)
        self._drawn, self._at_limit = 0, False

    @property
    def _size(self) -> int:
        return len(self._learner.graph.nodes)

    def run(self, sample: Sample) -> Steps[None]:
        learner, draws = self._learner, _FIRST_DRAWS
        most = min(_NEARLY / max(self._epsilon, 1e-9), _MOST_DRAWS, learner.batch)
        learner.check(self._task.examples)
        cautious = 1.0  # Two deviations above the estimate, so that luck wins no turns.
        while not self._at_limit:
            mistakes = learner.check(sample)
            if len(sample.labels) >= draws:  # Fewer are examples that the proposal got wrong.
                learner.error = mistakes / len(sample.labels)
                cautious = min(learner.error + 2 * math.sqrt(mistakes + 1) / len(sample.labels), 1)
            del sample  # Or every output would hold one.
            yield Proposal(learner.snapshot(), cautious)
            yield from self._learn()
            yield Proposal(learner.snapshot(), cautious)
            if draws >= int(most) and learner.error <= _NEARLY * self._epsilon:
                yield from self._polish()
                sample = yield from self._offer()
                continue
            crowding = max(1, self._commons.searches / _PROBING_OUTPUTS)
            yield from self._probe(int(draws / crowding) if learner.error < _PROBING_ERROR else 0)
            if mistakes < 8 + self._size // 8:  # Too few to fill a wave.
                draws = min(2 * draws, max(int(most), _FIRST_DRAWS))
            sample = yield from self._draw(draws)

    def _draw(self, count: int) -> Steps[Sample]:
        sample = yield Ask(draws=count, all_outputs=True)
        self._learner.asked += count  # Remembered ones cost no budget, so they count here.
        self._drawn += count
        self._commons.drew(sample, self._drawn)
        return Sample(sample.points, sample.labels[:, self._task.output].copy())

    def _polish(self) -> Steps[None]:
        """Find what mistakes can be had for less than a failed attempt, until the order stays."""
        learner, graph = self._learner, None
        while learner.graph is not graph and not self._at_limit:
            graph, goal = learner.graph, self._task.goal
            learner.review(probes=True)
            yield from self._learn()
            yield from self._probe(min(goal.least_cost // 2, _LAST_PROBES_PER_NODE * self._size))
            learner.review(probes=True)
            yield from self._learn()

    def _offer(self) -> Steps[Sample]:
        """Wait for a certificate, not counting as at work meanwhile. Return a failure's sample."""
        self._commons.searches -= 1
        try:
            sample: Sample = yield Proposal(self._learner.snapshot(), self._learner.error, True)
        finally:
            self._commons.searches += 1
        return sample

    def _learn(self) -> Steps[None]:
        """Mend every known mistake. A new order makes new ones, even on the old samples."""
        learner, graph = self._learner, self._learner.graph
        while self._may_go_on() and (yield from learner.wave()):
            yield from self._ordering.review()
        if learner.graph is not graph:
            learner.review(probes=False)  # Rare mistakes would keep it restarting, and not drawing.
            yield from self._learn()

    def _may_go_on(self) -> bool:
        fits = self._holding.allows(self._learner.bytes, _LASTING_NODE_BYTES * self._size)
        self._at_limit |= not fits or self._size > MAX_NODES or self._learner.asked > MAX_QUESTIONS
        return not self._at_limit

    def _probe(self, queries: int) -> Steps[None]:
        learner, quiet = self._learner, 0
        end = learner.asked + queries - self._size  # At least half a round must fit.
        while learner.asked < end and quiet < _QUIET_ROUNDS and self._size and not self._at_limit:
            before = self._size
            yield from learner.probe(2 * before + 16)
            yield from self._learn()
            quiet = quiet + 1 if self._size == before else 0


def _strongest(sample: Sample, n: int) -> Steps[list[int]]:
    """Bisect between false and true points. Return the variables met again, commonest first."""
    met: Counter[int] = Counter()

    def locate(false: int, true: int) -> Job[None]:
        order = Order(n)
        yield from order.bisect(false, true, True)
        met.update(order.variables)

    sides = (to_integers(sample.points[sample.labels == value]) for value in (False, True))
    yield from side_by_side(list(map(locate, *sides)), n)
    return [variable for variable, count in met.most_common() if count > 1]


def _steps(task: Task) -> Steps[None]:
    if not task.shared:
        task.shared.append(Commons(task))
    (commons,) = task.shared
    commons.searches += 1
    try:
        sample = yield Ask(draws=_FIRST_DRAWS)
        order = yield from _strongest(sample, task.n)
        with task.room.entered() as holding:
            yield from _DiagramSearch(task, order, commons, holding).run(sample)
    finally:
        commons.searches -= 1


_TRIAL = 1 / 64  # Enough to show a narrow diagram, where a formula is out of reach.
DIAGRAM = Search("diagram", _steps, stream=3, rival=Rival(_TRIAL, heir=True))

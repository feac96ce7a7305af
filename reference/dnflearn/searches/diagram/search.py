"""The diagram search: draw points, mend the mistakes, and start again when a better order shows."""

from __future__ import annotations

import math
from collections import Counter
from itertools import islice

from dnflearn.base.points import blocks, from_integers, to_integers
from dnflearn.certificates.protocol import Sample
from dnflearn.searches.diagram.commons import Commons, all_remembered
from dnflearn.searches.diagram.learner import Learner
from dnflearn.searches.diagram.order import Job, Order, completed, side_by_side
from dnflearn.searches.diagram.sifting import sifted
from dnflearn.searches.diagram.survey import Survey
from dnflearn.searches.diagram.tables import SIDE
from dnflearn.searches.protocol import Ask, Proposal, Search, Steps, Task

MAX_NODES = 10_000  # A node costs more as they grow; so many take about a million queries.
MAX_QUESTIONS = 1 << 22  # Only a flaky target gets this far within the limit on nodes.

_FIRST_DRAWS = 64  # They give up to 32 pairs, which show any variable that matters a tenth as much.
_MOST_DRAWS = 8192  # Past here a certificate's own points are the cheaper way to find mistakes.
_NEARLY = 2  # At this many times epsilon, mending and probing are likely to do the rest.

_PROBING_ERROR = 0.05  # Above it, drawing finds mistakes as cheaply.
_PROBING_OUTPUTS = 5  # With more, each probes less until the end, since a draw serves them all.
_QUIET_ROUNDS = 3  # Probing stops after so many rounds in a row that teach nothing.
_LAST_PROBES_PER_NODE = 40  # Before a certificate, unless that is over half of what one costs.
_MOST_BORROWED = 1 << 15  # The latest lessons of other outputs; the time is for each output.

_FIRST_SIFTING = 24  # Fewer nodes say nothing about the order.
_SIFTING_WIDTH = 2.8  # Nodes a variable. A tree of selectors has fewer, and no better order.
_GROWTH, _GROWTH_AFTER_RESTART = 1.7, 1.2  # Sifting at such steps costs about twice the last one.
_ERROR_FALL = 6  # It is also due when the error has fallen so far, since it then sees more.
_WORTH_A_RESTART = 0.95  # A half-learned diagram understates the gain: 5% there is often a third.
_SIFTING_POWER = 0.7  # A node costs its mass to this power, since light ones are often accidents.

_SURVEY_WIDTH = 7  # Nodes a variable, past which sifting alone seldom finds the order.
_SURVEY_ERROR = 10  # Within this many times epsilon, it is cheaper to finish in a poor order.
_SURVEY_GROWTH = 4  # If the diagram still grows so much, a second survey doubles the tables.
_TABLES_PER_VARIABLE = 40  # With half as many, the orders of an ALU were up to twice as large.
_SURVEY_VARIABLES = 256  # A survey's queries grow with the square of their number.


class _DiagramSearch:
    def __init__(self, task: Task, order: list[int], commons: Commons) -> None:
        self._commons = commons
        self._task, self._epsilon = task, float(task.goal.epsilon)
        self._learner = Learner(task, order, commons.lessons)
        self._due_size, self._due_error = float(_FIRST_SIFTING), 0.0
        self._surveyed_size = self._surveys = 0
        self._drawn = self._borrowed_draws = self._borrowed_lessons = 0

    @property
    def _size(self) -> int:
        return len(self._learner.graph.nodes)

    @property
    def _at_limit(self) -> bool:
        return self._size > MAX_NODES or self._learner.asked > MAX_QUESTIONS

    def run(self, sample: Sample) -> Steps[None]:
        task, learner, draws = self._task, self._learner, _FIRST_DRAWS
        most = min(_NEARLY / max(self._epsilon, 1e-9), _MOST_DRAWS, learner.batch)
        for given in filter(None, [task.examples, task.hints]):
            learner.check(given)
        cautious = 1.0  # Two deviations above the estimate, so that luck wins no turns.
        while not self._at_limit:
            mistakes = learner.check(sample)
            if len(sample.labels) >= draws:  # Fewer are examples that the proposal got wrong.
                learner.error = mistakes / len(sample.labels)
                cautious = min(learner.error + 2 * math.sqrt(mistakes + 1) / len(sample.labels), 1)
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
            sample = yield Ask(draws=draws)
            learner.asked += draws  # Remembered ones cost no budget, so they count here.
            self._drawn += draws
            self._commons.drew(sample.points, self._drawn)

    def _polish(self) -> Steps[None]:
        """Find what mistakes can be had for less than a failed attempt, until the order stays."""
        learner, graph = self._learner, None
        while learner.graph is not graph and not self._at_limit:
            graph, goal = learner.graph, self._task.goal
            if all_remembered(self._task):
                yield from self._borrow()
            yield from self._probe(min(goal.least_cost // 2, _LAST_PROBES_PER_NODE * self._size))
            learner.review()
            yield from self._learn()

    def _borrow(self) -> Steps[None]:
        """Learn from other outputs' mistakes, which are often hard here too, and their draws."""
        learner, commons = self._learner, self._commons
        first = max(self._borrowed_lessons, len(commons.lessons) - _MOST_BORROWED)
        lessons = learner.unseen(islice(commons.lessons, first, None))
        self._borrowed_lessons = len(commons.lessons)
        lessons.reverse()  # The latest are the hardest.
        for block in blocks(len(lessons), min(_MOST_DRAWS, learner.batch)):
            sample = yield Ask(from_integers(lessons[block], self._task.n))
            if not learner.check(sample, probes=True) and not block.start:
                return  # It is likely to be exact, or else unlike the others.
        for count, points in list(commons.draws.items()):
            if count > max(self._drawn, self._borrowed_draws):
                self._borrowed_draws = count
                learner.check((yield Ask(points)))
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
        while not self._at_limit and (yield from learner.wave()):
            if self._size >= self._due_size or max(learner.error, self._epsilon) < self._due_error:
                yield from self._reorder()
        if learner.graph is not graph:
            learner.review()
            yield from self._learn()

    def _probe(self, queries: int) -> Steps[None]:
        learner, quiet = self._learner, 0
        end = learner.asked + queries - self._size  # At least half a round must fit.
        while learner.asked < end and quiet < _QUIET_ROUNDS and self._size and not self._at_limit:
            before = self._size
            yield from learner.probe(2 * before + 16)
            yield from self._learn()
            quiet = quiet + 1 if self._size == before else 0

    def _reorder(self) -> Steps[None]:
        """Sift the diagram, or failing that survey the target, and restart in any new order."""
        learner, size, error = self._learner, self._size, self._learner.error
        pivots = learner.graph.pivots()
        if size <= _SIFTING_WIDTH * len(pivots):
            return
        self._due_size, self._due_error = _GROWTH * size, max(error, self._epsilon) / _ERROR_FALL
        better, share = sifted(learner.snapshot()(), learner.chance, _SIFTING_POWER)
        if share < _WORTH_A_RESTART:
            self._due_size = _GROWTH_AFTER_RESTART * size
            learner.restart(completed(better.order, learner.graph.order.variables))
        elif (
            size > max(_SURVEY_WIDTH * len(pivots), _SURVEY_GROWTH * self._surveyed_size)
            and SIDE < len(pivots) <= _SURVEY_VARIABLES
            and error > _SURVEY_ERROR * self._epsilon
        ):
            learner.restart(completed((yield from self._survey(pivots)), better.order))

    def _survey(self, pivots: dict[int, int]) -> Steps[list[int]]:
        """Return the order that suits all outputs, or if that has been tried, this one alone."""
        survey, output = self._commons.survey, self._task.output
        # Sifting a smaller diagram would undo the order, for want of the rarer variables.
        self._surveyed_size = self._due_size = self._size
        self._surveys, self._due_error = self._surveys + 1, 0
        yield from survey.reach(output, pivots, self._surveys * _TABLES_PER_VARIABLE * len(pivots))
        return survey.order(output if self._surveys > 1 else None)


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
        task.shared.append(Commons(Survey(task.n, task.rng.spawn(1)[0])))
    (commons,) = task.shared
    commons.searches += 1
    try:
        sample = yield Ask(draws=_FIRST_DRAWS)
        order = yield from _strongest(sample, task.n)
        yield from _DiagramSearch(task, order, commons).run(sample)
    finally:
        commons.searches -= 1


DIAGRAM = Search("diagram", _steps, stream=3, fallback=True)

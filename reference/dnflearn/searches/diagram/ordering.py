"""When a growing diagram should start again, and in which order of the variables."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

from dnflearn.base.points import word_count
from dnflearn.functions.diagram import Diagram
from dnflearn.searches.diagram.alignment import reordered
from dnflearn.searches.diagram.commons import Commons
from dnflearn.searches.diagram.learner import Learner
from dnflearn.searches.diagram.order import completed
from dnflearn.searches.diagram.sifting import sifted, weighed
from dnflearn.searches.diagram.tables import SIDE
from dnflearn.searches.protocol import Steps, Task

_FIRST_SIFTING = 24  # Fewer nodes say nothing about the order.
_SIFTING_WIDTH = 2.8  # Nodes a variable. A tree of selectors has fewer, and no better order.
_GROWTH, _GROWTH_AFTER_RESTART = 1.7, 1.2  # Sifting at such steps costs about twice the last one.
_ERROR_FALL = 6  # It is also due when the error has fallen so far, since it then sees more.
_WORTH_A_RESTART = 0.95  # A half-learned diagram understates the gain: 5% there is often a third.
_WORTH_FOLLOWING = 1.2  # For the same reason. An unrelated output's order costs 1.4 times or more.
_SIFTING_POWER = 0.7  # A node costs its mass to this power, since light ones are often accidents.

_SURVEY_WIDTH = 7  # Nodes a variable, past which sifting alone seldom finds the order.
_SURVEY_ERROR = 10  # Within this many times epsilon, it is cheaper to finish in a poor order.
_SURVEY_GROWTH = 4  # If the diagram still grows so much, a second survey doubles the tables.
_TABLES_PER_VARIABLE = 40  # With half as many, the orders of an ALU were up to twice as large.
_SURVEY_VARIABLES = 256  # A survey's queries grow with the square of their number.
_SURVEY_WORDS = 1 << 20  # And twice so many words of points are asked at once: 16 MiB.


class Ordering:
    """Tries the cheap sources of an order first: the other outputs, then sifting, then a survey."""

    def __init__(self, task: Task, learner: Learner, commons: Commons) -> None:
        self._output, self._epsilon = task.output, float(task.goal.epsilon)
        self._learner, self._commons = learner, commons
        self._due_size, self._due_error = float(_FIRST_SIFTING), 0.0
        self._surveyed_size = self._surveys = 0
        self._follows = False

    def review(self) -> Steps[None]:
        """Look at the diagram after a wave, and restart it if a better order shows."""
        graph, error = self._learner.graph, max(self._learner.error, self._epsilon)
        masses, size = graph.masses(), len(graph.nodes)
        self._commons.ranking.note(self._output, masses)
        if size > _SIFTING_WIDTH * len(masses) and (
            size >= self._due_size or error < self._due_error
        ):
            self._due_size, self._due_error = _GROWTH * size, error / _ERROR_FALL
            if order := (yield from self._better(size, len(masses))):
                self._learner.restart(order)

    def _better(self, size: int, variables: int) -> Steps[Sequence[int]]:
        learner, diagram = self._learner, self._learner.snapshot()()
        ranked = [] if self._surveys else self._commons.ranking.order()
        if ranked and not self._follows and self._suits(diagram, ranked):
            self._follows = True
            return ranked
        better, share = sifted(diagram, learner.chance, _SIFTING_POWER)
        if share < _WORTH_A_RESTART:
            self._due_size = _GROWTH_AFTER_RESTART * size
            old = ranked if self._follows and ranked else learner.graph.order.variables
            return completed(better.order, old)
        if (
            size > max(_SURVEY_WIDTH * variables, _SURVEY_GROWTH * self._surveyed_size)
            and SIDE < variables <= _SURVEY_VARIABLES
            and variables**2 * word_count(learner.graph.order.n) <= _SURVEY_WORDS
            and learner.error > _SURVEY_ERROR * self._epsilon
        ):
            return completed((yield from self._surveyed(size)), better.order)
        return []

    def _suits(self, diagram: Diagram, order: list[int]) -> bool:
        other = reordered(diagram, completed(order, diagram.order))
        cost = partial(weighed, chance=self._learner.chance, power=_SIFTING_POWER)
        return other is not None and cost(other) < _WORTH_FOLLOWING * cost(diagram)

    def _surveyed(self, size: int) -> Steps[list[int]]:
        """Return the order that suits all outputs, or if that has been tried, this one alone."""
        survey, pivots = self._commons.survey, self._learner.graph.pivots()
        # Sifting a smaller diagram would undo the order, for want of the rarer variables.
        self._surveyed_size = self._due_size = size
        self._surveys, self._due_error = self._surveys + 1, 0
        tables = self._surveys * _TABLES_PER_VARIABLE * len(pivots)
        find = survey.own_order if self._surveys > 1 else survey.common_order
        return (yield from find(self._output, pivots, tables))

"""What the searches for the different outputs of one function leave for one another."""

from __future__ import annotations

from dnflearn.certificates.protocol import Sample
from dnflearn.searches.diagram.ranking import Ranking
from dnflearn.searches.diagram.stock import Stock
from dnflearn.searches.diagram.survey import Survey
from dnflearn.searches.protocol import Task


class Commons:
    """How many searches are at work, and what they have paid for: a survey, draws and probes."""

    def __init__(self, task: Task) -> None:
        self.searches = self._drawn = 0
        self.survey = Survey(task.n, task.rng.spawn(1)[0])
        self.ranking = Ranking()
        self.draws, self.probes = Stock(task.n, task.outputs), Stock(task.n, task.outputs)

    def drew(self, sample: Sample, count: int) -> None:
        """Keep the news in a search's latest draws, of ``count`` in all. All draw the same."""
        if (new := count - self._drawn) > 0:
            self.draws.add(Sample(sample.points[-new:], sample.labels[-new:]))
            self._drawn = count

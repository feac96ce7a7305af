"""Between the engine's points and hypotheses, and the columns and conditions of a fit."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import reduce

import numpy as np

from dnflearn.base.points import unpack
from dnflearn.base.types import Packed
from dnflearn.certificates.protocol import Sample
from dnflearn.functions.dnf import DNF
from dnflearn.functions.rules import Rules
from dnflearn.inputs.box import Box, Span, common, inside
from dnflearn.inputs.features import Features
from dnflearn.searches.protocol import Task
from dnflearn.searches.rules.axes import Cut
from dnflearn.searches.rules.fit import Rule

MOST_BITS = 512  # Of more, those most correlated with the label are kept, to bound time and memory.


class View:
    """Shows bits as flags, and features as they are. The ``known`` hypothesis's inputs are kept."""

    def __init__(
        self, task: Task, features: Features | None, sample: Sample, known: DNF | Rules | None
    ) -> None:
        self._variables, self._sample = task.variables, sample
        self._bits = None if features else _likely_bits(task.n, sample, known)
        self.features = features or Features({str(i): bool for i in self._bits or ()})

    def codes(self, points: Packed) -> Packed:
        """Return a column of codes for each feature."""
        if self._bits is None:
            return points
        bits = np.array(self._bits, np.uint64)
        return (points[:, bits // 64] >> bits % 64 & 1).astype(np.uint64, copy=False)

    def rules(self, hypothesis: DNF | Rules | None) -> list[Rule]:
        """Return the terms of the known hypothesis."""
        if isinstance(hypothesis, Rules):
            return [tuple(self._cuts(box)) for box in hypothesis.boxes]
        place = {i: j for j, i in enumerate(self._bits or ())}
        return [
            tuple(Cut(place[i], frozenset([value])) for i, value in term.items())
            for term in (hypothesis.terms if hypothesis else ())
        ]

    def _cuts(self, box: Box) -> Iterator[Cut]:
        for j, side in box.items():
            top = self.features[j].count - 1
            if isinstance(side, Span) and 0 < side.low <= side.high < top:
                yield from (Cut(j, side._replace(low=0)), Cut(j, side._replace(high=top)))
            else:
                yield Cut(j, side)

    def hypothesis(self, rules: Iterable[Rule]) -> tuple[DNF | Rules, list[float]]:
        """Return rules, the most useful first, and the error of each prefix on the sample."""
        codes, labels = np.asfortranarray(self.codes(self._sample.points)), self._sample.labels
        left = [(box, inside(box, codes)) for box in map(_box, rules)]
        covered, boxes = np.zeros(len(labels), np.bool_), []
        mistakes = [int(labels.sum())]
        while left:
            wrong = [int(np.count_nonzero((covered | rows) != labels)) for _, rows in left]
            box, rows = left.pop(int(np.argmin(wrong)))
            covered |= rows
            boxes.append(box)
            mistakes.append(min(wrong))
        scored = Rules.from_boxes(self.features, boxes).scored(codes, labels)
        return self._formula(scored), [count / max(len(labels), 1) for count in mistakes]

    def _formula(self, rules: Rules) -> DNF | Rules:
        if self._bits is None:
            return rules
        terms = [{self._bits[int(j)]: 1 in side for j, side in b.items()} for b in rules.boxes]
        formula = DNF(self._variables.n, terms, self._variables.names)
        formula.scores = rules.scores
        return formula


def _likely_bits(n: int, sample: Sample, known: DNF | Rules | None) -> list[int]:
    if n <= MOST_BITS:
        return list(range(n))
    bits, labels = unpack(sample.points, n), sample.labels
    covariance = bits[labels].sum(axis=0) - labels.sum() / max(len(labels), 1) * bits.sum(axis=0)
    likely = np.argsort(-np.abs(covariance), kind="stable")[:MOST_BITS].tolist()
    return sorted({*likely, *(known.mentioned() if known else ())})


def _box(rule: Rule) -> Box:
    features = sorted({cut.feature for cut in rule})
    return {j: reduce(common, [cut.side for cut in rule if cut.feature == j]) for j in features}

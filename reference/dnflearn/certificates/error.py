"""One attempt to certify fixed hypotheses, all on the same fresh points."""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from dnflearn.base.points import blocks, random_points, unpack, word_count
from dnflearn.base.types import Booleans, Packed
from dnflearn.certificates import betting as certificate
from dnflearn.functions.function import BooleanFunction
from dnflearn.oracle.probe import Probe

_BATCH_WORDS = 1 << 20
_SMALLEST_PLANNED = Fraction(1, 1 << 48)  # No budget reaches a smaller error.


def planned_points(mistakes: int, epsilon: Fraction, delta: Fraction) -> int:
    """Return how many points an attempt takes to pass if it meets that many mistakes."""
    return certificate.points_needed(mistakes, max(epsilon, _SMALLEST_PLANNED), delta)


@dataclass
class Trial:
    """The tally of one output's hypothesis. ``delta`` is the share of this attempt.

    It is given up once ``patience`` points are unlikely to pass it, but not before ``least``.
    """

    output: int
    hypothesis: BooleanFunction
    epsilon: Fraction
    delta: Fraction
    least: int
    patience: int
    mistakes: int = 0
    points: int = 0

    def passed(self) -> bool:
        """Say whether the tally shows an error below epsilon."""
        return certificate.excludes(self.mistakes, self.points, self.epsilon, self.delta)

    def bound(self) -> Fraction:
        """Return the error bound that the tally supports."""
        bound = certificate.error_bound(self.mistakes, self.points, self.delta)
        return min(bound, self.epsilon) if self.passed() else bound

    def wanted(self) -> int:
        """Return how many more points to draw before looking again, or 0 to stop."""
        if self.passed() or self.points >= self.patience or self._hopeless():
            return 0
        missing = planned_points(self.mistakes, self.epsilon, self.delta) - self.points
        if self.mistakes:
            missing = max(missing, self.points // 8)
        return max(1, min(missing, max(self.least, self.points)))

    def _hopeless(self) -> bool:
        if not self.mistakes or self.points < self.least:
            return False
        expected = self.mistakes * self.patience // self.points
        return not certificate.excludes(expected, self.patience, self.epsilon, self.delta)


def run_trials(
    probe: Probe[np.bool_], trials: list[Trial], rng: np.random.Generator, until: int
) -> tuple[Packed, Booleans]:
    """Sample until every trial stops or ``until`` queries are spent.

    Return the latest points, as many as fit in bounded memory, with a column for each output.
    """
    most = max(1, _BATCH_WORDS // word_count(probe.n))
    points = random_points(rng, 0, probe.n)
    answers = as_rows(probe, np.zeros(0, np.bool_))
    while wanted := [(trial, count) for trial in trials if (count := trial.wanted())]:
        size = min(max(count for _, count in wanted), most, until - probe.spent)
        if size <= 0:
            break
        trials = [trial for trial, _ in wanted]
        fresh = random_points(rng, size, probe.n)
        labels = as_rows(probe, probe.ask(fresh))
        for block in blocks(size, probe.oracle.batch_size):
            bits = unpack(fresh[block], probe.n)
            for trial in trials:
                wrong = trial.hypothesis.evaluate(bits) != labels[block, trial.output]
                trial.mistakes += int(np.count_nonzero(wrong))
                trial.points += len(bits)
        points = np.concatenate([points, fresh])[-most:]
        answers = np.concatenate([answers, labels])[-most:]
    return points, answers


def as_rows(probe: Probe[np.bool_], answers: Booleans) -> Booleans:
    """Return answers with a column for each output, even if there is only one."""
    return answers.reshape(len(answers), *(probe.oracle.row_shape or (1,)))

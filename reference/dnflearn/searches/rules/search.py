"""The rule search: get labelled rows, add rules one at a time, then anneal them together."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from dnflearn.base.points import WORD, pack, unpack
from dnflearn.base.types import Packed
from dnflearn.certificates.protocol import Sample
from dnflearn.functions.dnf import DNF
from dnflearn.functions.rules import Rules
from dnflearn.inputs.distribution import Rows
from dnflearn.inputs.features import Features
from dnflearn.searches.protocol import READY, Ask, Proposal, Search, Steps, Task
from dnflearn.searches.rules.fit import Fit, Rule
from dnflearn.searches.rules.grid import Grid
from dnflearn.searches.rules.holes import split_widest
from dnflearn.searches.rules.near import near
from dnflearn.searches.rules.thresholds import sharpen
from dnflearn.searches.rules.view import MOST_BITS, View

MOST_RULES = 32
"""The limit without ``max_terms``: more are hardly easier to read than the model."""

_ROWS = 24_000  # With more, ten rules gain under 0.1% on tables of ten columns.
_ROWS_PER_MISTAKE = 30  # But a small epsilon takes this many rows over it.
_FEWEST_DRAWS, _DRAWS_PER_RULE = 4000, 1000  # A draw is a query, so fewer are taken than rows.
_MOST_CELLS = 1 << 24  # With its sample, one output's grid then fits in the run's room.
_MOST_NEAR = 20  # New points for each given row; more only repeat what these say.
_LEAST_PRICE = 0.25  # In given rows. Below it, conditions describe the made-up points alone.
_FIRST_BATCH = 64  # Later batches double, so that a slow function still leaves rules to report.
_SEEDS, _LATER_SEEDS = 6, 2  # Missed rows to grow from, for a new rule and for a replacement.
_BARGAIN = 0.2  # Even below epsilon, a rule that mends this share of the mistakes is worth reading.
_DEVIATIONS = 4.5  # A bound is about 2.5 above the held-out error, which may be 2 above the truth.
_HEAT = 0.5  # In standard deviations of the mistakes. At 0.15 and at 2, the fits were worse.
_WORK = 12 * 10**8  # Cells that annealing may read: about three seconds.
_ROUNDS_PER_RULE, _ROWS_PER_ROUND = 30, 20  # Few rules or few rows settle sooner.


@dataclass(frozen=True)
class RuleSearch:
    """Fits at most ``max_terms`` rules, or with None as few as will reach epsilon.

    ``features`` is None for bits. The work of annealing is shared among the ``outputs``.
    """

    features: Features | None
    max_terms: int | None
    outputs: int = 1

    @property
    def search(self) -> Search:
        """It, as the engine takes it. It proposes nothing as ready, and so has one last attempt."""
        return Search("rules", self.steps)

    def steps(self, task: Task, known: DNF | Rules | None = None) -> Steps[None]:
        """Search, trying the terms of a ``known`` hypothesis as well.

        Outputs are fitted side by side while there is room, and the rest wait for those to end.
        """
        rows, room = self._most_rows(task), task.room
        size = Grid.nbytes(rows, task.n if self.features else min(task.n, MOST_BITS))
        size += rows * task.points(0).shape[1] * WORD.itemsize
        while room.reserved and size > room.free:
            yield Ask()
        with room.reserving(size):
            yield from self._fit(task, known)

    def _fit(self, task: Task, known: DNF | Rules | None) -> Steps[None]:
        drawn, extra = yield from self._gather(task)
        examples = task.examples
        # An example outweighs any corner that a rule would give up; the engine mends what is left.
        copies = max(1, len(drawn.labels) // max(20, len(examples.labels)))
        weighted = Sample(examples.points.repeat(copies, axis=0), examples.labels.repeat(copies))
        sample, view = joined([drawn, extra, weighted]), View(task, self.features, drawn, known)
        if not len(sample.labels):
            return
        grid = Grid(view.features, view.codes(sample.points), sample.labels)
        fit = Fit(grid, task.rng, _LEAST_PRICE * len(extra.labels) / max(len(drawn.labels), 1))
        curve: list[float] = []
        del sample, extra  # The grid has them.
        for _ in self._improve(fit, task, view.rules(known)):
            proposal = propose(view, fit.rules)
            kept = curve[: len(proposal.curve) - 1]
            curve = [*kept, *proposal.curve[len(kept) :]]
            yield replace(proposal, curve=tuple(np.minimum(curve, proposal.curve).tolist()))
            yield Ask()  # The engine can then watch the time.

    def _most_rows(self, task: Task) -> int:
        """Return how many rows to fit, with any that are made near the given ones."""
        wanted = max(_ROWS, math.ceil(_ROWS_PER_MISTAKE / task.goal.epsilon))
        most = min(wanted, _MOST_CELLS // (task.n if self.features else math.isqrt(64 * task.n)))
        if not isinstance(task.distribution, Rows):
            return min(most, max(_FEWEST_DRAWS, _DRAWS_PER_RULE * (self.max_terms or MOST_RULES)))
        given = len(task.distribution.points)
        if task.distribution.labels is not None:  # They cost nothing, so take more.
            return min(given, max(most, min(4 * most, _MOST_CELLS // task.n)))
        return min(most, max(given, min(_ROWS, (1 + _MOST_NEAR) * given)))

    def _gather(self, task: Task) -> Steps[tuple[Sample, Sample]]:
        """Return labelled rows from the distribution, and labelled points near them."""
        nothing, most = Sample(task.points(0), np.zeros(0, np.bool_)), self._most_rows(task)
        if not isinstance(task.distribution, Rows):
            return (yield from _labelled(task, task.points(most))), nothing
        rows = task.distribution.points[:most]
        if (labels := task.distribution.labels) is not None:
            return Sample(rows, labels[:most, task.output]), nothing
        drawn = yield from _labelled(task, rows)
        return drawn, (yield from _labelled(task, self._near(task, rows, most - len(rows))))

    def _near(self, task: Task, rows: Packed, m: int) -> Packed:
        if self.features:
            return np.ascontiguousarray(near(rows, m, task.rng, self.features))
        return pack(near(unpack(rows, task.n), m, task.rng, None))

    def _improve(self, fit: Fit, task: Task, known: list[Rule]) -> Iterator[None]:
        """Change the rules, and pause whenever they are the best so far of their number."""
        yield
        yield from _add_rules(fit, self.max_terms or MOST_RULES, self._aim(task), known, task.rng)
        fit.set_prices(self.max_terms or len(fit.rules))
        yield from _anneal(fit, task.rng, _WORK / math.sqrt(self.outputs))
        sharpen(fit)
        fit.revise()
        fit.prune()
        sharpen(fit)
        yield

    def _aim(self, task: Task) -> float:
        """Return the error below which the certificate is likely to pass, if that is the goal."""
        if self.max_terms:
            return 0
        epsilon = float(task.goal.epsilon)
        if not isinstance(task.distribution, Rows):
            return READY * epsilon
        # The root of a share of m rows has a standard deviation of 1 / (2 sqrt m), whatever it is.
        margin = _DEVIATIONS / (2 * math.sqrt(max(task.goal.cost(None), 1)))
        return max(math.sqrt(epsilon) - margin, 0) ** 2


def propose(view: View, rules: list[Rule]) -> Proposal:
    """Return the proposal of some rules."""
    hypothesis, errors = view.hypothesis(rules)
    return Proposal(lambda: hypothesis, errors[-1], noisy=errors[-1] > 0, curve=tuple(errors))


def joined(samples: list[Sample]) -> Sample:
    """Return some samples as one."""
    points, labels = [s.points for s in samples], [s.labels for s in samples]
    return Sample(np.concatenate(points), np.concatenate(labels))


def _labelled(task: Task, points: Packed) -> Steps[Sample]:
    """Ask about as many of some points as leave the certificate its share of the budget."""
    parts, done = [Sample(points[:0], np.zeros(0, np.bool_))], 0
    while done < len(points):
        budget = task.budget
        reserve = min(
            max(task.goal.cost(None), _FEWEST_DRAWS), (budget.spent + budget.remaining) // 3
        )
        if (size := min(max(_FIRST_BATCH, 3 * done), (budget.remaining - reserve) * 3 // 4)) <= 0:
            break
        parts.append((yield Ask(points[done : done + size])))
        done += size
    return joined(parts)


def _add_rules(
    fit: Fit, most: int, aim: float, known: list[Rule], rng: np.random.Generator
) -> Iterator[None]:
    while len(fit.rules) < most and (before := fit.mistakes()):
        rules = list(fit.rules)
        if not (_add_rule(fit, known) or split_widest(fit, most, rng)):
            return
        if before <= aim * fit.grid.size and fit.mistakes() > (1 - _BARGAIN) * before:
            fit.rules = rules
            return
        fit.set_prices()
        yield


def _add_rule(fit: Fit, known: list[Rule]) -> bool:
    """Add a rule and adjust the others to it, if one is worth that."""
    rules = list(fit.rules)
    for seeds in (_SEEDS, 4 * _SEEDS):  # Most missed rows may be noise, so look twice.
        fit.regrow(len(rules), seeds, known=known)
        if len(fit.rules) > len(rules):
            fit.revise()
            sharpen(fit)
            fit.revise()
            if fit.is_telling(len(rules)):
                return True
            break
    fit.rules = rules
    return False


def _anneal(fit: Fit, rng: np.random.Generator, work: float) -> Iterator[None]:
    """Regrow the weakest rule and a random one in turn, and accept less harm as time runs out."""
    start, heat = fit.grid.work, _HEAT * math.sqrt(fit.mistakes())
    rounds = min(_ROUNDS_PER_RULE * len(fit.rules), fit.grid.size // _ROWS_PER_ROUND)
    loss, best = fit.loss(), list(fit.rules)
    for turn in range(rounds if heat else min(rounds, len(best))):
        if (left := 1 - max(turn / rounds, (fit.grid.work - start) / work)) <= 0:
            break
        i = rng.integers(len(fit.rules)) if turn % 2 else np.argmin(fit.worths())
        fit.regrow(int(i), _LATER_SEEDS, heat * left)
        fit.revise(heat * left)
        if fit.loss() < loss:
            loss, best = fit.loss(), list(fit.rules)
        if turn % _ROUNDS_PER_RULE == 0:
            current, fit.rules = fit.rules, best
            yield
            fit.rules = current
    fit.rules = best

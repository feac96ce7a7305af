"""The term search: draw points, grow or repair a term at each mistake, and offer the formula."""

from __future__ import annotations

import math
from functools import partial

from dnflearn.base.points import from_integers
from dnflearn.certificates.protocol import Sample
from dnflearn.functions.cnf import CNF
from dnflearn.functions.dnf import DNF
from dnflearn.functions.term import Term
from dnflearn.searches.protocol import Ask, Proposal, Search, Steps, Task
from dnflearn.searches.terms.checks import dispensable
from dnflearn.searches.terms.cover import readable
from dnflearn.searches.terms.duals import shorter_form
from dnflearn.searches.terms.side import Side

_SHORT_FORMULA = 300  # The questions that a formula of several parts is taken to need, untried.
_MOST_FORESIGHT = 16  # One tiny term can spoil a forecast, so the terms always keep a share.
_MOST_BIAS = 4  # Clauses for a target that is seldom true get a fifth of the questions, at most.


def _steps(task: Task, labels: tuple[bool, ...]) -> Steps[None]:
    seed = int(task.rng.integers(1 << 63))
    sides = [Side(task, seed, label=label) for label in labels]
    try:
        yield from _work(task, sides)
    finally:
        for side in sides:
            side.known.evidence.release()


def _work(task: Task, sides: list[Side]) -> Steps[None]:
    """Work on whichever side promises the cheaper formula. Both sides see every draw."""
    live = list(sides)
    while live:
        side = live[0] if len(live) == 1 else _cheaper(*live)
        side.catch_up()
        if side.outlook.only_noise_left:
            break
        if side.outlook.at_limit:
            live.remove(side)
            continue
        points, draws = side.plan()
        if points or draws:
            yield _proposal(task, side, sides, ready=False)
            sample: Sample = yield Ask(from_integers(points, task.n) if points else None, draws)
        else:
            sample = yield _proposal(task, side, sides, ready=True)
            if side.take_examples():  # It was sent back with these, and not with draws.
                continue
        if points:
            side.answer(sample, len(points))
        while not draws and side.unchanged:  # Most rounds only halve some groups.
            points = side.jobs.points()
            sample = yield Ask(from_integers(points, task.n))
            side.answer(sample, len(points))
        if len(sample.labels) > len(points):
            for each in live:
                each.draws.append(
                    Sample(sample.points[len(points) :], sample.labels[len(points) :])
                )
            side.catch_up()
    yield _proposal(task, side, sides, ready=False)


def _best(sides: list[Side]) -> Side:
    """Return the terms, unless the clauses err less by more than the spread of the estimates."""
    terms, clauses = sides[0].known, sides[-1].known
    spread = math.sqrt(terms.error / (1 + min(terms.drawn, clauses.drawn)))
    return sides[-1] if clauses.error + 2 * spread < terms.error else sides[0]


def _cheaper(terms: Side, clauses: Side) -> Side:
    """Return the side that expects to cost less in all, with a bias towards terms.

    A short DNF is false on most inputs more often than a short CNF is, so the bias follows that.
    """
    true = (terms.positives + 0.5) / (terms.known.drawn + 1)
    bias = min(max(1, 2 * (1 / true - 1) ** 1.5), _MOST_BIAS)  # It is 1 from a share of 0.6 on.
    untried = _SHORT_FORMULA * min(1, 2 * (1 - true))
    expense = clauses.outlook.expense if clauses.known.drawn else untried
    limit = _MOST_FORESIGHT * (terms.outlook.asked + 1)
    return clauses if bias * expense < min(terms.outlook.expense, limit) else terms


def _proposal(task: Task, side: Side, sides: list[Side], *, ready: bool) -> Proposal:
    """Offer the formula of a side that is done, or else the best, with the side's forecast."""
    complete = side.outlook.only_noise_left
    best = side if ready or complete else _best(sides)
    return Proposal(
        partial(_formula, task, best, either=len(sides) > 1),
        best.known.error,
        ready,
        noisy=(patient := ready and side.outlook.patient),
        surcharge=side.outlook.surcharge if patient else 0,
        forecast=side.outlook.forecast,
        floor=2 * side.known.prior.relevant * task.n.bit_length(),  # Two bisections a variable.
        complete=complete,
    )


def _formula(task: Task, side: Side, *, either: bool) -> DNF | CNF:
    """Return the terms that some answer needs, or their clauses; ``either`` form may do."""
    n, names, spare = task.n, task.variables.names, dispensable(side.known)
    dnf = readable(n, (cube.term() for cube in side.known.cover.cubes if cube not in spare), names)
    formula = dnf if side.label else CNF(n, map(Term.opposite, dnf.terms), names)
    return shorter_form(formula) if either else formula


TERMS = Search("terms", partial(_steps, labels=(True,)))
"""Finds a DNF."""

TERMS_OR_CLAUSES = Search("terms", partial(_steps, labels=(True, False)))
"""Finds a DNF, or a CNF if that takes fewer queries."""

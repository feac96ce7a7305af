"""The Sieve's outer loop: find variables, buy points, boost, estimate the error, and repeat."""

from __future__ import annotations

import math

from dnflearn.base.types import Packed
from dnflearn.functions.threshold import ParityThreshold
from dnflearn.searches.protocol import Rival, Search, Steps, Task
from dnflearn.searches.relevance import Relevance
from dnflearn.searches.room import Holding
from dnflearn.searches.sieve.booster import Booster
from dnflearn.searches.sieve.holdout import Holdout
from dnflearn.searches.sieve.training import TrainingSet

ENOUGH_VARIABLES = 6000  # Memory grows like the square of their number.
_FEWEST_PAIRS, _MOST_PAIRS = 24, 256  # Pairs start at mistakes, so a few find weak variables.
_FIRST_BISECTIONS = 96  # The first stage may find about this many variables.
_CERTIFICATE_MISTAKES = 12  # A certificate takes about this many over epsilon points.
_PARITY_BYTES = 250  # Its tuple of variables and its weight, in a dictionary and in arrays.
_TRAINING_GOAL = 0.05  # The error on fresh points is many times that on the training set.
_TRIAL = 1 / 5  # Where it beats the terms, it mostly leads before it has cost so much of theirs.

# Each of these is the size of the training set divided by that of something else.
_PER_PAIR = 128  # Looking for variables should cost little beside training.
_PER_HOLDOUT = 12  # The holdout may grow to here while it cannot tell how an error stands,
_PER_LEAST_HOLDOUT = 64  # and this much of it, and of the budget, is saved for the end.
_PER_LEAST_STAGE = 16  # A smaller last stage would not change the vote.


def _steps(task: Task) -> Steps[None]:
    with task.room.entered() as holding:
        yield from _stages(task, holding)


def _stages(task: Task, holding: Holding) -> Steps[None]:
    """Propose votes of parities, each trained on about 1.4 times the points of the one before.

    This is the Harmonic Sieve of BJT section 5, with one sample for all stages (5.3) and a search
    for the relevant variables (5.4). Its last purchase is cut to fit the budget, less a reserve
    for the certificate.
    """
    relevance, training = Relevance(task), TrainingSet(task)
    booster, holdout = Booster(), Holdout(task)
    variables, epsilon, budget = relevance.variables, float(task.goal.epsilon), task.budget
    reserve = _CERTIFICATE_MISTAKES / epsilon + budget.remaining / _PER_LEAST_HOLDOUT
    reserve = math.ceil(min(reserve, budget.remaining / 3))

    def spendable() -> int:
        return max(budget.remaining - reserve, 0)

    voting = 0  # Bytes.
    while True:
        size = training.design.size
        allowance = min(max(size, _FIRST_BISECTIONS * task.n.bit_length()), spendable() // 3)
        yield from _find_variables(relevance, holdout.mistakes, size // _PER_PAIR, allowance)

        spare = spendable() - holdout.shortfall(size // _PER_LEAST_HOLDOUT)
        count = min(training.next_purchase(len(variables)), spare)
        count = max(count, size // _PER_LEAST_STAGE, 1 << training.design.k)
        if not holding.allows(size + count + voting, lasting=voting):  # A label takes a byte.
            return
        yield from training.grow(count, len(variables))
        booster.train(training, variables, _TRAINING_GOAL * epsilon)
        training.choose_column(booster.crowding, variables)

        vote = ParityThreshold(task.n, booster.vote(variables), task.variables.names)
        voting = _PARITY_BYTES * vote.size
        queries = min(holdout.shortfall(size // _PER_HOLDOUT), spendable())
        if (failure := (yield (yield from holdout.judge(vote, queries)))) is not None:
            holdout.add(failure)


def _find_variables(
    relevance: Relevance, suspects: Packed, pairs: int, allowance: int
) -> Steps[None]:
    """Look for variables until the next purchase would pass an allowance."""

    def affordable(cost: int) -> bool:
        nonlocal allowance
        allowance -= cost
        return allowance >= 0 and len(relevance.variables) < ENOUGH_VARIABLES

    yield from relevance.search(min(max(pairs, _FEWEST_PAIRS), _MOST_PAIRS), affordable, suspects)


SIEVE = Search("sieve", _steps, needs_uniform=True, stream=1, rival=Rival(_TRIAL))

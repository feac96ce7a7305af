"""The Sieve's outer loop: find variables, buy points, boost, estimate the error, and repeat."""

from __future__ import annotations

import math
from collections.abc import Generator, Iterator

import numpy as np

from dnflearn.core.threshold import ParityThreshold
from dnflearn.tuned.probe import Probe
from dnflearn.tuned.relevance import Relevance
from dnflearn.tuned.search import Need, Search
from dnflearn.tuned.sieve.booster import Booster
from dnflearn.tuned.sieve.holdout import Holdout
from dnflearn.tuned.sieve.training import TrainingSet

_PAIRS = 128
_MOST_PAIRS = 256
_FIRST_PAIRS = 24
_RESERVE = 12
_TRAINING_GOAL = 0.05


def sieve_search(probe: Probe[np.bool_], epsilon: float, rng: np.random.Generator) -> Search:
    """Offer votes of parities, each trained on about 1.4 times the points of the one before.

    This is the Harmonic Sieve of BJT section 5 with one sample for all stages (5.3) and the
    relevant variables found first (5.4). It has no guarantee of its own: the certificate does.
    """
    relevance, training = Relevance(probe, rng), TrainingSet(probe, rng)
    booster, holdout = Booster(), Holdout(probe, epsilon, rng)
    variables = relevance.variables
    reserve = min(math.ceil(_RESERVE / epsilon) + probe.remaining // 64, probe.remaining // 3)
    while True:
        size = training.design.size
        pairs = max(_FIRST_PAIRS, min(size // _PAIRS, _MOST_PAIRS))
        allowance = min(max(size, 96 * probe.n.bit_length()), (probe.remaining - reserve) // 3)
        yield from _within(relevance.steps(pairs, holdout.mistakes), allowance)

        room = probe.remaining - reserve
        count = max(
            min(training.next_purchase(len(variables)), room), size // 16, 1 << training.design.k
        )
        yield Need(count)
        training.grow(count, len(variables))
        booster.train(training, variables, _TRAINING_GOAL * epsilon)

        hypothesis = ParityThreshold(probe.n, booster.vote(variables), probe.oracle.names)
        spare = max(probe.remaining - reserve // 2, 0) // 4
        candidate = yield from holdout.judge(hypothesis, holdout.shortfall(min(size // 12, spare)))
        failure = yield candidate
        if failure is not None:
            holdout.add(failure)


def _within(steps: Iterator[int], allowance: int) -> Generator[Need, object, None]:
    """Pass on purchases until the next would take their total past an allowance."""
    for cost in steps:
        if cost > allowance:
            return
        yield Need(cost)
        allowance -= cost

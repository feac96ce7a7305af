"""The Sieve's outer loop: find variables, buy points, boost, estimate the error, and repeat."""

from __future__ import annotations

import math
from collections.abc import Generator

import numpy as np

from dnflearn.base.types import Packed
from dnflearn.functions.threshold import ParityThreshold
from dnflearn.oracle.probe import Probe
from dnflearn.searches.protocol import Need, Search
from dnflearn.searches.relevance import Relevance
from dnflearn.searches.sieve.booster import Booster
from dnflearn.searches.sieve.holdout import Holdout
from dnflearn.searches.sieve.training import TrainingSet

ENOUGH_VARIABLES = 6000  # Memory grows like the square of their number.
_FEWEST_PAIRS = 24
_MOST_PAIRS = 256
_FIRST_BISECTIONS = 96
_CERTIFICATE_MISTAKES = 12
_TRAINING_GOAL = 0.05


def sieve_search(probe: Probe[np.bool_], epsilon: float, rng: np.random.Generator) -> Search:
    """Offer votes of parities, each trained on about 1.4 times the points of the one before.

    This is the Harmonic Sieve of BJT section 5, with one sample for all stages (5.3) and a search
    for the relevant variables (5.4). It has no guarantee of its own: the certificate does. Its
    last purchase is cut to fit the probe's limit, less a reserve for that certificate.
    """
    relevance, training = Relevance(probe, rng), TrainingSet(probe, rng)
    booster, holdout = Booster(), Holdout(probe, epsilon, rng)
    variables = relevance.variables
    reserve = min(_CERTIFICATE_MISTAKES / epsilon + probe.remaining / 64, probe.remaining / 3)

    def room() -> int:
        return max(probe.remaining - math.ceil(reserve), 0)

    while True:
        size = training.design.size
        allowance = min(max(size, _FIRST_BISECTIONS * probe.n.bit_length()), room() // 3)
        yield from _find_variables(relevance, holdout.mistakes, size // 128, allowance)

        count = min(training.next_purchase(len(variables)), room() - holdout.shortfall(size // 64))
        count = max(count, size // 16, 1 << training.design.k)
        yield Need(count)
        training.grow(count, len(variables))
        booster.train(training, variables, _TRAINING_GOAL * epsilon)
        training.choose_column(booster.crowding, variables)

        hypothesis = ParityThreshold(probe.n, booster.vote(variables), probe.oracle.names)
        candidate = yield from holdout.judge(hypothesis, min(holdout.shortfall(size // 12), room()))
        if (failure := (yield candidate)) is not None:
            holdout.add(failure)


def _find_variables(
    relevance: Relevance[np.bool_], suspects: Packed, pairs: int, allowance: int
) -> Generator[Need, object, None]:
    """Look for variables until the next purchase would pass an allowance."""
    for cost in relevance.steps(min(max(pairs, _FEWEST_PAIRS), _MOST_PAIRS), suspects):
        if cost > allowance or len(relevance.variables) >= ENOUGH_VARIABLES:
            return
        yield Need(cost)
        allowance -= cost

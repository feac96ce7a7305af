"""Telling a stray answer, which its neighbours contradict, from one that a term must explain."""

from __future__ import annotations

import numpy as np

from dnflearn.tuned.terms.cover import Cube
from dnflearn.tuned.terms.knowledge import Knowledge, Questions
from dnflearn.tuned.terms.masks import from_variables, to_bits

_NEIGHBOURS = 6
_GROUP_WEIGHT = 0.1
_FIRST_EXCEPTIONS = 8


def examine(known: Knowledge, cube: Cube, point: int, *, label: bool) -> Questions[None]:
    """Confirm an answer, or make it an exception, by flipping variables that a cube leaves free.

    It stands if two of six neighbours agree. Until noise has been met, a negative one also stands
    if the first does.
    """
    case = (point, 0 if label else cube.care)
    if case in known.confirmed or point in known.evidence.exceptions:
        return
    if known.free(cube).bit_count() >= _NEIGHBOURS and _affordable(known):
        neighbours = [point ^ group for group in _idle_groups(known, cube, point)]
        if label:  # Inside a known term, a positive answer would say nothing.
            neighbours = [
                known.cover.steer(x, (known.free(cube) & ~(x ^ point),), known.rng) or x
                for x in neighbours
            ]
        first = 2 if label or known.evidence.exceptions else 1
        agreed = (yield neighbours[:first]).count(label)
        if agreed < first and agreed + (yield neighbours[first:]).count(label) < 2:
            known.evidence.dismiss(point)
            return
    known.confirmed.add(case)


def _affordable(known: Knowledge) -> bool:
    """Over few variables single points can add up to epsilon, and past that rate they get terms."""
    evidence = known.evidence
    allowed = _FIRST_EXCEPTIONS + known.epsilon * evidence.size
    return known.n > known.useful_width or len(evidence.exceptions) < allowed


def _idle_groups(known: Knowledge, cube: Cube, point: int) -> list[int]:
    """Return disjoint sets of the free variables that are least likely to matter at a point."""
    weights = known.prior.chances(point) * known.jitter() + 2 * to_bits(cube.care, known.n)
    order = np.argsort(weights)[: known.free(cube).bit_count()]
    count = int(weights[order].cumsum().searchsorted(_NEIGHBOURS * _GROUP_WEIGHT))
    idle = order[: max(_NEIGHBOURS, min(count, len(order) // 3))]
    return [from_variables(idle[i::_NEIGHBOURS], known.n) for i in range(_NEIGHBOURS)]

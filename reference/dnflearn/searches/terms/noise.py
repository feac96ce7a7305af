"""Telling a stray answer, which its neighbours contradict, from one that a term must explain."""

from __future__ import annotations

import numpy as np

from dnflearn.searches.terms.cover import Cube
from dnflearn.searches.terms.knowledge import Knowledge, Questions
from dnflearn.searches.terms.masks import from_variables, to_bits

# Six neighbours settle most cases. A point in a very wide term takes more to tell from noise.
_FEWEST_NEIGHBOURS, _MOST_NEIGHBOURS = 6, 24
_FLIP_ONE_IN = 14  # One such neighbour in three stays in a term of 14 literals.
_SURE_EXCEPTIONS = 2  # After this many, the target is known to be noisy, and six will do.
_FIRST_EXCEPTIONS = 8  # Allowed before there are enough answers to measure their rate.


def examine(known: Knowledge, cube: Cube, point: int, *, label: bool) -> Questions[None]:
    """Confirm an answer or make it an exception, by flipping variables that a cube leaves free."""
    case = (point, 0 if label else cube.care)
    if case in known.confirmed or point in known.required or point in known.evidence.exceptions:
        return
    if known.free(cube).bit_count() >= _FEWEST_NEIGHBOURS and _affordable(known):
        neighbours = [point ^ group for group in _idle_groups(known, cube, point)]
        if label:  # Inside a known term, a positive answer would say nothing.
            neighbours = [
                known.cover.steer(x, (known.free(cube) & ~(x ^ point),), known.rng) or x
                for x in neighbours
            ]
        first = 2 if label or known.evidence.exceptions else 1
        if not (yield from _supported(neighbours, first, label=label)):
            known.evidence.dismiss(point)
            return
    known.confirmed.add(case)


def _supported(neighbours: list[int], first: int, *, label: bool) -> Questions[bool]:
    """Say if the ``first`` neighbours all agree, or else two of six, or else one in six of all."""
    count = len(neighbours)
    stages = [(first, first), (_FEWEST_NEIGHBOURS, 2), (count, max(2, count // 6))]
    answers: list[bool] = []
    for asked, needed in stages:
        if more := neighbours[len(answers) : asked]:
            answers += yield more
            if answers.count(label) >= needed:
                return True
    return False


def _affordable(known: Knowledge) -> bool:
    """Say whether another answer may be put down to noise.

    With few variables, isolated points can make up more than epsilon of all inputs. Once the
    exceptions pass that share, further ones must get terms of their own.
    """
    evidence = known.evidence
    allowed = _FIRST_EXCEPTIONS + known.epsilon * evidence.size
    return known.n > known.useful_width or len(evidence.exceptions) < allowed


def _idle_groups(known: Knowledge, cube: Cube, point: int) -> list[int]:
    """Return distinct small sets of the free variables least likely to matter at a point.

    Most neighbours of a point in a wide term disagree too, so it takes many until noise is sure.
    """
    weights = known.prior.chances(point) * known.jitter() + 2 * to_bits(cube.care, known.n)
    order = np.argsort(weights)[: known.free(cube).bit_count()]
    size = max(1, len(order) // _FLIP_ONE_IN)
    idle = order[: _FEWEST_NEIGHBOURS * size]
    groups = [idle[i::_FEWEST_NEIGHBOURS] for i in range(_FEWEST_NEIGHBOURS)]
    if len(known.evidence.exceptions) < _SURE_EXCEPTIONS:
        others = order[len(idle) :][: _MOST_NEIGHBOURS - _FEWEST_NEIGHBOURS]
        pool = order[: 2 * len(order) // 3].tolist()
        groups += [np.array([i, *known.rng.sample(pool, size - 1)]) for i in others]
    return [from_variables(group, known.n) for group in groups]

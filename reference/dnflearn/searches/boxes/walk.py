"""Walks from a true point towards a false one, to find the features that stand in the way."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from dnflearn.base.types import Packed
from dnflearn.inputs.box import Box, holds
from dnflearn.searches.boxes.evidence import Evidence, moved
from dnflearn.searches.protocol import Steps

_GROUP_WEIGHT = 0.7  # About ln 2: a group then gets through half of the time, which tells most.


def walk(
    evidence: Evidence, start: Packed, goal: Packed, order: list[int], avoid: Sequence[Box]
) -> Steps[list[tuple[int, Packed]]]:
    """Give a true point the goal's values, in groups, wherever it stays true.

    Return each feature whose change made it false, with the point from which that was tried. The
    walk stays out of the boxes to ``avoid``, where a true answer says nothing of the start's rule.
    """
    point, edges, done, stopped = start, [], 0, 0

    def passes(group: list[int]) -> Steps[bool]:
        nonlocal point
        step = moved(point, group, goal[group])
        if holds(avoid, step) or not (yield from evidence.is_true(step)):
            return False
        point = step
        return True

    while done < len(order):
        if evidence.workers >= len(order) - done > 1:
            yield from evidence.ask_early(_ahead(point, goal, order[done:], avoid), len(order))
        size = max(1, int(_GROUP_WEIGHT * (done + 2) / stopped)) if stopped else len(order)
        end = min(done + size, len(order))
        if (yield from passes(order[done:end])):
            done = end
            continue
        while end - done > 1:
            middle = (done + end) // 2
            done, end = (middle, end) if (yield from passes(order[done:middle])) else (done, middle)
        if not holds(avoid, moved(point, order[done], goal[order[done]])):
            edges.append((order[done], point))
        done, stopped = end, stopped + 1
    return edges


def _ahead(point: Packed, goal: Packed, order: list[int], avoid: Sequence[Box]) -> Iterator[Packed]:
    """Yield each point that the walk may try before its next edge, and at that edge."""
    steps = (moved(point, order[:end], goal[order[:end]]) for end in range(1, len(order) + 1))
    return (step for step in steps if not holds(avoid, step))

"""Finding a point at which two shapes differ."""

from __future__ import annotations

from collections.abc import Sequence

from dnflearn.counting import counts
from dnflearn.counting.cubes import restrict
from dnflearn.counting.shapes import Cover, Shape, solve
from dnflearn.counting.spaces import Points, Space, TooLargeError
from dnflearn.counting.work import Work
from dnflearn.functions.term import Masks


def difference(f: Shape, g: Shape, work: Work) -> int | None:
    """Return the mask of the ones of a point at which two shapes differ, or None if they agree."""
    shapes = counts.compared(f, g)

    def question(space: Space[Points]) -> int | None:
        points = counts.odd(shapes, space)
        return None if points == space.false else space.member(points)

    if not (isinstance(f, Cover) and isinstance(g, Cover)):
        return solve(shapes, question, work)
    try:
        return solve(shapes, question, work, counts.BEFORE_SPLITTING)
    except TooLargeError:
        found = _only_in(f.cubes, g.cubes, work)
        return _only_in(g.cubes, f.cubes, work) if found is None else found


def _only_in(cubes: Sequence[Masks], others: Sequence[Masks], work: Work) -> int | None:
    """Narrow a cube that the others do not cover, a variable at a time, until it avoids them."""
    shared = set(others)
    for care, value in cubes:
        if (care, value) in shared or not counts.first_covered([(care, value)], others, [0], work)[
            0
        ]:
            continue
        rest = restrict(others, (care, value))
        while rest:
            mask, wanted = min(rest, key=lambda cube: cube[0].bit_count())
            bit = mask & -mask
            against = bit & ~wanted
            free = counts.first_covered([(bit, against)], rest, [0], work)[0]
            chosen = against if free else bit ^ against
            value, rest = value | chosen, restrict(rest, (bit, chosen))
        return value
    return None

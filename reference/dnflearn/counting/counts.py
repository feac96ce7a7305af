"""Coefficients, distances and influences, all by counting points.

An OR of cubes whose diagram is too large is split by the first cube that covers a point. Inside
that cube many of the others vanish, and the rest are shorter.
"""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from functools import partial, reduce
from operator import xor

from dnflearn.counting.cubes import components, restrict, sign, union, volume
from dnflearn.counting.networks import Network
from dnflearn.counting.shapes import CAPACITIES, Cover, Shape, solve, variables_of
from dnflearn.counting.spaces import Points, Space, TooLargeError
from dnflearn.counting.work import STEP, Work
from dnflearn.functions.term import Masks

BEFORE_SPLITTING = CAPACITIES[:-1]  # What can be split is not worth the largest diagram.
_FEW_CUBES = 128  # A split costs a count for each cube, so with few it beats a large diagram.
_ROOM_FOR_FEW = (CAPACITIES[0], 4 * CAPACITIES[0])


def _false_part(shape: Shape, masks: Sequence[int], work: Work) -> list[Fraction]:
    """Return ``E[chi_a * (1 if false else 0)]`` for masks a within the shape's variables."""

    def question(space: Space[Points]) -> list[Fraction]:
        true = shape.build(space)
        return [
            Fraction(1, 2) - space.probability(space.apply(xor, true, space.parity(mask)))
            if mask
            else 1 - space.probability(true)
            for mask in masks
        ]

    few = isinstance(shape, Cover) and len(shape.cubes) <= _FEW_CUBES
    return solve([shape], question, work, _ROOM_FOR_FEW if few else CAPACITIES)


def _uncovered(cubes: Sequence[Masks], masks: Sequence[int], work: Work) -> list[Fraction]:
    """Return `_false_part` of an OR of cubes, for any masks, as a product over its components."""
    if (0, 0) in cubes:
        return [Fraction(0)] * len(masks)
    outside = ~union(care for care, _ in cubes)
    results = [Fraction(not mask & outside) for mask in masks]
    # Finding the components handles each literal, in masks that may be long.
    work.spend((2 * STEP + outside.bit_length() // 256) * sum(c.bit_count() for c, _ in cubes))
    for group in components(cubes) if any(results) else ():
        work.spend(STEP * len(masks))
        inside = union(care for care, _ in group)
        parts = list({mask & inside for mask in masks if not mask & outside})
        try:
            values = _false_part(Cover(group), parts, work)
        except TooLargeError:
            covered = first_covered(group, [], parts, work)
            values = [(part == 0) - value for part, value in zip(parts, covered, strict=True)]
        factor = dict(zip(parts, values, strict=True))
        results = [r and r * factor[mask & inside] for r, mask in zip(results, masks, strict=True)]
    return results


def first_covered(
    cubes: Sequence[Masks], others: Sequence[Masks], masks: Sequence[int], work: Work
) -> list[Fraction]:
    """Return ``E[chi_a * (1 if one of cubes holds and none of others, else 0)]`` for each a."""
    totals, earlier = [Fraction(0)] * len(masks), list(others)
    for cube in cubes:
        work.spend(len(earlier) + 4 * STEP * len(masks))
        care, value = cube
        inner = _uncovered(restrict(earlier, cube), [mask & ~care for mask in masks], work)
        for i, mask in enumerate(masks):
            totals[i] += sign(mask, value) * volume(care) * inner[i]
        earlier.append(cube)
    return totals


def coefficient(shape: Shape, mask: int, work: Work) -> Fraction:
    """Return the +1/-1 coefficient at a mask within the shape's variables."""
    if isinstance(shape, Cover):
        (part,) = _uncovered(shape.cubes, [mask], work)
    else:
        (part,) = _false_part(shape, [mask], work)
    return 2 * part - (mask == 0)


def compared(f: Shape, g: Shape) -> list[Shape]:
    """Return shapes of which an `odd` number are true exactly where two shapes differ."""
    return [f.miter(g)] if isinstance(f, Network) and isinstance(g, Network) else [f, g]


def odd(shapes: Sequence[Shape], space: Space[Points]) -> Points:
    """Return the points at which an odd number of some shapes are true."""
    return reduce(partial(space.apply, xor), (shape.build(space) for shape in shapes))


def distance(f: Shape, g: Shape, work: Work) -> Fraction:
    """Return the probability that two shapes differ."""
    shapes = compared(f, g)

    def question(space: Space[Points]) -> Fraction:
        return space.probability(odd(shapes, space))

    if not (isinstance(f, Cover) and isinstance(g, Cover)):
        return solve(shapes, question, work)
    try:
        return solve(shapes, question, work, BEFORE_SPLITTING)
    except TooLargeError:
        return _excess(f.cubes, g.cubes, work) + _excess(g.cubes, f.cubes, work)


def _excess(cubes: Sequence[Masks], others: Sequence[Masks], work: Work) -> Fraction:
    shared = set(others)
    return first_covered([cube for cube in cubes if cube not in shared], others, [0], work)[0]


def influences(shape: Shape, work: Work) -> dict[int, Fraction]:
    """Return the influences of the variables that can have any."""
    if not isinstance(shape, Cover):
        return _influences(shape, work, CAPACITIES)
    # A variable matters only where every component but its own is false.
    (false,) = _uncovered(shape.cubes, [0], work)
    result: dict[int, Fraction] = {}
    for group in components(shape.cubes) if false else ():
        others = false / _uncovered(group, [0], work)[0]
        try:
            own = _influences(Cover(group), work, BEFORE_SPLITTING)
        except TooLargeError:
            own = {i: _flip_distance(group, 1 << i, work) for i in variables_of(Cover(group))}
        result |= {i: others * value for i, value in own.items()}
    return result


def _influences(shape: Shape, work: Work, capacities: Sequence[int]) -> dict[int, Fraction]:
    def question(space: Space[Points]) -> dict[int, Fraction]:
        true = shape.build(space)
        return {variable: space.influence(true, variable) for variable in space.order}

    return solve([shape], question, work, capacities)


def _flip_distance(cubes: Sequence[Masks], bit: int, work: Work) -> Fraction:
    work.spend(STEP * len(cubes))
    low, high = restrict(cubes, (bit, 0)), restrict(cubes, (bit, bit))
    return _excess(low, high, work) + _excess(high, low, work)

"""Heavy coefficients and weights by degree of a shape, by whichever route suits it."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from itertools import groupby
from math import ceil
from typing import TYPE_CHECKING

from dnflearn.base.errors import LimitError
from dnflearn.base.points import to_frequency, to_mask
from dnflearn.counting import counts, walks
from dnflearn.counting.candidates import candidates
from dnflearn.counting.cubes import volume
from dnflearn.counting.shapes import CAPACITIES, Cover, Shape, on_diagrams, variables_of
from dnflearn.counting.spaces import Space, Tables, TooLargeError
from dnflearn.counting.work import COEFFICIENT_BYTES, STEP, Work
from dnflearn.exact.transform import fft
from dnflearn.functions.term import Masks

if TYPE_CHECKING:
    from oxidd.bcdd import BCDDFunction

_ALWAYS_TRANSFORM = 10  # Up to so many variables, a transform costs less than starting a diagram.
_MAY_TRANSFORM = 21  # Up to so many, a formula whose diagram is large falls back on a transform.
_MAX_TRANSFORM = 22  # The most whose transform fits in MAX_BYTES.
_TRANSFORM_ENTRY_BYTES = 150  # A Python integer in each of the lists that a transform keeps.
_WALK_NODES = 400  # Past this, searching the terms is quicker, where the search applies.
_MOST_NODES = 1 << 18  # Times _BUILDING_ROOM, this is the largest of CAPACITIES.
_BUILDING_ROOM = 16  # A diagram is far larger while it is built than when it is finished.
_CANDIDATE_STEPS = 100  # Charged at once, so that too many candidates are refused before counting.


def heavy(shape: Shape, at_least: Fraction, work: Work) -> dict[int, Fraction]:
    """Return the non-zero coefficients that reach ``at_least``, except perhaps the mean."""
    searchable = at_least > 0 and _overlap_little(shape)
    try:
        nodes = _diagram(shape, _WALK_NODES if searchable else _MOST_NODES, work)
    except TooLargeError:
        if not isinstance(shape, Cover):
            raise
        return _search(shape.cubes, at_least, work)
    if nodes is not None:
        return walks.heavy(nodes, at_least, work) if nodes else {}
    variables, sums = variables_of(shape), _transform(shape, work)
    least = max(1, ceil(at_least * len(sums)))
    found = [index for index, total in enumerate(sums) if abs(total) >= least]
    work.hold(COEFFICIENT_BYTES * len(found))
    return {
        to_mask(variables[i] for i in to_frequency(index)): Fraction(sums[index], len(sums))
        for index in found
    }


def weight_by_degree(shape: Shape, work: Work) -> list[Fraction]:
    """Return the weights up to the highest degree that can have any."""
    nodes = _diagram(shape, _MOST_NODES, work)
    if nodes is not None:
        return walks.weight_by_degree(nodes, work) if nodes else [Fraction(1)]
    sums = _transform(shape, work)
    squares = [0] * len(sums).bit_length()
    for index, total in enumerate(sums):
        squares[index.bit_count()] += total * total
    return [Fraction(square, len(sums) ** 2) for square in squares]


def _overlap_little(shape: Shape) -> bool:
    """Say whether these are cubes for which the search's bound is tight."""
    masks = shape.masks
    few = len(masks) < len(variables_of(shape))
    return isinstance(shape, Cover) and few and sum(map(volume, masks)) <= 1


def _diagram(shape: Shape, most: int, work: Work) -> list[walks.Node] | None:
    """Return the diagram's nodes (none for a constant), or None if a transform is the better."""
    count = len(variables_of(shape))
    if count <= (_ALWAYS_TRANSFORM if isinstance(shape, Cover) else shape.table_variables):
        return None
    if count <= _MAY_TRANSFORM:
        most = 1 << count // 2  # A walk over pairs of nodes then costs as much as the table.

    def question(space: Space[BCDDFunction]) -> list[walks.Node]:
        root = shape.build(space)
        if root.node_count() > most:
            raise TooLargeError
        return [] if root in (space.true, space.false) else walks.flatten(space, root)

    try:
        return on_diagrams([shape], question, work, [max(_BUILDING_ROOM * most, CAPACITIES[0])])
    except TooLargeError:
        if count > _MAY_TRANSFORM:
            raise
        return None


def _transform(shape: Shape, work: Work) -> list[int]:
    variables = variables_of(shape)
    if len(variables) > _MAX_TRANSFORM:
        raise LimitError(
            f"the spectrum of a table of {len(variables)} variables is past the limit of "
            f"{_MAX_TRANSFORM}; fast.table_spectrum gives the same fractions"
        )
    size = 1 << len(variables)
    work.spend(size * len(variables) // 2)
    work.hold(_TRANSFORM_ENTRY_BYTES * size)
    bits = format(shape.build(Tables(variables, work)), f"0{size}b")
    return fft([-1 if bit == "1" else 1 for bit in reversed(bits)])


def _search(cubes: Sequence[Masks], at_least: Fraction, work: Work) -> dict[int, Fraction]:
    """Compute each candidate from the cubes that mention its lowest variable."""
    masks = []
    for mask, _ in candidates(cubes, at_least, work, disjoint=False):
        work.spend(_CANDIDATE_STEPS * STEP)
        masks.append(mask)
        work.hold(COEFFICIENT_BYTES)
    result = {}
    for bit, group in groupby(masks, lambda mask: mask & -mask):
        own = [cube for cube in cubes if cube[0] & bit]
        others = [cube for cube in cubes if not cube[0] & bit]
        batch = list(group)
        for mask, part in zip(batch, counts.first_covered(own, others, batch, work), strict=True):
            if part and 2 * abs(part) >= at_least:
                result[mask] = -2 * part
    return result

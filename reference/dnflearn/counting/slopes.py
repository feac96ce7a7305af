"""What Shapley and Banzhaf values are made from: each variable's slope, as a polynomial in t.

Let each of the others be 1 with probability t. A variable's slope is then the chance of true when
it is 1, less that when it is 0. Its Banzhaf value is the slope at 1/2, and its Shapley value is the
slope's integral from 0 to 1.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cache
from typing import TYPE_CHECKING, TypeAlias

from flint import fmpz_poly

from dnflearn.base.points import to_frequency
from dnflearn.counting.cubes import components
from dnflearn.counting.shapes import Cover, Shape, on_diagrams, variables_of
from dnflearn.counting.spaces import Space, Tables
from dnflearn.counting.walks import Node, flatten
from dnflearn.counting.work import ENTRY_BYTES, STEP, Work
from dnflearn.functions.term import Masks

if TYPE_CHECKING:
    from oxidd.bcdd import BCDDFunction

Slopes: TypeAlias = dict[int, fmpz_poly]

_T, _ZERO, _ONE = fmpz_poly([0, 1]), fmpz_poly([]), fmpz_poly([1])


def _chance(ones: int, zeros: int) -> fmpz_poly:
    """Return the chance that so many variables are 1, and so many others 0."""
    return _T**ones * (_ONE - _T) ** zeros


def of_disjoint(cubes: Sequence[Masks], work: Work) -> Slopes:
    """Return the slopes of an OR of disjoint cubes, which are the sums of the cubes' own."""
    counts: Counter[tuple[int, int, int]] = Counter()
    for care, value in cubes:
        ones, zeros = value.bit_count(), (care ^ value).bit_count()
        work.spend(2 * STEP * (ones + zeros))
        for i in to_frequency(care):
            bit = value >> i & 1
            counts[i, ones - bit, zeros - 1 + bit] += 2 * bit - 1
    slopes: Slopes = defaultdict(fmpz_poly)
    chance = cache(_chance)
    for (i, ones, zeros), count in counts.items():
        work.spend(_cost(ones + zeros))
        slopes[i] += count * chance(ones, zeros)
    return slopes


def of_shape(shape: Shape, work: Work) -> Slopes:
    """Return the slopes of the variables that can have any."""
    if not isinstance(shape, Cover):
        return _connected(shape, work)[1]
    if (0, 0) in shape.cubes:
        return {}
    # A variable matters only where every component but its own is false.
    parts = [_connected(Cover(group), work) for group in components(shape.cubes)]
    false = _ONE
    for true, _ in parts:
        work.spend(_cost(false.degree()))
        false *= _ONE - true
    if false == _ZERO:
        return {}
    result: Slopes = {}
    for true, own in parts:
        work.spend((1 + len(own)) * _cost(false.degree()))
        work.hold(len(own) * _bytes(false.degree()))
        others = false // (_ONE - true)
        result |= {i: others * slope for i, slope in own.items()}
    return result


def _connected(shape: Shape, work: Work) -> tuple[fmpz_poly, Slopes]:
    """Return the chance of true, and the slopes."""
    variables = variables_of(shape)
    if len(variables) <= shape.table_variables:
        space = Tables(variables, work)
        return _of_table(space, shape.build(space))

    def question(space: Space[BCDDFunction]) -> tuple[fmpz_poly, Slopes]:
        root = shape.build(space)
        if root in (space.true, space.false):
            return _ONE if root == space.true else _ZERO, {}
        return _of_diagram(flatten(space, root), work)

    return on_diagrams([shape], question, work)


def _of_table(space: Tables, true: int) -> tuple[fmpz_poly, Slopes]:
    """Count the true points by their number of ones, and by each variable's value."""
    n, layers = len(space.order), [1]
    space.work.hold(2 * n * space.set_bytes)
    for level in range(n):
        pairs = zip([*layers, 0], [0, *layers], strict=True)
        layers = [same | fewer << (1 << level) for same, fewer in pairs]
    chance = _ZERO
    slopes = dict.fromkeys(space.order, _ZERO)
    for ones, layer in enumerate(layers):
        points = true & layer
        total = points.bit_count()
        chance += total * _chance(ones, n - ones)
        for level, i in enumerate(space.order if total else ()):
            inside = space.apply(int.__and__, points, space.literal(level, 1)).bit_count()
            slopes[i] += inside * _chance(max(ones - 1, 0), n - ones)
            slopes[i] -= (total - inside) * _chance(ones, max(n - ones - 1, 0))
    return chance, slopes


def _of_diagram(nodes: Sequence[Node], work: Work) -> tuple[fmpz_poly, Slopes]:
    """Go up for each node's chance of true, and down for the chance of reaching it."""
    work.spend(4 * len(nodes) * _cost(nodes[0].level))
    work.hold(held := len(nodes) * _bytes(nodes[0].level))
    true = [_ZERO, _ONE]
    for node in nodes[2:]:
        true.append(true[node.low] + _T * (true[node.high] - true[node.low]))
    reach = [_ZERO] * (len(nodes) - 1) + [_ONE]
    slopes: Slopes = defaultdict(fmpz_poly)
    for node in reversed(nodes[2:]):
        here = reach.pop()
        slopes[node.bit.bit_length() - 1] += here * (true[node.high] - true[node.low])
        reach[node.high] += here * _T
        reach[node.low] += here * (_ONE - _T)
    work.hold(-held)
    return true[-1], slopes


def _bytes(degree: int) -> int:
    """Return about the size of a polynomial, whose coefficients have as many bits as its degree."""
    return ENTRY_BYTES + degree * (8 + degree // 8)


def _cost(degree: int) -> int:
    return 2 * STEP + _bytes(degree) // 128

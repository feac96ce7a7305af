"""Rudell's sifting: move each variable of a known diagram to the level where it does best."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from dnflearn.base.types import Floats, Indices
from dnflearn.functions.diagram import Diagram
from dnflearn.functions.function import Branch

_BLOCKS = (1, 2)  # Neighbours also move in pairs, since a pair that belongs together traps each.
_DETOUR = 1.1  # How much worse the diagram may get while a variable moves on.
_OWN_DETOUR = 1  # And by so many times its own cost, or a light one would visit every level.
_WORTH_A_PASS = 0.96  # A pass that gains less is the last.
_WORTH_A_MOVE = 0.999  # Ties keep the old order, which the search had its reasons for.


class _Level(NamedTuple):
    """Every subfunction at a level, whether it reads the variable or not, with its mass.

    A row of ``children`` holds two places in the next level, or false and true after the last.
    """

    variable: int
    children: Indices
    mass: Floats
    cost: float


def sifted(diagram: Diagram, chance: Callable[[int], float], power: float) -> tuple[Diagram, float]:
    """Return an equal diagram in a better order, and its cost as a share of the given one's.

    A node costs its share of the inputs to the ``power``: one that few reach need not be learned.
    """
    sifter = _Sifter(diagram, chance, power)
    first = _cost(sifter.levels)
    before = first / _WORTH_A_PASS + 1
    while _cost(sifter.levels) < _WORTH_A_PASS * before:
        before = _cost(sifter.levels)
        for count in _BLOCKS:
            for level in sorted(sifter.levels, key=lambda level: -level.cost):
                sifter.move(level.variable, count)
    nodes: list[Branch] = []
    numbers = np.arange(2)
    for variable, children, _, _ in reversed(sifter.levels):
        nodes += [(variable, low, high) for low, high in numbers[children].tolist()]
        numbers = np.arange(len(nodes) - len(children), len(nodes)) + 2
    order = [level.variable for level in sifter.levels]
    return Diagram(diagram.n, order, nodes, names=diagram.names), _cost(sifter.levels) / first


def weighed(diagram: Diagram, chance: Callable[[int], float], power: float) -> float:
    """Return the cost that `sifted` tries to lower."""
    return _cost(_Sifter(diagram, chance, power).levels)


def _cost(levels: list[_Level]) -> float:
    return sum([level.cost for level in levels])


class _Sifter:
    def __init__(self, diagram: Diagram, chance: Callable[[int], float], power: float) -> None:
        self._power = power
        self._odds = {v: np.array([1 - chance(v), chance(v)]) for v in diagram.order}
        self.levels: list[_Level] = []
        nodes = np.array([(-1, 0, 0), (-1, 1, 1), *diagram.nodes])
        here, mass = np.array([diagram.root]), np.ones(1)
        for variable in diagram.order:
            below = np.where(nodes[here, :1] == variable, nodes[here, 1:], here[:, None])
            here = np.unique(below)
            self.levels.append(self._level(variable, here.searchsorted(below), mass))
            mass = self._mass_below(self.levels[-1])

    def _level(self, variable: int, children: Indices, mass: Floats) -> _Level:
        cost = (mass[children[:, 0] != children[:, 1]] ** self._power).sum()
        return _Level(variable, children, mass, float(cost))

    def _mass_below(self, level: _Level) -> Floats:
        flows = level.mass[:, None] * self._odds[level.variable]
        return np.bincount(level.children.ravel(), flows.ravel()).astype(np.float64, copy=False)

    def move(self, variable: int, count: int) -> None:
        """Try so many levels from a variable on, higher and lower. Leave them where it is best."""
        start, least = self.levels, _cost(self.levels)
        place, last = [level.variable for level in start].index(variable), len(start) - count
        leeway = _OWN_DETOUR * _cost(start[place : place + count])
        upward = (range(top, top + count) for top in reversed(range(place)))
        downward = (reversed(range(top, top + count)) for top in range(place, last))
        for steps in (upward, downward) if place <= last else ():
            levels = list(start)
            for swaps in steps:
                for i in swaps:
                    levels[i : i + 2] = self._swapped(*levels[i : i + 2])
                if (cost := _cost(levels)) < _WORTH_A_MOVE * least:
                    least, self.levels = cost, list(levels)
                elif cost > min(_DETOUR * least, least + leeway):
                    break

    def _swapped(self, upper: _Level, lower: _Level) -> tuple[_Level, _Level]:
        width = 2 * len(lower.children)
        ends = lower.children[upper.children]
        keys = ends[:, 0] * width + ends[:, 1]
        pairs = np.array(sorted(set(keys.ravel().tolist())))
        top = self._level(lower.variable, pairs.searchsorted(keys), upper.mass)
        children = np.array(np.divmod(pairs, width)).T
        return top, self._level(upper.variable, children, self._mass_below(top))

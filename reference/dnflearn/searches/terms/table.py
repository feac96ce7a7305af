"""An irredundant cover of a whole truth table by prime implicants."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TypeAlias

import numpy as np

from dnflearn.base.points import blocks
from dnflearn.base.types import Booleans
from dnflearn.functions.dnf import DNF
from dnflearn.functions.table import TruthTable
from dnflearn.functions.term import Term
from dnflearn.functions.threshold import ParityThreshold
from dnflearn.searches.terms.cover import MAX_TERMS, readable

VOTE_VARIABLES = 16  # Tabulating a vote on so many takes milliseconds.
VOTE_TERMS = 256  # A longer DNF is no easier to read than the vote.
_WINDOW = 1024  # The points rechecked after each new term, in place of the whole table.
_ANY = slice(None)
_Index: TypeAlias = list[int | slice]
"""Selects a term's points from a table with one axis for each variable, variable 0 last."""


def table_formula(table: TruthTable, most: int = MAX_TERMS) -> DNF | None:
    """Return a DNF equal to the table, or None if it takes more than ``most`` terms.

    >>> print(table_formula(TruthTable([0, 1, 0, 1, 0, 1, 1, 1])))
    x0 | x1 & x2
    """
    true = table.values.reshape((2,) * table.n)
    missed = true.copy()
    cubes: list[_Index] = []
    for point in _seeds(table, missed.reshape(-1)):
        if len(cubes) == most:
            return None
        cubes.append(_expand(point, true, missed))
        missed[tuple(cubes[-1])] = False
    terms = (_term(cube) for cube in _irredundant(cubes, table.n))
    return readable(table.n, terms, table.names)


def vote_formula(vote: ParityThreshold) -> DNF | None:
    """Return a short DNF equal to a vote of parities on few variables, if one is found.

    >>> print(vote_formula(ParityThreshold(100, {(7, 90): 1})))
    ~x7 & x90 | x7 & ~x90
    """
    variables = sorted(vote.mentioned()) or [0]
    if len(variables) > VOTE_VARIABLES:
        return None
    weights = {tuple(map(variables.index, key)): weight for key, weight in vote.weights.items()}
    formula = table_formula(TruthTable.of(ParityThreshold(len(variables), weights)), VOTE_TERMS)
    return None if formula is None else formula.renumbered(variables, vote.n, vote.names)


def _term(cube: _Index) -> Term:
    return Term({i: value for i, value in enumerate(reversed(cube)) if isinstance(value, int)})


def _seeds(table: TruthTable, missed: Booleans) -> Iterator[int]:
    """Yield points while they are missed. One with few true neighbours has few primes: it leads."""
    neighbours = np.zeros(table.size, np.uint8)
    for variable in range(table.n):
        neighbours += table.values.reshape(-1, 2, 1 << variable)[:, ::-1].reshape(-1)
    for count in range(table.n + 1):
        points = np.flatnonzero(missed & (neighbours == count))
        for block in blocks(len(points), _WINDOW):
            window = points[block]
            while len(window := window[missed[window]]):
                yield int(window[0])


def _expand(point: int, true: Booleans, missed: Booleans) -> _Index:
    """Free one variable after another, each time the one that covers most missed points."""
    bits = [point >> variable & 1 for variable in reversed(range(true.ndim))]
    cube: _Index = list(bits)
    axes = list(range(true.ndim))
    while True:
        halves = {axis: (*cube[:axis], 1 - bits[axis], *cube[axis + 1 :]) for axis in axes}
        axes = [axis for axis in axes if true[halves[axis]].all()]
        if not axes:
            return cube
        best = max(axes, key=lambda axis: np.count_nonzero(missed[halves[axis]]))
        axes.remove(best)
        cube[best] = _ANY


def _irredundant(cubes: list[_Index], n: int) -> list[_Index]:
    covers = np.zeros((2,) * n, np.uint16)
    for cube in cubes:
        covers[tuple(cube)] += 1
    kept = []
    for cube in sorted(cubes, key=lambda cube: cube.count(_ANY)):
        if covers[tuple(cube)].min() > 1:
            covers[tuple(cube)] -= 1
        else:
            kept.append(cube)
    return kept

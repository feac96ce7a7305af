"""Learning a function with don't-cares. Its cubes are known, so it is covered and not queried."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import numpy as np

from dnflearn.base.errors import LimitError, ParameterError
from dnflearn.functions.circuit import Circuit
from dnflearn.functions.covers import Work, complement
from dnflearn.functions.cubes import Cubes
from dnflearn.functions.dnf import DNF
from dnflearn.functions.function import BooleanFunction
from dnflearn.functions.partial import PartialFunction
from dnflearn.functions.table import TruthTable
from dnflearn.functions.term import Term
from dnflearn.oracle.dataset import Dataset
from dnflearn.searches.rules.cover import cover
from dnflearn.searches.terms.table import table_formula

_MOST_PAIRS = 1 << 29  # Of an ON and an OFF cube: a random table of 16 inputs, in about 15 s.
_SPARSE = 8  # A list of more than an eighth of all points is a table with gaps, and not a sample.


def open_outputs(known: object) -> Sequence[BooleanFunction]:
    """Return the outputs of a known function if any has don't-cares, and otherwise none."""
    parts: list[Any] = list(known) if isinstance(known, Circuit) else [known]
    return parts if any(isinstance(part, PartialFunction) for part in parts) else []


def as_sample(f: PartialFunction, fewest: int) -> Dataset | None:
    """Return the rows of a function that lists ``fewest`` single points or more, yet few of all."""
    rows = f.listed_rows()
    if rows is None or not fewest <= len(rows[1]) <= (1 << f.n) // _SPARSE:
        return None
    return Dataset(*rows, names=f.names)


def cubes_of(f: BooleanFunction) -> Cubes:
    """Return a function's ON and OFF cubes, or raise `LimitError` if they are too many."""
    if not isinstance(f, PartialFunction):
        f = PartialFunction(f, free=DNF(f.n, []))
    on = _terms(f.on)
    if f.off is not None:
        return Cubes.of(f.n, on, _terms(f.off))
    assert f.free is not None
    if isinstance(f.on, TruthTable) and isinstance(f.free, TruthTable):
        return Cubes.of(f.n, on, _terms(TruthTable(~(f.on.values | f.free.values))))
    return Cubes.of(f.n, on, complement(on + _terms(f.free), Work()))


def _terms(f: BooleanFunction) -> list[Term]:
    return ((isinstance(f, TruthTable) and table_formula(f)) or f.to_dnf()).terms


def covering(f: BooleanFunction) -> BooleanFunction:
    """Return a short DNF that is right wherever ``f`` has a value, or failing that its ON set."""
    with suppress(LimitError, ParameterError):  # It has too many cubes, or none.
        cubes = cubes_of(f)
        affordable = len(cubes.on) * len(cubes.off) <= _MOST_PAIRS
        if affordable and cubes.agrees(terms := cover(cubes.on, cubes.off)):
            literals = ([divmod(k, 2) for k in np.flatnonzero(term).tolist()] for term in terms)
            return DNF(f.n, map(dict, sorted(literals, key=len)), f.names)
    return f.on if isinstance(f, PartialFunction) else f

"""Small DNFs: every conjunction, and the fewest disjoint terms for every function."""

from __future__ import annotations

from functools import cache
from itertools import product

import numpy as np

from dnflearn import DNF, TruthTable
from dnflearn_proofs.tools.functions import Integers


def conjunctions(n: int) -> list[dict[int, int]]:
    """Return all ``3 ** n`` terms."""
    choices = product((None, 0, 1), repeat=n)
    return [{i: value for i, value in enumerate(row) if value is not None} for row in choices]


@cache
def disjoint_sizes(n: int, width: int) -> Integers:
    """Return, by function number, the fewest disjoint terms of at most that width, or -1."""
    terms = [
        int.from_bytes(TruthTable.of(DNF(n, [term])).description(), "little")
        for term in conjunctions(n)
        if len(term) <= width
    ]
    sizes = np.full(1 << (1 << n), -1)
    sizes[0] = size = 0
    while (reached := np.flatnonzero(sizes == size)).size:
        size += 1
        grown = np.concatenate([reached[reached & term == 0] | term for term in terms])
        sizes[grown[sizes[grown] < 0]] = size
    return sizes

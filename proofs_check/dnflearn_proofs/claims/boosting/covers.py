"""A smallest DNF for every Boolean function of up to four variables."""

from __future__ import annotations

from functools import cache
from itertools import product
from typing import NamedTuple

import numpy as np

from dnflearn_proofs.tools.functions import Integers


class Covers(NamedTuple):
    """For function number i: its DNF size, and how many of those terms cover each point."""

    sizes: Integers
    counts: Integers


@cache
def smallest(n: int) -> Covers:
    """Search breadth first from constant false, adding one of the ``3 ** n`` terms at a time."""
    x = np.arange(1 << n)
    terms = [
        x & care == value
        for care, value in product(range(1 << n), repeat=2)
        if care & value == value
    ]
    sizes = np.full(1 << len(x), -1)
    counts = np.zeros((len(sizes), len(x)), np.int64)
    sizes[0] = size = 0
    while (frontier := np.flatnonzero(sizes == size)).size:
        size += 1
        for term in terms:
            grown = frontier | int(term @ (1 << x))
            new = sizes[grown] < 0
            sizes[grown[new]], counts[grown[new]] = size, counts[frontier[new]] + term
    return Covers(sizes, counts)

"""The twin of `dnflearn.exact.derandomised`."""

from __future__ import annotations

import numpy as np

from dnflearn.base.points import blocks, from_integers
from dnflearn.base.types import Bits
from dnflearn.fast.sampling import QUERY_LIMIT, Subspace
from dnflearn.fast.sums import transform
from dnflearn.oracle.targets import ScalarOracle
from dnflearn.papers.draws import Coset, Matrix
from dnflearn.papers.parameters import Figure5


def figure5(f: ScalarOracle, parameters: Figure5, coins: Coset) -> frozenset[int]:
    """Return what `dnflearn.exact.figure5` does."""
    words = _words(f, parameters, coins)
    return parameters.code.decode_many(np.concatenate([words, words ^ np.uint8(1)]))


def figure5_as_printed(f: ScalarOracle, parameters: Figure5, R: Matrix) -> frozenset[int]:
    """Return what `dnflearn.exact.figure5_as_printed` does."""
    a = parameters.code.decode_many(_words(f, parameters, Coset(R, shift=0)))
    return a | {a_z ^ ((1 << parameters.n) - 1) for a_z in a}


def _words(f: ScalarOracle, parameters: Figure5, coins: Coset) -> Bits:
    parameters.admit(f, coins, QUERY_LIMIT)
    R, shift = coins
    Y, rows = Subspace(R, f.n), parameters.code.rows
    positive = np.empty((len(rows), Y.size), np.bool_)
    for part in blocks(len(rows), Y.rows):
        shifts = from_integers((row ^ shift for row in rows[part]), f.n)
        np.greater_equal(transform(Y.mem(f, shifts)), 0, out=positive[part])
    return np.ascontiguousarray(positive.T).view(np.uint8)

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
    """Return what `dnflearn.exact.figure5` does.

    Parameters
    ----------
    f, parameters, coins
        As in the exact version, which also says what is returned and raised.

    Examples
    --------
    >>> import dnflearn as dl
    >>> f, sizes = dl.Oracle.boolean(lambda X: X[:, 1], n=3), Figure5.at(3, theta=1)
    >>> 0b010 in figure5(f, sizes, sizes.draw(dl.Coins(0)))
    True
    """
    words = _words(f, parameters, coins)
    return parameters.code.decode_many(np.concatenate([words, words ^ np.uint8(1)]))


def figure5_as_printed(f: ScalarOracle, parameters: Figure5, R: Matrix) -> frozenset[int]:
    """Return what `dnflearn.exact.figure5_as_printed` does.

    Parameters
    ----------
    f, parameters, R
        As in the exact version, which also says what is returned and raised.

    Examples
    --------
    >>> import dnflearn as dl
    >>> f, sizes = dl.Oracle.boolean(lambda X: X[:, 1], n=3), Figure5.as_printed(3, theta=1)
    >>> sorted(figure5_as_printed(f, sizes, sizes.draw(dl.Coins(0)).R))  # It misses.
    []
    """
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

"""The twin of `dnflearn.exact.levin`."""

from __future__ import annotations

import numpy as np

from dnflearn.base.points import blocks
from dnflearn.fast.sampling import QUERY_LIMIT, Subspace, unit_vectors, vectors
from dnflearn.fast.sums import transform
from dnflearn.oracle.targets import ScalarOracle
from dnflearn.papers.draws import Matrix
from dnflearn.papers.parameters import Figure1


def figure1(f: ScalarOracle, parameters: Figure1, R: Matrix) -> frozenset[int]:
    """Return what `dnflearn.exact.figure1` does.

    Parameters
    ----------
    f, parameters, R
        As in the exact version, which also says what is returned and raised.

    Examples
    --------
    >>> import dnflearn as dl
    >>> f, sizes = dl.Oracle.boolean(lambda X: X[:, 1], n=3), Figure1.at(3, theta=1)
    >>> 0b010 in figure1(f, sizes, sizes.draw(dl.Coins(0)))
    True
    """
    parameters.admit(f, R, QUERY_LIMIT)
    n = parameters.n
    Y = Subspace(R, n)
    negative = np.empty((n, Y.size), np.bool_)
    for part in blocks(n, Y.rows):
        np.less(transform(Y.mem(f, unit_vectors(part, n))), 0, out=negative[part])
    a, ones = vectors(negative), (1 << n) - 1
    return frozenset(a + [a_z ^ ones for a_z in a])

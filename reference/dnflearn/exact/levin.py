"""Figure 1 of Bshouty, Jackson and Tamon. The comments give its line numbers."""

from __future__ import annotations

from dnflearn.exact.sampling import QUERY_LIMIT, mem, sign, vector
from dnflearn.exact.transform import fft
from dnflearn.oracle.targets import ScalarOracle
from dnflearn.papers.codes import span
from dnflearn.papers.draws import Matrix
from dnflearn.papers.parameters import Figure1


def figure1(f: ScalarOracle, parameters: Figure1, R: Matrix) -> frozenset[int]:
    """Levin's algorithm: list at most ``2 ** (k + 1)`` frequencies, in ``n 2 ** k`` queries.

    At `Figure1.at`, a given coefficient of magnitude theta or more is listed with probability at
    least 1/2. Unlike the text, Y is a multiset indexed by p, and sign(0) is +1.
    Claims: ``bjt.figure1``, ``bjt.lemma5``.

    Parameters
    ----------
    f
        A Boolean or real oracle.
    parameters
        The sizes of the run. Their class's ``at`` gives those that carry the guarantee.
    R
        The columns of the random matrix, each an integer of n bits.

    Returns
    -------
    frozenset[int]
        The frequencies listed, each an integer whose bit i stands for variable i.

    Raises
    ------
    ParameterError
        If the oracle, the sizes and the coins do not fit each other.
    LimitError
        Before any query, if the run needs more than ``QUERY_LIMIT``.

    Examples
    --------
    >>> from dnflearn import Oracle
    >>> f = Oracle.boolean(lambda X: X[:, 0] ^ X[:, 2], n=3)
    >>> 0b101 in figure1(f, Figure1(n=3, k=2), R=(0b011, 0b110)), f.queries
    (True, 12)
    """
    # Lines 1-2: k is in the parameters, and R is the random n x k matrix.
    parameters.admit(f, R, QUERY_LIMIT)
    n = parameters.n
    # Line 3: Y holds the point R p for each p of k bits.
    Y = span(R)
    signs = []
    # Line 4: for each variable i,
    for i in range(n):
        # Lines 5-7: query f on Y with bit i flipped, which gives the table of f_{R,i};
        f_Ri = mem(f, Y, 1 << i)
        # Lines 8-11: transform that table, and keep the sign of its coefficient at each z.
        signs.append([sign(coefficient) for coefficient in fft(f_Ri)])
    # Line 13: the n signs at z spell a_z, with bit 1 for +1 and bit 0 for -1.
    a = [vector((s + 1) // 2 for s in signs_z) for signs_z in zip(*signs, strict=True)]
    # Line 14: list the complements too, since negating a coefficient turns all n signs over.
    return frozenset(a) | {a_z ^ (2**n - 1) for a_z in a}

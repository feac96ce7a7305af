"""Figure 3 of Bshouty, Jackson and Tamon. The numbers in the margin are its lines."""

from __future__ import annotations

from collections.abc import Sequence

from dnflearn.exact.sampling import QUERY_LIMIT, mem, sign, vector
from dnflearn.exact.transform import Exact, fft
from dnflearn.oracle.targets import ScalarOracle
from dnflearn.papers.codes import span
from dnflearn.papers.draws import Round
from dnflearn.papers.parameters import Figure3


def figure3(f: ScalarOracle, parameters: Figure3, coins: Round) -> frozenset[int]:
    """The improved algorithm: list at most ``2 ** k`` frequencies, in ``t (n + 1) 2 ** k`` queries.

    At `Figure3.at`, a given coefficient of magnitude theta or more is listed with probability at
    least 1/4. Line 19 gives signs where line 22 needs bits: the bit of s is (1 - s)/2, which is
    not Figure 1's map. Claims: ``bjt.figure3``, ``bjt.lemma5``.

    >>> from dnflearn import Oracle
    >>> f = Oracle.boolean(lambda X: X[:, 0] ^ X[:, 2], n=3)
    >>> sorted(figure3(f, Figure3(n=3, k=2, t=1), Round(R=(0b011, 0b110), T=(0b100,))))
    [0, 5]
    """
    parameters.admit(f, coins, QUERY_LIMIT)  # 1-5
    R, T = coins
    Y = span(R)  # 6
    votes = [[0] * parameters.n for _ in Y]
    for e_I in T:  # 7
        F = fft(mem(f, Y, e_I))  # 8-11
        add_votes(f, Y, e_I, F, votes)  # 12-15
    return frozenset(elected(votes_z) for votes_z in votes)  # 17-22


def add_votes(
    f: ScalarOracle, Y: list[int], e_I: int, F: Sequence[Exact], votes: list[list[int]]
) -> None:
    """Add the term for I to line 19's sum ``votes[z][i]``, given the transform F of f_{R,I}."""
    for i in range(f.n):  # 12
        F_i = fft(mem(f, Y, e_I ^ 1 << i))  # 13, 14
        for z, votes_z in enumerate(votes):
            votes_z[i] += sign(F[z] * F_i[z])


def elected(votes_z: list[int]) -> int:
    """Return line 19's a_z."""
    return vector((1 - sign(total)) // 2 for total in votes_z)

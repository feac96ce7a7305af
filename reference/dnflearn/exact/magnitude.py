"""Figure 4 of Bshouty, Jackson and Tamon. The numbers in the margin are its lines."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from fractions import Fraction

from dnflearn.exact.improved_levin import add_votes, elected
from dnflearn.exact.sampling import QUERY_LIMIT, mem, sign, vector
from dnflearn.exact.transform import Exact, fft
from dnflearn.oracle.targets import ScalarOracle
from dnflearn.papers.codes import span
from dnflearn.papers.draws import Round
from dnflearn.papers.parameters import Figure4


def figure4(f: ScalarOracle, parameters: Figure4, coins: tuple[Round, ...]) -> frozenset[int]:
    """The algorithm with the magnitude test, in ``rounds * t (n + 1) 2 ** k`` queries.

    At `Figure4.at`, except with probability delta, it lists every coefficient of magnitude theta
    or more and none below theta/3. Equation (10) is printed with 2 theta for 2 theta/3, and
    Lemma 5 rescales k for a real target but not the rounds; both are repaired.
    Claims: ``bjt.figure4``, ``bjt.equation10.repaired``, ``bjt.lemma5.repaired``.

    >>> from dnflearn import Oracle
    >>> f = Oracle.boolean(lambda X: X[:, 0] ^ X[:, 2], n=3)
    >>> small = Figure4(n=3, k=2, t=1, rounds=1, cutoff=Fraction(2, 3), quorum=1)
    >>> figure4(f, small, (Round(R=(0b011, 0b110), T=(0b100,)),))
    frozenset({5})
    """
    parameters.admit(f, coins, QUERY_LIMIT)  # 1-7
    L: Counter[int] = Counter()  # 8
    for drawn in coins:  # 9
        L.update(one_round(f, parameters, drawn))
    return frozenset(a for a in L if L[a] >= parameters.quorum)  # 30, 31


def one_round(f: ScalarOracle, parameters: Figure4, coins: Round) -> Iterator[int]:
    """Yield what one pass through lines 10 to 28 adds to L."""
    R, T = coins  # 10, 13
    Y = span(R)  # 11
    V = [0 for _ in Y]  # 12
    votes = [[0] * parameters.n for _ in Y]
    for e_I in T:  # 14
        f_RI = mem(f, Y, e_I)  # 15
        F = fft(f_RI)  # 16
        for z, F_z in enumerate(F):  # 17
            V[z] += magnitude_vote(F_z, f_RI[0], parameters.k, parameters.cutoff)
        add_votes(f, Y, e_I, F, votes)  # 18-21
    for z, V_z in enumerate(V):  # 23
        if V_z > 0:  # 24
            a_z = elected(votes[z])  # 25
            if vector((a_z & column).bit_count() % 2 for column in R) == z:  # 26
                yield a_z


def magnitude_vote(F_z: Exact, f_I: Exact, k: int, cutoff: Fraction) -> int:
    """Return equation (10)'s vote. ``F_z`` is ``2 ** k`` times the coefficient; f_I is f(e_I)."""
    return 1 if abs(F_z) >= (2**k - 1) * cutoff + sign(F_z) * f_I else -1

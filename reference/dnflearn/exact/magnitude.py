"""Figure 4 of Bshouty, Jackson and Tamon. The comments give its line numbers."""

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

    Parameters
    ----------
    f
        A Boolean or real oracle.
    parameters
        The sizes of the run. Their class's ``at`` gives those that carry the guarantee.
    coins
        The random choices, as ``parameters.draw`` gives them.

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
    >>> small = Figure4(n=3, k=2, t=1, rounds=1, cutoff=Fraction(2, 3), quorum=1)
    >>> figure4(f, small, (Round(R=(0b011, 0b110), T=(0b100,)),))
    frozenset({5})
    """
    # Lines 1-7: the constants, and the sizes that follow from them, are in the parameters.
    parameters.admit(f, coins, QUERY_LIMIT)
    # Line 8: the list L starts empty. It counts how often each frequency is added.
    L: Counter[int] = Counter()
    # Lines 9-29: run l independent rounds, each of which adds its candidates to L.
    for drawn in coins:
        L.update(one_round(f, parameters, drawn))
    # Lines 30-31: return the frequencies that at least Theta of the rounds added.
    return frozenset(a for a in L if L[a] >= parameters.quorum)


def one_round(f: ScalarOracle, parameters: Figure4, coins: Round) -> Iterator[int]:
    """Yield what one pass through lines 10 to 28 adds to L."""
    # Lines 10 and 13: R is this round's random matrix, and T holds its random shifts.
    R, T = coins
    # Line 11: Y holds the point R p for each p of k bits.
    Y = span(R)
    # Line 12: V(z), the vote on whether z hides a heavy coefficient, starts at 0.
    V = [0 for _ in Y]
    votes = [[0] * parameters.n for _ in Y]
    # Line 14: for each shift I,
    for e_I in T:
        # Lines 15-16: query f on Y with the bits in I flipped, and transform that table;
        f_RI = mem(f, Y, e_I)
        F = fft(f_RI)
        # Line 17: vote +1 at each z whose coefficient is large, and -1 at the others;
        for z, F_z in enumerate(F):
            V[z] += magnitude_vote(F_z, f_RI[0], parameters.k, parameters.cutoff)
        # Lines 18-21: flip each further bit in turn, and vote on it as Figure 3 does.
        add_votes(f, Y, e_I, F, votes)
    # Lines 23-24: for each z that most shifts found large,
    for z, V_z in enumerate(V):
        if V_z > 0:
            # Line 25: a_z is the frequency whose bits won their votes;
            a_z = elected(votes[z])
            # Line 26: add it only if a_z^T R = z, so that no round adds a frequency twice.
            if vector((a_z & column).bit_count() % 2 for column in R) == z:
                yield a_z


def magnitude_vote(F_z: Exact, f_I: Exact, k: int, cutoff: Fraction) -> int:
    """Return equation (10)'s vote. ``F_z`` is ``2 ** k`` times the coefficient; f_I is f(e_I)."""
    return 1 if abs(F_z) >= (2**k - 1) * cutoff + sign(F_z) * f_I else -1

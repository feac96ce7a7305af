"""Figure 3 of Bshouty, Jackson and Tamon. The comments give its line numbers."""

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
    >>> sorted(figure3(f, Figure3(n=3, k=2, t=1), Round(R=(0b011, 0b110), T=(0b100,))))
    [0, 5]
    """
    # Lines 1-5: t and k are in the parameters; T holds t random shifts, and R is the random matrix.
    parameters.admit(f, coins, QUERY_LIMIT)
    R, T = coins
    # Line 6: Y holds the point R p for each p of k bits.
    Y = span(R)
    votes = [[0] * parameters.n for _ in Y]
    # Line 7: for each shift I,
    for e_I in T:
        # Lines 8-11: query f on Y with the bits in I flipped, and transform that table;
        F = fft(mem(f, Y, e_I))
        # Lines 12-15: do the same with each further bit flipped, and let I vote on that bit.
        add_votes(f, Y, e_I, F, votes)
    # Lines 17-22: for each z, list the frequency a_z whose bits won their votes.
    return frozenset(elected(votes_z) for votes_z in votes)


def add_votes(
    f: ScalarOracle, Y: list[int], e_I: int, F: Sequence[Exact], votes: list[list[int]]
) -> None:
    """Add the term for I to line 19's sum ``votes[z][i]``, given the transform F of f_{R,I}."""
    # Line 12: for each variable i,
    for i in range(f.n):
        # Lines 13-14: query f on Y with bit i flipped as well, and transform that table.
        F_i = fft(mem(f, Y, e_I ^ 1 << i))
        # Line 19, inside the sum: vote -1 at z if that flip turned the sign over, and else +1.
        for z, votes_z in enumerate(votes):
            votes_z[i] += sign(F[z] * F_i[z])


def elected(votes_z: list[int]) -> int:
    """Return line 19's a_z: bit i is 1 if, for most shifts, flipping i turned the sign over."""
    return vector((1 - sign(total)) // 2 for total in votes_z)

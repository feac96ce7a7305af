"""Figure 5 of Bshouty, Jackson and Tamon. The comments give its line numbers."""

from __future__ import annotations

from dnflearn.exact.sampling import QUERY_LIMIT, mem, sign, vector
from dnflearn.exact.transform import fft
from dnflearn.oracle.targets import ScalarOracle
from dnflearn.papers.codes import span
from dnflearn.papers.draws import Coset, Matrix
from dnflearn.papers.parameters import Figure5


def figure5(f: ScalarOracle, parameters: Figure5, coins: Coset) -> frozenset[int]:
    """The derandomised algorithm, in ``code.length * 2 ** k`` queries.

    At `Figure5.at`, a given coefficient of magnitude theta or more is listed with probability at
    least 1/2. There are two repairs. A uniform shift is added to every query, since small-bias
    points can all lie in a tiny set. And a word and its complement are both decoded, since
    decoding does not commute with complementing. Claim: ``bjt.figure5.repaired``.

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
    >>> from dnflearn import Coins, Oracle
    >>> f = Oracle.boolean(lambda X: X[:, 0] ^ X[:, 2], n=3)
    >>> parameters = Figure5.at(3, theta=1)
    >>> 0b101 in figure5(f, parameters, parameters.draw(Coins(0)))
    True
    """
    code = parameters.code
    # Lines 1-16: each z gives a word. A heavy frequency's is near its codeword or the complement.
    words = _words(f, parameters, coins)
    # Line 18, repaired: take the complements before decoding, not after.
    words |= {word ^ (2**code.length - 1) for word in words}
    # Line 17: decode each word, and list the frequencies that come out.
    return frozenset(a for a in map(code.decode, words) if a is not None)


def figure5_as_printed(f: ScalarOracle, parameters: Figure5, R: Matrix) -> frozenset[int]:
    """Figure 5 without the repairs. It can fail for every R; see the claim ``bjt.figure5``.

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
    >>> import dnflearn as dl
    >>> f = dl.Oracle.boolean(lambda X: X[:, 0] ^ X[:, 2], n=3)
    >>> parameters = Figure5.as_printed(3, theta=1)
    >>> sorted(figure5_as_printed(f, parameters, parameters.draw(dl.Coins(0)).R))  # It misses.
    []
    """
    # Lines 1-16: each z gives a word, from queries with no uniform shift.
    words = _words(f, parameters, Coset(R, shift=0))
    # Line 17: decode each word to a frequency a_z.
    a = frozenset(a_z for a_z in map(parameters.code.decode, words) if a_z is not None)
    # Line 18: list each a_z and its complement.
    return a | {a_z ^ (2**parameters.n - 1) for a_z in a}


def _words(f: ScalarOracle, parameters: Figure5, coins: Coset) -> set[int]:
    """Return the arguments of Decode in line 17."""
    # Lines 1-4: k is in the parameters, and the columns of R come from a small-bias distribution.
    # Lines 6-7: the code, of length t, is in the parameters too.
    parameters.admit(f, coins, QUERY_LIMIT)
    R, shift = coins
    # Line 5: Y holds the point R p for each p of k bits; the repair adds the shift to each.
    Y = [x ^ shift for x in span(R)]
    signs = []
    # Line 8: for each row I of the code's generator matrix,
    for e_I in parameters.code.rows:
        # Lines 9-11: query f on Y with the bits in I flipped, which gives the table of f_{R,I};
        f_RI = mem(f, Y, e_I)
        # Lines 12-15: transform that table, and keep the sign of its coefficient at each z.
        signs.append([sign(coefficient) for coefficient in fft(f_RI)])
    # Line 17, inside Decode: the t signs at z spell a word, with bit 1 for +1 and bit 0 for -1.
    return {vector((s + 1) // 2 for s in signs_z) for signs_z in zip(*signs, strict=True)}

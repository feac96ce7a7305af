"""Figure 5 of Bshouty, Jackson and Tamon. The numbers in the margin are its lines."""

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

    >>> from dnflearn import Coins, Oracle
    >>> f = Oracle.boolean(lambda X: X[:, 0] ^ X[:, 2], n=3)
    >>> parameters = Figure5.at(3, theta=1)
    >>> 0b101 in figure5(f, parameters, parameters.draw(Coins(0)))
    True
    """
    code = parameters.code
    words = _words(f, parameters, coins)
    words |= {word ^ (2**code.length - 1) for word in words}
    return frozenset(a for a in map(code.decode, words) if a is not None)  # 17, 18


def figure5_as_printed(f: ScalarOracle, parameters: Figure5, R: Matrix) -> frozenset[int]:
    """Figure 5 without the repairs. It can fail for every R; see the claim ``bjt.figure5``."""
    words = _words(f, parameters, Coset(R, shift=0))
    a = frozenset(a_z for a_z in map(parameters.code.decode, words) if a_z is not None)  # 17
    return a | {a_z ^ (2**parameters.n - 1) for a_z in a}  # 18


def _words(f: ScalarOracle, parameters: Figure5, coins: Coset) -> set[int]:
    """Return the arguments of Decode in line 17."""
    parameters.admit(f, coins, QUERY_LIMIT)  # 1-4, 6, 7
    R, shift = coins
    Y = [x ^ shift for x in span(R)]  # 5
    signs = []
    for e_I in parameters.code.rows:  # 8
        f_RI = mem(f, Y, e_I)  # 9-11
        signs.append([sign(coefficient) for coefficient in fft(f_RI)])  # 12-15
    return {vector((s + 1) // 2 for s in signs_z) for signs_z in zip(*signs, strict=True)}

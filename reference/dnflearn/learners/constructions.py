"""The constructions behind the lower bounds: a greedy code, and the DNF formulas that it spells."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np

from dnflearn.base import validation
from dnflearn.base.errors import LimitError, ParameterError
from dnflearn.base.types import Number
from dnflearn.functions.dnf import DNF

MAX_WORDS = 1 << 18  # Every word is held in memory and visited by a Python loop.


def greedy_code(m: int, length: int, distance: int) -> list[tuple[int, ...]]:
    """Return a code over the symbols ``range(m)`` whose words lie at least ``distance`` apart.

    BJT, proof of Lemma 7. In lexicographic order, each word far enough from those kept is kept,
    so the size is at least `gilbert_varshamov`. More than `MAX_WORDS` candidates are refused.
    Claim: ``bjt.lemma7``.

    Parameters
    ----------
    m
        The number of symbols.
    length
        The symbols in a word.
    distance
        The least number of places in which two words differ.

    Returns
    -------
    list[tuple[int, ...]]
        The words, in lexicographic order.

    Raises
    ------
    LimitError
        If there are too many candidates.

    Examples
    --------
    >>> greedy_code(3, 3, 3)
    [(0, 0, 0), (1, 1, 1), (2, 2, 2)]
    """
    m = validation.integer("m, the alphabet's size,", m, 2)
    length = validation.integer("length", length, 1)
    distance = validation.integer("distance", distance, 1, length)
    if length >= MAX_WORDS.bit_length() or m**length > MAX_WORDS:
        raise LimitError(
            f"a greedy code examines all {m} ** {length} words, past the limit of {MAX_WORDS:,}; "
            "code_size and theorem8 give the sizes without building anything"
        )
    words = np.indices((m,) * length).reshape(length, -1)
    near = words[:, np.count_nonzero(words, axis=0) < distance]
    places = m ** np.arange(length)[::-1]
    covered = np.zeros(m**length, np.bool_)
    code = []
    for index in range(m**length):
        if not covered[index]:
            code.append(tuple(words[:, index].tolist()))
            covered[places @ ((near + words[:, index, None]) % m)] = True
    return code


def addressed_dnf(word: Sequence[int], r: int) -> DNF:
    """Return the DNF over ``r`` variables that a word of ``2 ** t`` symbols stands for.

    BJT, proof of Theorem 8. The first t variables spell an address a, and ``word[a]`` says what
    the function is there: 0 and 1 are the constants, and ``2 + 2 j + b`` means that variable
    ``t + j`` equals b. Claim: ``bjt.theorem8``.

    Parameters
    ----------
    word
        One symbol for each address.
    r
        The number of variables.

    Returns
    -------
    DNF
        The formula, with at most one term for each address.

    Raises
    ------
    ParameterError
        If an argument is of the wrong kind or out of range.

    Examples
    --------
    >>> print(addressed_dnf([3, 1], 2))
    ~x0 & x1 | x0
    """
    t = _address_bits(len(word), r)
    terms = []
    for address, symbol in enumerate(word):
        slot, value = divmod(validation.integer("a symbol", symbol, 0, 2 * (r - t) + 1), 2)
        term = {i: address >> i & 1 for i in range(t)}
        if slot:
            terms.append(term | {t + slot - 1: value})
        elif value:
            terms.append(term)
    return DNF(r, terms)


def hard_family(r: int, s: int, epsilon: Number) -> list[DNF]:
    """Return many DNF of at most ``s`` terms over ``r`` variables that lie 2 epsilon apart.

    BJT, proof of Theorem 8: the formulas of a greedy code of minimum distance ``4 epsilon s``.
    It needs ``s`` to be a power of two and ``epsilon < 1/4``. Claim: ``bjt.theorem8``.

    Parameters
    ----------
    r
        The number of variables.
    s
        The most terms in a formula.
    epsilon
        Half the least distance between two formulas.

    Returns
    -------
    list[DNF]
        The formulas.

    Raises
    ------
    ParameterError
        If an argument is of the wrong kind or out of range.
    LimitError
        If the code has too many candidates.

    Examples
    --------
    >>> len(hard_family(4, 4, 0.1))
    168
    """
    t = _address_bits(validation.integer("s, the number of terms,", s, 1), r)
    c = 4 * validation.probability("epsilon", epsilon)
    if c >= 1:
        raise ParameterError(f"epsilon is {epsilon}; the hard family needs a value below 1/4")
    return [addressed_dnf(word, r) for word in greedy_code(2 * (r - t) + 2, s, math.ceil(c * s))]


def _address_bits(s: int, r: int) -> int:
    t = s.bit_length() - 1
    if s.bit_count() != 1 or t > validation.variable_count(r):
        raise ParameterError(
            f"{s} terms cannot be addressed with {r} variables; give a power of two up to 2 ** r"
        )
    return t

"""Exact lower bounds on the queries of any learner (BJT section 6)."""

from __future__ import annotations

import math
from fractions import Fraction

from dnflearn.base import rigorous, validation
from dnflearn.base.errors import LimitError
from dnflearn.base.rigorous import ball
from dnflearn.base.types import Number

MAX_CODE_SIZE_BITS = 1 << 20  # Exact powers of a million bits are still quick to compute.
_GUARD_BITS = 128  # Bits past the point: a bound is one too low only if it all but ties.


def theorem6(class_size: int, delta: Number) -> int:
    """Return the queries needed to learn a class of functions that lie 2 epsilon apart.

    BJT, Theorem 6. Any learner whose error is *below* epsilon with probability ``1 - delta``
    needs ``ceil(log2((1 - delta) * class_size))`` queries and examples. The printed bound, which
    is true too, is one less.
    Claims: ``bjt.theorem6``, ``bjt.theorem6.repaired``.

    Parameters
    ----------
    class_size
        The number of functions in the class.
    delta
        The chance of failure that is allowed, between 0 and 1.

    Returns
    -------
    int
        The lower bound.

    Raises
    ------
    ParameterError
        If an argument is of the wrong kind or out of range.

    Examples
    --------
    >>> theorem6(1000, 0.1)
    10
    """
    size = validation.integer("class_size", class_size, 1)
    return max(0, rigorous.ceil_log2((1 - validation.probability("delta", delta)) * size))


def gilbert_varshamov(m: int, length: int, distance: int) -> int:
    """Return a size that every maximal code of a minimum distance reaches, over ``m`` symbols.

    BJT, proof of Lemma 7: all words, divided by the volume of a ball. The ball here has radius
    ``distance - 1``, which suffices; the printed one is one wider. Claim: ``bjt.lemma7``.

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
    int
        The number of words.

    Raises
    ------
    ParameterError
        If an argument is of the wrong kind or out of range.

    Examples
    --------
    >>> gilbert_varshamov(4, 6, 3)
    27
    """
    m, length = _alphabet_and_length(m, length)
    volume, shell = 0, 1
    for radius in range(validation.integer("distance", distance, 1, length)):
        volume += shell
        shell = shell * (length - radius) * (m - 1) // (radius + 1)
    return math.ceil(Fraction(m**length, volume))


def code_size(m: int, length: int, c: Number) -> int:
    """Return the size promised for a code over ``m`` symbols of minimum distance ``c * length``.

    BJT, Lemma 7: ``(m ** (1 - c) / 2) ** length``, rounded up. `greedy_code` builds such a code.
    Claim: ``bjt.lemma7``.

    Parameters
    ----------
    m
        The number of symbols.
    length
        The symbols in a word.
    c
        The least share of places in which two words differ.

    Returns
    -------
    int
        The number of words.

    Raises
    ------
    ParameterError
        If an argument is of the wrong kind or out of range.

    Examples
    --------
    >>> code_size(16, 4, 0.25)
    256
    """
    m, length = _alphabet_and_length(m, length)
    power = (1 - validation.probability("c", c)) * length
    low, _ = rigorous.enclose(
        lambda: ball(m) ** ball(power) / (1 << length), length * m.bit_length() + _GUARD_BITS
    )
    return math.ceil(low)


def theorem8(r: int, s: int, epsilon: Number, delta: Number) -> int:
    """Return the queries needed to learn DNF of at most ``s`` terms over ``r`` variables.

    BJT, Theorem 8, with the proof's constants. `hard_family` addresses ``2 ** t`` terms with t
    variables and leaves ``u = r - t``; by Lemma 7 and Theorem 6 it takes
    ``2 ** t * ((1 - 4 epsilon) log2(2 u + 2) - 1) + log2(1 - delta)`` queries, rounded up.
    The printed count omits the last term and takes ``2 ** t = s``. Here t is the best one with
    ``2 ** t <= s``. The result is 0 where the theorem says nothing, as for ``epsilon >= 1/4``.
    Claims: ``bjt.theorem8``, ``bjt.theorem8.count``.

    Parameters
    ----------
    r
        The number of variables.
    s
        The most terms that the target has.
    epsilon
        The share of all points on which the hypothesis may be wrong.
    delta
        The chance of failure that is allowed, between 0 and 1.

    Returns
    -------
    int
        The lower bound.

    Raises
    ------
    ParameterError
        If an argument is of the wrong kind or out of range.

    Examples
    --------
    >>> theorem8(60, 32, 0.01, 0.01)
    178
    """
    r, s = validation.variable_count(r), validation.integer("s, the number of terms,", s, 1)
    rate = 1 - 4 * validation.probability("epsilon", epsilon)
    success = 1 - validation.probability("delta", delta)
    counts = [_count(1 << t, r - t, rate, success) for t in range(min(s.bit_length(), r))]
    return max(0, *counts)


def _count(terms: int, u: int, rate: Fraction, success: Fraction) -> int:
    """The value may be an integer, so the enclosure's lower end is the one to round up."""
    low, _ = rigorous.enclose(
        lambda: terms * (ball(rate) * ball(2 * u + 2).log_base(2) - 1) + ball(success).log_base(2),
        terms.bit_length() + _GUARD_BITS,
    )
    return math.ceil(low)


def _alphabet_and_length(m: int, length: int) -> tuple[int, int]:
    m, length = (
        validation.integer("m, the alphabet's size,", m, 2),
        validation.integer("length", length, 1),
    )
    if length * m.bit_length() > MAX_CODE_SIZE_BITS:
        raise LimitError(
            f"a word of this code takes more than {MAX_CODE_SIZE_BITS:,} bits, the limit; "
            "theorem8 works with logarithms and takes any size"
        )
    return m, length

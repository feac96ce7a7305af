"""Binary linear codes, whose generator rows are the shifts of Figure 5."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cached_property, reduce
from operator import xor

from dnflearn.base import validation
from dnflearn.base.errors import LimitError, ParameterError
from dnflearn.base.points import from_integers, pack, to_frequency, to_integers, unpack
from dnflearn.base.types import Bits
from dnflearn.papers.draws import require_vectors

MAX_LISTED_BITS = 16  # Decoding one word scans all 2 ** n codewords in Python.


class LinearCode:
    """The code in which bit j of a message's word is its parity on ``rows[j]``.

    Messages have ``n`` bits, and they and the words are integers. This class finds `distance` and
    `decode` by listing every word, for n up to 16; a subclass overrides both.

    Parameters
    ----------
    n
        The number of bits in a message.
    rows
        One integer of n bits for each bit of a word.

    Raises
    ------
    ParameterError
        If an argument is of the wrong kind or out of range.

    Examples
    --------
    >>> code = LinearCode(2, [0b01, 0b10, 0b11] * 2)
    >>> code.length, code.distance, code.decode(code.encode(0b10) ^ 0b1000)
    (6, 4, 2)
    >>> import numpy as np
    >>> code.decode_many(np.array([[0, 1, 1, 0, 1, 0]], dtype=np.uint8))
    frozenset({2})
    """

    def __init__(self, n: int, rows: Iterable[int]) -> None:
        self.n = validation.variable_count(n)
        self.rows = tuple(validation.integer("a row", row) for row in rows)
        self.length = validation.integer("the number of rows", len(self.rows), self.n)
        require_vectors("the generator matrix", self.rows, self.length, self.n)
        self._columns = to_integers(pack(unpack(from_integers(self.rows, self.n), self.n).T))

    def encode(self, message: int) -> int:
        """Return a message's word.

        Parameters
        ----------
        message
            An integer of n bits.
        """
        bits = to_frequency(_vector("message", message, self.n))
        return reduce(xor, map(self._columns.__getitem__, bits), 0)

    @cached_property
    def _words(self) -> list[int]:
        if self.n > MAX_LISTED_BITS:
            raise LimitError(
                f"a code of {self.n} message bits is past the limit of {MAX_LISTED_BITS} for "
                "listing its words; use JustesenCode, or a subclass with its own decoder"
            )
        return span(self._columns)

    @cached_property
    def distance(self) -> int:
        """A number of places in which any two words differ; here, the largest such number."""
        least = min(word.bit_count() for word in self._words[1:])
        if least == 0:
            raise ParameterError(f"two messages share a word; give rows of rank {self.n}")
        return least

    @property
    def radius(self) -> int:
        """The number of errors that `decode` corrects."""
        return (self.distance - 1) // 2

    def decode(self, word: int) -> int | None:
        """Return the message whose word is within `radius` of the one given, or None.

        Parameters
        ----------
        word
            An integer of ``length`` bits.
        """
        word, radius = self._received(word), self.radius
        near = (a for a, other in enumerate(self._words) if (word ^ other).bit_count() <= radius)
        return next(near, None)

    def decode_many(self, words: Bits) -> frozenset[int]:
        """Return the messages that `decode` finds among the rows of an array of bits.

        Parameters
        ----------
        words
            A row of ``length`` zeros and ones for each word.
        """
        messages = map(self.decode, set(to_integers(pack(words))))
        return frozenset(message for message in messages if message is not None)

    def _received(self, word: int) -> int:
        return _vector("word", word, self.length)

    def __repr__(self) -> str:
        return f"<{type(self).__name__} of {self.n:,} bits in {self.length:,}>"


def span(columns: Iterable[int]) -> list[int]:
    """Return the product R p over GF(2) for each p in order, given the columns of R.

    >>> span([0b011, 0b110])
    [0, 3, 6, 5]
    """
    products = [0]
    for column in columns:
        products += [x ^ column for x in products]
    return products


def _vector(name: str, value: int, n: int) -> int:
    number = validation.integer(name, value)
    if number >> n:
        raise ParameterError(f"the {name} has {number.bit_length()} bits; give at most {n}")
    return number

"""Single points and sets of variables, which the term search keeps as integers."""

from __future__ import annotations

import random

import numpy as np

from dnflearn.base.types import Bits, Indices


def to_bits(mask: int, n: int) -> Bits:
    """Return the ``n`` bits of an integer."""
    octets = np.frombuffer(mask.to_bytes((n + 7) // 8, "little"), np.uint8)
    return np.unpackbits(octets, count=n, bitorder="little")


def from_bits(bits: Bits) -> int:
    """Return the integer that has the given bits."""
    return int.from_bytes(np.packbits(bits, bitorder="little").tobytes(), "little")


def from_variables(variables: Indices, n: int) -> int:
    """Return the integer whose set bits are the given variables."""
    bits = np.zeros(n, np.uint8)
    bits[variables] = 1
    return from_bits(bits)


def any_bit(mask: int, rng: random.Random) -> int:
    """Return one of an integer's set bits, chosen uniformly, as a mask."""
    for _ in range(rng.randrange(mask.bit_count())):
        mask &= mask - 1
    return mask & -mask

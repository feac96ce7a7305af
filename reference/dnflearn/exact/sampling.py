"""The notation that Bshouty, Jackson and Tamon's figures share."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from dnflearn.exact.transform import Exact
from dnflearn.oracle.targets import ScalarOracle

QUERY_LIMIT = 50_000_000
"""The most queries that one call may make: some minutes of pure Python."""


def sign(x: Exact) -> int:
    """Return -1 or +1. The paper leaves the sign of zero open; here it is +1."""
    return -1 if x < 0 else 1


def chi(a: int, x: int) -> int:
    """Return the character of a at x."""
    return -1 if (a & x).bit_count() % 2 else 1


def vector(bits: Iterable[int]) -> int:
    """Return the integer with the given bits, lowest first."""
    return sum(bit << i for i, bit in enumerate(bits))


def mem(f: ScalarOracle, Y: Iterable[int], shift: int) -> Sequence[Exact]:
    """Return MEM(f)(x, I) for each x in Y, where ``shift`` is e_I. That is the table of f_{R,I}."""
    return f.exact_values([x ^ shift for x in Y])

"""The fields GF(2**m), from FLINT, with elements written as integers of m bits."""

from __future__ import annotations

from functools import cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from flint import fq_default, fq_default_ctx

MAX_DEGREE = 92
"""FLINT has the Conway polynomials up to here, so each field is the same everywhere."""


@cache
def field(m: int) -> fq_default_ctx:
    """Return GF(2**m), whose generator is primitive."""
    from flint import fq_default_ctx

    return fq_default_ctx(2, m)


def element(m: int, bits: int) -> fq_default:
    """Return the element whose coefficient of the generator's i-th power is bit i."""
    from flint import fmpz_poly

    return field(m)(fmpz_poly([bits >> i & 1 for i in range(m)]))


def as_bits(value: fq_default) -> int:
    """Undo `element`."""
    return sum(int(bit) << i for i, bit in enumerate(value.to_list()))

"""Reading the arrays that an implementation returns."""

from __future__ import annotations

import numpy as np

from dnflearn.base.types import Booleans, Floats
from dnflearn_proofs.conformance.case import MalformedError, brief

NEARLY_REAL = 1e-6
"""Code for any alphabet gives complex numbers; an imaginary part this small is only rounding."""


def numbers(answer: object, shape: tuple[int, ...]) -> Floats:
    """Return an array of the given shape as floats."""
    form = f"real numbers of shape {shape}"
    try:
        array = np.asarray(answer)
        if array.dtype.kind == "c" and np.abs(array.imag).max() <= NEARLY_REAL * abs(array).max():
            array = array.real
        if array.dtype.kind not in "biufO":
            raise TypeError
        floats = array.astype(np.float64)
    except (TypeError, ValueError):
        raise MalformedError("the answer is no array of real numbers", form, answer) from None
    if floats.shape != shape:
        raise MalformedError(f"the answer has shape {floats.shape}", form, answer)
    return floats


def truths(answer: object, length: int) -> Booleans:
    """Return a list of booleans, or of zeros and ones, as booleans."""
    array = numbers(answer, (length,))
    if not np.isin(array, (0, 1)).all():
        form = "booleans, or 0 and 1; for +1/-1 with -1 as true, return `values == -1`"
        raise MalformedError("the answer holds more than truth values", form, answer)
    return array.astype(np.bool_)


def shown(array: Floats | Booleans) -> str:
    """Return the start of an array as a list."""
    return brief(array[..., :64].tolist())

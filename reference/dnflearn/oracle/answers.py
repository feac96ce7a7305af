"""Checks of what a black box returns. Each gives a new array, which the black box cannot alter."""

from __future__ import annotations

import reprlib
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from dnflearn.base.errors import OracleError
from dnflearn.base.types import Booleans, Floats

_ROUNDING = 1e-5  # Sums in single precision vary this much with the order of their terms.


def _numbers(answer: ArrayLike, shape: tuple[int, ...]) -> NDArray[np.float64]:
    """Return the answer as an array of the right shape, of any Boolean or real type."""
    try:
        array = np.asarray(answer)
        if array.dtype.kind == "O" and array.ndim:
            array = array.astype(np.float64)
    except (TypeError, ValueError):
        array = np.array(None)
    if array.dtype.kind not in "biuf":
        raise OracleError(
            f"the function returned {reprlib.repr(answer)}; return an array of numbers or booleans"
        )
    if array.shape != shape:
        remedy = f"return shape {shape}, with one answer for each row"
        if array.ndim == 0 or array.shape[0] != shape[0]:
            remedy += ", or wrap a function of one point in dnflearn.pointwise"
        raise OracleError(
            f"the function returned shape {array.shape} for {shape[0]} points; {remedy}"
        )
    if type(answer) is not np.ndarray and np.ma.is_masked(answer):
        raise OracleError("the function returned masked values; give every point an answer")
    if array.dtype.kind == "f" and np.isnan(array).any():
        raise OracleError("the function returned NaN or None; give every point an answer")
    return array


def in_order(answer: Any, names: Sequence[str] | None) -> ArrayLike:
    """Return outputs that come under their names as columns, and any other answer as it is.

    Those are a mapping of columns, a DataFrame with those names, or a dict for each point.
    """
    if isinstance(answer, list) and answer and all(map(_is_mapping, answer)):
        return [_named(np.asarray(row).item(), names) for row in answer]
    if isinstance(answer, Mapping) or set(getattr(answer, "columns", [None])) == set(names or ()):
        columns = _named(answer, names)
        if len(shapes := {np.shape(column) for column in columns}) > 1:
            raise OracleError(f"the outputs have the shapes {sorted(shapes)}; give m values each")
        return np.stack([_numbers(column, np.shape(column)) for column in columns], axis=-1)
    plain: ArrayLike = answer
    return plain


def _is_mapping(row: object) -> bool:
    boxed = isinstance(row, np.ndarray) and row.dtype == object and not row.ndim  # By pointwise.
    return isinstance(np.asarray(row).item() if boxed else row, dict)


def _named(answer: Any, names: Sequence[str] | None) -> list[Any]:
    keys = list(answer.keys())
    if not names or set(keys) != set(names):
        expected = reprlib.repr(list(names)) if names else "not named"
        raise OracleError(
            f"the function returned the outputs {reprlib.repr(keys)}, but the oracle's are "
            f"{expected}; list their names in outputs= of Oracle.over, or output_names= of multi"
        )
    return [answer[name] for name in names]


def _wrapped(array: NDArray[np.generic]) -> str | None:
    """Return the remedy for an answer that looks like a negative number in uint8."""
    if array.dtype == np.uint8 and array.max() > 250:
        return "in uint8, - and ~ wrap around; use X.astype(int), or X == 0 for NOT"
    return None


def booleans(answer: ArrayLike, shape: tuple[int, ...]) -> Booleans:
    """Check the answer of a Boolean black box."""
    array = _numbers(answer, shape)
    if array.dtype.kind != "b":
        stray = array[(array != 0) & (array != 1)]
        if stray.size:
            remedy = (
                "for +1/-1 values with -1 as true, return `values == -1`"
                if stray[0] == -1
                else "compare it with a threshold, or use Oracle.real"
            )
            remedy = _wrapped(array) or remedy
            raise OracleError(
                f"a Boolean oracle returned {stray[0]}, not a boolean, 0 or 1; {remedy}"
            )
    return array.astype(np.bool_)


def reals(answer: ArrayLike, shape: tuple[int, ...], bound: float | None) -> Floats:
    """Check the answer of a real black box."""
    given = _numbers(answer, shape)
    array = given.astype(np.float64)
    if bound is None:
        if not np.isfinite(array).all():
            raise OracleError("a real oracle returned infinity; give every point a finite value")
        if remedy := _wrapped(given):
            raise OracleError(f"a real oracle returned {given.max()}; {remedy}")
    elif (largest := max(array.max(initial=0), -array.min(initial=0))) > bound:
        if given.dtype == np.float32 and largest <= bound * (1 + 2**-24):  # The bound, rounded.
            return array.clip(-bound, bound)
        remedy = _wrapped(given) or "pass a `bound` that covers every value, or clip the function"
        raise OracleError(
            f"a real oracle returned {array[np.abs(array).argmax()]}, past its bound of {bound}; "
            + remedy
        )
    return array


def differences(before: NDArray[Any], now: NDArray[Any]) -> Booleans:
    """Say where two sets of answers differ, reals by more than single precision's rounding."""
    before, now = before / 2, now / 2  # Booleans become numbers, and no difference overflows.
    differ: Booleans = np.abs(before - now) > _ROUNDING * np.abs(before).max(initial=0)
    return differ

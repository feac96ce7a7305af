"""Features that take a number. Their codes count up from 0, in the order of the values."""

from __future__ import annotations

import math
import reprlib
import sys
from abc import ABC, abstractmethod
from numbers import Real
from typing import Any, NoReturn

import numpy as np
from numpy.typing import NDArray

from dnflearn.base.errors import ParameterError
from dnflearn.base.types import Booleans, Floats, Packed
from dnflearn.inputs.categories import is_missing

MISSING = (1 << 64) - 1
"""The code of a missing number."""

LARGEST_INTEGER = 1 << 53
"""Floats hold every integer up to here, so a column with NaN in it loses nothing."""

MISSING_SHARE = 0.1
"""Of uniform draws: often enough to be learned, and still the exception."""

_SIGN = np.uint64(1 << 63)
_NUMBERS = float, int, Real  # The abstract class is many times slower to test for.


class Numeric(ABC):
    """The ``count`` numbers from ``low`` to ``high``, and perhaps a ``missing`` value."""

    name: str
    low: float
    high: float
    count: int
    missing: bool
    bounded: bool

    @abstractmethod
    def _codes(self, values: NDArray[Any]) -> Packed: ...
    @abstractmethod
    def _values(self, codes: Packed) -> NDArray[Any]: ...
    @abstractmethod
    def _valid(self, values: NDArray[Any]) -> Booleans: ...

    @abstractmethod
    def uniform(self, rng: np.random.Generator, m: int, low: int, high: int) -> Packed:
        """Return the codes of ``m`` values that are uniform between those of two codes."""

    @abstractmethod
    def share(self, low: int, high: int) -> float:
        """Return the chance that a uniform value lies between those of two codes."""

    @abstractmethod
    def at_most(self, value: float) -> int:
        """Return the code of the largest value that is at most this one, or -1."""

    @abstractmethod
    def fields(self) -> dict[str, object]:
        """Return its JSON data."""

    def at_least(self, value: float) -> int:
        """Return the code of the least value that is at least this one, or ``count``."""
        code = self.at_most(value)
        return code if code >= 0 and self.value(code) == value else code + 1

    def value(self, code: int) -> float:
        """Return the number that has a code."""
        value: float = self._values(np.array([code], np.uint64)).item()
        return value

    def encode(self, column: NDArray[Any]) -> Packed:
        """Return the codes of a column of values."""
        if column.dtype.kind not in "biuf":
            column = np.array([self._number(value) for value in column.tolist()], np.float64)
        column = column.astype(np.float64) if column.dtype.kind in "bf" else column
        absent = np.isnan(column)
        values = np.where(absent, self.low, column) if absent.any() else column
        if not (valid := self._valid(values) & (self.missing | ~absent)).all():
            self._refuse(column[valid.argmin()].item())
        codes = self._codes(values)
        codes[absent] = MISSING
        return codes

    def _number(self, value: object) -> float:
        if is_missing(value):
            return math.nan
        if not isinstance(value, _NUMBERS) or not self.low <= value <= self.high:  # type: ignore[operator]
            self._refuse(value)
        return float(value)

    def _refuse(self, value: object) -> NoReturn:
        shown = "a missing value" if is_missing(value) else reprlib.repr(value)
        remedy = "; to allow it, list the feature in `missing`" * is_missing(value)
        raise ParameterError(f"the feature {self.name!r} takes {self}, not {shown}{remedy}")

    def decode(self, codes: Packed) -> NDArray[Any]:
        """Return the values of a column of codes. If one may be missing they are floats."""
        if not self.missing:
            return self._values(codes)
        absent = codes == MISSING
        return np.where(absent, np.nan, self._values(np.where(absent, np.uint64(0), codes)))

    def draw(self, rng: np.random.Generator, m: int) -> Packed:
        """Return the codes of ``m`` uniform values."""
        if not self.bounded:
            raise ParameterError(
                f"the feature {self.name!r} is unbounded, so it has no uniform values; "
                "give it bounds, or pass `distribution`"
            )
        codes = self.uniform(rng, m, 0, self.count - 1)
        if self.missing:
            codes[rng.random(m) < MISSING_SHARE] = MISSING
        return codes


class Integers(Numeric):
    """The members of a range."""

    def __init__(self, name: str, values: range, missing: bool = False) -> None:
        values = values if values.step > 0 else values[::-1]
        if not values or max(-values[0], values[-1]) > LARGEST_INTEGER:
            raise ParameterError(
                f"the feature {name!r} is {values}; give a range with a member, within 2 ** 53 of 0"
            )
        self.name, self.missing, self.step = name, missing, values.step
        self.low, self.high, self.count = values[0], values[-1], len(values)
        self.bounded = (self.low, self.high) != (-LARGEST_INTEGER, LARGEST_INTEGER)

    def _valid(self, values: NDArray[Any]) -> Booleans:
        inside = (self.low <= values) & (values <= self.high)
        whole = np.where(inside, values, 0).astype(np.int64)
        valid: Booleans = inside & (whole == values) & ((whole - self.low) % self.step == 0)
        return valid

    def _codes(self, values: NDArray[Any]) -> Packed:
        return ((values.astype(np.int64) - self.low) // self.step).astype(np.uint64)

    def _values(self, codes: Packed) -> NDArray[Any]:
        values = codes.astype(np.int64)  # For a batch of one row, each operation counts.
        values = values * self.step if self.step > 1 else values
        return values + self.low if self.low else values

    def uniform(self, rng: np.random.Generator, m: int, low: int, high: int) -> Packed:
        return rng.integers(low, high + 1, size=m, dtype=np.uint64)

    def share(self, low: int, high: int) -> float:
        return (high - low + 1) / self.count

    def at_most(self, value: float) -> int:
        if value < self.low:
            return -1
        return int(math.floor(min(value, self.high)) - self.low) // self.step

    def fields(self) -> dict[str, object]:
        ends = {"low": self.low, "high": self.high, "step": self.step}
        return {"name": self.name, "type": "integer", **ends, "missing": self.missing}

    def __str__(self) -> str:
        steps = f" in steps of {self.step}" * (self.step > 1)
        return f"integers from {self.low} to {self.high}{steps}"


class Reals(Numeric):
    """The finite floats of a closed interval."""

    def __init__(self, name: str, low: float, high: float, missing: bool = False) -> None:
        largest = sys.float_info.max
        self.low, self.high = float(max(low, -largest)), float(min(high, largest))
        if not self.low <= self.high:
            raise ParameterError(f"the feature {name!r} is ({low}, {high}); give (low, high)")
        self.name, self.missing = name, missing
        self._first, last = _ranks(np.array([self.low, self.high]))
        self.count = int(last - self._first) + 1
        self.bounded = max(-self.low, self.high) < largest

    def _valid(self, values: NDArray[Any]) -> Booleans:
        return (self.low <= values) & (values <= self.high)

    def _codes(self, values: NDArray[Any]) -> Packed:
        codes: Packed = _ranks(values.astype(np.float64)) - self._first
        return codes

    def _values(self, codes: Packed) -> Floats:
        ranks = codes + self._first
        values: Floats = np.where(ranks >= _SIGN, ranks ^ _SIGN, -ranks | _SIGN).view(np.float64)
        return values

    def uniform(self, rng: np.random.Generator, m: int, low: int, high: int) -> Packed:
        share, least, most = rng.random(m), self.value(low), self.value(high)
        return self._codes((least * (1 - share) + most * share).clip(least, most))

    def share(self, low: int, high: int) -> float:
        width = self.high / 2 - self.low / 2
        return (self.value(high) / 2 - self.value(low) / 2) / width if width else 1.0

    def at_most(self, value: float) -> int:
        return -1 if value < self.low else int(self._codes(np.array([min(value, self.high)]))[0])

    def fields(self) -> dict[str, object]:
        ends = {"low": self.low, "high": self.high}
        return {"name": self.name, "type": "real", **ends, "missing": self.missing}

    def __str__(self) -> str:
        return f"numbers from {self.low:g} to {self.high:g}"


def _ranks(values: Floats) -> Packed:
    """Number the floats in order and without gaps, giving 0.0 and -0.0 the same number."""
    magnitudes = np.abs(values).view(np.uint64)
    return np.where(values < 0, _SIGN - magnitudes, _SIGN + magnitudes)

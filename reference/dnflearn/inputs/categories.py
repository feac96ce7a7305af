"""A feature that takes one of a list of values. A flag is the list ``[False, True]``."""

from __future__ import annotations

import math
import reprlib
from collections.abc import Hashable, Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dnflearn.base.errors import ParameterError
from dnflearn.base.types import Packed

OTHER = ()
"""Listed among the categories, this stands for every value that is not."""


def hashable(value: Any) -> Hashable:
    """Return a category that was read from JSON, where a tuple is a list."""
    return tuple(map(hashable, value)) if isinstance(value, list) else value


def is_missing(value: object) -> bool:
    """Say whether a value is None, NaN, or the NA or NaT of pandas."""
    if isinstance(value, float | np.floating):
        return math.isnan(value)
    return value is None or type(value).__name__ in ("NAType", "NaTType")


class Category:
    """A value's code is its place in ``values``, where None stands for a missing value."""

    def __init__(self, name: str, values: Iterable[Any], missing: bool = False) -> None:
        self.name = name
        listed = [self._plain(value) for value in values]
        self.values = tuple(listed + [None] * (missing and None not in listed))
        self._codes = {value: code for code, value in enumerate(self.values)}
        if not self.values or len(self._codes) < len(self.values):
            raise ParameterError(
                f"the feature {name!r} lists {reprlib.repr(listed)}; "
                "give at least one value, and each only once"
            )
        self.count, self.missing = len(self.values), None in self._codes
        self.is_flag = all(isinstance(value, bool) for value in self.values) and self.count == 2
        self.has_true = any(value is True for value in self.values)
        self._array = _array(self.values)

    def _plain(self, value: object) -> Hashable:
        value = value.item() if isinstance(value, np.generic) else value
        if is_missing(value):
            return None
        if isinstance(value, tuple | list):
            return tuple(map(self._plain, value))
        if isinstance(value, str | int) or (isinstance(value, float) and math.isfinite(value)):
            return value
        raise ParameterError(
            f"the feature {self.name!r} lists {reprlib.repr(value)}; a category is a string, "
            "a finite number, a boolean, None or a tuple of those"
        )

    def __contains__(self, value: Hashable) -> bool:
        return value in self._codes

    def code(self, value: object) -> int:
        """Return the code of one value, or raise `ParameterError`."""
        try:
            return self._codes[None if is_missing(value) else value]
        except (KeyError, TypeError):
            if OTHER in self._codes and not is_missing(value):
                return self._codes[OTHER]
            known = ", ".join(map(repr, self.values[:10])) + ", ..." * (self.count > 10)
            raise ParameterError(
                f"the feature {self.name!r} has no value {reprlib.repr(value)}; it takes {known}"
            ) from None

    def encode(self, column: NDArray[Any]) -> Packed:
        """Return the codes of a column of values."""
        if self.is_flag and column.dtype == np.bool_:
            return np.asarray(column == self.values[1], np.uint64)
        values = column.tolist()
        try:
            return np.fromiter(map(self._codes.__getitem__, values), np.uint64, len(values))
        except (KeyError, TypeError):  # A NaN, or a value to complain of.
            return np.fromiter(map(self.code, values), np.uint64, len(values))

    def decode(self, codes: Packed) -> NDArray[Any]:
        """Return the values of a column of codes."""
        return self._array[codes.view(np.int64)]

    def draw(self, rng: np.random.Generator, m: int) -> Packed:
        """Return the codes of ``m`` uniform values."""
        return rng.integers(self.count, size=m, dtype=np.uint64)

    def fields(self) -> dict[str, object]:
        """Return its JSON data."""
        return {"name": self.name, "type": "category", "values": list(self.values)}


def _array(values: tuple[Hashable, ...]) -> NDArray[Any]:
    """Return values in NumPy's own type if that keeps them all as they are, or else as objects."""
    if {type(value) for value in values} in ({bool}, {int}, {float}, {str}):
        array = np.array(values)
        if repr(array.tolist()) == repr(list(values)):
            return array
    return np.fromiter(values, object, len(values))

"""Named features: an input space of flags, categories and numbers."""

from __future__ import annotations

import json
import math
import reprlib
from collections.abc import Container, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from numbers import Real
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from dnflearn.base import validation
from dnflearn.base.errors import ParameterError
from dnflearn.base.types import Packed
from dnflearn.inputs.categories import Category
from dnflearn.inputs.numbers import LARGEST_INTEGER, Integers, Reals
from dnflearn.inputs.rows import columns_of, require_known

Feature: TypeAlias = Category | Integers | Reals


class Columns(dict[str, NDArray[Any]]):
    """A batch as ``{name: values}``, which remembers the ``points`` that it was decoded from."""

    source: tuple[Features, Packed]


class Features:
    """The named inputs of a function, each with the values that it may take.

    Parameters
    ----------
    spec : mapping of str to a set of values
        ``bool`` for a flag, a list for categories, a ``range`` for integers, and ``(low, high)``
        for real numbers, ends included. ``int`` and ``float`` are numbers without bounds.
    missing : list of str, optional
        The features whose value may be missing. A function sees NaN for a missing number, and
        None for anything else. A list of categories may also just hold None.
    other_columns : bool
        Whether rows may hold more than rules need: further named columns, and any value in a
        column that no rule reads. Those are then ignored.

    Raises
    ------
    ParameterError
        If a name or a set of values is not of these kinds.

    Examples
    --------
    >>> space = Features({"role": ["guest", "admin"], "amount": range(100), "mfa": bool})
    >>> space, space.size
    (<Features role, amount, mfa>, 400)
    """

    def __init__(
        self, spec: Mapping[str, Any], missing: Iterable[str] = (), *, other_columns: bool = False
    ) -> None:
        if not isinstance(spec, Mapping) or not spec:
            raise ParameterError('features are a dict such as {"mfa": bool, "amount": range(100)}')
        self.names = validation.variable_names(spec, len(spec)) or ()
        optional = {missing} if isinstance(missing, str) else set(missing)
        require_known(optional, self.names)
        self._features = tuple(_feature(name, spec[name], name in optional) for name in self.names)
        self.other_columns = other_columns
        self.index = {name: j for j, name in enumerate(self.names)}

    def __len__(self) -> int:
        return len(self._features)

    def __iter__(self) -> Iterator[Feature]:
        return iter(self._features)

    def __getitem__(self, key: int | str) -> Feature:
        if isinstance(key, str) and key not in self.index:
            require_known([key], self.names)
        return self._features[self.index[key] if isinstance(key, str) else key]

    @property
    def words(self) -> int:
        """The length of a point: word j is the code of feature j's value."""
        return len(self)

    @property
    def size(self) -> int:
        """The number of inputs, counting each float as one value."""
        return math.prod(f.count + (f.missing and not isinstance(f, Category)) for f in self)

    def decode(self, points: Packed) -> Columns:
        """Return points as a new ``{name: array of values}``.

        Parameters
        ----------
        points
            Points as `encode` gives them.

        Examples
        --------
        >>> space = Features({"role": ["guest", "admin"]})
        >>> space.decode(space.encode({"role": ["admin"]}))["role"].tolist()
        ['admin']
        """
        codes = np.asfortranarray(points)
        columns = Columns({f.name: f.decode(codes[:, j]) for j, f in enumerate(self)})
        columns.source = self, codes
        return columns

    def encode(self, rows: Any, read: Container[int] | None = None) -> Packed:
        """Return rows in the form that the searches work on, with a code for each value.

        Parameters
        ----------
        rows
            A mapping of columns, a DataFrame, a list of dicts or a 2-D array.
        read
            The numbers of the features that matter, if not all do. With ``other_columns`` the
            rest may hold anything, such as a new customer's id, and get the code 0.

        Returns
        -------
        array of uint64
            A row of codes for each point.

        Raises
        ------
        ParameterError
            For a value that its feature does not take, and for a column that is absent or unknown.

        Examples
        --------
        >>> Features({"role": ["guest", "admin"]}).encode([{"role": "admin"}]).tolist()
        [[1]]
        """
        columns = columns_of(rows, self.names, self.other_columns)
        codes = np.zeros((len(columns[0]), len(self)), np.uint64)
        for j in self.checked(read):
            codes[:, j] = self[j].encode(columns[j])
        return codes

    def checked(self, read: Container[int] | None) -> list[int]:
        """Return the numbers of the features whose values must be valid, if these are ``read``."""
        return [j for j in range(len(self)) if read is None or not self.other_columns or j in read]

    def fields(self) -> dict[str, object]:
        """Return the JSON data from which `from_fields` rebuilds them."""
        return {"each": [f.fields() for f in self], "other_columns": self.other_columns}

    @staticmethod
    def from_fields(fields: Mapping[str, Any]) -> Features:
        """Rebuild features. Malformed data raises a built-in error or a `ParameterError`."""
        each = [dict(feature) for feature in fields["each"]]
        validation.variable_names([f["name"] for f in each], len(each))
        spec = {f["name"]: _stored_values(f) for f in each}
        missing = [f["name"] for f in each if f.get("missing")]
        return Features(spec, missing, other_columns=bool(fields["other_columns"]))

    @cached_property
    def spelled(self) -> str:
        """Text that differs between any two lists of features."""
        return json.dumps(self.fields())

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Features) and self.spelled == other.spelled

    def __hash__(self) -> int:
        return hash(self.names)

    def __repr__(self) -> str:
        return f"<Features {', '.join(self.names[:10])}{', ...' * (len(self) > 10)}>"


@dataclass(frozen=True)
class UniformValues:
    """Each feature is uniform over its values, independently. A number is missing 1 time in 10."""

    features: Features
    name = "uniform feature values"

    def draw(self, rng: np.random.Generator, m: int) -> Packed:
        """Return ``m`` independent points."""
        if not m:
            return np.zeros((0, len(self.features)), np.uint64)
        return np.stack([feature.draw(rng, m) for feature in self.features], axis=1)


def _feature(name: str, values: Any, missing: bool) -> Feature:
    if values is bool:
        return Category(name, [False, True], missing)
    if values is int:
        return Integers(name, range(-LARGEST_INTEGER, LARGEST_INTEGER + 1), missing)
    if isinstance(values, range):
        return Integers(name, values, missing)
    if values is float:
        return Reals(name, -math.inf, math.inf, missing)
    if isinstance(values, tuple) and len(values) == 2 and all(map(_is_number, values)):
        return Reals(name, values[0], values[1], missing)
    if isinstance(values, list | tuple) or getattr(values, "ndim", 0) == 1:
        return Category(name, values, missing)
    raise ParameterError(
        f"the feature {name!r} is {reprlib.repr(values)}; give bool, a list of categories, "
        "a range of integers, or (low, high) for real numbers"
    )


def _is_number(value: object) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool)


def _stored_values(fields: Mapping[str, Any]) -> object:
    if fields["type"] == "category":
        return list(fields["values"])
    if fields["type"] == "integer":
        return range(fields["low"], fields["high"] + 1, fields["step"])
    if fields["type"] == "real":
        return float(fields["low"]), float(fields["high"])
    raise ParameterError(f"the type of feature {reprlib.repr(fields['type'])} is unknown")

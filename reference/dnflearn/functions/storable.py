"""What hypotheses and results share: each predicts, and goes to plain JSON data and back.

A class names its kind, as in ``class DNF(BooleanFunction, kind="dnf")``, and defines `fields`
and `from_fields`. Nothing else needs to know of it. `dnflearn.save` lists the layouts.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Sequence
from fractions import Fraction
from typing import TYPE_CHECKING, Any, ClassVar, TypeAlias, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from dnflearn.base import validation
from dnflearn.base.errors import ParameterError

if TYPE_CHECKING:
    from dnflearn.functions.function import Hypothesis

Document: TypeAlias = dict[str, Any]
Values: TypeAlias = NDArray[np.bool_ | np.float64]
_Expected = TypeVar("_Expected")

UNCERTIFIED = "NOT certified"

KINDS: dict[str, type[Storable]] = {}
"""The class that reads each kind of document, among the classes imported so far."""


class Storable(ABC):
    """A hypothesis, or a result that holds one."""

    _kind: ClassVar[str | None] = None
    output_names: tuple[str, ...] | None = None
    inherited_note: str | None = None
    """The `note` of the file that it was read from."""

    def __init_subclass__(cls, kind: str | None = None) -> None:
        super().__init_subclass__()
        if kind is None:
            return
        # The same name again is a module that was reloaded, or a notebook's cell that was rerun.
        if KINDS.get(kind, cls).__qualname__ != cls.__qualname__:
            raise ParameterError(f"the kind {kind!r} belongs to {KINDS[kind].__name__}")
        cls._kind, KINDS[kind] = kind, cls

    @abstractmethod
    def predict(self, X: ArrayLike) -> Values:
        """Return its value on each row of an ``(m, n)`` array of zeros and ones.

        Parameters
        ----------
        X
            A row of n zeros and ones for each point.

        Returns
        -------
        array
            A truth value or a number for each row, or a row of them if there are several outputs.

        Raises
        ------
        ParameterError
            If the rows do not fit its variables.

        Examples
        --------
        >>> import dnflearn as dl
        >>> dl.parse_formula("a & ~b").predict([[1, 0], [1, 1]]).tolist()
        [True, False]
        """

    @abstractmethod
    def as_function(self) -> Hypothesis:
        """Return the hypothesis that it is, or that it holds.

        Examples
        --------
        >>> import dnflearn as dl
        >>> dl.learn(dl.parse_formula("a & ~b"), 0.01, seed=0).as_function()
        <DNF a & ~b>
        """

    def by_output(self) -> Sequence[Storable]:
        """Return its part for each output. With one output, that is itself."""
        return (self,)

    def note(self) -> str | None:
        """Return the line of ASCII that its files must carry if it lacks a certificate.

        Examples
        --------
        >>> import dnflearn as dl
        >>> dl.learn(dl.parse_formula("a & ~b"), 0.01, seed=0).note() is None
        True
        """
        return self.inherited_note

    def fields(self) -> dict[str, object]:
        """Return the JSON data from which `from_fields` rebuilds an equal item."""
        raise NotImplementedError

    @classmethod
    def from_fields(cls, fields: Document) -> Storable:
        """Rebuild an item. Malformed data raises a built-in error or a `ParameterError`."""
        raise NotImplementedError


def to_document(item: object) -> Document:
    """Return JSON data from which `from_document` rebuilds an equal item."""
    if not isinstance(item, Storable) or item._kind is None:
        raise ParameterError(
            f"a {type(item).__name__} cannot be saved; give a result, a formula or a polynomial, "
            "such as SparsePolynomial(n, coefficients)"
        )
    return {"kind": item._kind} | item.fields()


def from_document(document: Document) -> Storable:
    """Rebuild an item by its kind. Malformed data raises a built-in error or a `ParameterError`."""
    kind = document["kind"]
    if kind not in KINDS:
        raise ParameterError(f"the kind {str(kind)[:30]!r} is unknown")
    return KINDS[kind].from_fields(document)


def typed(value: object, expected: type[_Expected]) -> _Expected:
    """Return a value that was read, if it is of the expected type."""
    if not isinstance(value, expected):
        raise TypeError(f"expected {expected.__name__}, not {type(value).__name__}")
    return value


def real(value: object) -> float:
    """Return a finite number that was read, as a float."""
    return float(validation.rational("a result's figure", value))


def from_number(value: float | Fraction) -> float | str:
    """Return a number as JSON data. A fraction becomes "p/q", which keeps it exact."""
    return f"{value.numerator}/{value.denominator}" if isinstance(value, Fraction) else value


def to_number(value: Any) -> Any:
    """Undo `from_number`, leaving any other value for the caller to check."""
    return Fraction(*map(int, value.split("/"))) if isinstance(value, str) else value


def mapping(pairs: Any) -> dict[Any, Any]:
    """Return pairs that were read as a dict, if their keys differ."""
    result = dict(pairs)
    if len(result) != len(pairs):
        raise ParameterError("a variable or a frequency is listed twice")
    return result

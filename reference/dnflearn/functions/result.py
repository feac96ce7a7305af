"""The base of what the learners return, so that every result prints, predicts and saves."""

from __future__ import annotations

import dataclasses
from abc import abstractmethod
from fractions import Fraction
from typing import Any, ClassVar

from numpy.typing import ArrayLike

from dnflearn.base.types import Booleans
from dnflearn.functions.function import SHOWN_ROWS, BooleanFunction, counted
from dnflearn.functions.notebook import Table, page
from dnflearn.functions.storable import UNCERTIFIED, Storable, from_number, to_document


class Result(Storable):
    """What a learner returns: it prints, has ``predict``, and goes through `save` and `load`.

    A subclass is a dataclass, with ``repr=False``, whose fields are what is saved, but for any
    that has ``repr=False`` itself.

    Examples
    --------
    >>> import dnflearn as dl
    >>> result = dl.learn(dl.DNF(2, [{0: 1}]), 0.01)
    >>> isinstance(result, Result), result.predict([[1, 0]]).tolist()
    (True, [True])
    """

    __dataclass_fields__: ClassVar[dict[str, dataclasses.Field[Any]]]

    @abstractmethod
    def text(self, rows: int | None = SHOWN_ROWS) -> str:
        """Return a summary with at most ``rows`` rows of detail; None shows them all.

        Parameters
        ----------
        rows
            The most rows of detail, or None for all.

        Examples
        --------
        >>> import dnflearn as dl
        >>> result = dl.learn(dl.parse_formula("a & ~b | c"), 0.01, seed=0)
        >>> "a & ~b" in result.text(rows=None), "a & ~b" in result.text(rows=0)
        (True, False)
        """

    def note(self) -> str | None:
        if getattr(getattr(self, "inner", self), "certified", True):
            return None
        bound = getattr(self, "error_bound", None)
        known = "" if bound is None else f"; its error may be as large as {float(bound)!r}"
        return f"{UNCERTIFIED}: the run that gave this ended without a certificate{known}"

    def fields(self) -> dict[str, object]:
        saved = [field for field in dataclasses.fields(self) if field.repr]
        values = {field: getattr(self, field.name) for field in saved}
        # A keyword field at its default is left out, and reads back as that.
        kept = {f: value for f, value in values.items() if not f.kw_only or value != f.default}
        return {field.name: _plain(value) for field, value in kept.items()}

    def __repr__(self) -> str:
        return self.text()

    def _above_table(self) -> list[str]:
        return self.text().splitlines()

    def _as_table(self) -> Table:
        return Table()

    def closing_lines(self) -> list[str]:
        """Return the lines to print below the result."""
        return []

    def _repr_html_(self) -> str:
        return page(self._above_table(), self._as_table(), self.closing_lines())


class BooleanResult(Result):
    """A result that holds one Boolean ``hypothesis``, and the ``queries`` that it cost."""

    hypothesis: BooleanFunction
    queries: int

    @abstractmethod
    def headline(self) -> str:
        """Return the first line of its text: what is known of the hypothesis."""

    def as_function(self) -> BooleanFunction:
        return self.hypothesis

    def predict(self, X: ArrayLike) -> Booleans:
        """Return the hypothesis's truth value on each row."""
        return self.hypothesis.predict(X)

    def text(self, rows: int | None = SHOWN_ROWS) -> str:
        cost = counted(self.queries, "query", "queries")
        return f"{self.headline()}\n{cost}; {self.hypothesis.text(rows)}"

    def _above_table(self) -> list[str]:
        cost = counted(self.queries, "query", "queries")
        return [self.headline(), f"{cost}; {self.hypothesis.summary()}"]

    def _as_table(self) -> Table:
        return self.hypothesis._as_table()


def _plain(value: object) -> object:
    """Return a field as JSON data."""
    if isinstance(value, tuple | list):
        return [_plain(part) for part in value]
    if isinstance(value, float | Fraction):
        return from_number(value)
    return value if isinstance(value, int | str | None) else to_document(value)

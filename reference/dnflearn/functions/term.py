"""Terms: conjunctions of literals."""

from __future__ import annotations

import reprlib
from bisect import bisect_left
from collections import defaultdict
from collections.abc import ItemsView, Iterable, Iterator, Mapping, Sequence, ValuesView
from contextlib import suppress
from functools import lru_cache, reduce
from operator import and_
from typing import TypeAlias

from dnflearn.base import validation
from dnflearn.base.errors import ParameterError
from dnflearn.base.points import to_frequency, to_mask

Literal: TypeAlias = tuple[int, int]
"""A variable, and the value that it must have."""

Masks: TypeAlias = tuple[int, int]
"""A term's `Term.masks`, ``(care, value)``: it covers the point x when ``x & care == value``."""


@lru_cache(maxsize=1 << 14)  # Room for both literals of 8,192 variables, in about 3 MiB.
def literal(variable: int, positive: bool) -> Literal:
    """Return a literal that terms share, which takes an eighth of the memory."""
    return variable, int(positive)


class Term(Mapping[int, int]):
    """An AND of literals, as a read-only mapping from each variable to the value it must have.

    It is hashable, equals the dict with the same items, and lists its variables in order.

    Parameters
    ----------
    values : mapping of int to int
        The value, 0 or 1, of each variable. An empty mapping is the term that is always true.
    n : int, optional
        The variables must be below this.

    Raises
    ------
    ParameterError
        If ``values`` is not such a mapping.

    Examples
    --------
    >>> term = Term({2: 0, 0: 1})
    >>> term, term == {0: 1, 2: 0}, term.masks
    ({0: 1, 2: 0}, True, (5, 1))
    """

    # The masks are not stored: over a million variables they take 250 kB, however short the term.
    __slots__ = ("_literals",)

    def __init__(self, values: Mapping[int, int], n: int = validation.MAX_VARIABLES) -> None:
        if not isinstance(values, dict | Mapping):
            raise ParameterError(
                f"a term is a dict such as {{0: 1, 2: 0}}, not {reprlib.repr(values)}"
            )
        for variable, value in values.items():
            if value not in (0, 1):
                raise ParameterError(f"a term sets variable {variable} to {value!r}; use 0 or 1")
        variables = validation.frequency(values, n)
        self._literals = tuple([literal(i, values[i] == 1) for i in variables])

    @property
    def literals(self) -> tuple[Literal, ...]:
        """The (variable, value) pairs, sorted by variable."""
        return self._literals

    @property
    def masks(self) -> Masks:
        """The integers ``(care, value)``: it covers the point x when ``x & care == value``."""
        return to_mask(self), to_mask(i for i, value in self._literals if value)

    def given(self, variable: int, value: int) -> Term | None:
        """Return what is left of it once a variable has a value, or None if that falsifies it.

        Parameters
        ----------
        variable, value
            The variable's number, and 0 or 1.

        Examples
        --------
        >>> term = Term({0: 1, 2: 0})
        >>> dict(term.given(0, 1)), term.given(0, 0)
        ({2: 0}, None)
        """
        literals = self._literals
        place = bisect_left(literals, (variable, 0))
        if place == len(literals) or literals[place][0] != variable:
            return self
        if literals[place][1] != value:
            return None
        return _unchecked(literals[:place] + literals[place + 1 :])

    def opposite(self) -> Term:
        """Return it with every literal negated.

        Examples
        --------
        >>> negated = Term({0: 1, 2: 0}).opposite()
        >>> list(negated.items()), list(negated.values())
        ([(0, 0), (2, 1)], [0, 1])
        """
        return _unchecked([literal(i, not value) for i, value in self._literals])

    def renumbered(self, numbers: Mapping[int, int]) -> Term:
        """Return it with each variable i replaced by ``numbers[i]``; these must be distinct."""
        term = Term({numbers[i]: value for i, value in self._literals})
        if len(term) < len(self):
            raise ParameterError("two variables are given the same number; give each its own")
        return term

    def __getitem__(self, variable: int) -> int:
        with suppress(IndexError, TypeError):  # It is past the last variable, or not a number.
            found, value = self._literals[bisect_left(self._literals, (variable, 0))]
            if found == variable:
                return value
        raise KeyError(variable)

    def __iter__(self) -> Iterator[int]:
        return iter([variable for variable, _ in self._literals])

    def __len__(self) -> int:
        return len(self._literals)

    def items(self) -> ItemsView[int, int]:
        return dict(self._literals).items()

    def values(self) -> ValuesView[int]:
        return dict(self._literals).values()

    def __eq__(self, other: object) -> bool:
        if isinstance(other, Term):
            return self._literals == other._literals
        return super().__eq__(other)

    def __hash__(self) -> int:
        return hash(self._literals)

    def __reduce__(self) -> tuple[type[Term], tuple[dict[int, int]]]:
        return Term, (dict(self._literals),)

    def __repr__(self) -> str:
        return repr(dict(self._literals))


def _unchecked(literals: Iterable[Literal]) -> Term:
    """Return the term of literals that are known to be valid, distinct and sorted."""
    term = object.__new__(Term)
    term._literals = tuple(literals)
    return term


def conjunction(literals: Iterable[Literal]) -> Term | None:
    """Return the AND of valid literals, or None if two of them clash."""
    ordered = sorted(set(literals))
    return _unchecked(ordered) if len(dict(ordered)) == len(ordered) else None


def agreeing(point: int, care: int) -> Term:
    """Return the term that agrees with a point on the variables of the mask ``care``."""
    return _unchecked([literal(i, point >> i & 1 == 1) for i in to_frequency(care)])


def are_disjoint(terms: Sequence[Masks]) -> bool:
    """Say whether no point satisfies two of some terms.

    They are first parted by the variables that all have, so the leaves of a tree need no pairs.
    """
    pending = [terms]
    while pending:
        group, parts = pending.pop(), defaultdict(list)
        common = reduce(and_, (care for care, _ in group), -1)
        for care, value in group:
            parts[value & common].append((care, value))
        if len(parts) > 1:
            pending += parts.values()
        elif not _pairs_conflict(group):
            return False
    return True


def _pairs_conflict(terms: Sequence[Masks]) -> bool:
    return all(
        care & other_care & (value ^ other_value)
        for i, (care, value) in enumerate(terms)
        for other_care, other_value in terms[:i]
    )

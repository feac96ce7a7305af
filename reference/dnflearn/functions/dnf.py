"""Formulas in disjunctive normal form."""

from __future__ import annotations

import reprlib
from collections.abc import Iterable, Mapping
from functools import cached_property, lru_cache
from typing import TypeAlias

import numpy as np

from dnflearn.base import validation
from dnflearn.base.bitslice import Gates
from dnflearn.base.errors import ParameterError
from dnflearn.base.points import to_mask, unpack
from dnflearn.base.types import Bits, Booleans
from dnflearn.functions.function import BooleanFunction, counted, quoted

Term: TypeAlias = tuple[tuple[int, int], ...]
"""The (variable, value) pairs of a conjunction, sorted by variable."""


@lru_cache(maxsize=1 << 14)
def _literal(variable: int, value: bool) -> tuple[int, int]:
    """Let terms share their pairs, which takes an eighth of the memory."""
    return variable, int(value)


class DNF(BooleanFunction):
    """An OR of terms, each mapping its variables to the values that they must have.

    No terms means false, and an empty term means true.

    >>> d = DNF(6, [{0: 1, 2: 0}, {5: 1}])
    >>> print(d)
    x0 & ~x2 | x5
    >>> d.predict([[1, 0, 0, 0, 0, 0], [1, 0, 1, 0, 0, 0]]).tolist()
    [True, False]
    """

    def __init__(
        self, n: int, terms: Iterable[Mapping[int, int]], names: Iterable[str] | None = None
    ) -> None:
        super().__init__(n, names)
        self._terms = tuple(self._checked(term) for term in terms)

    def _checked(self, term: Mapping[int, int]) -> Term:
        if not isinstance(term, Mapping):
            raise ParameterError(
                f"a term is a dict such as {{0: 1, 2: 0}}, not {reprlib.repr(term)}"
            )
        for variable, value in term.items():
            if value not in (0, 1):
                raise ParameterError(f"a term sets variable {variable} to {value!r}; use 0 or 1")
        return tuple([_literal(i, term[i] == 1) for i in validation.frequency(term, self.n)])

    @property
    def terms(self) -> list[dict[int, int]]:
        """A new list of the terms, each as ``{variable: value}``."""
        return [dict(term) for term in self._terms]

    @cached_property
    def cubes(self) -> tuple[tuple[int, int], ...]:
        """Each term as masks ``(care, value)``: it covers x when ``x & care == value``."""
        return tuple(
            (to_mask(i for i, _ in term), to_mask(i for i, value in term if value))
            for term in self._terms
        )

    @property
    def size(self) -> int:
        """The number of terms."""
        return len(self._terms)

    def is_disjoint(self) -> bool:
        """Say whether no point satisfies two terms."""
        return all(
            care & other_care & (value ^ other_value)
            for i, (care, value) in enumerate(self.cubes)
            for other_care, other_value in self.cubes[:i]
        )

    @cached_property
    def _gates(self) -> Gates:
        literals = [[2 * i + 1 - value for i, value in term] for term in self._terms]
        return Gates(np.bitwise_and, literals)

    def evaluate(self, bits: Bits) -> Booleans:
        result = np.empty(len(bits), np.bool_)
        for block, outputs in self._gates.run(bits):
            covered = np.bitwise_or.reduce(outputs, axis=0, keepdims=True)
            result[block] = unpack(covered, block.stop - block.start)[0]
        return result

    def description(self) -> tuple[Term, ...]:
        return self._terms

    def summary(self) -> str:
        return f"DNF of {counted(self.size, 'term')}"

    def term_texts(self) -> list[str]:
        """Return each term as text, with the variables' names."""
        return [
            " & ".join("~" * (1 - value) + quoted(self.name(i)) for i, value in term) or "true"
            for term in self._terms
        ]

    def __str__(self) -> str:
        return " | ".join(self.term_texts()) or "false"

    def __repr__(self) -> str:
        text = str(self)
        return f"<DNF {text}>" if len(text) <= 200 else super().__repr__()

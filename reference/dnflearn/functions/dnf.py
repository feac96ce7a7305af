"""Formulas in disjunctive normal form."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property

import numpy as np

from dnflearn.base.bitslice import Gates
from dnflearn.base.points import blocks, from_integers, unpack
from dnflearn.base.types import Bits, Booleans, Packed
from dnflearn.functions.builder import Builder
from dnflearn.functions.function import (
    BooleanFunction,
    Counting,
    Shape,
    counted,
    quoted,
)
from dnflearn.functions.gates import Wire
from dnflearn.functions.notebook import Table
from dnflearn.functions.scores import Score, score, scored_lines, scored_table, stored_scores
from dnflearn.functions.storable import (
    Document,
    mapping,
)
from dnflearn.functions.term import Literal, Masks, Term, are_disjoint

REPR_LENGTH = 200  # Two lines of a terminal; a longer formula is shown by its size.
_WORKING_BITS = 1 << 27  # A shared term is copied for each formula, within 16 MiB.


def by_share(rows: Iterable[tuple[int, str]]) -> list[tuple[str, str]]:
    """Sort terms' texts by their widths, and put for each width its share of all inputs."""
    return [(f"{100 * 0.5**w:.3g}%", text) for w, text in sorted(rows, key=lambda row: row[0])]


def _and_gates(terms: Iterable[Term]) -> Gates:
    literals = [[2 * i + 1 - value for i, value in term.literals] for term in terms]
    return Gates(np.bitwise_and, literals)


class FormulaBank:
    """Many DNFs that are evaluated in one pass, with each shared term once."""

    def __init__(self, formulas: Sequence[DNF]) -> None:
        numbers: dict[Term, int] = {}
        terms = [numbers.setdefault(term, len(numbers)) for f in formulas for term in f.terms]
        sizes = np.array([formula.size for formula in formulas])
        self._gates, self._terms = _and_gates(numbers), np.array(terms, np.intp)
        self._filled, self._starts = sizes > 0, (sizes.cumsum() - sizes)[sizes > 0]

    def evaluate(self, bits: Bits) -> Booleans:
        """Return a row of values for each point."""
        result = np.zeros((len(bits), len(self._filled)), np.bool_)
        for part in blocks(len(bits), max(64, _WORKING_BITS // (1 + len(self._terms)))):
            for block, outputs in self._gates.run(bits[part]):
                covered = np.bitwise_or.reduceat(outputs[self._terms], self._starts)
                result[part][block, self._filled] = unpack(covered, block.stop - block.start).T
        return result


class DNF(BooleanFunction, kind="dnf"):
    """An OR of terms, each mapping its variables to the values that they must have.

    No terms means false, and an empty term means true.

    Parameters
    ----------
    n
        The number of variables.
    terms
        For each term, a mapping from its variables' numbers to 0 or 1.
    names
        The variables' names. By default they are ``x0``, ``x1``, ...

    Raises
    ------
    ParameterError
        If a variable is not below n, or a value is not 0 or 1.

    Examples
    --------
    >>> d = DNF(6, [{0: 1, 2: 0}, {5: 1}])
    >>> print(d)
    x0 & ~x2 | x5
    >>> d.predict([[1, 0, 0, 0, 0, 0], [1, 0, 1, 0, 0, 0]]).tolist()
    [True, False]
    >>> d.is_disjoint(), d.term_texts(), d.literal_texts(d.terms[0])
    (False, ['x0 & ~x2', 'x5'], ['x0', '~x2'])
    """

    scores: tuple[Score, ...] | None = None
    """Each term's estimated coverage and precision, if it was fitted to a sample."""

    @property
    def heading(self) -> str:  # type: ignore[override]
        return "" if self.scores else "     share  term"

    def __init__(
        self, n: int, terms: Iterable[Mapping[int, int]], names: Iterable[str] | None = None
    ) -> None:
        super().__init__(n, names)
        self._terms = tuple(self._checked(term) for term in terms)

    def _checked(self, term: Mapping[int, int]) -> Term:
        if type(term) is Term and (not term or term.literals[-1][0] < self.n):
            return term
        return Term(term, self.n)

    @property
    def terms(self) -> list[Term]:
        """A new list of the terms, each a read-only ``{variable: value}``."""
        return list(self._terms)

    @cached_property
    def cubes(self) -> tuple[Masks, ...]:
        """The `Term.masks` of each term."""
        return tuple(term.masks for term in self._terms)

    @property
    def size(self) -> int:
        """The number of terms."""
        return len(self._terms)

    def is_disjoint(self) -> bool:
        """Say whether no point satisfies two terms."""
        return are_disjoint(self.cubes)

    @cached_property
    def _gates(self) -> Gates:
        return _and_gates(self._terms)

    def evaluate(self, bits: Bits) -> Booleans:
        result = np.empty(len(bits), np.bool_)
        for block, outputs in self._gates.run(bits):
            covered = np.bitwise_or.reduce(outputs, axis=0, keepdims=True)
            result[block] = unpack(covered, block.stop - block.start)[0]
        return result

    def scored(self, points: Packed, labels: Booleans) -> DNF:
        """Return a copy with the ``scores`` that a labelled sample of points gives its terms."""
        formula = DNF(self.n, self._terms, self.names)
        masks = (from_integers(cube, self.n) for cube in self.cubes)
        formula.scores = tuple(score((points & c == v).all(axis=1), labels) for c, v in masks)
        return formula

    def description(self) -> tuple[tuple[Literal, ...], ...]:
        return tuple(term.literals for term in self._terms)

    def fields(self) -> dict[str, object]:
        scores = {"scores": self.scores} if self.scores else {}
        return super().fields() | {"terms": self.description()} | scores

    @classmethod
    def from_fields(cls, fields: Document) -> DNF:
        formula = DNF(fields["n"], map(mapping, fields["terms"]), fields["names"])
        formula.scores = stored_scores(fields.get("scores"), formula.size)
        return formula

    def to_dnf(self) -> DNF:
        return self

    def mentioned(self) -> set[int]:
        return {i for term in self._terms for i, _ in term.literals}

    def counted_by(self, counting: Counting[Shape]) -> Shape:
        return counting.terms(self._terms, known_disjoint=False)

    def renumbered(self, variables: Sequence[int], n: int, names: tuple[str, ...] | None) -> DNF:
        numbers = dict(enumerate(variables))
        return DNF(n, (term.renumbered(numbers) for term in self._terms), names)

    def negated(self) -> BooleanFunction:
        """Return its negation: a CNF, unless that is just as short as a DNF."""
        from dnflearn.functions.cnf import CNF  # It is built on this class.

        clauses = CNF(self.n, map(Term.opposite, self._terms), self.names)
        if self.size == 1:
            return DNF(self.n, [{i: 1 - value} for i, value in self._terms[0].literals], self.names)
        return clauses.to_dnf() if all(len(term) <= 1 for term in self._terms) else clauses

    def wired(self, gates: Builder, inputs: Sequence[Wire]) -> Wire:
        return gates.any_of(
            gates.all_of(inputs[i] ^ (1 - value) for i, value in term.literals)
            for term in self._terms
        )

    def summary(self) -> str:
        return f"DNF of {counted(self.size, 'term')}"

    def term_texts(self) -> list[str]:
        """Return each term as text, with the variables' names."""
        return [" & ".join(self.literal_texts(term)) or "true" for term in self._terms]

    def literal_texts(self, term: Term) -> list[str]:
        """Return each literal of a term as text.

        Parameters
        ----------
        term
            A term over its variables.
        """
        return ["~" * (1 - value) + quoted(self.name(i)) for i, value in term.literals]

    def lines(self) -> list[str]:
        """Return the terms, shortest first, each after the share of all inputs that satisfy it."""
        if self.scores:
            return scored_lines(self.scores, self.term_texts())
        return [f"{share:>10}  {text}" for share, text in self._as_table().rows]

    def _as_table(self) -> Table:
        if self.scores:
            return scored_table(self.scores, self.term_texts())
        rows = zip(map(len, self._terms), self.term_texts(), strict=True)
        return Table(("share", "term"), by_share(rows))

    def __str__(self) -> str:
        return " | ".join(self.term_texts()) or "false"

    def __repr__(self) -> str:
        text = str(self)
        return f"<DNF {text}>" if len(text) <= REPR_LENGTH else super().__repr__()

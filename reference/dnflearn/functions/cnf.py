"""Formulas in conjunctive normal form."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence

from dnflearn.base.types import Bits, Booleans
from dnflearn.functions.builder import Builder
from dnflearn.functions.covers import Cover, Work, complement
from dnflearn.functions.dnf import DNF, REPR_LENGTH, by_share
from dnflearn.functions.function import BooleanFunction, Counting, Shape, counted
from dnflearn.functions.gates import Wire
from dnflearn.functions.notebook import Table
from dnflearn.functions.storable import Document, mapping
from dnflearn.functions.term import Literal, Term


class CNF(BooleanFunction, kind="cnf"):
    """An AND of clauses, each of which is true if one of its variables has the given value.

    No clauses means true, and an empty clause means false.

    Parameters
    ----------
    n : int
        The number of variables.
    clauses : iterable of mappings
        For each clause, the value, 0 or 1, of each of its variables that satisfies it.
    names : iterable of str, optional
        The names of the variables.

    Raises
    ------
    ParameterError
        If a clause is not such a mapping, or has a variable that is not below ``n``.

    Examples
    --------
    >>> c = CNF(6, [{0: 1, 2: 0}, {5: 1}])
    >>> print(c)
    (x0 | ~x2) & x5
    >>> c.predict([[1, 0, 0, 0, 0, 1], [0, 0, 1, 0, 0, 1]]).tolist()
    [True, False]
    >>> print(c.negation)
    ~x0 & x2 | ~x5
    """

    heading = "rules out  clause"

    def __init__(
        self, n: int, clauses: Iterable[Mapping[int, int]], names: Iterable[str] | None = None
    ) -> None:
        self._literals = DNF(n, clauses, names)  # Each clause, held as a term of its literals.
        super().__init__(n, self._literals.names)
        self.negation: DNF = DNF(n, map(Term.opposite, self._literals.terms), self.names)
        """The DNF of the points where it is false, with a term for each clause."""

    @property
    def clauses(self) -> list[Term]:
        """A new list of the clauses, each a read-only ``{variable: value}``."""
        return self._literals.terms

    @property
    def size(self) -> int:
        """The number of clauses."""
        return self.negation.size

    def evaluate(self, bits: Bits) -> Booleans:
        return ~self.negation.evaluate(bits)

    def to_dnf(self) -> DNF:
        """Return an equal DNF with disjoint terms.

        It can be exponentially longer; past 20 million literals it raises `LimitError`.
        """
        terms: Cover = complement(self.negation.terms, Work())
        return DNF(self.n, terms, self.names)

    def description(self) -> tuple[tuple[Literal, ...], ...]:
        return self._literals.description()

    def fields(self) -> dict[str, object]:
        return super().fields() | {"clauses": self.description()}

    @classmethod
    def from_fields(cls, fields: Document) -> CNF:
        return CNF(fields["n"], map(mapping, fields["clauses"]), fields["names"])

    def mentioned(self) -> set[int]:
        return self.negation.mentioned()

    def counted_by(self, counting: Counting[Shape]) -> Shape:
        return counting.clauses(self.negation.terms)

    def renumbered(self, variables: Sequence[int], n: int, names: tuple[str, ...] | None) -> CNF:
        return CNF(n, self._literals.renumbered(variables, n, names).terms, names)

    def negated(self) -> DNF:
        return self.negation

    def wired(self, gates: Builder, inputs: Sequence[Wire]) -> Wire:
        return self.negation.wired(gates, inputs) ^ 1

    def summary(self) -> str:
        return f"CNF of {counted(self.size, 'clause')}"

    def _clause_texts(self) -> list[tuple[int, str]]:
        """Return each clause's width and text."""
        return [
            (len(c), " | ".join(self.negation.literal_texts(c)) or "false") for c in self.clauses
        ]

    def lines(self) -> list[str]:
        """Return the clauses, shortest first, each after the share of all inputs that break it."""
        return [f"{share:>9}  {text}" for share, text in self._as_table().rows]

    def _as_table(self) -> Table:
        return Table(("rules out", "clause"), by_share(self._clause_texts()))

    def __str__(self) -> str:
        texts = (
            f"({t})" if width > 1 and self.size > 1 else t for width, t in self._clause_texts()
        )
        return " & ".join(texts) or "true"

    def __repr__(self) -> str:
        text = str(self)
        return f"<CNF {text}>" if len(text) <= REPR_LENGTH else super().__repr__()

"""The protocol of hypotheses: all that the rest of the library asks of a known function."""

from __future__ import annotations

import re
from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, ClassVar, Protocol, TypeAlias, TypeVar

from numpy.typing import ArrayLike

from dnflearn.base import validation
from dnflearn.base.errors import LimitError, ParameterError
from dnflearn.base.types import Bits, Booleans, Frequency
from dnflearn.functions.builder import Builder
from dnflearn.functions.gates import Wire
from dnflearn.functions.notebook import SHOWN_ROWS as SHOWN_ROWS
from dnflearn.functions.notebook import Table, page
from dnflearn.functions.storable import Document, Storable, Values, from_document
from dnflearn.functions.term import Term

if TYPE_CHECKING:
    from dnflearn.functions.dnf import DNF

Shape = TypeVar("Shape", covariant=True)

Branch: TypeAlias = tuple[int, int, int]
"""A node of a diagram: its variable, and the numbers of its children for 0 and for 1."""

PLAIN_NAME = r"[^\W\d][\w.]*(?:\[\d+\][\w.]*|<\d+>)*"
"""The names that a typed formula may give without quotes, its keywords aside."""

_KEYWORDS = frozenset({"and", "or", "xor", "not", "true", "false"})


class Variables:
    """Anything defined over ``n`` variables, which may have names.

    Parameters
    ----------
    n
        The number of variables.
    names
        The variables' names. By default they are ``x0``, ``x1``, ...
    """

    def __init__(self, n: int, names: Iterable[str] | None = None) -> None:
        self.n = validation.variable_count(n)
        self.names = validation.variable_names(names, self.n)

    def name(self, variable: int) -> str:
        """Return a variable's name, which is ``x0``, ``x1``, ... if none was given.

        Parameters
        ----------
        variable
            Its number, from 0.

        Examples
        --------
        >>> import dnflearn as dl
        >>> dl.parse_formula("a & b").name(1), dl.DNF(2, []).name(1)
        ('b', 'x1')
        """
        return f"x{variable}" if self.names is None else self.names[variable]


class Described(Variables, ABC):
    """An immutable function. Two are equal when their descriptions are, and any names agree."""

    @abstractmethod
    def description(self) -> Hashable:
        """Return plain data that, with the class and ``n``, determines the function."""

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Described) or type(other) is not type(self):
            return NotImplemented
        if self.names and other.names and self.names != other.names:
            return False
        return self.n == other.n and self.description() == other.description()

    def __hash__(self) -> int:
        return hash((self.n, self.description()))


class Hypothesis(Described, Storable):
    """A known function, of any kind: a formula, a circuit, a polynomial.

    A new kind is one subclass. It defines `evaluate`, `size`, `summary` and ``description``, and
    overrides whichever defaults it can better. To be saved, it names its ``kind`` and defines
    `fields` and ``from_fields``.

    Parameters
    ----------
    n
        The number of variables.
    names
        The variables' names. By default they are ``x0``, ``x1``, ...

    Examples
    --------
    >>> from dnflearn import DecisionTree
    >>> print(DecisionTree(2, (0, False, True)).to_dnf().text())
    DNF of 1 term
         share  term
           50%  x0
    """

    real_valued: ClassVar[bool] = False
    heading: ClassVar[str] = ""
    """What stands above its `lines`."""

    @abstractmethod
    def evaluate(self, bits: Bits) -> Values:
        """Do the work of `predict` on a batch that is known to be valid."""

    @property
    @abstractmethod
    def size(self) -> int:
        """How many parts it has: terms, parities, leaves or table entries."""

    @abstractmethod
    def summary(self) -> str:
        """Return its kind and size in a few words.

        Examples
        --------
        >>> import dnflearn as dl
        >>> dl.parse_formula("a & b | c").summary()
        'DNF of 2 terms'
        """

    def lines(self) -> list[str]:
        """Return a line for each of its parts, if they are worth reading."""
        return []

    def _as_table(self) -> Table:
        """Return its parts for a notebook. By default each of its `lines` is one cell."""
        return Table((), [(line.strip(),) for line in self.lines()])

    def _repr_html_(self) -> str:
        return page([self.summary()], self._as_table())

    def text(self, rows: int | None = SHOWN_ROWS) -> str:
        """Return its summary, and at most ``rows`` of its `lines`; None shows them all.

        Parameters
        ----------
        rows
            The most rows of detail, or None for all.
        """
        lines = self.lines()
        heading = [self.heading] if lines and self.heading else []
        return "\n".join([self.summary(), *heading, *clipped(lines, rows)])

    def to_dnf(self) -> DNF:
        """Return an equal DNF, or raise `ParameterError` if its kind has none."""
        raise ParameterError(
            f"{self!r} is not a DNF; save it as JSON, or learn with the method 'terms'"
        )

    def fields(self) -> dict[str, object]:
        """Return its JSON data. A subclass adds its own to these, ``n`` and ``names``."""
        return {"n": self.n, "names": self.names}

    def as_function(self) -> Hypothesis:
        return self

    def __repr__(self) -> str:
        return f"<{self.summary()} over {counted(self.n, 'variable')}>"


class Counting(Protocol[Shape]):
    """The forms in which `dnflearn.exact` can count a function's true points."""

    def terms(self, terms: Sequence[Term], *, known_disjoint: bool) -> Shape:
        """Count an OR of terms."""

    def clauses(self, terms: Sequence[Term]) -> Shape:
        """Count the points that satisfy none of the terms."""

    def vote(self, weights: Mapping[Frequency, int]) -> Shape:
        """Count the points where a weighted sum of characters is negative."""

    def diagram(self, nodes: Sequence[Branch], root: int) -> Shape:
        """Count a `Diagram`, whose nodes are listed level by level from the bottom up."""

    def gates(self, function: BooleanFunction) -> Shape:
        """Count the gates that `BooleanFunction.wired` builds."""

    def table(self, function: BooleanFunction) -> Shape:
        """Count from the truth table if the variables are few, and otherwise from the gates."""


class BooleanFunction(Hypothesis):
    """A known Boolean function. It serves wherever a Boolean oracle does.

    Parameters
    ----------
    n
        The number of variables.
    names
        The variables' names. By default they are ``x0``, ``x1``, ...

    Notes
    -----
    A kind of your own is one subclass, as in the last example; import it before you `load` one.
    These methods are optional:

    - ``to_dnf`` allows PLA, DIMACS, typed formulas and sympy.
    - ``lines`` gives rows under the summary when a result prints.
    - ``wired`` gives netlists and exact answers at any n. Without it they use the truth table, of
      up to 26 variables.
    - ``counted_by``, with ``mentioned``, gives a faster form for exact answers.
    - ``renumbered`` gives the same kind over more variables, for ``attribute_efficient``.

    Examples
    --------
    >>> import dnflearn as dl
    >>> f = dl.parse_formula("a & ~b")
    >>> isinstance(f, BooleanFunction), f.predict({"b": [0, 1], "a": [1, 1]}).tolist()
    (True, [True, False])

    >>> class AtLeast(BooleanFunction, kind="at least"):
    ...     size = 1
    ...
    ...     def __init__(self, n, k):
    ...         super().__init__(n)
    ...         self.k = k
    ...
    ...     def evaluate(self, bits):
    ...         return bits.sum(axis=1) >= self.k
    ...
    ...     def description(self):
    ...         return self.k
    ...
    ...     def summary(self):
    ...         return f"at least {self.k}"
    ...
    ...     def fields(self):
    ...         return {"n": self.n, "k": self.k}
    ...
    ...     @classmethod
    ...     def from_fields(cls, fields):
    ...         return cls(fields["n"], fields["k"])
    >>> dl.save(AtLeast(3, 2), "vote.json")
    >>> dl.exact.probability(dl.load("vote.json"))
    Fraction(1, 2)
    """

    @abstractmethod
    def evaluate(self, bits: Bits) -> Booleans:
        """Do the work of `predict` on a batch that is known to be valid."""

    def predict(self, X: ArrayLike) -> Booleans:
        """Return its truth value on each row of an ``(m, n)`` array of zeros and ones.

        The columns of a DataFrame or a mapping are matched to the variables by name.
        """
        return self.evaluate(self.batch(X))

    def batch(self, X: Any, others: Iterable[BooleanFunction] = ()) -> Bits:
        """Check the rows that a user gave, for `evaluate` here and in some ``others``."""
        return validation.batch(X, self.n, self.names)

    def mentioned(self) -> set[int]:
        """Return the variables of the form that `counted_by` gives; no other matters."""
        return set(range(self.n))

    def counted_by(self, counting: Counting[Shape]) -> Shape:
        """Give itself to exact counting, in the form that suits it best."""
        return counting.table(self)

    def negated(self) -> BooleanFunction:
        """Return the function that is true exactly where this one is false.

        Examples
        --------
        >>> import dnflearn as dl
        >>> dl.parse_formula("a & b").negated().predict([[1, 1], [0, 1]]).tolist()
        [False, True]
        """
        from dnflearn.functions.dnf import DNF  # Both are subclasses of this one.
        from dnflearn.functions.patched import Patched

        return Patched(self, DNF(self.n, [{}], self.names))

    def wired(self, gates: Builder, inputs: Sequence[Wire]) -> Wire:
        """Build it from gates that read ``inputs``, a wire for each variable; return its wire."""
        from dnflearn.functions.table import MAX_TABLE_VARIABLES, TruthTable  # It imports this.

        if self.n > MAX_TABLE_VARIABLES:
            raise LimitError(
                f"a {type(self).__name__} is known only by its truth table, so for at most "
                f"{MAX_TABLE_VARIABLES} variables; give its class the method `wired`"
            )
        return TruthTable.of(self).wired(gates, inputs)

    def renumbered(
        self, variables: Sequence[int], n: int, names: tuple[str, ...] | None
    ) -> BooleanFunction | None:
        """Return it with variable i as ``variables[i]`` among n, or None if its kind cannot."""
        return None


def boolean_from(document: Document) -> BooleanFunction:
    """Rebuild the Boolean function that is part of a document."""
    function = from_document(document)
    if not isinstance(function, BooleanFunction):
        raise TypeError(f"expected a Boolean function, not a {document['kind']}")
    return function


def clipped(lines: list[str], rows: int | None) -> list[str]:
    """Return the first ``rows`` lines and a count of the rest; None keeps them all."""
    if rows is None or len(lines) <= rows:
        return lines
    return [*lines[:rows], f"  ... and {len(lines) - rows:,} more"]


def quoted(name: str) -> str:
    """Return a name as a typed formula must spell it.

    >>> print(quoted("req[3]"), quoted("door open"))
    req[3] "door open"
    """
    if re.fullmatch(PLAIN_NAME, name) and name.lower() not in _KEYWORDS:
        return name
    return '"' + name.replace('"', '""') + '"'


def counted(count: int, one: str, many: str | None = None) -> str:
    """Return a count with its noun.

    >>> counted(1, "term"), counted(1200, "parity", "parities")
    ('1 term', '1,200 parities')
    """
    return f"{count:,} {one if count == 1 else many or one + 's'}"

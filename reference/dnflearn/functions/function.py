"""The base of Boolean functions whose description is known: formulas and hypotheses."""

from __future__ import annotations

import re
from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterable

from numpy.typing import ArrayLike

from dnflearn.base import validation
from dnflearn.base.types import Bits, Booleans

PLAIN_NAME = r"[^\W\d][\w.]*(?:\[\d+\][\w.]*|<\d+>)*"
"""The names that a typed formula may give without quotes, its keywords aside."""

_KEYWORDS = frozenset({"and", "or", "xor", "not", "true", "false"})


class Variables:
    """Anything defined over ``n`` variables, which may have names."""

    def __init__(self, n: int, names: Iterable[str] | None = None) -> None:
        self.n = validation.variable_count(n)
        self.names = validation.variable_names(names, self.n)

    def name(self, variable: int) -> str:
        """Return a variable's name, which is ``x0``, ``x1``, ... if none was given."""
        return f"x{variable}" if self.names is None else self.names[variable]


class Described(Variables, ABC):
    """An immutable function. Two are equal when their descriptions are, names aside."""

    @abstractmethod
    def description(self) -> Hashable:
        """Return plain data that, with the class and ``n``, determines the function."""

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Described) or type(other) is not type(self):
            return NotImplemented
        return self.n == other.n and self.description() == other.description()

    def __hash__(self) -> int:
        return hash((self.n, self.description()))


class BooleanFunction(Described):
    """A known Boolean function. It serves wherever a Boolean oracle does."""

    @abstractmethod
    def evaluate(self, bits: Bits) -> Booleans:
        """Do the work of `predict` on a batch that is known to be valid."""

    @property
    @abstractmethod
    def size(self) -> int:
        """How many parts it has: terms, parities, leaves or table entries."""

    @abstractmethod
    def summary(self) -> str:
        """Return its kind and size in a few words."""

    def predict(self, X: ArrayLike) -> Booleans:
        """Return its truth value on each row of an ``(m, n)`` array of zeros and ones."""
        return self.evaluate(validation.batch(X, self.n))

    def __repr__(self) -> str:
        return f"<{self.summary()} over {counted(self.n, 'variable')}>"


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

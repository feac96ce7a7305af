"""One run of a check: its range, its count of cases and the figures that it computes."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

T = TypeVar("T")
Description: TypeAlias = str | Callable[[], str]


class Counterexample(Exception):
    """A case in which the statement under check is false."""


@dataclass
class Run:
    """What a check is handed. A check states each case through `case` or `each`.

    >>> run = Run()
    >>> for x in range(run.pick(10, 1000)):
    ...     run.case(x * x >= run.vary(x, x + 1), f"x = {x}")
    >>> run.cases
    10
    """

    deep: bool = False
    control: bool = False
    cases: int = 0
    covered: int = 0
    notes: list[str] = field(default_factory=list)

    def pick(self, default: T, deep: T) -> T:
        """Choose between the default range and that of ``--deep``."""
        return deep if self.deep else default

    def vary(self, claimed: T, too_strong: T) -> T:
        """Give the claimed value, or the slightly too strong one when the control is run."""
        return too_strong if self.control else claimed

    def case(self, true: bool | np.bool_, description: Description, count: int = 1) -> None:
        """Count a case that meets the premise, and raise if the conclusion is false.

        ``count`` is the number of instances that it stands for, such as a class's functions.
        """
        if not isinstance(true, bool | np.bool_):
            raise TypeError(f"a case is decided by a bool, not by {type(true).__name__}")
        self.cases += bool(count)
        self.covered += int(count)
        if not true:
            raise Counterexample(description if isinstance(description, str) else description())

    def each(self, true: NDArray[np.bool_], description: Callable[[int], str]) -> None:
        """State one case for each entry; the description gets the first false flat index."""
        if true.dtype != np.bool_:
            raise TypeError(f"cases are decided by an array of bool, not of {true.dtype}")
        self.cases += true.size
        self.covered += true.size
        if not true.all():
            raise Counterexample(description(int(true.argmin())))

    def require(self, true: bool | np.bool_, what: str) -> None:
        """Insist on something that the check relies on, such as a witness meeting the premise.

        It is not a case, and its failure is an error in the check, never a counterexample.
        """
        if not true:
            raise AssertionError(f"the check relies on this, which is false: {what}")

    def note(self, text: str) -> None:
        """Record a computed figure, which is shown with the claim's details."""
        self.notes.append(text)

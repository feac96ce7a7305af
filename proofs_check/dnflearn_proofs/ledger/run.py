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
    """A case in which the statement under check is false.

    Examples
    --------
    >>> try:
    ...     Run().case(2 < 1, "x = 2")
    ... except Counterexample as error:
    ...     print(error)
    x = 2
    """


@dataclass
class Run:
    """What a check is handed. A check states each case through `case` or `each`.

    Parameters
    ----------
    deep
        Whether to cover the larger range.
    control
        Whether to test the too strong statement.
    cases, covered
        The cases stated so far, and the instances that they stand for.
    notes
        The figures recorded so far.

    Examples
    --------
    >>> run = Run()
    >>> for x in range(run.pick(10, 1000)):
    ...     run.case(x * x >= run.vary(x, x + 1), f"x = {x}")
    >>> run.cases
    10
    >>> run.require(run.cases > 0, "some case was met")
    >>> run.each(np.arange(5) < 5, lambda i: f"x = {i}")
    >>> run.note(f"{run.cases} cases")
    >>> run.notes
    ['15 cases']
    """

    deep: bool = False
    control: bool = False
    cases: int = 0
    covered: int = 0
    notes: list[str] = field(default_factory=list)

    def pick(self, default: T, deep: T) -> T:
        """Choose between the default range and that of ``--deep``.

        Parameters
        ----------
        default, deep
            The value for each kind of run.
        """
        return deep if self.deep else default

    def vary(self, claimed: T, too_strong: T) -> T:
        """Give the claimed value, or the slightly too strong one when the control is run.

        Parameters
        ----------
        claimed, too_strong
            The value in the claim, and in its control.
        """
        return too_strong if self.control else claimed

    def case(self, true: bool | np.bool_, description: Description, count: int = 1) -> None:
        """Count a case that meets the premise, and raise if the conclusion is false.

        Parameters
        ----------
        true
            Whether the conclusion holds.
        description
            The case in words, or a function that gives them.
        count
            The number of instances that it stands for, such as a class's functions.

        Raises
        ------
        Counterexample
            If the conclusion is false.
        """
        if not isinstance(true, bool | np.bool_):
            raise TypeError(f"a case is decided by a bool, not by {type(true).__name__}")
        self.cases += bool(count)
        self.covered += int(count)
        if not true:
            raise Counterexample(description if isinstance(description, str) else description())

    def each(self, true: NDArray[np.bool_], description: Callable[[int], str]) -> None:
        """State one case for each entry; the description gets the first false flat index.

        Parameters
        ----------
        true
            Whether the conclusion holds in each case.
        description
            A function from an index to that case in words.

        Raises
        ------
        Counterexample
            If any entry is false.
        """
        if true.dtype != np.bool_:
            raise TypeError(f"cases are decided by an array of bool, not of {true.dtype}")
        self.cases += true.size
        self.covered += true.size
        if not true.all():
            raise Counterexample(description(int(true.argmin())))

    def require(self, true: bool | np.bool_, what: str) -> None:
        """Insist on something that the check relies on, such as a witness meeting the premise.

        It is not a case, and its failure is an error in the check, never a counterexample.

        Parameters
        ----------
        true, what
            Whether it holds, and what it is in words.

        Raises
        ------
        AssertionError
            If it does not hold.
        """
        if not true:
            raise AssertionError(f"the check relies on this, which is false: {what}")

    def note(self, text: str) -> None:
        """Record a computed figure, which is shown with the claim's details.

        Parameters
        ----------
        text
            The figure, with what it means.
        """
        self.notes.append(text)

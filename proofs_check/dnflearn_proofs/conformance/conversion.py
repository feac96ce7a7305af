"""The checks of conversions between a DNF and a truth table."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, replace
from typing import TypeAlias, cast

import numpy as np

from dnflearn import convert
from dnflearn.base import validation
from dnflearn.base.errors import ParameterError
from dnflearn.base.types import Booleans, Seed
from dnflearn.functions.dnf import DNF
from dnflearn.functions.table import TruthTable
from dnflearn_proofs.conformance.arrays import shown, truths
from dnflearn_proofs.conformance.box import Meter
from dnflearn_proofs.conformance.case import (
    Case,
    Fault,
    Implementation,
    MalformedError,
    Subject,
    lopsided,
)
from dnflearn_proofs.conformance.check import Check, Suite, bind, run_checks
from dnflearn_proofs.conformance.options import FALSE_ALARM, MAX_MEMORY, MAX_SECONDS, Settings
from dnflearn_proofs.conformance.report import Report
from dnflearn_proofs.targets import random_dnf

Tabulator: TypeAlias = Callable[[list[dict[int, int]], int], object]
Coverer: TypeAlias = Callable[[Booleans, int], Iterable[Mapping[int, int]]]

_CONVENTIONS: dict[str, Callable[[Booleans], object]] = {
    "takes variable 0 as the highest bit of the index, not the lowest": lambda table: (
        convert.reverse_bits(table)
    ),
    "negates the function": lambda table: ~table,
    "negates every literal": lambda table: table[::-1],
}


def check_dnf_to_table(
    tabulate: Tabulator,
    *,
    min_n: int = 1,
    max_n: int | None = None,
    expected_failures: Collection[str] = (),
    seed: Seed = 0,
    false_alarm: float = FALSE_ALARM,
    max_queries: float | None = None,
    max_seconds: float = MAX_SECONDS,
    max_memory: int | None = MAX_MEMORY,
) -> Report:
    """Check ``tabulate(terms, n)``, which gives the ``2 ** n`` truth values of a DNF.

    ``[{0: 1, 2: 0}, {5: 1}]`` is ``x0 & ~x2 | x5``, and variable i is bit i of the index.

    Parameters
    ----------
    tabulate
        Your function.
    min_n, max_n, expected_failures, seed, false_alarm, max_queries, max_seconds, max_memory
        See `Options`.

    Returns
    -------
    Report
        It is true if the code passed, and prints each check's outcome.

    Raises
    ------
    ParameterError
        If an option is out of range. A fault in your code is reported, and not raised.

    Examples
    --------
    >>> check_dnf_to_table(lambda terms, n: TruthTable.of(DNF(n, terms)).values).passed
    True
    """
    s = Settings(
        min_n, max_n, expected_failures, seed, false_alarm, max_queries, max_seconds, max_memory
    )
    return run_checks(_checks(_TableCase, tabulate, s))


def dnf_to_table_checks(
    tabulate: Tabulator,
    *,
    min_n: int = 1,
    max_n: int | None = None,
    expected_failures: Collection[str] = (),
    seed: Seed = 0,
    false_alarm: float = FALSE_ALARM,
    max_queries: float | None = None,
    max_seconds: float = MAX_SECONDS,
    max_memory: int | None = MAX_MEMORY,
) -> list[Check]:
    """Return the checks of `check_dnf_to_table`, not yet run.

    Parameters
    ----------
    tabulate
        Your function.
    min_n, max_n, expected_failures, seed, false_alarm, max_queries, max_seconds, max_memory
        See `Options`.

    Returns
    -------
    list[Check]
        For `run_checks` or `parametrize_with_checks`.

    Raises
    ------
    ParameterError
        If an option is out of range. A fault in your code is reported, and not raised.

    Examples
    --------
    >>> dnf_to_table_checks(lambda terms, n: TruthTable.of(DNF(n, terms)).values)[0].name
    'literals'
    """
    s = Settings(
        min_n, max_n, expected_failures, seed, false_alarm, max_queries, max_seconds, max_memory
    )
    return _checks(_TableCase, tabulate, s)


def check_table_to_dnf(
    cover: Coverer,
    *,
    min_n: int = 1,
    max_n: int | None = None,
    expected_failures: Collection[str] = (),
    seed: Seed = 0,
    false_alarm: float = FALSE_ALARM,
    max_queries: float | None = None,
    max_seconds: float = MAX_SECONDS,
    max_memory: int | None = MAX_MEMORY,
) -> Report:
    """Check ``cover(table, n)``, which gives the terms of any DNF with those truth values.

    ``table`` is an array of ``2 ** n`` booleans; see `check_dnf_to_table` for the conventions.

    Parameters
    ----------
    cover
        Your function.
    min_n, max_n, expected_failures, seed, false_alarm, max_queries, max_seconds, max_memory
        See `Options`.

    Returns
    -------
    Report
        It is true if the code passed, and prints each check's outcome.

    Raises
    ------
    ParameterError
        If an option is out of range. A fault in your code is reported, and not raised.

    Examples
    --------
    >>> check_table_to_dnf(lambda table, n: TruthTable(table).to_dnf().terms, max_n=3).passed
    True
    """
    s = Settings(
        min_n, max_n, expected_failures, seed, false_alarm, max_queries, max_seconds, max_memory
    )
    return run_checks(_checks(_CoverCase, cover, s))


def table_to_dnf_checks(
    cover: Coverer,
    *,
    min_n: int = 1,
    max_n: int | None = None,
    expected_failures: Collection[str] = (),
    seed: Seed = 0,
    false_alarm: float = FALSE_ALARM,
    max_queries: float | None = None,
    max_seconds: float = MAX_SECONDS,
    max_memory: int | None = MAX_MEMORY,
) -> list[Check]:
    """Return the checks of `check_table_to_dnf`, not yet run.

    Parameters
    ----------
    cover
        Your function.
    min_n, max_n, expected_failures, seed, false_alarm, max_queries, max_seconds, max_memory
        See `Options`.

    Returns
    -------
    list[Check]
        For `run_checks` or `parametrize_with_checks`.

    Raises
    ------
    ParameterError
        If an option is out of range. A fault in your code is reported, and not raised.

    Examples
    --------
    >>> table_to_dnf_checks(lambda table, n: TruthTable(table).to_dnf().terms)[0].name
    'literals'
    """
    s = Settings(
        min_n, max_n, expected_failures, seed, false_alarm, max_queries, max_seconds, max_memory
    )
    return _checks(_CoverCase, cover, s)


def _checks(case: type[_TableCase], implementation: Implementation, s: Settings) -> list[Check]:
    validation.integer("min_n", s.min_n, 1, 16)
    literals = [DNF(n, [{i: b}]) for n in s.sizes(1, 2, 3, 5) for i in range(n) for b in (1, 0)]
    shapes: list[list[dict[int, int]]] = [[], [{}], [{0: 1}, {}], [{0: 1}, {0: 0}]]
    constants = [DNF(n, terms) for n in s.sizes(1, 3) for terms in shapes]
    formulas = [random_dnf(n, size, n) for n in s.sizes(2, 3, 4, 6, 9) for size in (1, 2, 3, 8)]
    suite: Suite = {
        "literals": ("Variable i is bit i of the index.", map(case, literals)),
        "constant": ("No terms is false, and an empty term is true.", map(case, constants)),
        "formulas": ("Terms may overlap, repeat and be of any width.", map(case, formulas)),
    }
    return bind(suite, implementation, s)


@dataclass(frozen=True)
class _TableCase(Case[Booleans]):
    formula: DNF

    @property
    def n(self) -> int:
        return self.formula.n

    def call(self, implementation: Implementation, seed: int, meter: Meter) -> Booleans:
        terms = [dict(term) for term in self.formula.terms]
        return truths(implementation(terms, self.n), 1 << self.n)

    def judge(self, answer: Booleans, seed: int) -> Fault | None:
        expected = TruthTable.of(self.formula).values
        if np.array_equal(answer, expected):
            return None
        index = int(np.argmax(answer != expected))
        problem = f"the answer for {self.formula} is {answer[index]} at index {index}"
        return Fault(problem, shown(expected), shown(answer))

    def source(self, seed: int) -> str:
        return f"tabulate({self.formula.terms}, {self.n})"

    def explain(self, answer: Booleans, subject: Subject, seed: int) -> str | None:
        probe = replace(self, formula=lopsided(subject.settings))
        seen = self.sightings(answer, probe, subject, seed)
        for text, change in _CONVENTIONS.items():
            wanted = (np.asarray(change(TruthTable.of(case.formula).values)) for case, _ in seen)
            if all(map(np.array_equal, wanted, (got for _, got in seen))):
                return f"The answers fit code that {text}."
        return None


@dataclass(frozen=True)
class _CoverCase(_TableCase):
    """The other direction. The answer is the table of the terms that came back."""

    def call(self, implementation: Implementation, seed: int, meter: Meter) -> Booleans:
        terms = implementation(TruthTable.of(self.formula).values.copy(), self.n)
        form = "a list of terms, such as [{0: 1, 2: 0}, {1: 1}]"
        if not isinstance(terms, Iterable):
            raise MalformedError("it returned no terms", form, terms)
        listed = cast("list[Mapping[int, int]]", list(terms))
        try:
            return TruthTable.of(DNF(self.n, listed)).values
        except ParameterError as error:
            raise MalformedError(str(error), form, listed) from None

    def source(self, seed: int) -> str:
        return f"cover(dl.TruthTable.of(dl.DNF({self.n}, {self.formula.terms})).values, {self.n})"

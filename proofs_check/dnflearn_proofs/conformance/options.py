"""The keyword arguments that every kind of conformance check takes."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass, fields
from typing import TypedDict

from dnflearn.base import validation
from dnflearn.base.errors import ParameterError

MANY = 60
"""Cases have at most 16 variables, or at least this many: no allocation of such a table starts."""


class Options(TypedDict, total=False):
    """The options as keyword arguments; `Settings` gives their meanings and defaults."""

    min_n: int
    max_n: int | None
    expected_failures: Collection[str]
    seed: int
    false_alarm: float
    max_queries: int | None
    max_seconds: float
    max_memory: int | None


@dataclass(frozen=True, kw_only=True)
class Settings:
    """Checked options.

    - ``min_n``, ``max_n``: the implementation sees no other numbers of variables.
    - ``expected_failures``: names of checks whose failure does not count.
    - ``seed``: the source of the seeds that the implementation is given.
    - ``false_alarm``: the most that a correct implementation risks, over all checks together.
    - ``max_queries``: the limit for one call; by default each case sets its own.
    - ``max_seconds``: the limit for one call.
    - ``max_memory``: the bytes that one call may allocate, on Linux; None for no limit.
    """

    min_n: int = 1
    max_n: int | None = None
    expected_failures: Collection[str] = ()
    seed: int = 0
    false_alarm: float = 1e-6
    max_queries: int | None = None
    max_seconds: float = 60
    max_memory: int | None = 1 << 31

    @staticmethod
    def of(options: Options) -> Settings:
        """Check keyword arguments and fill in the defaults."""
        known = [field.name for field in fields(Settings)]
        if unknown := sorted(options.keys() - known):
            raise ParameterError(f"there is no option {unknown[0]!r}; use {', '.join(known)}")
        return Settings(**options)

    def __post_init__(self) -> None:
        validation.integer("min_n", self.min_n, 1, 1000)
        validation.integer("seed", self.seed)
        validation.probability("false_alarm", self.false_alarm)
        validation.positive("max_seconds", self.max_seconds)
        for name, least in ("max_n", self.min_n), ("max_queries", 1), ("max_memory", 1 << 24):
            if getattr(self, name) is not None:
                validation.integer(name, getattr(self, name), least)
        names = self.expected_failures
        if isinstance(names, str) or not isinstance(names, Collection):
            raise ParameterError(f"expected_failures is {names!r}; give a list of checks' names")

    def nearest(self, n: int) -> int:
        """Return the allowed number of variables that is nearest to ``n``."""
        return int(max(self.min_n, min(n, self.max_n or n)))

    def sizes(self, *wanted: int, least: int = 1) -> list[int]:
        """Return the distinct allowed sizes nearest to the wanted ones, none below ``least``."""
        return sorted({n for n in map(self.nearest, wanted) if n >= least})

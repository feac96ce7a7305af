"""The keyword arguments that every kind of conformance check takes."""

from __future__ import annotations

from collections.abc import Collection
from numbers import Integral
from typing import TypedDict

from dnflearn.base import validation
from dnflearn.base.errors import ParameterError
from dnflearn.base.types import Seed

MANY = 60
"""Cases have at most 16 variables, or at least this many: no allocation of such a table starts."""

FALSE_ALARM = 1e-6  # A correct implementation may be checked at each commit and never fail.
MAX_SECONDS = 60  # Far more than a textbook algorithm takes on a required case.
MAX_MEMORY = 1 << 31  # Room for several tables of 24 variables, and none for one of 32.


class Options(TypedDict, total=False):
    """The keywords that every kind of check takes, as a type for passing them on with ``**``.

    Attributes
    ----------
    min_n, max_n
        The implementation sees no other numbers of variables.
    expected_failures
        The names of checks whose failure does not count.
    seed
        The source of the seeds that the implementation is given: an int, a NumPy generator,
        `Coins`, or None for fresh ones. The default is 0, so that a report repeats.
    false_alarm
        The most that a correct implementation risks, over all checks together.
    max_queries
        The most rows that one call gets answers for; by default each case sets its own limit.
    max_seconds
        The time limit for one call.
    max_memory
        The bytes that one call may allocate, on Linux; None for no limit.

    Examples
    --------
    >>> import dnflearn as dl
    >>> import dnflearn_proofs as kit
    >>> options: Options = {"max_n": 3, "seed": 1}
    >>> kit.check_transform(dl.fast.walsh_hadamard, **options).passed
    True
    """

    min_n: int
    max_n: int | None
    expected_failures: Collection[str]
    seed: Seed
    false_alarm: float
    max_queries: float | None
    max_seconds: float
    max_memory: int | None


class Settings:
    """The `Options` of one call, checked."""

    def __init__(
        self,
        min_n: int,
        max_n: int | None,
        expected_failures: Collection[str],
        seed: Seed,
        false_alarm: float,
        max_queries: float | None,
        max_seconds: float,
        max_memory: int | None,
    ) -> None:
        self.min_n = validation.integer("min_n", min_n, 1, 1000)
        self.max_n = None if max_n is None else validation.integer("max_n", max_n, self.min_n)
        if isinstance(expected_failures, str) or not isinstance(expected_failures, Collection):
            raise ParameterError(
                f"expected_failures is {expected_failures!r}; give a list of checks' names"
            )
        self.expected_failures = expected_failures
        rng = validation.generator(seed)
        # One integer, so that a check's seeds do not depend on which checks ran before it.
        self.seed = int(seed if isinstance(seed, Integral) else rng.integers(1 << 63))
        self.false_alarm = validation.probability("false_alarm", false_alarm)
        self.max_queries = validation.query_limit(max_queries)
        self.max_seconds = float(validation.positive("max_seconds", max_seconds))
        self.max_memory = (
            None if max_memory is None else validation.integer("max_memory", max_memory, 1 << 24)
        )

    def nearest(self, n: int) -> int:
        """Return the allowed number of variables that is nearest to ``n``."""
        return int(max(self.min_n, min(n, self.max_n or n)))

    def sizes(self, *wanted: int, least: int = 1) -> list[int]:
        """Return the distinct allowed sizes nearest to the wanted ones, none below ``least``."""
        return sorted({n for n in map(self.nearest, wanted) if n >= least})

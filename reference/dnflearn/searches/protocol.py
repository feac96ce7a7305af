"""The protocol between a search for a hypothesis and the loop that certifies it.

A search is a generator, so it can be paused before it buys queries, run beside other searches,
or dropped when the budget ends. It may use any heuristic: no guarantee rests on it. It returns
when it meets a limit of its own.
"""

from __future__ import annotations

from collections.abc import Callable, Generator
from dataclasses import dataclass
from typing import TypeAlias

from dnflearn.base.types import Booleans, Packed
from dnflearn.functions.function import BooleanFunction


@dataclass(frozen=True)
class Sample:
    """Points with the target's answers."""

    points: Packed
    labels: Booleans


@dataclass(frozen=True)
class Need:
    """The search will ask its probe for at most this many points before it next yields."""

    queries: int


@dataclass(frozen=True)
class Ask:
    """The search wants these points, in one batch with those of others. It is sent a `Sample`."""

    points: Packed


@dataclass(frozen=True)
class Candidate:
    """The search's present hypothesis, with an estimate of its error.

    One that is ``ready`` goes to the certificate; if that fails, the search is sent the uniform
    `Sample` that it drew. Any other is kept in case the budget ends. If the target is ``noisy``,
    mistakes are to be expected, and the certificate samples for longer.
    """

    hypothesis: BooleanFunction
    error: float
    ready: bool
    noisy: bool = False


@dataclass(frozen=True)
class Draft:
    """An estimate of the error, and a guess at the queries that the search still needs.

    ``build`` gives the hypothesis of the paused search, and is called only if the budget ends.
    ``floor`` is about what any search must spend to find the variables known to matter.
    """

    build: Callable[[], BooleanFunction]
    error: float
    forecast: float
    floor: int


Request: TypeAlias = Need | Ask | Candidate | Draft
Search: TypeAlias = Generator[Request, Sample | None, None]

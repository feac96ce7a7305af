"""What a search may know and do.

A search is a generator. It yields requests for answers, and proposals of hypotheses, so the engine
can pause it, run it beside others, or drop it when the budget ends. It returns when it meets a
limit of its own. It may use any heuristic, since no guarantee rests on it.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Generator, Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, ClassVar, Protocol, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

from dnflearn.base.design import Design
from dnflearn.base.types import Packed
from dnflearn.certificates.protocol import Goal, Sample
from dnflearn.functions.function import Variables
from dnflearn.inputs.distribution import Distribution
from dnflearn.searches.room import Room

READY = 0.7
"""Below this share of epsilon, an estimated error is likely to pass a certificate of fair size."""


class Ask:
    """These points, then so many draws from the distribution. The reply is a `Sample` of both.

    With ``all_outputs``, which costs no more, its labels have a column for each output.
    """

    __slots__ = "all_outputs", "draws", "points", "size"

    def __init__(
        self, points: Packed | None = None, draws: int = 0, all_outputs: bool = False
    ) -> None:
        self.points, self.draws, self.all_outputs = points, draws, all_outputs
        self.size = draws if points is None else draws + len(points)


@dataclass(frozen=True)
class AskBulk:
    """Uniform points that are made a batch at a time, when granted. The reply is their answers."""

    size: int
    batches: Iterable[Packed]


@dataclass(frozen=True)
class AskTable:
    """Every point, once that is cheaper than searching on. The reply is the truth table.

    ``again`` asks for new answers, which differ from the old if the function is flaky.
    """

    again: bool = False
    size: ClassVar[int] = 0


@dataclass
class Proposal:
    """The search's present hypothesis, with an estimate of its ``error``.

    ``build`` makes the hypothesis, and is called only if it is needed. One that is ``ready`` goes
    to the certificate, and the reply is what a failed attempt saw. Any other is kept in case the
    budget ends. If the target is ``noisy``, the certificate expects mistakes, which add about
    ``surcharge`` points to it. It is ``complete`` if all of them were found to be noise.

    The rest steers the turns. ``forecast`` is about how many more queries the search needs,
    ``floor`` is about what any search must spend, and turns are in proportion to ``priority``.
    """

    build: Callable[[], Any]
    error: float
    ready: bool = False
    noisy: bool = False
    surcharge: int = 0
    forecast: float = math.inf
    floor: int = 0
    priority: float = 1
    complete: bool = False
    curve: tuple[float, ...] = ()
    """The estimated error of its best 0, 1, 2, ... rules, if it fits them to a sample."""

    @cached_property
    def hypothesis(self) -> Any:
        """The hypothesis, built once."""
        return self.build()


Request: TypeAlias = Ask | AskBulk | AskTable | Proposal
_Result = TypeVar("_Result")
Steps: TypeAlias = Generator[Request, Any, _Result]
"""A search, or a part of one that is run by ``yield from``."""


class Budget(Protocol):
    """The queries of the whole run."""

    @property
    def spent(self) -> int:
        """How many are used."""

    @property
    def remaining(self) -> int:
        """How many are left."""

    @property
    def flaky(self) -> bool:
        """Whether the function has answered a point in two ways."""


@dataclass
class Task:
    """All that a search is given. It has no way to reach the oracle.

    Its draws come from its ``rng``. ``width`` is how many points the workers answer at once.
    """

    variables: Variables
    distribution: Distribution
    rng: np.random.Generator
    goal: Goal
    budget: Budget
    required: Callable[[], Sample] | None = None
    hints: Sample | None = None
    """The all-zero and all-one points, to be got right unless their answers are noise."""
    width: int = 1
    output: int = 0
    shared: list[Any] = field(default_factory=list)
    """What this search's copies for the different outputs leave for one another."""
    outputs: int = 1
    """The searches for all the outputs share their draws, but pay for their own questions."""
    room: Room = field(default_factory=Room)

    @property
    def examples(self) -> Sample:
        """The points that a proposal must get right, however rare. They may grow during a run.

        A ready proposal that errs on some is sent those back, in place of a failed sample.
        """
        return self.required() if self.required else Sample(self.points(0), np.zeros(0, np.bool_))

    @property
    def n(self) -> int:
        """The number of variables."""
        return self.variables.n

    def points(self, m: int) -> Packed:
        """Return random points without asking about them, to build queries from."""
        return self.distribution.draw(self.rng, m)


@dataclass(frozen=True)
class Rival:
    """The terms on which a search runs beside a preferred one.

    It gets no turn while that one expects to end within ``wait`` times what any search must pay.
    It then gets a ``trial``, as a share of what that one still needs, and few turns afterwards
    unless it leads. An ``heir`` takes over when the preferred search is overdue.
    """

    trial: float
    wait: float = 3
    heir: bool = False


@dataclass(frozen=True)
class Search:
    """A way to find hypotheses. One that ``needs_uniform`` stands aside under other inputs.

    Searches of one ``stream`` start with equal generators, as do the copies of a search for
    different outputs. They then often ask for the same points, which are paid for once.
    """

    name: str
    steps: Callable[[Task], Steps[None]]
    needs_uniform: bool = False
    stream: int = 0
    rival: Rival | None = None
    """How it shares the turns when another search is preferred."""


def ask(points: Packed) -> Steps[NDArray[Any]]:
    """Get the answers at some points."""
    sample: Sample = yield Ask(points)
    return sample.labels


def ask_design(design: Design) -> Steps[NDArray[Any]]:
    """Get the answers on a design, with a row for each shift."""
    answers: NDArray[Any] = yield AskBulk(design.size, design.batches())
    return answers.reshape(len(design.shifts), 1 << design.k)

"""What every entry point sets up: the query layer, the account of delta and the random streams."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from dnflearn.base import validation
from dnflearn.base.errors import ParameterError
from dnflearn.base.types import Number, Seed
from dnflearn.certificates.account import Account
from dnflearn.engine.loop import Loop, Route
from dnflearn.engine.turns import Output
from dnflearn.inputs.distribution import Distribution
from dnflearn.oracle.oracle import Oracle
from dnflearn.oracle.queries import Progress, Queries
from dnflearn.oracle.workers import Workers

if TYPE_CHECKING:
    from concurrent.futures import Executor


@dataclass(frozen=True)
class Run:
    """One call of an entry point. The ``seed`` is that of its searches."""

    queries: Queries[Any]
    account: Account
    seed: Sequence[int]

    def solve(self, distribution: Distribution, routes: Sequence[Route]) -> list[Output]:
        """Run the loop, and return what it found for each output."""
        loop = Loop(self.queries, distribution, routes, self.seed)
        loop.run()
        return loop.outputs


@contextmanager
def open_run(
    oracle: Oracle[Any],
    delta: Number,
    seed: Seed,
    max_queries: float | None = None,
    progress: Callable[[Progress], object] | None = None,
    executor: Executor | None = None,
    workers: int | None = None,
    journal: str | os.PathLike[str] | None = None,
) -> Iterator[Run]:
    """Check the arguments that the entry points share, and close the journal afterwards."""
    risk, limit = validation.probability("delta", delta), validation.query_limit(max_queries)
    entropy = validation.generator(seed).integers(1 << 63, size=2).tolist()
    if progress is not None and not callable(progress):
        raise ParameterError("progress must be a function of one argument, such as print")
    pool = Workers(oracle, executor, workers)
    with ExitStack() as stack:
        record = None
        if journal is not None:
            from dnflearn.oracle.journal import open_journal

            record = stack.enter_context(open_journal(journal, oracle))
        queries = Queries(oracle, limit, progress, pool, record)
        yield Run(queries, Account(risk, entropy), entropy)

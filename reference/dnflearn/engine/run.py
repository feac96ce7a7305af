"""What every entry point sets up: the query layer, the account of delta and the random streams."""

from __future__ import annotations

import math
import os
import secrets
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from numbers import Integral
from typing import TYPE_CHECKING, Any

import numpy as np

from dnflearn.base import validation
from dnflearn.base.errors import ParameterError, ShiftedAnswersError
from dnflearn.base.types import Number, Seed
from dnflearn.certificates.account import Account
from dnflearn.engine.examples import Examples
from dnflearn.engine.judge import Judge
from dnflearn.engine.loop import Loop, Route
from dnflearn.engine.turns import Output
from dnflearn.inputs.distribution import Distribution
from dnflearn.oracle.oracle import Oracle
from dnflearn.oracle.queries import Progress, Queries
from dnflearn.oracle.staleness import require_current
from dnflearn.oracle.workers import Workers

if TYPE_CHECKING:
    from concurrent.futures import Executor

    from dnflearn.oracle.journal import Journal

_SEED_BITS = 52  # Too many to guess, and few enough for any reader of JSON.
_SEARCH_SHARE = 0.9  # Of max_seconds; the rest is for bounding the best hypothesis.
_LAST_SECONDS = 1.0  # For that bound after Ctrl-C, or after a step that overran max_seconds.
_OWN_STREAMS = 1000  # Searches number their streams from 0, and the run its own from here.


@dataclass
class Run:
    """One call of an entry point.

    ``seed`` is the number that repeats its search, if there is one, and ``entropy`` what the
    searches' streams start from. Unless the user gave a limit, it ``must_certify`` or raise.
    ``interrupted`` says that Ctrl-C ended the search.
    """

    queries: Queries[Any]
    account: Account
    seed: int | None
    entropy: Sequence[int]
    journal: Journal[Any] | None = None
    search_until: float = math.inf
    must_certify: bool = True
    interrupted: bool = False

    def stream(self, number: int) -> np.random.Generator:
        """Return random numbers for a heuristic that is not a search."""
        return np.random.default_rng([*self.entropy, _OWN_STREAMS + number])

    def solve(
        self,
        distribution: Distribution,
        routes: Sequence[Route],
        examples: Examples | None = None,
        after_step: Callable[[], None] = lambda: None,
    ) -> list[Output]:
        """Run the loop, and return what it found for each output."""
        judge = Judge(self.queries, self.account, examples, self._keep_attempts)
        loop = Loop(self.queries, distribution, routes, self.entropy, judge)
        try:
            while time.monotonic() < self.search_until and loop.step():
                after_step()
            self._allow_last_attempt(self.queries.deadline)
            loop.finish()
        except KeyboardInterrupt:
            self.interrupted = True
            self._allow_last_attempt(0)
            if not self.queries.timed:  # Nothing says how slow the function is.
                self.queries.limit = 0
            try:
                loop.finish()
            except KeyboardInterrupt:  # Once more, and the hypotheses come back with no bound.
                self.queries.limit = 0
                loop.finish()
        return loop.outputs

    def _allow_last_attempt(self, deadline: float) -> None:
        late = time.monotonic() > deadline
        self.queries.deadline = time.monotonic() + _LAST_SECONDS if late else deadline

    def _keep_attempts(self) -> None:
        if self.journal and not self.queries.oracle.deterministic:
            self.journal.keep_attempts(self.entropy, [share.seed for share in self.account.shares])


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
    max_seconds: Number | None = None,
) -> Iterator[Run]:
    """Check the arguments that the entry points share, and close the journal afterwards."""
    risk, limit = validation.probability("delta", delta), validation.query_limit(max_queries)
    start, seconds = time.monotonic(), math.inf
    if max_seconds is not None:
        seconds = float(validation.positive("max_seconds", max_seconds))
    if progress is not None and not callable(progress):
        raise ParameterError("progress must be a function of one argument, such as print")
    chosen = fresh_seed() if seed is None else seed
    own, pool = _entropy(chosen), Workers(oracle, executor, workers)
    with ExitStack() as stack:
        record = None
        if journal is not None:
            from dnflearn.oracle.journal import open_journal

            record = stack.enter_context(open_journal(journal, oracle))
        queries = Queries(oracle, limit, progress, pool, record)
        queries.deadline = start + seconds
        number = int(chosen) if isinstance(chosen, Integral) else None
        run = Run(queries, Account(risk, own), number, own, record, start + _SEARCH_SHARE * seconds)
        run.must_certify = max_queries is None and max_seconds is None
        try:
            if record:
                _resume(run, record, keep_seed=seed is not None)
            yield run
        except ShiftedAnswersError:
            if record:
                record.forget_this_run()
            raise


def fresh_seed() -> int:
    """Return a seed that nobody can know beforehand."""
    return secrets.randbits(_SEED_BITS)


def _entropy(seed: Seed) -> list[int]:
    entropy: list[int] = validation.generator(seed).integers(1 << 63, size=2).tolist()
    return entropy


def _resume(run: Run, journal: Journal[Any], *, keep_seed: bool) -> None:
    """Give the searches the journal's seed, and the certificates streams that no run has had."""
    fresh = [*run.entropy, journal.runs] if journal.recorded.size else run.entropy
    require_current(journal, run.queries, np.random.default_rng([*fresh, _OWN_STREAMS]))
    if not keep_seed and journal.seed is not None:
        run.seed, run.entropy = journal.seed, _entropy(journal.seed)
    if run.queries.oracle.deterministic:  # Its old answers are as good as new, so reuse them all.
        run.account = Account(run.account.delta, run.entropy)
    else:
        run.account = Account(run.account.delta, fresh, journal.attempts(run.entropy))
    journal.begin(run.seed)

"""Sets up a probe from the options that the tuned entry points share."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, TypedDict

from dnflearn.core.oracle import Answer, Oracle
from dnflearn.tuned.probe import Probe, Progress

if TYPE_CHECKING:
    from concurrent.futures import Executor


class RunOptions(TypedDict, total=False):
    """Keywords of `learn`, `learn_outputs` and `heavy_coefficients` that change no result."""

    progress: Callable[[Progress], object] | None
    executor: Executor | None
    journal: str | os.PathLike[str] | None


@contextmanager
def open_probe(
    oracle: Oracle[Answer], max_queries: int | None, options: RunOptions
) -> Iterator[Probe[Answer]]:
    """Give a probe of the oracle, and release what it holds afterwards."""
    yield Probe(oracle, max_queries, options.get("progress"))

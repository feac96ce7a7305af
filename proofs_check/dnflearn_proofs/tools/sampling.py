"""Carrying a claim past its exhaustive range with examples that Hypothesis draws."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, TypeAlias

from dnflearn_proofs.ledger import Run

if TYPE_CHECKING:
    from hypothesis.strategies import DataObject

Example: TypeAlias = "Callable[[DataObject], None]"


def sample(run: Run, examples: int, example: Example) -> None:
    """Call ``example`` on that many sources of draws, the same ones on every run.

    It draws with ``data.draw(strategy)`` and states its cases on ``run``. A counterexample is
    shrunk, except the control's.
    """
    from hypothesis import HealthCheck, Phase, Verbosity, given, seed, settings, strategies

    @seed(0)
    @settings(
        max_examples=examples,
        database=None,
        deadline=None,
        phases=[Phase.generate] if run.control else [Phase.generate, Phase.shrink],
        report_multiple_bugs=False,
        suppress_health_check=list(HealthCheck),
        verbosity=Verbosity.quiet,
    )
    @given(strategies.data())
    def every(data: DataObject) -> None:
        example(data)

    every()

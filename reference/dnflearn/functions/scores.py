"""What a sample says of each rule or term."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

from dnflearn.base.types import Booleans
from dnflearn.functions.notebook import Table
from dnflearn.functions.storable import real


class Score(NamedTuple):
    """The share of a sample that a rule covers, and the share of those rows that are true.

    Both are estimates. The precision of a rule that covers no row is None.
    """

    coverage: float
    precision: float | None


def score(covers: Booleans, labels: Booleans) -> Score:
    """Return the score of a rule, given which rows of a labelled sample it covers."""
    hits = labels[covers]
    return Score(len(hits) / max(len(labels), 1), float(hits.mean()) if len(hits) else None)


def scored_lines(scores: Sequence[Score], texts: Sequence[str]) -> list[str]:
    """Return each rule's text after its scores."""
    return [
        f"  covers {_percent(coverage)}, precision {_percent(precision)}:  {text}"
        for (coverage, precision), text in zip(scores, texts, strict=True)
    ]


def scored_table(scores: Sequence[Score], texts: Sequence[str]) -> Table:
    """Return the same as a table."""
    figures = ([_percent(share).strip() for share in pair] for pair in scores)
    rows = [(*pair, text) for pair, text in zip(figures, texts, strict=True)]
    return Table(("covers", "precision", "rule"), rows)


def _percent(share: float | None) -> str:
    return "     ?" if share is None else f"{share:6.1%}"


def stored_scores(data: Any, count: int) -> tuple[Score, ...] | None:
    """Return the scores of ``count`` rules from JSON data, which may be None."""
    if data is None:
        return None
    return tuple(
        Score(real(coverage), None if precision is None else real(precision))
        for _, (coverage, precision) in zip(range(count), data, strict=True)
    )

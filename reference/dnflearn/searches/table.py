"""Reading the whole truth table, as one more search."""

from __future__ import annotations

import math
from dataclasses import replace
from functools import partial

import numpy as np

from dnflearn.certificates.protocol import Sample
from dnflearn.functions.table import MAX_TABLE_VARIABLES, TruthTable
from dnflearn.searches.protocol import AskTable, Proposal, Search, Steps, Task

_MOST_READINGS = 15  # Their majority undoes flips of up to about a fifth.
_ATTEMPTS = 3  # At a certificate for the majority; each has twice the patience of the one before.
_WRONG_ENTRIES = 0.01  # A flaky table is read until its majority has about this many wrong.


def _values(task: Task) -> Steps[None]:
    if task.n <= MAX_TABLE_VARIABLES:
        values = yield AskTable()
        yield Proposal(lambda: values, error=0, ready=True)


def _truth_table(task: Task) -> Steps[None]:
    """Propose the table. If the function does not repeat it, propose the majority of readings."""
    if task.n > MAX_TABLE_VARIABLES:
        return
    first = yield AskTable()
    table = partial(TruthTable, names=task.variables.names)
    changed = yield Proposal(partial(table, first), error=0, ready=True)
    trues, readings = first.astype(np.uint8), 1
    # Two readings differ with chance 2 p (1 - p), where p is the chance of a flip.
    differing = changed if isinstance(changed, float) else 0.0
    if isinstance(changed, Sample) and len(changed.labels):  # Flakiness was known beforehand.
        differing = float(np.mean(first[changed.points[:, 0]] != changed.labels))
    # A few readings of a tiny table may agree by luck, so this estimate stays as a floor.
    least = differing / 2
    proposal = Proposal(partial(table, first), differing)
    while readings < _MOST_READINGS and _wrong(len(first), differing, readings) > _WRONG_ENTRIES:
        yield proposal
        for _ in range(2):  # An odd number of readings has no ties.
            trues += yield AskTable(again=True)
            readings += 1
        pairs = float(np.mean(2.0 * trues * (readings - trues))) / (readings * (readings - 1))
        differing = max(pairs, least)
        flips = float(np.minimum(trues, readings - trues).mean()) / readings
        proposal = Proposal(partial(table, 2 * trues > readings), max(flips, least))
    yield proposal
    for _ in range(_ATTEMPTS if proposal.error < task.goal.epsilon else 0):
        yield replace(proposal, ready=True, noisy=True)


def _wrong(size: int, differing: float, readings: int) -> float:
    """Return about how many entries of a majority are wrong, by Chernoff's bound."""
    return size * math.sqrt(2 * differing) ** readings / 2


TRUTH_TABLE = Search("table", _truth_table)
"""For a Boolean target, whose hypothesis is a `TruthTable`."""

TABLE_OF_VALUES = Search("table", _values)
"""For any target, whose hypothesis is the array of its answers."""

"""Reading the whole truth table, as one more search."""

from __future__ import annotations

from dnflearn.functions.table import MAX_TABLE_VARIABLES
from dnflearn.searches.protocol import AskTable, Proposal, Search, Steps, Task


def _read(task: Task) -> Steps[None]:
    if task.n <= MAX_TABLE_VARIABLES:
        values = yield AskTable()
        yield Proposal(lambda: values, error=0, ready=True)


TABLE = Search("table", _read)

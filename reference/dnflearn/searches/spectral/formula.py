"""The term search as a way to a spectrum: it runs beside the spectral search while it promises."""

from __future__ import annotations

import math
from dataclasses import replace

from dnflearn.functions.model import Scale
from dnflearn.searches.protocol import Ask, Proposal, Search, Steps, Task
from dnflearn.searches.spectral.pilot import pilot
from dnflearn.searches.terms.evidence import MAX_EVIDENCE_BITS
from dnflearn.searches.terms.search import TERMS

_MOST_QUERIES = 1 << 17  # A formula that takes more has too many terms for an exact spectrum.
_PROMISING_ERROR = 0.1  # A search that is still above this is far from any useful formula.
_STALLED_PRIORITY = 1 / 4  # Noise stalls the term search, and should cost the run little.
_HOPELESS_PRIORITY = 1 / 128  # Over very many variables, its queries take ten times the time.
_HEAD_START_TIMES_THETA = 100  # About twice what the formula's certificate takes.
_NEAR = 3  # It runs alone while it expects to end within so many times what any search pays.
_LONGEST_HEAD_START = 2500  # Enough to learn a few dozen terms.


def formula_search(scale: Scale) -> Search:
    """Return the search for a formula whose spectrum can stand for a Boolean target's."""
    return Search(TERMS.name, lambda task: _steps(task, scale), needs_uniform=True)


def _steps(task: Task, scale: Scale) -> Steps[None]:
    if (yield from pilot(task, scale)).dense:  # The spectral search's pilot shares these points.
        return
    head_start = min(_HEAD_START_TIMES_THETA / scale.theta, _LONGEST_HEAD_START)
    terms, reply, spent, errors = TERMS.steps(task), None, 0, [(0, 1.0)]
    while spent < _MOST_QUERIES:
        try:
            request = terms.send(reply)
        except StopIteration:
            return
        if isinstance(request, Ask):
            spent += request.size
        elif isinstance(request, Proposal):
            errors.append((spent, request.error))
            unavoidable = request.floor + task.goal.least_cost
            if spent < head_start:
                priority = math.inf
            elif _promising(errors, float(task.goal.epsilon)):
                priority = math.inf if spent + request.forecast < _NEAR * unavoidable else 1
            elif task.n * min(spent + request.forecast, _MOST_QUERIES) < MAX_EVIDENCE_BITS // 2:
                priority = _STALLED_PRIORITY
            else:
                priority = _HOPELESS_PRIORITY
            request = replace(request, priority=priority)
        reply = yield request


def _promising(errors: list[tuple[int, float]], epsilon: float) -> bool:
    """Say if the error has lately come within epsilon, or is small and has lately halved."""
    spent, error = errors[-1]

    def earlier(factor: int) -> float:
        return next(then for cost, then in reversed(errors) if factor * cost <= spent)

    return error <= epsilon < earlier(8) or error <= min(_PROMISING_ERROR, earlier(4) / 2)

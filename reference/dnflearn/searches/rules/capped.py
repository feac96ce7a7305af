"""Holds a search that asks its own questions to a number of terms.

It runs as usual while its formula may still be short enough. If it is not, the rule search chooses
among its terms and reshapes them, on a sample.
"""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from dnflearn.certificates.protocol import Sample
from dnflearn.functions.dnf import DNF
from dnflearn.functions.rules import Rules
from dnflearn.searches.protocol import Ask, Proposal, Search, Steps, Task
from dnflearn.searches.rules.search import RuleSearch, joined, propose
from dnflearn.searches.rules.view import View

_QUESTIONS_PER_TERM = 1000  # Several times what a term takes, so there are terms to choose from.
_SPARE_TERMS = 4  # Even for one term, since the first few found need not be the largest.
_FEWEST_DRAWS = 400  # To estimate a rule's coverage to within about 2%.


def capped(inner: Search, fitter: RuleSearch) -> Search:
    """Return a search like ``inner``, whose proposals have at most the fitter's ``max_terms``."""

    def steps(task: Task) -> Steps[None]:
        known = yield from _Cap(task, fitter).follow(inner.steps(task))
        yield from fitter.steps(task, known)

    return replace(inner, steps=steps)


class _Cap:
    def __init__(self, task: Task, fitter: RuleSearch) -> None:
        self._task, self._features, self._most = task, fitter.features, fitter.max_terms or 0
        self._drawn = [Sample(task.points(0), np.zeros(0, np.bool_))]
        self._questions = _QUESTIONS_PER_TERM * (self._most + _SPARE_TERMS)
        self._reserve = task.budget.remaining // 2

    def follow(self, steps: Steps[None]) -> Steps[DNF | Rules | None]:
        """Pass on requests while they are within the limits, and return the last hypothesis."""
        latest, reply = None, None
        while (request := _next(steps, reply)) is not None:
            if isinstance(request, Proposal):
                latest = request
                if request.ready and request.hypothesis.size > self._most:
                    break
                reply = yield from self._offer(request)
            elif isinstance(request, Ask) and self._affordable(request):
                reply = yield from self._ask(request)
            else:
                break
        known: DNF | Rules | None = latest.hypothesis if latest else None
        steps.close()
        return known

    def _affordable(self, ask: Ask) -> bool:
        return self._questions > 0 and ask.size <= self._task.budget.remaining - self._reserve

    def _ask(self, ask: Ask) -> Steps[Sample]:
        sample: Sample = yield ask
        chosen = ask.size - ask.draws
        self._questions -= chosen
        self._drawn.append(Sample(sample.points[chosen:], sample.labels[chosen:]))
        return sample

    def _offer(self, proposal: Proposal) -> Steps[object]:
        if not proposal.ready:
            return (yield replace(proposal, build=lambda: self._scored(proposal).hypothesis))
        lacking = _FEWEST_DRAWS - sum(len(sample.labels) for sample in self._drawn)
        if lacking > 0 and self._affordable(Ask(draws=lacking)):
            yield from self._ask(Ask(draws=lacking))
        scored = self._scored(proposal)
        return (yield replace(proposal, build=scored.build, curve=scored.curve))

    def _scored(self, proposal: Proposal) -> Proposal:
        """Return the most useful of a proposal's terms, with their coverage and precision."""
        view = View(self._task, self._features, joined(self._drawn), proposal.hypothesis)
        ordered = view.hypothesis(view.rules(proposal.hypothesis))[0]
        return propose(view, view.rules(ordered)[: self._most])


def _next(steps: Steps[None], reply: object) -> object:
    try:
        return steps.send(reply)
    except StopIteration:
        return None

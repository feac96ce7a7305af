"""Turns what a run found for each output into the results that the user is given."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from typing import Any

import numpy as np

from dnflearn.certificates.protocol import Sample, Verdict
from dnflearn.engine.plan import Plan
from dnflearn.engine.results import LearnResult, OutputsResult
from dnflearn.engine.run import Run
from dnflearn.engine.turns import Output
from dnflearn.functions.diagram import Diagram
from dnflearn.functions.dnf import DNF
from dnflearn.functions.function import BooleanFunction, counted
from dnflearn.functions.rules import Rules, without_ids
from dnflearn.functions.table import TruthTable
from dnflearn.functions.threshold import ParityThreshold
from dnflearn.functions.vote import Vote
from dnflearn.inputs.distribution import Uniform
from dnflearn.inputs.features import Features
from dnflearn.inputs.space import Space
from dnflearn.searches.diagram.alignment import aligned
from dnflearn.searches.diagram.finish import diagram_formula, smallest, table_diagram
from dnflearn.searches.terms.table import table_formula, vote_formula
from dnflearn.searches.vote.formula import equal_vote, short_formula, shorter_vote

_SCORING_DRAWS = 10_000  # For a coverage to within about 1%.
_REPEATED = (
    "An error of 0 assumes that the function always repeats itself, as it did when re-asked."
)


def results_of(
    run: Run,
    plan: Plan,
    outputs: Sequence[Output],
    epsilon: Fraction,
    method: str,
    first: str,
    max_terms: int | None,
) -> OutputsResult:
    """Return every output's result. One with no verdict is put down to the ``first`` search."""
    queries, oracle = run.queries, run.queries.oracle
    facts: dict[str, Any] = {
        "seed": run.seed,
        "distribution": plan.inputs,
        "flaky": queries.flaky,
    }
    each = tuple(
        _result(run, plan, j, out, epsilon, method, first, facts) for j, out in enumerate(outputs)
    )
    each = tuple(_with_excess_noted(_without_ids(result, each), max_terms) for result in each)
    each = _with_diagrams_aligned(each)
    shared = tuple(
        note for note in each[0].notes if note in (_REPEATED, *plan.notes, *queries.notes)
    )
    return OutputsResult(each, queries.bought, oracle.output_names, notes=shared, **facts)


def constant_false(run: Run) -> BooleanFunction:
    """Return the constant false, over the run's inputs."""
    oracle = run.queries.oracle
    space = oracle.space
    return Rules(space) if isinstance(space, Features) else DNF(oracle.n, [], oracle.names)


def _result(
    run: Run,
    plan: Plan,
    number: int,
    output: Output,
    epsilon: Fraction,
    method: str,
    first: str,
    facts: dict[str, Any],
) -> LearnResult:
    """Return an output's best hypothesis, as an equal DNF where that is short and was wanted."""
    queries, oracle = run.queries, run.queries.oracle
    space, false = oracle.space, constant_false(run)
    output = replace(output, verdicts=output.verdicts_for(number, queries.twins))
    found_by, verdict = output.best() or (first, Verdict(false, False))
    hypothesis, bound = verdict.answer, verdict.bound
    if method == "vote" and isinstance(hypothesis, TruthTable):
        hypothesis = equal_vote(hypothesis) or hypothesis
    elif method == "diagram" and isinstance(hypothesis, TruthTable):
        hypothesis = table_diagram(hypothesis) or hypothesis
    elif isinstance(hypothesis, Diagram) and output.certified:
        hypothesis = (method == "auto" and diagram_formula(hypothesis)) or smallest(hypothesis)
    elif method != "sieve" and isinstance(hypothesis, TruthTable):
        hypothesis = table_formula(hypothesis) or hypothesis
    elif method == "auto" and isinstance(hypothesis, ParityThreshold) and output.certified:
        hypothesis = vote_formula(hypothesis) or hypothesis
    elif method == "auto" and isinstance(hypothesis, Vote) and output.certified:
        hypothesis = short_formula(hypothesis) or hypothesis
    elif _needs_scores(hypothesis, plan) and isinstance(verdict.evidence, Sample):
        hypothesis = hypothesis.scored(verdict.evidence.points, verdict.evidence.labels)
    if _needs_scores(hypothesis, plan) and bound == 0:  # It has no mistakes, so it labels draws.
        points = plan.distribution.draw(run.stream(4), _SCORING_DRAWS)
        hypothesis = hypothesis.scored(points, hypothesis.evaluate(space.decode(points)))
    if method == "auto" and output.certified and not isinstance(hypothesis, Rules):
        hypothesis = shorter_vote(hypothesis) or hypothesis
    notes = [_REPEATED] if bound == 0 and not oracle.deterministic else []
    notes += [*plan.notes, *queries.notes, *(oracle.classes.notes if oracle.classes else ())]
    if bound and not hypothesis.mentioned() and queries.spent:
        notes.append(_constant_note(hypothesis, space, int(queries.trues[number]), queries.spent))
    return LearnResult(
        hypothesis,
        float(bound),
        bound <= epsilon,
        queries.bought,
        float(epsilon),
        float(run.account.delta),
        found_by,
        tuple(output.history),
        error_by_terms=output.curve(hypothesis),
        notes=tuple(notes),
        **facts,
    )


def _with_diagrams_aligned(each: tuple[LearnResult, ...]) -> tuple[LearnResult, ...]:
    certified = {j: result.hypothesis for j, result in enumerate(each) if result.certified}
    new = aligned({j: h for j, h in certified.items() if isinstance(h, Diagram)})
    return tuple(replace(r, hypothesis=new.get(j, r.hypothesis)) for j, r in enumerate(each))


def _without_ids(result: LearnResult, each: tuple[LearnResult, ...]) -> LearnResult:
    if not isinstance(rules := result.hypothesis, Rules):
        return result
    return replace(result, hypothesis=without_ids(rules, (other.hypothesis for other in each)))


def _with_excess_noted(result: LearnResult, max_terms: int | None) -> LearnResult:
    if max_terms is None or result.hypothesis.size <= max_terms:
        return result
    note = f"The examples did not fit into max_terms = {max_terms}, and were added as exceptions."
    return replace(result, notes=(*result.notes, note))


def _needs_scores(hypothesis: BooleanFunction, plan: Plan) -> bool:
    """Say whether terms lack scores. On uniform bits a term's exact share is shown instead."""
    has_terms = isinstance(hypothesis, DNF | Rules) and hypothesis.scores is None
    return has_terms and not isinstance(plan.distribution, Uniform)


def _constant_note(constant: BooleanFunction, space: Space, trues: int, asked: int) -> str:
    """Say what a constant hypothesis rests on, since it may only mean that the rest is rare."""
    value = bool(constant.evaluate(space.decode(np.zeros((1, space.words), np.uint64)))[0])
    seen, other = (asked - trues, "false") if value else (trues, "true")
    count = (
        f"{counted(seen, f'{other} point was', f'{other} points were')}"
        if seen
        else f"no {other} point was"
    )
    advice = f" To learn a rare case, give a {other} point in examples, or another distribution."
    note = f"The hypothesis is the constant {str(value).lower()}: {count} seen among {asked:,}."
    return note + advice * (10 * seen < asked)  # More are not rare: the run was cut short.

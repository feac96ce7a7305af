"""Explaining one answer of a black box by a rule under which it stays the same."""

from __future__ import annotations

import os
from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction
from typing import TYPE_CHECKING, Any

from dnflearn.base import validation
from dnflearn.base.errors import LimitError, ParameterError
from dnflearn.base.types import Number, Packed, Seed
from dnflearn.certificates.error import ErrorCertificate
from dnflearn.certificates.precision import PrecisionCertificate
from dnflearn.engine import rows
from dnflearn.engine.explanation import Explanation
from dnflearn.engine.flakiness import FlakinessWatch
from dnflearn.engine.results import Interrupted, OutOfReachError
from dnflearn.engine.run import Run, open_run
from dnflearn.engine.turns import Output
from dnflearn.functions.dnf import DNF
from dnflearn.functions.rules import Rules, without_ids
from dnflearn.inputs.box import Box
from dnflearn.inputs.conditional import Coding
from dnflearn.inputs.distribution import Rows, as_distribution
from dnflearn.inputs.features import Features
from dnflearn.oracle.oracle import Oracle
from dnflearn.oracle.queries import Progress
from dnflearn.oracle.targets import BooleanTarget, as_boolean_oracle
from dnflearn.searches.boxes.explain import explanation_search

if TYPE_CHECKING:
    from concurrent.futures import Executor


def explain(
    f: BooleanTarget,
    x: object,
    epsilon: Number,
    delta: Number = 0.01,
    seed: Seed = None,
    max_queries: float | None = None,
    *,
    distribution: object = None,
    max_seconds: Number | None = None,
    progress: Callable[[Progress], object] | None = None,
    executor: Executor | None = None,
    workers: int | None = None,
    journal: str | os.PathLike[str] | None = None,
) -> Explanation:
    """Find a short rule that ``x`` meets, and under which ``f`` answers as it does at ``x``.

    Draw a point from the distribution, given that it meets the rule. Except with probability
    ``delta``, the chance of another answer there is at most the result's ``error_bound``. The
    claims ``tuned.explain.*`` check the argument. Each condition was seen to be needed, which is
    evidence and not a certificate; a shorter rule may exist. Of a table of rows, half are held
    out, and the bound is about unseen rows from the same source that meet the rule.

    Parameters
    ----------
    f : Oracle or BooleanFunction
        The target, over bits or features, with one Boolean output.
    x : dict or sequence
        One point: the value of each feature or variable, by name or in order.
    epsilon : float
        The share of the rule's points on which the answer may differ.
    delta, seed, max_queries, distribution, max_seconds, progress, executor, workers, journal
        As in `learn`.

    Returns
    -------
    Explanation
        The rule as its ``term``, the ``answer``, the bound and the cost.

    Raises
    ------
    OutOfReachError
        If no limit was given and no rule could be certified, as when the distribution hardly ever
        meets it. Its ``best`` holds the rule.
    ParameterError
        If ``x`` is not one valid point, or another argument is out of range.

    Notes
    -----
    Under a sampler, the rule is tested on those draws that meet it, and at most about 8 million
    others are thrown away at a time. If too few points meet the rule, `OutOfReachError` says so,
    and its ``best`` holds the rule.

    Examples
    --------
    >>> import dnflearn as dl
    >>> fails = dl.Oracle.boolean(lambda X: X[:, 3] & ~X[:, 40] & 1, n=60)
    >>> explain(fails, [1] * 30 + [0] * 30, epsilon=0.01, seed=1).term
    {3: 1, 40: 0}
    """
    oracle = as_boolean_oracle(f, any_space=True)
    error, point = validation.probability("epsilon", epsilon), _point(oracle, x)
    with open_run(
        oracle, delta, seed, max_queries, progress, executor, workers, journal, max_seconds
    ) as run:
        return _explain(run, point, error, distribution)


def _point(oracle: Oracle[Any], x: Any) -> Packed:
    """Return one point, which may also come as a table of one row."""
    try:
        if hasattr(x, "columns") or getattr(x, "ndim", 1) == 2:
            points = oracle.space.encode(x)
        else:
            points = oracle.space.encode([x])
    except ParameterError as error:
        raise ParameterError(f"x must be one point: {error}") from None
    if len(points) != 1:
        raise ParameterError(f"x has {len(points):,} rows; explain one at a time")
    return points


def _explain(run: Run, x: Packed, epsilon: Fraction, inputs: object) -> Explanation:
    queries, oracle = run.queries, run.queries.oracle
    distribution = as_distribution(inputs, oracle.space, oracle.distribution)
    held, named, notes = None, distribution.name, rows.caveats(oracle, distribution)
    notes += oracle.classes.notes if oracle.classes else ()
    if isinstance(distribution, Rows):
        distribution, held = rows.halves(run, distribution)
        named = rows.UNSEEN
    error = ErrorCertificate(queries, distribution, run.account, epsilon)
    if not queries.remaining or (run.must_certify and error.least_cost > queries.limit):
        raise LimitError(
            f"a certificate for epsilon = {float(epsilon):g} takes {error.least_cost:,} queries, "
            f"and the limit is {queries.limit:,}; raise epsilon or max_queries"
        )
    answer, coding = bool(queries.ask(x, current=True)[0, 0]), Coding(oracle.space, oracle.n)
    certificate = PrecisionCertificate(error, coding, _function(oracle, [{}] * answer), held)
    watch = FlakinessWatch(queries, distribution, float(epsilon), run.stream(2))
    route = explanation_search(coding, x, answer), certificate
    (output,) = run.solve(distribution, [route], after_step=watch.look)
    box, bound = _best(output)
    rule = _function(oracle, [box])
    result = Explanation(
        without_ids(rule) if isinstance(rule, Rules) else rule,
        answer,
        float(bound),
        bound <= epsilon,
        certificate.given(box).coverage(run.stream(0)),
        queries.bought,
        float(epsilon),
        float(run.account.delta),
        seed=run.seed,
        distribution=named,
        flaky=queries.flaky,
        notes=notes if bound < 1 else (),
    )
    obstacle = certificate.obstacle and f"The rule is too rare to test: {certificate.obstacle}."
    if obstacle and not result.certified:
        result = replace(result, notes=(obstacle, *result.notes))
    if run.interrupted:
        raise Interrupted(result)
    if run.must_certify and not result.certified:
        raise OutOfReachError(_shortfall(result, obstacle), result)
    return result


def _best(output: Output) -> tuple[Box, Fraction]:
    """Return the box with the lowest bound, or the latest if none could be tested."""
    if (best := output.best()) and best[1].bound < 1:
        return best[1].answer, best[1].bound
    proposal = output.runners[0].proposal
    return proposal.hypothesis if proposal else {}, Fraction(1)


def _function(oracle: Oracle[Any], boxes: list[Box]) -> DNF | Rules:
    if isinstance(oracle.space, Features):
        return Rules.from_boxes(oracle.space, boxes)
    return DNF(oracle.n, ({j: min(side) for j, side in b.items()} for b in boxes), oracle.names)


def _shortfall(result: Explanation, obstacle: str) -> str:
    cause = obstacle or (
        f"The best has an error of at most {result.error_bound:g}"
        f"{', and the function is flaky' * result.flaky}."
    )
    return (
        f"no rule was certified for epsilon = {result.epsilon:g}. {cause} Raise epsilon, give "
        "another distribution, or set max_queries to accept the rule (it is also in this error's "
        "`best`)"
    )

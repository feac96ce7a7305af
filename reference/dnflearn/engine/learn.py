"""Learning a Boolean black box to a certified error."""

from __future__ import annotations

from typing import Unpack

import numpy as np

from dnflearn.base import validation
from dnflearn.base.types import Number, Seed
from dnflearn.engine.access import RunOptions, open_probe
from dnflearn.engine.driver import Learner, Method, checked_method
from dnflearn.engine.results import LearnResult, OutOfReachError, OutputsResult
from dnflearn.oracle.oracle import MultiOracle, Oracle
from dnflearn.oracle.targets import BooleanTarget, as_boolean_oracle


def learn(
    f: BooleanTarget,
    epsilon: Number,
    delta: Number = 0.01,
    method: Method = "auto",
    seed: Seed = 0,
    max_queries: int | None = None,
    **options: Unpack[RunOptions],
) -> LearnResult:
    """Find a hypothesis that differs from ``f`` on at most ``epsilon`` of all inputs.

    Except with probability ``delta``, the error is at most the result's ``error_bound``, whatever
    ``f`` is; the result is ``certified`` when that bound is at most ``epsilon``. The claims
    ``tuned.error_certificate.*`` check the argument.

    ``method`` is "terms" for a DNF, "sieve" for a vote of parities, or "auto" for a DNF unless the
    Sieve gets there in far fewer queries. The truth table is read when that is cheaper.

    ``max_queries`` is never passed, and the best result within it comes back, certified or not.
    Without it, a target out of reach raises `OutOfReachError`, which carries the best result.

    >>> f = Oracle.boolean(lambda X: X[:, 3] & X[:, 70] | X[:, 5], n=100)
    >>> result = learn(f, epsilon=0.01)
    >>> print(result.hypothesis, result.certified)
    x5 | x3 & x70 True
    """
    oracle = as_boolean_oracle(f)
    return learn_each(oracle, epsilon, delta, method, seed, max_queries, options)[0]


def learn_each(
    oracle: Oracle[np.bool_],
    epsilon: Number,
    delta: Number,
    method: Method,
    seed: Seed,
    max_queries: int | None,
    options: RunOptions,
) -> OutputsResult:
    """Check the arguments of `learn` or `learn_outputs`, and return a result for each output."""
    error, risk = validation.probability("epsilon", epsilon), validation.probability("delta", delta)
    method, rng = checked_method(method), validation.generator(seed)
    with open_probe(oracle, max_queries, options) as probe:
        learner = Learner(probe, error, risk, method, rng)
        in_reach = learner.certificate_cost <= probe.limit or probe.table_cost() is not None
        if in_reach or max_queries is not None:
            learner.complete()
        names = oracle.output_names if isinstance(oracle, MultiOracle) else None
        results = OutputsResult(learner.results(), probe.queries, names)
    if learner.certified or max_queries is not None:
        return results
    cause = (
        _shortfall(results, method)
        if in_reach
        else f"a certificate for epsilon = {epsilon} takes more than the default limit of "
        f"{probe.limit:,} queries; raise epsilon or max_queries"
    )
    raise OutOfReachError(cause, results if oracle.row_shape else results[0])


def _shortfall(results: OutputsResult, method: Method) -> str:
    output, worst = max(enumerate(results), key=lambda pair: pair[1].error_bound)
    subject = "the target" if len(results) == 1 else f"output {output}"
    other = "" if method == "auto" else "try method='auto', "
    return (
        f"{subject} is out of reach: the search met its default limit after {worst.queries:,} "
        f"queries, with an error of at most {worst.error_bound:g} where {worst.epsilon:g} was "
        f"asked for; {other}raise epsilon, or set max_queries to accept the best result "
        "(it is also in this error's `best`)"
    )

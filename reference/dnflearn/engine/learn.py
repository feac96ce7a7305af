"""Learning a Boolean black box, of one output or many, to a certified error."""

from __future__ import annotations

import os
from collections.abc import Callable
from fractions import Fraction
from typing import TYPE_CHECKING, Literal, TypeAlias

from dnflearn.base import validation
from dnflearn.base.errors import ParameterError
from dnflearn.base.types import Number, Packed, Seed
from dnflearn.certificates.protocol import Verdict
from dnflearn.engine import rows
from dnflearn.engine.examples import Examples
from dnflearn.engine.flakiness import FlakinessWatch
from dnflearn.engine.plan import Plan, make_plan
from dnflearn.engine.reporting import constant_false, results_of
from dnflearn.engine.results import Interrupted, LearnResult, OutOfReachError, OutputsResult
from dnflearn.engine.run import Run, open_run
from dnflearn.engine.turns import Output
from dnflearn.inputs.distribution import Distribution, Rows, as_distribution
from dnflearn.inputs.features import Features
from dnflearn.oracle.dataset import Dataset
from dnflearn.oracle.queries import Progress
from dnflearn.oracle.targets import (
    BooleanTarget,
    MultiTarget,
    as_boolean_oracle,
    as_multi_oracle,
    require_target,
)
from dnflearn.searches.diagram.search import DIAGRAM
from dnflearn.searches.protocol import Search
from dnflearn.searches.sieve.search import SIEVE
from dnflearn.searches.terms.search import TERMS, TERMS_OR_CLAUSES
from dnflearn.searches.vote.search import VOTE, VOTE_IF_LIKELY

if TYPE_CHECKING:
    from concurrent.futures import Executor

Method: TypeAlias = Literal["auto", "terms", "sieve", "vote", "diagram"]
METHODS: dict[str, list[Search]] = {
    "auto": [TERMS_OR_CLAUSES, SIEVE, VOTE_IF_LIKELY, DIAGRAM],
    "terms": [TERMS],
    "sieve": [SIEVE],
    "vote": [VOTE],
    "diagram": [DIAGRAM],
}


def learn(
    f: BooleanTarget | Dataset,
    epsilon: Number,
    delta: Number = 0.01,
    method: Method = "auto",
    seed: Seed = None,
    max_queries: float | None = None,
    *,
    distribution: object = None,
    examples: object = None,
    max_terms: int | None = None,
    max_seconds: Number | None = None,
    progress: Callable[[Progress], object] | None = None,
    executor: Executor | None = None,
    workers: int | None = None,
    journal: str | os.PathLike[str] | None = None,
) -> LearnResult:
    """Find a hypothesis that differs from ``f`` on at most ``epsilon`` of the inputs.

    Except with probability ``delta``, the error is at most the result's ``error_bound``, whatever
    ``f`` is; the result is ``certified`` when that bound is at most ``epsilon``. The claims
    ``tuned.error_certificate.*`` check the argument.

    Parameters
    ----------
    f : Oracle, BooleanFunction or Dataset
        The target, with one Boolean output. One with don't-cares is judged where it has a value.
    epsilon : float
        The share of the inputs on which the result may be wrong.
    delta : float, default 0.01
        The chance that the reported bound is false.
    method : str, default "auto"
        "terms" gives a DNF, "sieve" a vote of parities, "vote" a `Vote` of single variables, and
        "diagram" a `Diagram`, which suits logic that compares, adds or selects.
        "auto" gives a DNF unless another search gets there in far fewer queries, or a vote is far
        shorter. The truth table is read when that is cheaper.
        Over `Features` the result is always `Rules`.
    seed : int or numpy.random.Generator, optional
        Fixes the run. By default it is fresh, and the result records it.
    max_queries : int, optional
        The most rows to give the function. The best result within them comes back.
    distribution : float, array, table or callable, optional
        The inputs that matter: the chance that a bit is 1 (one number, or one for each variable),
        a table of rows, or a sampler ``draw(rng, m)`` of m independent rows. By default, uniform,
        or the rows of a model or a `Dataset`. Some rows of a table are held out, and the bound is
        then about unseen rows from the same source.
    examples : list of points, optional
        Points that the result must get right, however rare they are.
    max_terms : int, optional
        The most terms or rules. The best of that number come back, certified or not, each with
        its coverage and precision. Any ``examples`` that they miss are then added as exceptions.
    max_seconds : float, optional
        The time after which the best result comes back. A call under way is not cut short.
    progress : callable, optional
        Is given a `Progress` after each batch.
    executor : concurrent.futures.Executor, optional
        Workers that answer the batches.
    workers : int, optional
        How many workers the executor has. By default, a standard pool's size, or else 8.
    journal : path, optional
        A file that records the run, and from which an interrupted one resumes.

    Returns
    -------
    LearnResult
        The hypothesis, the bound on its error, and what it cost.

    Raises
    ------
    OutOfReachError
        If no limit was given and no certificate is in reach. Its ``best`` is the best result.
    Interrupted
        On Ctrl-C. It is a `KeyboardInterrupt` whose ``best`` is the best result.
    OracleError
        If the function's answers are not Boolean, or of the wrong shape.
    ParameterError
        If an argument is of the wrong kind or out of range.

    Notes
    -----
    - Up to a third of ``max_queries`` is held back, to bound the best hypothesis.
    - The truth table is read when it costs less than the next step and a certificate, or when the
      search would pass half of it or ``2 ** 23`` queries. A formula of up to 12 variables is always
      read, and a deterministic oracle takes at most ``2 ** n`` queries.
    - Over uniform bits the all-zero and all-one points are always asked. A constant is returned
      only after 96 sparse and dense points agree with it too.
    - An example that a search cannot learn becomes a listed exception, in a `Patched`.
    - A small table of a flaky function is read up to 15 times, and the majority is taken. Once its
      flips are seen to pass ``epsilon``, the default limit drops to ``2 ** 15`` queries.

    Examples
    --------
    >>> import dnflearn as dl
    >>> f = dl.Oracle.boolean(lambda X: X[:, 3] & X[:, 70] | X[:, 5], n=100)
    >>> result = learn(f, epsilon=0.01)
    >>> print(result.hypothesis, result.certified)
    x5 | x3 & x70 True
    """
    error = _checked(f, epsilon, method)
    oracle = as_boolean_oracle(rows.as_target(f, error, delta), any_space=True)
    with open_run(
        oracle, delta, seed, max_queries, progress, executor, workers, journal, max_seconds
    ) as run:
        return _learn_each(run, error, method, distribution, examples, max_terms)[0]


def learn_outputs(
    f: MultiTarget | Dataset,
    epsilon: Number,
    delta: Number = 0.01,
    method: Method = "auto",
    seed: Seed = None,
    max_queries: float | None = None,
    *,
    distribution: object = None,
    examples: object = None,
    max_terms: int | None = None,
    max_seconds: Number | None = None,
    progress: Callable[[Progress], object] | None = None,
    executor: Executor | None = None,
    workers: int | None = None,
    journal: str | os.PathLike[str] | None = None,
) -> OutputsResult:
    """Do what `learn` does for every output of ``f``, asking each point once for all of them.

    Each output errs on at most ``epsilon`` of the inputs. ``delta`` and ``max_queries`` cover all
    the outputs together.

    Parameters
    ----------
    f
        An oracle from `Oracle.multi`, a `Circuit` or netlist, or a `Dataset`.
    epsilon
        The share of the inputs on which each output may be wrong.
    delta, method, seed, max_queries, distribution, examples, max_terms, max_seconds
        As in `learn`.
    progress, executor, workers, journal
        As in `learn`.

    Returns
    -------
    OutputsResult
        A sequence with a `LearnResult` for each output.

    Raises
    ------
    OutOfReachError
        If no limit was given and some output could not be certified. Its ``best`` holds the result.
    ParameterError
        If an argument is of the wrong kind or out of range.

    Notes
    -----
    Outputs that have agreed at every point so far share one search and one part of ``delta``,
    unless the inputs are few enough for a truth table. Over bits, so do outputs that have always
    disagreed, and one gets the negation of the other's hypothesis. With "terms" or ``max_terms``,
    each of those is learned as its own DNF.

    Examples
    --------
    >>> from dnflearn import Oracle
    >>> f = Oracle.multi(lambda X: X[:, :2] & X[:, 2:4], n=40, outputs=2)
    >>> [str(result.hypothesis) for result in learn_outputs(f, epsilon=0.01)]
    ['x0 & x2', 'x1 & x3']
    """
    error = _checked(f, epsilon, method)
    oracle = as_multi_oracle(rows.as_target(f, error, delta))
    with open_run(
        oracle, delta, seed, max_queries, progress, executor, workers, journal, max_seconds
    ) as run:
        return _learn_each(run, error, method, distribution, examples, max_terms)


def _checked(f: object, epsilon: Number, method: Method) -> Fraction:
    require_target(f)  # First, since after `learn(X, y)` a complaint about epsilon would mislead.
    if not isinstance(method, str) or method not in METHODS:
        *others, last = map(repr, METHODS)
        raise ParameterError(f"method is {method!r}; give {', '.join(others)} or {last}")
    return validation.probability("epsilon", epsilon)


def _searches(run: Run, method: str) -> list[Search]:
    space = run.queries.oracle.space
    if not isinstance(space, Features):
        return METHODS[method]
    if method not in ("auto", "terms"):
        raise ParameterError(f"method {method!r} needs bits; over features, leave it as 'auto'")
    from dnflearn.searches.boxes.search import box_search  # Runs over bits never load it.

    return [box_search(space)]


def _learn_each(
    run: Run,
    epsilon: Fraction,
    method: str,
    inputs: object,
    examples: object,
    max_terms: int | None,
) -> OutputsResult:
    queries, oracle = run.queries, run.queries.oracle
    if max_terms is not None:
        max_terms, run.must_certify = validation.integer("max_terms", max_terms, 1), False
    if rows.is_labelled(oracle.distribution) and not (inputs is None and examples is None):
        raise ParameterError("a Dataset has no answers for another distribution or for examples")
    distribution = as_distribution(inputs, oracle.space, oracle.distribution)
    searches = _searches(run, "terms" if max_terms and method == "auto" else method)  # No clauses.
    plan = make_plan(run, distribution, epsilon, searches, max_terms)
    # The negation of a DNF is no DNF, nor that of rules a list of rules.
    queries.twins.opposites = (
        method != "terms"
        and max_terms is None
        and not isinstance(oracle.space, Features)
        and not isinstance(distribution, Rows)
    )
    outputs = plan.settled or _solve(run, plan, _example_points(run, examples, distribution))
    first = _searches(run, method)[0].name
    results = results_of(run, plan, outputs, epsilon, method, first, max_terms)
    best = results if oracle.row_shape else results[0]
    if run.interrupted:
        raise Interrupted(best)
    if run.must_certify and not results.certified:
        if isinstance(distribution, Rows) and not queries.flaky:
            raise OutOfReachError(plan.obstacle or rows.shortfall(distribution, results), best)
        raise OutOfReachError(plan.obstacle or _shortfall(results, method), best)
    return results


def _solve(run: Run, plan: Plan, examples: Packed) -> list[Output]:
    """Run the loop, unless that would spend queries and is sure to end in an error."""
    queries, epsilon = run.queries, float(plan.routes[0][1].epsilon)
    if rows.is_labelled(plan.distribution):
        return run.solve(plan.distribution, plan.routes)
    if run.must_certify and plan.obstacle:
        return [Output([]) for _ in range(queries.oracle.outputs)]
    required = Examples(queries, plan.distribution, examples, run.stream(1))
    watch = FlakinessWatch(queries, plan.distribution, epsilon, run.stream(2))
    outputs = run.solve(plan.distribution, plan.routes, required, watch.look)
    for output in outputs if len(examples) else ():
        if not output.verdicts:  # No search got as far as a proposal, but the examples are known.
            runner, false = output.runners[0], constant_false(run)
            wrong = required.mistakes(runner.output, false, last=True)
            answer = required.patched(false, wrong) if len(wrong.points) else false
            output.verdicts.append((runner.name, Verdict(answer, certified=False)))
    return outputs


def _example_points(run: Run, examples: object, distribution: Distribution) -> Packed:
    if examples is None or (isinstance(examples, list | tuple) and not examples):
        return distribution.draw(run.stream(0), 0)
    try:
        points = run.queries.oracle.space.encode(examples)
    except ParameterError as error:
        raise ParameterError(f"examples must be a list of points, such as [x]: {error}") from None
    if len(points) > run.queries.limit - run.queries.bought:
        raise ParameterError(f"{len(points):,} examples take more queries than max_queries allows")
    return points


def _shortfall(results: OutputsResult, method: str) -> str:
    output, worst = max(enumerate(results), key=lambda pair: pair[1].error_bound)
    subject = "the target" if len(results) == 1 else f"output {output}"
    cause = (
        "the function is flaky, and the search ended"
        if results.flaky
        else "the search met its default limit"
    )
    other = "" if method == "auto" or results.flaky else "try method='auto', "
    return (
        f"{subject} is out of reach: {cause} after {worst.queries:,} "
        f"queries, with an error of at most {worst.error_bound:g} where {worst.epsilon:g} was "
        f"asked for; {other}raise epsilon, or set max_queries to accept the best result "
        "(it is also in this error's `best`)"
    )

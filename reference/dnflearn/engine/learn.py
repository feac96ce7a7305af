"""Learning a Boolean black box, of one output or many, to a certified error."""

from __future__ import annotations

import os
from collections.abc import Callable
from fractions import Fraction
from typing import TYPE_CHECKING, Literal, TypeAlias

from dnflearn.base import validation
from dnflearn.base.errors import ParameterError
from dnflearn.base.types import Number, Seed
from dnflearn.certificates.error import ErrorCertificate
from dnflearn.certificates.protocol import Verdict
from dnflearn.certificates.table import TableCertificate
from dnflearn.engine.loop import Route
from dnflearn.engine.results import LearnResult, OutOfReachError, OutputsResult
from dnflearn.engine.run import Run, open_run
from dnflearn.engine.turns import Output
from dnflearn.functions.dnf import DNF
from dnflearn.functions.table import TruthTable
from dnflearn.inputs.distribution import Uniform
from dnflearn.oracle.queries import Progress
from dnflearn.oracle.targets import BooleanTarget, MultiTarget, as_boolean_oracle, as_multi_oracle
from dnflearn.searches.protocol import Search
from dnflearn.searches.sieve.search import SIEVE
from dnflearn.searches.table import TABLE
from dnflearn.searches.terms.search import TERMS
from dnflearn.searches.terms.table import table_formula, vote_formula

if TYPE_CHECKING:
    from concurrent.futures import Executor

Method: TypeAlias = Literal["auto", "terms", "sieve"]
METHODS: dict[str, list[Search]] = {"auto": [TERMS, SIEVE], "terms": [TERMS], "sieve": [SIEVE]}


def learn(
    f: BooleanTarget,
    epsilon: Number,
    delta: Number = 0.01,
    method: Method = "auto",
    seed: Seed = 0,
    max_queries: float | None = None,
    *,
    progress: Callable[[Progress], object] | None = None,
    executor: Executor | None = None,
    workers: int | None = None,
    journal: str | os.PathLike[str] | None = None,
) -> LearnResult:
    """Find a hypothesis that differs from ``f`` on at most ``epsilon`` of all inputs.

    Except with probability ``delta``, the error is at most the result's ``error_bound``, whatever
    ``f`` is; the result is ``certified`` when that bound is at most ``epsilon``. The claims
    ``tuned.error_certificate.*`` check the argument.

    ``method`` is "terms" for a DNF, "sieve" for a vote of parities, or "auto" for a DNF unless the
    Sieve gets there in far fewer queries. The truth table is read when that is cheaper.

    ``max_queries`` is never passed, and the best result within it comes back, certified or not.
    Without it, a target out of reach raises `OutOfReachError`, which carries the best result.

    >>> import dnflearn as dl
    >>> f = dl.Oracle.boolean(lambda X: X[:, 3] & X[:, 70] | X[:, 5], n=100)
    >>> result = learn(f, epsilon=0.01)
    >>> print(result.hypothesis, result.certified)
    x5 | x3 & x70 True
    """
    oracle, error = as_boolean_oracle(f), _checked(epsilon, method)
    with open_run(oracle, delta, seed, max_queries, progress, executor, workers, journal) as run:
        return _learn_each(run, error, method, must_certify=max_queries is None)[0]


def learn_outputs(
    f: MultiTarget,
    epsilon: Number,
    delta: Number = 0.01,
    method: Method = "auto",
    seed: Seed = 0,
    max_queries: float | None = None,
    *,
    progress: Callable[[Progress], object] | None = None,
    executor: Executor | None = None,
    workers: int | None = None,
    journal: str | os.PathLike[str] | None = None,
) -> OutputsResult:
    """Do what `learn` does for every output of ``f``, asking each point once for all of them.

    Each output errs on at most ``epsilon`` of the inputs. ``delta`` and ``max_queries`` cover all
    the outputs together.

    >>> from dnflearn import Oracle
    >>> f = Oracle.multi(lambda X: X[:, :2] & X[:, 2:4], n=40, outputs=2)
    >>> [str(result.hypothesis) for result in learn_outputs(f, epsilon=0.01)]
    ['x0 & x2', 'x1 & x3']
    """
    oracle, error = as_multi_oracle(f), _checked(epsilon, method)
    with open_run(oracle, delta, seed, max_queries, progress, executor, workers, journal) as run:
        return _learn_each(run, error, method, must_certify=max_queries is None)


def _checked(epsilon: Number, method: Method) -> Fraction:
    if not isinstance(method, str) or method not in METHODS:
        *others, last = map(repr, METHODS)
        raise ParameterError(f"method is {method!r}; give {', '.join(others)} or {last}")
    return validation.probability("epsilon", epsilon)


def _learn_each(run: Run, epsilon: Fraction, method: str, *, must_certify: bool) -> OutputsResult:
    queries, oracle = run.queries, run.queries.oracle
    uniform = Uniform(oracle.n)
    certificate = ErrorCertificate(queries, uniform, run.account, epsilon)
    routes: list[Route] = [(search, certificate) for search in METHODS[method]]
    if must_certify and certificate.least_cost > queries.limit and queries.table_cost() is None:
        outputs = [Output([]) for _ in range(oracle.outputs)]
        cause = (
            f"a certificate for epsilon = {float(epsilon):g} takes more than the default limit of "
            f"{queries.limit:,} queries; raise epsilon or max_queries"
        )
    else:
        outputs, cause = run.solve(uniform, [*routes, (TABLE, TableCertificate())]), ""
    each = tuple(_result(run, output, epsilon, method) for output in outputs)
    results = OutputsResult(each, queries.bought, oracle.output_names)
    if results.certified or not must_certify:
        return results
    best = results if oracle.row_shape else results[0]
    raise OutOfReachError(cause or _shortfall(results, method), best)


def _result(run: Run, output: Output, epsilon: Fraction, method: str) -> LearnResult:
    """Return an output's best hypothesis, as an equal DNF where that is short and was wanted."""
    oracle = run.queries.oracle
    nothing = Verdict(DNF(oracle.n, [], oracle.names), certified=False)
    found_by, verdict = output.best() or (METHODS[method][0].name, nothing)
    hypothesis, bound = verdict.answer, verdict.bound
    if found_by == TABLE.name:
        table = TruthTable(hypothesis, oracle.names)
        hypothesis = (method != "sieve" and table_formula(table)) or table
    elif found_by == SIEVE.name and method == "auto" and output.certified:
        hypothesis = vote_formula(hypothesis) or hypothesis
    return LearnResult(
        hypothesis,
        float(bound),
        bound <= epsilon,
        run.queries.bought,
        float(epsilon),
        float(run.account.delta),
        found_by,
        tuple(output.history),
    )


def _shortfall(results: OutputsResult, method: str) -> str:
    output, worst = max(enumerate(results), key=lambda pair: pair[1].error_bound)
    subject = "the target" if len(results) == 1 else f"output {output}"
    other = "" if method == "auto" else "try method='auto', "
    return (
        f"{subject} is out of reach: the search met its default limit after {worst.queries:,} "
        f"queries, with an error of at most {worst.error_bound:g} where {worst.epsilon:g} was "
        f"asked for; {other}raise epsilon, or set max_queries to accept the best result "
        "(it is also in this error's `best`)"
    )

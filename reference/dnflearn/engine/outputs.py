"""Learning every output of a black box that answers with a row."""

from __future__ import annotations

from typing import Unpack

from dnflearn.base.types import Number, Seed
from dnflearn.engine.access import RunOptions
from dnflearn.engine.driver import Method
from dnflearn.engine.learn import learn_each
from dnflearn.engine.results import OutputsResult
from dnflearn.oracle.targets import MultiTarget, as_multi_oracle


def learn_outputs(
    f: MultiTarget,
    epsilon: Number,
    delta: Number = 0.01,
    method: Method = "auto",
    seed: Seed = 0,
    max_queries: int | None = None,
    **options: Unpack[RunOptions],
) -> OutputsResult:
    """Do what `learn` does for every output of ``f``, asking each point once for all of them.

    Each output errs on at most ``epsilon`` of the inputs. ``delta`` and ``max_queries`` cover all
    the outputs together.

    >>> from dnflearn import Oracle
    >>> f = Oracle.multi(lambda X: X[:, :2] & X[:, 2:4], n=40, outputs=2)
    >>> [str(result.hypothesis) for result in learn_outputs(f, epsilon=0.01)]
    ['x0 & x2', 'x1 & x3']
    """
    return learn_each(as_multi_oracle(f), epsilon, delta, method, seed, max_queries, options)

"""Every public function takes the same values for ``seed`` and for ``max_queries``."""

import inspect
from contextlib import suppress
from functools import partial

import numpy as np
import pytest

import dnflearn as dl
import dnflearn_proofs as kit
import specimens
from dnflearn import figures, learners

MODULES = dl, dl.exact, dl.fast, dl.convert, figures, learners, kit
ARGUMENTS = {
    "theta": 1,
    "epsilon": 0.4,
    "delta": 0.4,
    "accuracy": 0.5,
    "candidates": [(0,)],
    "frequencies": [(0,)],
    "s": 1,
    "t": 1,
    "m": 1,
    "width": 1,
    "weak": learners.ExactSearch(),
    "learner": dl.learn,
    "find": specimens.table_reader,
    "learn": specimens.junta_learner,
    "transform": specimens.wht,
    "tabulate": specimens.tabulate,
    "values": lambda fn, n: dl.exact.shapley_values([fn.at(x) for x in range(2**n)]),
    "cover": specimens.cover,
    "max_n": 1,
}
"""A cheap value for each other parameter. A new function may need a new entry."""


def taking(keyword, modules=MODULES):
    """Find the public functions with a keyword; one weak parity algorithm stands for all."""
    items = [getattr(module, name) for module in modules for name in module.__all__]
    functions = [*filter(inspect.isfunction, items), learners.Figure1Parity().__call__]
    found = [f for f in functions if keyword in inspect.signature(f).parameters]
    return pytest.mark.parametrize("function", found, ids=lambda f: f.__qualname__)


def call(function, rows, **keywords):
    """Run a function on the literal x0, and append to ``rows`` each batch that it is asked."""

    def literal(X):
        rows.append(X.copy())
        return X[:, :1] == 1 if function is dl.learn_outputs else X[:, 0] == 1

    oracle = (
        partial(dl.Oracle.multi, outputs=1) if function is dl.learn_outputs else dl.Oracle.boolean
    )
    f = oracle(literal, 2 if function is figures.figure4 else 12)
    known = ARGUMENTS | {"f": f, "target": f, "x": [1] * f.n}
    given = {name: known[name] for name in inspect.signature(function).parameters if name in known}
    if "max_n" in given:  # The kit brings its own targets: record what it hands out.
        name, implementation = next(iter(given.items()))
        given[name] = lambda *a: (rows.append(repr(a[1:] or a)), implementation(*a))[1]
    result = function(**given, **keywords)
    return kit.run_checks(result) if "max_n" in given and isinstance(result, list) else result


def asked(function, seed):
    rows = []
    call(function, rows, seed=seed)
    return [np.asarray(batch).tobytes() for batch in rows]


@taking("seed")
def test_every_kind_of_seed_is_taken_and_fixes_the_run(function):
    assert asked(function, 7) == asked(function, np.int64(7))
    assert asked(function, np.random.default_rng(7)) == asked(function, dl.Coins(7))
    assert asked(function, None)


@taking("seed")
@pytest.mark.parametrize("seed", [-1, 1.0, True, "7", [7]])
def test_any_other_seed_is_refused_before_any_query(function, seed):
    rows = []
    with pytest.raises(dl.ParameterError, match=r"^seed "):
        call(function, rows, seed=seed)
    assert not rows


@taking("seed", modules=(figures, learners))
def test_the_papers_algorithms_default_to_a_fresh_seed(function):
    assert inspect.signature(function).parameters["seed"].default is None


@taking("max_queries")
@pytest.mark.parametrize("limit", [0, np.int32(20), 1e3])
def test_the_function_is_never_given_more_rows_than_max_queries(function, limit):
    rows = []
    if function.__module__.startswith("dnflearn_proofs"):
        report = call(function, rows, seed=0, max_queries=limit)
        assert all(o.queries <= 2 * limit * o.runs for o in report.outcomes)  # Some runs are pairs.
        return
    with suppress(dl.LimitError):
        call(function, rows, seed=0, max_queries=limit)
    assert sum(map(len, rows)) <= limit


@taking("max_queries")
@pytest.mark.parametrize("limit", [-1, 2.5, True, "7", float("inf"), float("nan")])
def test_any_other_limit_is_refused_before_any_query(function, limit):
    rows = []
    with pytest.raises(dl.ParameterError, match=r"^max_queries "):
        call(function, rows, max_queries=limit)
    assert not rows


@pytest.mark.parametrize("backend", [dl.exact, dl.fast])
def test_max_queries_cannot_lift_the_backends_limit(backend):
    f, weak = dl.DNF(1000, [{0: 1}]), learners.Figure1Parity(backend)
    for run in (
        partial(figures.figure1, f, 0.001, backend=backend),
        partial(learners.learn_sparse_exactly, f, 1000, backend=backend),
        partial(learners.harmonic_sieve, f, 1000, 0.1, weak=weak),
        partial(weak, f, 0.001),
    ):
        with pytest.raises(dl.LimitError, match=f"limit of {backend.QUERY_LIMIT:,}; (?!raise max)"):
            run(max_queries=1e30)

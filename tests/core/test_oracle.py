import numpy as np
import pytest

import dnflearn as dl
from dnflearn.base.points import pack, point_range
from dnflearn.oracle.queries import BudgetSpent, Queries
from support import all_points, random_bits, random_points


def test_batches_are_bounded_and_counted():
    sizes = []
    f = dl.Oracle.boolean(lambda X: sizes.append(X.shape) or X[:, 9_999], 10_000)
    X = random_bits(2_000, 10_000, 0)
    assert np.array_equal(f(X), X[:, 9_999])
    assert f.queries == 2_000 == sum(m for m, _ in sizes)
    assert max(m * n for m, n in sizes) <= 2**23


def test_false_is_plus_one():
    assert dl.Oracle.boolean(lambda X: X[:, 0], 1).exact_values([0, 1]) == [1, -1]


def test_a_function_may_spoil_its_array_and_reuse_its_answer():
    kept, buffer = [], np.zeros(4, bool)

    def rude(X):
        buffer[:] = X[:, 0]
        kept.append(X)
        for old in kept:
            old[:] = 7
        return buffer

    X = all_points(4)
    assert dl.Oracle.boolean(rude, 4, batch_size=4)(X).tolist() == [0, 1] * 8
    assert np.array_equal(X, all_points(4))


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        ([0], r"shape \(1,\) for 2 points"),
        ([[0], [1]], r"return shape \(2,\)"),
        (True, "pointwise"),
        (None, "returned None"),
        (["0", "1"], "numbers or booleans"),
        ([0, [1]], "numbers or booleans"),
        ([0, 1j], "numbers or booleans"),
        ([0, np.nan], "NaN"),
        ([0, None], "None"),
        (np.ma.array([0, 1], mask=[0, 1]), "masked"),
        ([1, -1], "values == -1"),
        ([0, 0.5], "Oracle.real"),
    ],
)
def test_a_bad_boolean_answer_names_cause_and_remedy(answer, message):
    with pytest.raises(dl.OracleError, match=message):
        dl.Oracle.boolean(lambda X: answer, 1)([[0], [1]])


@pytest.mark.parametrize("value", [2.5, -2.5, np.inf])
def test_a_real_answer_past_the_bound_is_refused(value):
    with pytest.raises(dl.OracleError, match=r"past its bound of 2\.0"):
        dl.Oracle.real(lambda X: [2, value], 1, bound=2)([[0], [1]])


def test_two_answers_for_one_point_are_reported():
    answers = iter([[0, 1], [0], [1]])
    f = dl.Oracle.boolean(lambda X: next(answers), 2)
    f([[0, 1], [1, 1]])
    f([[0, 1]])
    with pytest.raises(dl.OracleError, match=r"False and then True .* ones are \[1\]"):
        f([[0, 1]])


def test_rounding_is_not_taken_for_a_second_answer():
    f = dl.Oracle.real(lambda X: [0.1 + 0.2, 0.3], 1)
    assert f([[0], [0]]).tolist() == [0.1 + 0.2, 0.3]


@pytest.mark.parametrize("n", [10, 64, 200])
def test_the_query_layer_pays_once_for_each_point(n):
    rng = np.random.default_rng(n)
    pool = random_points(rng, 300, n)
    asked = []

    def parity(X):
        asked.extend(map(bytes, pack(X)))
        return X.sum(axis=1) % 2

    queries = Queries(dl.Oracle.boolean(parity, n))
    for size in rng.integers(0, 60, 40):
        points = pool[rng.integers(0, 300, size)]
        assert np.array_equal(queries.ask(points)[:, 0], np.bitwise_count(points).sum(axis=1) % 2)
    assert queries.spent == queries.bought == len(asked) == len(set(asked))


def test_the_query_layer_keeps_to_its_limit_and_completes_a_table():
    f = dl.Oracle.boolean(lambda X: X[:, 1], 5)
    queries = Queries(f, 10)
    queries.ask(point_range(0, 8))
    with pytest.raises(BudgetSpent):
        queries.ask(point_range(0, 11))
    assert f.queries == 8 and queries.table_cost() == 24
    queries = Queries(f)
    queries.ask(point_range(3, 20))
    assert queries.table()[:, 0].tolist() == [0, 0, 1, 1] * 8 and queries.spent == 32


@pytest.mark.parametrize("names", [{"a", "b"}, 2])
def test_names_need_an_order(names):
    with pytest.raises(dl.ParameterError, match="give a list"):
        dl.Oracle.boolean(sum, 2, names=names)


def test_a_budget_may_be_a_whole_float():
    assert dl.learn(dl.DNF(40, [{0: 1}]), 0.001, max_queries=1e2).queries <= 100


@pytest.mark.parametrize("wrap", [dl.Oracle.boolean, dl.Oracle.real])
def test_arithmetic_that_wraps_around_is_named(wrap):
    with pytest.raises(dl.OracleError, match="uint8"):
        wrap(lambda X: ~X[:, 0], 1)([[1]])


def test_a_bound_may_be_met_in_single_precision():
    assert dl.Oracle.real(lambda X: X[:, 0] * np.float32(0.1), 1, 0.1)([[1]]) == [0.1]
    with pytest.raises(dl.OracleError, match="past its bound"):
        dl.Oracle.real(lambda X: X[:, 0] * np.float32(0.1000001), 1, 0.1)([[1]])

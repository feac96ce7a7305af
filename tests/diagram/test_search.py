"""The diagram search, on targets whose inputs are shuffled. Every run is seeded."""

import numpy as np
import pytest

import dnflearn as dl
from dnflearn.searches.diagram.sifting import sifted
from dnflearn.searches.diagram.survey import Survey
from support import all_points, drive, random_bits


def shuffled(fn, n, seed=0):
    places = np.random.default_rng(seed).permutation(n)
    return lambda X: fn(X[:, places])


def number(bits):
    return bits.astype(np.int64) @ (1 << np.arange(bits.shape[1]))


def sum_bit(X):
    return (number(X[:, :20]) + number(X[:, 20:40])) >> 19 & 1


def selected(X):
    return X[np.arange(len(X)), 5 + number(X[:, :5])]


def error(result, fn, X):
    return np.mean(result.predict(X) != fn(X))


@pytest.mark.parametrize(("fn", "nodes"), [(sum_bit, 150), (selected, 80)])
def test_arithmetic_and_selection_come_back_small(fn, nodes):
    fn = shuffled(fn, 50)
    result = dl.learn(dl.Oracle.boolean(fn, 50), 0.001, 1e-6, "diagram", seed=0)
    assert result.certified and result.method == "diagram" and result.queries < 60_000
    assert result.hypothesis.size <= nodes
    # With a true error of 0.001, 100 mistakes in 50,000 have a chance below 1e-9.
    assert error(result, fn, random_bits(50_000, 50, 1)) < 0.002


def test_the_outputs_of_an_adder_cost_far_less_together_than_apart():
    def sums(X):
        return (number(X[:, :20]) + number(X[:, 20:40]))[:, None] >> np.arange(14, 20) & 1

    fn, X = shuffled(sums, 50), random_bits(50_000, 50, 1)
    results = dl.learn_outputs(dl.Oracle.multi(fn, 50, 6), 0.001, 1e-6, "diagram", seed=0)
    last = dl.learn(dl.Oracle.boolean(lambda X: fn(X)[:, -1], 50), 0.001, 1e-6, "diagram", seed=0)
    assert all(result.certified for result in results) and results.queries < 4 * last.queries
    # With true errors of 0.001, 100 mistakes in 50,000 on any output have a chance below 1e-8.
    assert (results.predict(X) != fn(X)).mean(axis=0).max() < 0.002


def test_auto_turns_to_a_diagram_when_terms_never_end_and_keeps_short_formulas():
    f = dl.Oracle.boolean(shuffled(sum_bit, 50), 50)
    alone, auto = (dl.learn(f, 0.001, method=method, seed=0) for method in ("diagram", "auto"))
    assert isinstance(auto.hypothesis, dl.Diagram) and auto.queries < 4 * alone.queries
    short = dl.DNF(50, [{0: 1, 1: 1}, {2: 0, 3: 1}])
    assert isinstance(dl.learn(short, 0.001, seed=0).hypothesis, dl.DNF)


def test_it_learns_what_matters_under_biased_bits():
    def fn(X):  # Hardly ever true of uniform bits.
        return (number(X[:, :12]) > number(X[:, 12:24])) & ~X[:, 24:].any(axis=1)

    f = dl.Oracle.boolean(fn, 40)
    result = dl.learn(f, 0.002, 1e-6, "diagram", seed=0, distribution=0.1)
    X = (np.random.default_rng(1).random((50_000, 40)) < 0.1).astype(np.uint8)
    assert result.certified and fn(X).mean() > 0.05 and error(result, fn, X) < 0.004


def test_it_learns_from_a_table_of_rows():
    rng = np.random.default_rng(0)
    rows = random_bits(300, 50, 0)[rng.integers(300, size=6000)]
    f = dl.Oracle.boolean(selected, 50)
    result = dl.learn(f, 0.02, method="diagram", seed=0, distribution=rows)
    assert result.certified and error(result, selected, rows) < 0.02


def test_a_rare_example_is_learned_and_not_patched_in():
    f = dl.Oracle.boolean(lambda X: X[:, :15].all(axis=1) & ~X[:, 15:30].any(axis=1), 60)
    result = dl.learn(f, 0.01, method="diagram", seed=0, examples=[[1] * 15 + [0] * 45])
    assert isinstance(result.hypothesis, dl.Diagram) and result.certified
    assert result.predict([[1] * 15 + [0] * 45, [1] * 15 + [0] * 15 + [1] * 30]).all()


def test_a_table_comes_back_as_a_diagram():
    f = dl.ParityThreshold(8, {tuple(range(8)): 1})
    result = dl.learn(f, 0.001, method="diagram", seed=0)
    assert isinstance(result.hypothesis, dl.Diagram) and result.hypothesis.size == 15
    assert dl.exact.distance(result.hypothesis, f) == 0


@pytest.mark.parametrize("n", [14, 40])
def test_coin_flips_end_with_the_budget(n):
    rng = np.random.default_rng(0)
    f = dl.Oracle.boolean(lambda X: rng.random(len(X)) < 0.5, n)
    result = dl.learn(f, 0.01, method="diagram", seed=0, max_queries=6000)
    assert not result.certified and result.queries <= 6000


def pairs(X):
    """An OR of products, whose diagram doubles with each pair that an order keeps apart."""
    return (X[:, :6] & X[:, 6:]).any(axis=1)


def keeps_pairs_together(order):
    return all(abs(a - b) == 6 for a, b in zip(order[::2], order[1::2], strict=True))


def test_sifting_keeps_the_function_and_finds_the_order():
    nodes, numbers = [], pairs(all_points(12)).astype(int).tolist()
    for variable in range(12):
        nodes += [(variable, *numbers[i : i + 2]) for i in range(0, len(numbers), 2)]
        numbers = list(range(len(nodes) + 2 - len(numbers) // 2, len(nodes) + 2))
    wide = dl.Diagram(12, range(12)[::-1], nodes)
    small, share = sifted(wide, lambda _: 0.5, power=0)
    assert (wide.size, small.size, share) == (126, 12, pytest.approx(12 / 126))
    assert dl.exact.distance(wide, small) == 0 and keeps_pairs_together(small.order)


def test_a_survey_finds_the_order_and_a_second_output_reuses_its_points():
    oracle, shared = dl.Oracle.boolean(pairs, 12), []
    pivots = {v: 1 << v % 6 | 1 << v % 6 + 6 for v in range(12)}
    bought = []
    for seed in range(2):
        survey = Survey(12, np.random.default_rng(seed), shared)
        drive(survey.reach(pivots, 400), oracle)
        assert keeps_pairs_together(survey.improved(range(12)))
        bought.append(len(shared))
    assert bought[0] == bought[1] > 0

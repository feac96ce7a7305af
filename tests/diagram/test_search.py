"""The diagram search, on targets whose inputs are shuffled. Every run is seeded."""

import numpy as np
import pytest

import dnflearn as dl
from dnflearn.base.points import pack, to_integers, unpack
from dnflearn.certificates.protocol import Sample
from dnflearn.searches import room
from dnflearn.searches.diagram import stock
from dnflearn.searches.diagram.alignment import aligned, reordered
from dnflearn.searches.diagram.finish import table_diagram
from dnflearn.searches.diagram.ranking import Ranking
from dnflearn.searches.diagram.sifting import sifted
from dnflearn.searches.diagram.survey import Survey
from support import all_points, random_bits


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
    runs = [dl.learn(dl.Oracle.boolean(fn, 50), 0.001, 1e-6, "diagram", seed) for seed in range(5)]
    result = sorted(runs, key=lambda run: run.hypothesis.size)[2]
    assert result.certified and result.method == "diagram"
    assert sorted(run.queries for run in runs)[2] < 60_000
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


def test_outputs_whose_orders_conflict_do_not_mislead_each_other():
    def greater(X):
        return number(X[:, :24]) > number(X[:, 24:])

    fns = [shuffled(greater, 48, seed) for seed in range(8)]
    f = dl.Oracle.multi(lambda X: np.column_stack([fn(X) for fn in fns]), 48, 8)
    results = dl.learn_outputs(f, 0.001, method="diagram", seed=0)
    assert results.certified and results.queries < 110_000  # In one order they take 150,000.


def test_the_outputs_of_a_rotator_share_their_gates():
    def rotated(X):
        places = (number(X[:, :4])[:, None] + np.arange(16)) % 16
        return np.take_along_axis(X[:, 4:20], places, axis=1)

    f = dl.Oracle.multi(shuffled(rotated, 40), 40, 16)
    results = dl.learn_outputs(f, 0.001, method="diagram", seed=0)
    assert dl.Netlist.of(results.hypothesis).size == 4 * 16 * 3  # Four ranks of multiplexers.


@pytest.mark.parametrize("seed", range(2))
def test_the_all_zero_and_all_one_points_come_back_right(seed):
    def fn(X):  # Each of the two is a tie, which random points never show.
        a, b, c = (number(X[:, i : i + 30]) for i in (0, 30, 60))
        return (a >= b) ^ (b >= c)

    fn, corners = shuffled(fn, 90, seed), np.repeat([[0], [1]], 90, axis=1)
    for limit in (2500, 100_000):
        f = dl.Oracle.boolean(fn, 90)
        result = dl.learn(f, 0.01, method="diagram", seed=seed, max_queries=limit)
        assert error(result, fn, corners) == 0


def test_hard_outputs_end_in_a_full_room_and_an_easy_one_goes_on(monkeypatch):
    def fn(X):
        product = number(X[:, :20]) * number(X[:, 20:40])
        return np.column_stack([product[:, None] >> np.arange(16, 24) & 1, X[:, 40] ^ X[:, 41]])

    monkeypatch.setattr(room, "ROOM_BYTES", 1 << 20)  # One output alone could have some 700 nodes.
    f = dl.Oracle.multi(fn, 50, 9)
    results = dl.learn_outputs(f, 0.01, method="diagram", seed=0, max_queries=2_000_000)
    assert results[8].certified and results.hypothesis.size < 8 * 700 / 2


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


def pairs_apart():
    nodes, numbers = [], pairs(all_points(12)).astype(int).tolist()
    for variable in range(12):
        nodes += [(variable, *numbers[i : i + 2]) for i in range(0, len(numbers), 2)]
        numbers = list(range(len(nodes) + 2 - len(numbers) // 2, len(nodes) + 2))
    return dl.Diagram(12, range(12)[::-1], nodes)


def test_sifting_keeps_the_function_and_finds_the_order():
    wide = pairs_apart()
    small, share = sifted(wide, lambda _: 0.5, power=0)
    assert (wide.size, small.size, share) == (126, 12, pytest.approx(12 / 126))
    assert dl.exact.distance(wide, small) == 0 and keeps_pairs_together(small.order)


def test_a_diagram_takes_a_smaller_ones_order_only_if_that_is_no_worse():
    wide = pairs_apart()
    small, _ = sifted(wide, lambda _: 0.5, power=0)
    assert aligned({0: wide, 1: small}) == {0: small, 1: small}
    conjunction = dl.Diagram(12, range(12)[::-1], [(v, 0, v + 1) for v in range(12)])
    assert aligned({0: conjunction, 1: small}) == {0: conjunction, 1: small}


@pytest.mark.parametrize("seed", range(5))
def test_a_diagram_is_the_same_function_in_any_order(seed):
    rng = np.random.default_rng(seed)
    table, order = dl.TruthTable(rng.integers(2, size=128)), rng.permutation(7).tolist()
    diagram = reordered(table_diagram(table), order)
    assert list(diagram.order) == order and dl.TruthTable.of(diagram) == table


def surveyed(find, fn, output):
    """Return the order that a survey finds for an output of 12 variables, and its queries."""
    values, cost = fn(all_points(12))[:, output], 0
    pivots = {v: int((values != values[np.arange(4096) ^ 1 << v]).argmax()) for v in range(12)}
    steps, reply = find(output, pivots, 400), None
    try:
        while ask := steps.send(reply):
            labels, cost = fn(unpack(ask.points, 12)), cost + ask.size
            reply = Sample(ask.points, labels if ask.all_outputs else labels[:, output])
    except StopIteration as stop:
        return stop.value, cost


def test_a_survey_finds_the_order_and_serves_a_second_output_for_nothing():
    def fn(X):
        return np.column_stack([pairs(X), pairs(X) ^ X[:, 0]])

    survey = Survey(12, np.random.default_rng(0))
    (order, cost), second = (surveyed(survey.common_order, fn, output) for output in range(2))
    assert keeps_pairs_together(order) and cost > 0 and second == (order, 0)


def test_outputs_that_need_different_orders_can_each_have_their_own():
    def fn(X):
        return np.column_stack([pairs(X), pairs(X[:, places])])

    survey, places = Survey(12, np.random.default_rng(0)), [*range(6), *range(11, 5, -1)]
    first, second = (surveyed(survey.own_order, fn, output)[0] for output in range(2))
    assert keeps_pairs_together(first) and keeps_pairs_together([places[v] for v in second])


def test_outputs_that_each_see_a_few_variables_give_the_order_of_them_all():
    ranking, order = Ranking(), np.random.default_rng(0).permutation(60).tolist()
    for output in range(57):
        ranking.note(output, {v: 0.5**depth for depth, v in enumerate(order[output : output + 4])})
    assert ranking.order() == order


def test_a_stock_gives_the_latest_mistakes_of_any_output_and_forgets_the_oldest(monkeypatch):
    monkeypatch.setattr(stock, "STOCK_BYTES", 8 * 72 * 10)  # Ten rows of 64 points.
    X, kept = random_bits(1000, 70, 0), stock.Stock(70, 2)
    for part in np.split(X, 10):  # Each takes two rows.
        kept.add(Sample(pack(part), part[:, 68:] == 1))

    def mistakes(output, since, most):
        found = kept.mistakes(dl.Diagram(70, [68], [(68, 0, 1)]), output, since, most)
        assert (found.labels == unpack(found.points, 70)[:, 68 + output]).all()
        return set(to_integers(found.points))

    def wrong(first):
        return set(to_integers(pack(X[first:][X[first:, 68] != X[first:, 69]])))

    assert not mistakes(0, 0, 1000) and mistakes(1, 0, 1000) == wrong(500)
    assert mistakes(1, 16, 1000) == wrong(800) and not mistakes(1, kept.rows, 1000)
    assert len(few := mistakes(1, 0, 5)) == 5 and few < wrong(900)

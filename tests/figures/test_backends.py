"""Each algorithm on explicit coins: both backends against the definitions, and each other."""

import inspect
import math
from collections import Counter
from fractions import Fraction
from functools import reduce
from operator import xor

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import dnflearn as dl
from dnflearn import exact, fast
from dnflearn.base.points import pack, to_integers
from dnflearn.exact.prefix_search import prefix_weights
from dnflearn.fast import prefix_search, sampling, testing_phase
from dnflearn.papers.backend import Backend
from dnflearn.papers.codes import LinearCode
from dnflearn.papers.draws import Coset, Level, Round, Sample
from dnflearn.papers.justesen import JustesenCode
from dnflearn.papers.parameters import (
    Figure1,
    Figure2,
    Figure3,
    Figure4,
    Figure5,
    KushilevitzMansour,
)
from dnflearn.papers.small_bias import SmallBias
from support import brute_spectrum

both = pytest.mark.parametrize("backend", [exact, fast], ids=["exact", "fast"])
ALGORITHMS = [name for name in vars(Backend) if name.startswith(("figure", "kushilevitz"))]

# Values whose sums cancel, or miss cancelling by far less than a float can hold.
AWKWARD = [0.0, 1.0, 0.5, 0.1, 0.2, 0.3, 1 - 2**-53, 2**-53, 2**-54, 1e-30, 1e-200, 5e-324]
reals = st.sampled_from(AWKWARD + [-value for value in AWKWARD]) | st.floats(-1, 1)
seeds = st.integers(0, 2**32)
cutoffs = st.sampled_from([Fraction(a, b) for a, b in [(1, 3), (1, 7), (1, 2), (1, 1), (1, 10)]])


class Table:
    """A function of ``n`` bits that looks up a few of them, and remembers what it is asked."""

    def __init__(self, values, n=None):
        self.values, self.real = values, isinstance(values[0], float)
        self.bits = len(values).bit_length() - 1
        self.n = n or self.bits
        self.asked = Counter()

    def __call__(self, x):
        return Fraction(self.values[x >> self.n - self.bits])

    def oracle(self):
        def answer(X):
            points = to_integers(pack(X))
            self.asked.update(points)
            values = np.array([self.values[x >> self.n - self.bits] for x in points])
            return values if self.real else values < 0

        self.asked = Counter()
        return dl.Oracle.real(answer, self.n, 1) if self.real else dl.Oracle.boolean(answer, self.n)

    def __repr__(self):
        return f"Table({self.values}, {self.n})"


@st.composite
def tables(draw, sizes=(1, 2, 3, 4)):
    n = draw(st.sampled_from(sizes))
    size = 2 ** min(n, 3)
    entries = draw(st.sampled_from([st.sampled_from([1, -1]), reals]))
    return Table(draw(st.lists(entries, min_size=size, max_size=size)), n)


def chi(a, x):
    return (-1) ** (a & x).bit_count()


def times(R, p):
    return reduce(xor, (column for j, column in enumerate(R) if p >> j & 1), 0)


def bucket(f, R, shift, z):
    return sum(f(times(R, p) ^ shift) * chi(z, p) for p in range(2 ** len(R)))


def voted(f, R, T, z):
    def against(i):
        return sum(bucket(f, R, e, z) * bucket(f, R, e ^ 1 << i, z) < 0 for e in T)

    return sum(1 << i for i in range(f.n) if 2 * against(i) > len(T))


def agreed(name, f, parameters, coins, *more):
    """Run both backends; they must ask the same points, as many as predicted, and agree."""
    results = []
    for backend in (exact, fast):
        oracle = f.oracle()
        results.append((getattr(backend, name)(oracle, parameters, coins, *more), f.asked))
        assert oracle.queries == f.asked.total() == parameters.queries
    assert results[0] == results[1]
    return results[0][0]


def test_the_backends_and_the_protocol_have_the_same_signatures():
    def signature(function):
        found = inspect.signature(function)
        return [p for p in found.parameters.values() if p.name != "self"], found.return_annotation

    names = [name for name in vars(Backend) if not name.startswith("_")]
    assert {*names, "QUERY_LIMIT"} == set(fast.__all__) <= set(exact.__all__)
    for name in names:
        ours = [signature(getattr(owner, name)) for owner in (Backend, exact, fast)]
        if name == "walsh_hadamard":  # Lists from one, arrays from the other.
            ours = [[p.name for p in parameters] for parameters, _ in ours]
        assert ours[0] == ours[1] == ours[2]


@given(tables((1, 2, 3, 4, 70)), st.integers(1, 3), seeds)
def test_figure1(f, k, seed):
    parameters = Figure1(f.n, k)
    R = parameters.draw(dl.Coins(seed))
    rows = {sum((bucket(f, R, 1 << i, z) < 0) << i for i in range(f.n)) for z in range(2**k)}
    assert agreed("figure1", f, parameters, R) == rows | {2**f.n - 1 - a for a in rows}


@given(tables((1, 3, 70)), st.integers(1, 70), st.data(), seeds)
def test_figure2_and_estimate(f, size, data, seed):
    S = data.draw(st.lists(st.integers(0, 2**f.n - 1), max_size=5))
    T = Sample.draw(dl.Coins(seed), size, f.n)
    means = [sum(f(x) * chi(a, x) for x in T) / size for a in S]
    assert exact.estimate(f.oracle(), T, S) == fast.estimate(f.oracle(), T, S) == means
    cutoff = data.draw(st.sampled_from([1, *(abs(mean) for mean in means if mean)]))
    first = next((a for a, mean in zip(S, means, strict=True) if abs(mean) >= cutoff), None)
    assert agreed("figure2", f, Figure2(f.n, size, cutoff), T, S) == first


@given(tables(), st.integers(1, 3), st.integers(1, 4), seeds)
def test_figure3(f, k, t, seed):
    parameters = Figure3(f.n, k, t)
    R, T = coins = parameters.draw(dl.Coins(seed))
    assert agreed("figure3", f, parameters, coins) == {voted(f, R, T, z) for z in range(2**k)}


def listed_by_figure4(f, parameters, coins):
    def large(R, e, z):
        total = bucket(f, R, e, z)
        mean = (total - f(e)) / (2 ** len(R) - 1)
        return (-mean if total < 0 else mean) >= parameters.cutoff

    L = Counter(
        a
        for R, T in coins
        for z in range(2 ** len(R))
        if 2 * sum(large(R, e, z) for e in T) > len(T)
        for a in [voted(f, R, T, z)]
        if all(chi(a, column) == chi(z, 1 << j) for j, column in enumerate(R))
    )
    return {a for a in L if L[a] >= parameters.quorum}


@given(tables(), st.integers(1, 3), st.integers(1, 4), cutoffs, st.integers(1, 2), seeds)
def test_figure4(f, k, t, cutoff, quorum, seed):
    parameters = Figure4(f.n, k, t, 3, cutoff, quorum)
    coins = parameters.draw(dl.Coins(seed))
    assert agreed("figure4", f, parameters, coins) == listed_by_figure4(f, parameters, coins)


@pytest.mark.parametrize("values", [[1, 1, 1, -1], [0.5, 0.25, 1e-30, -0.1], [-0.3, 1e-200, -1, 0]])
def test_figure4_decides_a_tie_with_its_cutoff_exactly(values):
    f, coins = Table(values), (Round((1, 2), (0,)),)
    outcomes = set()
    for z in range(4):
        tie = abs(bucket(f, (1, 2), 0, z) - f(0)) / 3
        for cutoff in (tie, tie + Fraction(1, 10**400), 10**400):
            parameters = Figure4(2, 2, 1, 1, cutoff, 1)
            found = agreed("figure4", f, parameters, coins)
            assert found == listed_by_figure4(f, parameters, coins)
            outcomes.add(found)
    assert len(outcomes) > 1


@given(tables(), st.integers(1, 3), st.booleans(), seeds)
def test_figure5(f, k, justesen, seed):
    repeated = LinearCode(f.n, [1 << i for i in range(f.n)] * (1 + 2 * (seed % 2)))
    code = JustesenCode(f.n) if justesen and k < 3 else repeated
    parameters = Figure5(f.n, k, code, SmallBias(f.n, 3))
    R, shift = coins = parameters.draw(dl.Coins(seed))

    def near(shift, signs):
        words = [[bucket(f, R, row ^ shift, z) < 0 for row in code.rows] for z in range(2**k)]
        return {
            a
            for a in range(2**f.n)
            for word in words
            for sign in signs
            if code.radius
            >= sum((chi(a, row) == sign) != bit for row, bit in zip(code.rows, word, strict=True))
        }

    assert agreed("figure5", f, parameters, coins) == near(shift, (1, -1))
    printed = near(0, (1,))
    assert agreed("figure5_as_printed", f, parameters, R) == printed | {
        2**f.n - 1 - a for a in printed
    }


def searched(f, parameters, coins):
    def value(x):
        return math.trunc(f(x) / parameters.unit) * parameters.unit

    live = [0]
    for window, (suffixes, prefixes) in zip(parameters.windows, coins, strict=True):
        size, weights = 2 ** len(window), {}
        Y = [y + (i % size << window.start) for i, y in enumerate(prefixes)]
        for a in (alpha + (beta << window.start) for alpha in live for beta in range(size)):
            means = [
                sum(value(y + x) * chi(a, y) for y in Y[j * size : (j + 1) * size]) / size
                for i, x in enumerate(suffixes)
                for j in (2 * i, 2 * i + 1)
            ]
            weights[a] = sum(map(math.prod, zip(means[::2], means[1::2], strict=True)))
        live = [a for a in sorted(weights) if weights[a] >= parameters.cutoff * len(suffixes)]
        live = sorted(live, key=weights.get, reverse=True)[: parameters.most]
    return set(live)


@given(tables(), st.integers(1, 3), st.integers(1, 3), cutoffs, st.sampled_from([2, 8, 90]), seeds)
def test_kushilevitz_mansour(f, step, groups, cutoff, digits, seed):
    most, unit = 1 + seed % 4, Fraction(1, 2**digits)
    parameters = KushilevitzMansour(f.n, step, groups, cutoff**2, most, unit)
    coins = parameters.draw(dl.Coins(seed))
    assert agreed("kushilevitz_mansour", f, parameters, coins) == searched(f, parameters, coins)


def test_kushilevitz_mansour_keeps_a_weight_at_the_cutoff_and_breaks_ties_by_index():
    f = Table([1, 1, 1, -1])
    quarter, tiny = Fraction(1, 4), Fraction(1, 10**30)
    for cutoff, most, found in [(quarter, 3, {0, 1, 2}), (quarter + tiny, 4, set())]:
        parameters = KushilevitzMansour(2, 2, 2, cutoff, most)
        assert agreed("kushilevitz_mansour", f, parameters, parameters.draw(dl.Coins(0))) == found


def test_prefix_weights_are_unbiased():
    f = Table([1.0, 0.5, -0.25, 0.0, 0.75, -1.0, 0.5, 0.5])
    window = range(1, 2)
    levels = [
        Level(Sample.of([x], 3), Sample.of([y >> i & 1 for i in range(4)], 3))
        for x in (0, 4)
        for y in range(16)
    ]
    runs = [prefix_weights(f.oracle(), [0, 1], window, level, Fraction(1, 4)) for level in levels]
    spectrum = brute_spectrum(f.values)
    for a in range(4):
        assert sum(run[a] for run in runs) / len(runs) == spectrum[a] ** 2 + spectrum[a + 4] ** 2


def small_runs(n):
    third = Fraction(1, 3)
    five = Figure5(n, 2, JustesenCode.cached(n), SmallBias(n, 9))
    return {
        "figure1": (Figure1(n, 3), ()),
        "figure2": (Figure2(n, 100, third), ([1, 2 ** (n - 1), 3 << n - 2, 0],)),
        "figure3": (Figure3(n, 3, 3), ()),
        "figure4": (Figure4(n, 3, 3, 2, third, 1), ()),
        "figure5": (five, ()),
        "figure5_as_printed": (five, ()),
        "kushilevitz_mansour": (KushilevitzMansour(n, 3, 6, third**2, 3), ()),
    }


def drawn(name, parameters):
    coins = parameters.draw(dl.Coins(1))
    return coins.R if name.endswith("printed") else coins


@pytest.mark.parametrize("name", ALGORITHMS)
@pytest.mark.parametrize("values", [[1, 1, 1, -1], [0.9, -0.7, -1.0, 1e-30]], ids=["sign", "real"])
@pytest.mark.parametrize(("n", "words"), [(4, 1), (4, 200), (65, 50), (65, 1 << 15)])
def test_results_do_not_depend_on_words_or_batches(name, values, n, words, monkeypatch):
    for module in (sampling, testing_phase, prefix_search):
        monkeypatch.setattr(module, "BATCH_WORDS", words)
    parameters, more = small_runs(n)[name]
    found = agreed(name, Table(values, n), parameters, drawn(name, parameters), *more)
    assert found is not None


def test_more_votes_than_a_byte_holds():
    parameters = Figure3(2, 1, 300)
    coins = Round((1,), (0,) * 300)
    assert agreed("figure3", Table([1, -1, -1, 1]), parameters, coins) == {0, 3}


@both
@pytest.mark.parametrize("name", ALGORITHMS)
def test_a_run_past_the_limit_is_refused_before_any_query(backend, name, monkeypatch):
    parameters, more = small_runs(4)[name]
    function, f = getattr(backend, name), Table([1, -1], 4).oracle()
    monkeypatch.setitem(function.__globals__, "QUERY_LIMIT", parameters.queries - 1)
    with pytest.raises(dl.LimitError, match=f"needs {parameters.queries:,} queries.*heavy_coeff"):
        function(f, parameters, drawn(name, parameters), *more)
    assert f.queries == 0
    monkeypatch.setitem(function.__globals__, "QUERY_LIMIT", parameters.queries)
    function(f, parameters, drawn(name, parameters), *more)


@both
@pytest.mark.parametrize("name", ALGORITHMS)
def test_the_wrong_oracle_or_coins_are_refused(backend, name):
    (parameters, more), (other, _) = small_runs(4)[name], small_runs(40)[name]
    function, coins = getattr(backend, name), drawn(name, parameters)
    with pytest.raises(dl.ParameterError, match="5 variables and the run 4"):
        function(Table([1, -1], 5).oracle(), parameters, coins, *more)
    with pytest.raises(dl.ParameterError, match="oracle, not DNF"):
        function(dl.DNF(4, []), parameters, coins, *more)
    with pytest.raises(dl.ParameterError, match=r"stray value|parameters\.draw"):
        function(Table([1, -1], 4).oracle(), parameters, drawn(name, other), *more)
    with pytest.raises(dl.LimitError, match="1e250"):
        function(dl.Oracle.real(len, 4, 10**250 + 1), parameters, coins, *more)


@both
def test_coins_of_the_wrong_shape_are_refused(backend):
    f, runs = Table([1, -1], 4).oracle(), small_runs(4)
    search = runs["kushilevitz_mansour"][0]
    (first, (suffixes, prefixes)), R = search.draw(dl.Coins(0)), (1, 2, 4)
    few = [Sample.draw(dl.Coins(0), 1, 4, sample.free) for sample in (suffixes, prefixes)]
    for name, coins, message in [
        ("figure1", (1, 2), "R has 2 vectors and the parameters need 3"),
        ("figure1", (1, 2, -1), "R holds a stray value"),
        ("figure2", [0] * 100, "T must be a Sample of 100 points"),
        ("figure3", Round((1,), R), "R has 1 vectors"),
        ("figure3", Round(R, (1,)), "T has 1 vectors"),
        ("figure4", (Round(R, R),), "1 rounds and the parameters need 2"),
        ("figure5", Coset(R, 0), "R has 3 vectors"),
        ("figure5", Coset((1, 2), 16), "the shift holds a stray value"),
        ("kushilevitz_mansour", (first,), "other levels"),
        ("kushilevitz_mansour", (first, (few[0], prefixes)), "the suffixes must"),
        ("kushilevitz_mansour", (first, (suffixes, few[1])), "the prefixes must"),
    ]:
        with pytest.raises(dl.ParameterError, match=message):
            getattr(backend, name)(f, runs[name][0], coins, *runs[name][1])
    with pytest.raises(dl.ParameterError, match="at least one point"):
        backend.estimate(f, Sample.of([], 4), [1])
    with pytest.raises(dl.ParameterError, match="S holds a stray value"):
        backend.estimate(f, Sample.of([0], 4), [16])
    with pytest.raises(dl.ParameterError, match="4 variables and the run 3"):
        backend.estimate(f, Sample.of([0], 3), [1])
    with pytest.raises(dl.LimitError, match="the estimate needs 100,000,000,000 queries"):
        backend.estimate(f, Sample.draw(dl.Coins(0), 10**11, 4), [1])
    assert f.queries == 0


@both
def test_an_estimate_adds_up_every_batch(backend):
    f, T = Table([0.5, -0.25], 4096), Sample.draw(dl.Coins(0), 1100, 4096)
    assert len(list(T.batches())) > 1
    assert backend.estimate(f.oracle(), T, [0]) == [sum(map(f, T)) / 1100]

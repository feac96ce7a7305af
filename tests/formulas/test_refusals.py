"""Each refusal of the exact backend and the formulas names its argument, cause and remedy."""

from dataclasses import replace
from fractions import Fraction as F

import pytest

import dnflearn as dl
from dnflearn import exact, learners
from dnflearn.base import rigorous
from dnflearn.counting.spaces import TooLargeError
from dnflearn.papers.codes import LinearCode
from dnflearn.papers.draws import Coset, Round, Sample
from dnflearn.papers.parameters import (
    PAPER_CONSTANTS,
    Constants,
    Figure1,
    Figure2,
    Figure3,
    Figure4,
    Figure5,
    KushilevitzMansour,
    cheapest_constants,
)
from dnflearn.papers.sample_sizes import chebyshev_size, hoeffding_size, lemma10_bound
from dnflearn.papers.small_bias import SmallBias

ONE, F2 = dl.DNF(2, [{0: 1}]), dl.Oracle.boolean(len, 2)
SEARCH, EXACT_SEARCH = KushilevitzMansour(2, 1, 2, 1, 1), learners.ExactSearch()
FIVE = Figure5(2, 1, LinearCode(2, [1, 2]), SmallBias(2, 1))
HEAVY = {"n": 2, "theta": 0.5, "bound": 1}
ERRORS = {"epsilon": 0.1, "delta": 0.1}
CALLS = [
    (hoeffding_size, {"accuracy": 0.1, "delta": 0.1, "width": 1}),
    (chebyshev_size, {"accuracy": 0.1, "delta": 0.1, "variance": 1}),
    (lemma10_bound, {"m": 1, "mean": 1, "variance": 1, "dependence": 0}),
    (Figure1.at, HEAVY),
    (Figure2.at, HEAVY | {"delta": 0.1, "candidates": 1}),
    (Figure2.as_printed, {"n": 2, "theta": 0.5, "delta": 0.1}),
    (Figure3.at, HEAVY | {"c": 0.1}),
    (Figure4.at, HEAVY | {"delta": 0.1}),
    (Figure5.at, HEAVY),
    (KushilevitzMansour.at, HEAVY | {"delta": 0.1}),
    (cheapest_constants, HEAVY | {"delta": 0.1}),
    (learners.theorem6, {"class_size": 4, "delta": 0.1}),
    (learners.theorem8, {"s": 2} | ERRORS, 4),
    (learners.code_size, {"m": 2, "length": 3, "c": 0.5}),
    (learners.gilbert_varshamov, {"m": 2, "length": 3, "distance": 1}),
    (learners.search_queries, {"n": 2, "r": 1} | ERRORS),
    (learners.Figure1Parity().plan, HEAVY | {"delta": 0.1}),
    (
        lambda **sizes: learners.SievePlan.at(weak=EXACT_SEARCH, **sizes),
        {"n": 2, "s": 1} | ERRORS,
    ),
    (exact.table_spectrum, {"at_least": 0}, ONE),
    (exact.spectrum, {"at_least": 0, "max_work": 99}, ONE),
]


@pytest.mark.parametrize(
    ("function", "good", "first", "name"),
    [(function, good, first, name) for function, good, *first in CALLS for name in good],
)
def test_an_argument_that_is_no_number_is_named(function, good, first, name):
    with pytest.raises(dl.ParameterError, match=rf"^{name}(, the [a-z' ]+,)? must be an? "):
        function(*first, **good | {name: "1"})


def admit(parameters, coins):
    return lambda: parameters.admit(F2, coins, 10**6)


def short_level(side):
    first, second = SEARCH.draw(dl.Coins(0))
    short = Sample.draw(dl.Coins(0), 1, 2, getattr(second, side).free)
    return admit(SEARCH, (first, second._replace(**{side: short})))


def fail(error):
    raise error


DRAW = "take the coins from parameters.draw"
MESSAGES = {
    "mean is 0, which has no sign to get wrong; give a non-zero mean": (
        lambda: lemma10_bound(1, 0, 1, 0)
    ),
    "the constants need 1/c1 + 1/c2 < 1, delta1 + delta2 < 1 and Gamma > 0; "
    "raise c1 and c2, or lower delta1 and delta2": lambda: Constants(3, 3, 0.1, 0.1),
    "c is 1/72; give a value below 1/72, or none": lambda: replace(PAPER_CONSTANTS, c=F(1, 72)),
    "theta is 2, and no coefficient can exceed the target's bound of 1; "
    "give a theta of at most that": lambda: Figure1.at(2, 2),
    "constants must be a Constants, not 3; give Constants(c1, c2, delta1, delta2)": (
        lambda: Figure4.at(2, 0.5, 0.1, constants=3)
    ),
    "code must be a LinearCode, not 3; give LinearCode(n, rows) or JustesenCode(n)": (
        lambda: Figure5.at(2, 0.5, code=3)
    ),
    "step is 13; give an integer from 1 to 12": lambda: replace(SEARCH, step=13),
    "a backend needs a Boolean or real oracle, not DNF; "
    "the functions in dnflearn.figures take formulas too": (
        lambda: exact.figure1(ONE, Figure1(2, 1), (1,))
    ),
    "the oracle's bound is past the limit of 1e250; scale the function down": (
        lambda: exact.figure1(dl.Oracle.real(len, 2, 10**251), Figure1(2, 1), (1,))
    ),
    "T must be a Sample of at least one point; use Sample.draw": lambda: exact.estimate(F2, [], []),
    "S holds a stray value; give ints from 0 to 2**2 - 1": (
        lambda: exact.estimate(F2, Sample.of([0], 2), [4])
    ),
    "the estimate needs 50,000,001 queries, past the limit of 50,000,000; "
    "raise theta, or call heavy_coefficients or learn, which size themselves": (
        lambda: exact.estimate(F2, Sample.draw(dl.Coins(0), 50_000_001, 2), [])
    ),
    "Figure 1 needs 2,097,152 queries, past the limit of 1,000,000; "
    "raise theta, or call heavy_coefficients or learn, which size themselves": (
        admit(Figure1(2, 20), ())
    ),
    f"R has 0 vectors and the parameters need 1; {DRAW}": admit(Figure1(2, 1), ()),
    f"R has 0 vectors and the parameters need 2; {DRAW}": admit(Figure3(2, 2, 1), Round((), (1,))),
    f"R has 2 vectors and the parameters need 1; {DRAW}": admit(FIVE, Coset((1, 1), 0)),
    f"T has 0 vectors and the parameters need 1; {DRAW}": admit(Figure3(2, 1, 1), Round((1,), ())),
    "the shift holds a stray value; give ints from 0 to 2**2 - 1": admit(FIVE, Coset((1,), 4)),
    f"T must be a Sample of 3 points of 2 variables; {DRAW}": admit(Figure2(2, 3, 1), []),
    "the coins have 0 rounds and the parameters need 2; take them from parameters.draw": (
        admit(Figure4(2, 1, 1, 2, 1, 1), ())
    ),
    "the coins are for other levels; take them from parameters.draw": admit(SEARCH, ()),
    f"the suffixes must be a Sample of 2 points of 2 variables; {DRAW}": short_level("suffixes"),
    f"the prefixes must be a Sample of 8 points of 2 variables; {DRAW}": short_level("prefixes"),
    "a word of this code takes more than 1,048,576 bits, the limit; "
    "theorem8 works with logarithms and takes any size": lambda: learners.code_size(2, 2**20, 0.5),
    "booster is 'ada'; give 'majority' or 'comb'": (
        lambda: learners.SievePlan.at(2, 1, 0.1, 0.1, EXACT_SEARCH, "ada")
    ),
    "an exact answer needs a DNF, DecisionTree, TruthTable, ParityThreshold or SparsePolynomial, "
    "not list; choose one output of a circuit, "
    "and for a black box call heavy_coefficients or learn": lambda: exact.probability([ONE]),
    "the polynomial takes values other than +1 and -1, so it is not true or false; "
    "pass ParityThreshold.sign_of(polynomial)": (
        lambda: exact.probability(dl.SparsePolynomial(1, {}))
    ),
    "the function's decision diagram is past the limit of nodes or variables; "
    "estimate the answer by sampling (heavy_coefficients does so for a spectrum)": (
        lambda: fail(TooLargeError)
    ),
}


@pytest.mark.parametrize("message", MESSAGES, ids=lambda message: message[:40])
def test_the_whole_message(message):
    with pytest.raises((dl.ParameterError, dl.LimitError)) as caught:
        MESSAGES[message]()
    assert str(caught.value) == message


@pytest.mark.parametrize(
    ("decide", "what"), [(rigorous.ceil, "an integer"), (rigorous.is_positive, "zero")]
)
def test_a_tie_that_no_precision_settles_is_an_error_and_not_a_guess(decide, what):
    with pytest.raises(ArithmeticError) as caught:
        decide(lambda: rigorous.ball(F(1, 3)) * 3 - 1)
    assert str(caught.value) == f"the value cannot be told from {what}; decide it with fractions"

"""The tools that the checks trust, each against a definition or a known count."""

from collections import Counter
from fractions import Fraction
from itertools import permutations, product

import numpy as np
import pytest
import sympy as sp
from hypothesis import strategies

from dnflearn.papers.codes import span
from dnflearn_proofs.claims.parity.estimates import Estimates
from dnflearn_proofs.ledger import Counterexample, Run
from dnflearn_proofs.tools import functions, matrices, symbolic
from dnflearn_proofs.tools.chances import Chance, bounded, tail
from dnflearn_proofs.tools.sampling import sample
from support import brute_spectrum

x, y = sp.symbols("x y", real=True)
p = sp.Symbol("p", positive=True)
z = sp.Symbol("z")


def test_identities_are_reduced_to_zero():
    run = Run()
    symbolic.identity(run, 1 / x - 1 / (x + 1), 1 / (x * (x + 1)), "fractions")
    symbolic.identity(run, sp.exp(2 * sp.log(p)), p**2, "logarithms")
    symbolic.identity(run, sp.Rational(1, 3), Fraction(1, 3), "numbers")
    assert run.cases == 3


@pytest.mark.parametrize(
    ("left", "right"),
    [(sp.sqrt(x**2), x), (x + sp.Rational(1, 10**60), x), (x * (x - 1) * (x + 1), 0)],
)
def test_near_identities_are_refused(left, right):
    with pytest.raises(Counterexample, match="the sides differ"):
        symbolic.identity(Run(), left, right, "near")


@pytest.mark.parametrize("term", [0.5 * x, 0.0, x / 0, sp.oo])
def test_floats_and_undefined_values_are_refused(term):
    with pytest.raises(TypeError, match="not exact and finite"):
        symbolic.identity(Run(), term, term, "itself")


@pytest.mark.parametrize(
    "term",
    [(x - y) ** 2 / (1 + p), sp.sqrt(p) + sp.exp(x), sp.log(1 + p), abs(x), p**x, (x - 1) ** -2],
)
def test_nonnegative_forms(term):
    assert symbolic.is_evidently_nonnegative(term)


@pytest.mark.parametrize(
    "term",
    [
        x,
        x**3,
        z**2,
        -p,
        p - 1,
        x * y,
        sp.log(p),
        sp.sqrt(x),
        sp.exp(z),
        p**z,
        (sp.sqrt(x) + 1) ** 2,
    ],
)
def test_forms_that_can_be_negative_or_complex(term):
    assert not symbolic.is_evidently_nonnegative(term)


def test_a_certificate_must_be_equal_and_nonnegative():
    symbolic.nonnegative(Run(), x**2 - 2 * x * y + y**2, "a square")
    symbolic.nonnegative(Run(), p - p**2, "with a premise", p * (1 - p), given=[1 - p])
    with pytest.raises(Counterexample, match="off by"):
        symbolic.nonnegative(Run(), x**2 - 1, "wrong", certificate=x**2)
    with pytest.raises(Counterexample, match="not a non-negative form"):
        symbolic.nonnegative(Run(), p - p**2, "no premise", p * (1 - p))


ZERO = (x + 1) ** 2 - x**2 - 2 * x - 1
LOG_ZERO = sp.log(4) - 2 * sp.log(2) + ZERO


@pytest.mark.parametrize(
    ("certificate", "given"),
    [
        (ZERO**-2, []),
        (LOG_ZERO**-2, []),
        (1 / ZERO, [ZERO]),
        ((abs(x) - x) ** -2, [x]),
        (-1, [sp.Integer(-1)]),
        (sp.Add(x - 1, -x, evaluate=False), [x - 1, -x]),
        (sp.Add(-1 - p, p, evaluate=False), [-1 - p]),
        (sp.Add(x, -x - 1, evaluate=False), [x, -x - 1]),
    ],
)
def test_nothing_proves_that_minus_one_is_nonnegative(certificate, given):
    with pytest.raises(Counterexample, match=r"may be 0|no point was found"):
        symbolic.nonnegative(Run(), -1, "absurd", certificate, given)


def test_no_identity_divides_by_a_hidden_zero():
    with pytest.raises(Counterexample, match="no point was found"):
        symbolic.identity(Run(), 1 / ZERO + 1, 1 / ZERO + 2 * ZERO**-2, "absurd")


def test_an_example_must_meet_the_premises_and_the_assumptions():
    symbolic.nonnegative(Run(), p - 100, "a large p", given=[p - 100], example={p: 100})
    for premise, value in (p - 100, 99), (-p, 0):
        with pytest.raises(Counterexample, match="no point was found"):
            symbolic.nonnegative(Run(), premise, "bad", premise, [premise], {p: value})


def test_tables_and_spectra():
    assert len(np.unique(functions.tables(3), axis=0)) == 256
    for table, spectrum in zip(functions.tables(2), functions.spectra(2), strict=True):
        assert [4 * c for c in brute_spectrum(table)] == spectrum.tolist()
    with pytest.raises(ValueError, match="n = 1 to 4"):
        functions.tables(5)


@pytest.mark.parametrize(
    ("symmetries", "counts"),
    [
        (["permute"], [4, 12, 80, 3984]),
        (["shift"], [3, 7, 46, 4336]),
        (["permute", "shift", "negate"], [2, 4, 14, 222]),
        (["linear"], [4, 8, 20, 92]),
        (["linear", "shift"], [3, 5, 10, 32]),
    ],
)
def test_classes_have_the_known_counts(symmetries, counts):
    for n, count in enumerate(counts, 1):
        found = functions.classes(n, *symmetries)
        assert (len(found), sum(f.size for f in found)) == (count, 2**2**n)


def test_classes_are_the_orbits():
    def least(number):
        return min(
            sum(
                (number >> sum((x >> i & 1) << j for i, j in enumerate(order)) & 1) << x
                for x in range(8)
            )
            for order in permutations(range(3))
        )

    found = functions.classes(3, "permute")
    assert {f.number: f.size for f in found} == Counter(map(least, range(256)))
    assert all(f.function.values.tolist() == [f.number >> x & 1 for x in range(8)] for f in found)


def test_tail_by_enumeration():
    for least in range(-1, 7):
        ways = sum(sum(die < 2 for die in dice) >= least for dice in product(range(3), repeat=5))
        assert tail(5, Fraction(2, 3), least) == Fraction(ways, 3**5)


def test_a_bound_of_one_is_not_a_case_and_the_control_is_tighter():
    chances = [
        Chance(Fraction(1), Fraction(1), "void"),
        Chance(Fraction(1, 2), Fraction(1, 2), "tight", 3),
    ]
    run = Run()
    bounded(run, chances, 2)
    assert (run.cases, run.covered) == (1, 3) and run.notes[0].endswith("at tight")
    with pytest.raises(Counterexample, match="tight"):
        bounded(Run(control=True), chances, 2)


@pytest.mark.parametrize("k", [2, 3])
@pytest.mark.parametrize("g", [(1, 1, 1, -1, 1, -1, 1, 1), (-3, 0, 1, -2, 2, 0, -1, -1)])
def test_estimates_against_every_matrix(g, k):
    estimates, mean, m = Estimates(g, k), Fraction(sum(g), 8), 2**k - 1
    wrong, far, lost = [], [], []
    for R in matrices.every_matrix(3, k):
        totals = [sum(g[x ^ shift] for x in span(R)) for shift in range(8)]
        wrong.append((totals[5] - g[5]) * mean <= 0)
        far.append(
            sum(
                abs(Fraction(t - v, m) - mean) >= Fraction(1, 2)
                for t, v in zip(totals, g, strict=True)
            )
            >= 3
        )
        against = max(sum(totals[x] * totals[x ^ e] <= 0 for x in range(8)) for e in range(1, 8))
        lost.append(1 - Fraction(8 - against, 8) ** 2)
    assert [
        estimates.chance(estimates.wrong(estimates.sums)[:, 5]),
        estimates.chance(estimates.often(estimates.far(Fraction(1, 4)), Fraction(1, 3))),
        estimates.outvoted(2, estimates.wrong_votes()),
    ] == [Fraction(sum(events), 8**k) for events in (wrong, far, lost)]


def test_estimates_refuse_to_overflow():
    with pytest.raises(OverflowError):
        Estimates((1, -1), 40)


def test_sampling_repeats_itself_and_shrinks():
    def drawn():
        run, seen = Run(), []
        sample(run, 10, lambda data: seen.append(data.draw(strategies.integers(0, 10**6))))
        return seen

    assert drawn() == drawn() and len(drawn()) == 10
    run = Run()

    def example(data):
        value = data.draw(strategies.integers(0, 10**6))
        run.case(value < 100, f"at {value}.")

    with pytest.raises(Counterexample, match=r"at 100\."):
        sample(run, 50, example)

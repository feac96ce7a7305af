"""The small-bias generator, the Justesen code, and the count of random bits."""

from __future__ import annotations

from collections import Counter
from fractions import Fraction
from itertools import combinations, product

import numpy as np

from dnflearn.functions.dnf import DNF
from dnflearn.learners.attributes import pairs_per_round, relevant_variables
from dnflearn.learners.supply import Supply
from dnflearn.oracle.targets import as_boolean_oracle
from dnflearn.papers.justesen import JustesenCode
from dnflearn.papers.small_bias import SmallBias
from dnflearn_proofs.claims.randomness.dependence import bias
from dnflearn_proofs.ledger import Erratum, Run, gap, holds
from dnflearn_proofs.tools.functions import tables
from dnflearn_proofs.tools.matrices import bucket

GENERATOR = ("dnflearn.papers.small_bias.SmallBias",)
CODE = ("dnflearn.papers.justesen.JustesenCode",)


def _weights(generator: SmallBias) -> list[int]:
    counts = Counter(map(generator.vector, range(1 << generator.seed_bits)))
    return [counts[x] for x in range(1 << generator.n)]


@holds(
    "bjt.small_bias",
    "The generator stretches 2m bits to n bits of bias at most (n - 1)/2^m.",
    source="BJT, section 7, citing Naor and Naor",
    method="exhaustive",
    scope="every seed and test; n <= 10, m <= 5",
    deep_scope="every seed and test; n <= 14, m <= 7",
    control="the bias is at most (n - 2)/2^m",
    functions=GENERATOR,
)
def small_bias(run: Run) -> None:
    """A case is a test, a non-empty set of the bits. The seed for a given bias must be the
    shortest, so the distribution has the size O((n/lambda)^2) that the paper quotes.
    """
    for n, m in product(range(2, run.pick(10, 14) + 1), range(1, run.pick(5, 7) + 1)):
        generator = SmallBias(n, m)
        if generator.bias < 1:
            found, bound = bias(_weights(generator)), Fraction(n - run.vary(1, 2), 2**m)
            run.case(found <= bound <= generator.bias, f"n = {n}, m = {m}: {found}", 2**n - 1)
            run.case(SmallBias.at(n, generator.bias) == generator, f"n = {n}, m = {m}: the seed")


@holds(
    "bjt.justesen",
    "The Justesen code has at least its stated distance, and is decoded up to its radius.",
    source="BJT, section 7",
    method="exhaustive",
    scope="every word, n <= 12; every error at length 12, and at length 42 for n = 15",
    deep_scope="every word, n <= 16; every error at length 12, and at 42 for n = 9, 12 and 15",
    control="the decoder corrects one error more",
    functions=CODE,
)
def justesen(run: Run) -> None:
    """At length 12 each error is tried on every message; at length 42 the messages take turns.
    That the family is asymptotically good is Justesen's theorem, and is not proved here.
    """
    for n, m in product(range(1, run.pick(12, 16) + 1), (2, 3, 4)):
        if n > m * (2**m - 1):
            continue
        code = JustesenCode(n, m)
        weights = (np.bitwise_count(np.arange(1, 1 << n)[:, None] & code.rows) & 1).sum(axis=1)
        run.case(int(weights.min()) >= code.distance, f"n = {n}, m = {m}: the distance", 2**n - 1)
    for n in range(1, 7):
        _decodes(run, JustesenCode(n, 2), every_message=True)
    for n in run.pick([15], [9, 12, 15]):
        _decodes(run, JustesenCode(n, 3), every_message=False)


def _decodes(run: Run, code: JustesenCode, every_message: bool) -> None:
    places, messages = [1 << j for j in range(code.length)], range(1 << code.n)
    sizes = range(code.radius + run.vary(1, 2))
    for turn, error in enumerate(sum(some) for j in sizes for some in combinations(places, j)):
        for a in messages if every_message else [turn % len(messages)]:
            found = code.decode(bucket(a, code.rows) ^ error)
            run.case(found == a, f"n = {code.n}, m = {code.m}: message {a}, error {error:b}")


@gap(
    "bjt.random_bits",
    "The search of 5.4 lets r stand for n in the count of random bits too.",
    source="BJT, section 7, after Claim 11",
    scope="a constant function of 100 and of 10,000 variables",
    erratum=Erratum(
        grade="substantive",
        printed="The argument of 5.4 replaces n with r, which makes the learner attribute "
        "efficient in its random bits.",
        fault="Each test of 5.4 draws a uniform point of n bits.",
        witness="f = false, so r = 0; epsilon = 1/2, delta = 1/10: the search spends 3,100 random "
        "bits at n = 100 and 490,000 at n = 10,000, at least n for each test.",
        repair="Given a bound r on the relevant variables, draw the test points from a "
        "distribution of bias epsilon/2^(r/2 + 1), for O(r + log(n/epsilon)) bits each. The "
        "library does not do this.",
        survives="Given a bound on r, yes. The learner then runs on r variables, where even "
        "Figure 3 spends a number of bits that does not depend on n.",
    ),
    functions=("dnflearn.learners.attributes.relevant_variables",),
)
def random_bits_printed(run: Run) -> None:
    spent = []
    for n in 100, 10_000:
        supply = Supply(as_boolean_oracle(DNF(n, [])), 0, None, 10**6)
        relevant_variables(supply, pairs_per_round(n, Fraction(1, 2), Fraction(1, 10)))
        spent.append(supply.coins.spent)
    run.case(
        spent[1] < 10_000,
        f"f = false, so r = 0; epsilon = 1/2, delta = 1/10: the search spends {spent[0]:,} random "
        f"bits at n = 100 and {spent[1]:,} at n = 10,000, at least n for each test.",
    )


@holds(
    "bjt.random_bits.repaired",
    "A bias of lambda moves the chance of an event on r variables by at most 2^(r/2 - 1) lambda.",
    source="BJT, section 7, repaired",
    method="exhaustive",
    scope="every event on any r <= 3 of 6 variables; the generator at m = 4 and 5",
    deep_scope="every event on any r <= 4 of 8 variables; the generator at m = 4 to 6",
    control="it moves it by at most lambda/8",
    functions=GENERATOR,
)
def random_bits_repaired(run: Run) -> None:
    """The event that f(x, y) and f(x, 0) differ depends on the r relevant variables, and as a sign
    its coefficients have absolute sum at most 2^(r/2). So the repair's bias keeps a chance of
    epsilon/2 above epsilon/4, and twice as many tests suffice.
    """
    n = run.pick(6, 8)
    for m in run.pick((4, 5), (4, 5, 6)):
        weights = _weights(SmallBias(n, m))
        small, cube = bias(weights), np.array(weights).reshape([2] * n)
        for r in range(1, run.pick(3, 4) + 1):
            square = run.vary(2**r * small**2 / 4, small**2 / 64)
            for others in combinations(range(n), n - r) if 4 * square < 1 else ():
                gaps = (tables(r) < 0) @ ((cube.sum(axis=others).ravel() << r) - sum(weights))
                largest = Fraction(int(abs(gaps).max()), sum(weights) << r)
                run.case(largest**2 <= square, f"m = {m}, r = {r}: off by {largest}", len(gaps))

"""Lemma 7's codes, and Theorem 8's hard family and count."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import product
from math import comb

import numpy as np
import sympy as sp

from dnflearn.base.points import to_mask
from dnflearn.functions.dnf import DNF
from dnflearn.functions.table import TruthTable
from dnflearn.learners.constructions import greedy_code, hard_family
from dnflearn.learners.lower_bounds import code_size, gilbert_varshamov, theorem6, theorem8
from dnflearn_proofs.claims.lower_bounds.trees import Classes
from dnflearn_proofs.ledger import Run, holds
from dnflearn_proofs.tools import symbolic

_BOUNDS, _FAMILY = "dnflearn.learners.lower_bounds", "dnflearn.learners.constructions"
_DELTAS = (Fraction(1, 100), Fraction(1, 2), Fraction(3, 4))


def _least_distance(words: Sequence[Sequence[int]]) -> int:
    """Return the least Hamming distance between two of at least two words."""
    columns = np.array(words, np.int8).T.copy()
    return min(
        int((columns[:, :i] != columns[:, i, None]).sum(axis=0).min()) for i in range(1, len(words))
    )


def _table(formula: DNF) -> list[int]:
    return [int(value) for value in TruthTable.of(formula).values]


@holds(
    "bjt.lemma7",
    "Over m > 2 symbols there is a code of length n, distance c n and size (m^(1-c) / 2)^n.",
    source="BJT, Lemma 7",
    method="exhaustive",
    scope="every m <= 12, n and distance with m^n <= 4,096 and a promise above 1",
    deep_scope="every m <= 12, n and distance with m^n <= 32,768 and a promise above 1",
    control="the greedy code has size m^((1-c) n), without the 2",
    functions=(f"{_FAMILY}.greedy_code", f"{_BOUNDS}.gilbert_varshamov", f"{_BOUNDS}.code_size"),
)
def lemma7(run: Run) -> None:
    """The greedy code is built, all its distances are measured, and its size is compared.

    The balls around a maximal code cover all m^n words, and one of radius c n holds at most
    m^(c n) 2^n of them. The promise falls as c rises, so the c just above (d - 1)/n is the
    hardest for the integer distance d, and the check takes that limit.
    """
    for m, length in product(range(3, 13), range(2, 10)):
        if m**length > run.pick(4096, 32768):
            continue
        for distance in range(2, length + 1):
            promise = code_size(m, length, Fraction(distance - 1, length))
            if promise == 1:
                continue
            code = greedy_code(m, length, distance)
            counted = gilbert_varshamov(m, length, distance)
            least = run.vary(promise, m ** (length - distance))
            run.case(
                _least_distance(code) >= distance and len(code) >= max(counted, least),
                f"m = {m}, n = {length}, distance {distance}: {len(code)} words",
            )
            run.require(counted >= promise, "the count of the proof reaches the promise")


@holds(
    "bjt.lemma7.binary",
    "For m = 2 and c < 1/2, a ball of radius c n holds at most 2^((1-d) n) words, d = 1 - H(c).",
    source="BJT, proof of Lemma 7",
    method="exhaustive",
    scope="every radius, n <= 100",
    deep_scope="every radius, n <= 300",
    control="it holds at most half as many",
    remark="In the text we have, d is not defined. It is 1 - H(c), with H the binary entropy.",
    functions=(f"{_BOUNDS}.gilbert_varshamov",),
)
def binary(run: Run) -> None:
    """With c = j/n, 2^(H(c) n) is the rational n^n / (j^j (n - j)^(n - j))."""
    for n in range(3, run.pick(100, 300) + 1):
        volume = 1
        for j in range(1, (n + 1) // 2):
            volume += comb(n, j)
            bound = Fraction(n**n, j**j * (n - j) ** (n - j)) / run.vary(1, 2)
            run.case(
                volume <= bound and gilbert_varshamov(2, n, j + 1) * bound >= 2**n,
                f"n = {n}, radius {j}: {volume} words",
            )


def _families(most: int) -> Iterator[tuple[int, int, Fraction]]:
    """Yield r, s and each epsilon that asks for a whole distance, where the words are few."""
    for t, u in product(range(1, 4), range(1, 5)):
        if (2 * u + 2) ** (1 << t) <= most:
            for distance in range(1, 1 << t):
                yield t + u, 1 << t, Fraction(distance, 4 << t)


@holds(
    "bjt.theorem8",
    "The hard family has ((2u+2)^(1-4 epsilon) / 2)^s DNF of s terms that lie 2 epsilon apart.",
    source="BJT, Theorem 8",
    method="exhaustive",
    scope="every pair of every family with s = 2 or 4, u <= 4 and up to 1,296 words",
    deep_scope="every pair of every family with s = 2 or 4, u <= 4",
    control="they lie more than 2 epsilon apart",
    remark="The construction needs s to be a power of two and epsilon < 1/4, and says nothing "
    "unless (2u+2)^(1-4 epsilon) > 2. Its formulas have at most s terms and r relevant variables. "
    "In the text we have, the first line of the distance calculation repeats y(1) for y(2).",
    functions=(f"{_FAMILY}.hard_family", f"{_BOUNDS}.code_size", f"{_BOUNDS}.theorem8"),
)
def family(run: Run) -> None:
    """Two different symbols disagree on at least half of the points at their address.

    So words c s apart give formulas c/2 = 2 epsilon apart. The family is built, and its distances
    are measured on truth tables. Theorem 6, applied to its actual size, must reach the shipped
    bound.
    """
    for r, s, epsilon in _families(run.pick(1296, 10000)):
        promise = code_size(2 * (r - s.bit_length() + 1) + 2, s, 4 * epsilon)
        if promise == 1:
            continue
        formulas = hard_family(r, s, epsilon)
        where = f"r = {r}, s = {s}, epsilon = {epsilon}"
        run.case(len(formulas) >= promise and all(f.size <= s for f in formulas), where)
        for delta in _DELTAS:
            run.case(theorem6(len(formulas), delta) >= theorem8(r, s, epsilon, delta), where)
        distance = Fraction(_least_distance([_table(f) for f in formulas]), 1 << r)
        run.case(
            run.vary(distance >= 2 * epsilon, distance > 2 * epsilon),
            f"{where}: two formulas lie {distance} apart",
            count=comb(len(formulas), 2),
        )


@holds(
    "bjt.theorem8.growth",
    "For fixed epsilon < 1/4 and large u, the count is at least (1 - 4 epsilon) s log(2u+2) / 2.",
    source="BJT, Theorem 8",
    method="symbolic",
    scope="all s, all epsilon < 1/4, all u with (1 - 4 epsilon) log(2u+2) >= 2",
    control="it is at least 2/3 of (1 - 4 epsilon) s log(2u+2)",
)
def growth(run: Run) -> None:
    """The logarithm of Lemma 7's size is s ((1 - c) log(2u+2) - 1), which gives the Omega."""
    s, m, odds = sp.symbols("s m v", positive=True)
    excess, rate = sp.Symbol("x", nonnegative=True), 1 / (1 + odds)
    bits = sp.Symbol("L", positive=True)
    count = s * (rate * bits - 1)
    size = sp.expand_log(sp.log((m**rate / 2) ** s)) / sp.log(2)
    symbolic.identity(run, size, count.subs(bits, sp.log(m) / sp.log(2)), "the size's logarithm")
    share = run.vary(Fraction(1, 2), Fraction(2, 3))
    margin = (count - s * rate * bits * share).subs(bits, (2 + excess) / rate)
    symbolic.nonnegative(run, margin, "the count less its share")


@holds(
    "bjt.theorem8.count",
    "Any learner of the hard family needs log((1 - delta) ((2u+2)^(1-c) / 2)^s) queries.",
    source="BJT, end of the proof of Theorem 8",
    method="exhaustive",
    scope="every query tree, r <= 2, s <= 2, 4 epsilons, every delta",
    control="the factor 1 - delta may be left out, even for delta = 3/4",
    remark="The proof's last count leaves out Theorem 6's term in delta. For a fixed delta that is "
    "a constant, which the theorem's Omega absorbs.",
    functions=(f"{_FAMILY}.hard_family",),
)
def count(run: Run) -> None:
    """The best tree of each depth q learns a share 1 - delta of the family, and c is 4 epsilon.

    Both sides are raised to a power that clears the exponent's denominator, so all is exact.
    """
    for r, t, k in product((1, 2), (0, 1), range(4)):
        s, u, c = 1 << t, r - t, Fraction(1, 2 << k)
        members = [_number(f) for f in hard_family(r, s, c / 4)]
        for q, counts in enumerate(Classes([1] * (1 << r)).learned(c / 4, accept_equal=False)):
            share = Fraction(int(counts[to_mask(members)]), len(members))
            room = (2 ** (q + s) / run.vary(share, Fraction(1))) ** c.denominator
            needed = (2 * u + 2) ** (s * (c.denominator - c.numerator))
            where = f"r = {r}, s = {s}, epsilon = {c / 4}"
            if share:
                run.case(room >= needed, f"{where}: {q} queries learn {share} of the family")


def _number(formula: DNF) -> int:
    return sum(value << x for x, value in enumerate(_table(formula)))


@holds(
    "bjt.theorem8.count.repaired",
    "Any learner of the hard family needs the library's count, which has the term in delta.",
    source="BJT, Theorem 8",
    method="exhaustive",
    scope="every query tree, r <= 2, s <= 2, 4 epsilons, 15 deltas",
    control="two more queries are needed",
    functions=(f"{_FAMILY}.hard_family", f"{_BOUNDS}.theorem8"),
)
def count_repaired(run: Run) -> None:
    """One query fewer than the shipped bound, and the best tree learns too few of the family.

    The family is that of all the powers of two up to s together, as the bound takes the best.
    """
    for r, s, k in product((1, 2), (1, 2), range(4)):
        epsilon = Fraction(1, 8 << k)
        members = {_number(f) for size in {1, s} for f in hard_family(r, size, epsilon)}
        best = Classes([1] * (1 << r)).learned(epsilon, accept_equal=False)
        for delta in (Fraction(j, 16) for j in range(1, 16)):
            if bound := theorem8(r, s, epsilon, delta):
                learned = int(best[run.vary(bound - 1, bound + 1)][sum(1 << f for f in members)])
                run.case(
                    learned < (1 - delta) * len(members),
                    f"r = {r}, s = {s}, epsilon = {epsilon}, delta = {delta}: {learned} learned",
                )

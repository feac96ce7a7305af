"""Throwing away long conjunctions, in Theorems 2 and 4."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from fractions import Fraction
from itertools import combinations, combinations_with_replacement, product

import numpy as np

from dnflearn import DNF, TruthTable, exact
from dnflearn.base.points import to_mask
from dnflearn.learners.khardon_plans import disjoint_width, signed_sum_width
from dnflearn_proofs.claims.khardon.formulas import conjunctions
from dnflearn_proofs.ledger import Erratum, Run, gap, holds
from dnflearn_proofs.tools.functions import Integers

_COMMON = 8  # Enough shared literals to keep every epsilon below 1.


@gap(
    "khardon.theorem2.scale",
    "Dropping the terms longer than log(2m/epsilon) leaves a squared error below epsilon.",
    source="Khardon, Theorem 2",
    scope="AND of 2, in the +1/-1 values of item 1",
    erratum=Erratum(
        printed="The probability that f and g differ equals their squared error, and Theorem 1 "
        "is applied to g.",
        fault="That is so for 0/1 values, but Theorem 1 rests on item 1, which needs +1/-1 values.",
        witness="AND of 2, epsilon = 3/5: the term is dropped, and the squared error is 1.",
        repair="Learn 1 - 2f, whose squared errors are four times as large, and drop the terms "
        "longer than log(8m/epsilon).",
        survives="Yes. The sparsity grows by a factor of four.",
    ),
    functions=("dnflearn.exact.distance",),
)
def theorem2_scale(run: Run) -> None:
    """A single literal is never dropped, since log(2/epsilon) > 1, so this is the smallest."""
    f, epsilon = DNF(2, [{0: 1, 1: 1}]), Fraction(3, 5)
    g = DNF(2, [term for term in f.terms if 2 ** len(term) <= 2 * f.size / epsilon])
    run.require(exact.distance(f, g) <= epsilon / 2, "the printed step is right in 0/1 values")
    error = 4 * exact.distance(f, g)
    text = f"AND of 2, epsilon = {epsilon}: the term is dropped, and the squared error is {error}."
    run.case(error < epsilon, text)


def _long_sums(count: int, signs: tuple[int, ...]) -> Iterator[tuple[str, Integers]]:
    """Yield the table of each sum of so many signed conjunctions on two variables."""
    parts = [
        (f"{sign:+} ({DNF(2, [term])})", sign * TruthTable.of(DNF(2, [term])).values.astype(int))
        for term, sign in product(conjunctions(2), signs)
    ]
    for chosen in combinations_with_replacement(parts, count):
        names, tables = zip(*chosen, strict=True)
        yield " ".join(names), np.sum(tables, axis=0)


def _within_half(run: Run, where: str, table: Integers, cut: int) -> None:
    """State that a dropped sum costs epsilon/2, if the cut is at ``log(cut / epsilon)``.

    Each conjunction also has `_COMMON` literals on other variables. The hardest epsilon is the
    one that puts the cut right at that length.
    """
    epsilon = Fraction(cut, 2**_COMMON)
    error = Fraction(int(((2 * table) ** 2).sum()), len(table) << _COMMON)
    run.case(error <= epsilon / 2, f"{where}, each with {_COMMON} more literals")


@holds(
    "khardon.theorem2.scale.repaired",
    "Dropping the terms longer than log(8m/epsilon) leaves a +1/-1 squared error of epsilon/2.",
    source="Khardon, Theorem 2",
    method="exhaustive",
    scope="every m <= 4 dropped terms that differ in two variables, at the hardest epsilon",
    control="log(7m/epsilon) will do",
)
def theorem2_scale_repaired(run: Run) -> None:
    """The difference is -2 on the dropped terms and 0 elsewhere, and there are at most m."""
    for m in range(1, 5):
        for where, table in _long_sums(m, (1,)):
            _within_half(run, where, np.minimum(table, 1), run.vary(8, 7) * m)


@holds(
    "khardon.theorem2.cut",
    "The library's cut for disjoint terms is low enough, and no lower one is.",
    source="Khardon, Theorem 2",
    method="exhaustive",
    scope="m <= 8 disjoint terms just past the cut; epsilon = 1/16, 2/16, ..., 15/16",
    control="terms one literal shorter may be dropped too",
    functions=("dnflearn.learners.khardon_plans.disjoint_width", "dnflearn.exact.probability"),
)
def theorem2_cut(run: Run) -> None:
    """The worst formula has all its m terms one literal longer than those that are kept."""
    for m, k in product(range(1, 9), range(1, 16)):
        epsilon = Fraction(k, 16)
        n = disjoint_width(m, epsilon) + run.vary(1, 0)
        f = DNF(n, [{i: x >> i & 1 for i in range(n)} for x in range(m)])
        error = 4 * exact.probability(f)
        run.case(epsilon / 4 < error <= epsilon / 2, f"m = {m}, epsilon = {epsilon}")


def _overlapping(m: int, j: int, common: int = 0) -> DNF:
    """Return m monotone terms such that any j + 1 of them, and no j, hold every variable."""
    spared = [*combinations(range(m), j), *[()] * common]
    terms = [{v: 1 for v, some in enumerate(spared) if i not in some} for i in range(m)]
    return DNF(len(spared), terms)


def _dropped(f: DNF, width: int) -> Fraction:
    """Return the 0/1 squared error of the signed sum without its conjunctions past ``width``."""
    signs: Counter[int] = Counter()
    for size in range(1, f.size + 1):
        for chosen in combinations(f.terms, size):
            if len(variables := {i for term in chosen for i in term}) > width:
                signs[to_mask(variables)] += (-1) ** size
    pairs = product(signs.items(), repeat=2)
    return Fraction(sum(Fraction(s * t, 1 << (a | b).bit_count()) for (a, s), (b, t) in pairs))


@gap(
    "khardon.theorem4",
    "The 2^m conjunctions of the signed sum can be cut as in Theorem 2, at a cost of epsilon/2.",
    source="Khardon, Theorem 4",
    scope="five terms over ten variables, in 0/1 values",
    erratum=Erratum(
        grade="substantive",
        printed="The formula is a signed sum of 2^m conjunctions, to which the arguments of "
        "Theorem 2 apply.",
        fault="Those need the truncated sum to be Boolean, and here it is not: where "
        "dropped conjunctions overlap, their number is squared. For the witness, give each pair "
        "of terms a variable, and let each term be the AND of the variables of the other pairs.",
        witness="5 terms of 6 literals over 10 variables, epsilon = 1/15: the conjunctions "
        "longer than 9 are dropped, and the squared error is 9/256, above epsilon/2.",
        repair="With N = 2^m - 1 conjunctions, drop those longer than log(8 N^2/epsilon).",
        survives="Yes. For m = log n the sparsity is still polynomial, about 8 n^3/epsilon.",
    ),
)
def theorem4(run: Run) -> None:
    """The 16 conjunctions of three or more terms are all the AND of the ten variables.

    Their signs add up to 6, so they cost 36 times its volume, where Theorem 2 allows for 32.
    With seven terms the same construction passes epsilon itself, the premise of Theorem 1.
    """
    larger, its_epsilon = _overlapping(7, 3), Fraction(257, 2**35)
    run.require(2**34 <= 2 * 127 / its_epsilon <= 2 * 128 / its_epsilon < 2**35, "the cut is 34")
    run.require(_dropped(larger, 34) > its_epsilon, "seven terms pass epsilon")
    f, epsilon, width = _overlapping(5, 2), Fraction(1, 15), 9
    for count in (31, 32):
        run.require(2**width <= 2 * count / epsilon < 2 << width, "the cut, however it is counted")
    error = _dropped(f, width)
    text = (
        f"{f.size} terms of {len(f.terms[0])} literals over {f.n} variables, epsilon = {epsilon}: "
        f"the conjunctions longer than {width} are dropped, and the squared error is {error}, "
        "above epsilon/2."
    )
    run.case(error <= epsilon / 2, text)


@holds(
    "khardon.theorem4.repaired",
    "Dropping those of N conjunctions that are longer than log(8 N^2/epsilon) costs epsilon/2.",
    source="Khardon, Theorem 4",
    method="exhaustive",
    scope="every N <= 3 signed conjunctions that differ in two variables, at the hardest epsilon",
    deep_scope="the same for N <= 5",
    control="log(8 N/epsilon) will do",
    functions=("dnflearn.learners.khardon_plans.signed_sum_width",),
)
def theorem4_repaired(run: Run) -> None:
    """The square of the dropped sum is a signed sum of at most N^2 products of two conjunctions.

    Each product is zero, or a conjunction at least as long as its factors. Here the squared error
    is summed over the truth table, in +1/-1 values. N equal conjunctions meet the bound. The cut is
    read from the library, and must be the stated one.
    """
    width = run.vary(signed_sum_width, disjoint_width)
    for count in range(1, run.pick(3, 5) + 1):
        cut = next(
            j for j in range(1, 2**_COMMON) if width(count, Fraction(j, 2**_COMMON)) < _COMMON
        )
        for where, table in _long_sums(count, (1, -1)):
            _within_half(run, where, table, cut)
        run.case(
            cut == 8 * count**2, f"the library cuts {count} conjunctions at log({cut}/epsilon)"
        )


@holds(
    "khardon.theorem4.cut",
    "The library's cut for a signed sum is low enough for the formulas that break the printed one.",
    source="Khardon, Theorem 4",
    method="exhaustive",
    scope="the witness's family, m <= 6, padded to be cut at each of its lengths",
    control="Theorem 2's cut, log(8N/epsilon), will do",
    functions=("dnflearn.learners.khardon_plans.signed_sum_width",),
)
def theorem4_cut(run: Run) -> None:
    """Each formula gets 2m + 4 more literals in every term, so that the cut can fall inside it."""
    width_of = run.vary(signed_sum_width, disjoint_width)
    for j, m in combinations(range(1, 7), 2):
        f, count = _overlapping(m, j, 2 * m + 4), 2**m - 1
        for length in range(len(f.terms[0]), f.n + 1):
            epsilon = Fraction(8 * count ** run.vary(2, 1), 2**length)
            error = 4 * _dropped(f, width_of(count, epsilon))
            run.require(error > 0 and epsilon < 1, "something is dropped, and the bound is below 1")
            run.case(error <= epsilon / 2, f"m = {m}, j = {j}, epsilon = {epsilon}")

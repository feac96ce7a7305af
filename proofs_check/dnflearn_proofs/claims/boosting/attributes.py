"""Section 5.4: the search for relevant variables."""

from __future__ import annotations

from fractions import Fraction
from itertools import product

import numpy as np

from dnflearn.base.bisection import Bisection
from dnflearn.base.points import point_range
from dnflearn.base.rigorous import ceil_log2
from dnflearn.base.types import Booleans, Packed
from dnflearn.learners.attributes import pairs_per_round, relevant_variables
from dnflearn.learners.supply import Supply
from dnflearn.oracle.targets import as_boolean_oracle
from dnflearn.papers.coins import Coins
from dnflearn_proofs.claims.boosting.covers import smallest
from dnflearn_proofs.ledger import Run, holds
from dnflearn_proofs.tools import functions

_SOURCE = "BJT, section 5.4"


class _InTurn(Coins):
    """Coins that give all points in turn, so that a round of ``2 ** n`` pairs misses nothing."""

    def points(self, count: int, n: int) -> Packed:
        start = self.spent // n
        self.spent += count * n
        return point_range(start, start + count) % np.uint64(1 << n)


def _relevant(n: int) -> Booleans:
    """Say, for each function and variable, whether the variable is relevant."""
    f, x = functions.tables(n), np.arange(1 << n)
    return np.stack([(f != f[:, x ^ 1 << i]).any(axis=1) for i in range(n)], axis=1)


@holds(
    "bjt.attribute_efficiency",
    "The search finds the r relevant variables in r + 1 rounds and r bisections.",
    source=_SOURCE,
    method="exhaustive",
    scope="all functions, n <= 4, up to permutation and negation",
    control="r rounds are enough",
    remark="The text counts r rounds; one more finds nothing and ends the search. Each test takes "
    "two queries, and a bisection up to ceil(log n). The text's total has log^2 n, but one log n "
    "is enough, as its definition of attribute efficiency asks.",
    functions=("dnflearn.learners.attributes.relevant_variables",),
)
def search(run: Run) -> None:
    """Each round but the last adds a relevant variable (the .bisection claim, for every function).

    The shipped search runs on coins that give every point in each round, so it must end with
    exactly the relevant variables. With random points, a round wrongly ends it with probability at
    most delta/2n (the .test claim), and at most n rounds can do so. The projection is then within
    epsilon/2, is a DNF no larger (.projection), and is learned to epsilon/2 with confidence
    delta/2.
    """
    for n in range(1, 5):
        relevant, pairs = _relevant(n), 1 << n
        for f in functions.classes(n, "permute", "negate"):
            expected = tuple(np.flatnonzero(relevant[f.number]).tolist())
            supply = Supply(as_boolean_oracle(f.function), _InTurn(0), None, 1 << 20)
            found, r = relevant_variables(supply, pairs), len(expected)
            run.case(
                found == expected
                and supply.queries <= run.vary(r + 1, r) * 2 * pairs + r * ceil_log2(n),
                f"{f}: {found} in {supply.queries} queries",
                count=f.size,
            )


@holds(
    "bjt.attribute_efficiency.bisection",
    "From f(x, y) != f(x, 0), ceil(log n) queries find a relevant variable outside V.",
    source=_SOURCE,
    method="exhaustive",
    scope="all functions, n <= 4, every V and every such point",
    control="floor(log n) queries are enough",
    functions=("dnflearn.base.bisection.Bisection",),
)
def bisection(run: Run) -> None:
    """All functions are searched in one batch: a point's bits above n name its function."""
    for n in range(1, 5):
        values, relevant = functions.tables(n).ravel(), _relevant(n)
        for point, kept in product(range(1 << n), repeat=2):
            if kept & point == kept != point:
                numbers = np.flatnonzero(values[point :: 1 << n] != values[kept :: 1 << n])
                found, calls = _bisect_all(values, numbers << n | point, numbers << n | kept)
                outside = (point ^ kept) >> found & 1 == 1
                run.case(
                    bool((relevant[numbers, found] & outside).all())
                    and calls <= run.vary(ceil_log2(n), n.bit_length() - 1),
                    f"n = {n}, from {point:b} to {kept:b}: {calls} queries",
                    count=len(numbers),
                )


def _bisect_all(
    values: functions.Integers, left: functions.Integers, right: functions.Integers
) -> tuple[functions.Integers, int]:
    ends = (end.astype(np.uint64)[:, None] for end in (left, right))
    bisection, calls = Bisection(next(ends), next(ends), values[left], values[right]), 0
    while len(middle := bisection.middles()):
        bisection.narrow(values[middle[:, 0]])
        calls += 1
    return bisection.variables, calls


@holds(
    "bjt.attribute_efficiency.test",
    "(2/epsilon) ln(2n/delta) pairs miss a distance epsilon/2 with probability at most delta/2n.",
    source=_SOURCE,
    method="exhaustive",
    scope="exact probabilities, 5 values of n, 4 of epsilon, 3 of delta",
    control="nine tenths of the pairs are enough",
    functions=("dnflearn.learners.attributes.pairs_per_round",),
)
def missing(run: Run) -> None:
    """The probability is (1 - epsilon/2)^l, which is at most exp(-epsilon l/2)."""
    for n, a, b in product((1, 2, 64, 1000, 10**6), (2, 3, 10, 100), (2, 100, 10**6)):
        epsilon, delta = Fraction(1, a), Fraction(1, b)
        pairs = pairs_per_round(n, epsilon, delta) * run.vary(10, 9) // 10
        run.case(
            (1 - epsilon / 2) ** pairs <= delta / (2 * n),
            f"n = {n}, epsilon = {epsilon}, delta = {delta}",
        )


@holds(
    "bjt.attribute_efficiency.projection",
    "Setting the variables outside V to 0 does not raise the DNF size.",
    source=_SOURCE,
    method="exhaustive",
    scope="all functions, n <= 4, every V",
    control="it lowers the size whenever it changes the function",
)
def projection(run: Run) -> None:
    """Each term either disappears or loses literals."""
    for n in range(1, 5):
        true, x, sizes = functions.tables(n) < 0, np.arange(1 << n), smallest(n).sizes
        for V in range(1 << n):
            numbers = true[:, x & V] @ (1 << x)
            changed = numbers != np.arange(len(numbers))
            drop = (sizes - sizes[numbers])[changed]
            run.case(bool((drop >= run.vary(0, 1)).all()), f"n = {n}, V = {V:b}", count=len(drop))

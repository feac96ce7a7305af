"""The arithmetic of the proofs, for all values of the parameters."""

from __future__ import annotations

from itertools import combinations, product

import sympy as sp

from dnflearn_proofs.ledger import Run, holds
from dnflearn_proofs.tools import symbolic


@holds(
    "khardon.theorem1.budget",
    "At theta^2 <= 3 epsilon/8t, the shares epsilon/2, t theta^2 and epsilon/8 add up to at most "
    "epsilon, and Hoeffding's bounds for the L estimates add up to delta/2.",
    source="Khardon, Theorem 1",
    method="symbolic",
    scope="every t, epsilon, delta and number of coefficients found",
    control="the threshold may be sqrt(epsilon / 2t)",
)
def theorem1_budget(run: Run) -> None:
    """By item 2, repaired, what the search may miss costs epsilon/2 + t theta^2.

    Each of the L coefficients found is estimated to within sqrt(epsilon / 8L) from
    16 L ln(4L/delta) / epsilon points, and by Hoeffding all are, but for a chance of delta/2.
    """
    epsilon, delta, t, found = sp.symbols("epsilon delta t L", positive=True)
    u = sp.Symbol("u", nonnegative=True)
    square = run.vary(3, 4) * epsilon / (8 * t) / (1 + u)
    accuracy = sp.sqrt(epsilon / (8 * found))
    total = epsilon / 2 + t * square + found * accuracy**2
    symbolic.nonnegative(run, epsilon - total, "the squared error")
    size = 16 * found * sp.log(4 * found / delta) / epsilon
    symbolic.identity(run, 2 * found * sp.exp(-size * accuracy**2 / 2), delta / 2, "the chance")


@holds(
    "khardon.lemma1.margin",
    "One more error of at most e takes a sum from within j e to within (j + 1) e. At j = t that "
    "is at most 1 for e <= 1/t, and at most 1/4 for e <= 1/4t.",
    source="Khardon, Lemma 1",
    method="symbolic",
    scope="every t and all errors",
    control="they may err by 9/8 as much",
)
def lemma1_margin(run: Run) -> None:
    """By induction on the terms of the sum: after j of them, it is off by at most j e.

    A character is +1 or -1, so the next term adds at most e. At j = t that is below 1 for the
    library's e = 1/t, and at most 1/4 for the printed e = 1/4t.
    """
    t, e, j = sp.symbols("t e j", positive=True)
    a, b = sp.symbols("a b", nonnegative=True)
    for old, new in product((1, -1), repeat=2):
        off = old * j * e / (1 + a) + new * e / (1 + b)
        symbolic.nonnegative(run, (j + 1) * e - off, "one more term")
    more = run.vary(sp.Rational(1), sp.Rational(9, 8))
    for allowed, margin in ((1 / t, sp.Rational(1)), (1 / (4 * t), sp.Rational(1, 4))):
        symbolic.nonnegative(run, margin - t * more * allowed / (1 + a), "all t terms")


@holds(
    "khardon.norm",
    "A magnitude c <= theta has c^2 <= theta c, and at theta = 7 epsilon / 8(2N + 1), theta (2N + "
    "1) + epsilon/8 is at most epsilon.",
    source="Khardon, the remark after Theorem 3",
    method="symbolic",
    scope="every N, epsilon and c",
    control="the same at theta = epsilon / (2N + 1)",
)
def norm(run: Run) -> None:
    """This is the route of Kushilevitz and Mansour, which the note avoids; it needs no cut.

    By Lemma 2 the magnitudes of a conjunction's coefficients add up to 1, so those of 1 - 2F add
    up to at most 2N + 1. A coefficient c under theta has c^2 <= theta |c|. The estimates take
    the last eighth of epsilon. The library uses this threshold when it is the higher one.
    """
    epsilon, count, theta = sp.symbols("epsilon N theta", positive=True)
    u = sp.Symbol("u", nonnegative=True)
    magnitude = theta / (1 + u)
    symbolic.nonnegative(run, theta * magnitude - magnitude**2, "a light coefficient")
    total = 2 * count + 1
    threshold = run.vary(7, 8) * epsilon / (8 * (2 * count + 1))
    symbolic.nonnegative(run, epsilon - threshold * total - epsilon / 8, "the squared error")


@holds(
    "khardon.theorem4.inclusion_exclusion",
    "An OR of m terms is the alternating sum of their 2^m - 1 conjunctions.",
    source="Khardon, Theorem 4",
    method="symbolic",
    scope="m <= 6, for all values of the terms",
    deep_scope="m <= 9, for all values of the terms",
    control="the conjunction of all m terms may be left out",
    remark="The sums are over increasing indices, and there are 2^m - 1 conjunctions, not 2^m.",
)
def inclusion_exclusion(run: Run) -> None:
    """The printed identity f OR g = f + g - fg, applied m - 1 times.

    If the terms are disjoint the products vanish, which gives the plain sum of Theorem 2.
    """
    for f, g in product((0, 1), repeat=2):
        run.require(f | g == f + g - f * g, "OR is f + g - fg")
    terms = sp.symbols(f"t:{run.pick(6, 9)}")
    so_far: sp.Expr = sp.Integer(0)
    for m, term in enumerate(terms, 1):
        so_far = sp.expand(so_far + term - so_far * term)
        sizes = range(1, m + run.vary(1, 0))
        parts = (sp.Mul((-1) ** (k + 1), *s) for k in sizes for s in combinations(terms[:m], k))
        symbolic.identity(run, so_far, sp.Add(*parts), f"m = {m}")

"""Theorem 6 and its equation (11), against optimal query trees."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from itertools import combinations_with_replacement

import sympy as sp

from dnflearn.learners.lower_bounds import theorem6
from dnflearn_proofs.claims.lower_bounds.trees import Classes
from dnflearn_proofs.ledger import Run, holds
from dnflearn_proofs.tools import symbolic

_FUNCTIONS = ("dnflearn.learners.lower_bounds.theorem6",)


@holds(
    "bjt.theorem6",
    "Error below epsilon on a class 2 epsilon apart takes ceil(log((1 - delta) |C|)) - 1 queries.",
    source="BJT, Theorem 6",
    method="exhaustive",
    scope="every class and query tree, n = 2, point masses 1 or 2, every epsilon",
    control="so does an error of at most epsilon, which the printed proof accepts",
    remark="The proof has error <= epsilon and 2 epsilon < D(f1, f2). Section 2 defines error < "
    "epsilon, and the theorem assumes 2 epsilon <= D(f1, f2). With those signs the proof is right.",
    functions=_FUNCTIONS,
)
def printed(run: Run) -> None:
    """The theorem as stated, under section 2's definition of an epsilon-approximator.

    The strict sign matters: three functions of two variables, each true at one point, lie 1/2
    apart, and constant false is within exactly 1/4 of them all.
    """
    for masses in combinations_with_replacement((1, 2), 4):
        _best_trees(run, masses, spare=1, accept_equal=run.control)


@holds(
    "bjt.theorem6.repaired",
    "Theorem 6 holds even without its -1: it takes ceil(log((1 - delta) |C|)) queries.",
    source="BJT, Theorem 6, sharpened",
    method="exhaustive",
    scope="every class and query tree, n = 2, point masses 0 to 2, every epsilon",
    deep_scope="every class and query tree, n = 2, point masses 0 to 4, every epsilon",
    control="one more query is needed",
    functions=_FUNCTIONS,
)
def sharpened(run: Run) -> None:
    """No hypothesis is within less than epsilon of two members, so q queries learn at most 2^q.

    Dynamic programming finds the best tree of each depth for all 65,536 classes. By equation (11)
    random bits do not help, and an example tells no more than a query at the same point. It is
    enough to try each epsilon that is half a distance: between those, the classes are the same and
    learning is harder. A case is a class and a depth at which the bound is positive.
    """
    for masses in combinations_with_replacement(range(run.pick(3, 5)), 4):
        if any(masses):
            _best_trees(run, masses, spare=run.vary(0, -1), accept_equal=False)


def _best_trees(run: Run, masses: Sequence[int], spare: int, accept_equal: bool) -> None:
    """State that no tree beats the library's bound by more than ``spare`` queries."""
    classes = Classes(masses)
    for distance in classes.distances():
        apart, where = classes.separated(distance), f"masses {masses}, epsilon = {distance / 2}"
        sizes = classes.sizes[apart].tolist()
        for q, counts in enumerate(classes.learned(distance / 2, accept_equal=accept_equal)):
            pairs = Counter(zip(sizes, counts[apart].tolist(), strict=True))
            for (size, learned), count in sorted(pairs.items()):
                if learned and (bound := _bound(size, learned)) > max(spare, 0):
                    what = f"{where}: {q} queries learn {learned} of {size} functions"
                    run.case(q >= bound - spare, what, count=count)


def _bound(size: int, learned: int) -> int:
    """Return the bound at the least delta for which a tree that learns so many succeeds."""
    return theorem6(size, 1 - Fraction(learned, size) or Fraction(1, 2 * size))


@holds(
    "bjt.equation11",
    "Some fixed coins and example points succeed on at least 1 - delta of the class.",
    source="BJT, equation (11)",
    method="symbolic",
    scope="all success tables and probabilities, up to 4 functions and 4 outcomes",
    deep_scope="all success tables and probabilities, up to 8 functions and 8 outcomes",
    control="they succeed on at least 1 - delta/2 of the class",
    remark="What is fixed is the examples' points; their labels vary with the target. In the text "
    "we have, the proof fixes the examples themselves.",
)
def equation11(run: Run) -> None:
    """Averaging. Let S[f, j] say whether the outcome j of the coins, of probability p[j], learns f.

    If every function's row has mean at least 1 - delta and M is the largest column sum, then
    M - (1 - delta) |C| is the sum of p[j] (M - column j) and of the rows' excesses.
    """
    delta, most = sp.symbols("delta M", positive=True)
    for size in range(2, run.pick(5, 9)):
        odds = sp.symbols(f"w:{size}", positive=True)
        p = [w / sp.Add(*odds) for w in odds]
        table = [sp.symbols(f"S{f}_:{size}", nonnegative=True) for f in range(size)]
        rows = [sp.Add(*(x * y for x, y in zip(p, row, strict=True)), delta, -1) for row in table]
        columns = [most - sp.Add(*column) for column in zip(*table, strict=True)]
        parts = [sp.Mul(x, y, evaluate=False) for x, y in zip(p, columns, strict=True)]
        symbolic.nonnegative(
            run,
            most - (1 - run.vary(1 * delta, delta / 2)) * size,
            f"{size} functions and outcomes",
            certificate=sp.Add(*parts, *rows, evaluate=False),
            given=[*rows, *columns],
            example={most: size},
        )

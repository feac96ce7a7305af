"""Theorem 6 and its equation (11), against optimal query trees."""

from __future__ import annotations

from collections import Counter
from fractions import Fraction
from itertools import combinations_with_replacement

import sympy as sp

from dnflearn.base.points import to_mask
from dnflearn.learners.lower_bounds import theorem6
from dnflearn_proofs.claims.lower_bounds.trees import Classes
from dnflearn_proofs.ledger import Erratum, Run, holds, refuted
from dnflearn_proofs.tools import symbolic

_FUNCTIONS = ("dnflearn.learners.lower_bounds.theorem6",)


@refuted(
    "bjt.theorem6",
    "Error <= epsilon on a class 2 epsilon apart takes ceil(log((1 - delta) |C|)) - 1 queries.",
    source="BJT, Theorem 6 and its proof",
    scope="three one-point functions, n = 2; no witness has n = 1",
    functions=_FUNCTIONS,
    erratum=Erratum(
        printed="The proof accepts a hypothesis whose error is at most epsilon, and then uses "
        "2 epsilon < D(f1, f2).",
        fault="The theorem assumes only 2 epsilon <= D(f1, f2).",
        witness="Three functions of 2 variables, each true at one point, with epsilon = 1/4 and "
        "delta = 1/10: the bound is 1 query, and the best learner makes 0.",
        repair="Ask for error below epsilon, as the definition in section 2 does. The bound then "
        "holds even without its -1.",
        survives="Yes. Under section 2's definition the theorem is true as stated, and Theorem 8 "
        "is unaffected.",
    ),
)
def printed(run: Run) -> None:
    """Constant false is within 1/4 of all three functions, although they lie 1/2 apart.

    The bound is positive only for three functions or more, and on one variable no learner beats it.
    """
    line = Classes([1, 1])
    for distance in line.distances():
        best = line.learned(distance / 2, accept_equal=True)
        beaten = [(counts > 2 << q) & line.separated(distance) for q, counts in enumerate(best)]
        run.require(not any(row.any() for row in beaten), "one variable gives no witness")
    square, members = Classes([1, 1, 1, 1]), (1, 2, 4)
    epsilon, delta = Fraction(1, 4), Fraction(1, 10)
    run.require(bool(square.separated(2 * epsilon)[to_mask(members)]), "they lie 2 epsilon apart")
    bound, queries = theorem6(len(members), delta) - 1, square.queries(members, epsilon, delta)
    run.case(
        queries >= bound,
        f"Three functions of 2 variables, each true at one point, with epsilon = {epsilon} and "
        f"delta = {delta}: the bound is {bound} query, and the best learner makes {queries}.",
    )


@holds(
    "bjt.theorem6.repaired",
    "Error below epsilon on a class 2 epsilon apart takes ceil(log((1 - delta) |C|)) queries.",
    source="BJT, Theorem 6",
    method="exhaustive",
    scope="every class and query tree, n = 2, point masses 0 to 2, every epsilon",
    deep_scope="every class and query tree, n = 2, point masses 0 to 4, every epsilon",
    control="one more query is needed",
    functions=_FUNCTIONS,
)
def repaired(run: Run) -> None:
    """No hypothesis is within less than epsilon of two members, so q queries learn at most 2^q.

    Dynamic programming finds the best tree of each depth for all 65,536 classes. By equation (11)
    random bits do not help, and an example tells no more than a query at the same point. It is
    enough to try each epsilon that is half a distance: between those, the classes are the same and
    learning is harder. A case is a class and a depth at which the bound is positive.
    """
    for masses in combinations_with_replacement(range(run.pick(3, 5)), 4):
        if not any(masses):
            continue
        classes = Classes(masses)
        for distance in classes.distances():
            apart = classes.separated(distance)
            sizes = classes.sizes[apart].tolist()
            for q, counts in enumerate(classes.learned(distance / 2, accept_equal=False)):
                pairs = Counter(zip(sizes, counts[apart].tolist(), strict=True))
                _compare(run, q, pairs, f"masses {masses}, epsilon = {distance / 2}")


def _compare(run: Run, q: int, pairs: Counter[tuple[int, int]], where: str) -> None:
    for (size, learned), count in pairs.items():
        if learned:
            delta = 1 - Fraction(learned, size) or Fraction(1, 2 * size)
            if bound := theorem6(size, delta):
                what = f"{where}: {q} queries learn {learned} of {size} functions"
                run.case(q >= run.vary(bound, bound + 1), what, count=count)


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
        )

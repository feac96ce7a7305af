"""The counting behind BJT's Theorem 6, for every domain, class and number of queries.

A deterministic learner asks the point ``asks[i][h]`` as its query number i, where the bits of h are
the answers so far. After q queries it gives the hypothesis ``gives[h]``.
"""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction
from functools import partial
from itertools import product

import z3
from z3 import And, If, Implies

from dnflearn import DecisionTree, TruthTable
from dnflearn.learners.lower_bounds import theorem6
from dnflearn_proofs.claims.proved.entry import agree, in_turn, settle
from dnflearn_proofs.ledger import Run, holds
from dnflearn_proofs.tools.proving.kernel import Term, Theorem, define, induct, prove
from dnflearn_proofs.tools.proving.notation import (
    ONE,
    Summing,
    Weighted,
    every,
    indicator,
    size,
)
from dnflearn_proofs.tools.proving.rules import counted, exchange, member, positive, summed


def _arrays(sort: z3.SortRef, depth: int = 1) -> z3.SortRef:
    return _arrays(z3.ArraySort(z3.IntSort(), sort), depth - 1) if depth else sort


q, points, members, coins, i, j, x, h, r = z3.Ints("q points members coins i j x h r")
epsilon, delta = z3.Reals("epsilon delta")
D, P = z3.Consts("D P", _arrays(z3.RealSort()))
f, (C, gives) = (
    z3.Const("f", _arrays(z3.BoolSort())),
    z3.Consts("C gives", _arrays(z3.BoolSort(), 2)),
)
asks = z3.Const("asks", _arrays(z3.IntSort(), 2))
_ASKS, _GIVES = z3.Const("Asks", _arrays(asks.sort())), z3.Const("Gives", _arrays(gives.sort()))
"""A learner with coins has such a pair for each outcome r of them, whose probability is P[r]."""
_DOMAIN, _CLASS, _LEAVES = Weighted(points, D.__getitem__), Weighted(members), Weighted(size(q))
_COINS = Weighted(coins, P.__getitem__)

answers = define(
    "answers",
    [q, asks, f],
    z3.IntVal(0),
    lambda answers: 2 * answers(q, asks, f) + If(f[asks[q][answers(q, asks, f)]], 1, 0),
)
"""``answers(q, asks, f)`` has the answers of f to the first q queries as its bits."""


def _distance(f: Term, g: Term, E: Summing = _DOMAIN) -> Term:
    return E(lambda x: indicator(f[x] != g[x]))


def _near(h: Term, j: Term) -> Term:
    return indicator(_distance(C[j], gives[h]) < epsilon)


_APART = every(members, lambda i: every(i, lambda j: _distance(C[i], C[j]) >= 2 * epsilon))
_SEPARATED = And(_DOMAIN.nonnegative, _APART)


def _one_each() -> Theorem:
    """No hypothesis is near two members."""

    def triangle(E: Summing) -> Term:
        detour = _distance(C[i], gives[h], E) + _distance(C[j], gives[h], E)
        return _distance(C[i], C[j], E) <= detour

    def near(end: Term) -> Term:
        return Weighted(end)(lambda j: _near(h, j))

    far = summed(_DOMAIN, x, triangle, member(_DOMAIN.nonnegative, x), given=_SEPARATED)
    alone = Implies(And(_SEPARATED, i < members, j <= i, _near(h, i) == 1), near(j) == 0)
    earlier = induct(alone, j, far, member(_APART, i, j)).at({j: i})
    return induct(Implies(And(_SEPARATED, i <= members), near(i) <= 1), i, earlier).at({i: members})


def _deterministic() -> Theorem:
    """A learner with q queries and no coins learns at most 2^q members."""
    leaf = answers(q, asks, C[j])

    def leaves_near(j: Term, S: Summing = _LEAVES) -> Term:
        return S(lambda h: _near(h, j))

    def learned(S: Summing) -> Term:
        return S(lambda j: _near(answers(q, asks, C[j]), j))

    def at_most_one(S: Summing) -> Term:
        return S(lambda h: _CLASS(lambda j: _near(h, j))) <= S(lambda _: ONE)

    so_far = leaves_near(j, Weighted(h))
    own = induct(so_far >= If(And(leaf >= 0, leaf < h), _near(leaf, j), 0), h).at({h: size(q)})
    in_range = induct(And(leaf >= 0, leaf < size(q)), q)
    return prove(
        Implies(_SEPARATED, learned(_CLASS) <= z3.ToReal(size(q))),
        summed(_CLASS, j, lambda S: learned(S) <= S(leaves_near), own, in_range),
        exchange(_LEAVES, _CLASS, _near),
        summed(_LEAVES, h, at_most_one, _one_each(), given=_SEPARATED),
        counted(size(q)),
        positive(q),
    )


def _averaging(learns: Callable[[Term, Term], Term], likely: Term) -> list[Theorem]:
    """Equation (11): the members learned number (1 - delta) |C| or more, on average."""
    trees = {asks: _ASKS[r], gives: _GIVES[r]}

    def each_member(S: Summing) -> Term:
        return (1 - delta) * S(lambda _: ONE) <= S(lambda j: _COINS(lambda r: learns(r, j)))

    def each_outcome(E: Summing) -> Term:
        return E(lambda r: _CLASS(lambda j: learns(r, j))) <= z3.ToReal(size(q)) * E(lambda _: ONE)

    facts = _deterministic().at(trees), member(_COINS.nonnegative, r)
    return [
        summed(_CLASS, j, each_member, member(likely, j), given=likely),
        exchange(_COINS, _CLASS, learns),
        summed(_COINS, r, each_outcome, *facts, given=And(_SEPARATED, _COINS.nonnegative)),
        counted(members),
    ]


def _same_answers(run: Run) -> None:
    """Compare the definition with the library's tree, whose variables stand for the points."""
    for leaf in range(4):
        low, high = (2, leaf == 0, leaf == 1), (0, leaf == 2, leaf == 3)
        for number, reached in enumerate(TruthTable.of(DecisionTree(3, (1, low, high))).values):
            target = [bool(number >> point & 1) for point in range(3)]
            agree(run, answers(q, asks, f) == leaf, reached, q=2, asks=[[1], [2, 0]], f=target)


@in_turn
@holds(
    "bjt.theorem6.counting",
    "Let the functions of C lie 2 epsilon or more apart under D. If a learner with q adaptive "
    "queries gets an error below epsilon w.p. >= 1 - delta on each, then (1 - delta) |C| <= 2^q.",
    source="BJT, Theorem 6",
    method="proved",
    scope="every finite domain, D, C and q; every learner whose coins have finitely many outcomes",
    control="the same for an error of at most epsilon, which the printed proof accepts",
    functions=(
        "dnflearn.DecisionTree",
        "dnflearn.learners.lower_bounds.theorem6",
    ),
)
def counting(run: Run) -> None:
    """Each outcome of the coins fixes a tree of queries, with a hypothesis at each of its 2^q
    leaves. By the triangle inequality no hypothesis is within less than epsilon of two members, so
    a tree learns at most 2^q. Average over the coins.
    """
    _same_answers(run)
    enough = (1 - delta) * z3.ToReal(members) <= z3.ToReal(size(q))
    for many, tenths, asked in product(range(1, 10), (1, 2, 5), range(4)):
        at = {"members": many, "delta": Fraction(tenths, 10), "q": asked}
        agree(run, enough, asked >= theorem6(many, Fraction(tenths, 10)), **at)

    def learns(r: Term, j: Term) -> Term:
        error = _distance(C[j], _GIVES[r][answers(q, _ASKS[r], C[j])])
        return indicator(run.vary(error < epsilon, error <= epsilon))

    likely = every(members, lambda j: _COINS(lambda r: learns(r, j)) >= 1 - delta)
    premise = And(_DOMAIN.is_distribution, _APART, _COINS.is_distribution, likely)
    one_point = [[x == i for x in range(4)] for i in range(3)]
    searching = {"q": 2, "Asks": [[[0], [1, 1]]], "Gives": [[one_point[i] for i in (2, 1, 0, 0)]]}
    learner = run.vary(searching, {"q": 0, "Asks": [[]], "Gives": [[[False] * 4]]})
    example = {"points": 4, "D": [Fraction(1, 4)] * 4, "members": 3, "C": one_point, "coins": 1}
    accuracy = {"epsilon": Fraction(1, 4), "delta": Fraction(1, 10)}
    facts = partial(_averaging, learns, likely)
    settle(run, premise, enough, facts, **example, P=[1], **learner, **accuracy)

"""A DNF as a signed sum of conjunctions, and how sparse such a sum is."""

from __future__ import annotations

from itertools import product

import z3
from z3 import And, If, Implies, Not, Or

from dnflearn.learners.khardon_plans import sparsity
from dnflearn_proofs.claims.proved import cube
from dnflearn_proofs.claims.proved.cube import FREQUENCIES, a, chi, coefficient, n, uniform, x
from dnflearn_proofs.claims.proved.entry import agree, in_turn, settle
from dnflearn_proofs.claims.proved.terms import (
    ABSENT,
    T,
    formula,
    meets,
    same_formulas,
    support,
    table,
    terms,
    width,
)
from dnflearn_proofs.ledger import Run, holds
from dnflearn_proofs.tools.proving.kernel import Term, Theorem, define, induct, prove
from dnflearn_proofs.tools.proving.notation import (
    ONE,
    TRUE,
    ZERO,
    Body,
    Summing,
    Weighted,
    every,
    indicator,
    size,
    total,
)
from dnflearn_proofs.tools.proving.rules import (
    member,
    paired,
    positive,
    summed,
)

m, j, k, S, w = z3.Ints("m j k S w")
weights, constant = z3.Array("weights", z3.IntSort(), z3.RealSort()), z3.Real("constant")

_all_of = define(
    "all_of",
    [m, n, terms, S, x],
    TRUE,
    lambda all_of: And(Or(S % 2 == 0, meets(n, terms[m], x)), all_of(m, n, terms, S / 2, x)),
)
"""Whether x satisfies those of m terms that the bits of S choose."""
_odd = define("odd", [m, S], Not(TRUE), lambda odd: (S % 2 == 1) != odd(m, S / 2))
"""Whether they choose an odd number."""


@in_turn
@holds(
    "khardon.theorem4.inclusion_exclusion.proved",
    "In 0/1 values, an OR of m terms is the sum of the conjunctions of its non-empty sets of "
    "terms, with the sign + for a set of odd size and - for one of even size.",
    source="Khardon, Theorem 4",
    method="proved",
    scope="every n, m, DNF and point",
    control="every sign is +",
    functions=("dnflearn.DNF",),
)
def inclusion_exclusion(run: Run) -> None:
    """With the empty set, the sum is -1 if no term holds and else 0. By induction on m: pair the
    sets with and without a new term. The two cancel if that term holds.
    """
    same_formulas(run)

    def signed(m: Term) -> Body:
        return lambda S: If(_all_of(m, n, terms, S, x), If(_odd(m, S), ONE, run.vary(-ONE, ONE)), 0)

    def proper(S: Term) -> Term:
        return If(S == 0, ZERO, signed(m)(S))

    sets = Weighted(size(m))

    def cancelling(sum: Summing) -> Term:
        pairs = sum(lambda S: signed(m + 1)(2 * S) + signed(m + 1)(2 * S + 1))
        return pairs == (1 - table(terms[m])(x)) * sum(signed(m))

    def facts() -> list[Theorem]:
        first = prove(Weighted(k + 1)(signed(m)) == Weighted(k)(signed(m)) + signed(m)(k))
        step = paired(sets, size(m), signed(m + 1)), summed(sets, S, cancelling), positive(m)
        whole = sets(signed(m)) == indicator(formula(m, x)) - 1
        empty = induct(Implies(S == 0, signed(m)(S) == -1), m, at=[{S: S / 2}])
        apart = Weighted(S)(proper) == Weighted(S)(signed(m)) + indicator(S > 0)
        return [
            induct(whole, m, *step, base=[first.at({k: 0, m: 0})]),
            induct(apart, S, empty).at({S: size(m)}),
            positive(m),
        ]

    example = {"n": 2, "m": 2, "terms": [(1, ABSENT), (ABSENT, 0)], "x": 2}
    settle(run, x < size(n), sets(proper) == indicator(formula(m, x)), facts, **example)


def _sum(count: Term) -> Body:
    return lambda x: constant + total(count, lambda j: weights[j] * table(terms[j])(x))


def _nonzero(count: Term) -> Body:
    """Say whether a frequency is 0, or has a coefficient that is not."""
    return lambda a: indicator(Or(a == 0, coefficient(n, _sum(count), a) != 0))


def _one_more_term() -> list[Theorem]:
    """A conjunction adds no frequency but its own, and one of those is 0."""

    def of(E: Summing, f: Body) -> Term:
        return E(lambda x: f(x) * chi(n, a, x))

    def own(a: Term) -> Term:
        return indicator(coefficient(n, table(terms[j]), a) != 0)

    def union(S: Summing) -> Term:
        return S(_nonzero(j + 1)) <= S(_nonzero(j)) + S(own) - S(lambda a: indicator(a == 0))

    linear = summed(
        uniform(n),
        x,
        lambda E: of(E, _sum(j + 1)) == of(E, _sum(j)) + weights[j] * of(E, table(terms[j])),
    )
    its = support().at({T: terms[j]})
    return [summed(FREQUENCIES, a, union, linear, its), its, _only_zero(), positive(n)]


def _only_zero() -> Theorem:
    return induct(Weighted(k).chance(lambda a: a == 0) == indicator(k > 0), k).at({k: size(n)})


def _no_term() -> list[Theorem]:
    """A constant has no frequency but 0."""
    none = z3.IntVal(0)

    def scaled(E: Summing) -> Term:
        return E(lambda x: _sum(none)(x) * chi(n, a, x)) == constant * E(lambda x: chi(n, a, x))

    def same(S: Summing) -> Term:
        return S(_nonzero(none)) == S(lambda a: indicator(a == 0))

    only = summed(FREQUENCIES, a, same, summed(uniform(n), x, scaled), cube.balanced())
    return [only, _only_zero(), positive(n)]


@in_turn
@holds(
    "khardon.theorem2.sparsity",
    "A constant plus a weighted sum of m conjunctions, each of at most w literals, has at most "
    "m(2^w - 1) + 1 non-zero coefficients.",
    source="Khardon, Theorems 2 to 4",
    method="proved",
    scope="every n, m, w and such sum",
    control="it has at most m(2^w - 1)",
    functions=("dnflearn.DNF", "dnflearn.learners.khardon_plans.sparsity"),
    uses=("khardon.lemma2.proved", "fourier.orthonormality.proved"),
)
def sparse(run: Run) -> None:
    """By induction on m. By Lemma 2 a conjunction brings at most 2^w frequencies, and 0 is one."""
    same_formulas(run)

    def most(count: Term) -> Term:
        return z3.ToReal(count) * (z3.ToReal(size(w)) - 1) + 1

    for count, literals in product(range(4), repeat=2):
        agree(run, most(m), sparsity(count, literals), m=count, w=literals)
    short = every(m, lambda j: width(n, terms[j]) <= w)
    found = FREQUENCIES.chance(lambda a: coefficient(n, _sum(m), a) != 0)

    def fewer(S: Summing) -> Term:
        return S(lambda a: indicator(coefficient(n, _sum(m), a) != 0)) <= S(_nonzero(m))

    def facts() -> list[Theorem]:
        rising = induct(
            Implies(k <= w, size(k) <= size(w)), w, positive(w), _doubled(), base=[_doubled()]
        )
        step = *_one_more_term(), member(short, j), rising.at({k: width(n, terms[j])})
        goal = Implies(And(short, j <= m), FREQUENCIES(_nonzero(j)) <= most(j))
        bounded = induct(goal, j, *step, base=_no_term()).at({j: m})
        return [bounded, summed(FREQUENCIES, a, fewer), positive(n)]

    example = {"n": 2, "m": 2, "w": 1, "terms": [(1, ABSENT), (ABSENT, 0)], "weights": (1, 3)}
    settle(run, short, found <= most(m) - run.vary(0, 1), facts, **example, constant=1)


def _doubled() -> Theorem:
    """2^k, by its definition, if k is 0 or w + 1."""
    zero = induct(Implies(k == 0, size(k) == 1), k)
    next = induct(Implies(k == w + 1, size(k) == 2 * size(w)), k)
    return prove(And(zero.formula, next.formula), zero, next)

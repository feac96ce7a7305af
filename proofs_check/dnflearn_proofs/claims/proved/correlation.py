"""The correlation lemma behind the Harmonic Sieve, for every n."""

from __future__ import annotations

from fractions import Fraction

import z3
from z3 import And, If, Implies

from dnflearn.learners.schedule import advantage
from dnflearn_proofs.claims.proved import cube
from dnflearn_proofs.claims.proved.cube import FREQUENCIES, a, chi, n, x
from dnflearn_proofs.claims.proved.entry import agree, in_turn, settle
from dnflearn_proofs.claims.proved.terms import T, formula, hat, norm, same_formulas, table, terms
from dnflearn_proofs.ledger import Run, holds
from dnflearn_proofs.tools.proving.kernel import Term, Theorem, induct, prove
from dnflearn_proofs.tools.proving.notation import (
    ONE,
    Body,
    Summing,
    Weighted,
    every,
    magnitude,
    size,
    total,
)
from dnflearn_proofs.tools.proving.rules import member, positive, summed

s, j = z3.Ints("s j")
D, theta = z3.Array("D", z3.IntSort(), z3.RealSort()), z3.Real("theta")
E = Weighted(size(n), D.__getitem__)


def _f(x: Term) -> Term:
    return If(formula(s, x), ONE, -ONE)


def _correlation(a: Term) -> Term:
    return E(lambda x: _f(x) * chi(n, a, x))


_SMALL = every(size(n), lambda a: magnitude(_correlation(a)) <= theta)


def _with_one_term() -> Theorem:
    """If no parity's correlation with f passes theta, nor does that of a conjunction."""
    u, v = z3.Reals("u v")
    product = prove(Implies(magnitude(v) <= theta, u * v <= theta * magnitude(u)))
    bounded = summed(
        FREQUENCIES,
        a,
        lambda S: S(lambda a: hat(a) * _correlation(a)) <= theta * S(lambda a: magnitude(hat(a))),
        product.at({u: hat(a), v: _correlation(a)}),
        member(_SMALL, a),
        given=_SMALL,
    )
    expanded = cube.expansion(E, table(T), lambda y: y, _f)
    goal = Implies(_SMALL, E(lambda x: table(T)(x) * _f(x)) <= theta)
    return prove(goal, *expanded, bounded, norm())


def _met(count: Term, x: Term) -> Term:
    return total(count, lambda j: table(terms[j])(x))


def _with_all_terms() -> Theorem:
    """So its correlation with the number of true terms is at most s theta."""

    def weighted(count: Term) -> Body:
        return lambda x: _met(count, x) * _f(x)

    def one_more(E: Summing) -> Term:
        return E(weighted(j + 1)) == E(weighted(j)) + E(lambda x: table(terms[j])(x) * _f(x))

    none = summed(E, x, lambda E: E(weighted(z3.IntVal(0))) == 0)
    facts = summed(E, x, one_more), _with_one_term().at({T: terms[j]}), positive(n)
    goal = Implies(_SMALL, E(weighted(j)) <= z3.ToReal(j) * theta)
    return induct(goal, j, *facts, base=[none, positive(n)]).at({j: s})


def _margin() -> Theorem:
    """With p = 2 (the number of true terms) - 1, the mean of f p is at least that of 1."""

    def at_least_one(E: Summing) -> Term:
        constant = E(lambda x: _f(x) * chi(n, 0, x))
        return E(lambda _: ONE) <= 2 * E(lambda x: _met(s, x) * _f(x)) - constant

    counts = induct(If(formula(s, x), _met(s, x) >= 1, _met(s, x) == 0), s)
    facts = counts, cube.sign().at({a: 0}), member(E.nonnegative, x)
    return summed(E, x, at_least_one, *facts, given=E.nonnegative)


@in_turn
@holds(
    "bjt.correlation.proved",
    "Let f be an s-term DNF with values +1 and -1, and D any distribution. If |E_D[f chi_a]| <= "
    "theta for every a, then theta >= 1/(2s+1).",
    source="BJT, proof of Lemma 3 and section 5.2, after Jackson",
    method="proved",
    scope="every n, s, DNF and distribution",
    control="theta >= 1/(2s)",
    functions=("dnflearn.DNF", "dnflearn.learners.schedule.advantage"),
    uses=("fourier.inversion.proved", "khardon.lemma2.proved"),
)
def correlation(run: Run) -> None:
    """Take the largest correlation for theta: it is at least 1/(2s+1).

    With true as +1 and p = 2 (the number of true terms) - 1, f p >= 1 at every point. The
    magnitudes of a term's coefficients add up to 1, so 1 <= E[f p] <= (2s+1) theta.
    """
    same_formulas(run)
    least = 1 / (2 * z3.ToReal(s) + 1)
    for count in range(1, 5):
        agree(run, least, 2 * advantage(count, 1), s=count)

    def facts() -> list[Theorem]:
        r = z3.Real("r")
        divided = prove(Implies(And(r >= 0, (2 * r + 1) * theta >= 1), theta >= 1 / (2 * r + 1)))
        constant = member(_SMALL, z3.IntVal(0))
        return [_margin(), _with_all_terms(), constant, positive(n), divided.at({r: z3.ToReal(s)})]

    conclusion = theta >= run.vary(least, 1 / (2 * z3.ToReal(s)))
    example = {"n": 3, "s": 1, "terms": [(1, 1, 1)], "D": [Fraction(1, 10)] * 7 + [Fraction(3, 10)]}
    settle(run, And(E.is_distribution, _SMALL), conclusion, facts, **example, theta=Fraction(2, 5))

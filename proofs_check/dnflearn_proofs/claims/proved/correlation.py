"""The correlation lemma behind the Harmonic Sieve, and Feldman's use of it, for every n."""

from __future__ import annotations

from fractions import Fraction

import z3
from z3 import And, If, Implies

from dnflearn.learners.schedule import advantage
from dnflearn_proofs.claims.proved import cube
from dnflearn_proofs.claims.proved.cube import FREQUENCIES, a, chi, coefficient, n, uniform, x
from dnflearn_proofs.claims.proved.entry import agree, in_turn, settle
from dnflearn_proofs.claims.proved.fourier import FFT, same_coefficients
from dnflearn_proofs.claims.proved.terms import T, formula, hat, norm, same_formulas, table, terms
from dnflearn_proofs.ledger import Run, holds
from dnflearn_proofs.tools.proving.kernel import Term, Theorem, induct, prove
from dnflearn_proofs.tools.proving.notation import (
    ONE,
    Body,
    Summing,
    Weighted,
    every,
    half,
    magnitude,
    size,
    total,
)
from dnflearn_proofs.tools.proving.rules import general, member, positive, summed, times

s, j = z3.Ints("s j")
D, theta = z3.Array("D", z3.IntSort(), z3.RealSort()), z3.Real("theta")


def _f(x: Term) -> Term:
    return If(formula(s, x), ONE, -ONE)


def _correlation(E: Summing, a: Term) -> Term:
    return E(lambda x: _f(x) * chi(n, a, x))


def _small(E: Summing) -> Term:
    return every(size(n), lambda a: magnitude(_correlation(E, a)) <= theta)


def _with_one_term(E: Weighted) -> Theorem:
    """If no parity's correlation with f passes theta, nor does that of a conjunction."""
    u, v = z3.Reals("u v")
    product = prove(Implies(magnitude(v) <= theta, u * v <= theta * magnitude(u)))
    bounded = summed(
        FREQUENCIES,
        a,
        lambda S: (
            S(lambda a: hat(a) * _correlation(E, a)) <= theta * S(lambda a: magnitude(hat(a)))
        ),
        product.at({u: hat(a), v: _correlation(E, a)}),
        member(_small(E), a),
        given=_small(E),
    )
    expanded = cube.expansion(E, table(T), lambda y: y, _f)
    goal = Implies(_small(E), E(lambda x: table(T)(x) * _f(x)) <= theta)
    return prove(goal, *expanded, bounded, norm())


def _met(count: Term, x: Term) -> Term:
    return total(count, lambda j: table(terms[j])(x))


def _with_all_terms(E: Weighted) -> Theorem:
    """So its correlation with the number of true terms is at most s theta."""

    def weighted(count: Term) -> Body:
        return lambda x: _met(count, x) * _f(x)

    def one_more(E: Summing) -> Term:
        return E(weighted(j + 1)) == E(weighted(j)) + E(lambda x: table(terms[j])(x) * _f(x))

    none = summed(E, x, lambda E: E(weighted(z3.IntVal(0))) == 0)
    facts = summed(E, x, one_more), _with_one_term(E).at({T: terms[j]}), positive(n)
    goal = Implies(_small(E), E(weighted(j)) <= z3.ToReal(j) * theta)
    return induct(goal, j, *facts, base=[none, positive(n)]).at({j: s})


def _margin(E: Weighted) -> Theorem:
    """With p = 2 (the number of true terms) - 1, the mean of f p is at least that of 1."""

    def at_least_one(E: Summing) -> Term:
        constant = E(lambda x: _f(x) * chi(n, 0, x))
        return E(lambda _: ONE) <= 2 * E(lambda x: _met(s, x) * _f(x)) - constant

    counts = induct(If(formula(s, x), _met(s, x) >= 1, _met(s, x) == 0), s)
    facts = counts, cube.sign().at({a: 0}), member(E.nonnegative, x)
    return summed(E, x, at_least_one, *facts, given=E.nonnegative)


def _light(E: Weighted) -> Theorem:
    """Non-negative weights add up to at most (2s+1) theta, if no correlation passes theta."""
    goal = E(lambda _: ONE) <= (2 * z3.ToReal(s) + 1) * theta
    facts = _margin(E), _with_all_terms(E), member(_small(E), z3.IntVal(0)), positive(n)
    return prove(Implies(And(E.nonnegative, _small(E)), goal), *facts)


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
    E, least = Weighted(size(n), D.__getitem__), 1 / (2 * z3.ToReal(s) + 1)
    for count in range(1, 5):
        agree(run, least, 2 * advantage(count, 1), s=count)

    def facts() -> list[Theorem]:
        r = z3.Real("r")
        divided = prove(Implies(And(r >= 0, (2 * r + 1) * theta >= 1), theta >= 1 / (2 * r + 1)))
        return [_light(E), divided.at({r: z3.ToReal(s)})]

    conclusion = theta >= run.vary(least, 1 / (2 * z3.ToReal(s)))
    example = {"n": 3, "s": 1, "terms": [(1, 1, 1)], "D": [Fraction(1, 10)] * 7 + [Fraction(3, 10)]}
    settle(
        run, And(E.is_distribution, _small(E)), conclusion, facts, **example, theta=Fraction(2, 5)
    )


@in_turn
@holds(
    "feldman.coefficients",
    "Let f be an s-term DNF with values +1 and -1, and let g have values in [-1, 1]. If no "
    "coefficient of f - g has a magnitude above theta, then E|f - g| <= (2s+1) theta.",
    source="after Feldman; it restores the sample bound of BJT, section 5.3",
    method="proved",
    scope="every n, s, DNF and g; uniform points",
    control="E|f - g| <= 2s theta",
    functions=("dnflearn.DNF", *FFT),
    uses=("bjt.correlation.proved",),
)
def coefficients(run: Run) -> None:
    """Since f - g has the sign of f, its coefficients are the correlations of f under the weights
    |f - g|/2^n. The proof of the correlation lemma bounds the sum of those weights.
    """
    same_formulas(run)
    same_coefficients(run)
    g = z3.Const("g", D.sort())
    bounded = every(size(n), lambda x: magnitude(g[x]) <= 1)

    def gap(x: Term) -> Term:
        return _f(x) - g[x]

    close = every(size(n), lambda a: magnitude(coefficient(n, gap, a)) <= theta)
    distance = uniform(n)(lambda x: magnitude(gap(x)))

    def facts() -> list[Theorem]:
        E = Weighted(size(n), lambda x: half(n) * magnitude(gap(x)))
        ours, plain = E.first(x), uniform(n).first(x)
        same = And(
            ours.nonnegative,
            ours(lambda _: ONE) == plain(lambda x: magnitude(gap(x))),
            _correlation(ours, a) == plain(lambda x: gap(x) * chi(n, a, x)),
        )
        each = member(bounded, x), positive(n), cube.sign(), times(half(n), magnitude(gap(x)))
        sums = induct(Implies(And(bounded, x <= size(n)), same), x, *each).at({x: size(n)})
        small = general(
            size(n),
            a,
            lambda a: magnitude(_correlation(E, a)) <= theta,
            *(sums, member(close, a), positive(n)),
            given=And(bounded, close),
        )
        return [_light(E), sums, small, positive(n)]

    conclusion = distance <= (2 * z3.ToReal(s) + run.vary(1, 0)) * theta
    example = {"n": 3, "s": 1, "terms": [(1, 1, 1)], "g": [Fraction(-2, 3)] * 7 + [0]}
    settle(run, And(bounded, close), conclusion, facts, **example, theta=Fraction(1, 6))

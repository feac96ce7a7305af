"""What a shift and a matrix do to the coefficients, for every n and k."""

from __future__ import annotations

from itertools import product

import z3
from z3 import And, If, Implies

from dnflearn.papers.codes import span
from dnflearn_proofs.claims.proved import cube
from dnflearn_proofs.claims.proved.cube import FREQUENCIES, a, b, chi, n, uniform, x, xor, y
from dnflearn_proofs.claims.proved.entry import agree, in_turn, settle
from dnflearn_proofs.claims.proved.fourier import FFT, TABLE, f, hat, same_coefficients
from dnflearn_proofs.ledger import Run, holds
from dnflearn_proofs.tools import matrices
from dnflearn_proofs.tools.proving.kernel import Term, Theorem, define, induct, prove
from dnflearn_proofs.tools.proving.notation import (
    TRUE,
    Body,
    Summing,
    Weighted,
    every,
    indicator,
    size,
)
from dnflearn_proofs.tools.proving.rules import positive, summed, times

k, p, z, shift = z3.Ints("k p z I")
R = z3.Array("R", z3.IntSort(), z3.IntSort())

image = define(
    "image",
    [k, n, R, p],
    z3.IntVal(0),
    lambda image: xor(n, If(p % 2 == 1, R[k], 0), image(k, n, R, p / 2)),
)
"""``image(k, n, R, p)`` is R p, for k columns. The last column goes with the lowest bit of p."""
bucket = define(
    "bucket",
    [k, n, R, a],
    z3.IntVal(0),
    lambda bucket: 2 * bucket(k, n, R, a) + If(chi(n, a, R[k]) == 1, 0, 1),
)
"""``bucket(k, n, R, a)`` is a'R, in the same order."""
_MATRIX = every(k, lambda j: And(R[j] >= 0, R[j] < size(n)))


def _of_sum(u: Term, v: Term) -> list[Theorem]:
    """The sum of two points is a point, and its character is the product of theirs."""
    points = {x: u, y: v}
    signs = [cube.sign().at({x: point}) for point in (u, v)]
    return [cube.multiplicative().at(points), cube.xor_range().at(points), *signs]


def _adjoint() -> Theorem:
    """The character of a at R p is that of a'R at p."""
    point, frequency = image(k, n, R, p), bucket(k, n, R, a)
    ranges = And(point >= 0, frequency >= 0, frequency < size(k))
    goal = Implies(_MATRIX, And(ranges, chi(n, a, point) == chi(k, frequency, p)))
    at_zero = cube.sign().at({x: 0}), cube.sign().at({a: 0, x: a})
    column = _of_sum(If(p % 2 == 1, R[k], 0), image(k, n, R, p / 2))
    return induct(goal, k, *column, *at_zero, at=[{p: p / 2}], base=at_zero)


def _filtered(
    bits: Term, point: Body, frequency: Term, *facts: Theorem, given: Term = TRUE
) -> list[Theorem]:
    """Expand the coefficient at z of f(point(y) + I), if chi_a(point(y)) is chi_frequency(y)."""
    mean, facts = uniform(bits), (*facts, *_of_sum(point(y), shift))

    def moved(y: Term) -> Term:
        return xor(n, point(y), shift)

    def probe(y: Term) -> Term:
        return chi(bits, z, y)

    def seen(a: Term, E: Summing = mean) -> Term:
        return E(lambda y: probe(y) * chi(n, a, moved(y)))

    def factored(E: Summing) -> Term:
        return seen(a, E) == chi(n, a, shift) * E(lambda y: probe(y) * chi(bits, frequency, y))

    def signed(a_: Term) -> Term:
        return chi(n, a_, shift) * indicator(z == z3.substitute(frequency, (a, a_)))

    inside = And(given, z < size(bits))
    one = prove(
        Implies(And(inside, a < size(n)), seen(a) == signed(a)),
        summed(mean, y, factored, *facts, given=given),
        cube.orthonormal().at({n: bits, a: z, b: frequency}),
        *facts,
        positive(bits),
    )
    all_of_them = summed(
        FREQUENCIES,
        a,
        lambda S: S(lambda a: hat(a) * seen(a)) == S(lambda a: hat(a) * signed(a)),
        one,
        times(hat(a), signed(a) - seen(a)),
        given=inside,
    )
    return [
        all_of_them,
        positive(bits),
        *cube.expansion(mean, f, moved, probe, *facts, given=given),
    ]


def _same_products(run: Run) -> None:
    for columns, point in product(matrices.every_matrix(2, 3), range(8)):
        common = {"k": 3, "n": 2, "R": columns[::-1]}
        agree(run, image(k, n, R, p), span(columns)[point], p=point, **common)
        agree(run, bucket(k, n, R, a), matrices.bucket(point % 4, columns), a=point % 4, **common)


@in_turn
@holds(
    "fourier.aliasing.proved",
    "The coefficient of p -> f(Rp + I) at z is the sum, over all a with a'R = z, of chi_a(I) times "
    "the coefficient of f at a.",
    source="behind BJT, section 4.2.1",
    method="proved",
    scope="every n and k, real function, n x k matrix R, I and z",
    control="the signs chi_a(I) may be left out",
    functions=(*FFT, "dnflearn.papers.codes.span"),
    uses=("fourier.inversion.proved", "fourier.orthonormality.proved"),
)
def aliasing(run: Run) -> None:
    """By induction on k, chi_a(Rp) is the character of a'R at p. Expand f in its series, change
    the order of the sums, and use orthonormality on k bits.
    """
    same_coefficients(run)
    _same_products(run)
    found = cube.coefficient(k, lambda p: f(xor(n, image(k, n, R, p), shift)), z)
    signs = run.vary(shift, z3.IntVal(0))
    held = FREQUENCIES(lambda a: hat(a) * (chi(n, a, signs) * indicator(z == bucket(k, n, R, a))))

    def facts() -> list[Theorem]:
        adjoint = _adjoint().at({p: y})
        return _filtered(k, lambda p: image(k, n, R, p), bucket(k, n, R, a), adjoint, given=_MATRIX)

    premise = And(_MATRIX, z < size(k), shift < size(n))
    settle(run, premise, found == held, facts, n=3, k=2, f=TABLE, R=(3, 6), I=4, z=1)


@in_turn
@holds(
    "fourier.shift.proved",
    "The coefficient of x -> f(x + I) at z is chi_z(I) times that of f.",
    source="BJT, sections 4.2.1 and 4.3",
    method="proved",
    scope="every n, real function, I and z",
    control="shifting the input changes no coefficient",
    functions=FFT,
    uses=("fourier.inversion.proved", "fourier.orthonormality.proved"),
)
def shifted(run: Run) -> None:
    """The proof of aliasing, with the identity for R. Only a = z is left in the sum."""
    same_coefficients(run)
    found = cube.coefficient(n, lambda x: f(xor(n, x, shift)), z)
    expected = hat(z) * run.vary(chi(n, z, shift), 1)

    def facts() -> list[Theorem]:
        so_far = Weighted(b)(lambda a: hat(a) * (chi(n, a, shift) * indicator(z == a)))
        only_z = induct(so_far == If(z < b, expected, 0), b).at({b: size(n)})
        return [only_z, *_filtered(n, lambda x: x, a)]

    premise = And(z < size(n), shift < size(n))
    settle(run, premise, found == expected, facts, n=3, f=TABLE, I=6, z=3)

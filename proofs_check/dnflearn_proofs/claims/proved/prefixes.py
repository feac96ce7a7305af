"""The identity of Kushilevitz and Mansour for the weight under a prefix, for every n."""

from __future__ import annotations

import z3
from z3 import And, If, Implies

from dnflearn_proofs.claims.proved.cube import FREQUENCIES, a, chi, coefficient, n, uniform, x, y
from dnflearn_proofs.claims.proved.entry import in_turn, settle
from dnflearn_proofs.claims.proved.fourier import FFT, TABLE, f, plancherel, same_coefficients
from dnflearn_proofs.ledger import Run, holds
from dnflearn_proofs.tools.proving.kernel import Term, Theorem, induct, prove
from dnflearn_proofs.tools.proving.notation import (
    Summing,
    Weighted,
    half,
    size,
    square,
)
from dnflearn_proofs.tools.proving.rules import (
    blocks,
    positive,
    summed,
)

j, k, z = z3.Ints("j k z")


def _joined(prefix: Term, suffix: Term) -> Term:
    """Return the point with a prefix as its j lowest bits, and a suffix as its n others."""
    return suffix * size(j) + prefix


def _restricted(suffix: Term, E: Summing | None = None) -> Term:
    """Return the coefficient at z of f with its suffix fixed."""
    return (E or uniform(j))(lambda y: f(_joined(y, suffix)) * chi(j, z, y))


def _splits() -> Theorem:
    """The number of points, their weight and a character all split into prefix and suffix."""
    sizes = And(size(n + j) == size(n) * size(j), half(n + j) == half(n) * half(j))
    whole = chi(n + j, _joined(z, a), _joined(y, x))
    parts = Implies(And(z < size(j), y < size(j)), whole == chi(j, z, y) * chi(n, a, x))
    rest = chi(k, a / 2, x / 2)
    longer = chi(k + 1, a, x) == If(And(a % 2 == 1, x % 2 == 1), -rest, rest)
    unfolded = prove(And(size(k + 1) == 2 * size(k), half(k + 1) == half(k) / 2, longer))
    step = unfolded.at({k: n + j, a: a * size(j + 1) + z, x: x * size(j + 1) + y})
    return induct(And(sizes, parts), j, step, positive(j), at=[{z: z / 2, y: y / 2}])


def _in_two_stages() -> Theorem:
    """A coefficient under the prefix z is one of the function `_restricted`."""
    wide, splits = uniform(n + j), (_splits(), positive(j))

    def summand(point: Term) -> Term:
        return f(point) * chi(n + j, _joined(z, a), point)

    def block(x: Term, end: Term) -> Term:
        return Weighted(end)(lambda y: summand(_joined(y, x)))

    prefix = z < size(j)
    some = half(j) * block(x, y) == _restricted(x, uniform(j).first(y)) * chi(n, a, x)
    inner = induct(Implies(And(prefix, y <= size(j)), some), y, *splits).at({y: size(j)})
    narrow = uniform(n).first(x)(lambda x: _restricted(x) * chi(n, a, x))
    same = Implies(prefix, wide.first(x)(lambda x: block(x, size(j))) == narrow)
    outer = induct(same, x, inner, *splits).at({x: size(n)})
    goal = Implies(prefix, wide(summand) == coefficient(n, _restricted, a))
    return prove(goal, blocks(wide, size(n), size(j), summand), outer, *splits, positive(n))


@in_turn
@holds(
    "fourier.prefix_weight.proved",
    "The squares of the coefficients under a prefix z of j bits sum to the mean, over suffixes x, "
    "of the square of E_y[f(y, x) chi_z(y)].",
    source="Kushilevitz and Mansour, as both papers use it",
    method="proved",
    scope="every length of prefix and suffix, real function and z",
    control="they sum to the square of the mean",
    functions=FFT,
    uses=("fourier.parseval.proved",),
)
def prefix_weight(run: Run) -> None:
    """Those coefficients are the coefficients of the function x -> E_y[f(y, x) chi_z(y)], to which
    Parseval's identity applies. The square is what two independent prefixes y and y' estimate.
    """
    same_coefficients(run)

    def weight(S: Summing) -> Term:
        return S(lambda a: square(coefficient(n + j, f, _joined(z, a))))

    def same(S: Summing) -> Term:
        return weight(S) == S(lambda a: square(coefficient(n, _restricted, a)))

    def facts() -> list[Theorem]:
        renamed = summed(FREQUENCIES, a, same, _in_two_stages(), given=z < size(j))
        return [renamed, *plancherel(_restricted, _restricted)]

    mean = uniform(n)
    expected = run.vary(mean(lambda x: square(_restricted(x))), square(mean(_restricted)))
    settle(run, z < size(j), weight(FREQUENCIES) == expected, facts, n=2, j=1, f=TABLE, z=1)

"""The points R p of a random matrix R are pairwise independent, for every n and k."""

from __future__ import annotations

from itertools import product

import z3
from z3 import And, If, Implies

from dnflearn.papers.codes import span
from dnflearn_proofs.claims.proved import cube
from dnflearn_proofs.claims.proved.cube import a, b, chi, n, uniform, x
from dnflearn_proofs.claims.proved.entry import agree, in_turn, settle
from dnflearn_proofs.ledger import Run, holds
from dnflearn_proofs.tools.proving.kernel import Term, Theorem, define, induct, prove
from dnflearn_proofs.tools.proving.notation import (
    ONE,
    Body,
    Summing,
    Weighted,
    half,
    indicator,
    size,
    square,
)
from dnflearn_proofs.tools.proving.rules import (
    blocks,
    positive,
    summed,
)

k, R, p, q, u, v, i, j = z3.Ints("k R p q u v i j")
_ROWS = Weighted(size(k))

_matrices = define("matrices", [n, k], z3.IntVal(1), lambda matrices: matrices(n, k) * size(k))
"""The number of matrices with n rows of k bits. A matrix is a number, whose digits are its rows."""
_product = define(
    "product",
    [n, k, R, p],
    z3.IntVal(0),
    lambda product: 2 * product(n, k, R / size(k), p) + If(chi(k, p, R % size(k)) == 1, 0, 1),
)
"""``_product(n, k, R, p)`` is R p."""
_INDICES = And(p > 0, q > 0, p != q, p < size(k), q < size(k))


def _hits(rows: Term, u: Term, v: Term) -> Body:
    return lambda R: indicator(And(_product(rows, k, R, p) == u, _product(rows, k, R, q) == v))


def _row_hits(row: Term) -> Term:
    """Say whether a row gives R p and R q the lowest bits of u and v."""
    first, second = (chi(k, p, row) == 1) == (u % 2 == 0), (chi(k, q, row) == 1) == (v % 2 == 0)
    return indicator(And(first, second))


def _one_row() -> Theorem:
    """A quarter of the rows do: the indicator is (1 +- chi_p)(1 +- chi_q)/4."""
    s, t = (If(bits % 2 == 0, ONE, -ONE) for bits in (u, v))

    def expanded(E: Summing) -> Term:
        of_p, of_q = E(lambda x: chi(k, p, x)), E(lambda x: chi(k, q, x))
        both, one = E(lambda x: chi(k, p, x) * chi(k, q, x)), E(lambda x: chi(k, 0, x))
        return 4 * E(_row_hits) == one + s * of_p + t * of_q + s * t * both

    signs = [cube.sign().at({n: k, a: index}) for index in (0, p, q)]
    means = [cube.balanced().at({n: k, a: index}) for index in (0, p, q)]
    means += [cube.orthonormal().at({n: k, a: p, b: q}), summed(uniform(k), x, expanded, *signs)]
    mean = prove(Implies(_INDICES, 4 * uniform(k)(_row_hits) == 1), *means)
    scaled = induct(uniform(k).first(x)(_row_hits) == half(k) * Weighted(x)(_row_hits), x)
    goal = Implies(_INDICES, 4 * _ROWS(_row_hits) == z3.ToReal(size(k)))
    return prove(goal, mean, scaled.at({x: size(k)}), cube.reciprocal().at({n: k}))


def _one_more_row() -> list[Theorem]:
    """The matrices that hit are those whose first row does, and whose other rows do."""
    longer, shorter = _hits(n + 1, u, v), _hits(n, u / 2, v / 2)
    digits = prove(Implies(j < b, And((i * b + j) / b == i, (i * b + j) % b == j)))

    def block(i: Term, S: Summing = _ROWS) -> Term:
        return S(lambda j: longer(i * size(k) + j))

    each = summed(
        _ROWS, j, lambda S: block(i, S) == shorter(i) * S(_row_hits), digits.at({b: size(k)})
    )
    space = Weighted(_matrices(n, k))
    return [
        blocks(space, space.points, size(k), longer),
        summed(space, i, lambda S: S(block) == _ROWS(_row_hits) * S(shorter), each, positive(k)),
        induct(space.points > 0, n, positive(k)),
        positive(k),
    ]


@in_turn
@holds(
    "fourier.pairwise.proved",
    "For distinct non-zero p and q, and any u and v, a share 4^-n of the n x k matrices R has "
    "Rp = u and Rq = v.",
    source="BJT, section 4.2.1",
    method="proved",
    scope="every n, k, p, q, u and v",
    control="the same if p may be 0",
    functions=("dnflearn.papers.codes.span",),
    uses=("fourier.orthonormality.proved",),
)
def pairwise(run: Run) -> None:
    """By orthonormality, a quarter of the rows give Rp and Rq two chosen bits. Induct on n."""
    for number, index in product(range(64), range(4)):
        columns = [sum((number >> 2 * i + j & 1) << i for i in range(3)) for j in range(2)]
        agree(run, _product(n, k, R, p), span(columns)[index], n=3, k=2, R=number, p=index)
    agree(run, _matrices(n, k), 64, n=3, k=2)
    hits, all_of_them = Weighted(_matrices(n, k))(_hits(n, u, v)), z3.ToReal(_matrices(n, k))
    conclusion, inside = hits == square(half(n)) * all_of_them, And(u < size(n), v < size(n))

    def facts() -> list[Theorem]:
        first = prove(
            Weighted(i + 1)(_hits(n, u, v)) == Weighted(i)(_hits(n, u, v)) + _hits(n, u, v)(i)
        )
        goal, halves = Implies(And(_INDICES, inside), conclusion), [{u: u / 2, v: v / 2}]
        return [
            induct(goal, n, _one_row(), *_one_more_row(), at=halves, base=[first.at({i: 0, n: 0})])
        ]

    indices = run.vary(_INDICES, And(q > 0, p != q, p < size(k), q < size(k)))
    settle(run, And(indices, inside), conclusion, facts, n=2, k=2, p=run.vary(1, 0), q=3, u=1, v=2)

"""Lemma 2, the sparsity that follows from it, and decision trees."""

from __future__ import annotations

from fractions import Fraction
from itertools import product

import sympy as sp

from dnflearn import DNF, DecisionTree, TruthTable, exact
from dnflearn.base.points import to_frequency
from dnflearn.exact.transform import fft
from dnflearn.functions.tree import Node
from dnflearn.learners.khardon_plans import sparsity
from dnflearn_proofs.claims.khardon.formulas import conjunctions, disjoint_sizes
from dnflearn_proofs.ledger import Run, holds
from dnflearn_proofs.tools import functions, symbolic


@holds(
    "khardon.lemma2",
    "In 0/1 values, a conjunction of k literals has 2^k coefficients, each of magnitude 2^-k.",
    source="Khardon, Lemma 2",
    method="exhaustive",
    scope="every conjunction, n = 5",
    deep_scope="every conjunction, n = 7",
    control="it also has 2^k coefficients in +1/-1 values",
    remark="The values are 0/1, and the literals are on distinct variables.",
    functions=("dnflearn.exact.spectrum",),
)
def lemma2(run: Run) -> None:
    """The spectrum is taken by the definition and by the library, and the two must agree."""
    n = run.pick(5, 7)
    for term in conjunctions(n):
        f, k = DNF(n, [term]), len(term)
        sums = (TruthTable.of(f).values @ functions.characters(n)).tolist()
        defined = {to_frequency(a): Fraction(total, 2**n) for a, total in enumerate(sums) if total}
        shipped = exact.spectrum(f, view="sign" if run.control else "zero_one")
        run.case(list(map(abs, defined.values())) == [Fraction(1, 2**k)] * 2**k, str(f))
        run.case(len(shipped) == 2**k and (run.control or shipped == defined), str(f))


@holds(
    "khardon.lemma2.step",
    "ANDing a literal on a new variable splits each coefficient into two of half its size.",
    source="Khardon, Lemma 2",
    method="symbolic",
    scope="every real function of up to 3 variables, and both literals",
    control="the two halves have the same sign",
    functions=("dnflearn.exact.transform.fft",),
)
def lemma2_step(run: Run) -> None:
    """From the constant 1, k such steps give Lemma 2. Only the new variable takes part."""
    for n, value in product(range(4), (0, 1)):
        table: list[sp.Expr] = [*sp.symbols(f"f:{1 << n}", seq=True)]
        longer = [entry * int(x == value) for x in (0, 1) for entry in table]
        before, after = fft(table), fft(longer)  # type: ignore[type-var]
        for a, total in enumerate(after):
            sign = -1 if a >> n and value and not run.control else 1
            half = sign * before[a % len(table)] / len(table) / 2
            symbolic.identity(run, total / len(longer), half, f"n = {n}, frequency {a}")


@holds(
    "khardon.theorem3.sparsity",
    "Disjoint terms of width w number m <= 2^w, and have at most m(2^w - 1) + 1 coefficients.",
    source="Khardon, Theorems 2 and 3",
    method="exhaustive",
    scope="every disjoint DNF of width at most 1, 2 and 3, n = 4",
    control="they have at most m(2^w - 1)",
    functions=("dnflearn.learners.khardon_plans.sparsity", "dnflearn.exact.spectrum"),
)
def theorem3_sparsity(run: Run) -> None:
    """The terms share the empty frequency, so at w = log n this is within the printed mn.

    It holds in both views. A bound of 16 or more says nothing at n = 4, and is not counted.
    """
    for width, f in product((1, 2, 3), functions.classes(4, "permute", "shift")):
        m = int(disjoint_sizes(4, width)[f.number])
        run.require(m <= 2**width, "each term covers 2^-w of the points or more")
        if m > 0 and sparsity(m, width) < 16:
            count = len({*exact.spectrum(f.function), *exact.spectrum(f.function, view="zero_one")})
            bound = sparsity(m, width) - run.vary(0, 1)
            run.case(count <= bound <= m << width, f"{f}, width {width}", f.size)


def _trees(n: int, depth: int) -> list[Node]:
    below = _trees(n, depth - 1) if depth else []
    return [False, True, *product(range(n), below, below)]


def _leaf(node: Node, x: int) -> bool:
    return node if isinstance(node, bool) else _leaf(node[2] if x >> node[0] & 1 else node[1], x)


@holds(
    "khardon.trees",
    "A tree of depth d is a disjoint DNF of width d, but not every such DNF is such a tree.",
    source="Khardon, the introduction and the remark after Theorem 3",
    method="exhaustive",
    scope="every tree of depth at most 2, n = 3, repeated variables included",
    control="no such tree computes x0 & ~x1 | x1 & ~x2 either",
    functions=("dnflearn.DecisionTree.to_dnf",),
)
def trees(run: Run) -> None:
    """The true leaves are the terms. No tree of depth 2 computes x0 & ~x1 | x1 & ~x2 | x2 & ~x0.

    That separates the classes at equal width only. The separation in size, which the note cites
    from an unpublished manuscript, is not checked.
    """
    cycle = DNF(3, [{i: 1, (i + 1) % 3: 0} for i in range(run.vary(3, 2))])
    run.require(cycle.is_disjoint(), "the cycle's terms are disjoint")
    for root in _trees(3, 2):
        f = DecisionTree(3, root).to_dnf()
        same = TruthTable.of(f).values.tolist() == [_leaf(root, x) for x in range(8)]
        narrow = all(len(term) <= 2 for term in f.terms)
        run.case(same and narrow and f.is_disjoint() and exact.distance(f, cycle) > 0, str(root))

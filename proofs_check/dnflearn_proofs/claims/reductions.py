"""Pairwise independence, and the two reductions that the exhaustive checks rest on."""

from __future__ import annotations

from collections import Counter
from itertools import combinations, product
from typing import get_args

import numpy as np
import sympy as sp

from dnflearn.exact.transform import fft
from dnflearn.papers.codes import span
from dnflearn_proofs.claims.fourier import FFT, coefficients, series, unknown
from dnflearn_proofs.ledger import Run, holds
from dnflearn_proofs.tools import functions
from dnflearn_proofs.tools.matrices import bucket, by_span, every_matrix


@holds(
    "fourier.pairwise",
    "The points Rp, p != 0, are uniform and pairwise independent; with a uniform shift, all are.",
    source="BJT, section 4.2.1",
    method="exhaustive",
    scope="every R, shift and pair; n <= 4, k = 2 to 4, nk <= 12",
    deep_scope="every R, shift and pair; n <= 4, k = 2 to 4",
    control="every three of the points Rp, p != 0, are independent",
    functions=("dnflearn.papers.codes.span",),
)
def pairwise(run: Run) -> None:
    """A case is a pair of indices, whose two points must take each pair of values equally often."""
    for n, k in product(range(1, 5), range(2, 5)):
        if n * k > run.pick(12, 16):
            continue
        plain = np.array([span(R) for R in every_matrix(n, k)]).T
        shifted = (plain[:, :, None] ^ np.arange(1 << n)).reshape(1 << k, -1)
        for points, first, size in (plain, 1, run.vary(2, 3)), (shifted, 0, 2):
            for indices in combinations(range(first, 1 << k), size):
                joint = sum(points[p] << n * place for place, p in enumerate(indices))
                counts = np.bincount(joint, minlength=1 << n * size)
                run.case(counts.min() == counts.max(), f"n = {n}, k = {k}, p = {indices}")


@holds(
    "fourier.symmetry",
    "Each symmetry used to sort all functions into classes only moves or negates coefficients.",
    source="a reduction that this ledger uses",
    method="symbolic",
    scope="every real function and generator, n <= 4",
    control="no coefficient changes sign",
    functions=FFT,
)
def symmetry(run: Run) -> None:
    """The symmetries permute variables, shift the input, negate the output, change the variables
    linearly, or multiply by a character. A check may use one only if its statement is unchanged
    by it. Classes are found by applying each generator to each function.
    """
    for n, name in product(range(1, 5), get_args(functions.Symmetry)):
        c = unknown("c", n)
        f = series(c)
        for points, signs in functions.moves(n, name):
            moved = coefficients([int(s) * f[x] for x, s in zip(points, signs, strict=True)])
            found = Counter(sp.expand(value) for value in moved)
            once = [found[value] + run.vary(found[-value], 0) == 1 for value in c]
            run.case(all(once), f"n = {n}, {name}: the coefficients become {list(found)}")
    for group in ("permute",), ("permute", "shift", "negate"), get_args(functions.Symmetry):
        found_classes = functions.classes(4, *group)
        run.require(sum(f.size for f in found_classes) == 1 << 16, "the classes hold all functions")
        run.note(f"{len(found_classes):,} classes under {', '.join(group)}")


@holds(
    "fourier.spans",
    "The bucket of a depends on R only through its span, whose matrices are counted exactly.",
    source="a reduction that this ledger uses",
    method="exhaustive",
    scope="every R and function; n <= 4, k <= 5, nk <= 10",
    deep_scope="every R and function; n <= 4, k <= 5, nk <= 15",
    control="it depends only on the rank of R",
    functions=FFT,
)
def spans(run: Run) -> None:
    """The transform is linear, so one table of distinct large powers stands for every function
    and shift. The other buckets must be empty. A subspace of dimension d is the span of
    (2^k - 1)(2^k - 2)...(2^k - 2^(d-1)) matrices. So a probability over all R at the paper's own
    k is a sum over the subspaces, of which there are 67 at n = 4.
    """
    for n, k in product(range(1, 5), range(1, 6)):
        if n * k > run.pick(10, 15):
            continue
        contents: dict[object, list[int]] = {}
        met: Counter[frozenset[int]] = Counter()
        for R in every_matrix(n, k):
            space = frozenset(points := span(R))
            sums = fft([1 << (k + 2) * x for x in points])
            buckets = [bucket(a, R) for a in range(1 << n)]
            held = [sums[z] for z in buckets]
            same = contents.setdefault(run.vary(space, len(space)), held) == held
            rest_empty = not any(total for z, total in enumerate(sums) if z not in buckets)
            run.case(same and rest_empty, f"n = {n}, R = {R}")
            met[space] += 1
        counted = {frozenset(span(R)): count for R, count in by_span(n, k)}
        run.case(met == counted, f"n = {n}, k = {k}: the counts of the spans are wrong")

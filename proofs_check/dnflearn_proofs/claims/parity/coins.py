"""The coins that the library draws for each figure, against those that the analysis assumes."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator
from fractions import Fraction
from itertools import product

from dnflearn.papers.codes import LinearCode
from dnflearn.papers.parameters import Figure1, Figure2, Figure3, Figure4, Figure5
from dnflearn.papers.small_bias import SmallBias
from dnflearn_proofs.ledger import Run, holds
from dnflearn_proofs.tools.matrices import every_matrix


def _laws(run: Run, n: int, k: int) -> Iterator[tuple[int, Iterable[object], Iterable[object]]]:
    """Yield a figure's number, all that it draws, and the equally likely coins of the analysis."""
    cutoff, points, generator = Fraction(1, 2), range(1 << n), SmallBias(n, 2)
    rounds = list(product(every_matrix(n, k), every_matrix(n, 3 - k)))
    yield 1, Figure1(n, k).every_draw(), every_matrix(n, k)
    yield 2, map(tuple, Figure2(n, k, cutoff).every_draw()), product(points, repeat=k)
    yield 3, Figure3(n, k, 3 - k).every_draw(), rounds
    yield 4, Figure4(n, k, 3 - k, 2, cutoff, 1).every_draw(), product(rounds, repeat=2)
    outputs = [generator.vector(seed) for seed in range(1 << generator.seed_bits)]
    columns = run.vary(outputs, [*points] * (len(outputs) >> n))
    fifth = Figure5(n, k, LinearCode(n, points[1:]), generator)
    yield 5, fifth.every_draw(), product(product(columns, repeat=k), points)


@holds(
    "bjt.coins",
    "The library draws each figure's R, T and shift independently, with the laws of the analysis.",
    source="BJT, Figures 1 to 5",
    method="exhaustive",
    scope="every string of random bits; n, k, t <= 2, two rounds",
    control="Figure 5's columns are uniform",
    functions=tuple(f"dnflearn.papers.parameters.Figure{i}.draw" for i in "12345"),
)
def coins(run: Run) -> None:
    """The probabilities in the other claims are sums over these coins. Everything is uniform but
    Figure 5's columns, which are independent outputs of the generator. The strings have the length
    that the library reports, so its count of random bits is checked too.
    """
    for n, k in product((1, 2), repeat=2):
        for figure, drawn, assumed in _laws(run, n, k):
            found = Counter(drawn)
            run.case(found == Counter(assumed), f"Figure {figure}, n = {n}, k = {k}", found.total())

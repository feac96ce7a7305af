"""The library's sizes and query counts for each figure, against the printed lines."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace
from fractions import Fraction
from itertools import product

from dnflearn import exact
from dnflearn.base.rigorous import ball, is_positive
from dnflearn.oracle.oracle import Oracle
from dnflearn.papers.coins import Coins
from dnflearn.papers.parameters import (
    PAPER_CONSTANTS,
    Constants,
    Figure1,
    Figure2,
    Figure3,
    Figure4,
    Figure5,
)
from dnflearn.papers.parameters.base import Drawn, Parameters
from dnflearn_proofs.claims.parity.equations import FIGURE1_AT, FIGURE3_AT, VALUES_OF_C
from dnflearn_proofs.claims.parity.magnitude import DELTA, PAPER
from dnflearn_proofs.ledger import Run, holds

_OTHER = Constants(Fraction(7), Fraction(5), Fraction(1, 9), Fraction(1, 200), Fraction(1, 150))
_FIGURE4_AT = "dnflearn.papers.parameters.Figure4.at"


def _is_least(value: int, enough: Callable[[int], bool]) -> bool:
    return enough(value) and not enough(value - 1)


def _is_ceil_log2(k: int, number: Fraction) -> bool:
    return Fraction(2) ** (k - 1) < number <= Fraction(2) ** k


def _reaches(count: int, scale: Fraction, argument: Fraction) -> bool:
    return is_positive(lambda: ball(count) - ball(scale) * ball(argument).log())


def _is_ceil_log(count: int, scale: Fraction, argument: Fraction) -> bool:
    return _is_least(count, lambda size: _reaches(size, scale, argument))


def _grid(run: Run) -> Iterator[tuple[int, Fraction]]:
    thetas = [Fraction(1, 10), Fraction(1, 2), Fraction(2, 3), Fraction(1)]
    return product(run.pick([1, 2, 8, 30, 100], [*range(1, 101)]), thetas)


def _figure4_lines(n: int, theta: Fraction, delta: Fraction, given: Constants, spare: int) -> bool:
    c1, c2, delta1, delta2, c = given.c1, given.c2, given.delta1, given.delta2, given.c
    assert c is not None
    p = Figure4.at(n, theta, delta, constants=given)

    def shifts(t: int) -> bool:
        return _reaches(t, 2 / (1 - 4 * c2 * c) ** 2, 2 * n / delta2) and _reaches(
            t, 2 / (1 - 18 * c1 * c) ** 2, 2 / delta1
        )

    def rounds(count: int) -> bool:
        argument = 6 * count / (c * delta * theta**2)
        return is_positive(lambda: 2 * count * given.margin() ** 2 - ball(argument).log())

    def quorum(count: int) -> bool:
        rate = (1 - delta1 - delta2) * (1 - 1 / c1 - 1 / c2)
        return is_positive(lambda: given.margin() + ball(Fraction(count, p.rounds) - rate))

    lines = [(p.t, shifts), (p.rounds, rounds), (p.quorum, quorum)]
    return (
        c < given.c_limit == min(1 / (18 * c1), 1 / (4 * c2))
        and _is_ceil_log2(p.k - spare, 1 + 1 / (c * theta**2))
        and p.cutoff == 2 * theta / 3
        and all(_is_least(*line) for line in lines)
    )


@holds(
    "bjt.sizes",
    "Each size that the library gives a figure is the least integer that its line allows.",
    source="BJT, Figures 1 to 5",
    method="exhaustive",
    scope="5 values of n up to 100; 4 thetas; several constants",
    deep_scope="n <= 100; 4 thetas; several constants",
    control="k is the logarithm's ceiling without the added 1",
    functions=(
        *FIGURE1_AT,
        "dnflearn.papers.parameters.Figure2.as_printed",
        "dnflearn.papers.parameters.Figure2.at",
        *FIGURE3_AT,
        _FIGURE4_AT,
        "dnflearn.papers.parameters.Figure5.as_printed",
        "dnflearn.papers.parameters.Figure5.at",
    ),
)
def sizes(run: Run) -> None:
    """Each size is tested in its line's inequality, and so is the integer below it. Figures 2
    and 5 are tested both as printed and as repaired.
    """
    spare = run.vary(1, 0)
    for n, theta in _grid(run):
        where = f"n = {n}, theta = {theta}"
        k = Figure1.at(n, theta).k
        run.case(_is_ceil_log2(k - spare, 1 + 2 * n / theta**2), f"Figure 1, {where}")
        for test, line in [
            (Figure2.as_printed(n, theta, DELTA), 16 * n / (DELTA * theta**2)),
            (Figure2.at(n, theta, DELTA, candidates=3 * n), 6 * n / DELTA),
        ]:
            right_size = _is_ceil_log(test.size, 18 / theta**2, line)
            run.case(right_size and test.cutoff == 2 * theta / 3, f"Figure 2, {where}")
        for c in VALUES_OF_C:
            p = Figure3.at(n, theta, c=c)
            right_t = _is_ceil_log(p.t, 2 / (1 - 8 * c) ** 2, Fraction(4 * n))
            right_k = _is_ceil_log2(p.k - spare, 1 + 1 / (c * theta**2))
            run.case(right_k and right_t, f"Figure 3, {where}, c = {c}")
        for given, delta in (PAPER, DELTA), (_OTHER, Fraction(1, 1000)):
            lines = _figure4_lines(n, theta, delta, given, spare)
            run.case(lines, f"Figure 4, {where}, {given}")
        for q, added in (Figure5.as_printed(n, theta), spare), (Figure5.at(n, theta), spare + 1):
            c1 = Fraction(q.code.radius + 1, q.code.length)
            right_k = _is_ceil_log2(q.k - added, 1 / (c1 * theta**2))
            run.case(right_k and q.generator.bias * 2 ** (q.k + 2) <= 1, f"Figure 5, {where}")


@holds(
    "bjt.lemma5.sizes",
    "For a real g, the library sizes every figure for theta/|g| and scales its cutoff by |g|.",
    source="BJT, Lemma 5",
    method="exhaustive",
    scope="n = 8; 2 thetas; |g| = 1/1000, 3 and 1000",
    control="the cutoffs need no scaling",
    functions=tuple(f"dnflearn.papers.parameters.Figure{i}.at" for i in "12345"),
)
def real_sizes(run: Run) -> None:
    """So a run on g is a run on g/|g|. The analysis uses only that its values lie in [-1, 1]."""
    bounds = Fraction(1, 1000), Fraction(3), Fraction(1000)
    for ratio, bound in product((Fraction(1, 10), Fraction(2, 3)), bounds):
        theta, cutoff = ratio * bound, 2 * ratio / 3 * run.vary(bound, Fraction(1))
        second, fourth = Figure2.at(8, ratio, DELTA, 5), Figure4.at(8, ratio, DELTA)
        same = [
            Figure1.at(8, theta, bound) == Figure1.at(8, ratio),
            Figure2.at(8, theta, DELTA, 5, bound) == replace(second, cutoff=cutoff),
            Figure3.at(8, theta, bound) == Figure3.at(8, ratio),
            Figure4.at(8, theta, DELTA, bound) == replace(fourth, cutoff=cutoff),
            Figure5.at(8, theta, bound) == Figure5.at(8, ratio),
        ]
        for figure, true in enumerate(same, 1):
            run.case(true, f"Figure {figure}, theta = {theta}, |g| = {bound}")


def _counted(figure: Callable[..., object], parameters: Parameters[Drawn]) -> int:
    f = Oracle.boolean(lambda X: X[:, 0], parameters.n)
    figure(f, parameters, parameters.draw(Coins(0)))
    return f.queries


@holds(
    "bjt.queries",
    "Figures 1, 3, 4 and 5 make n 2^k, t(n + 1)2^k, l max(m, t)(n + 1)2^k and t 2^k queries.",
    source="BJT, Figures 1, 3, 4 and 5",
    method="exhaustive",
    scope="runs at n, k, t, l <= 3; the papers' sizes at n = 8 and n = 100",
    control="Figure 3 makes t n 2^k queries",
    functions=(*(f"dnflearn.exact.figure{i}" for i in (1, 3, 4, 5)), _FIGURE4_AT),
)
def queries(run: Run) -> None:
    """The rows that the oracle is given are counted, and compared with the formula and with the
    library's prediction. The count does not depend on the function or the coins.
    """
    for n, k, t, rounds in product(range(1, 4), repeat=4):
        each = t * (n + run.vary(1, 0)) << k
        first, third = Figure1(n, k), Figure3(n, k, t)
        fourth, sized = Figure4(n, k, t, rounds, Fraction(1, 2), 1), Figure5.at(n, 1)
        fifth = Figure5(n, k, sized.code, sized.generator)
        counts = [
            _counted(exact.figure1, first),
            _counted(exact.figure3, third),
            _counted(exact.figure4, fourth),
            _counted(exact.figure5, fifth),
        ]
        predicted = [p.queries for p in (first, third, fourth, fifth)]
        formulas = [n << k, each, rounds * each, fifth.code.length << k]
        run.case(counts == predicted == formulas, f"n = {n}, k = {k}, t = {t}, l = {rounds}")
    literal = {
        (8, Fraction(1, 2)): [2_048, 29_952],
        (100, Fraction(1, 10)): [6_553_600, 13_651_968],
    }
    for (n, theta), stated in literal.items():
        found = [Figure1.at(n, theta).queries, Figure3.at(n, theta).queries]
        run.case(found == stated, f"n = {n}, theta = {theta}: {found}")
        run.note(
            f"n = {n}, theta = {theta}: Figure 1 takes {found[0]:,}, Figure 3 {found[1]:,}, and "
            f"Figure 4 at the paper's constants and delta = {DELTA} "
            f"{Figure4.at(n, theta, DELTA, constants=PAPER_CONSTANTS).queries:,}"
        )

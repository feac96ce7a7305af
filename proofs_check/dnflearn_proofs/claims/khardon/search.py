"""Item 3: the guarantee of Kushilevitz and Mansour's search, as the library runs it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from functools import cache
from itertools import product

import sympy as sp

from dnflearn import exact, fast
from dnflearn.base import rigorous
from dnflearn.base.points import to_mask
from dnflearn.exact.prefix_search import prefix_weights
from dnflearn.oracle.targets import as_oracle
from dnflearn.papers.backend import Backend
from dnflearn.papers.draws import Level, Sample
from dnflearn.papers.parameters import KushilevitzMansour
from dnflearn.papers.parameters.prefix import bernstein_rate
from dnflearn_proofs.ledger import Run, holds
from dnflearn_proofs.tools import functions, symbolic

_SOURCE = "Khardon, item 3"
_BACKENDS: tuple[Backend, ...] = exact, fast


def _level(window: range, n: int, suffixes: list[int], prefixes: list[int]) -> Level:
    return Level(
        Sample(n, len(suffixes), range(window.stop, n), tuple(x << window.stop for x in suffixes)),
        Sample(n, len(prefixes), range(window.start), tuple(prefixes)),
    )


def _balanced(window: range, n: int, groups: int) -> Level:
    """Return coins with each suffix and pair of prefixes equally often, so nothing is random."""
    every = list(product(range(1 << n - window.stop), *[range(1 << window.start)] * 2))
    every *= groups // len(every)
    prefixes = [y for _, *pair in every for y in pair for _ in range(1 << len(window))]
    return _level(window, n, [x for x, *_ in every], prefixes)


@holds(
    "khardon.item3",
    "On the true weights, Kushilevitz-Mansour lists every coefficient of magnitude theta and none "
    "below theta/2.",
    source=_SOURCE,
    method="exhaustive",
    scope="both backends; all functions, n = 4, theta = 1/4 and 1",
    deep_scope="the same at eight thresholds, in one, two and four levels",
    control="it lists none below theta",
    functions=("dnflearn.exact.kushilevitz_mansour", "dnflearn.fast.kushilevitz_mansour"),
)
def item3(run: Run) -> None:
    """The search, with its own cutoff and its own cap on the survivors, when no estimate errs.

    That estimates err rarely enough is khardon.item3.tails, .rate and .size. Shifting the input
    or negating the output changes no prefix's weight, and multiplying by a character only
    renames the prefixes, so one function of each class is enough.
    """
    eighths = run.pick((2, 8), tuple(range(1, 9)))
    for k, (step, groups) in product(eighths, run.pick([(2, 16)], [(1, 64), (2, 16), (4, 1)])):
        theta = Fraction(k, 8)
        search = replace(KushilevitzMansour.at(4, theta, Fraction(1, 10)), step=step, groups=groups)
        coins = tuple(_balanced(window, 4, groups) for window in search.windows)
        for f in functions.classes(4, "shift", "negate", "modulate"):
            oracle = as_oracle(f.function)
            lists = [backend.kushilevitz_mansour(oracle, search, coins) for backend in _BACKENDS]
            required, allowed = (
                set(map(to_mask, exact.spectrum(f.function, least)))
                for least in (theta, theta / run.vary(2, 1))
            )
            right = all(required <= found <= allowed for found in lists)
            run.case(right, f"{f}, theta = {theta}", f.size)


def _group_laws(n: int) -> Iterator[tuple[str, int, Fraction, Counter[Fraction]]]:
    """Yield a prefix, its class's size, its weight, and one group's estimate on every coin."""
    for f, start in product(functions.classes(n, "shift", "negate"), range(n)):
        oracle, window, live = as_oracle(f.function), range(start, start + 1), range(1 << start)
        draws = [
            prefix_weights(oracle, list(live), window, _level(window, n, [x], ys), Fraction(1))
            for x, *ys in product(range(1 << n - window.stop), *[live] * 4)
        ]
        squares = {to_mask(key): c**2 for key, c in exact.spectrum(f.function).items()}
        for alpha in range(2 << start):
            weight = Fraction(sum(w for a, w in squares.items() if a % (2 << start) == alpha))
            where = f"{f}, the prefix {alpha} of {start + 1} bits"
            yield where, f.size, weight, Counter(draw[alpha] for draw in draws)


@cache
def _share_reaching(counts: tuple[int, int, int], groups: int, cutoff: Fraction) -> Fraction:
    """Return the chance that a mean of draws of -1, 0 and 1, so weighted, reaches the cutoff."""
    ways = [1]
    for _ in range(groups):
        padded = [0, 0, *ways, 0, 0]
        ways = [
            sum(c * padded[i + 2 - j] for j, c in enumerate(counts)) for i in range(len(ways) + 2)
        ]
    reaching = sum(way for i, way in enumerate(ways) if i - groups >= cutoff * groups)
    return Fraction(reaching, sum(ways))


@cache
def _decay(exponent: Fraction) -> Fraction:
    """Return a rational at or just below ``exp(-exponent)``."""
    return rigorous.enclose(lambda: rigorous.ball(-exponent).exp())[0]


@holds(
    "khardon.item3.tails",
    "A prefix's weight is estimated without bias, and misjudged as rarely as the search assumes.",
    source=_SOURCE,
    method="exhaustive",
    scope="all functions, n = 3, every prefix and coin, one variable a level, 64 groups",
    control="it is misjudged with probability at most exp(-4 groups rate)",
    functions=("dnflearn.exact.prefix_search.prefix_weights",),
)
def item3_tails(run: Run) -> None:
    """One group's estimate is listed on all its coins, and 64 groups are convolved exactly.

    A prefix of weight 1/8 or less must stay under the cutoff 1/4, and one of weight 1/2 or more
    must reach it. Shifts and negation only rename the coins.
    """
    light, cutoff, heavy, groups = Fraction(1, 8), Fraction(1, 4), Fraction(1, 2), 64
    bound = _decay(groups * bernstein_rate(light, cutoff, heavy, 1) * run.vary(1, 4))
    for where, size, weight, law in _group_laws(3):
        mean = sum(value * count for value, count in law.items()) / Fraction(law.total())
        run.case(mean == weight, f"{where}: the mean is {mean}, not {weight}", size)
        counts = (law[Fraction(-1)], law[Fraction(0)], law[Fraction(1)])
        run.require(sum(counts) == law.total(), "an estimate is -1, 0 or 1")
        if not light < weight < heavy:
            kept = _share_reaching(counts, groups, cutoff)
            run.case((kept if weight <= light else 1 - kept) <= bound, where, size)


@holds(
    "khardon.item3.rate",
    "For g^2 <= 1, (g^2 + v)^2 is at most g^2 (1 + 2v) + v^2, and Bernstein's rate at that "
    "variance falls as the weight nears the cutoff.",
    source=_SOURCE,
    method="symbolic",
    scope="every weight W, cutoff and variance v of one estimate",
    control="the variance is at most W(1 + v) + v^2",
)
def item3_rate(run: Run) -> None:
    """Given a suffix, two independent estimates have a mean g in [-1, 1] and variance at most v.

    Their product has the second moment (g^2 + v)^2 at most, and W is the mean of g^2. The rate
    falls as a light weight rises to the cutoff and grows as a heavy one leaves it, so the two
    weights nearest the cutoff are the worst. Bernstein's inequality itself is taken as known.
    """
    u, v, low, gap, w, c = sp.symbols("u v low gap W c", positive=True)
    square = 1 / (1 + u)
    moment = square * (1 + run.vary(2, 1) * v) + v**2
    symbolic.nonnegative(run, moment - (square + v) ** 2, "the second moment")
    for side, reach, place in ((-1, 1, {w: low, c: low + gap}), (1, 2, {w: low + gap, c: low})):
        distance = side * (w - c)
        rate = distance**2 / (2 * (w * (1 + 2 * v) + v**2) + 2 * reach * distance / 3)
        symbolic.nonnegative(run, side * rate.diff(w).subs(place), "the slope of the rate")


@holds(
    "khardon.item3.size",
    "The search's Bernstein bounds add up to at most delta, within O~(n/theta^4) queries.",
    source=_SOURCE,
    method="exhaustive",
    scope="n in 1, 4, 40, 1000; theta = 1, 1/2, ..., 1/64; delta in 1/2, 1/100, 1e-9",
    control="nine tenths of the groups would do",
    functions=("dnflearn.figures.KushilevitzMansour.at",),
)
def item3_size(run: Run) -> None:
    """A union bound over the extensions of the survivors at each level.

    While none is misjudged, each survivor has weight (theta/2)^2 or more, so by Parseval the cap
    on their number drops none that matters; the margin for rounding real values is kept. The
    queries are also held to 400 n ln(n / (theta delta) + 2) / theta^4.
    """
    deltas = (Fraction(1, 2), Fraction(1, 100), Fraction(1, 10**9))
    for n, k, delta in product((1, 4, 40, 1000), range(7), deltas):
        theta = Fraction(1, 2**k)
        search = KushilevitzMansour.at(n, theta, delta)
        light, heavy = (theta / 2 + search.unit) ** 2, (theta - search.unit) ** 2
        run.require(light < search.cutoff < heavy, "the cutoff parts light from heavy")
        run.require((search.most + 1) * light > 1, "the cap leaves room for every survivor")
        rate = bernstein_rate(light, search.cutoff, heavy, search.step)
        tests = sum(search.most << len(window) for window in search.windows)
        groups = search.groups * run.vary(Fraction(1), Fraction(9, 10))
        where = f"n = {n}, theta = {theta}, delta = {delta}"
        run.case(_logarithm(tests / delta)[1] <= groups * rate, where)
        run.case(search.queries <= 400 * n * _logarithm(n / theta / delta + 2)[0] / theta**4, where)


def _logarithm(value: Fraction) -> tuple[Fraction, Fraction]:
    return rigorous.enclose(lambda: rigorous.ball(value).log())

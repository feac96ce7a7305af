"""Kushilevitz and Mansour's form of the Goldreich-Levin algorithm (Khardon, item 3)."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import islice

from dnflearn.exact.sampling import QUERY_LIMIT, chi, mem
from dnflearn.exact.transform import Exact, fft
from dnflearn.oracle.oracle import RealOracle
from dnflearn.oracle.targets import ScalarOracle
from dnflearn.papers.draws import Level
from dnflearn.papers.parameters import KushilevitzMansour


def kushilevitz_mansour(
    f: ScalarOracle, parameters: KushilevitzMansour, coins: tuple[Level, ...]
) -> frozenset[int]:
    """Grow the prefixes under which the squared coefficients add up to enough.

    At `KushilevitzMansour.at`, except with probability delta, it lists every coefficient of
    magnitude theta or more and none below theta/2. The usual account adds one variable at a time
    and samples anew for each prefix. Here a level adds several, and all its prefixes share one
    sample, so the queries are fixed in advance and grow about as ``n / theta ** 3``.
    Claims: ``khardon.item3``, ``fourier.prefix_weight``.

    Parameters
    ----------
    f
        A Boolean or real oracle.
    parameters
        The sizes of the run. Their class's ``at`` gives those that carry the guarantee.
    coins
        The random choices, as ``parameters.draw`` gives them.

    Returns
    -------
    frozenset[int]
        The frequencies listed, each an integer whose bit i stands for variable i.

    Raises
    ------
    ParameterError
        If the oracle, the sizes and the coins do not fit each other.
    LimitError
        Before any query, if the run needs more than ``QUERY_LIMIT``.

    Examples
    --------
    >>> from dnflearn import Coins, Oracle
    >>> f = Oracle.boolean(lambda X: X[:, 0] ^ X[:, 2], n=3)
    >>> parameters = KushilevitzMansour.at(3, theta=1, delta=0.1)
    >>> kushilevitz_mansour(f, parameters, parameters.draw(Coins(0)))
    frozenset({5})
    """
    parameters.admit(f, coins, QUERY_LIMIT)
    # Start from the empty prefix, under which all the weight lies.
    live = [0]
    for window, level in zip(parameters.windows, coins, strict=True):
        # Extend each live prefix in every way over the next variables, and estimate the weights.
        weights = prefix_weights(f, live, window, level, parameters.unit)
        # Keep those that reach the cutoff, heaviest first, and no more than Parseval allows.
        ranked = sorted((-w, alpha) for alpha, w in weights.items() if w >= parameters.cutoff)
        live = [alpha for _, alpha in ranked[: parameters.most]]
    # A prefix over all n variables is one frequency, and its weight is its squared coefficient.
    return frozenset(live)


def prefix_weights(
    f: ScalarOracle, live: list[int], window: range, level: Level, unit: Fraction
) -> dict[int, Fraction]:
    """Estimate, without bias, the weight under each extension of a live prefix over a window.

    Let f_alpha(x) be the coefficient at alpha of f with its later variables fixed to x. The weight
    under alpha is the mean of its square, and so of the product of two independent estimates.
    """
    extensions = [beta << window.start for beta in range(2 ** len(window))]
    sums: dict[int, Exact] = {alpha | beta: 0 for alpha in live for beta in extensions}
    prefixes = iter(level.prefixes)
    for x in level.suffixes:
        first, second = (_estimates(f, live, extensions, prefixes, x, unit) for _ in range(2))
        for alpha in sums:
            sums[alpha] += first[alpha] * second[alpha]
    count = len(level.suffixes) * len(extensions) ** 2
    return {alpha: Fraction(total, count) for alpha, total in sums.items()}


def _estimates(
    f: ScalarOracle,
    live: list[int],
    extensions: list[int],
    prefixes: Iterator[int],
    x: int,
    unit: Fraction,
) -> dict[int, Exact]:
    """Sum ``f(y x) chi_alpha(y)`` over points y that take each value of the window once."""
    Y = [y | p for y, p in zip(islice(prefixes, len(extensions)), extensions, strict=True)]
    values: Sequence[Exact] = mem(f, Y, x)
    if isinstance(f, RealOracle):  # Whole units let the fast backend get the same sums exactly.
        values = [math.trunc(value / unit) * unit for value in values]
    sums: dict[int, Exact] = {}
    for alpha in live:
        signed = [value * chi(alpha, y) for value, y in zip(values, Y, strict=True)]
        sums.update(zip((alpha | beta for beta in extensions), fft(signed), strict=True))
    return sums

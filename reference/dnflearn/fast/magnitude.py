"""The twin of `dnflearn.exact.magnitude`."""

from __future__ import annotations

from collections import Counter
from itertools import compress

import numpy as np

from dnflearn.base.points import from_integers
from dnflearn.fast.improved_levin import SignFlips
from dnflearn.fast.sampling import QUERY_LIMIT, parities
from dnflearn.fast.sums import reaches, transform
from dnflearn.oracle.targets import ScalarOracle
from dnflearn.papers.draws import Round
from dnflearn.papers.parameters import Figure4


def figure4(f: ScalarOracle, parameters: Figure4, coins: tuple[Round, ...]) -> frozenset[int]:
    """Return what `dnflearn.exact.figure4` does.

    Parameters
    ----------
    f, parameters, coins
        As in the exact version, which also says what is returned and raised.

    Examples
    --------
    >>> import dnflearn as dl
    >>> f, sizes = dl.Oracle.boolean(lambda X: X[:, 1], n=2), Figure4.at(2, theta=1, delta=0.5)
    >>> figure4(f, sizes, sizes.draw(dl.Coins(0)))
    frozenset({2})
    """
    parameters.admit(f, coins, QUERY_LIMIT)
    L = Counter(a for drawn in coins for a in one_round(f, parameters, drawn))
    return frozenset(a for a, count in L.items() if count >= parameters.quorum)


def one_round(f: ScalarOracle, parameters: Figure4, coins: Round) -> list[int]:
    """Return what one round adds to L."""
    flips = SignFlips(f, coins)
    threshold = (flips.Y.size - 1) * parameters.cutoff
    large = np.zeros(flips.Y.size, np.intp)
    for shifts in flips.batches():
        tables = flips.Y.mem(f, shifts)
        F = transform(tables)
        large += reaches(tables, F, threshold).sum(axis=0)
        flips.add_votes(shifts, F)
    buckets = np.flatnonzero(2 * large > parameters.t)
    a = flips.elected(buckets)
    bits = parities(from_integers(coins[0], f.n), from_integers(a, f.n).T)
    hashes = (1 << np.arange(parameters.k)) @ bits
    return list(compress(a, hashes == buckets))

"""Targets whose heavy coefficients are known, and the contract that an answer must meet.

A maker returns a target and its truth: a dict that holds at least every coefficient of magnitude
theta / 2 or more. A frequency that it lacks may therefore not be listed.
"""

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from itertools import combinations
from math import comb

import numpy as np

import dnflearn as dl
from dnflearn.base.points import from_integers, pack, to_mask
from support import random_dnf, random_tree


def violations(found, truth, theta):
    """Return a line for each way in which a list of coefficients breaks the contract."""
    theta = Fraction(str(theta))
    faults = [
        f"{key} is missed" for key, c in truth.items() if abs(c) >= theta and key not in found
    ]
    for key, value in found.items():
        if abs(truth.get(key, 0)) < theta / 2:
            faults.append(f"{key} is listed but light")
        elif abs(Fraction(value) - Fraction(truth[key])) > theta / 4:
            faults.append(f"{key} is {float(truth[key])}, not {value}")
    return faults


def noise(X, seed):
    """A fixed number in [0, 1) for each point, from a hash of all its bits."""
    words = pack(X)
    mixed = words + np.random.default_rng(seed).integers(0, 1 << 64, words.shape[1], np.uint64)
    mixed = _mix(_mix(mixed).sum(axis=1, dtype=np.uint64))
    return (mixed >> np.uint64(11)) / 2.0**53


def _mix(words):
    for factor in (0xBF58476D1CE4E5B9, 0x94D049BB133111EB):
        words = (words ^ (words >> np.uint64(31))) * np.uint64(factor)
    return words ^ (words >> np.uint64(31))


def random_frequency(rng, n, degree):
    return tuple(sorted(rng.choice(n, degree, replace=False).tolist()))


def rounded(n, coefficients, seed):
    """A Boolean oracle that is +1 with chance (1 + p(x)) / 2, decided for good by `noise`.

    Its coefficients are the polynomial p's to within about 2 ** (-n / 2).
    """
    masks = from_integers(map(to_mask, coefficients), n)
    sizes = np.array(list(coefficients.values()), float)

    def answers(X):
        odd = np.bitwise_count(pack(X)[:, None] & masks).sum(axis=2) % 2
        return 2 * noise(X, seed) - 1 >= np.where(odd, -sizes, sizes).sum(axis=1)

    return dl.Oracle.boolean(answers, n), coefficients


def noisy_parities(n, degree, sizes, seed):
    """Parities with the given coefficients in dense noise; 0.4 means 30% of the values flipped."""
    rng = np.random.default_rng([seed, 1])
    return rounded(n, {random_frequency(rng, n, degree): size for size in sizes}, seed)


def known(function, theta):
    """A formula or tree as a black box."""
    truth = dl.exact.spectrum(function, at_least=Fraction(str(theta)) / 2)
    return dl.Oracle.boolean(function.evaluate, function.n), truth


def polynomial(n, size, degree, seed, spread=0.0, scale=1.0, looseness=1.0):
    """A sparse real polynomial with coefficients of 1 to 2 times `scale`, plus uniform noise."""
    rng = np.random.default_rng([seed, 2])
    truth = {
        random_frequency(rng, n, degree): scale * rng.choice([-1, 1]) * rng.uniform(1, 2)
        for _ in range(size)
    }
    p = dl.SparsePolynomial(n, truth)
    bound = (2 * size + spread) * scale * looseness

    def values(X):
        return p.evaluate(X) + spread * scale * (2 * noise(X, seed) - 1)

    return dl.Oracle.real(values, n, bound), truth


def majority(n, voters, seed):
    """The majority of an odd number of variables; the truth is right for theta above 0.02."""
    chosen = random_frequency(np.random.default_rng([seed, 3]), n, voters)
    half, truth = voters // 2, {}
    for j in range(half + 1):
        size = Fraction(comb(half, j) * comb(2 * half, half), comb(2 * half, 2 * j) * 4**half)
        if size >= 0.01:
            truth |= dict.fromkeys(combinations(chosen, 2 * j + 1), (-1) ** j * size)
    return dl.Oracle.boolean(lambda X: X[:, chosen].sum(axis=1) > voters // 2, n), truth


def bent(n, pairs, seed):
    """The inner product of two groups of variables: 4 ** pairs coefficients of 2 ** -pairs."""
    chosen = np.random.default_rng([seed, 4]).permutation(n)[: 2 * pairs].tolist()
    left, right = chosen[:pairs], chosen[pairs:]
    truth = {}
    for a in range(4**pairs if pairs <= 6 else 0):
        key = tuple(sorted(v for i, v in enumerate(chosen) if a >> i & 1))
        truth[key] = Fraction((-1) ** (a & (a >> pairs)).bit_count(), 2**pairs)
    return dl.Oracle.boolean(lambda X: (X[:, left] & X[:, right]).sum(axis=1) % 2, n), truth


def as_real(case):
    """The same Boolean target as a real oracle, for which no formula is tried."""
    f, truth = case
    return dl.Oracle.real(lambda X: 1.0 - 2 * f.fn(X), f.n, 1), truth


def subspace(n, seed):
    """Four equal coefficients in noise, at frequencies that sum to zero: they collide in pairs."""
    rng = np.random.default_rng([seed, 5])
    a, b, c = (set(random_frequency(rng, n, n // 2)) for _ in range(3))
    sizes = zip((a, b, c, a ^ b ^ c), (0.25, 0.25, 0.25, -0.25), strict=True)
    return rounded(n, {tuple(sorted(key)): size for key, size in sizes}, seed)


def spike(n, width, seed):
    """A real function that is 1 on one small cube and 0 elsewhere."""
    chosen = random_frequency(np.random.default_rng([seed, 6]), n, width)
    keys = [key for size in range(width + 1) for key in combinations(chosen, size)]
    f = dl.Oracle.real(lambda X: ~X[:, chosen].any(axis=1) * 1.0, n, 1)
    return f, dict.fromkeys(keys, Fraction(1, 2**width))


def terms(n, widths, theta, seed):
    """A DNF whose terms have the given widths and no variable in common."""
    order = iter(np.random.default_rng([seed, 7]).permutation(n).tolist())
    return known(dl.DNF(n, [{next(order): 1 for _ in range(width)} for width in widths]), theta)


@dataclass(frozen=True)
class Case:
    """``make(seed)`` gives a target and its truth; ``required`` bounds the median queries."""

    name: str
    theta: float
    required: int
    make: Callable


TABLE = [
    Case(
        "parity of 128 over 256, 30% flipped",
        0.3,
        16_000,
        partial(noisy_parities, 256, 128, [0.4]),
    ),
    Case(
        "parity of 2,048 over 4,096, 30% flipped",
        0.3,
        160_000,
        partial(noisy_parities, 4096, 2048, [0.4]),
    ),
    Case(
        "tree of depth 6 over 100",
        1 / 64,
        25_000,
        lambda seed: known(random_tree(6, 100, seed), 1 / 64),
    ),
    Case("8 x 4 over 100", 0.05, 2_000, lambda seed: known(random_dnf(8, 4, 100, seed), 0.05)),
]

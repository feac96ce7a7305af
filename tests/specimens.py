"""Correct implementations in several styles, and one with each fault that the kit must catch."""

import functools
import itertools
import math
import random

import numpy as np

import dnflearn as dl
from dnflearn.base.points import to_frequency
from support import all_points


def character(X, frequency):
    return 1 - 2 * (X[:, list(frequency)].sum(axis=1, dtype=int) % 2)


def estimated(fn, n, theta, delta, rng, candidates, keep=0.75):
    """Estimate each candidate within theta / 4, and keep those that reach keep * theta."""
    m = math.ceil(32 * math.log(4 * (len(candidates) + 1) / delta) * (fn.bound / theta) ** 2)
    X = rng.integers(0, 2, (m, n), dtype=np.uint8)
    y = fn(X)
    means = {S: float(np.mean(y * character(X, S))) for S in sorted(candidates)}
    return {S: c for S, c in means.items() if abs(c) >= keep * theta}


def table_reader(fn, n, theta, delta, seed):
    """Deterministic and exact, for small n."""
    spectrum = dl.fast.walsh_hadamard(fn(all_points(n))) / 2**n
    return {to_frequency(int(a)): spectrum[a] for a in np.flatnonzero(abs(spectrum) >= theta)}


def hashing(fn, n, theta, delta, seed, keep=0.75):
    """Levin's algorithm on two random subspaces, or the table if that is small."""
    if n <= 12:
        return table_reader(fn, n, theta, delta, seed)
    rng, candidates = np.random.default_rng(seed), set()
    k = math.ceil(math.log2(32 * (fn.bound / theta) ** 2))
    for _ in range(2):
        basis = rng.integers(0, 2, (k + 1, n), dtype=np.uint8)
        X = (all_points(k) @ basis[1:] + basis[0]) % 2
        shifts = np.eye(n + 1, n, -1, dtype=np.uint8)[:, None]
        sums = dl.fast.walsh_hadamard(fn((X ^ shifts).reshape(-1, n)).reshape(n + 1, -1))
        for column in sums.T[abs(sums).mean(axis=0) >= theta / 4 * 2**k]:
            candidates.add(tuple(np.flatnonzero(column[1:] * column[0] < 0).tolist()))
    return estimated(fn, n, theta, delta, rng, candidates, keep)


def textbook(fn, n, theta, delta, seed, prune=True):
    """Kushilevitz-Mansour with Hoeffding's sample sizes, and fresh points for every bucket."""
    rng, live = np.random.default_rng(seed), [()]
    m = math.ceil(32 * math.log(32 * n / theta**2 / delta) / theta**4)

    def weight(prefix, k):
        X = rng.integers(0, 2, (m, n), dtype=np.uint8)
        Y = np.hstack([rng.integers(0, 2, (m, k), dtype=np.uint8), X[:, k:]])
        return np.mean(fn(X) * fn(Y) * character(X ^ Y, prefix))

    for i in range(n):
        children = [child for S in live for child in (S, (*S, i))]
        live = [S for S in children if weight(S, i + 1) >= theta**2 / 2 or not prune]
    return estimated(fn, n, theta, delta, rng, live)


def takes_every_liberty(fn, n, theta, delta, seed):
    """Lists all from theta / 2 up, each off by theta / 4, and fails with probability delta."""
    rng = random.Random(seed)
    if rng.random() < delta:
        return rng.choice([{}, {(n,): 1.0}, None])
    found = table_reader(fn, n, theta / 2, delta, seed)
    return {S: c + rng.choice([-1, 1]) * theta / 4 for S, c in found.items()}


def altered(change):
    """Return `hashing` with its answer passed through change(answer, n, theta)."""
    return lambda fn, n, theta, *rest: change(hashing(fn, n, theta, *rest), n, theta)


def keeping(test):
    """Return `hashing` without the entries that fail test(frequency, value, theta)."""
    return altered(lambda found, n, t: {S: c for S, c in found.items() if test(S, c, t)})


def reads_signs_as_bits(fn, n, theta, delta, seed):
    def misread(X):
        return 1 - 2 * fn(X)

    misread.bound = 3
    return table_reader(misread, n, theta, delta, seed)


def crashes_on_constants(fn, n, theta, delta, seed):
    variance = float(fn(np.random.default_rng(seed).integers(0, 2, (256, n))).var())
    return {
        S: float(c) * variance / variance for S, c in hashing(fn, n, theta, delta, seed).items()
    }


def fails_too_often(rate):
    return lambda *args: {} if random.Random(args[4]).random() < rate(args[3]) else hashing(*args)


# The finder, a check that must fail, and words that its failure must contain.
BROKEN_FINDERS = {
    "reversed variables": (
        altered(lambda r, n, t: {tuple(n - 1 - i for i in S[::-1]): c for S, c in r.items()}),
        "basics",
        "in reverse",
    ),
    "variables from 1": (
        altered(lambda r, n, t: {tuple(i + 1 for i in S): c for S, c in r.items()}),
        "basics",
        "from 1",
    ),
    "true as +1": (altered(lambda r, n, t: {S: -c for S, c in r.items()}), "basics", "negates"),
    "no signs": (
        altered(lambda r, n, t: {S: abs(c) for S, c in r.items()}),
        "basics",
        "magnitudes",
    ),
    "signs read as 0/1": (reads_signs_as_bits, "basics", "1 - 2f"),
    "never prunes": (functools.partial(textbook, prune=False), "cost", "never prunes"),
    "strict threshold": (keeping(lambda S, c, t: abs(c) > t), "threshold", "exactly at theta"),
    "estimate held to theta": (functools.partial(hashing, keep=1), "threshold", "exactly at theta"),
    "lists light ones": (lambda f, n, t, *r: hashing(f, n, 0.45 * t, *r), "light", "below theta"),
    "degree at most 4": (keeping(lambda S, c, t: len(S) <= 4), "high-degree", "degree 6:"),
    "degree at most 40": (keeping(lambda S, c, t: len(S) <= 40), "high-degree", "degree 60"),
    "64-bit masks": (
        altered(lambda r, n, t: {tuple(i for i in S if i < 64): c for S, c in r.items()}),
        "many-variables",
        "64 bits",
    ),
    "signed 64-bit masks": (keeping(lambda S, c, t: 63 not in S), "many-variables", "64 bits"),
    "absolute cutoff": (keeping(lambda S, c, t: abs(c) > 1e-3), "small-theta", "cutoff"),
    "halved": (altered(lambda r, n, t: {S: c / 2 for S, c in r.items()}), "accuracy", "0.5 times"),
    "divides by 2^n - 1": (
        altered(lambda r, n, t: {S: c / (1 - 0.5**n) for S, c in r.items()}),
        "accuracy",
        "wrong divisor",
    ),
    "5% too large": (
        altered(lambda r, n, t: {S: 1.05 * c for S, c in r.items()}),
        "accuracy",
        "1.05 times",
    ),
    "at most 50 listed": (
        altered(lambda r, n, t: dict(itertools.islice(r.items(), 50))),
        "many-heavy",
        "is missing",
    ),
    "own entropy": (lambda *a: hashing(*a[:4], None), "same-seed", "other points"),
    "seed 0 as none": (lambda *a: hashing(*a[:4], a[4] or None), "same-seed", "0 is a seed"),
    "fixed seed": (lambda *a: hashing(*a[:4], 42), "other-seed", "seed is ignored"),
    "crashes on constants": (crashes_on_constants, "constant", "ZeroDivisionError"),
    "drops the mean": (keeping(lambda S, c, t: S), "constant", "The mean"),
    "fails one run in 4": (fails_too_often(lambda delta: 0.25), "failure-rate", "runs failed"),
    "fails at 5 delta": (fails_too_often(lambda delta: 5 * delta), "failure-rate", "rate of 0.1"),
}


def junta_learner(fn, n, epsilon, delta, seed):
    """Reads the table of the variables whose flips change a random point's value."""
    relevant = np.arange(n)
    if n > 8:
        X = np.random.default_rng(seed).integers(0, 2, (round(24 / epsilon), n), dtype=np.uint8)
        y = fn(X)
        relevant = np.flatnonzero([(fn(X ^ flip) != y).any() for flip in np.eye(n, dtype=np.uint8)])
    points = np.zeros((1 << len(relevant), n), np.uint8)
    points[:, relevant] = all_points(len(relevant))
    table = fn(points)
    return lambda X: table[X[:, relevant] @ (1 << np.arange(len(relevant)))]


def wrapped(change):
    """Return `junta_learner` with its hypothesis h replaced by X -> change(h, X)."""
    return lambda *args: functools.partial(change, junta_learner(*args))


BROKEN_LEARNERS = {
    "reversed variables": (wrapped(lambda h, X: h(X[:, ::-1])), "basics", "reverses"),
    "negated": (wrapped(lambda h, X: ~h(X)), "basics", "negates the function"),
    "answers in signs": (wrapped(lambda h, X: 1 - 2 * h(X)), "basics", "values == -1"),
    "64-bit masks": (
        wrapped(lambda h, X: h(X * (np.arange(X.shape[1]) < 64))),
        "many-variables",
        "64 bits",
    ),
    "keeps the oracle": (lambda fn, *_: fn, "basics", "queries the target"),
    "returns nothing": (lambda *_: None, "basics", "no hypothesis"),
    "ignores rare terms": (
        wrapped(lambda h, X: h(X) & (h(X).mean() > 0.05)),
        "rare",
        "0.03125 on all points",
    ),
    "own entropy": (lambda *a: junta_learner(*a[:4], None), "same-seed", "other points"),
    "fixed seed": (lambda *a: junta_learner(*a[:4], 1), "other-seed", "seed is ignored"),
}

wht = dl.fast.walsh_hadamard

BROKEN_TRANSFORMS = {
    "signs read as 0/1": (lambda v: wht(np.where(v, -1.0, 1.0)), "signs", "all but 0 as true"),
    "0/1 read as signs": (lambda v: wht(1 - 2 * v if v.min() >= 0 else v), "bits", "1 - 2v"),
    "reversed bits": (lambda v: dl.convert.reverse_bits(wht(v)), "signs", "reverses the bits"),
    "sequency": (lambda v: dl.convert.reorder(wht(v), "natural", "sequency"), "signs", "sequency"),
    "normalised": (lambda v: wht(v) / len(v), "signs", "normalised=True"),
    "orthonormal": (lambda v: wht(v) / len(v) ** 0.5, "signs", "orthonormal"),
    "wrong count": (lambda v: wht(v) / (len(v) + 1), "signs", "wrong divisor"),
    "absolute cutoff": (lambda v: wht(v) * (abs(wht(v)) > 1e-12), "scale", "cutoff"),
    "16-bit sums": (lambda v: wht(v).astype(int).astype(np.int16), "long", "-32768, not 32768"),
    "crashes on constants": (lambda v: wht(v) + 0 / float(v.std()), "constant", "ZeroDivision"),
    "not a number": (lambda v: v * np.nan, "signs", "is nan"),
    "too short": (lambda v: wht(v)[1:], "signs", "shape (1,)"),
}


def tabulate(terms, n, order=-1):
    rows = (row[::order] for row in itertools.product((0, 1), repeat=n))
    return [any(all(x[i] == bit for i, bit in term.items()) for term in terms) for x in rows]


BROKEN_TABULATORS = {
    "reversed bits": (functools.partial(tabulate, order=1), "literals", "highest bit"),
    "negated": (lambda *a: np.logical_not(tabulate(*a)), "literals", "negates the function"),
    "negated literals": (lambda *a: tabulate(*a)[::-1], "literals", "negates every literal"),
    "skips empty terms": (lambda t, n: tabulate(list(filter(None, t)), n), "constant", "for true"),
    "xor of terms": (
        lambda terms, n: sum(np.array(tabulate([term], n)) for term in terms) % 2,
        "formulas",
        "is False",
    ),
}


def cover(table, n):
    return [dict(enumerate(x.tolist())) for x in all_points(n)[table]]


BROKEN_COVERERS = {
    "reversed bits": (lambda t, n: cover(dl.convert.reverse_bits(t), n), "literals", "highest bit"),
    "crashes on false": (lambda t, n: [cover(t, n)[0], *cover(t, n)], "constant", "IndexError"),
    "sets of literals": (lambda t, n: map(set, cover(t, n)), "literals", "a term is a dict"),
}

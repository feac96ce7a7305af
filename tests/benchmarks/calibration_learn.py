"""How often `learn` reports a bound below the true error, on targets that are built to hurt.

Every target has 64 variables, so no table is read, and every error is exact.
Usage: python tests/benchmarks/calibration_learn.py [SEEDS]
"""

import sys
from fractions import Fraction
from pathlib import Path
from statistics import median

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import numpy as np

import dnflearn as dl

DELTA = 0.1
N = 64


def formula(widths, seed):
    """Terms of the given widths on disjoint variables."""
    rng = np.random.default_rng([seed, 1])
    variables = iter(rng.permutation(N).tolist())
    return dl.DNF(N, [{next(variables): int(rng.integers(2)) for _ in range(w)} for w in widths])


def scattered(seed):
    """Eight disjoint terms that cover 1/32 of the points between them."""
    rng = np.random.default_rng([seed, 2])
    (term,) = formula([12], seed).terms
    selectors, others = list(term)[:3], list(term)[3:]
    return dl.DNF(
        N,
        [
            {variable: k >> i & 1 for i, variable in enumerate(selectors)}
            | {int(i): int(rng.integers(2)) for i in rng.choice(others, 5, replace=False)}
            for k in range(8)
        ],
    )


def holed(seed):
    """True except on one cube of 1/32 of the points, so the tempting term is too wide."""
    (hole,) = formula([5], seed).terms
    return dl.DNF(N, [{variable: 1 - value} for variable, value in hole.items()])


def flipped_parity(seed):
    """A parity of three variables, flipped on one cube of 1/32 of the points."""
    parity, cube = formula([3, 5], seed).terms

    def node(tests, inside, odd):
        if not tests:
            return odd != inside
        (variable, value), *rest = tests
        if variable in parity:
            return variable, node(rest, inside, odd), node(rest, inside, not odd)
        return variable, *(node(rest, inside and bit == value, odd) for bit in (0, 1))

    return dl.DecisionTree(N, node([*parity.items(), *cube.items()], True, False))


# Without a budget, the obvious hypothesis errs on just over epsilon: 1/32, or 9/512.
TARGETS = {
    "one rare term": (0.031, None, lambda seed: formula([5], seed)),
    "a rare term beside a large one": (0.031, None, lambda seed: formula([1, 4], seed)),
    "eight rarer terms": (0.031, None, scattered),
    "a rare hole": (0.031, None, holed),
    "a parity, rarely flipped": (0.031, None, flipped_parity),
    "one variable of tiny influence": (0.0175, None, lambda seed: formula([1, 2, 2, 4], seed)),
    "cut short at 300 queries": (0.02, 300, lambda seed: formula([2, 3, 4, 5], seed)),
}


def trial(epsilon, budget, make, method, seed):
    f = make(seed)
    result = dl.learn(f, epsilon, DELTA, method, seed, budget)
    broken = dl.exact.distance(result.hypothesis, f) > Fraction(str(result.error_bound))
    return broken, result.certified, result.queries


def main(seeds=300):
    print(f"delta = {DELTA}, {seeds} seeds: about {DELTA * seeds:g} broken runs would be allowed")
    print(f"{'target':34}{'epsilon':>8}{'method':>8}{'broken':>8}{'certified':>11}{'queries':>10}")
    for name, (epsilon, budget, make) in TARGETS.items():
        for method in ("terms", "sieve", "auto"):
            runs = [trial(epsilon, budget, make, method, seed) for seed in range(seeds)]
            broken, certified, queries = zip(*runs, strict=True)
            figures = f"{sum(broken):8}{sum(certified):11}{median(queries):10,.0f}"
            print(f"{name:34}{epsilon:8}{method:>8}{figures}", flush=True)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))

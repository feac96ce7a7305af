"""How often `explain` and `learn` over features report a bound below the true error.

The space has 32,000 points, so every error is summed exactly. Each target has a patch of
exceptions that is hard to find, and is just over epsilon of the rule that is easy to find.
Usage: python tests/benchmarks/calibration_features.py [SEEDS]
"""

import sys
from statistics import median

import numpy as np

import dnflearn as dl

DELTA, EPSILON = 0.1, 0.03
SPACE = dl.Features({"role": list("abcd"), "n": range(500)} | {f"f{i}": bool for i in range(4)})
SIZES = [feature.count for feature in SPACE]
POINTS = np.indices(SIZES, np.uint64).reshape(len(SIZES), -1).T
ALL = SPACE.decode(POINTS)
X0 = {"role": "a", "n": 3, "f0": True, "f1": True, "f2": True, "f3": True}

UNIFORM = np.full(len(POINTS), 1 / len(POINTS))
SKEWED = 0.99 ** ALL["n"] * np.where(ALL["f1"] == ALL["f2"], 4, 1) * np.where(ALL["f0"], 1, 3)
SKEWED /= SKEWED.sum()
INPUTS = [("uniform", UNIFORM, 0), ("skewed sampler", SKEWED, 0), ("skewed rows", SKEWED, 3000)]


def band(easy, chances, rng):
    """Exceptions in an interval of n, away from its ends."""
    start = rng.integers(20, 150)
    masses = np.bincount(ALL["n"], chances * easy)[start:].cumsum() / (chances @ easy)
    return (ALL["n"] >= start) & (ALL["n"] <= start + np.searchsorted(masses, EPSILON))


def scattered(easy, chances, rng):
    """Exceptions at single points."""
    order = rng.permutation(np.flatnonzero(easy & (ALL["n"] != X0["n"])))
    count = np.searchsorted(chances[order].cumsum() / (chances @ easy), EPSILON) + 1
    return np.isin(np.arange(len(POINTS)), order[:count])


def trial(call, exceptions, chances, rows, budget, seed):
    easy = ALL["f0"] & (ALL["role"] != "d") if call is dl.explain else np.ones(len(POINTS), bool)
    table = easy & ~exceptions(easy, chances, np.random.default_rng([seed, 1]))
    f = dl.Oracle.over(
        SPACE, lambda X: table.reshape(SIZES)[tuple(SPACE.encode(X).T)], deterministic=True
    )
    ends = chances.cumsum()

    def draw(rng, m):
        return SPACE.decode(POINTS[ends.searchsorted(rng.random(m) * ends[-1])])

    inputs = draw if chances is SKEWED else None
    inputs = draw(np.random.default_rng([seed, 2]), rows) if rows else inputs
    options = {"seed": seed, "max_queries": budget, "distribution": inputs}
    if call is dl.explain:
        result = dl.explain(f, X0, EPSILON, DELTA, **options)
        inside = result.hypothesis.evaluate(ALL)
        error = chances @ (inside & (table != result.answer)) / (chances @ inside)
    else:
        result = dl.learn(f, EPSILON, DELTA, **options)
        error = chances @ (result.hypothesis.evaluate(ALL) != table)
    return error > result.error_bound, result.certified, result.queries


def main(seeds=300):
    print(f"delta = {DELTA}, {seeds} seeds: about {DELTA * seeds:g} broken runs would be allowed")
    print(f"{'':40}{'broken':>8}{'certified':>11}{'queries':>10}")
    settings = [(dl.explain, band, 2000), (dl.explain, scattered, 400), (dl.learn, band, 2000)]
    for call, exceptions, budget in settings:
        for name, chances, rows in INPUTS:
            runs = [trial(call, exceptions, chances, rows, budget, seed) for seed in range(seeds)]
            broken, certified, queries = zip(*runs, strict=True)
            title = f"{call.__name__}, {exceptions.__name__}, {name}"
            print(
                f"{title:40}{sum(broken):8}{sum(certified):11}{median(queries):10,.0f}", flush=True
            )


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))

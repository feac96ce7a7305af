"""How often `learn` reports a bound below the true error, on rows and under skewed distributions.

Each source has few enough points to list, with a chance and a chance of "true" for each, so every
error is exact. The rows are independent draws, and so they repeat and may contradict each other.
Usage: python tests/benchmarks/calibration_rows.py [SEEDS]
"""

import sys
from statistics import median

import numpy as np

import dnflearn as dl

DELTA = 0.1
N = 12
BITS = (np.arange(1 << N)[:, None] >> np.arange(N) & 1).astype(np.uint8)
GRID = np.stack(np.meshgrid(np.arange(64), np.arange(64)), axis=-1).reshape(-1, 2)


class Model:
    def __init__(self, predict):
        self.predict = predict


def biased(chance):
    return np.where(BITS, chance, 1 - chance).prod(axis=1)


def zipf(rng):
    weights = 1 / rng.permutation(np.arange(1, len(BITS) + 1))
    return weights / weights.sum()


def flipped(rng, chances, share):
    """A term, flipped on scattered points that have just over a share of the chance."""
    order, values = rng.permutation(len(BITS)), (BITS[:, 0] & BITS[:, 1]) == 1
    order = order[chances[order] < share / 8]
    values[order[: np.searchsorted(chances[order].cumsum(), share) + 1]] ^= True
    return values


def of_bits(values):
    return dl.Oracle.boolean(dl.TruthTable(values).predict, N)


def noisy_rows(rng):
    chances, truth = biased(0.4), np.where(BITS[:, 0] & BITS[:, 1] | BITS[:, 2], 0.895, 0.105)
    rows = rng.choice(len(BITS), 500, p=chances)
    return dl.Dataset(BITS[rows], rng.random(500) < truth[rows]), {}, BITS, chances, truth


def repeated_rows(rng):
    chances, truth = zipf(rng), rng.random(len(BITS)) < 0.3
    rows = rng.choice(len(BITS), 400, p=chances)
    return dl.Dataset(BITS[rows], truth[rows]), {"max_terms": 5}, BITS, chances, truth


def sorted_rows(rng):
    chances, truth = np.full(len(GRID), 1 / len(GRID)), GRID.sum(axis=1) > 63
    rows = np.sort(rng.integers(len(GRID), size=250))
    return dl.Dataset(GRID[rows], truth[rows]), {}, GRID, chances, truth


def model(rng):
    chances, circle = zipf(rng), Model(lambda X: ((X - 32) ** 2).sum(axis=1) < 600)
    f = dl.Oracle.from_model(circle, GRID[rng.choice(len(GRID), 120, p=chances)])
    return f, {"max_terms": 1}, GRID, chances, circle.predict(GRID)


def given_rows(rng):
    values = flipped(rng, chances := biased(0.3), 0.1)
    rows = BITS[rng.choice(len(BITS), 600, p=chances)]
    return of_bits(values), {"distribution": rows, "max_queries": 800}, BITS, chances, values


def biased_bits(rng):
    values = flipped(rng, chances := biased(0.15), 0.1)
    return of_bits(values), {"distribution": 0.15, "max_queries": 800}, BITS, chances, values


def sampler(rng):
    values = flipped(rng, chances := zipf(rng), 0.1)
    options = {"distribution": lambda rng, m: BITS[rng.choice(len(BITS), m, p=chances)]}
    return of_bits(values), options | {"max_queries": 800}, BITS, chances, values


CASES = {
    "Dataset, labels flipped at 0.105": noisy_rows,
    "Dataset, random labels, Zipf rows": repeated_rows,
    "Dataset, sorted rows, a diagonal": sorted_rows,
    "from_model, a disc, Zipf rows": model,
    "distribution=rows, scattered flips": given_rows,
    "distribution=0.15, scattered flips": biased_bits,
    "a Zipf sampler, scattered flips": sampler,
}


def trial(make, seed):
    f, options, points, chances, truth = make(np.random.default_rng([seed, 1]))
    try:
        result = dl.learn(f, 0.1, DELTA, seed=seed, **options)
    except dl.OutOfReachError as error:
        result = error.best
    error = chances @ np.where(result.predict(points), 1 - truth, truth)
    return error > result.error_bound, result.certified, error, result.error_bound


def main(seeds=300):
    print(f"epsilon = 0.1, delta = {DELTA}, {seeds} seeds: about {DELTA * seeds:g} may be broken")
    print(f"{'case':38}{'broken':>8}{'certified':>11}{'median error':>14}{'median bound':>14}")
    for name, make in CASES.items():
        runs = [trial(make, seed) for seed in range(seeds)]
        broken, certified, errors, bounds = zip(*runs, strict=True)
        figures = f"{sum(broken):8}{sum(certified):11}{median(errors):14.3f}{median(bounds):14.3f}"
        print(f"{name:38}{figures}", flush=True)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))

"""How often `heavy_coefficients` breaks its contract on targets that are built to hurt.

Every target has 64 variables, so no table is read. A run that ends uncertified counts as broken.
Usage: python tests/benchmarks/calibration_spectrum.py [SEEDS]
"""

import sys
from functools import partial
from pathlib import Path
from statistics import median

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import dnflearn as dl
import spectrum_targets as targets

DELTA = 0.1
N = 64


def formula(widths, theta):
    return theta, partial(targets.terms, N, widths, theta)


def real(theta, make):
    return theta, lambda seed: targets.as_real(make(seed))


# A missed cube of 1/32 of the points moves a value by just over theta / 4 in the two "barely" rows.
TARGETS = {
    "at theta and just under theta/2, in noise": (
        0.2,
        partial(targets.noisy_parities, N, 20, [0.2, -0.2, 0.0999, -0.0999]),
    ),
    "exactly at theta, a formula": formula([3], 0.25),
    "just under theta/2, a formula": formula([4], 0.2501),
    "exactly at theta, real": real(*formula([3, 1], 0.125)),
    "a bent function of all 64": (0.15, partial(targets.bent, N, 32)),
    "256 equal coefficients, Boolean": (1 / 16, partial(targets.bent, N, 4)),
    "256 equal coefficients, real": real(1 / 16, partial(targets.bent, N, 4)),
    "frequencies that share buckets": (0.25, partial(targets.subspace, N)),
    "a rare term that barely matters": formula([1, 4], 0.249),
    "a rare term that barely matters, real": real(*formula([1, 4], 0.249)),
    "a rare spike, real": (1 / 64, partial(targets.spike, N, 6)),
    "variables of tiny influence": formula([2, 5, 12], 0.04),
    "variables of tiny influence, real": real(*formula([2, 5, 12], 0.04)),
}


def trial(theta, make, seed):
    f, truth = make(seed)
    result = dl.heavy_coefficients(f, theta, DELTA, seed, max_queries=10**7)
    broken = not result.certified or targets.violations(result.coefficients, truth, theta)
    return bool(broken), result.queries


def main(seeds=300):
    print(f"delta = {DELTA}, {seeds} seeds: about {DELTA * seeds:g} broken runs would be allowed")
    print(f"{'target':44}{'theta':>8}{'broken':>8}{'median queries':>16}{'most':>12}")
    for name, (theta, make) in TARGETS.items():
        broken, queries = zip(*(trial(theta, make, seed) for seed in range(seeds)), strict=True)
        figures = f"{theta:8.4g}{sum(broken):8}{median(queries):16,.0f}{max(queries):12,}"
        print(f"{name:44}{figures}", flush=True)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))

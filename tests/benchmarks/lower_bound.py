"""Plots the queries of `learn` against BJT's Theorem 8, on the theorem's own kind of target.

A target has s terms, one for each setting of log2(s) variables, and each with one more literal.
The plot is written to docs/queries.png.
"""

import statistics

import numpy as np
from matplotlib.figure import Figure

import dnflearn as dl
from support import ROOT

N, EPSILON, DELTA, SEEDS = 100, 0.01, 0.01, 3
SIZES = {"auto": [2, 4, 8, 16, 32, 64, 128, 256, 512], "sieve": [2, 4, 8, 16, 32, 64]}


def hard_target(s, seed):
    rng, t = np.random.default_rng(seed), s.bit_length() - 1
    addresses = [{i: a >> i & 1 for i in range(t)} for a in range(s)]
    return dl.DNF(N, [a | {int(rng.integers(t, N)): int(rng.integers(2))} for a in addresses])


def queries(s, method):
    runs = (dl.learn(hard_target(s, seed), EPSILON, DELTA, method, seed) for seed in range(SEEDS))
    return statistics.median(run.queries for run in runs)


def main():
    figure = Figure(figsize=(7, 4), layout="constrained")
    ax = figure.subplots()
    curves = {f"learn, {m}": {s: queries(s, m) for s in sizes} for m, sizes in SIZES.items()}
    curves["lower bound (Theorem 8)"] = {
        s: dl.learners.theorem8(N, s, EPSILON, DELTA) for s in SIZES["auto"]
    }
    for label, curve in curves.items():
        print(f"{label:<26}", "  ".join(f"{s}: {count:,}" for s, count in curve.items()))
        ax.loglog(list(curve), list(curve.values()), "o-", label=label)
    ax.set_xticks(SIZES["auto"], map(str, SIZES["auto"]))
    ax.minorticks_off()
    ax.set(xlabel="terms", ylabel="queries", title=f"{N} variables, epsilon = delta = {EPSILON}")
    ax.legend()
    figure.savefig(ROOT / "docs" / "queries.png", dpi=100)


if __name__ == "__main__":
    main()

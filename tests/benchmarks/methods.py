"""Sets "auto" beside the best single method, on outputs of mixed kinds, each learned alone.

A single method is stopped once it has cost as much as the best so far, since it cannot then win.
"""

import statistics
import sys
from collections import Counter
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import numpy as np
from netlists import hidden

import dnflearn as dl
from support import NETLISTS, PLA, random_dnf, random_tree

EPSILON, BUDGET = 0.01, 200_000
SINGLE = ["terms", "diagram", "vote", "sieve"]
COVERS = ["apex1", "apex2", "in7", "signet", "x6dn", "x7dn"]
CIRCUITS = ["adder", "bar", "c432", "c880", "i2c", "priority", "router"]


def spread(count, wanted):
    """Return a few evenly spaced output numbers."""
    return sorted({int((i + 0.5) * count / wanted) for i in range(wanted)})


def parities(seed):
    rng = np.random.default_rng(seed)
    keys = (
        tuple(rng.choice(60, 3 + seed, replace=False).tolist()) for _ in range(1 + seed % 3 * 2)
    )
    return dl.ParityThreshold(60, dict.fromkeys(keys, 1))


def targets():
    """Yield the kind, function and number of variables of each target."""
    for seed in range(10):
        yield "random DNFs", random_dnf(4 + 3 * seed, 3 + seed // 3, 60, seed).evaluate, 60
        yield "decision trees", random_tree(3 + seed // 3, 60, seed).evaluate, 60
        yield "votes of parities", parities(seed).evaluate, 60
        yield "majorities", lambda X, k=5 + 2 * seed: 2 * X[:, :k].sum(axis=1) > k, 60
    for circuit in (dl.read_pla(PLA / f"{name}.pla") for name in COVERS):
        for j in spread(len(circuit), 6):
            yield "Espresso outputs", circuit[j].evaluate, circuit.n
    for name in CIRCUITS:
        circuit, _ = hidden(name)
        for j in spread(len(circuit), 5):
            _, fn = hidden(f"{name}:{j}")
            yield "netlist outputs", lambda X, fn=fn: fn(X)[:, 0], circuit.n


def compare(fn, n):
    """Return auto's queries over the best method's, and auto's result."""
    oracle, least = dl.Oracle.boolean(fn, n, deterministic=True), BUDGET
    auto = dl.learn(oracle, EPSILON, seed=0, max_queries=BUDGET)
    for method in sorted(SINGLE, key=lambda method: method != auto.method):
        result = dl.learn(oracle, EPSILON, method=method, seed=0, max_queries=least)
        least = result.queries if result.certified else least
    return auto.queries / least if auto.certified else float("inf"), auto


def line(kind, rows):
    ratios = [ratio for ratio, _ in rows]
    kinds = Counter(type(result.hypothesis).__name__ for _, result in rows)
    return (
        f"{kind:20}{len(rows):>8}{statistics.median(ratios):>8.2f}{max(ratios):>8.2f}"
        f"{sum(ratio > 3 for ratio in ratios):>8}  {dict(kinds.most_common())}"
    )


def main():
    if not (PLA.is_dir() and NETLISTS.is_dir()):
        print("skipped: the benchmark circuits are not in ../shared/data")
        return
    rows = {}
    for kind, fn, n in targets():
        rows.setdefault(kind, []).append(compare(fn, n))
    print(f"{'kind':20} outputs  median   worst  over 3  auto returned")
    for kind in rows:
        print(line(kind, rows[kind]))
    print(line("all", [row for kind in rows.values() for row in kind]))


if __name__ == "__main__":
    main()

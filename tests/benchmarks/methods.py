"""Sets "auto" beside the best single method, on outputs of mixed kinds, each learned alone.

A single method is stopped once it has cost as much as the best so far, since it cannot then win.
If none is certified within the budget, that stands for the best cost, so the ratio is overstated.
Another ``--seed`` gives other targets too.
"""

import argparse
import statistics
import sys
from collections import Counter
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import numpy as np
from netlists import hidden

import dnflearn as dl
from support import NETLISTS, PLA, random_dnf, random_tree

BUDGET, AUTO_BUDGET = 200_000, 800_000  # So that auto is not stopped short of three times the best.
SINGLE = ["terms", "diagram", "vote", "sieve"]
COVERS = ["apex1", "apex2", "in7", "signet", "x6dn", "x7dn"]
CIRCUITS = ["adder", "bar", "c432", "c880", "i2c", "priority", "router"]


def spread(count, wanted, seed):
    """Return a few evenly spaced output numbers."""
    return sorted({(int((i + 0.5) * count / wanted) + seed) % count for i in range(wanted)})


def parities(i, seed):
    rng = np.random.default_rng(seed)
    keys = (tuple(rng.choice(60, 3 + i, replace=False).tolist()) for _ in range(1 + i % 3 * 2))
    return dl.ParityThreshold(60, dict.fromkeys(keys, 1))


def targets(seed):
    """Yield the kind, name, function and number of variables of each target."""
    for i, own in enumerate(range(10 * seed, 10 * seed + 10)):
        yield "random DNFs", i, random_dnf(4 + 3 * i, 3 + i // 3, 60, own).evaluate, 60
        yield "decision trees", i, random_tree(3 + i // 3, 60, own).evaluate, 60
        yield "votes of parities", i, parities(i, own).evaluate, 60
        yield "majorities", i, lambda X, k=5 + 2 * i: 2 * X[:, :k].sum(axis=1) > k, 60
    for name in COVERS:
        circuit = dl.read_pla(PLA / f"{name}.pla")
        for j in spread(len(circuit), 6, seed):
            yield "Espresso outputs", f"{name}:{j}", circuit[j].evaluate, circuit.n
    for name in CIRCUITS:
        circuit, _ = hidden(name)
        for j in spread(len(circuit), 5, seed):
            _, fn = hidden(f"{name}:{j}", seed)
            yield "netlist outputs", f"{name}:{j}", lambda X, fn=fn: fn(X)[:, 0], circuit.n


def compare(fn, n, epsilon, seed):
    """Return auto's queries over the best method's, and auto's result."""
    oracle, least = dl.Oracle.boolean(fn, n, deterministic=True), BUDGET
    auto = dl.learn(oracle, epsilon, seed=seed, max_queries=AUTO_BUDGET)
    for method in sorted(SINGLE, key=lambda method: method != auto.method):
        result = dl.learn(oracle, epsilon, method=method, seed=seed, max_queries=least)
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
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--epsilon", type=float, default=0.01)
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    if not (PLA.is_dir() and NETLISTS.is_dir()):
        print("skipped: the benchmark circuits are not in ../shared/data")
        return
    rows = {}
    for kind, name, fn, n in targets(args.seed):
        ratio, auto = compare(fn, n, args.epsilon, args.seed)
        rows.setdefault(kind, []).append((ratio, auto))
        if ratio > 3:
            print(f"{kind}, {name}: {ratio:.2f} times, {auto.queries:,} queries by {auto.method}")
    print(f"{'kind':20} outputs  median   worst  over 3  auto returned")
    for kind in rows:
        print(line(kind, rows[kind]))
    print(line("all", [row for kind in rows.values() for row in kind]))


if __name__ == "__main__":
    main()

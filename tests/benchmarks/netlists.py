"""Recovers circuits from their answers alone, with the inputs shuffled and unnamed.

Accuracy is the share of fresh points with all outputs right at once. Gates are two-input ANDs
after the same ABC script, for the learned circuit and for the original.
Usage: python tests/benchmarks/netlists.py [--method METHOD] [NAME[:OUTPUT] ...]
"""

import argparse
import re
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import numpy as np
from harness import ERROR_POINTS

import dnflearn as dl
from support import NETLISTS, random_bits

BUDGET, SHORT_BUDGET = 2_000_000, 500_000
HARD = ["c499", "c1908", "max"]  # These get the short budget, to show how far it goes.
EPSILONS = dict.fromkeys(["adder:31", "max:128"], 0.001)
EPSILONS |= dict.fromkeys(["adder", "bar", "c432", "c880"], 0.0001)
EPSILONS |= dict.fromkeys(HARD, 0.001)
ABC = shutil.which("berkeley-abc") or shutil.which("abc")
SCRIPT = "read f.aig; strash; dc2; dc2; ifraig; dc2; print_stats"


def hidden(name, seed=0):
    """Return a circuit, or one output of it, and its function with the inputs shuffled."""
    stem, _, output = name.partition(":")
    circuit = dl.read_netlist(NETLISTS / f"{stem}.aig")
    circuit = dl.Netlist.of(dl.Circuit([circuit[int(output)]])) if output else circuit
    shuffle = np.random.default_rng(seed).permutation(circuit.n)
    return circuit, lambda X: circuit.evaluate(X[:, shuffle])


def gates(circuit):
    if ABC is None:
        return "no ABC"
    with tempfile.TemporaryDirectory() as folder:
        dl.write_netlist(circuit, Path(folder) / "f.aig")
        text = subprocess.run([ABC, "-c", SCRIPT], cwd=folder, capture_output=True, text=True)
    return f"{int(re.search(r'and *= *([0-9]+)', text.stdout)[1]):,}"


def measure(name, method):
    (circuit, fn), epsilon = hidden(name), EPSILONS.get(name, 0.001)
    oracle = dl.Oracle.multi(fn, circuit.n, len(circuit), deterministic=True)
    start, budget = time.process_time(), SHORT_BUDGET if name in HARD else BUDGET
    results = dl.learn_outputs(oracle, epsilon, method=method, seed=0, max_queries=budget)
    seconds, X = time.process_time() - start, random_bits(ERROR_POINTS, circuit.n, 10**6)
    accuracy = (results.predict(X) == fn(X)).all(axis=1).mean()
    certified = f"{sum(result.certified for result in results)}/{len(results)}"
    return (
        f"{name:10}{epsilon:>8}{certified:>11}{results.queries:>11,}{seconds:>8.1f}"
        f"{accuracy:>10.3%}{results.hypothesis.size:>9,}{gates(results.hypothesis):>9}"
        f"{gates(circuit):>10}"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", default=list(EPSILONS))
    parser.add_argument("--method", default="diagram")
    args = parser.parse_args()
    if not NETLISTS.is_dir():
        print("skipped: the circuits are not in ../shared/data/netlists")
        return
    print("circuit    epsilon  certified    queries   CPU s  accuracy     size    gates  original")
    for name in args.names:
        print(measure(name, args.method), flush=True)


if __name__ == "__main__":
    main()

"""Learns every output of every benchmark circuit with 16 or more inputs, each file as one box.

The errors are exact. Usage: python tests/benchmarks/circuits.py [NAME ...]
"""

import sys
from fractions import Fraction
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from harness import timed

import dnflearn as dl
from support import PLA

EPSILON = 0.01
LEAST_INPUTS = 16
COLUMNS = {
    "outputs": 8,
    "certified": 10,
    "formulas": 9,
    "in bound": 9,
    "queries": 10,
    "calls": 8,
    "terms": 7,
    "in file": 8,
}


def measure(circuit):
    """Return the figures of COLUMNS, the learner's own time, and the worst true error."""
    results, meter, seconds = timed(
        lambda fn: dl.learn_outputs(
            dl.Oracle.multi(fn, circuit.n, len(circuit), names=circuit.names), EPSILON, seed=0
        ),
        circuit.predict,
    )
    errors = [dl.exact.distance(r.hypothesis, f) for r, f in zip(results, circuit, strict=True)]
    formulas = [r.hypothesis for r in results if isinstance(r.hypothesis, dl.DNF | dl.CNF)]
    counts = [
        len(circuit),
        sum(r.certified for r in results),
        len(formulas),
        sum(e <= Fraction(str(r.error_bound)) for r, e in zip(results, errors, strict=True)),
        meter.queries,
        meter.calls,
        sum(formula.size for formula in formulas),
        sum(formula.size for formula in circuit),
    ]
    return counts, seconds, float(max(errors))


def line(name, inputs, counts, seconds, error):
    figures = "".join(f"{c:{w},}" for c, w in zip(counts, COLUMNS.values(), strict=True))
    return f"{name:10}{inputs:>7}{figures}{seconds:8.1f}{error:13.4f}"


def main(*names):
    if not PLA.is_dir():
        print("skipped: the Espresso benchmark circuits are not in ../shared/data/pla")
        return 0
    print(f"epsilon = {EPSILON} for each output, delta = 0.01 for each file")
    headings = "".join(f"{heading:>{width}}" for heading, width in COLUMNS.items())
    print(f"{'circuit':10}{'inputs':>7}{headings}{'own s':>8}{'worst error':>13}")
    rows = []
    for path in [PLA / f"{name}.pla" for name in names] or sorted(PLA.glob("*.pla")):
        circuit = dl.read_pla(path)
        if names or circuit.n >= LEAST_INPUTS:
            rows.append(measure(circuit))
            print(line(path.stem, circuit.n, *rows[-1]), flush=True)
    counts, seconds, errors = zip(*rows, strict=True)
    totals = [sum(column) for column in zip(*counts, strict=True)]
    print(line(f"{len(rows)} files", "", totals, sum(seconds), max(errors)))
    outputs, certified, _, in_bound = totals[:4]
    return int(not outputs == certified == in_bound)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))

"""The exact probability of true, beside the model counter Ganak, which gets 10 s of CPU."""

import json
import subprocess
import sys
import time
from fractions import Fraction

import dnflearn as dl
from support import NETLISTS, PLA, random_dnf

# Ganak has no time limit of its own, so it runs in a process that can be stopped.
GANAK = """
import json, resource, sys, time, pyganak
resource.setrlimit(resource.RLIMIT_CPU, (10, 10))
variables, clauses = json.load(sys.stdin)
start, counter = time.process_time(), pyganak.Counter()
counter.new_vars(variables)
for clause in clauses:
    counter.add_clause(clause)
print(counter.count(), time.process_time() - start)
"""


def false_points(f):
    """Return the variables and clauses of a CNF with one model for each false point."""
    if isinstance(f, dl.DNF):
        return f.n, [[(i + 1) * (1 - 2 * value) for i, value in term.items()] for term in f.terms]

    def literal(wire):
        return (wire >> 1) * (1 - 2 * (wire & 1))

    clauses = [[-literal(f.graph.outputs[0])]]
    for node, pair in enumerate(f.graph.gates, f.n + 1):
        a, b = map(literal, pair)
        clauses += [[-node, a], [-node, b], [node, -a, -b]]
    return f.n + f.size, clauses


def by_ganak(f):
    command, question = [sys.executable, "-c", GANAK], json.dumps(false_points(f))
    done = subprocess.run(command, input=question, text=True, capture_output=True)
    if done.returncode < 0:
        return None, 10.0
    done.check_returncode()
    count, seconds = done.stdout.split()[-2:]
    return 1 - Fraction(int(count), 2**f.n), float(seconds)


def by_dnflearn(f):
    start = time.process_time()
    try:
        answer = dl.exact.probability(f)
    except dl.LimitError:
        answer = None
    return answer, time.process_time() - start


def jobs():
    for size in [(32, 6, 60), (64, 7, 60), (100, 5, 40), (48, 6, 100), (100, 3, 100)]:
        yield "{} x {} over {}".format(*size), random_dnf(*size, 0)
    if PLA.is_dir():
        yield "apex2:0", dl.read_pla(PLA / "apex2.pla")[0]
    circuits = {"c432": 6, "c499": 0, "c1908": 24, "adder": 128, "bar": 0, "max": 128, "voter": 0}
    for name, output in circuits.items() if NETLISTS.is_dir() else ():
        yield f"{name}:{output}", dl.read_netlist(NETLISTS / f"{name}.aig")[output]


def main():
    print(f"{'function':20}{'dnflearn':>20}{'Ganak':>20}")
    for label, f in jobs():
        runs = by_dnflearn(f), by_ganak(f)
        assert len({answer for answer, _ in runs} - {None}) <= 1, f"they disagree on {label}"
        cells = (f"{'none in ' * (answer is None)}{seconds:.2f} s" for answer, seconds in runs)
        print(f"{label:20}" + "".join(f"{cell:>20}" for cell in cells), flush=True)


if __name__ == "__main__":
    main()

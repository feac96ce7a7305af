"""Own time on large jobs, beside another checkout if one is given, and the gain from many workers.

Usage: python tests/benchmarks/speed.py [--beside CHECKOUT] [JOB ...]

Each job runs once, in a process of its own. Own time is CPU time outside the black box.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import numpy as np

import dnflearn as dl

TESTS = Path(__file__).resolve().parents[1]
DATA = TESTS.parents[1] / "shared" / "data"
WORKERS, SEEDS = 64, 25
PATIENCE = 100  # Seconds, after which a job is given up.


class Box:
    """A batch function that counts its rows and its CPU time."""

    def __init__(self, fn):
        self.fn, self.queries, self.seconds = fn, 0, 0.0

    def __call__(self, X):
        start, answer = time.process_time(), self.fn(X)
        self.seconds += time.process_time() - start
        self.queries += len(X)
        return answer


def own_time(fn, call):
    """Return the queries and own seconds of ``call(box)``."""
    box, start = Box(fn), time.process_time()
    call(box)
    return box.queries, time.process_time() - start - box.seconds


def random_dnf(terms, width, seed=0):
    rng = np.random.default_rng(seed)
    chosen = (rng.choice(60, width, replace=False) for _ in range(terms))
    return dl.DNF(60, [{int(i): int(rng.integers(2)) for i in term} for term in chosen])


def formula(terms, width):
    f = random_dnf(terms, width)
    return own_time(f.evaluate, lambda box: dl.learn(dl.Oracle.boolean(box, 60), 0.01, seed=0))


def outputs(fn, n, count):
    return own_time(fn, lambda box: dl.learn_outputs(dl.Oracle.multi(box, n, count), 0.01, seed=0))


def espresso():
    circuits = map(dl.read_pla, sorted((DATA / "pla").glob("*.pla")))
    runs = [outputs(c.predict, c.n, len(c)) for c in circuits if c.n >= 16]
    return [sum(column) for column in zip(*runs, strict=True)]


def shifter(count):
    """The function of the EPFL suite's bar.aig: 128 bits, rotated by the number in 7 more."""

    def rotated(X):
        places = np.arange(count) - (X[:, 128:] @ (1 << np.arange(7)))[:, None]
        return np.take_along_axis(X, places % 128, axis=1)

    return outputs(rotated, 135, count)


def majority(real):
    n = 100_000
    voters = np.random.default_rng(0).choice(n, 101, replace=False)

    def vote(X):
        return X[:, voters].sum(axis=1) > 50

    def find(box):
        f = dl.Oracle.real(box, n, bound=1) if real else dl.Oracle.boolean(box, n)
        dl.heavy_coefficients(f, 0.07, seed=0)

    return own_time((lambda X: 1 - 2.0 * vote(X)) if real else vote, find)


def noisy(n):
    """Two terms, with a twentieth of the points flipped by a hash of 64 other inputs."""
    rng = np.random.default_rng(0)
    a, b, others = np.split(rng.choice(n, 69, replace=False), [2, 5])
    weights = rng.integers(1 << 40, size=64)

    def fn(X):
        flipped = X[:, others] @ weights % 1009 < 50
        return (X[:, a].all(axis=1) | X[:, b].all(axis=1)) ^ flipped

    return own_time(fn, lambda box: dl.learn(dl.Oracle.boolean(box, n), 0.2, seed=0))


def refusal():
    """Read a PLA file of 40 million literals."""
    cubes = np.random.default_rng(0).integers(ord("0"), ord("2"), (400_000, 100), np.uint8)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "large.pla"
        path.write_bytes(b".i 100\n.o 1\n" + b"".join(row.tobytes() + b" 1\n" for row in cubes))
        start = time.process_time()
        try:
            dl.read_pla(path)
        except dl.FormatError as error:
            assert "literals" in str(error), error
            return 0, time.process_time() - start
    raise AssertionError("the file was not refused")


JOBS = {
    "64x7": partial(formula, 64, 7),
    "256x9": partial(formula, 256, 9),
    "espresso": espresso,
    **{f"bar:{count}": partial(shifter, count) for count in (32, 64, 128)},
    "majority:real": partial(majority, True),
    "majority:boolean": partial(majority, False),
    **{f"noisy:{n}": partial(noisy, n) for n in (10_000, 100_000, 1_000_000)},
    "refusal": refusal,
}


def run_here(job):
    from resource import RUSAGE_SELF, getrusage

    formula(2, 2)  # The library loads its parts on first use.
    queries, seconds = JOBS[job]()
    unit = 1 if sys.platform == "darwin" else 1024
    print(json.dumps([queries, seconds, getrusage(RUSAGE_SELF).ru_maxrss * unit / 1e6]))


def measured(job, checkout):
    """Return a job's queries, own seconds and peak MB, with the library of a checkout."""
    environment = os.environ | {"PYTHONPATH": str(checkout / "reference")}
    command = [sys.executable, __file__, "--here", job]
    try:
        output = subprocess.check_output(command, env=environment, timeout=PATIENCE)
    except subprocess.TimeoutExpired:
        return f"{f'unfinished after {PATIENCE} s':>28}"
    return "{:>11,}{:>9.2f}{:>8,.0f}".format(*json.loads(output))


def many_workers():
    sys.path.insert(0, str(TESTS))
    from feature_targets import MIXED, random_rules
    from simulated_pool import speed_up

    def policy(seed):
        return dl.Oracle.over(MIXED, random_rules(seed).evaluate)

    def dnf(seed):
        return dl.Oracle.boolean(random_dnf(64, 7, seed).evaluate, 60)

    print(f"{WORKERS} simulated workers at one second a query; medians of {SEEDS} seeds")
    print(f"{'target':<14}{'epsilon':>8}{'speed-up':>10}{'worst':>7}{'queries':>9}{'alone':>8}")
    targets = ("64 x 7", dnf, 0.01), ("typed rules", policy, 0.001), ("typed rules", policy, 0.01)
    for name, make, epsilon in targets:
        runs = [speed_up(make(seed), epsilon, WORKERS, seed) for seed in range(SEEDS)]
        assert all(together.certified for *_, together in runs)
        gains = [gain for gain, *_ in runs]
        alone, together = (statistics.median(run[i].queries for run in runs) for i in (1, 2))
        print(
            f"{name:<14}{epsilon:>8}{statistics.median(gains):>10.1f}{min(gains):>7.1f}"
            f"{together:>9,}{alone:>8,}"
        )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("jobs", nargs="*", default=[*JOBS, "workers"], help=", ".join(JOBS))
    parser.add_argument("--beside", type=Path, metavar="CHECKOUT", help="another version's root")
    parser.add_argument("--here", choices=JOBS, help=argparse.SUPPRESS)
    args = parser.parse_args()
    if args.here:
        return run_here(args.here)
    if unknown := set(args.jobs) - {*JOBS, "workers"}:
        parser.error(f"there is no job {unknown.pop()!r}")
    checkouts = [TESTS.parent, *filter(None, [args.beside])]
    if missing := [c for c in checkouts if not (c / "reference" / "dnflearn").is_dir()]:
        parser.error(f"{missing[0]} is no checkout of dnflearn")
    print(f"{'job':<18}" + f"{'queries':>11}{'own s':>9}{'MB':>8}" * len(checkouts))
    for job in (job for job in args.jobs if job in JOBS):
        if job == "espresso" and not (DATA / "pla").is_dir():
            print("espresso skipped: the circuits are not in ../shared/data/pla")
        else:
            print(f"{job:<18}" + "".join(measured(job, c) for c in checkouts), flush=True)
    return many_workers() if "workers" in args.jobs else None


if __name__ == "__main__":
    main()

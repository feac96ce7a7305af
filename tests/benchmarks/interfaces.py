"""Times what users call: imports, commands, file readers, journals and workers."""

import multiprocessing
import os
import statistics
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np

import dnflearn as dl
from support import PLA, all_points, random_bits, random_dnf

SLOW_TARGET = random_dnf(8, 4, 100, 0)
PROGRAM = "import sys\nfor x in sys.stdin: print(x[0] == x[5] == '1' or x[9] == '0', flush=True)"


def seconds(action, repeats=1):
    def once():
        start = time.perf_counter()
        action()
        return time.perf_counter() - start

    return statistics.median(once() for _ in range(repeats))


def show(label, action, repeats=3):
    taken = seconds(action, repeats)
    print(f"{label:<72}{taken:8.3f} s")
    return taken


def command(*words):
    argv = [Path(sys.executable).with_name(words[0]), *map(str, words[1:])]
    return partial(subprocess.run, argv, check=True, stdout=subprocess.DEVNULL)


def slow(X):
    """A black box that keeps a core busy for 2 ms a point."""
    end = time.process_time() + 0.002 * len(X)
    while time.process_time() < end:
        pass
    return SLOW_TARGET.predict(X)


def sleepy(X):
    time.sleep(0.002 * len(X))
    return SLOW_TARGET.predict(X)


def start_up():
    show("python -c 'import numpy'", command("python", "-c", "import numpy"), 9)
    show("python -c 'import dnflearn'", command("python", "-c", "import dnflearn"), 9)
    show("the same, with learn loaded", command("python", "-c", "from dnflearn import learn"), 9)
    show("dnflearn --help", command("dnflearn", "--help"), 9)
    show(
        "dnflearn learn --formula 'a & ~b | c'", command("dnflearn", "learn", "--formula", "a&~b|c")
    )
    show("dnflearn-verify", command("dnflearn-verify"), 1)


def library_and_command():
    for terms, width, n in [(8, 4, 100), (64, 7, 60), (256, 9, 60)]:
        target, name = random_dnf(terms, width, n, 0), f"{terms} x {width} over {n}"
        dl.write_pla(target, "target.pla")
        show(f"learn, {name}", partial(dl.learn, target, 0.01))
        show("  by the command", command("dnflearn", "learn", "target.pla", "--save", "r.json"))
        show(f"heavy_coefficients, {name}", partial(dl.heavy_coefficients, target, 0.05))
        show("  by the command", command("dnflearn", "spectrum", "target.pla", "--theta", 0.05))
    np.savetxt("points.txt", random_bits(200_000, 60, 0), "%d", delimiter="")
    show("dnflearn predict, 200,000 points", command("dnflearn", "predict", "r.json", "points.txt"))
    if PLA.is_dir():
        sieve = ("learn", PLA / "apex1.pla", "--output", 37, "--method", "sieve")
        show("dnflearn learn apex1.pla --output 37 --method sieve", command("dnflearn", *sieve))


def files():
    formats = {
        "PLA": (dl.write_pla, dl.read_pla),
        "DIMACS": (dl.write_dimacs, dl.read_dimacs),
        "formula": (dl.write_formulas, dl.read_formulas),
        "JSON": (dl.save, dl.load),
    }
    for terms in (2_000, 20_000):
        target = random_dnf(terms, 10, 60, 0)
        for name, (write, read) in formats.items():
            write(target, "file")
            show(f"read {terms:,} terms of 10 literals as {name}", partial(read, "file"))
    np.savetxt("table.csv", np.c_[all_points(18), random_bits(1 << 18, 1, 0)], "%d", delimiter=",")
    show("read a CSV truth table of 18 inputs", partial(dl.read_truth_table, "table.csv"))


def black_boxes():
    X = random_bits(200_000, 60, 0)
    with dl.Command([sys.executable, "-c", PROGRAM]) as program:
        show("200,000 queries of a Python program", partial(dl.Oracle.boolean(program, 60), X))
    show(
        "200,000 queries of a pointwise function",
        partial(dl.Oracle.boolean(dl.pointwise(max), 60), X),
    )
    target = random_dnf(64, 7, 60, 0)
    show(
        "learn, 64 x 7 over 60, with a new journal", partial(dl.learn, target, 0.01, journal="j"), 1
    )
    show("  resumed from it", partial(dl.learn, target, 0.01, journal="j"))
    processes = ProcessPoolExecutor(2, multiprocessing.get_context("spawn"))
    for fn, pool in [(slow, processes), (sleepy, ThreadPoolExecutor(2))]:
        with pool:
            run = partial(dl.learn, dl.Oracle.boolean(fn, 100), 0.01)
            serial = show(f"learn, 8 x 4 over 100, 2 ms a query ({fn.__name__})", run)
            parallel = show(f"  on a {type(pool).__name__} of 2", partial(run, executor=pool))
            print(f"  {serial / parallel:.2f} times faster")


def main():
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        for part in (start_up, library_and_command, files, black_boxes):
            part()
        os.chdir(Path.home())


if __name__ == "__main__":
    main()

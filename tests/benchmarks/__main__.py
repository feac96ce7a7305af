"""Runs the benchmarks: ``python tests/benchmarks [SECTION ...]``. Peers run if installed."""

import argparse
import os
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent
SECTIONS = [
    "compare",
    "circuits",
    "netlists",
    "methods",
    "scale",
    "speed",
    "growth",
    "transform",
    "figures",
    "sieve_time",
    "exact_answers",
    "counting",
    "interfaces",
    "models",
    "shapley",
    "calibration_learn",
    "calibration_rows",
    "calibration_spectrum",
    "features",
    "calibration_features",
    "calibration_changing",
    "lower_bound",
]


def main():
    parser = argparse.ArgumentParser(prog="python tests/benchmarks", description=__doc__)
    parser.add_argument("sections", nargs="*", metavar="SECTION", help=", ".join(SECTIONS))
    chosen = parser.parse_args().sections or SECTIONS
    if unknown := set(chosen) - set(SECTIONS):
        parser.error(f"there is no section {unknown.pop()!r}")
    one_thread = dict.fromkeys(
        ["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "NUMBA_NUM_THREADS"], "1"
    )
    environment = os.environ | one_thread | {"PYTHONPATH": str(HERE.parent)}
    failed = False
    for section in chosen:
        print(f"\n== {section} ==", flush=True)
        script = [sys.executable, "-u", HERE / f"{section}.py"]
        failed |= subprocess.run(script, env=environment).returncode != 0
    return failed


if __name__ == "__main__":
    sys.exit(main())

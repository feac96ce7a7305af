"""Mutation testing of the exact backend, certificates and learners; see docs/mutation.md.

scope.toml lists each suite's files and the tests that judge them. The changes are those of mutmut's
operators. Its own driver skips properties, cached functions and constants, which hold the query
counts, so this one applies the operators itself. Outside functions it changes only numbers and
operators. It works on a temporary copy of the checkout.

The tests first run unmutated, which shows the lines that each one reaches. Each mutant then gets a
forked process that runs the tests that reach it, until one fails, times out or crashes. It has 4
GiB, and for each test one second of processor time plus five times the test's own. Unchanged code
goes through the same steps as a control, and must survive.

The score leaves out the mutants in equivalent.toml, which no input to a public function tells from
the original. A run still tries them, and fails if one is caught or no longer exists. The wording of
an error, a heuristic for speed and a proposal in floating point all count as behaviour.
"""

import argparse
import os
import random
import shutil
import sys
import tempfile
import tomllib
from collections import Counter
from contextlib import chdir
from pathlib import Path

import pytest
from mutants import Mutant, mutants
from rich.console import Console
from rich.progress import track
from trials import OPTIONS, PACKAGE, Session, Trials

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
SUITES = tomllib.loads((HERE / "scope.toml").read_text())
TARGET = 0.95
CONTROL_TESTS = 30  # Enough to show that loading a mutant breaks nothing by itself.


def in_scope(suite):
    """Return each mutant in scope, with the name of its area."""
    found = {}
    for area, entries in suite["areas"].items():
        for entry in entries:
            pattern, _, prefix = entry.partition(" ")
            chosen = [
                mutant
                for file in sorted(PACKAGE.glob(pattern))
                for mutant in mutants(file.relative_to(PACKAGE).as_posix(), file.read_text())
                if mutant.function.startswith(prefix)
            ]
            if not chosen:
                sys.exit(f"scope.toml names {entry!r}, which has no mutants; correct or remove it")
            found |= dict.fromkeys(chosen, area)
    return found


def controls(chosen):
    """Return a change that changes nothing, for each way of loading a mutant. Both must survive."""
    widest = {bool(m.function): m for m in chosen}
    return [
        Mutant("control", m.path, m.function, range(1000), False, (PACKAGE / m.path).read_text())
        for m in widest.values()
    ]


def run(suite, everything, chosen, jobs, log):
    """Return the verdict on each chosen mutant, and log it with the test that gave it."""
    verdicts = {}

    def judge(tests):
        trials = Trials(tests, {mutant.path for mutant in everything})
        for _, verdict, test in trials.judge(controls(everything), jobs, CONTROL_TESTS):
            if verdict != "survived":
                pytest.exit(f"unchanged code is reported as {verdict}, by {test}", 2)
        results, console = trials.judge(chosen, jobs), Console(stderr=True)
        for mutant, verdict, test in track(results, "Mutants", len(chosen), False, console):
            verdicts[mutant.name] = verdict
            print(verdict, mutant.name, test, sep="\t", file=log, flush=True)

    pytest.main([*OPTIONS, *suite["tests"], "-k", suite["keep"]], [Session(judge)])
    if len(verdicts) < len(chosen):
        sys.exit("the run did not finish")
    return verdicts


def report(suite, areas, verdicts):
    """Print the survivors and the counts, and say whether the run passes."""
    groups = tomllib.loads((HERE / "equivalent.toml").read_text())
    listed = {name for group in groups.get(suite, []) for name in group["mutants"]}
    rows = {name: Counter() for name in [*SUITES[suite]["areas"], "all", "all but the crude"]}
    wrong = listed - {mutant.name for mutant in areas}
    for mutant in (mutant for mutant in areas if mutant.name in verdicts):
        verdict = verdicts[mutant.name]
        if mutant.name in listed and verdict == "survived":
            verdict = "equivalent"
        elif mutant.name in listed:
            wrong.add(mutant.name)
        elif verdict == "survived":
            print("survived:", mutant.name)
        for row in [areas[mutant], "all"] + ["all but the crude"] * (not mutant.crude):
            rows[row].update(["mutants", verdict])
    for name in sorted(wrong):
        print("listed as equivalent, but caught or gone:", name)
    columns = ["mutants", "killed", "timed out", "crashed", "equivalent", "survived"]
    print(f"\n{'':24}", *(f"{column:>10}" for column in [*columns, "raw", "score"]))
    for name, row in rows.items():
        if row:
            counts = (f"{row[column]:10,}" for column in columns)
            print(f"{name:24}", *counts, *(f"{share:10.1%}" for share in shares(row)))
    return not wrong and shares(rows["all"])[1] >= TARGET


def shares(row):
    """Return the share caught of all the mutants, and of those that change behaviour."""
    changing = row["mutants"] - row["equivalent"]
    caught = changing - row["survived"]
    return caught / row["mutants"], caught / changing if changing else 1


def main():
    parser = argparse.ArgumentParser(
        "python tests/mutation",
        description=__doc__,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        fromfile_prefix_chars="@",
    )
    parser.add_argument(
        "only", nargs="*", help="try only the mutants whose names hold one of these"
    )
    parser.add_argument("--suite", choices=SUITES, default="formulas", help="see scope.toml")
    parser.add_argument("--sample", type=int, metavar="N", help="try only N, drawn at random")
    parser.add_argument("--seed", type=int, default=0, help="the seed of the sample")
    parser.add_argument("--jobs", type=int, default=os.cpu_count(), help="mutants tried at once")
    parser.add_argument("--log", default=os.devnull, help="a file for each verdict and its test")
    args = parser.parse_args()
    if args.jobs < 1 or (args.sample is not None and args.sample < 1):
        parser.error("--jobs and --sample must be at least 1")
    with open(args.log, "w") as log, tempfile.TemporaryDirectory() as folder, chdir(folder):
        for part in ("reference", "proofs_check", "tests"):
            shutil.copytree(ROOT / part, part, ignore=shutil.ignore_patterns("__pycache__"))
        for name in ("conftest.py", "pyproject.toml"):
            shutil.copy(ROOT / name, ".")
        sys.path[:0] = [os.path.abspath(part) for part in ("reference", "proofs_check")]
        sys.dont_write_bytecode = False
        areas = in_scope(SUITES[args.suite])
        chosen = [m for m in areas if any(text in m.name for text in args.only or [""])]
        if not chosen:
            parser.error("no mutant has such a name; try a path, such as exact/levin.py")
        if args.sample:
            print(f"a sample of {min(args.sample, len(chosen)):,} of {len(chosen):,} mutants")
            chosen = random.Random(args.seed).sample(chosen, len(chosen))[: args.sample]
        verdicts = run(SUITES[args.suite], areas, chosen, args.jobs, log)
    sys.exit(0 if report(args.suite, areas, verdicts) else 1)


if __name__ == "__main__":
    main()

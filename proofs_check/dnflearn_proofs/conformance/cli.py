"""The ``dnflearn-conform`` command."""

from __future__ import annotations

import argparse
import json
import sys
from collections.abc import Callable, Sequence
from contextlib import redirect_stdout
from dataclasses import asdict

import dnflearn_proofs as kit
from dnflearn.base.errors import DnflearnError
from dnflearn.cli.examples import end_with_example
from dnflearn.cli.main import Parser, describe, escape_unprintable

_KINDS = {
    "heavy-finder": "find(fn, n, theta, delta, seed) -> {frequency: estimate}",
    "learner": "learn(fn, n, epsilon, delta, seed) -> hypothesis",
    "transform": "transform(values) -> their Walsh-Hadamard transform",
    "shapley": "values(fn, n) -> the players' Shapley values",
    "dnf-to-table": "tabulate(terms, n) -> the DNF's truth table",
    "table-to-dnf": "cover(table, n) -> the terms of a DNF",
}
_NUMBERS = {
    "--min-n": (int, "the fewest variables to try"),
    "--max-n": (int, "the most variables to try"),
    "--seed": (int, "the source of the seeds that it is given (default: 0)"),
    "--false-alarm": (float, "the chance of rejecting a correct one (default: 1e-6)"),
    "--max-queries": (float, "the limit for one call (default: set by each case)"),
    "--max-seconds": (float, "the limit for one call (default: 60)"),
    "--max-memory": (int, "the bytes that one call may allocate, on Linux (default: 2 GiB)"),
}


def _parser() -> Parser:
    parser = Parser(
        prog="dnflearn-conform",
        description="Check an implementation against exact answers.",
        epilog="The exit status is 0 if it passes, 1 if it fails, and 2 if it cannot be checked.",
    )
    example = "dnflearn-conform transform dnflearn.fast:walsh_hadamard --max-n 4"
    end_with_example(parser, [example])
    commands = parser.add_subparsers(dest="kind", required=True, metavar="KIND")
    kinds = {}
    for kind, text in _KINDS.items():
        kinds[kind] = command = commands.add_parser(
            kind, help=text, description=f"Check {text}.", argument_default=argparse.SUPPRESS
        )
        end_with_example(command, [f"dnflearn-conform {kind} my_code.py:my_function --max-n 10"])
        command.add_argument("function", help="module:function, or path/to/file.py:function")
        for flag, (convert, meaning) in _NUMBERS.items():
            command.add_argument(flag, type=convert, metavar="X", help=meaning)
        command.add_argument(
            "--expect-failure",
            action="append",
            dest="expected_failures",
            metavar="CHECK",
            help="a check whose failure does not count; may be repeated",
        )
        command.add_argument("--json", action="store_true", help="print the report as JSON")
    kinds["heavy-finder"].add_argument("--real", action="store_true", help="add real functions")
    transform = kinds["transform"]
    transform.add_argument("--normalised", action="store_true", help="it divides by 2^n")
    transform.add_argument("--batches", action="store_true", help="it takes arrays of many rows")
    for command in (transform, kinds["shapley"]):
        command.add_argument("--tolerance", type=float, help="relative error (default: 1e-6)")
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command and return its exit status."""
    escape_unprintable()
    options = vars(_parser().parse_args(argv))
    try:
        return _check(options.pop("kind"), options.pop("function"), options)
    except DnflearnError as error:
        print(f"dnflearn-conform: {describe(error)}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130


def _check(kind: str, function: str, options: dict[str, object]) -> int:
    from dnflearn.oracle.loading import load_callable
    from dnflearn_proofs.conformance.check import outcomes

    as_json, out, seen = options.pop("json", False), sys.stdout, []
    suites: dict[str, Callable[..., list[kit.Check]]] = {
        "heavy-finder": kit.heavy_finder_checks,
        "learner": kit.learner_checks,
        "transform": kit.transform_checks,
        "shapley": kit.shapley_checks,
        "dnf-to-table": kit.dnf_to_table_checks,
        "table-to-dnf": kit.table_to_dnf_checks,
    }
    with redirect_stdout(sys.stderr):  # What the implementation prints stays out of the report.
        for outcome in outcomes(suites[kind](load_callable(function), **options)):
            seen.append(outcome)
            if not as_json:
                print(outcome, file=out, flush=True)
    report = kit.Report(tuple(seen))
    document = {"format": 1, "passed": report.passed, "checks": [asdict(o) for o in seen]}
    print(json.dumps(document, indent=2) if as_json else report.summary())
    return 0 if report.passed else 1

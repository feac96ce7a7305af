"""What the commands that ask a black box share: their options, progress, workers and report."""

from __future__ import annotations

import argparse
import io
import json
import re
import sys
import time
from collections.abc import Callable
from contextlib import ExitStack, redirect_stdout
from fractions import Fraction
from typing import TYPE_CHECKING, TypeAlias, TypedDict

import dnflearn as dl
from dnflearn.base import validation
from dnflearn.base.errors import ParameterError
from dnflearn.cli import paths
from dnflearn.cli.target import AnyOracle, open_target
from dnflearn.formats.files import write_bytes
from dnflearn.formats.stored import stored_document
from dnflearn.functions.function import SHOWN_ROWS

if TYPE_CHECKING:
    from concurrent.futures import Executor

Result: TypeAlias = (
    "dl.LearnResult | dl.OutputsResult | dl.Explanation | dl.SpectrumResult"
    " | dl.ApproximationResult | dl.ShapleyResult"
)

UNCERTIFIED = 3
_PICTURES = (".png", ".svg", ".pdf")


class RunOptions(TypedDict):
    """The keywords that every entry point takes."""

    journal: str | None
    progress: Callable[[dl.Progress], object] | None
    executor: Executor | None
    workers: int | None
    max_seconds: Fraction | None


def number(text: str) -> Fraction:
    """Read ``0.01``, ``1e-2`` or ``1/64``."""
    top, _, bottom = text.partition("/")
    return validation.rational("it", float(top)) / validation.positive("it", float(bottom or 1))


def count(text: str) -> int:
    """Read ``1000000``, ``1,000,000`` or ``1e6``."""
    value = validation.rational("it", float(re.sub(r",(?=[0-9]{3}\b)", "", text)))
    return validation.integer("it", int(value) if value.denominator == 1 else value)


def add_run_options(
    parser: argparse.ArgumentParser, saved_as: str, plotted: str | None, *, certifies: bool = True
) -> None:
    """Add the options of a run and of its report."""
    add = parser.add_argument_group("the run").add_argument
    if certifies:
        parser.epilog = "The exit status is 0 with a certificate, 3 without one, and 1 on an error."
        risk = "the chance of a false claim (default: 0.01)"
        add("--delta", type=number, default="0.01", help=risk)
        add(
            "--max-queries", type=count, metavar="Q", help="stop there, with the best result so far"
        )
        add(
            "--max-seconds", type=number, metavar="S", help="stop then, with the best result so far"
        )
    else:
        parser.set_defaults(max_seconds=None)
        budget = "the budget (default: 25 a variable, and at least 2,000)"
        add("--max-queries", type=count, metavar="Q", help=budget)
    add("--seed", type=int, help="the random seed (default: a fresh one, which is printed)")
    add("--journal", metavar="FILE", help="record every answer there, and resume from it")
    add(
        "--label",
        help="a journal's name for a function or program (default: how it is called)",
    )
    add("--jobs", type=int, default=1, metavar="J", help="ask on J workers at once (default: 1)")
    add = parser.add_argument_group("the report").add_argument
    add("--json", action="store_true", help="print the result as JSON")
    add("--save", metavar="FILE", help=f"write the result as {saved_as}")
    parser.set_defaults(plot=None)
    if plotted:
        add("--plot", metavar="FILE", help=f"draw {plotted} as {', '.join(_PICTURES)}")


def carry_out(
    args: argparse.Namespace,
    algorithm: Callable[[AnyOracle, RunOptions], Result],
    bound: Fraction | None = None,
) -> int:
    """Run an algorithm on the command line's target, report its result and return the status."""
    prepare_report(args)
    with ExitStack() as stack:
        stack.enter_context(redirect_stdout(sys.stderr))  # The user's function may print.
        oracle, output_name = open_target(args, stack, bound)
        options = RunOptions(
            journal=args.journal,
            progress=_progress(stack),
            executor=None,
            workers=None,
            max_seconds=args.max_seconds,
        )
        if validation.integer("--jobs", args.jobs, 1, 1024) > 1:
            from dnflearn.cli.workers import start_workers

            options["executor"] = start_workers(
                args.jobs, bool(args.command or args.program), stack
            )
            options["workers"] = args.jobs
        start, reason = time.perf_counter(), f"{_limit(args)} was reached before a certificate"
        interruption = None
        try:
            result = algorithm(oracle, options)
        except dl.OutOfReachError as error:
            result, reason = error.best, str(error)
        except dl.Interrupted as error:
            result, interruption = error.best, error
        seconds = time.perf_counter() - start
    report(args, result, output_name, seconds)
    if isinstance(oracle.fn, dl.Program) and oracle.fn.complaint:
        print(f"dnflearn: every run failed; {oracle.fn.complaint}", file=sys.stderr)
    if interruption:
        raise interruption
    if getattr(result, "certified", True):  # An estimate never sought a certificate.
        return 0
    print(f"dnflearn: {reason}", file=sys.stderr)
    return UNCERTIFIED


def _limit(args: argparse.Namespace) -> str:
    limits = {
        "--max-terms": getattr(args, "max_terms", None),
        "--max-queries": args.max_queries,
        "--max-seconds": args.max_seconds,
    }
    return " or ".join(name for name, value in limits.items() if value is not None) or "a limit"


def _progress(stack: ExitStack) -> Callable[[dl.Progress], None] | None:
    if not sys.stderr.isatty():
        return None
    from rich.console import Console

    status = stack.enter_context(Console(stderr=True).status("starting"))

    def show(progress: dl.Progress) -> None:
        error = "" if progress.error is None else f", error about {progress.error:.2g}"
        status.update(f"{progress.stage}: {progress.queries:,} queries{error}")

    return show


def prepare_report(args: argparse.Namespace) -> None:
    """Refuse, before any work, a report that could not be written."""
    paths.require_writable([args.save, args.plot, args.journal], args.target)
    if args.plot:
        if not args.plot.lower().endswith(_PICTURES):
            raise ParameterError(f"{args.plot}: the name must end in {' or '.join(_PICTURES)}")
        dl.plot.new_axes()


def report(
    args: argparse.Namespace, result: Result, output_name: str | None, seconds: float
) -> None:
    """Save first and print regardless, so that neither's failure loses the result."""
    try:
        if args.save:
            paths.write(result, args.save, output_name)
        if args.plot:
            _draw(result, args.plot)
    finally:
        if args.json:
            print(json.dumps(stored_document(result) | {"seconds": seconds}))
        else:
            # A fit has hundreds of light coefficients, which --save keeps.
            rows = SHOWN_ROWS if isinstance(result, dl.ApproximationResult) else None
            print(f"{result.text(rows)}\ntime: {seconds:.2f} s")


def _draw(result: Result, path: str) -> None:
    from matplotlib import pyplot

    if isinstance(result, dl.ShapleyResult):
        dl.plot.shapley_values(result)
    elif isinstance(result, dl.SpectrumResult | dl.ApproximationResult):
        dl.plot.spectrum(result)
    elif isinstance(result, dl.LearnResult | dl.OutputsResult):
        by_terms = any(each.error_by_terms for each in result.by_output())
        (dl.plot.error_by_terms if by_terms else dl.plot.error_curve)(result)
    picture = io.BytesIO()
    pyplot.savefig(picture, format=path.rpartition(".")[2].lower())
    pyplot.close("all")
    write_bytes(path, picture.getvalue())

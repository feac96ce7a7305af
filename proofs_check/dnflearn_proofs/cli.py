"""The ``dnflearn-verify`` command."""

from __future__ import annotations

import argparse
import json
import multiprocessing
import os
import signal
import sys
from collections.abc import Iterator, Sequence
from concurrent.futures import BrokenExecutor, Executor, ProcessPoolExecutor
from contextlib import contextmanager
from tempfile import TemporaryDirectory
from time import perf_counter
from typing import NoReturn

from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress, TimeElapsedColumn

import dnflearn
from dnflearn.base.errors import DnflearnError
from dnflearn_proofs.ledger import Claim, Outcome, report, select, verify_all

MAX_JOBS = 61  # The most that a process pool allows on every system.
_STORAGE = "HYPOTHESIS_STORAGE_DIRECTORY"
_EPILOG = """\
exit status:
  0  every check found what the ledger records, refutations included
  1  some check disagrees with the ledger
  2  the command could not run as given

examples:
  dnflearn-verify                  # every claim; a row for each numbered result
  dnflearn-verify --all            # the same, with a row for each claim
  dnflearn-verify fourier khardon  # check the claims whose ids start so
  dnflearn-verify bjt.figure2      # one claim with its witness and its repair
"""


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {message}\n")


def _jobs(text: str) -> int:
    if not (text.isdecimal() and len(text) < 3 and 1 <= int(text) <= MAX_JOBS):
        raise argparse.ArgumentTypeError(f"give an integer from 1 to {MAX_JOBS}, not {text!r}")
    return int(text)


def _parser() -> _Parser:
    parser = _Parser(
        prog="dnflearn-verify",
        description="Check the claims of Bshouty, Jackson and Tamon, of Khardon, and of the\n"
        "library's own certificates against the ledger.",
        epilog=_EPILOG,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    add = parser.add_argument
    add("ids", nargs="*", metavar="ID", help="a claim's id, or a prefix of ids (default: all)")
    add("--all", action="store_true", help="print a row for each claim, not for each result")
    add("--deep", action="store_true", help="check wider ranges, which takes minutes")
    add("--json", action="store_true", help="print the results as JSON")
    add("--list", action="store_true", help="list the claims without checking them")
    add(
        "-j",
        "--jobs",
        type=_jobs,
        default=min(os.cpu_count() or 1, 8),
        metavar="N",
        help="processes to use (default: one for each core, at most 8)",
    )
    add("--version", action="version", version=f"%(prog)s {dnflearn.__version__}")
    return parser


@contextmanager
def _workers(jobs: int) -> Iterator[Executor | None]:
    """Provide a pool, or None for one job. An interrupt ends the workers at once and silently."""
    if jobs == 1:
        yield None
        return
    others = set(multiprocessing.active_children())
    context = multiprocessing.get_context("spawn")
    with ProcessPoolExecutor(jobs, context, signal.signal, (signal.SIGINT, signal.SIG_IGN)) as pool:
        try:
            yield pool
        except KeyboardInterrupt:
            for worker in set(multiprocessing.active_children()) - others:
                worker.terminate()
            raise


@contextmanager
def _scratch() -> Iterator[None]:
    """Keep Hypothesis's caches out of the user's folder, here and in the workers."""
    before = os.environ.get(_STORAGE)
    with TemporaryDirectory() as folder:
        os.environ[_STORAGE] = before or folder
        try:
            yield
        finally:
            if before is None:
                del os.environ[_STORAGE]


def _check(claims: Sequence[Claim], deep: bool, jobs: int) -> list[Outcome]:
    ids = [claim.id for claim in claims]
    outcomes: list[Outcome] = []
    progress = Progress(
        *Progress.get_default_columns()[:2],
        MofNCompleteColumn(),
        TimeElapsedColumn(),
        console=Console(stderr=True),
        transient=True,
        disable=not sys.stderr.isatty(),
    )
    width = max(map(len, ids))
    with (
        _scratch(),
        _workers(min(jobs, len(ids) if deep else (len(ids) + 7) // 8)) as pool,
        progress,
    ):
        task, results = progress.add_task("", total=len(ids)), verify_all(ids, deep, pool)
        for id in ids:
            progress.update(task, description=id.ljust(width), completed=len(outcomes))
            outcomes.append(next(results))
    return outcomes


def _show(options: argparse.Namespace, claims: list[Claim], outcomes: list[Outcome]) -> None:
    named = {id.lower() for id in options.ids}
    if not (named or options.all):
        report.print_results(outcomes)
    elif not options.all and (len(claims) == 1 or named == {claims[0].id}):
        report.print_details(claims, outcomes, options.deep)
    else:
        report.print_table(claims, outcomes, options.deep)


def _run(options: argparse.Namespace) -> int:
    claims, deep = select(options.ids), options.deep
    if options.list:
        if options.json:
            print(json.dumps(report.as_json(claims, None, deep), indent=2))
        else:
            report.print_list(claims)
        return 0
    start = perf_counter()
    outcomes = _check(claims, deep, options.jobs)
    if options.json:
        print(json.dumps(report.as_json(claims, outcomes, deep), indent=2))
    else:
        _show(options, claims, outcomes)
        report.print_summary(claims, outcomes, perf_counter() - start)
    return 0 if all(outcome.ok for outcome in outcomes) else 1


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command and return its exit status."""
    parser = _parser()
    options = parser.parse_intermixed_args(argv)
    try:
        status = _run(options)
        sys.stdout.flush()
        return status
    except DnflearnError as error:
        parser.error(str(error))
    except BrokenExecutor:
        parser.error("a worker process died, perhaps for lack of memory; try --jobs 1")
    except KeyboardInterrupt:
        parser.exit(130, f"{parser.prog}: interrupted\n")
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141

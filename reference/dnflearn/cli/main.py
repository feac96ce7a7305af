"""The entry point: chooses a subcommand, and turns any failure into one line."""

from __future__ import annotations

import argparse
import io
import os
import sys
import traceback
from collections.abc import Sequence
from importlib import import_module
from typing import NoReturn

import dnflearn
from dnflearn.base.errors import DnflearnError
from dnflearn.cli.examples import EXAMPLES, end_with_example

COMMANDS = {
    "learn": "learn a formula for a black box, with a certified error",
    "explain": "find a rule that keeps a black box's answer as it is at one input",
    "spectrum": "find a black box's heavy Fourier coefficients, with a certificate",
    "approximate": "fit a sparse polynomial to a black box or a table, within a budget",
    "shapley": "estimate a black box's Shapley values, with intervals",
    "predict": "apply a saved hypothesis or spectrum to points",
    "convert": "write a file in another format",
    "count": "print the exact probability that each output of a file is true",
    "diff": "print the exact distance between two files, and a point where they differ",
    "bounds": "print the papers' sample sizes, query counts and lower bounds",
}


class Parser(argparse.ArgumentParser):
    """A parser whose complaints take one line."""

    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {message}; see {self.prog} --help\n")


def build_parser(chosen: str | None) -> Parser:
    """Return the parser, loading only the chosen subcommand."""
    parser = Parser(
        prog="dnflearn",
        description="Learn Boolean functions and their Fourier spectra by asking them questions.",
        epilog="Each command has its own --help. To check the papers, run dnflearn-verify.",
    )
    end_with_example(parser, EXAMPLES["learn"])
    parser.add_argument("--version", action="version", version=f"dnflearn {dnflearn.__version__}")
    commands = parser.add_subparsers(metavar="COMMAND", required=True)
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=summary.capitalize() + ".")
        if name == chosen:
            module = import_module(f"dnflearn.cli.{name}")
            module.configure(command)
            end_with_example(command, EXAMPLES[name])
            command.set_defaults(run=module.run)
    return parser


def describe(error: BaseException) -> str:
    """Return one printable line for a failure, placing one that the library did not foresee."""
    if isinstance(error, DnflearnError):
        text = str(error)
    elif isinstance(error, OSError) and error.filename:
        text = f"{error.filename}: {error.strerror}"
    else:
        frame = traceback.extract_tb(error.__traceback__)[-1]
        place = "" if error.__cause__ else f" at {frame.filename}, line {frame.lineno}"
        text = f"{type(error).__name__}{place}: {error}"
    line = " / ".join(part.strip() for part in text.splitlines())
    return "".join(c if c.isprintable() else repr(c)[1:-1] for c in line)


def _reader_left(error: BaseException) -> bool:
    """Say whether our output's reader, such as `head`, has gone, rather than a black box's."""
    place = traceback.extract_tb(error.__traceback__)[-1].filename
    return isinstance(error, BrokenPipeError) and place.startswith(os.path.dirname(__file__))


def escape_unprintable() -> None:
    """Let standard output write a character that its encoding lacks as an escape, and not fail."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")


def main(argv: Sequence[str] | None = None) -> int:
    """Run a command. The status is 1 for an error, 2 for bad usage and 3 for no certificate."""
    escape_unprintable()
    words = sys.argv[1:] if argv is None else list(argv)
    args = build_parser(next(iter(words), None)).parse_args(words or ["--help"])
    try:
        status: int = args.run(args)
        sys.stdout.flush()
    except KeyboardInterrupt:
        resume = "; run the same command again to resume" if getattr(args, "journal", None) else ""
        print(f"dnflearn: interrupted{resume}", file=sys.stderr)
        return 130
    except (Exception, SystemExit) as error:  # A user's function may call sys.exit.
        if _reader_left(error):
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            return 141
        print(f"dnflearn: {describe(error)}", file=sys.stderr)
        return 1
    return status

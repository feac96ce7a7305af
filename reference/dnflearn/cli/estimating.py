"""What ``approximate`` and ``shapley`` share. Their black boxes give reals, and CSV is measured."""

from __future__ import annotations

import argparse
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

import dnflearn as dl
from dnflearn.base.errors import ParameterError
from dnflearn.cli import paths, running
from dnflearn.cli.target import AnyOracle, add_target_options


def add_options(parser: argparse.ArgumentParser, saved_as: str, plotted: str) -> None:
    """Add the arguments of either subcommand."""
    add_target_options(parser)
    add = parser.add_argument_group("a CSV table of measurements").add_argument
    add(
        "--drop",
        action="append",
        default=[],
        metavar="COLUMN",
        help="leave out a column, such as an identifier; may be repeated",
    )
    running.add_run_options(parser, saved_as, plotted, certifies=False)
    parser.set_defaults(real=True)


def run(args: argparse.Namespace, entry: Callable[..., Any], formats: tuple[str, ...]) -> int:
    """Apply `approximate` or `shapley` to the command line's target, and report."""
    if args.save:
        paths.format_of(args.save, formats)
    estimate = partial(entry, max_queries=args.max_queries, seed=args.seed)

    def of_oracle(oracle: AnyOracle, options: running.RunOptions) -> Any:
        if isinstance(oracle, dl.MultiOracle):
            raise ParameterError(f"choose one of the {oracle.outputs} outputs with --output")
        return estimate(oracle, **{k: v for k, v in options.items() if k != "max_seconds"})

    ending = Path(args.target or "").suffix.lower()
    if args.format != "csv" and (args.format or ending not in paths.ENDINGS["csv"]):
        return running.carry_out(args, of_oracle)
    running.prepare_report(args)
    start, result = time.perf_counter(), estimate(_measurements(args))
    running.report(args, result, None, time.perf_counter() - start)
    return 0


def _measurements(args: argparse.Namespace) -> dl.Dataset:
    """Read rows of bits, each with its value in the last column or the one of ``--output``."""
    if args.journal or args.outputs or args.names:
        raise ParameterError("a table is not asked, so leave out --journal, --outputs and --names")
    data = dl.read_dataset(args.target, args.output)
    for name in args.drop:
        if name not in data.table.columns:
            raise ParameterError(f"there is no column {name!r} to drop")
    columns = {name: column for name, column in data.table.columns.items() if name not in args.drop}
    for name, column in columns.items():
        if not np.isin(column, (0, 1)).all():
            raise ParameterError(f"the column {name!r} holds more than 0 and 1; see --drop")
    return dl.Dataset(columns, data.y)

"""``dnflearn spectrum``."""

from __future__ import annotations

import argparse

import dnflearn as dl
from dnflearn.base.errors import ParameterError
from dnflearn.cli import paths
from dnflearn.cli.running import Result, RunOptions, add_run_options, carry_out, number
from dnflearn.cli.target import AnyOracle, add_target_options


def configure(parser: argparse.ArgumentParser) -> None:
    """Add the subcommand's arguments."""
    parser.add_argument(
        "--theta",
        type=number,
        required=True,
        help="list every coefficient of at least this magnitude, such as 0.1 or 1/64",
    )
    parser.add_argument(
        "--bound",
        type=number,
        metavar="B",
        help="the function or program gives reals in [-B, B] (default: false is +1, true is -1)",
    )
    add_target_options(parser)
    add_run_options(parser, ".json or .csv", "the largest coefficients")


def run(args: argparse.Namespace) -> int:
    """Find the target's heavy coefficients and report."""
    if args.save:
        paths.format_of(args.save, ("json", "csv"))
    settings = args.theta, args.delta, args.seed, args.max_queries

    def find(oracle: AnyOracle, options: RunOptions) -> Result:
        if isinstance(oracle, dl.MultiOracle):
            raise ParameterError(f"choose one of the {oracle.outputs} outputs with --output")
        return dl.heavy_coefficients(oracle, *settings, **options)

    return carry_out(args, find, args.bound)

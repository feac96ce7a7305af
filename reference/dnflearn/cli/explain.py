"""``dnflearn explain``."""

from __future__ import annotations

import argparse
from typing import Any

import dnflearn as dl
from dnflearn.base.errors import ParameterError
from dnflearn.cli import paths
from dnflearn.cli.inputs import add_input_options, distribution_of, rows_in
from dnflearn.cli.running import Result, RunOptions, add_run_options, carry_out, number
from dnflearn.cli.target import AnyOracle, add_target_options


def configure(parser: argparse.ArgumentParser) -> None:
    """Add the subcommand's arguments."""
    parser.add_argument(
        "--at", required=True, metavar="FILE", help="a CSV file with the one input to explain"
    )
    parser.add_argument(
        "--epsilon",
        type=number,
        default="0.01",
        help="the share of the rule's inputs on which the answer may differ (default: 0.01)",
    )
    add_target_options(parser)
    add_input_options(parser)
    add_run_options(parser, ".json, or the rule as .txt, .py or .sql", None)


def run(args: argparse.Namespace) -> int:
    """Explain the answer at one input and report."""
    if args.save:
        paths.format_of(args.save, ("json", "formula", *paths.CODE_FORMATS))
    settings = args.epsilon, args.delta, args.seed, args.max_queries

    def explain(oracle: AnyOracle, options: RunOptions) -> Result:
        if not isinstance(oracle, dl.BooleanOracle):
            raise ParameterError("explain takes one Boolean output; choose it with --output")
        points = oracle.space.encode(rows_in(args.at, oracle))
        if len(points) != 1:
            raise ParameterError(f"{args.at} has {len(points):,} inputs; explain one at a time")
        x: Any = oracle.space.decode(points)
        if isinstance(x, dict):
            x = {name: column.tolist()[0] for name, column in x.items()}
        inputs = distribution_of(args, oracle)
        return dl.explain(oracle, x, *settings, distribution=inputs, **options)

    return carry_out(args, explain)

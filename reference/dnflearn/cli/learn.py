"""``dnflearn learn``."""

from __future__ import annotations

import argparse
from typing import get_args

import dnflearn as dl
from dnflearn.base.errors import ParameterError
from dnflearn.cli import paths
from dnflearn.cli.running import Result, RunOptions, add_run_options, carry_out, number
from dnflearn.cli.target import AnyOracle, add_target_options


def configure(parser: argparse.ArgumentParser) -> None:
    """Add the subcommand's arguments."""
    parser.add_argument(
        "--epsilon",
        type=number,
        default="0.01",
        help="the share of inputs on which the result may be wrong (default: 0.01)",
    )
    parser.add_argument(
        "--method",
        choices=get_args(dl.Method),
        default="auto",
        help="terms gives a DNF, sieve a vote of parities, vote a threshold; auto (default) picks",
    )
    parser.add_argument(
        "--max-terms", type=int, metavar="K", help="give the best K terms, certified or not"
    )
    add_target_options(parser)
    saved_as = ".json, gates (.aig, .blif, .v), or a DNF (.pla, .dnf, .txt) by --method terms"
    add = parser.add_argument_group("a CSV file of labelled rows").add_argument
    add("--column", metavar="NAME", help="the column of labels (default: the last)")
    add("--positive", metavar="CLASS", help="the class to describe (default: the later, or each)")
    add_run_options(parser, saved_as, "the error against the queries")


def run(args: argparse.Namespace) -> int:
    """Learn the target and report."""
    saved_as = paths.format_of(
        args.save or "_.json", ("json", *paths.DNF_FORMATS, *paths.NETLIST_FORMATS)
    )
    if saved_as in paths.DNF_FORMATS and args.method in ("sieve", "vote"):
        raise ParameterError(f"--method {args.method}'s hypothesis is not a DNF; save it as .json")
    method: dl.Method = "terms" if saved_as in paths.DNF_FORMATS else args.method
    settings = args.epsilon, args.delta, method, args.seed, args.max_queries

    def learn(oracle: AnyOracle, options: RunOptions) -> Result:
        if isinstance(oracle, dl.RealOracle):
            raise ParameterError("the target is real-valued; use dnflearn spectrum")
        if isinstance(oracle, dl.BooleanOracle):
            return dl.learn(oracle, *settings, max_terms=args.max_terms, **options)
        if saved_as == "dimacs" and oracle.outputs > 1:
            raise ParameterError("a DIMACS file holds one output; give --output, or save as .pla")
        return dl.learn_outputs(oracle, *settings, max_terms=args.max_terms, **options)

    return carry_out(args, learn)

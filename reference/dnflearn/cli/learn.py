"""``dnflearn learn``."""

from __future__ import annotations

import argparse
from typing import Any, get_args

import dnflearn as dl
from dnflearn.base.errors import ParameterError
from dnflearn.cli import paths
from dnflearn.cli.inputs import add_input_options, distribution_of, rows_in
from dnflearn.cli.running import Result, RunOptions, add_run_options, carry_out, number
from dnflearn.cli.target import AnyOracle, add_target_options

_AS_TERMS = (*paths.DNF_FORMATS, *paths.CODE_FORMATS)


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
        help="terms gives a DNF, sieve a vote of parities, vote a threshold, diagram a decision "
        "diagram; auto (default) picks",
    )
    parser.add_argument(
        "--max-terms", type=int, metavar="K", help="give the best K terms, certified or not"
    )
    add_target_options(parser)
    add_input_options(parser).add_argument(
        "--examples", metavar="FILE", help="a CSV file of inputs that the result must get right"
    )
    saved_as = ".json, gates (.aig, .blif, .v), or by --method terms .pla, .dnf, .txt, .py, .sql"
    add = parser.add_argument_group("a CSV file of labelled rows").add_argument
    add("--column", metavar="NAME", help="the column of labels (default: the last)")
    add("--positive", metavar="CLASS", help="the class to describe (default: the later, or each)")
    add_run_options(parser, saved_as, "the error against the queries")


def run(args: argparse.Namespace) -> int:
    """Learn the target and report."""
    saved_as = paths.format_of(args.save or "_.json", ("json", *_AS_TERMS, *paths.NETLIST_FORMATS))
    if saved_as in _AS_TERMS and args.method in ("sieve", "vote", "diagram"):
        raise ParameterError(f"--method {args.method}'s hypothesis is not a DNF; save it as .json")
    method: dl.Method = "terms" if saved_as in _AS_TERMS else args.method
    settings = args.epsilon, args.delta, method, args.seed, args.max_queries

    def learn(oracle: AnyOracle, options: RunOptions) -> Result:
        if isinstance(oracle, dl.RealOracle):
            raise ParameterError("the target is real-valued; use dnflearn spectrum")
        _require_savable(oracle, saved_as)
        more: dict[str, Any] = {
            "distribution": distribution_of(args, oracle),
            "examples": rows_in(args.examples, oracle),
            "max_terms": args.max_terms,
        }
        if isinstance(oracle, dl.BooleanOracle):
            return dl.learn(oracle, *settings, **more, **options)
        return dl.learn_outputs(oracle, *settings, **more, **options)

    return carry_out(args, learn)


def _require_savable(oracle: AnyOracle, saved_as: str) -> None:
    """Refuse, before any query, a format that cannot hold the result."""
    over_features = isinstance(oracle.space, dl.Features)
    if over_features and saved_as not in ("json", "formula", *paths.CODE_FORMATS):
        raise ParameterError("rules over features are saved as .json, .txt, .py or .sql")
    one_only = ("dimacs", *paths.CODE_FORMATS, *["formula"] * over_features)
    if oracle.outputs > 1 and saved_as in one_only:
        option = "--positive" if oracle.classes else "--output"
        raise ParameterError(f"that format holds one output; give {option}, or save as .json")

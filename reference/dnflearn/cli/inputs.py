"""The options that say which inputs matter: features, a distribution and examples."""

from __future__ import annotations

import argparse
import os
from contextlib import suppress

import dnflearn as dl
from dnflearn.cli.target import AnyOracle
from dnflearn.formats.features import parse_rows
from dnflearn.formats.files import read_text
from dnflearn.formats.points import parse_points


def add_input_options(parser: argparse.ArgumentParser) -> argparse._ArgumentGroup:
    """Add the options that ``learn`` and ``explain`` share, and return their group."""
    group = parser.add_argument_group("the inputs")
    group.add_argument(
        "--features",
        metavar="FILE",
        help="a TOML file of the inputs of a function, --formula or --run, with lines such as "
        'mfa = "flag", role = ["guest", "admin"] and amount = { min = 0, max = 9999 }',
    )
    group.add_argument(
        "--distribution",
        metavar="P | FILE",
        help="the chance that a bit is 1, or a CSV file of typical inputs (default: uniform)",
    )
    return group


def distribution_of(args: argparse.Namespace, oracle: AnyOracle) -> object:
    """Return what ``--distribution`` stands for."""
    if args.distribution is not None and not os.path.exists(args.distribution):
        with suppress(ValueError):
            return float(args.distribution)
    return rows_in(args.distribution, oracle)


def rows_in(path: str | None, oracle: AnyOracle) -> object:
    """Return the inputs that a file lists, or None if there is no file."""
    if path is None:
        return None
    if isinstance(oracle.space, dl.Features):
        return parse_rows(read_text(path), path, oracle.space)
    return parse_points(read_text(path), path, oracle, None)

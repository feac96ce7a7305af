"""``dnflearn convert``."""

from __future__ import annotations

import argparse

from dnflearn.cli import paths


def configure(parser: argparse.ArgumentParser) -> None:
    """Add the subcommand's arguments."""
    parser.add_argument("source", metavar="FROM", help="a .pla, .dnf, .txt, .csv or .json file")
    parser.add_argument(
        "destination", metavar="TO", help="a .pla, .dnf, .txt or .json file, or .csv for a spectrum"
    )
    paths.add_file_options(parser)


def run(args: argparse.Namespace) -> int:
    """Read one file and write the other."""
    paths.require_writable([args.destination], args.source)
    item, output_name = paths.chosen_output(paths.read(args.source, args), args.output)
    paths.write(item, args.destination, output_name)
    return 0

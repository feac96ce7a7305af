"""``dnflearn approximate``."""

from __future__ import annotations

import argparse

import dnflearn as dl
from dnflearn.cli import estimating


def configure(parser: argparse.ArgumentParser) -> None:
    """Add the subcommand's arguments."""
    estimating.add_options(parser, ".json or .csv", "the largest coefficients")


def run(args: argparse.Namespace) -> int:
    """Fit the target and report."""
    return estimating.run(args, dl.approximate, ("json", "csv"))

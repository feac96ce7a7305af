"""``dnflearn shapley``."""

from __future__ import annotations

import argparse

import dnflearn as dl
from dnflearn.cli import estimating


def configure(parser: argparse.ArgumentParser) -> None:
    """Add the subcommand's arguments."""
    estimating.add_options(parser, ".json", "the values and their intervals")


def run(args: argparse.Namespace) -> int:
    """Share out the target's worth and report."""
    return estimating.run(args, dl.shapley, ("json",))

"""``dnflearn predict``."""

from __future__ import annotations

import argparse
import json
import sys
from typing import Any

import numpy as np

from dnflearn.cli import paths
from dnflearn.formats.features import parse_rows
from dnflearn.formats.files import decoded, read_text
from dnflearn.formats.points import parse_points
from dnflearn.functions.rules import Rules


def configure(parser: argparse.ArgumentParser) -> None:
    """Add the subcommand's arguments."""
    parser.add_argument("saved", metavar="FILE", help="a saved result, or any file of formulas")
    parser.add_argument(
        "points",
        default="-",
        metavar="[POINTS]",
        help="lines of bits with variable 0 first, or CSV whose header names the variables "
        "(default: standard input)",
    ).required = False  # With nargs="?", it could not follow an option.
    paths.add_file_options(parser)
    parser.add_argument(
        "--header",
        action=argparse.BooleanOptionalAction,
        help="whether the first row of points names the columns (default: judged from its cells)",
    )
    parser.add_argument("--json", action="store_true", help="print a JSON list")


def run(args: argparse.Namespace) -> int:
    """Print a line for each point: a bit for each output, or a polynomial's value."""
    item, _ = paths.chosen_output(paths.read(args.saved, args), args.output)
    function = item.as_function()
    if args.points == "-":
        source, text = "<stdin>", decoded(sys.stdin.buffer, "<stdin>")
    else:
        source, text = args.points, read_text(args.points)
    if rules := [output for output in function.by_output() if isinstance(output, Rules)]:
        read = {j for output in rules for j in output.mentioned()}
        rows: Any = parse_rows(text, source, rules[0].features, read)
    else:
        rows = parse_points(text, source, function, args.header)
    values = function.predict(rows)
    if args.json:
        print(json.dumps(values.tolist()))
    elif values.dtype != np.bool_:
        sys.stdout.writelines(f"{value!r}\n" for value in values.tolist())
    else:
        digits = values.astype(np.uint8) + ord("0")
        lines = np.column_stack([digits, np.full(len(values), ord("\n"), np.uint8)])
        sys.stdout.write(lines.tobytes().decode())
    return 0

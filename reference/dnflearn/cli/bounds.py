"""``dnflearn bounds``: the papers' sample sizes, costs and lower bounds, side by side."""

from __future__ import annotations

import argparse
import json
from decimal import Context
from fractions import Fraction
from itertools import groupby

_EXACT_DIGITS = 15


def configure(parser: argparse.ArgumentParser) -> None:
    """Add the options."""
    from dnflearn.cli.running import number

    add = parser.add_argument
    add("-n", "--n", type=int, required=True, help="the number of variables")
    add("-s", "--s", type=int, required=True, help="the number of terms")
    add("-r", "--r", type=int, help="how many variables are relevant (default: all)")
    add("--epsilon", type=number, default="0.01", help="the error allowed (default: 0.01)")
    add("--theta", type=number, help="the size of a heavy coefficient (default: 1/(2s+1))")
    add("--delta", type=number, default="0.01", help="the chance of failure (default: 0.01)")
    add("--json", action="store_true", help="print JSON, with every digit")


def run(args: argparse.Namespace) -> int:
    """Print the bounds."""
    from dnflearn.base import validation
    from dnflearn.learners.comparison import compare_bounds

    s = validation.integer("s, the number of terms,", args.s, 1)
    theta = Fraction(1, 2 * s + 1) if args.theta is None else args.theta
    r = args.n if args.r is None else args.r
    given = {
        "n": args.n,
        "r": r,
        "s": s,
        "epsilon": args.epsilon,
        "theta": theta,
        "delta": args.delta,
    }
    rows = compare_bounds(**given)
    if args.json:
        bounds = [row._asdict() for row in rows]
        print(json.dumps({"format": 1, **given, "bounds": bounds}, indent=2, default=float))
        return 0
    print(", ".join(f"{name} = {value}" for name, value in given.items()))
    lines = [("", "queries", "random bits", "")]
    for group, members in groupby(rows, key=lambda row: row.group):
        lines.append((group, "", "", ""))
        for row in members:
            note = row.note if row.value is None else f"{row.note}: {_shown(row.value)}"
            lines.append((f"  {row.name}", _shown(row.queries), _shown(row.random_bits), note))
    names, queries, bits = (max(len(line[i]) for line in lines) for i in range(3))
    for line in lines:
        print(f"{line[0]:{names}}  {line[1]:>{queries}}  {line[2]:>{bits}}  {line[3]}".rstrip())
    return 0


def _shown(value: int | Fraction | None) -> str:
    """Return every digit of a short integer, and three digits of anything else."""
    if value is None:
        return ""
    if isinstance(value, int) and value < 10**_EXACT_DIGITS:
        return f"{value:,}"
    return f"{Context(prec=3).divide(value.numerator, value.denominator):g}"

"""``dnflearn count``."""

from __future__ import annotations

import argparse
import json
from collections.abc import Iterator
from contextlib import contextmanager
from decimal import Context, Decimal
from fractions import Fraction

import dnflearn as dl
from dnflearn.cli import paths
from dnflearn.counting.work import MAX_COUNT_WORK
from dnflearn.formats.writable import as_circuit


def configure(parser: argparse.ArgumentParser) -> None:
    """Add the subcommand's arguments."""
    parser.add_argument("file", metavar="FILE", help="formulas, a netlist or a saved result")
    add_count_options(parser)


def add_count_options(parser: argparse.ArgumentParser) -> None:
    """Add the options that ``count`` and ``diff`` share."""
    paths.add_file_options(parser)
    parser.add_argument(
        "--max-work",
        type=int,
        default=MAX_COUNT_WORK,
        metavar="STEPS",
        help=f"refuse a count that takes more (default: {MAX_COUNT_WORK:,}, a few seconds)",
    )
    parser.add_argument("--json", action="store_true", help="print a JSON object")


def run(args: argparse.Namespace) -> int:
    """Print the probability of each output as it is found."""
    circuit, found = outputs_in(args.file, args, args.output), {}
    for j, function in enumerate(circuit):
        name = circuit.output_name(j)
        with counting(name):
            probability = dl.exact.probability(function, max_work=args.max_work)
        found[name] = {"probability": ratio(probability)}
        if not args.json:
            print(f"{name}: true on {share(probability, circuit.n)}", flush=True)
    if args.json:
        print(json.dumps({"inputs": circuit.n, "outputs": found}))
    return 0


def outputs_in(
    path: str, args: argparse.Namespace, choice: str | None
) -> dl.Circuit[dl.BooleanFunction]:
    """Read a file's outputs, or just the chosen one."""
    item, name = paths.chosen_output(paths.read(path, args), choice)
    if item.as_function().real_valued:
        raise dl.ParameterError(f"{path} holds a real-valued function, not a Boolean one")
    return dl.Circuit(as_circuit(item), [name]) if name else as_circuit(item)


@contextmanager
def counting(output: str) -> Iterator[None]:
    """Name the output whose count is refused, and the option that may help."""
    try:
        yield
    except dl.LimitError as error:
        cause = str(error).replace("max_work=", "").replace("max_work", "--max-work")
        raise dl.LimitError(f"{output} is out of reach: {cause}") from None


def ratio(value: Fraction) -> str:
    """Return a fraction as "p/q". Unlike an int, a Decimal prints at any length."""
    return f"{Decimal(value.numerator)}/{Decimal(value.denominator)}"


def share(probability: Fraction, n: int) -> str:
    """Return an exact number of points, and then its share to six digits.

    >>> share(Fraction(3, 8), 5)
    '12 of 2^5 points (0.375)'
    """
    rounded = Context(6, Emin=-n - 6).divide(probability.numerator, probability.denominator)
    return f"{Decimal(int(probability * 2**n))} of 2^{n} points ({rounded:g})"

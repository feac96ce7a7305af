"""``dnflearn convert``."""

from __future__ import annotations

import argparse

import dnflearn as dl
from dnflearn.cli import paths
from dnflearn.formats.notes import note_of, with_note
from dnflearn.formats.writable import as_circuit


def configure(parser: argparse.ArgumentParser) -> None:
    """Add the subcommand's arguments."""
    parser.add_argument("source", metavar="FROM", help="a file of formulas, gates, rows or JSON")
    parser.add_argument(
        "destination",
        metavar="TO",
        help="a .pla, .dnf, .txt, .aig, .aag, .blif, .v, .py, .sql or .json file, or .csv for "
        "a spectrum",
    )
    paths.add_file_options(parser)
    parser.add_argument(
        "--drop-dont-cares",
        action="store_true",
        help="make every don't-care false; only .pla and .json files can keep them",
    )


def run(args: argparse.Namespace) -> int:
    """Read one file and write the other."""
    paths.require_writable([args.destination], args.source)
    item, output_name = paths.chosen_output(paths.read(args.source, args), args.output)
    if args.drop_dont_cares and any(isinstance(f, dl.PartialFunction) for f in item.by_output()):
        circuit = as_circuit(item)
        outputs = [f.on if isinstance(f, dl.PartialFunction) else f for f in circuit]
        item = with_note(dl.Circuit(outputs, circuit.output_names), note_of(item))
    paths.write(item, args.destination, output_name)
    return 0

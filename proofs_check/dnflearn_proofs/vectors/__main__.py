"""``python -m dnflearn_proofs.vectors FOLDER`` computes the test vectors and writes them there."""

import argparse
from pathlib import Path

from dnflearn_proofs.vectors.generate import write

if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m dnflearn_proofs.vectors")
    parser.add_argument("folder", type=Path, help="where to write the vectors and their schema")
    try:
        write(parser.parse_args().folder)
    except OSError as error:
        parser.exit(1, f"{parser.prog}: {error}\n")

"""``python -m dnflearn_proofs`` is the ``dnflearn-verify`` command."""

import sys

from dnflearn_proofs.cli import main

if __name__ == "__main__":
    sys.exit(main())

"""Makes ``python -m dnflearn`` the same as ``dnflearn``."""

from dnflearn.cli.main import main

if __name__ == "__main__":
    raise SystemExit(main())

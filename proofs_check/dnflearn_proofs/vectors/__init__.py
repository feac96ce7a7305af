"""Test vectors: JSON files of inputs and exact answers, for implementations in any language.

Each version has a folder of its own, whose ``schema.json`` describes every field.
"""

from __future__ import annotations

from pathlib import Path

VERSION = 1


def folder() -> Path:
    """Return the folder that holds the current version's files.

    Returns
    -------
    Path
        The folder, inside the installed package.

    Examples
    --------
    >>> sorted(path.stem for path in folder().glob("*.json"))
    ['distance', 'heavy', 'schema', 'spectrum', 'table', 'transform']
    """
    return Path(__file__).with_name(f"v{VERSION}")

"""Labels by which a journal tells one program from another."""

from __future__ import annotations

import hashlib
import os
import re
import shutil
import site
import sys
import sysconfig
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager


def with_file_digests(name: str, paths: Iterable[str]) -> str:
    """Return a name followed by a digest of those paths that are files."""
    digest = hashlib.sha256()
    for path in filter(os.path.isfile, paths):
        if os.path.getsize(path):  # The ever-changing files of /proc have size 0.
            with open(path, "rb") as file:
                digest.update(hashlib.file_digest(file, "sha256").digest())
    return f"{name} #{digest.hexdigest()[:16]}"


def files_named(argv: Sequence[str]) -> Iterator[str]:
    """Yield what may be files in a command, as in ``--rules=a.cfg`` and ``python -m b``."""
    yield shutil.which(argv[0]) or argv[0]
    for word in argv[1:]:
        for piece in dict.fromkeys([word, *re.split(r"[\s=;]+", word)]):
            yield from (piece, piece.replace(".", "/") + ".py")


@contextmanager
def files_loaded() -> Iterator[list[str]]:
    """Give a list of the modules and data that the block loads, installed libraries aside."""
    found: list[str] = []
    opened: set[str] = set()
    before, watching = set(sys.modules), True

    def note(event: str, details: tuple[str, str, int]) -> None:
        if watching and event == "open":
            path, _, flags = details
            if isinstance(path, str | os.PathLike) and not flags & (os.O_WRONLY | os.O_RDWR):
                opened.add(os.path.abspath(path))

    sys.addaudithook(note)
    try:
        yield found
    finally:
        watching = False
    # A module's source is not opened once it has been compiled.
    opened.update(getattr(sys.modules[m], "__file__", "") or "" for m in set(sys.modules) - before)
    libraries = (sysconfig.get_path("stdlib"), site.getusersitepackages(), *site.getsitepackages())
    found += sorted(p for p in opened if not p.startswith(libraries) and not p.endswith(".pyc"))

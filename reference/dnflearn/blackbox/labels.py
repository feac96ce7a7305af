"""Labels by which a journal tells one program from another."""

from __future__ import annotations

import hashlib
import os
import shutil
from collections.abc import Iterable


def with_file_digests(name: str, words: Iterable[str]) -> str:
    """Return a name followed by a digest of every file, or program on the path, among words."""
    digest = hashlib.sha256()
    for position, word in enumerate(words):
        path = (shutil.which(word) if position == 0 else None) or word
        if os.path.isfile(path):
            with open(path, "rb") as file:
                digest.update(hashlib.file_digest(file, "sha256").digest())
    return f"{name} #{digest.hexdigest()[:16]}"

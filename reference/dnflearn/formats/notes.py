"""The note by which a file says that it holds a result without a certificate."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from typing import TypeVar

from dnflearn.formats.files import FilePath, read_text
from dnflearn.functions.storable import UNCERTIFIED, Storable

_Item = TypeVar("_Item", bound=Storable)

_NOTE = re.compile(rf"^(?:#|c|//) ({UNCERTIFIED}[ -~]*)", re.MULTILINE)


def note_of(item: object) -> str | None:
    """Return the note of a result, of a function that was read from a file, or of one in a list."""
    own = item.note() if isinstance(item, Storable) else None
    if own is None and isinstance(item, Sequence) and not isinstance(item, str):
        return next(filter(None, map(note_of, item)), None)
    return own


def comments(item: object, mark: str) -> list[str]:
    """Return an item's note as a comment line that starts with ``mark``, or no line."""
    return [f"{mark} {note}" for note in [note_of(item)] if note]


def with_note(item: _Item, note: str | None) -> _Item:
    """Leave a note on a newly made function and on its outputs."""
    if note is not None:
        item.inherited_note = note
        for part in item.by_output():
            part.inherited_note = note
    return item


def note_in(text: str) -> str | None:
    """Return the note among a file's comments."""
    found = _NOTE.search(text) if UNCERTIFIED in text else None
    return found[1] if found else None


def read_noted(parse: Callable[[str, FilePath], _Item], path: FilePath) -> _Item:
    """Parse a file, and keep its note for whichever file the function is written to next."""
    text = read_text(path)
    return with_note(parse(text, path), note_in(text))

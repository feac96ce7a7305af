"""Names and numbers as the words of a line-based file."""

from __future__ import annotations

import re
from collections.abc import Mapping
from urllib.parse import quote, unquote

from dnflearn.base import validation
from dnflearn.base.errors import ParameterError


def to_word(name: str) -> str:
    """Percent-encode the characters of a name that would end a word or start a comment.

    >>> to_word("door open"), from_word("door%20open")
    ('door%20open', 'door open')
    """
    return re.sub(r"[ #%]", lambda match: quote(match[0]), name)


def from_word(word: str) -> str:
    """Undo `to_word`."""
    return re.sub(r"%2[035]", lambda match: unquote(match[0]), word)


def padded_names(words: Mapping[int, str], count: int, letter: str) -> tuple[str, ...] | None:
    """Return ``count`` names, numbering those that a file leaves out; None if it gives none."""
    if not words:
        return None
    names = {i: from_word(word) for i, word in words.items()}
    taken = set(names.values())
    for i in range(count):
        if i not in names:
            names[i] = f"{letter}{i}"
            while names[i] in taken:
                names[i] += "_"
    return validation.variable_names([names[i] for i in range(count)], count)


def whole_number(what: str, word: str, least: int, most: int) -> int:
    """Read a word as an integer in a range."""
    if not re.fullmatch(r"[+-]?[0-9]{1,18}", word):
        raise ParameterError(f"{what} must be a whole number, not {word[:30]!r}")
    return validation.integer(what, int(word), least, most)

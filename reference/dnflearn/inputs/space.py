"""Input spaces: how the engine's packed points become what a function or a hypothesis is given."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, Protocol

from dnflearn.base import validation
from dnflearn.base.points import pack, unpack, word_count
from dnflearn.base.types import Bits, Packed


class Space(Protocol):
    """The valid inputs of a function. The engine holds each as its own row of words."""

    @property
    def words(self) -> int:
        """The length of a row."""

    @property
    def size(self) -> int | None:
        """The number of inputs, or None if they are too many to count."""

    def decode(self, points: Packed) -> Any:
        """Return a new batch, as the user's function and a hypothesis's ``evaluate`` take it."""

    def encode(self, rows: Any) -> Packed:
        """Return the points of rows that a user gave, or raise `ParameterError`."""


@dataclass(frozen=True)
class BitSpace:
    """All rows of ``n`` bits."""

    n: int
    names: tuple[str, ...] | None = None

    @property
    def words(self) -> int:
        """The length of a row."""
        return word_count(self.n)

    @property
    def size(self) -> int:
        """The number of inputs."""
        return 1 << self.n

    def decode(self, points: Packed) -> Bits:
        """Return an ``(m, n)`` array of zeros and ones."""
        return unpack(points, self.n)

    def encode(self, rows: Any) -> Packed:
        """Return the points of an ``(m, n)`` array of zeros and ones, or of named columns."""
        return pack(validation.batch(rows, self.n, self.names))

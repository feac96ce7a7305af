"""The memory that the box, rule, diagram and Sieve searches of all a run's outputs share."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

ROOM_BYTES = 1 << 29  # Enough for the largest fit of rules, or Sieve, of a single output.


class Room:
    """Counts the bytes that the searches hold between their turns.

    Only one works at a time, so what it needs during a turn is not counted. ``capacity`` leaves
    out the hypotheses of those that have ended.
    """

    def __init__(self) -> None:
        self.capacity = ROOM_BYTES
        self.held = self.holders = self.reserved = 0

    @property
    def free(self) -> int:
        """The bytes that are left."""
        return self.capacity - self.held - self.reserved

    @property
    def spare(self) -> int:
        """The bytes that are left of the first half, for what is useful but not needed."""
        return self.free - self.capacity // 2

    @contextmanager
    def reserving(self, size: int) -> Iterator[None]:
        """Set bytes aside for a job that is sure to end, so that others can wait for it."""
        self.reserved += size
        try:
            yield
        finally:
            self.reserved -= size

    @contextmanager
    def entered(self) -> Iterator[Holding]:
        """Give a holding to a search that cannot tell how far it will grow."""
        holding = Holding(self)
        self.holders += 1
        try:
            yield holding
        finally:
            self.holders -= 1
            self.held -= holding.size
            self.capacity -= holding.lasting


class Holding:
    """One search's ``size`` in bytes, of which the ``lasting`` ones outlive it."""

    def __init__(self, room: Room) -> None:
        self._room, self.size, self.lasting = room, 0, 0

    def allows(self, size: int, lasting: int = 0) -> bool:
        """Note how much the search holds now, and say whether it may go on.

        In a full room those within an equal share still may, so that hard outputs do not crowd
        out easy ones.
        """
        room = self._room
        room.held += size - self.size
        self.size, self.lasting = size, lasting
        return room.free >= 0 or size * room.holders <= room.capacity

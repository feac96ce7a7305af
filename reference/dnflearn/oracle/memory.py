"""A store of answered points, so that none is paid for twice."""

from __future__ import annotations

import hashlib
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Generic, TypeAlias

import numpy as np
from numpy.typing import NDArray

from dnflearn.base.points import distinct, sort_keys
from dnflearn.base.types import Booleans, Indices, Packed
from dnflearn.oracle.oracle import Answer

MEMORY_BYTES = 1 << 28  # Some 15 million answers over up to 64 variables.
_WHOLE_SHARE = 1 / 5  # Of the memory, for wide points as they are: all that a fit may use again.
_DIGEST_WORDS = 2  # Two of 2 ** 32 points share 128 bits of SHA-256 with a chance under 2 ** -64.
_SHORT_RUN = 1 << 12  # So many bytes are merged again faster than another run is searched.
_FIRST_SHARE = 1 / 32  # Of the memory, for a dict: 60,000 answers. Longer runs have larger batches.
_ENTRY_BYTES = 120  # What a dict takes for an entry, beside its point and its answers.

Buy: TypeAlias = Callable[[Indices | slice], NDArray[Answer]]
"""Gives the answers at some rows of a batch of points."""


@dataclass
class _Run(Generic[Answer]):
    keys: NDArray[np.uint64]
    points: Packed
    answers: NDArray[Answer]


class Memory(Generic[Answer]):
    """Points and their answers, in sorted runs of rising length. It stops growing when ``full``."""

    def __init__(self, capacity: float = MEMORY_BYTES) -> None:
        self._capacity = capacity
        self._runs: list[_Run[Answer]] = []
        self._bytes = 0
        self.size, self.full = 0, False

    def recall(self, points: Packed, answers: NDArray[Answer]) -> Booleans:
        """Fill in the answers of the known points, and return which those are."""
        keys = sort_keys(points)
        known = np.zeros(len(points), np.bool_)
        for run in self._runs:
            place = np.minimum(run.keys.searchsorted(keys), len(run.keys) - 1)
            hit = np.flatnonzero(run.keys[place] == keys)
            if hit.size:
                hit = hit[(run.points[place[hit]] == points[hit]).all(axis=1)]
                answers[hit], known[hit] = run.answers[place[hit]], True
        return known

    def add(self, points: Packed, answers: NDArray[Answer]) -> None:
        """Keep new, distinct points with their answers, if there is room."""
        needed = points.nbytes + answers.nbytes + 8 * len(points)
        self.full |= self._bytes + needed > self._capacity
        if self.full or not len(points):
            return
        self._bytes += needed
        self.size += len(points)
        parts = [_Run(sort_keys(points), points, answers)]
        while self._runs and self._runs[-1].points.nbytes <= _SHORT_RUN + 4 * sum(
            part.points.nbytes for part in parts
        ):
            parts.append(self._runs.pop())
        keys = np.concatenate([part.keys for part in parts])
        order = np.argsort(keys, kind="stable")
        points = np.concatenate([part.points for part in parts]).take(order, axis=0)
        answers = np.concatenate([part.answers for part in parts]).take(order, axis=0)
        self._runs.append(_Run(keys[order], points, answers))

    def sample(self, rng: np.random.Generator, count: int) -> tuple[Packed, NDArray[Answer]]:
        """Return at most so many of its points, at random, with their answers."""
        chosen = rng.choice(self.size, min(count, self.size), replace=False)
        points, answers = map(np.concatenate, zip(*self.contents(), strict=True))
        return points[chosen], answers[chosen]

    def contents(self) -> list[tuple[Packed, NDArray[Answer]]]:
        """Return everything kept, as blocks of points with their answers."""
        return [(run.points, run.answers) for run in self._runs]


class _Dictionary(Generic[Answer]):
    """The first answers of a run. On a few points a dict is several times faster than sorting."""

    def __init__(self, words: int, blank: NDArray[Answer]) -> None:
        self.places: dict[bytes, int] = {}
        self._words, self._key = words, np.dtype((np.void, 8 * words))
        self._answers: NDArray[Answer] = blank

    def answers(self, points: Packed, buy: Buy[Answer]) -> NDArray[Answer]:
        keys: list[Any] = np.ascontiguousarray(points).view(self._key).ravel().tolist()
        places = self.places
        if new := {key: row for row, key in enumerate(keys) if key not in places}:
            start, stop = len(places), len(places) + len(new)
            bought = buy(slice(None) if len(new) == len(keys) else np.array(list(new.values())))
            if stop > len(self._answers):
                self._answers = np.resize(self._answers, (2 * stop, bought.shape[1]))
            self._answers[start:stop] = bought
            places.update(zip(new, range(start, stop), strict=True))
            if len(new) == len(keys):
                return bought
        return self._answers[np.fromiter(map(places.get, keys), np.intp, len(keys))]

    def contents(self) -> tuple[Packed, NDArray[Answer]]:
        points = np.frombuffer(b"".join(self.places), np.uint64).reshape(-1, self._words)
        return points, self._answers[: len(points)]


class RunMemory(Generic[Answer]):
    """All the answers of a run: in a dict while they are few, and then in sorted runs.

    Of wide points it keeps only digests, once the first have had their share. So it holds millions
    of answers, however many ``words`` a point has. ``blank`` is an array of no answers.
    """

    def __init__(self, words: int, blank: NDArray[Answer]) -> None:
        self._wide = words > _DIGEST_WORDS
        self._blank: NDArray[Answer] = blank
        share = _WHOLE_SHARE if self._wide else 1
        self._first: _Dictionary[Answer] | None = _Dictionary(words, blank)
        entry = _ENTRY_BYTES + 8 * words + 2 * blank.itemsize * blank.shape[1]
        self._most_first = _FIRST_SHARE * MEMORY_BYTES // entry
        self._whole: Memory[Answer] = Memory(share * MEMORY_BYTES)
        self._digested: Memory[Answer] = Memory((1 - share) * MEMORY_BYTES)

    @property
    def full(self) -> bool:
        """Whether some answers have not been kept."""
        return (self._digested if self._wide else self._whole).full

    @property
    def size(self) -> int:
        """How many points it holds whole."""
        return len(self._first.places) if self._first else self._whole.size

    def contents(self) -> list[tuple[Packed, NDArray[Answer]]]:
        """Return the points that it holds whole, in blocks, with their answers."""
        return [self._first.contents()] if self._first else self._whole.contents()

    def answers(self, points: Packed, buy: Buy[Answer]) -> NDArray[Answer]:
        """Return the answers at some points. Those of new ones are bought once each, and kept."""
        if self._first:
            if self.size + len(points) <= self._most_first:
                return self._first.answers(points, buy)
            self._add(*self._first.contents())
            self._first = None
        rows, place = distinct(points)
        unique = points[rows]
        answers = np.empty_like(self._blank, shape=(len(rows), self._blank.shape[1]))
        if len(new := np.flatnonzero(~self._recall(unique, answers))):
            answers[new] = bought = buy(rows[new])
            self._add(unique[new], bought)
        return answers.take(place, axis=0)

    def _recall(self, points: Packed, answers: NDArray[Answer]) -> Booleans:
        known = self._whole.recall(points, answers)
        if self._digested.size:
            rest = np.flatnonzero(~known)
            found = answers[rest]
            known[rest] = self._digested.recall(_digests(points[rest]), found)
            answers[rest] = found
        return known

    def _add(self, points: Packed, answers: NDArray[Answer]) -> None:
        self._whole.add(points, answers)
        if self._wide and self._whole.full and not self.full:
            self._digested.add(_digests(points), answers)


def _digests(points: Packed) -> Packed:
    rows = np.ascontiguousarray(points)
    hashes = b"".join(hashlib.sha256(row.data).digest()[: 8 * _DIGEST_WORDS] for row in rows)
    return np.frombuffer(hashes, np.uint64).reshape(len(points), _DIGEST_WORDS)

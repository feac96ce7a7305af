"""A store of answered points, so that none is paid for twice."""

from __future__ import annotations

import hashlib
from dataclasses import dataclass
from typing import Generic

import numpy as np
from numpy.typing import NDArray

from dnflearn.base.points import sort_keys
from dnflearn.base.types import Booleans, Packed
from dnflearn.oracle.oracle import Answer

MEMORY_BYTES = 1 << 28  # Some 15 million answers over up to 64 variables.
_WHOLE_SHARE = 1 / 5  # Of the memory, for wide points as they are: all that a fit may use again.
_DIGEST_WORDS = 2  # Two of 2 ** 32 points share 128 bits of SHA-256 with a chance under 2 ** -64.
_SHORT_RUN = 1 << 12  # So many bytes are merged again faster than another run is searched.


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
        points = np.concatenate([part.points for part in parts])[order]
        answers = np.concatenate([part.answers for part in parts])[order]
        self._runs.append(_Run(keys[order], points, answers))

    def sample(self, rng: np.random.Generator, count: int) -> tuple[Packed, NDArray[Answer]]:
        """Return at most so many of its points, at random, with their answers."""
        chosen = rng.choice(self.size, min(count, self.size), replace=False)
        points, answers = map(np.concatenate, zip(*self.contents(), strict=True))
        return points[chosen], answers[chosen]

    def contents(self) -> list[tuple[Packed, NDArray[Answer]]]:
        """Return everything kept, as blocks of points with their answers."""
        return [(run.points, run.answers) for run in self._runs]


class CompactMemory(Generic[Answer]):
    """A `Memory` that keeps only digests of wide points, once the first have had their share.

    So it holds millions of answers, however many ``words`` a point has.
    """

    def __init__(self, words: int) -> None:
        self._wide = words > _DIGEST_WORDS
        share = _WHOLE_SHARE if self._wide else 1
        self.whole: Memory[Answer] = Memory(share * MEMORY_BYTES)
        self._digested: Memory[Answer] = Memory((1 - share) * MEMORY_BYTES)

    @property
    def full(self) -> bool:
        """Whether some answers have not been kept."""
        return (self._digested if self._wide else self.whole).full

    def recall(self, points: Packed, answers: NDArray[Answer]) -> Booleans:
        """Fill in the answers of the known points, and return which those are."""
        known = self.whole.recall(points, answers)
        if self._digested.size:
            rest = np.flatnonzero(~known)
            found = answers[rest]
            known[rest] = self._digested.recall(_digests(points[rest]), found)
            answers[rest] = found
        return known

    def add(self, points: Packed, answers: NDArray[Answer]) -> None:
        """Keep new, distinct points with their answers, if there is room."""
        self.whole.add(points, answers)
        if self._wide and self.whole.full and not self.full:
            self._digested.add(_digests(points), answers)


def _digests(points: Packed) -> Packed:
    rows = np.ascontiguousarray(points)
    hashes = b"".join(hashlib.sha256(row.data).digest()[: 8 * _DIGEST_WORDS] for row in rows)
    return np.frombuffer(hashes, np.uint64).reshape(len(points), _DIGEST_WORDS)

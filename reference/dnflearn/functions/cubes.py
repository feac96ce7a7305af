"""A function with don't-cares as two tables of cubes."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from dnflearn.base.errors import LimitError
from dnflearn.base.points import blocks, pack
from dnflearn.base.types import Booleans, Packed
from dnflearn.functions.term import Term

_MOST_FLAGS = 1 << 26  # 256 MiB once they are floats.
_PAIRS_AT_ONCE = 1 << 22


@dataclass(frozen=True, eq=False)
class Cubes:
    """A row of flags for each ON and each OFF cube; flag ``2 i + v`` is the literal ``xi == v``.

    As a distribution, it is uniform over the points of the cubes.
    """

    on: Booleans
    off: Booleans
    name = "the points that have a value"

    @staticmethod
    def of(n: int, on: Sequence[Term], off: Sequence[Term]) -> Cubes:
        """Return the tables of some terms, or raise `LimitError`."""
        if 2 * n * (len(on) + len(off)) > _MOST_FLAGS:
            raise LimitError(f"the ON and OFF cubes have more than {_MOST_FLAGS // 2:,} cells")
        flags = np.zeros((len(on) + len(off), 2 * n), np.bool_)
        for row, term in zip(flags, [*on, *off], strict=True):
            row[[2 * i + value for i, value in term.literals]] = True
        return Cubes(flags[: len(on)], flags[len(on) :])

    def agrees(self, terms: Booleans) -> bool:
        """Say whether each ON cube lies in one of some terms, and no OFF cube meets any."""
        opposite = np.arange(terms.shape[1]) ^ 1
        return bool(
            _lacking(~self.on, terms).all() and not _lacking(self.off[:, opposite], terms).any()
        )

    def draw(self, rng: np.random.Generator, m: int) -> Packed:
        """Draw from a cube chosen by its size, and keep the point with chance 1 over its cubes."""
        cubes = np.concatenate([self.on, self.off])
        sizes = 0.5 ** (cubes.sum(axis=1) - cubes.sum(axis=1).min())
        points = np.zeros((0, cubes.shape[1] // 2), np.bool_)
        while len(points) < m:
            chosen = cubes[rng.choice(len(cubes), m, p=sizes / sizes.sum())]
            ones = (rng.random((m, points.shape[1])) < 0.5) & ~chosen[:, ::2] | chosen[:, 1::2]
            holders = _lacking(np.stack([ones, ~ones], axis=2).reshape(m, -1), cubes)
            points = np.concatenate([points, ones[rng.random(m) * holders < 1]])
        return pack(points[:m].view(np.uint8))


def _lacking(rows: Booleans, terms: Booleans) -> Packed:
    """Count, for each row of flags, the terms that have none of them."""
    counts, columns = np.zeros(len(rows), np.uint64), terms.T.astype(np.float32)
    for block in blocks(len(rows), _PAIRS_AT_ONCE // max(len(terms), 1)):
        counts[block] = (rows[block].astype(np.float32) @ columns == 0).sum(axis=1)
    return counts

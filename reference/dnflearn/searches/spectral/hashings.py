"""The hashings of a spectrum that have been bought, and which one to buy next."""

from __future__ import annotations

import numpy as np

from dnflearn.base.design import Design
from dnflearn.base.points import word_count
from dnflearn.fast import walsh_hadamard
from dnflearn.functions.model import Model, Residual, Scale
from dnflearn.searches.protocol import Steps, Task
from dnflearn.searches.spectral import peeling
from dnflearn.searches.spectral.buckets import Buckets, ask_buckets, shift_count
from dnflearn.searches.spectral.pilot import Pilot
from dnflearn.searches.spectral.scope import Scope
from dnflearn.searches.spectral.spelling import BySyndrome, ByVariable

_MOST_CELLS = 1 << 26  # 512 MiB of buckets.
_MOST_SHIFT_WORDS = 1 << 25  # 256 MiB of shifts.
_KEPT_HASHINGS = 4  # Peeling resolves nearly all collisions with three or four.
_CUBE_COEFFICIENTS = 1024  # Light ones shrink the residual, but each slows the certificate.
_QUIET_SHARE = 0.4  # At least this share of the buckets is taken to hold only noise.
_THOROUGH = 32  # A coefficient of theta is easily read at this many times a bucket's noise.
_FIRST_SHARE = 8  # A new hashing starts at an eighth of what is spent, which saves doublings.
_SPARSE = 8  # With under one bucket in eight occupied, collisions and not noise are the obstacle.
_NEGLIGIBLE = 1 / 512
"""Coefficients below this share of theta are left in the residual."""

_HEAVY = 0.7
"""A bucket whose energy is this many times theta squared above the noise may hold a heavy one."""

_LOUD = 6
"""A lone coefficient is read long before its bucket has this many times the noise's energy."""


class Hashings:
    """Grows ``model`` step by step; ``residual`` estimates what it leaves.

    A step doubles the latest hashing, which halves the noise in a bucket. When collisions are the
    obstacle it starts another hashing instead, and when few variables matter it reads their cube.
    """

    def __init__(self, task: Task, scale: Scale, pilot: Pilot) -> None:
        self.model, self.residual = pilot.model, pilot.residual
        self._task, self._scale, self._theta = task, scale, scale.theta
        self._scope = Scope(task, scale, pilot)
        self._spelling = self._scope.spelling
        self._hashings: list[Buckets] = []
        self.cube_is_read = False
        self._restart, self._fruitful = True, False

    @property
    def started(self) -> bool:
        """Whether there are buckets for `pending` to judge by."""
        return bool(self._hashings)

    @property
    def pending(self) -> bool:
        """Whether some bucket seems to hold a heavy coefficient that is not yet read."""
        if not self._hashings:
            return False
        energies = max(self._hashings, key=lambda one: one.design.size).energies
        floor = np.quantile(energies, _QUIET_SHARE) if len(energies) > 1 else 0
        return bool(energies.max() - floor > _HEAVY * self._theta**2)

    def thorough(self, residual: Residual) -> bool:
        """Say whether, beside such a residual, all that matters should have been found."""
        energy = residual.energy
        if residual.magnitude <= self._theta / 16 or (
            self.cube_is_read and energy <= 2 * self.residual.energy
        ):
            return True
        buckets = max((1 << one.design.k for one in self._hashings), default=0)
        return buckets * self._theta**2 >= _THOROUGH * energy and not self.pending

    @property
    def cost(self) -> int:
        """About how many queries the next step takes."""
        if self._restart:
            return shift_count(self._spelling.bits) << self._first_k
        return self._hashings[-1].design.size

    @property
    def full(self) -> bool:
        """Whether the next step would pass the limits on memory."""
        cells = sum(one.design.size for one in self._hashings) + self.cost
        words = shift_count(self._spelling.bits) * word_count(self._task.n)
        return cells > _MOST_CELLS or words > _MOST_SHIFT_WORDS

    @property
    def _first_k(self) -> int:
        """A new hashing starts small, but not so small that it is lost in what is spent."""
        budget, rows = self._task.budget, shift_count(self._spelling.bits)
        least = (min(budget.spent, budget.remaining) // (_FIRST_SHARE * rows)).bit_length() - 1
        return max(least, self._hashings[-1].design.k - 2 if self._hashings else 0, 0)

    def prepare(self, *, urgent: bool) -> Steps[None]:
        """Choose the next step's spelling; ``urgent`` says that a certificate has failed."""
        latest = self._hashings[-1] if self._hashings else None
        if latest and isinstance(latest.spelling, BySyndrome) and latest.misread > self._theta / 2:
            self._scope.raise_degree()
            latest.misread, self._restart = 0, True
        yield from self._scope.widen(urgent=urgent or self.cube_is_read)
        spelling = self._scope.spelling
        self.cube_is_read &= (
            isinstance(spelling, ByVariable) and spelling.bits == self._spelling.bits
        )
        if latest and latest.spelling.bits != spelling.bits:
            self._restart |= urgent or self.pending
        self._spelling = spelling

    def step(self) -> Steps[None]:
        """Buy more points and read what they show."""
        if self.cube_is_read:
            return
        spelling, budget = self._spelling, self._task.budget
        most = min(2 * self.cost + budget.spent, budget.remaining, _MOST_CELLS // 2)
        if isinstance(spelling, ByVariable) and 1 << spelling.bits <= most:
            yield from self._read_cube(spelling)
        else:
            yield from self._hash()

    def _hash(self) -> Steps[None]:
        if self._restart:
            new = Buckets(self._task, self._scale, self._spelling, self._first_k)
            yield from new.fill(self.model)
            self._hashings.sort(key=lambda one: one.design.size)
            self._hashings = [*self._hashings[1 - _KEPT_HASHINGS :], new]
        else:
            yield from self._hashings[-1].double(self.model)
        before = len(self.model)
        self.model = peeling.peel(self._hashings, self.model, self._theta * _NEGLIGIBLE)
        self.residual = peeling.residual(self._hashings)
        self._fruitful = len(self.model) > before or (self._fruitful and not self._restart)
        self._restart = self._colliding()

    def _colliding(self) -> bool:
        """Say whether another hashing would read more than a doubling of the latest."""
        *others, latest = self._hashings
        stalled = not self._fruitful and any(o.design.size >= latest.design.size for o in others)
        if stalled or latest.design.k < 2:
            return False
        energies = latest.energies
        floor = np.quantile(energies, 0.25)
        heavy = energies[energies > floor + _HEAVY * self._theta**2]
        few_and_loud = 0 < len(heavy) < len(energies) / _SPARSE and np.median(heavy) > _LOUD * floor
        return bool(floor < energies.mean() / _SPARSE or few_and_loud)

    def _read_cube(self, spelling: ByVariable) -> Steps[None]:
        origin = np.zeros((1, word_count(self._task.n)), np.uint64)
        design = Design(spelling.basis(self._task.points), origin)
        values = (yield from ask_buckets(design, self._scale))[0]
        sizes = np.abs(values)
        count = max(int(np.count_nonzero(sizes > self._theta / 4)), _CUBE_COEFFICIENTS)
        count = min(count, self.model.capacity, len(sizes))
        least = np.partition(sizes, -count)[-count]
        kept = np.flatnonzero((sizes >= least) & (sizes > self._theta * _NEGLIGIBLE))
        kept = kept[np.argsort(-sizes[kept], stable=True)[:count]]
        bits = (kept >> np.arange(spelling.bits)[:, None] & 1).astype(np.bool_)
        self.model = Model(spelling.frequencies(bits), values[kept])
        values[kept] = 0
        self.residual = Residual.of(walsh_hadamard(values))
        self._hashings, self.cube_is_read, self._restart = [], True, True

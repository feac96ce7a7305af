"""Reading coefficients from several hashings at once, each clearing the others' collisions."""

from __future__ import annotations

import numpy as np

from dnflearn.fast import walsh_hadamard
from dnflearn.functions.model import Model, Residual
from dnflearn.searches.cells import Cells
from dnflearn.searches.spectral.buckets import Buckets

_MOST_PASSES = 64  # Only a guard: peeling stops by itself after a few.
_FIT_STEPS = 6  # Characters are nearly orthogonal, so each step gains about a digit.
_SIGNIFICANT = 3  # Standard errors by which a value must differ from zero.
_SAMPLED_CELLS = 1 << 18  # These give a mean magnitude to within a fraction of a percent.


def _energy(hashings: list[Buckets]) -> float:
    """Return the residual's mean square over all the points of some hashings."""
    total = sum(float(one.energies.sum()) * one.design.size for one in hashings)
    return total / sum(one.design.size for one in hashings)


def residual(hashings: list[Buckets]) -> Residual:
    """Return the size of the residual on the points of some hashings."""
    rows = [one.cells[: max(_SAMPLED_CELLS >> one.design.k, 1)] for one in hashings]
    values = np.concatenate([walsh_hadamard(part).ravel() for part in rows])
    return Residual(_energy(hashings), float(np.abs(values).mean()))


def peel(hashings: list[Buckets], model: Model, least: float) -> Model:
    """Read and subtract coefficients above ``least`` until no bucket gives another."""
    model = _refit(hashings, model, least)
    for _ in range(_MOST_PASSES):
        before = len(model)
        for source in reversed(hashings):
            new = model.unseen(source.read(least))
            room = np.argsort(-np.abs(new.values), stable=True)[: model.capacity - len(model)]
            frequencies, values = new.frequencies[room], new.values[room]
            for one in hashings if len(room) else ():
                Cells(one.design, frequencies).add(one.cells, -values)
            model = Model(
                np.concatenate([model.frequencies, frequencies]),
                np.concatenate([model.values, values]),
            )
        if len(model) == before:
            break
        model = _refit(hashings, model, least)
    return model


def _refit(hashings: list[Buckets], model: Model, least: float) -> Model:
    """Move the values towards least squares, and drop those that the noise could explain."""
    if not len(model):
        return model
    placed = [(Cells(one.design, model.frequencies), one.cells) for one in hashings]
    points = sum(one.design.size for one in hashings)
    values, left = model.values, _energy(hashings)
    noise = np.sqrt(left / points)
    for _ in range(_FIT_STEPS):
        # Characters are nearly orthogonal on the points, so their correlations are the step.
        step = np.sum([at.sums(cells) * at.width for at, cells in placed], axis=0) / points
        if np.abs(step).max() < max(noise, least) / 2:
            break
        for at, cells in placed:
            at.add(cells, -step)
        values, before, left = values + step, left, _energy(hashings)
        noise = np.sqrt(left / points)
        if left > before:
            break
    kept = np.abs(values) > max(_SIGNIFICANT * noise, least)
    for one in hashings if not kept.all() else ():
        Cells(one.design, model.frequencies[~kept]).add(one.cells, values[~kept])
    return Model(model.frequencies[kept], values[kept])

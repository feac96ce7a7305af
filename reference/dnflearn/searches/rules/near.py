"""New points near given rows. A model's answers there say more than those on uniform points."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

from dnflearn.inputs.categories import Category
from dnflearn.inputs.features import Features
from dnflearn.inputs.numbers import MISSING

_SPREAD = 1.4  # Over the root of the rows: 7% of the ranks at 400. Under 0.9 the fits were worse.


def near(
    rows: NDArray[Any], m: int, rng: np.random.Generator, features: Features | None
) -> NDArray[Any]:
    """Return m rows of codes or bits, each a given row with its values moved a little.

    A number moves by a few ranks, and anything else is now and then swapped for another row's. So
    a column only takes values that it has had, and about as often.
    """
    spread = min(_SPREAD / np.sqrt(len(rows)), 0.25)
    result = np.asfortranarray(rows[np.resize(rng.permutation(len(rows)), m)])
    for j, column in enumerate(result.T):
        if features is None or isinstance(features[j], Category):
            swapped = rng.random(m) < spread
            column[swapped] = rng.choice(rows[:, j], swapped.sum())
        elif len(ordered := np.sort(rows[rows[:, j] != MISSING, j])):
            present = column != MISSING
            ends = [np.searchsorted(ordered, column[present], side) for side in ("left", "right")]
            ranks = rng.normal(rng.uniform(*ends), spread * len(ordered))
            column[present] = ordered[ranks.clip(0, len(ordered) - 1).astype(np.intp)]
    return result

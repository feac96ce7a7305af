"""A cheap test that most functions fail, and every weighted vote passes.

If two pairs of points have the same sum, their margins in a vote have the same sum too. So one
pair cannot be both true and the other both false.
"""

from __future__ import annotations

import numpy as np

from dnflearn.base.points import from_integers, pack
from dnflearn.certificates.protocol import Sample
from dnflearn.searches.protocol import Steps, Task, ask

_OPPOSITES = 8  # Pairs of opposite points. They all have the same sum.
_CROSSINGS = 2, 4, 8, 12, 16  # The pairs of each round. Most functions fail in the first two.


def may_be_vote(task: Task, sample: Sample) -> Steps[bool]:
    """Say whether the target passes, given a sample with both answers."""
    points, labels = sample.points, sample.labels
    opposites = points[:_OPPOSITES] ^ from_integers([(1 << task.n) - 1], task.n)
    answers = yield from ask(opposites)
    if len(set(answers[answers == labels[:_OPPOSITES]].tolist())) == 2:
        return False
    points, labels = np.concatenate([points, opposites]), np.concatenate([labels, answers])
    for count in _CROSSINGS:
        # The children of two parents with the rarer answer are the likeliest both to lose it.
        rare = bool(labels.mean() < 0.5)
        wanted = np.where(np.arange(count) % 4 == 3, not rare, rare)
        pools = [np.flatnonzero(labels == value) for value in (False, True)]
        a, b = points[
            [task.rng.choice(pools[int(v)], 2, len(pools[int(v)]) < 2) for v in wanted]
        ].swapaxes(0, 1)
        swapped = (a ^ b) & pack(task.rng.integers(0, 2, (count, task.n), np.uint8))
        children = np.concatenate([a ^ swapped, b ^ swapped])
        answers = yield from ask(children)
        if (answers.reshape(2, -1) != wanted).all(axis=0).any():
            return False
        points, labels = np.concatenate([points, children]), np.concatenate([labels, answers])
    return True

"""The search: find who votes, then ask near the boundary until small weights explain it.

Beside the boundary, flipping any voter of the lightest weight changes the answer. So flipping each
variable there gives a plain majority at once. Otherwise a regression picks the next points to ask,
and its weights are rounded as coarsely as the answers allow.
"""

from __future__ import annotations

from dataclasses import replace
from functools import partial

import numpy as np

from dnflearn.base.points import pack, unpack
from dnflearn.base.types import Bits, Packed
from dnflearn.certificates.protocol import Sample
from dnflearn.functions.vote import Vote
from dnflearn.searches.protocol import READY, Ask, Proposal, Rival, Search, Steps, Task
from dnflearn.searches.relevance import Relevance
from dnflearn.searches.vote import fit, voters
from dnflearn.searches.vote.formula import vote_of
from dnflearn.searches.vote.screen import may_be_vote

_FIRST_DRAWS = 8
_RIVAL = Rival(trial=2, wait=1.5)  # It starts early, since it mostly gives up at once.
_ONE_SIDED = 1 / 48  # Its priority while all answers are alike, which the terms handle as well.
_LIKELY = 1  # Few functions pass the screen and are no vote.
_LATE = 1 / 8  # Weights that take long to find are large, and other searches may do better.
_PROBES = 48  # A vote that is right at so many points on its boundary seldom errs elsewhere.
_PATIENCE = 25  # Queries a voter, after which the weights need not be exact, only good enough.
_MOST_QUERIES = 150  # A voter. That is several times what weights up to 10 take.
_SEEKING = 128  # Queries; they test for missing voters, and bisect to a few.
_MISFIT = 0.02  # If the best plane errs on more of the rows than this, the target is no vote,
_MOST_MISFITS = 3  # unless a voter is still missing, which two more rounds mostly show.
_EARLY_MISFIT = 0.1  # While voters are still turning up, a vote's plane seldom errs on more.


def _steps(task: Task, *, screened: bool) -> Steps[None]:
    """Propose a constant until both answers are seen, and then votes."""
    priority = _ONE_SIDED if screened else 1
    yield (waiting := Proposal(partial(_constant, task, False), 1.0, priority=priority))
    draws: Sample = yield Ask(draws=_FIRST_DRAWS)
    known = _joined(draws, task.examples)
    while len(set(known.labels.tolist())) < 2:
        ready = not screened and READY * task.goal.epsilon * len(draws.labels) >= 1
        constant, error = partial(_constant, task, draws.labels[0]), 1 / len(draws.labels)
        failed = yield Proposal(constant, 1.0 if screened else error, ready, priority=priority)
        more = yield Ask(draws=len(draws.labels))
        draws, known = _joined(draws, more), _joined(known, more, failed)
    yield replace(waiting, priority=_LIKELY)
    if not screened or (yield from may_be_vote(task, known)):
        yield from _Learner(task, draws, known).rounds(patient=not screened)


class _Learner:
    """Holds the answers that a vote is fitted to, and the random draws that judge it."""

    def __init__(self, task: Task, draws: Sample, known: Sample) -> None:
        self.task, self.draws, self.known = task, draws, known
        self.relevance = Relevance(task)
        self.voters = self.relevance.variables

    def rounds(self, *, patient: bool) -> Steps[None]:
        """Improve the vote until it is certified, or has taken far more queries than votes do."""
        plane = fine = yield from self._majority()
        coefficients, misfits, unexplained = np.zeros(1), 0, self.task.points(0)
        while len(self.known.labels) < _MOST_QUERIES * (len(self.voters) + _PROBES):
            probes = yield from self._probe(plane, _PROBES)
            yield from self._propose(plane, doubtful=misfits > 1)
            if len(self.voters) > fit.MAX_VOTERS:
                return
            if (more := len(self.voters) + len(self.known.labels) // 8 - _PROBES) > 0:
                yield from self._probe(fine, more)
            yield from self._enlist(probes, unexplained)
            rows, labels = self._rows(self.known.points), self.known.labels
            new = np.zeros(len(self.voters) + 1 - len(coefficients))
            coefficients = fit.regression(rows, labels, np.insert(coefficients, -1, new))
            fine = fit.finely_rounded(coefficients)
            plane = fit.simplest(fine, rows, labels)[0]
            unexplained = self.known.points[(fine.margins(rows) > 0) != labels]
            misfits += len(unexplained) > (_EARLY_MISFIT if len(new) else _MISFIT) * len(labels)
            if not patient and misfits == _MOST_MISFITS:
                return

    def _enlist(self, probes: Packed, unexplained: Packed) -> Steps[None]:
        """Look for more voters. A light one hardly shows, except where no weights fit."""
        suspects, least = (unexplained, _SEEKING) if len(unexplained) else (probes, 0)
        if not (yield from voters.found_singly(self.task, self.relevance, suspects, least)):
            yield from self._scan(sorted(set(range(self.task.n)).difference(self.voters)))

    def _majority(self) -> Steps[fit.Plane]:
        """Return the vote that is right if all weights are equal."""
        near = yield from voters.edge(self.known)
        few = yield from voters.found_singly(self.task, self.relevance, near)
        signs = yield from self._scan(
            self.voters if few and self.voters else [*range(self.task.n)], near
        )
        weights = np.array([signs.get(i, 0) for i in self.voters], np.int64)
        return fit.Plane(weights, int(self._rows(near)[0] @ weights))

    def _scan(self, variables: list[int], ends: Packed | None = None) -> Steps[dict[int, int]]:
        """Enlist those of some variables that decide the answer at an edge, and keep the proof."""
        if ends is None:
            order = self.task.rng.permutation(len(self.known.labels))
            ends = yield from voters.edge(
                Sample(self.known.points[order], self.known.labels[order])
            )
        signs, proof = yield from voters.sides(self.task, ends, variables)
        self.voters += sorted(set(signs).difference(self.voters))
        self.known = _joined(self.known, proof)
        return signs

    def _probe(self, plane: fit.Plane, count: int) -> Steps[Packed]:
        """Ask about random points on either side of a plane's boundary, and return them."""
        bits, voting = (
            unpack(self.task.points(count), self.task.n),
            self.voters[: len(plane.weights)],
        )
        bits[:, voting] = plane.near_boundary(bits[:, voting], self.task.rng)
        sample: Sample = yield Ask(pack(bits))
        self.known = _joined(self.known, sample)
        return sample.points

    def _propose(self, plane: fit.Plane, *, doubtful: bool) -> Steps[None]:
        """Offer a vote. It is ready if it explains every answer, or late on if it seldom errs."""
        ready, enough = self._error(plane, self.known) == 0, 4 / float(self.task.goal.epsilon)
        late = len(self.known.labels) > _PATIENCE * (len(self.voters) + _PROBES)
        if late and not ready:
            wanted = min(int(enough), len(self.known.labels))
            if wanted > len(self.draws.labels):
                self.draws = _joined(self.draws, (yield Ask(draws=wanted - len(self.draws.labels))))
            few_errors = self._error(plane, self.draws) <= READY * self.task.goal.epsilon / 2
            ready = (
                few_errors and wanted == int(enough) and not self._error(plane, self.task.examples)
            )
        error = 0.0 if ready else self._error(plane, self.draws) + 1 / len(self.draws.labels)
        vote = partial(vote_of, plane, self.voters[: len(plane.weights)], self.task.variables)
        proposal = Proposal(vote, error, ready, priority=_LATE if late or doubtful else _LIKELY)
        self.known = _joined(self.known, (yield proposal))

    def _rows(self, points: Packed) -> Bits:
        octet, bit = np.divmod(np.array(self.voters, np.intp), 8)
        octets = np.ascontiguousarray(points).view(np.uint8)[:, octet]
        return (octets >> bit.astype(np.uint8) & 1).astype(np.uint8, copy=False)

    def _error(self, plane: fit.Plane, sample: Sample) -> float:
        wrong = (plane.margins(self._rows(sample.points)) > 0) != sample.labels
        return float(wrong.sum() / max(len(wrong), 1))


def _constant(task: Task, value: bool) -> Vote:
    return Vote(task.n, {}, int(not value), task.variables.names)


def _joined(*samples: Sample | None) -> Sample:
    given = [sample for sample in samples if sample is not None]
    return Sample(
        np.concatenate([s.points for s in given]), np.concatenate([s.labels for s in given])
    )


VOTE = Search("vote", partial(_steps, screened=False), needs_uniform=True, stream=5)
VOTE_IF_LIKELY = replace(VOTE, steps=partial(_steps, screened=True), rival=_RIVAL)
"""The same search for ``auto``. On most targets that are no vote, it gives up at once."""

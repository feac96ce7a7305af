"""Telling a stray answer, which its neighbours contradict, from one that a term must explain.

This is Wald's sequential test. A neighbour of a real answer often agrees with it, and a neighbour
of a stray one only if it is stray too.
"""

from __future__ import annotations

from math import ceil, log

from dnflearn.searches.terms.cover import Cube, any_bit
from dnflearn.searches.terms.knowledge import Knowledge, Questions

_LEAST_NOISE, _MOST_NOISE = 0.05, 0.3  # Noise is underrated at first; past 0.3 it wins anyway.
_LEAD = 0.35  # Over the noise: a neighbour stays in a term of 14 literals four times in ten.
# The log odds that uphold an answer, and those that dismiss it. Until noise is sure, one agreeing
# neighbour upholds it and it takes twenty to dismiss it; afterwards it takes three, and eight.
_TRUSTING_ODDS, _WARY_ODDS = (2.0, -10.0), (6.0, -3.5)
# How often the way to a neighbour is halved. Under noise, a hole that is too narrow to hold far
# neighbours is not worth splitting a term for.
_FAR, _NEAR, _SINGLE = 2, 3, 20
_IDLE_NEIGHBOURS = 6  # The first neighbours move only variables that are unlikely to matter.
_MOST_NEIGHBOURS = 64  # An answer that is still in doubt is upheld.
_TRIES = 8  # At each neighbour, which must be new and outside the other terms.
_SPARE_TERMS = 256  # So many terms for single points are still worth having, to reach epsilon.


def examine(known: Knowledge, cube: Cube, point: int, *, label: bool) -> Questions[None]:
    """Make an answer an exception, unless flips of variables that a cube leaves free support it."""
    if not _may_be_noise(known, cube, point, label=label):
        return
    hint = point in known.hints  # Its term may be of any width, and it says nothing of the draws.
    wary = known.doubts.sure or (hint and not label)
    halvings = (_FAR if wary else _NEAR) if not label else _SINGLE if hint else _NEAR
    uphold, dismiss = _WARY_ODDS if wary else _TRUSTING_ODDS
    noise = min(max(known.error * wary, _LEAST_NOISE), _MOST_NOISE)  # Noise is part of the error.
    up, down = log(1 + _LEAD / noise), log(1 - _LEAD / (1 - noise))
    odds, asked, agreeing = 0.0, {point}, 0
    while dismiss < odds < uphold and len(asked) <= _MOST_NEIGHBOURS:
        count = ceil(min((uphold - odds) / up, (dismiss - odds) / down))
        if not (points := _neighbours(known, cube, point, count, asked, halvings)):
            break
        known.passing.update(points)  # Or each stray one among them would be examined in turn.
        agree = (yield points).count(label)
        odds, agreeing = odds + agree * up + (len(points) - agree) * down, agreeing + agree
    if not (label or hint):
        known.doubts.count(len(asked) - 1, agreeing)
    if odds <= dismiss:
        known.doubts.dismissed += not hint
        known.evidence.dismiss(point, label=label)


def _may_be_noise(known: Knowledge, cube: Cube, point: int, *, label: bool) -> bool:
    """Say no of an example, and of a common point once the exceptions threaten epsilon."""
    if known.examples.get(point) == label or not known.free(cube):
        return False
    mass = known.inputs.point_mass(point)
    return mass * _SPARE_TERMS < known.epsilon or 2 * (known.noise + mass) < known.epsilon


def _neighbours(
    known: Knowledge, cube: Cube, point: int, count: int, asked: set[int], halvings: int
) -> list[int]:
    """Return new points on the way to random inputs, after halving that way so many times."""
    movable, rng, found = known.free(cube), known.rng, list[int]()
    if len(asked) < _IDLE_NEIGHBOURS:
        idle = known.prior.unlikely(movable)
        movable = idle if idle.bit_count() >= _IDLE_NEIGHBOURS else movable
    # Another term would explain a positive neighbour. Under noise it may itself be a mere splinter.
    others = 0 if halvings == _FAR else ~(cube.slot | known.cover.covering(point))
    for _ in range(_TRIES * count):
        flips = way = (point ^ known.inputs.point()) & movable or movable
        for _ in range(halvings):
            flips &= rng.getrandbits(known.n)
        neighbour = point ^ (flips or any_bit(way, rng))
        if neighbour not in asked and not known.cover.covering(neighbour) & others:
            asked.add(neighbour)
            found.append(neighbour)
            if len(found) == count:
                break
    return found

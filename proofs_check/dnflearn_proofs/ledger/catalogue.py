"""Finding the claims, and choosing some by id."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from difflib import get_close_matches
from functools import cache
from importlib import import_module
from pkgutil import walk_packages
from types import MappingProxyType

from dnflearn.base.errors import ParameterError
from dnflearn_proofs import claims
from dnflearn_proofs.ledger.entry import Claim

_FIRST = {"fourier": 0, "probability": 1, "bjt": 2, "khardon": 3}


@cache
def all_claims() -> Mapping[str, Claim]:
    """Return every claim defined under `dnflearn_proofs.claims`, by id, in reading order.

    Examples
    --------
    >>> all_claims()["bjt.lemma1"].verdict
    'holds'
    """
    return index(
        value
        for module in walk_packages(claims.__path__, f"{claims.__name__}.")
        for value in vars(import_module(module.name)).values()
        if isinstance(value, Claim)
    )


def index(entries: Iterable[Claim]) -> Mapping[str, Claim]:
    """Sort claims by id, with numbers in numerical order, and refuse an id used twice."""
    found: dict[str, Claim] = {}
    for claim in sorted(entries, key=_position):
        if found.setdefault(claim.id, claim) is not claim:
            raise ValueError(f"two claims have the id {claim.id}; rename one")
    return MappingProxyType(found)


def _position(claim: Claim) -> tuple[int, list[str]]:
    parts = re.sub(r"\d+", lambda number: number[0].zfill(4), claim.id).split(".")
    return _FIRST.get(parts[0], len(_FIRST)), [
        parts[0],
        *(p.removeprefix("repaired") for p in parts),
    ]


def select(patterns: Iterable[str] = ()) -> list[Claim]:
    """Return the claims that the patterns name, or all of them if there is no pattern.

    A pattern names the claim with that id and those under it (``bjt.lemma1`` does not name
    ``bjt.lemma10``). If there are none, it names every claim whose id starts with it.

    Parameters
    ----------
    patterns
        Ids, or their beginnings.

    Returns
    -------
    list[Claim]
        The claims, in reading order.

    Raises
    ------
    ParameterError
        If a pattern names no claim.

    Examples
    --------
    >>> select(["bjt.lemma1"])[0].id
    'bjt.lemma1'
    """
    ledger = all_claims()
    chosen: set[str] = set()
    for pattern in patterns:
        text = pattern.lower()
        ids = [id for id in ledger if f"{id}.".startswith(f"{text}.")]
        ids = ids or [id for id in ledger if id.startswith(text)]
        if not ids:
            near = [id for id in ledger if text in id][:3] or get_close_matches(text, ledger)
            remedy = f"try {' or '.join(near)}" if near else "dnflearn-verify --list shows the ids"
            raise ParameterError(f"no claim's id starts with {pattern!r}; {remedy}")
        chosen.update(ids)
    return [claim for id, claim in ledger.items() if id in chosen or not chosen]

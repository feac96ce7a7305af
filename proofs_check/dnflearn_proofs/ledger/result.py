"""A numbered result of a paper, and the claims that bear on it."""

from __future__ import annotations

from dataclasses import dataclass

from dnflearn_proofs.ledger.catalogue import all_claims, select
from dnflearn_proofs.ledger.entry import Claim, Grade, Method, Verdict

KINDS: dict[Method, str] = {
    "proved": "Proved for every n",
    "symbolic": "Checked by algebra",
    "exhaustive": "Checked in small cases",
    "sampled": "Sampled",
    "witness": "Fault",
}
"""A heading for each method, from the strongest evidence to the weakest."""


@dataclass(frozen=True)
class Result:
    """A theorem, lemma, figure or section. Its ``id`` is that of its first claim.

    The claims in ``whole`` check the statement itself, in its repaired form if it has a fault. The
    other claims under its id, and under those in ``steps``, check parts of the argument. ``needs``
    are the ids of the results that it rests on, and ``cites`` is what nothing here checks.
    """

    id: str
    title: str
    about: str
    whole: tuple[str, ...]
    steps: tuple[str, ...] = ()
    needs: tuple[str, ...] = ()
    cites: tuple[str, ...] = ()

    def claims(self) -> list[Claim]:
        """Return its claims, and all that those use, in reading order."""
        ids = {claim.id for claim in select([self.id, *self.whole, *self.steps])}
        while more := {used for id in ids for used in all_claims()[id].uses} - ids:
            ids |= more
        return [claim for id, claim in all_claims().items() if id in ids]

    def cited(self) -> list[str]:
        """Return what it and its claims take on trust, without what its ``needs`` do."""
        facts = [*self.cites, *(fact for claim in self.claims() for fact in claim.cites)]
        return list(dict.fromkeys(facts))

    @property
    def verdict(self) -> Verdict:
        """The verdict on its first claim."""
        return all_claims()[self.id].verdict

    @property
    def fault(self) -> Grade | None:
        """The grade of the worst fault in its statement or its proof."""
        grades = {claim.erratum.grade for claim in self.claims() if claim.erratum}
        return "substantive" if "substantive" in grades else next(iter(grades), None)

    @property
    def evidence(self) -> str:
        """The strongest method that checks the whole statement. A proved step does not count."""
        methods = {all_claims()[id].method for id in self.whole}
        return next((method for method in KINDS if method in methods), "steps only")

    @property
    def proved(self) -> str:
        """How many of its claims that hold are proved for every n."""
        methods = [claim.method for claim in self.claims() if claim.verdict == "holds"]
        return f"{methods.count('proved')} of {len(methods)}"

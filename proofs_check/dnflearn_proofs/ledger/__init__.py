"""The ledger: what a claim records, and how it is found, checked and reported."""

from dnflearn_proofs.ledger.catalogue import all_claims, select
from dnflearn_proofs.ledger.entry import Claim, Erratum, gap, holds, refuted
from dnflearn_proofs.ledger.run import Counterexample, Run
from dnflearn_proofs.ledger.runner import Outcome, verify, verify_all

__all__ = [
    "Claim",
    "Counterexample",
    "Erratum",
    "Outcome",
    "Run",
    "all_claims",
    "gap",
    "holds",
    "refuted",
    "select",
    "verify",
    "verify_all",
]

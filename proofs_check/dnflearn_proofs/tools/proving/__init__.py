"""Proofs by induction, with each step decided by z3. docs/proofs.md says what is trusted."""

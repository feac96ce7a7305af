"""Checks of other implementations; `dnflearn_proofs` exports the public names."""

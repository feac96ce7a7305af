"""The tuned Harmonic Sieve: boosting over parities, on one growing design."""

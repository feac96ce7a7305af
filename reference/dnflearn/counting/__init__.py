"""Exact answers without a truth table, which are public through `dnflearn.exact`."""

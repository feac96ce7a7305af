"""Oracles, formulas, coins and parameters: what every other layer is built on."""

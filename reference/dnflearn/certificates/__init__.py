"""Tests of a fixed hypothesis on fresh points: the only code that spends delta."""

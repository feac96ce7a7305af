"""Adapters that turn what users have into batch functions."""

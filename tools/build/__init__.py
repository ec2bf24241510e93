"""Builds the standalone packages, which need no Python installation."""

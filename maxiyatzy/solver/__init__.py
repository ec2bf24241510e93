"""Computes each move's expected score: the remaining points under optimal play. Depends only on numpy."""

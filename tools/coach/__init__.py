"""Generates the solver's model: an exact value table, and a small neural network trained on it."""

"""Generators for the keepsake models that achievements add to the island."""

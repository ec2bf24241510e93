"""Seeded procedural generators for the game's models and textures."""

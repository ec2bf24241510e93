"""Persistence of games, people and settings in one SQLite file."""

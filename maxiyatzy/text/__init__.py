"""Localized names and sentences for players."""

"""Maxi Yatzy, a six-dice game with a 3D desktop front end and a web front end."""

__version__ = "1.0.0"

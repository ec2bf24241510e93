"""Headless dice physics with Bullet. One unit is a die's edge length, and Z is up."""

import panda3d.core  # noqa: F401 (must be loaded before panda3d.bullet)

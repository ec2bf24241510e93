"""Phones as remote controllers. No socket listens until the player invites phones, and none connects outward."""

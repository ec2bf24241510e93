"""Decisions that every front end shares: effects, the ending, shortcuts and the double-press rule."""

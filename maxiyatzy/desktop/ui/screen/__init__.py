"""The game screen, and the stack of pages displayed over it."""

"""Exceptions raised by the rules."""


class RulesError(ValueError):
    """Base class for input that the rules reject."""


class MalformedError(RulesError):
    """Raised for a move, roll, row or rule set that is invalid in every game state."""


class IllegalMoveError(RulesError):
    """Raised for a well-formed move that is illegal in the current state."""

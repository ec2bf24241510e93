"""Game kinds and their capabilities."""

from dataclasses import dataclass


@dataclass(frozen=True)
class GameKind:
    """The capabilities of one kind of game. Test these flags rather than the kind's identity."""

    id: str
    is_record_eligible: bool = True
    allows_hints: bool = True
    allows_joining: bool = True
    can_be_corrected: bool = False
    is_saved: bool = True


ORDINARY = GameKind("ordinary")
DAILY = GameKind("daily", allows_hints=False, allows_joining=False)
CHALLENGE = GameKind("challenge", is_record_eligible=False, allows_joining=False)
REAL_DICE = GameKind("real dice", can_be_corrected=True)
GUIDED = GameKind("guided", is_record_eligible=False, allows_hints=False, allows_joining=False, is_saved=False)

"""Pages that manage the active game's seats and the stored people."""

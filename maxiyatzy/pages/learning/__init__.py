"""Pages for help, lessons, puzzles, game review and a player's progress."""

"""Pages for the daily game, the daily puzzles and their standings."""

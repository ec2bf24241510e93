"""Pages of the active game: the score sheet, manual score entry and the ending."""

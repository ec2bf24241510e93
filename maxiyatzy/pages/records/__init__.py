"""Pages for best scores, statistics, achievements and past games."""

"""Features built on the solver: hints, warnings, reviews, mistake patterns, puzzles, lessons and bots."""

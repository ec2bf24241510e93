"""The in-game HUD: scorecard, roll counter, hints and notices."""

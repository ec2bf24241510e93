"""`maxiyatzy benchmark`: measures the game at 1280×720, and its baselines in the same run."""

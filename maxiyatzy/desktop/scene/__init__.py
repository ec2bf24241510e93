"""The 3D scene: models, animation, dice physics and audio. It contains no game logic."""

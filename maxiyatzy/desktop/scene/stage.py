"""Services shared by everything on screen, independent of the dice."""

import random
from dataclasses import dataclass

from maxiyatzy.common.animation import Animator
from maxiyatzy.desktop.render.layers import SceneLayers
from maxiyatzy.desktop.scene.sound import SoundPlayer


@dataclass(frozen=True)
class Appearance:
    """The settings that affect rendering."""

    high_contrast: bool = False
    numerals: bool = False  # dice show numerals instead of pips
    reduced_motion: bool = False  # disables non-essential animation
    season: str = "summer"  # one of `seasons.SEASONS`


class Stage:
    """Bundles the scene layers, the camera view, the animator and the sound player."""

    def __init__(self, rng: random.Random) -> None:
        self.layers = SceneLayers()
        self.view = self.layers.view
        self.animator = Animator()
        self.sound = SoundPlayer(rng)
        self.animation_speed = 1.0
        self.appearance = Appearance()

"""Creates and updates all parts of the 3D scene."""

import math
import random

from panda3d.core import LVector3f as Vec3

from maxiyatzy.desktop.render import models, shaders
from maxiyatzy.desktop.scene.ambient_effects import AmbientEffects
from maxiyatzy.desktop.scene.celebration_animation import CelebrationAnimation
from maxiyatzy.desktop.scene.dice_controller import DiceController
from maxiyatzy.desktop.scene.fox import Fox
from maxiyatzy.desktop.scene.landscape import Landscape, get_island_model_name
from maxiyatzy.desktop.scene.particles import ParticleSystem
from maxiyatzy.desktop.scene.physics import lawn
from maxiyatzy.desktop.scene.stage import Appearance, Stage

_LIGHT_TIME_CONSTANT_S = 0.5  # of the exponential approach to the target time of day
_TIME_OF_DAY_EPSILON = 0.002


class World(Stage):
    """A `Stage` with the island, ambient effects, dice and particles. The island is loaded by `set_appearance`."""

    def __init__(self, dice_count: int, rng: random.Random) -> None:
        """Create the scene with `dice_count` dice. `rng` affects only motion and sound, never the faces."""
        super().__init__(rng)
        self.particles = ParticleSystem(self.layers, self.animator, rng)
        self.landscape = Landscape(self.layers)
        self.fox = Fox(self.layers)
        self.celebration = CelebrationAnimation(self.view, self.particles, rng)
        self._ambient_effects = AmbientEffects(self.layers)
        self._season: str | None = None
        self.dice_controller = DiceController(self, self.particles, rng, dice_count)
        self._add_bubble_reflection()

    @property
    def is_busy(self) -> bool:
        return self.animator.is_busy or self.dice_controller.is_busy

    def set_appearance(self, appearance: Appearance) -> None:
        if appearance.season != self._season:
            self._set_season(appearance.season)
        if appearance.high_contrast != self.appearance.high_contrast:
            self.landscape.set_dimmed(appearance.high_contrast)
        self.appearance = appearance
        self.particles.enabled = not appearance.reduced_motion
        self._ambient_effects.set_airborne_visible(not (appearance.reduced_motion or appearance.high_contrast))
        if appearance.reduced_motion:
            self.fox.reset_pose()
            self.celebration.stop_animation()

    def set_game_progress(self, progress: float, immediately: bool = False) -> None:
        """Set the target time of day from the game's `progress`, from 0 (afternoon) to 1 (dusk)."""
        self.layers.target_time_of_day = min(max(progress, 0.0), 1.0)
        if immediately:
            self.layers.uniforms.set_time_of_day(self.layers.target_time_of_day)

    def start_celebration(self, strength: float) -> None:
        """Start the fox and island celebration animations at `strength`, which is clamped to 1.

        `strength` is about 0.3 for rolling a major pattern, and 0.6 for scoring one.
        """
        if strength > 0 and not self.appearance.reduced_motion:
            self.fox.start_celebration(min(strength, 1))
            self.celebration.start_animation(min(strength, 1), self.appearance.season)

    def update_frame(self, delta_seconds: float, ambient_time: float) -> None:
        reduced_motion = self.appearance.reduced_motion
        if reduced_motion:
            ambient_time = 0.0
        self.animator.advance_animations(delta_seconds * self.animation_speed)
        self.dice_controller.update_frame(delta_seconds, self.animation_speed, ambient_time)
        self._update_daylight(delta_seconds)
        if not reduced_motion:
            self.celebration.update_frame(delta_seconds)
            self.fox.update_frame(delta_seconds, ambient_time, self._compute_dice_centroid())
        self.layers.uniforms.set_animation_state(
            ambient_time, wind_strength=float(not reduced_motion), celebration_intensity=self.celebration.intensity
        )

    def _set_season(self, season: str) -> None:
        self._season = season
        self.landscape.set_season(season)
        self._ambient_effects.set_season(season)
        self.particles.season = season
        self.fox.node.set_pos(models.find_markers(get_island_model_name(season), "seat")[0][0])

    def _update_daylight(self, delta_seconds: float) -> None:
        uniforms = self.layers.uniforms
        if time_of_day_offset := uniforms.time_of_day - self.layers.target_time_of_day:
            is_immediate = self.appearance.reduced_motion or abs(time_of_day_offset) < _TIME_OF_DAY_EPSILON
            remaining_fraction = 0 if is_immediate else math.exp(-delta_seconds / _LIGHT_TIME_CONSTANT_S)
            uniforms.set_time_of_day(self.layers.target_time_of_day + time_of_day_offset * remaining_fraction)

    def _compute_dice_centroid(self) -> Vec3:
        """Return the centroid of the dice over the island, or of all dice if they are all in the tray."""
        positions = [Vec3(die.node.get_pos()) for die in self.dice_controller.dice]
        tracked_positions = [
            position for position in positions if lawn.compute_normalized_radius(position.x, position.y) < 2
        ] or positions
        return sum(tracked_positions, Vec3(0)) / len(tracked_positions)

    def _add_bubble_reflection(self) -> None:
        reflection_node = models.copy_part("furniture", "bubble", self.dice_controller.bubble.node)
        reflection_node.set_shader(shaders.load_program("mirror"))
        reflection_node.set_bin("background", 0)  # drawn beneath the bubble's surface
        reflection_node.hide()
        self.layers.reflection_nodes.append(reflection_node)

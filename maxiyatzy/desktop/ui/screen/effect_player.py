"""Plays the effects that `presentation` chooses, in the 3D scene and on the HUD."""

from maxiyatzy.desktop.scene import particles
from maxiyatzy.desktop.scene.world import World
from maxiyatzy.desktop.ui.hud.hud import Hud
from maxiyatzy.presentation import effects

_STAR_BURST_SCALE = 42


def play_effect(world: World, hud: Hud, effect: effects.Effect) -> None:
    """Play `effect`. A `Vibration` is ignored."""
    match effect:
        case effects.Sound(name, gain, pitch):
            world.sound.play_sound(name, gain, pitch)
        case effects.Banner(text, duration_s, is_above_dice):
            hud.captions.show_banner(text, duration_s, is_above_dice)
        case effects.StarBurst(line_id, is_glint):
            screen_point = hud.scorecard.get_points_screen_position(line_id)
            burst_spec = particles.GLINT if is_glint else particles.STARS
            world.particles.emit_burst(burst_spec, screen_point, _STAR_BURST_SCALE)
        case effects.Confetti():
            width, height = world.view.size
            for x_fraction, drift_fraction in ((0.1, 0.25), (0.9, -0.25)):
                origin, spread = (x_fraction * width, height * 0.55), (width * 0.08, height * 0.12)
                drift = (drift_fraction * width, -height * 0.42)
                world.particles.emit_burst(particles.CONFETTI, origin, (width + height) / 2.6, spread, drift)
        case effects.IslandCelebration(strength):
            world.start_celebration(strength)
        case effects.BotReaction():
            hud.bot_avatars.show_reaction(effect)
        case effects.KeepsakeCallout(model_name, text):
            screen_point = world.view.project_point(world.landscape.get_keepsake_centre(model_name))
            world.particles.emit_burst(particles.STARS, screen_point, _STAR_BURST_SCALE)
            hud.captions.show_callout(screen_point, text)

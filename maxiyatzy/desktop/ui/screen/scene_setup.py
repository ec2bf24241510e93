"""Applies the settings, the layout and the game state to the 3D scene."""

from datetime import date

from maxiyatzy.common import i18n
from maxiyatzy.desktop.scene.stage import Appearance
from maxiyatzy.desktop.scene.world import World
from maxiyatzy.desktop.ui.hud.layout import ScreenLayout
from maxiyatzy.game.view import GameView
from maxiyatzy.repository.settings import Settings


def apply_settings(world: World, settings: Settings, today: date) -> None:
    i18n.set_language(settings.language)
    world.animation_speed = settings.speed_factor
    season = settings.resolve_season(today)
    world.set_appearance(Appearance(settings.high_contrast, settings.numerals, settings.has_reduced_motion, season))
    world.sound.set_volume(settings.sound_volume)
    world.sound.set_music_volume(settings.music_volume)


def apply_layout(world: World, layout: ScreenLayout, dice_count: int) -> None:
    world.view.set_viewport((layout.window.width, layout.window.height), layout.lawn_centre, layout.die_size)
    world.landscape.apply_layout(sky_height=layout.play_area.height * (1.2 if layout.is_portrait else 1))
    world.dice_controller.set_dice_count(dice_count)
    world.dice_controller.tray.apply_layout(layout.tray_centre, layout.tray_die_size)


def apply_dice_style(world: World, view: GameView, settings: Settings) -> None:
    if not view.is_over:  # the final dice keep the colour of the player who threw them
        for die in world.dice_controller.dice:
            die.set_style(view.dice_colour, settings.numerals)

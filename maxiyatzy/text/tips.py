"""Selects tips for new players. A tip is permanently dismissed once its action has been performed."""

from enum import Enum, auto
from typing import NamedTuple

from maxiyatzy.common.i18n import _
from maxiyatzy.common.input_device import InputDevice
from maxiyatzy.game.events import DiceGrabbed, DiceThrown, Event, KeepToggled, RowScored
from maxiyatzy.game.view import GameView
from maxiyatzy.repository.preferences import Preferences
from maxiyatzy.repository.settings import Settings
from maxiyatzy.rules import game_kinds
from maxiyatzy.text import player_text, tutorial_text

_KEEP_TIP_MAX_TURNS = 3


class TipKind(Enum):
    """The action or marker that a tip explains."""

    GRAB = auto()
    KEEP = auto()
    SCORE = auto()
    FAST_FORWARD = auto()
    TYPE_FACES = auto()
    GOLD_STAR = auto()
    HOLLOW_STAR = auto()
    TUTORIAL = auto()


class TipPrompt(NamedTuple):
    """A tip with its text for one input device."""

    kind: TipKind
    text: str


def select_tip_prompt(view: GameView, settings: Settings, device: InputDevice) -> TipPrompt | None:
    if view.kind is game_kinds.GUIDED:
        return None if view.has_moving_dice else _build_tutorial_prompt(view, device)
    tip_kind = _select_tip_kind(view, settings)
    if tip_kind is None:
        return None
    if tip_kind in (TipKind.GOLD_STAR, TipKind.HOLLOW_STAR) and view.markers.starred_row:
        row_name = player_text.format_row_name(view.markers.starred_row, view.rules)
        return TipPrompt(tip_kind, player_text.format_star_tip(row_name, tip_kind is TipKind.GOLD_STAR))
    instruction_text = format_instructions(tip_kind, device)
    if tip_kind is TipKind.SCORE and view.rules.saves_rolls:
        instruction_text += " " + _("Unused rolls are saved.")
    return TipPrompt(tip_kind, instruction_text)


def format_tutorial_text(view: GameView, settings: Settings, device: InputDevice) -> str:
    """Return what the fox says: the tutorial's current step, the invitation to the tutorial, or ""."""
    if view.kind is not game_kinds.GUIDED:
        return format_tutorial_offer(view, settings, device)
    return "" if view.has_moving_dice else _build_tutorial_prompt(view, device).text


def format_tutorial_offer(view: GameView, settings: Settings, device: InputDevice) -> str:
    """Return the invitation to the tutorial, or "".

    It is offered in the first turn of an ordinary solo game, while `settings.knows_guide` is false and the tip is
    `TipKind.GRAB`. The first throw sets `settings.knows_grab`, which dismisses the offer permanently.
    """
    is_first_game = len(view.seats) == 1 and view.kind is game_kinds.ORDINARY and not view.turn
    if settings.knows_guide or not is_first_game or _select_tip_kind(view, settings) is not TipKind.GRAB:
        return ""
    return {
        InputDevice.POINTER: _("New here? Let me show you how to play."),
        InputDevice.KEYS: _("New here? Press H, and I will show you how to play."),
        InputDevice.GAMEPAD: _("New here? Press Y, and I will show you how to play."),
    }[device]


def _build_tutorial_prompt(view: GameView, device: InputDevice) -> TipPrompt:
    """Return the prompt for the tutorial step in `view`.

    The first occurrence of each action includes its input instructions for `device`.
    """
    turn_and_roll = (view.turn, view.rolls_made)
    introduced_tip = {(0, 0): TipKind.GRAB, (0, 1): TipKind.SCORE, (1, 1): TipKind.KEEP}.get(turn_and_roll)
    return TipPrompt(
        TipKind.TUTORIAL,
        tutorial_text.format_tutorial_step(*turn_and_roll)
        + (f" {format_instructions(introduced_tip, device)}" if introduced_tip else ""),
    )


def format_instructions(tip_kind: TipKind, device: InputDevice) -> str:
    return {
        (TipKind.GRAB, InputDevice.POINTER): _("Grab the bubble, shake it and let go!"),
        (TipKind.GRAB, InputDevice.KEYS): _("Press Space to throw!"),
        (TipKind.GRAB, InputDevice.GAMEPAD): _("Hold X, shake with the stick and let go!"),
        (TipKind.KEEP, InputDevice.POINTER): _("Tap the dice you want to keep, then roll the rest."),
        (TipKind.KEEP, InputDevice.KEYS): _("The number keys keep dice, from the left. Space rolls the rest."),
        (TipKind.KEEP, InputDevice.GAMEPAD): _("Choose dice to keep with the D-pad and A. X rolls the rest."),
        (TipKind.SCORE, InputDevice.POINTER): _("Tap a row to write it."),
        (TipKind.SCORE, InputDevice.KEYS): _("Choose a row with the arrows, and write it with Enter."),
        (TipKind.SCORE, InputDevice.GAMEPAD): _("Go up or down to choose a row, and write it with A."),
        (TipKind.FAST_FORWARD, InputDevice.POINTER): _("Tap to hurry the bot."),
        (TipKind.FAST_FORWARD, InputDevice.KEYS): _("Space hurries the bot."),
        (TipKind.FAST_FORWARD, InputDevice.GAMEPAD): _("A hurries the bot."),
        (TipKind.TYPE_FACES, InputDevice.POINTER): _(
            "Tap a box, then its points. For hints, tap in your dice instead."
        ),
        (TipKind.TYPE_FACES, InputDevice.KEYS): _("Type the faces of your dice, or choose a row and give its points."),
        (TipKind.TYPE_FACES, InputDevice.GAMEPAD): _(
            "Press the faces of your dice, or choose a row and give its points."
        ),
    }[tip_kind, device]


def _select_tip_kind(view: GameView, settings: Settings) -> TipKind | None:
    if view.is_over or view.has_moving_dice or view.advice or view.is_remote_turn or view.is_analysis:
        return None
    if view.is_bot_turn:
        return TipKind.FAST_FORWARD if view.dice and view.turn == 0 else None
    if view.needs_typed_faces:
        is_first_turn = not any(seat.scorecard.entries for seat in view.seats if not seat.player.bot)
        return TipKind.TYPE_FACES if is_first_turn and view.manual_score_rows else None
    if not view.dice:
        return None if settings.knows_grab else TipKind.GRAB
    if not settings.knows_keep and view.can_throw:
        return TipKind.KEEP
    if not settings.knows_write:
        return TipKind.SCORE
    if view.markers.starred_row is None:
        return None
    if view.markers.is_star_gold:
        return None if settings.knows_gold_star else TipKind.GOLD_STAR
    return None if settings.knows_hollow_star else TipKind.HOLLOW_STAR


def record_tip_progress(event: Event, view: GameView, preferences: Preferences) -> None:
    """Dismiss the tips that `event` completes. Call it for each human-caused event, with the preceding `view`."""
    if view.real_dice:
        return
    displayed_tip = (
        _select_tip_kind(view, preferences.current) if isinstance(event, DiceGrabbed | DiceThrown | RowScored) else None
    )
    is_completed_by_setting = {
        "knows_gold_star": displayed_tip is TipKind.GOLD_STAR,
        "knows_hollow_star": displayed_tip is TipKind.HOLLOW_STAR,
        "knows_grab": isinstance(event, DiceThrown),
        "knows_keep": isinstance(event, KeepToggled) or view.turn >= _KEEP_TIP_MAX_TURNS,
        "knows_write": isinstance(event, RowScored),
    }
    if setting_updates := {
        setting_name: True
        for setting_name, is_completed in is_completed_by_setting.items()
        if is_completed and not getattr(preferences.current, setting_name)
    }:
        preferences.update_settings(**setting_updates)

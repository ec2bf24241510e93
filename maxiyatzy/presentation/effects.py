"""The sounds, celebrations and vibrations that game events cause. A front end plays those that its device can."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from maxiyatzy.common.animation import interpolate_linear
from maxiyatzy.common.i18n import _
from maxiyatzy.game import events
from maxiyatzy.game.rejections import ConfirmationRequired, RejectionCode, RejectionReason
from maxiyatzy.game.view import GameView
from maxiyatzy.pages.gameplay.ending import ResultEvaluation, ResultTier
from maxiyatzy.text import bot_text
from maxiyatzy.text.player_text import format_joker_bonus_name, format_row_name
from maxiyatzy.text.scorecard_text import BONUS_LINE, JOKER_BONUS_LINE, TOTAL_LINE


@dataclass(frozen=True)
class Sound:
    """Plays a variant of the sample `name` in `models/audio`."""

    name: str
    gain: float = 1
    pitch: float = 1


@dataclass(frozen=True)
class Banner:
    """Shows `text` in large letters over the island."""

    text: str
    duration_s: float
    is_above_dice: bool = False


@dataclass(frozen=True)
class StarBurst:
    """Emits stars, or only a glint, from the points of the scorecard line `line_id`."""

    line_id: str
    is_glint: bool = False


@dataclass(frozen=True)
class Confetti:
    """Throws confetti over the whole screen."""


@dataclass(frozen=True)
class IslandCelebration:
    """Animates the fox and the island with a `strength` from 0 to 1."""

    strength: float


@dataclass(frozen=True)
class BotReaction:
    """Shows `mood` on the bots in `seats`, and a remark by the first of them."""

    seats: tuple[int, ...]
    mood: Literal["glad", "sad", "amazed"]
    remark: str


@dataclass(frozen=True)
class KeepsakeCallout:
    """Points out the keepsake `model_name`, which has just appeared on the island."""

    model_name: str
    text: str


@dataclass(frozen=True)
class Vibration:
    """Vibrates the device that controls `seat`."""

    seat: int
    duration_ms: int


Effect = Sound | Banner | StarBurst | Confetti | IslandCelebration | BotReaction | KeepsakeCallout | Vibration

REJECTION_SOUND = Sound("refuse")
_SOUND_BY_EVENT_TYPE: dict[type[events.Event], Sound] = {
    events.DiceGrabbed: Sound("grab"),
    events.FacesTyped: Sound("die", gain=0.6),
    events.RowScored: Sound("pen"),
    events.ScoreCorrected: Sound("pen"),
    events.SavedRollsCorrected: Sound("pen"),
    events.ScoreUndone: Sound("paper"),
    events.CorrectionUndone: Sound("paper"),
}
_MINOR_STRENGTH = 0.3
_MAJOR_CELEBRATION = (Confetti(), Sound("fanfare"), IslandCelebration(1))


def get_effects_for_event(event: events.Event, view: GameView) -> Iterator[Effect]:
    """Yield the effects of `event`. `view` is the view that results from it."""
    if sound := _SOUND_BY_EVENT_TYPE.get(type(event)):
        yield sound
    match event:
        case events.KeepToggled(is_kept=is_kept):
            yield Sound("lock" if is_kept else "unlock")
        case events.DiceLanded():
            yield from _get_landing_effects(view)
        case events.RowScored(_seat, row_id, points, is_manual) if points:
            row = view.rules.get_row(row_id)
            if is_manual and row.is_celebrated:  # a manual score has no landing to celebrate
                yield from _MAJOR_CELEBRATION
            if row.is_major_pattern:
                yield from _get_medium_celebration(f"{format_row_name(row_id, view.rules)} +{points}", row_id)
            else:
                yield StarBurst(row_id, is_glint=True)
        case events.JokerBonusEarned(points=points):
            yield from _get_medium_celebration(f"{format_joker_bonus_name()} +{points}", JOKER_BONUS_LINE)
        case events.BonusEarned(points=points):
            yield from _get_medium_celebration(_("Bonus +{points}!").format(points=points), BONUS_LINE)
        case events.TurnStarted(seat) if len(view.seats) > 1 and not view.is_bot_turn:
            yield Vibration(seat, 60)
    if reaction := _select_bot_reaction(event, view):
        yield reaction


def needs_rejection_message(reason: RejectionReason, view: GameView) -> bool:
    """Return whether to announce `reason`: not if the row displays it inline, or while the dice are moving."""
    is_shown_inline = isinstance(reason, ConfirmationRequired) and not (reason.advice or reason.blunder)
    return not (is_shown_inline or view.has_moving_dice or reason is RejectionCode.DICE_IN_PLAY)


def get_effects_for_result(evaluation: ResultEvaluation) -> tuple[Effect, ...]:
    if evaluation.tier is ResultTier.POOR:
        return (Sound("paper"),)
    if evaluation.is_new_best or evaluation.tier is ResultTier.EXCELLENT:
        return _MAJOR_CELEBRATION
    return (
        StarBurst(TOTAL_LINE, is_glint=evaluation.tier is not ResultTier.GOOD),
        Sound("finale"),
        IslandCelebration(interpolate_linear(_MINOR_STRENGTH, 1, evaluation.beaten_fraction)),
    )


def _get_landing_effects(view: GameView) -> Iterator[Effect]:
    if view.needs_typed_faces:  # the last typed face completes the roll
        yield _SOUND_BY_EVENT_TYPE[events.FacesTyped]
    scoring_rows = [view.rules.get_row(row_id) for row_id, points in view.row_scores.items() if points]
    row_names = [f"{format_row_name(row.id, view.rules)}!" for row in scoring_rows if row.is_celebrated]
    if view.joker_bonus or row_names:
        yield Banner(_("Another Yatzy!") if view.joker_bonus else row_names[-1], 2.4, is_above_dice=True)
        yield from _MAJOR_CELEBRATION
    elif any(row.is_major_pattern for row in scoring_rows):
        yield IslandCelebration(_MINOR_STRENGTH)


def _get_medium_celebration(banner_text: str, line_id: str) -> tuple[Effect, ...]:
    return Banner(banner_text, 1.3), StarBurst(line_id), Sound("flourish"), IslandCelebration(0.6)


def _select_bot_reaction(event: events.Event, view: GameView) -> BotReaction | None:
    """Return the bots' reaction to `event`, or None.

    A bot reacts to its own bonuses, major patterns and zeros, and all bots to a human's bonuses and major patterns.
    """
    match event:
        case events.BonusEarned(seat) | events.JokerBonusEarned(seat):
            is_good = True
        case events.RowScored(seat, row_id, points) if not points or view.rules.get_row(row_id).is_major_pattern:
            is_good = bool(points)
        case _:
            return None
    bot_seats = view.active_bot_seats
    if seat in bot_seats:
        mood: Literal["glad", "sad"] = "glad" if is_good else "sad"
        return BotReaction((seat,), mood, bot_text.format_remark(view.seats[seat].player.bot, mood))
    if bot_seats and is_good and not view.seats[seat].player.bot:
        return BotReaction(bot_seats, "amazed", bot_text.format_remark(view.seats[bot_seats[0]].player.bot, "amazed"))
    return None

"""Announcements for game events. For bot and remote turns, dice events are not announced."""

from maxiyatzy.common.i18n import _
from maxiyatzy.game import events
from maxiyatzy.game.view import GameView
from maxiyatzy.text import narration, player_text


def format_event(event: events.Event, view: GameView) -> list[str]:
    """Return the sentences that announce `event`. `view` is the view after the event."""
    match event:
        case events.RowScored():
            return [narration.format_scored_row(event, view)]
        case events.RivalScored(row_scored):
            return [narration.format_scored_row(row_scored, view)]
        case events.BonusEarned(points=points):
            return [_("Bonus +{points}!").format(points=points)]
        case events.JokerBonusEarned(points=points):
            return [f"{player_text.format_joker_bonus_name()} +{points}"]
        case events.ScoreCorrected(seat, row_id):
            return [
                narration.format_seat_name(view.seats[seat]),
                narration.format_row(row_id, view.seats[seat].scorecard, None),
            ]
        case events.SavedRollsCorrected(seat):
            return [
                narration.format_seat_name(view.seats[seat]),
                _("Saved rolls") + f": {view.seats[seat].saved_rolls}",
            ]
        case events.ScoreUndone(row=row_id):
            return [
                _("{row} is open again.").format(row=player_text.format_row_name(row_id, view.rules)),
                *format_game_status(view),
            ]
        case events.CorrectionUndone():
            return [_("The correction is taken back."), *format_game_status(view)]
        case events.GameReplaced():
            return [player_text.format_game_title(view), *format_game_status(view)]
        case events.TurnStarted() if not view.is_bot_turn:
            rolls_left_text = "" if view.is_remote_turn else narration.format_rolls_left(view)
            return [narration.format_turn(view), narration.format_missed_turn_notice(view), rolls_left_text]
    return _format_local_dice_event(event, view) if view.is_local_turn else []


def format_game_status(view: GameView) -> list[str]:
    if view.is_over:
        return [narration.format_result(view)]
    return [narration.format_turn(view), narration.format_dice(view) if view.is_local_turn else ""]


def _format_local_dice_event(event: events.Event, view: GameView) -> list[str]:
    match event:
        case events.DiceLanded():
            return [narration.format_dice(view), player_text.format_joker_rule(view) if view.is_joker else ""]
        case events.FacesTyped(faces):
            return [str(faces[-1]) if faces else _("The dice aren’t thrown yet")]
        case events.KeepToggled(die_index, is_kept):
            return [f"{view.dice[die_index]}, " + (_("kept") if is_kept else _("not kept"))]
    return []

"""Serializes a `GameView` to display-ready texts and numbers, so that the web page needs no game rules."""

from collections.abc import Collection

from maxiyatzy.common.geometry import sort_die_indices
from maxiyatzy.common.i18n import _, ngettext
from maxiyatzy.common.input_device import InputDevice
from maxiyatzy.game.commands import Undo
from maxiyatzy.game.rejections import ConfirmationRequired
from maxiyatzy.game.senders import LocalSender
from maxiyatzy.game.validator import CommandValidator
from maxiyatzy.game.view import GameView, SeatView
from maxiyatzy.pages.components.bot_avatars import AVATAR_BY_LEVEL
from maxiyatzy.pages.components.position import build_bonus_progress
from maxiyatzy.pages.components.row_examples import build_row_example, build_row_icons
from maxiyatzy.pages.components.sheet_nodes import build_score_sheet, format_headings
from maxiyatzy.pages.core.nodes import ScoreSheet
from maxiyatzy.presentation.key_map import DeviceAction
from maxiyatzy.rules.rows import Row
from maxiyatzy.rules.ruleset import RowOrder, Ruleset
from maxiyatzy.rules.seating import MAX_PLAYERS
from maxiyatzy.text import advice_text, narration, player_text, scorecard_text, tips
from maxiyatzy.text.tips import TipKind
from maxiyatzy.webapp.protocol.states import (
    ClientState,
    KeyBinding,
    PhoneSeating,
    RowHelp,
    ScorecardLine,
    SeatState,
    SharedState,
    TraySocket,
    TurnState,
)
from maxiyatzy.webapp.protocol.web_client import KEY_MAP, WebClient


def serialize_key_map() -> dict[str, KeyBinding]:
    return {
        input_name: KeyBinding(
            device_action=binding.action.name if isinstance(binding.action, DeviceAction) else None,
            index=index,
            works_on_pages=binding.works_on_pages,
            is_repeatable=binding.is_repeatable,
        )
        for binding in KEY_MAP.bindings
        for index, input_name in enumerate(binding.input_names)
    }


def serialize_shared_state(view: GameView, connected_ids: Collection[str] = ()) -> SharedState:
    """Serialize the state that all clients share. `connected_ids` are the people who have a connected phone."""
    help_by_row_id = {row.id: _serialize_row(row, view.rules) for row in view.rules.rows}
    return SharedState(
        title=player_text.format_game_title(view),
        headline=_("Final score") if view.is_over else narration.format_turn(view),
        day_label=player_text.format_daily_title(view.day) if view.day else "",
        round_text=narration.format_round(view),
        rolls_left=view.rolls_left,
        rolls_label=ngettext("roll left", "rolls left", view.rolls_left),
        last_move_text=" ".join(filter(None, (_format_last_move(view), narration.format_missed_turn_notice(view)))),
        save_warning=_("Not saving") if view.is_unsaved else "",
        current_seat=None if view.is_over else view.current_seat,
        is_rolling=view.has_moving_dice,
        dice_colour=view.dice_colour,
        has_free_seat=view.kind.allows_joining and not view.is_over and len(view.seats) < MAX_PLAYERS,
        dice=_serialize_dice(view),
        seats=[
            _serialize_seat(seat, headings, connected_ids)
            for seat, headings in zip(view.seats, format_headings(view.seats), strict=True)
        ],
        lines=[
            ScorecardLine(
                id=line_id,
                name=name,
                row=help_by_row_id.get(line_id),
                score_texts=[scorecard_text.format_cell(line_id, seat) or None for seat in view.seats],
            )
            for line_id, name in scorecard_text.format_line_names(view.seats).items()
        ],
        sheet=_build_play_sheet(view) if view.real_dice else None,
    )


def serialize_client_state(
    view: GameView, client: WebClient, validator: CommandValidator, seating: PhoneSeating | None = None
) -> ClientState:
    """Serialize the state that is specific to `client`."""
    sender = client.sender
    is_own_turn = validator.current_sender == sender and not view.is_over
    rejection_reason = client.rejection_reason
    # Omit a confirmation request that is no longer pending.
    if (
        isinstance(rejection_reason, ConfirmationRequired)
        and rejection_reason != validator.snapshot.pending_confirmation
    ):
        rejection_reason = None
    is_winner_revealed = view.is_over and len(view.seats) > 1 and not client.ending.is_running
    return ClientState(
        received_count=client.received_message_count,
        seat=client.seat,
        seating=seating,
        rejection_text=player_text.format_rejection(rejection_reason) if rejection_reason else "",
        result_text=narration.format_winner(view.seats) if is_winner_revealed else "",
        prompts={device.name: _format_prompt(view, client, device, is_own_turn) for device in InputDevice},
        can_undo=validator.get_rejection_reason(Undo(), sender) is None,
        turn=_serialize_turn(view) if is_own_turn else None,
        page=client.serialize_top_page(),
    )


def _build_play_sheet(view: GameView) -> ScoreSheet:
    """Build the sheet with an empty action for each editable cell. The page reports a press as a `PressCellMessage`."""
    editable_line_ids = {scorecard_text.SAVED_ROLLS_LINE, *(row.id for row in view.rules.rows)}
    return build_score_sheet(
        view.seats,
        None if view.is_over else view.current_seat,
        lambda _seat, line_id: () if line_id in editable_line_ids else None,
    )


def _serialize_row(row: Row, rules: Ruleset) -> RowHelp:
    ordered_rows = rules.rows[::-1] if rules.order is RowOrder.REVERSE else rules.rows
    return RowHelp(
        requirement=scorecard_text.format_row_rule(row),
        example=build_row_example(row, rules),
        icon_count=len(build_row_icons(row)),
        is_upper=row.is_upper,
        order_number=ordered_rows.index(row) + 1 if rules.order.is_strict else None,
    )


def _format_last_move(view: GameView) -> str:
    if not (last_scored_row := view.last_scored):
        return ""
    scorecard = view.seats[last_scored_row.seat].scorecard
    has_earned_bonus = scorecard.bonus and not scorecard.truncate_to_round(len(scorecard.entries) - 1).bonus
    bonus_text = " " + _("Bonus +{points}!").format(points=scorecard.bonus) if has_earned_bonus else ""
    return narration.format_scored_row(last_scored_row, view) + bonus_text


def _serialize_seat(seat: SeatView, headings: tuple[str, ...], connected_ids: Collection[str]) -> SeatState:
    player = seat.player
    is_taken = bool(player.person) and player.person in connected_ids
    return SeatState(
        name=narration.format_seat_name(seat),
        headings=headings,
        column_index=seat.column_index,
        colour=player.colour,
        avatar=AVATAR_BY_LEVEL.get(player.bot),
        free_person_id=player.person if player.person and not is_taken and not seat.has_departed else None,
        is_taken=is_taken,
        total=seat.total,
        bonus=build_bonus_progress(seat.scorecard, seat.is_final),
    )


def _serialize_dice(view: GameView) -> list[TraySocket]:
    """Serialize the tray's sockets from left to right. An empty socket's face is None."""
    if view.dice:
        return [
            TraySocket(die_index=die_index, face=view.dice[die_index], is_kept=view.kept[die_index])
            for die_index in sort_die_indices(view.dice)
        ]
    faces = [*view.kept_faces, *view.typed_faces, *[None] * view.rules.dice_count][: view.rules.dice_count]
    return [
        TraySocket(die_index=None, face=face, is_kept=socket_index < len(view.kept_faces))
        for socket_index, face in enumerate(faces)
    ]


def _serialize_turn(view: GameView) -> TurnState:
    headline, remarks = advice_text.format_hint_variants(view.advice)[0] if view.advice else ("", [])
    return TurnState(
        can_throw=view.can_throw,
        can_delete_face=view.can_delete_face,
        can_request_hint=view.can_request_hint,
        is_hint_pending=view.is_advice_pending,
        row_scores=dict(view.row_scores),
        markers=view.markers,
        hint_lines=[headline, *remarks] if view.advice else [],
    )


def _format_prompt(view: GameView, client: WebClient, device: InputDevice, is_own_turn: bool) -> str:
    if (tip := client.format_tip(view, device)) or not is_own_turn:
        return tip if is_own_turn or view.is_bot_turn else ""
    if view.is_joker and (joker_rule_text := player_text.format_joker_rule(view)):
        return joker_rule_text
    if view.needs_typed_faces:
        return ". ".join(narration.format_real_dice_prompt(view))
    if view.has_moving_dice:
        return ""
    if device is not InputDevice.POINTER:
        keep_or_score_kind = TipKind.KEEP if view.can_throw and not any(view.kept) else TipKind.SCORE
        return tips.format_instructions(keep_or_score_kind if view.dice else TipKind.GRAB, device)
    if client.sender is LocalSender.PERSON:  # the tips have taught this
        return ""
    if not view.dice:
        return _("Swipe or tap to throw.")
    return _("Tap dice to keep them, or a row to write it.") if view.can_throw else _("Tap a row to write it.")

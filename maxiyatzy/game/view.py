"""Immutable view of the state that a player may see. It excludes the seed and dice that are still moving."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date
from types import MappingProxyType

from maxiyatzy.game import challenges, tutorial
from maxiyatzy.game.commands import DeleteLastFace, Undo
from maxiyatzy.game.controller import GameController
from maxiyatzy.game.events import RowScored
from maxiyatzy.game.phase import Phase
from maxiyatzy.game.senders import LocalSender
from maxiyatzy.game.snapshot import GameSnapshot
from maxiyatzy.rules import game_kinds
from maxiyatzy.rules.game_kinds import GameKind
from maxiyatzy.rules.game_log import GameLog, Player
from maxiyatzy.rules.moves import Score
from maxiyatzy.rules.rows import Dice
from maxiyatzy.rules.ruleset import Ruleset
from maxiyatzy.rules.scorecard import Scorecard
from maxiyatzy.rules.state import GameState
from maxiyatzy.solver import row_averages
from maxiyatzy.solver.advice import Advice
from maxiyatzy.solver.choices import KeepFaces


@dataclass(frozen=True)
class SeatView:
    """One player with their scorecard, rank and status."""

    player: Player
    scorecard: Scorecard
    rank: int
    saved_rolls: int
    has_departed: bool = False
    has_dropped_out: bool = False  # departed with rows still open
    substitute_bot: str = ""  # level of the substitute bot, or empty
    missed_turn_count: int = 0  # turns left to catch up after joining or rejoining
    is_final: bool = False  # the game is over
    uncounted_entries: tuple[tuple[str, int], ...] = ()  # (row id, points) of an ended game's incomplete last round
    column_index: int = 0  # on the sheet
    latest_row: str | None = None  # with real dice, the row that was just scored, if this seat scored it

    @property
    def is_unranked(self) -> bool:
        """Whether the game is over and `missed_turn_count` is positive."""
        return self.is_final and self.missed_turn_count > 0

    @property
    def total(self) -> int:
        """The scorecard total plus the head start."""
        return self.scorecard.total + self.player.head_start


def list_seats_by_column(seat_views: Sequence[SeatView]) -> list[int]:
    """Return the indices of `seat_views` in the order of their columns."""
    return sorted(range(len(seat_views)), key=lambda seat: seat_views[seat].column_index)


def build_seat_views(game: GameController, log: GameLog) -> tuple[SeatView, ...]:
    """Return a view of each seat in `log`, with its dice colour resolved by `game`.

    In a challenge, the sender's seat is appended, in its state after the same number of turns.
    """
    state = log.state
    seating = state.seating
    seat_views = [
        SeatView(
            replace(player, colour=game.seats.get_dice_colour(player)),
            state.scorecards[seat],
            rank,
            state.get_saved_roll_count(seat),
            seat in seating.departed_seats,
            state.has_dropped_out(seat),
            seating.substitute_bots[seat],
            state.count_missed_turns(seat),
            state.is_finished,
            state.uncounted_entries[seat],
            state.seat_order.index(seat),
        )
        for seat, (player, rank) in enumerate(zip(log.setup.players, state.ranks, strict=True))
    ]
    if not (challenge := log.setup.challenge):
        return tuple(seat_views)
    (player_view,) = seat_views
    rival_state = challenge.turn_start_states[state.turn]
    lead_points = player_view.scorecard.total - rival_state.scorecard.total
    rival_view = SeatView(
        challenges.build_rival_player(challenge, player_view.player),
        rival_state.scorecard,
        1 + (lead_points > 0),
        rival_state.get_saved_roll_count(0),
        column_index=challenges.RIVAL_SEAT,
    )
    return replace(player_view, rank=1 + (lead_points < 0)), rival_view


@dataclass(frozen=True)
class Hint:
    """Hint data that only the current player may see."""

    can_request: bool = False
    starred_row: str | None = None
    advice: Advice | None = None
    is_pending: bool = False  # the advice will arrive without another request


NO_HINT = Hint()


@dataclass(frozen=True)
class Markers:
    """The hint and selection markers on rows and dice."""

    starred_row: str | None = None
    is_star_gold: bool = False  # the starred row is ready to score, not just a partial pattern
    advised_row: str | None = None
    advised_keep_mask: tuple[bool, ...] = ()  # per die
    unconfirmed_row: str | None = None  # requested once and awaiting confirmation
    selected_row: str | None = None  # used only in an analysis position


@dataclass(frozen=True)
class GameView:
    """The displayable state of the game, from which every panel is drawn."""

    rules: Ruleset
    kind: GameKind
    real_dice: bool
    needs_typed_faces: bool  # the current player rolls real dice
    is_replay: bool
    is_assisted: bool  # applies to the current player's scorecard
    seats: tuple[SeatView, ...]
    current_seat: int
    is_bot_turn: bool
    is_remote_turn: bool
    phase: Phase
    turn: int  # zero-based index of the current player's turn
    rolls_made: int  # in the current turn
    rolls_left: int
    saved_rolls: int  # included in `rolls_left`
    dice: Dice  # empty unless the dice are at rest
    typed_faces: Dice  # partial real-dice roll
    kept: tuple[bool, ...]
    kept_faces: Dice  # remain visible while the other dice roll
    row_scores: Mapping[str, int]  # points for each row that can be scored
    manual_score_rows: tuple[str, ...]  # rows whose points can be entered without dice
    is_joker: bool
    joker_bonus: int  # earned in addition to any entry of `row_scores`
    last_scored: RowScored | None  # None after the next roll
    can_throw: bool
    can_delete_face: bool
    can_undo: bool
    can_request_hint: bool
    is_unsaved: bool  # saving is currently failing
    markers: Markers
    advice: Advice | None
    is_advice_pending: bool
    is_analysis: bool = False  # a position displayed by a page, not a live game
    day: date | None = None  # of a daily game

    @property
    def current_seat_view(self) -> SeatView:
        return self.seats[self.current_seat]

    @property
    def active_bot_seats(self) -> tuple[int, ...]:
        return tuple(index for index, seat in enumerate(self.seats) if seat.player.bot and not seat.has_departed)

    @property
    def is_over(self) -> bool:
        return self.phase is Phase.OVER

    @property
    def is_local_turn(self) -> bool:
        """Whether the current player is a human at the local screen."""
        return not (self.is_bot_turn or self.is_remote_turn)

    @property
    def has_sheet(self) -> bool:
        """Whether the scores are displayed as a sheet with a column for each seat, instead of as a solo card."""
        return len(self.seats) > 1 or self.real_dice

    @property
    def has_bubble(self) -> bool:
        """Whether the dice bubble is displayed. With real dice, only bots use it."""
        return (self.is_bot_turn or not self.real_dice) and not self.is_analysis

    @property
    def progress(self) -> float:
        """The fraction of the active players' rows that are scored."""
        scored_row_counts = [len(seat.scorecard.entries) for seat in self.seats if not seat.has_departed]
        return sum(scored_row_counts) / (len(self.rules.rows) * len(scored_row_counts))

    @property
    def dice_colour(self) -> str:
        return self.current_seat_view.player.colour

    @property
    def has_moving_dice(self) -> bool:
        return self.phase.has_moving_dice


def build_game_view(game: GameController, hint: Hint = NO_HINT) -> GameView:
    snapshot = game.displayed_snapshot
    validator = game.create_validator(snapshot)
    state = snapshot.state
    legal_moves = replace(state.get_legal_moves(), dice=snapshot.visible_dice)
    return GameView(
        rules=state.rules,
        kind=snapshot.setup.kind,
        real_dice=snapshot.setup.real_dice,
        needs_typed_faces=snapshot.uses_real_dice and not state.is_finished,
        is_replay=snapshot.saved_game.is_replay,
        is_assisted=state.current_seat in snapshot.saved_game.assisted_seats,
        seats=_mark_latest_row(build_seat_views(game, snapshot.log), snapshot),
        current_seat=state.current_seat,
        is_bot_turn=snapshot.is_bot_turn,
        is_remote_turn=game.is_remote_turn,
        phase=snapshot.phase,
        turn=state.turn,
        rolls_made=state.rolls_made,
        rolls_left=state.rolls_left,
        saved_rolls=state.saved_rolls,
        dice=snapshot.visible_dice,
        typed_faces=snapshot.typed_faces,
        kept=snapshot.kept,
        kept_faces=tuple(sorted(face for face, is_kept in zip(state.dice, snapshot.kept, strict=False) if is_kept)),
        row_scores=MappingProxyType(legal_moves.row_scores),
        manual_score_rows=tuple(row.id for row in state.scorecard.playable_rows) if snapshot.awaits_real_dice else (),
        is_joker=legal_moves.is_joker,
        joker_bonus=legal_moves.joker_bonus,
        last_scored=snapshot.last_scored,
        can_throw=snapshot.can_throw,
        can_delete_face=validator.get_rejection_reason(DeleteLastFace(), validator.current_sender) is None,
        can_undo=validator.get_rejection_reason(Undo(), LocalSender.PERSON) is None,
        can_request_hint=hint.can_request,
        is_unsaved=game.repository.failure is not None,
        markers=_build_markers(snapshot, hint),
        advice=hint.advice,
        is_advice_pending=hint.is_pending,
        day=snapshot.setup.day,
    )


def _mark_latest_row(seat_views: tuple[SeatView, ...], snapshot: GameSnapshot) -> tuple[SeatView, ...]:
    """Return `seat_views` with `latest_row` set, so that a scorekeeper can check the entry that they just made."""
    score_event = snapshot.last_scored
    if not (score_event and snapshot.setup.real_dice) or snapshot.state.is_finished:
        return seat_views
    return tuple(
        replace(seat_view, latest_row=score_event.row) if seat == score_event.seat else seat_view
        for seat, seat_view in enumerate(seat_views)
    )


def build_analysis_view(state: GameState, player: Player, keep_mask: tuple[bool, ...], markers: Markers) -> GameView:
    """Return a one-seat view of `state` for `player`. `keep_mask` is in ascending order of face."""
    dice = tuple(sorted(state.dice))
    legal_moves = state.get_legal_moves()
    return GameView(
        rules=state.rules,
        kind=game_kinds.ORDINARY,
        real_dice=False,
        needs_typed_faces=False,
        is_replay=False,
        is_assisted=False,
        seats=(
            SeatView(replace(player, head_start=0), state.scorecard, 1, state.get_saved_roll_count(state.current_seat)),
        ),
        current_seat=0,
        is_bot_turn=False,
        is_remote_turn=False,
        phase=Phase.CHOOSING,
        turn=state.turn,
        rolls_made=state.rolls_made,
        rolls_left=state.rolls_left,
        saved_rolls=state.saved_rolls,
        dice=dice,
        typed_faces=(),
        kept=keep_mask,
        kept_faces=KeepFaces.from_keep_mask(dice, keep_mask).faces,
        row_scores=MappingProxyType(legal_moves.row_scores),
        manual_score_rows=(),
        is_joker=legal_moves.is_joker,
        joker_bonus=legal_moves.joker_bonus,
        last_scored=None,
        can_throw=False,
        can_delete_face=False,
        can_undo=False,
        can_request_hint=False,
        is_unsaved=False,
        markers=markers,
        advice=None,
        is_advice_pending=False,
        is_analysis=True,
    )


def _build_markers(snapshot: GameSnapshot, hint: Hint) -> Markers:
    state = snapshot.state
    best_choice = hint.advice.best_choice if hint.advice else None
    if snapshot.setup.is_guided and snapshot.visible_dice:
        best_choice = tutorial.get_expected_choice(state)
    starred_row = hint.starred_row
    is_gold = starred_row and row_averages.is_ready_to_score(
        state.rules, starred_row, state.get_legal_moves().compute_points(starred_row), state.rolls_left
    )
    unconfirmed_choice = (
        snapshot.pending_confirmation.choice
        if snapshot.pending_confirmation
        and (snapshot.pending_confirmation.scores_zero or snapshot.pending_confirmation.blunder)
        else None
    )
    return Markers(
        starred_row=starred_row,
        is_star_gold=bool(is_gold),
        advised_row=best_choice.row if isinstance(best_choice, Score) else None,
        advised_keep_mask=best_choice.to_keep_mask(state.dice, snapshot.kept)
        if isinstance(best_choice, KeepFaces)
        else (),
        unconfirmed_row=unconfirmed_choice.row if isinstance(unconfirmed_choice, Score) else None,
    )

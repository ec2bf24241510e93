"""The game log: a setup and a list of moves, from which all other game data is derived."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from datetime import date
from functools import cached_property, reduce
from typing import TypeVar

from maxiyatzy.rules import dice_rng, game_code, game_kinds
from maxiyatzy.rules.errors import MalformedError, RulesError
from maxiyatzy.rules.game_kinds import GameKind
from maxiyatzy.rules.moves import (
    AdminMove,
    Correction,
    CorrectSavedRolls,
    CorrectScore,
    EndEarly,
    Join,
    Leave,
    ManualScore,
    Move,
    Rejoin,
    Roll,
    Score,
    SetSubstitute,
    SwapSeats,
    TurnMove,
)
from maxiyatzy.rules.ruleset import Ruleset
from maxiyatzy.rules.state import GameState

T = TypeVar("T")
DICE_COLOURS = ("ivory", "coral", "ocean", "honey", "plum", "mint", "slate", "rose")
_MAX_ADMIN_MOVES = 200  # keeps a stored log within the length that can be loaded


@dataclass(frozen=True)
class Player:
    """The human or bot in one seat."""

    name: str
    colour: str = ""  # dice colour; empty means the colour in Settings
    bot: str = ""  # one of BOT_LEVELS; empty for a human
    person: str = ""  # person id in the save file; empty for a bot or a guest
    head_start: int = 0  # points added to the total for ranking


@dataclass(frozen=True)
class GameSetup:
    """The rule set, players and seed of a game."""

    rules: Ruleset
    players: tuple[Player, ...]  # players who join mid-game come last
    seed: int
    day: date | None = None  # set only for a daily game
    is_replay: bool = False  # the dice may be known in advance, so the game is ineligible for records
    real_dice: bool = False  # humans roll physical dice; the seed is used only for bots
    challenge: "Challenge | None" = None  # the friend's game that this game is played against
    is_guided: bool = False  # the three-turn tutorial

    @property
    def kind(self) -> GameKind:
        """The `GameKind` that `is_guided`, `day`, `challenge` and `real_dice` select, in that order.

        A challenge on a daily seed counts as the daily game, so that it can't preview that game's dice.
        """
        if self.is_guided:
            return game_kinds.GUIDED
        if self.day:
            return game_kinds.DAILY
        if self.challenge:
            return game_kinds.CHALLENGE
        return game_kinds.REAL_DICE if self.real_dice else game_kinds.ORDINARY

    def uses_real_dice(self, state: GameState) -> bool:
        """Return whether the current player of `state` rolls physical dice. Bots always use generated dice."""
        seat = state.current_seat
        return self.real_dice and not (self.players[seat].bot or state.seating.substitute_bots[seat])

    @property
    def code(self) -> str | None:
        """The shareable code for this rule set and seed, or None if the game can't be shared as a code."""
        is_shareable = len(self.players) == 1 and not self.real_dice
        return game_code.encode_game_code(self.rules, self.seed) if is_shareable else None


@dataclass(frozen=True)
class GameLog:
    """A game's setup and moves, with the resulting state."""

    setup: GameSetup
    moves: tuple[Move, ...]
    state: GameState = field(compare=False)  # the state after all moves

    @classmethod
    def from_moves(cls, setup: GameSetup, moves: tuple[Move, ...] = ()) -> "GameLog":
        """Build a log by applying `moves` to the initial state. Raises `RulesError` for an invalid move."""
        return cls(setup, moves, reduce(GameState.apply_move, moves, _build_initial_state(setup, moves)))

    def with_move(self, move: Move) -> "GameLog":
        return replace(self, moves=(*self.moves, move), state=self.state.apply_move(move))

    def iter_moves_with_states(self) -> Iterator[tuple[GameState, Move]]:
        """Yield `(state, move)` for each move, where `state` precedes the move."""
        state = _build_initial_state(self.setup, self.moves)
        for move in self.moves:
            yield state, move
            state = state.apply_move(move)

    @cached_property
    def move_seats(self) -> tuple[int | None, ...]:
        """The seat that made each move, or None for an admin move."""
        return tuple(
            state.get_mover_seat(move) if isinstance(move, TurnMove) else None
            for state, move in self.iter_moves_with_states()
        )

    @property
    def last_turn_move_index(self) -> int | None:
        """The index of the latest roll or score, or None. Admin moves may follow it."""
        descending_move_indices = reversed(range(len(self.moves)))
        return next((index for index in descending_move_indices if isinstance(self.moves[index], TurnMove)), None)

    @property
    def has_rolls(self) -> bool:
        """False if all turns were entered by their points, which leaves nothing to review."""
        return any(isinstance(move, Roll) for move in self.moves)

    @property
    def pending_correction_index(self) -> int | None:
        """The index of the latest correction, or None if there is none or a roll or score follows it."""
        trailing_indices = reversed(range((self.last_turn_move_index or 0) + 1, len(self.moves)))
        return next((index for index in trailing_indices if isinstance(self.moves[index], Correction)), None)

    @property
    def can_add_admin_move(self) -> bool:
        """Whether the log is below its limit of admin moves."""
        return self.move_seats.count(None) < _MAX_ADMIN_MOVES

    def find_manual_score(self, seat: int, row_id: str) -> ManualScore | None:
        """Return the move that last filled `row_id` of `seat`, through any corrections, unless it has faces."""
        for move, mover_seat in zip(reversed(self.moves), reversed(self.move_seats), strict=True):
            if isinstance(move, CorrectScore) and (move.seat, move.row) == (seat, row_id):
                row_id = move.old_row
            elif isinstance(move, Score | ManualScore) and (mover_seat, move.row) == (seat, row_id):
                return move if isinstance(move, ManualScore) else None
        return None

    def is_substitute_move(self, move_index: int) -> bool:
        """Return whether a substitute bot made the move at `move_index`."""
        seat = self.move_seats[move_index]
        earlier_substitutions = (
            move for move in reversed(self.moves[:move_index]) if isinstance(move, SetSubstitute) and move.seat == seat
        )
        return bool(next((move.bot for move in earlier_substitutions), ""))

    def get_bot_level(self, seat: int) -> str:
        """Return the level of the bot or substitute bot that controls `seat`, or an empty string for a human."""
        return self.setup.players[seat].bot or self.state.seating.substitute_bots[seat]

    def with_joined_player(self, player: Player) -> "GameLog":
        return self.with_players((*self.setup.players, player)).with_move(Join())

    def with_players(self, players: tuple[Player, ...]) -> "GameLog":
        state = self.state.with_head_starts([player.head_start for player in players])
        return replace(self, setup=replace(self.setup, players=players), state=state)

    def undo_from_move(self, move_index: int) -> "GameLog":
        """Return the log without the move at `move_index` and all later turn moves.

        Later admin moves are kept if they are still legal, except a `Leave` or `Rejoin` of the seat whose turn is
        restored, which would interrupt that turn, and a correction of the rolls that the undone score saved.
        """
        log = GameLog(self.setup, (), _build_initial_state(self.setup, self.moves))
        for move in self.moves[:move_index]:
            log = log.with_move(move)
        undone_move = self.moves[move_index]
        mover_seat = log.state.get_mover_seat(undone_move)
        is_score_undone = isinstance(undone_move, Score | ManualScore)
        interrupting_moves = (Leave(mover_seat), Rejoin(mover_seat)) if isinstance(undone_move, TurnMove) else ()
        for move in self.moves[move_index + 1 :]:
            is_outdated = move in interrupting_moves or (
                is_score_undone and isinstance(move, CorrectSavedRolls) and move.seat == mover_seat
            )
            if isinstance(move, AdminMove) and not is_outdated and log.state.find_move_violation(move) is None:
                log = log.with_move(move)
        return log

    def remove_seat(self, seat: int) -> "GameLog | None":
        """Return a copy of the log without `seat`, with the later seats renumbered.

        Returns None if `seat` has made a move, is the only seat, or if removing it would alter the other players'
        turns.
        """
        remaining_players = _remove_item(self.setup.players, seat)
        join_indices = [index for index, move in enumerate(self.moves) if isinstance(move, Join)]
        initial_seat_count = len(self.setup.players) - len(join_indices)
        if seat in self.move_seats or not remaining_players:
            return None
        moves = self.moves
        # If the only initial seat is removed, the first joiner starts.
        if seat >= initial_seat_count or initial_seat_count == 1:
            moves = _remove_item(moves, join_indices[max(seat - initial_seat_count, 0)])
        try:
            setup = replace(self.setup, players=remaining_players)
            log = GameLog.from_moves(setup, tuple(_renumber_seats(moves, seat)))
        except RulesError:
            return None
        remaining_scorecards = _remove_item(self.state.scorecards, seat)
        return log if (log.state.scorecards, log.state.dice) == (remaining_scorecards, self.state.dice) else None

    def generate_next_roll(self, keep_mask: tuple[bool, ...]) -> Roll:
        """Return the roll that the seed determines for the dice that are False in `keep_mask`."""
        roll_key = (self.setup.seed, self.state.current_seat, self.state.turn, self.state.rolls_made)
        faces = tuple(dice_rng.derive_face(*roll_key, die_index) for die_index in range(keep_mask.count(False)))
        return Roll(keep_mask, faces)


@dataclass(frozen=True)
class Challenge:
    """A shared solo game with generated dice. It is finished, or has no moves if only the dice are shared."""

    log: GameLog
    was_assisted: bool = False  # by the coach or a substitute bot

    @property
    def anonymized(self) -> "Challenge":
        """A copy with an empty sender name, used for storage and comparison."""
        return Challenge(self.log.with_players((Player(""),)), self.was_assisted)

    @cached_property
    def turn_start_states(self) -> tuple[GameState, ...]:
        """The state before each turn, followed by the final state."""
        start_states = (
            state for state, move in self.log.iter_moves_with_states() if isinstance(move, Roll) and not state.dice
        )
        return (*start_states, self.log.state)


def _remove_item(items: tuple[T, ...], index: int) -> tuple[T, ...]:
    return items[:index] + items[index + 1 :]


def _renumber_seats(moves: tuple[Move, ...], removed_seat: int) -> Iterator[Move]:
    """Yield the `moves` that don't refer to `removed_seat`, with the later seats decremented."""
    for move in moves:
        if isinstance(move, Roll | Score | EndEarly | Join) or move.seat is None:
            yield move
        elif isinstance(move, SwapSeats):
            if removed_seat not in (move.seat, move.other_seat):
                yield SwapSeats(*(seat - (seat > removed_seat) for seat in (move.seat, move.other_seat)))
        elif move.seat != removed_seat:
            yield replace(move, seat=move.seat - (move.seat > removed_seat))


def _build_initial_state(setup: GameSetup, moves: tuple[Move, ...]) -> GameState:
    initial_player_count = len(setup.players) - list(map(type, moves)).count(Join)
    if initial_player_count < 1:
        raise MalformedError("more players join than the game has")
    head_starts = [player.head_start for player in setup.players]
    return GameState.create_initial(setup.rules, initial_player_count).with_head_starts(head_starts)

"""Immutable snapshot of the active game. A command can reference the snapshot that its sender saw."""

from dataclasses import dataclass, replace
from functools import cached_property

from maxiyatzy.entities.saved_game import HintedRoll, SavedGame
from maxiyatzy.game import challenges, events
from maxiyatzy.game.phase import Phase
from maxiyatzy.game.rejections import ConfirmationRequired
from maxiyatzy.game.senders import Sender
from maxiyatzy.rules.game_log import GameLog, GameSetup, Player
from maxiyatzy.rules.moves import EraseScore, ManualScore, Score
from maxiyatzy.rules.rows import Dice
from maxiyatzy.rules.state import GameState


@dataclass(frozen=True, eq=False)
class GameSnapshot:
    """The persisted game plus the transient state that isn't saved."""

    saved_game: SavedGame
    phase: Phase
    typed_faces: Dice = ()  # partial real-dice roll; saved once it is complete
    pending_confirmation: ConfirmationRequired | None = None  # a move that is applied if the command is repeated
    hint_requester: Sender | None = None  # who requested a hint for the current dice
    rematch_votes: frozenset[str] = frozenset()  # ids of the remote players who requested a rematch
    was_reviewed: bool = False

    @classmethod
    def from_saved_game(cls, saved_game: SavedGame) -> "GameSnapshot":
        return cls(saved_game, Phase.OVER if saved_game.finished_at else Phase.CHOOSING)

    @property
    def log(self) -> GameLog:
        return self.saved_game.log

    @property
    def setup(self) -> GameSetup:
        return self.log.setup

    @property
    def state(self) -> GameState:
        return self.log.state

    @property
    def current_player(self) -> Player:
        return self.setup.players[self.state.current_seat]

    @property
    def is_bot_turn(self) -> bool:
        return bool(self.log.get_bot_level(self.state.current_seat)) and not self.state.is_finished

    @property
    def allows_hints(self) -> bool:
        return self.setup.kind.allows_hints and not self.is_bot_turn

    @property
    def is_bot_active(self) -> bool:
        """Whether it is a bot's turn, or a bot made the last move and nobody has rolled since."""
        move_index = self.log.last_turn_move_index
        mover_seat = None if move_index is None or self.state.dice else self.log.move_seats[move_index]
        return self.is_bot_turn or (mover_seat is not None and bool(self.log.get_bot_level(mover_seat)))

    @property
    def uses_real_dice(self) -> bool:
        return self.setup.uses_real_dice(self.state)

    @property
    def awaits_real_dice(self) -> bool:
        """Whether a real-dice turn has no faces entered, so that it can still be scored manually."""
        return self.uses_real_dice and not (self.state.dice or self.typed_faces)

    @property
    def kept(self) -> tuple[bool, ...]:
        return self.saved_game.kept if self.state.dice else (False,) * self.state.rules.dice_count

    @property
    def visible_dice(self) -> Dice:
        """The faces of the dice at rest, or an empty tuple once the next roll has started."""
        return self.state.dice if self.phase is Phase.CHOOSING and not self.typed_faces else ()

    @property
    def can_throw(self) -> bool:
        """Whether another roll is allowed now, with generated or real dice."""
        return self.phase is not Phase.ROLLING and self.state.get_legal_moves().find_roll_violation(self.kept) is None

    @property
    def last_scored(self) -> events.RowScored | None:
        """The last scored row, or None after the next roll. In a challenge it is the rival's row."""
        move_index = self.log.last_turn_move_index
        if (
            move_index is None
            or not isinstance(self.log.moves[move_index], Score | ManualScore)
            or self.state.has_ended_early
            or any(isinstance(move, EraseScore) for move in self.log.moves[move_index:])
        ):
            return None
        if challenge := self.setup.challenge:
            return events.RowScored(challenges.RIVAL_SEAT, *challenge.log.state.scorecard.entries[self.state.turn - 1])
        seat = self.log.move_seats[move_index]
        assert seat is not None, f"the turn move at index={move_index} has no seat"
        return events.RowScored(seat, *self.state.scorecards[seat].entries[-1])

    @cached_property
    def undoable_move_index(self) -> int | None:
        """The index of the last row scored by a human, or None if a human has since rolled or ended the game."""
        log = self.log
        if log.state.has_ended_early:
            return None
        for move_index, seat in reversed(list(enumerate(log.move_seats))):
            if seat is not None and not log.setup.players[seat].bot:
                is_human_controlled = seat not in log.state.seating.departed_seats and not log.get_bot_level(seat)
                is_human_move = is_human_controlled and not log.is_substitute_move(move_index)
                return move_index if isinstance(log.moves[move_index], Score | ManualScore) and is_human_move else None
        return None

    @property
    def undoable_correction_index(self) -> int | None:
        """The index of the correction that an undo removes before any score, or None."""
        return None if self.state.has_ended_early else self.log.pending_correction_index

    @property
    def undoable_seat(self) -> int | None:
        """The seat that made the undoable move, or None."""
        return None if self.undoable_move_index is None else self.log.move_seats[self.undoable_move_index]

    def find_seat(self, person_id: str) -> int | None:
        matching_seats = (
            seat for seat, player in enumerate(self.setup.players) if person_id and player.person == person_id
        )
        return next(matching_seats, None)

    def with_log(self, log: GameLog, keep_mask: tuple[bool, ...] | None = None) -> "GameSnapshot":
        saved_game = replace(self.saved_game, log=log, kept=self.saved_game.kept if keep_mask is None else keep_mask)
        is_same_roll = (log.state.dice, log.state.rolls_made) == (self.state.dice, self.state.rolls_made)
        return replace(
            self,
            saved_game=saved_game,
            hint_requester=self.hint_requester if is_same_roll else None,
            rematch_votes=self.rematch_votes if log.state.is_finished else frozenset(),
        )

    def with_hint(self) -> "GameSnapshot":
        """Return a snapshot in which the current roll is marked as hinted and its seat as assisted."""
        saved_game = self.saved_game
        hinted_roll = HintedRoll.from_state(self.state)
        if hinted_roll in saved_game.hinted_rolls:
            return self
        return replace(
            self,
            saved_game=replace(
                saved_game,
                assisted_seats=saved_game.assisted_seats | {hinted_roll.seat},
                hinted_rolls=saved_game.hinted_rolls | {hinted_roll},
            ),
        )

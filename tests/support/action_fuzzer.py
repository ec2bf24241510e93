"""Stateful fuzzer that performs random user actions, including mistaken ones, and asserts invariants after each."""

import itertools
from dataclasses import replace
from datetime import datetime, timedelta
from functools import cache

from maxiyatzy.entities.notices import NoticeCode
from maxiyatzy.game import challenges, commands, daily
from maxiyatzy.game.phase import Phase
from maxiyatzy.game.senders import LocalSender
from maxiyatzy.game.snapshot import GameSnapshot
from maxiyatzy.repository.settings import Settings
from maxiyatzy.rules import dice_rng, moves
from maxiyatzy.rules.game_log import DICE_COLOURS, Challenge, Player
from tests.support.app_harness import build_setup, run_sql
from tests.support.game_instance import GameInstance
from tests.support.league_lines import get_league_line
from tests.support.random_games import generate_random_game
from tests.support.save_invariants import SaveInvariantChecker

PLAYER_NAMES = ["Åsa", "Bo", "Cy", "Di"]
_MINIMAL_RULES_TEXT = (
    "yatzy,without=one_pair+two_pairs+three_of_a_kind+four_of_a_kind+small_straight+large_straight+full_house"
)
_REPEATED_SEED_NOTICES = {NoticeCode.GAME_FORKED, NoticeCode.SEED_ALREADY_PLAYED, NoticeCode.FIRST_ATTEMPT_INVALIDATED}
# Relative frequency of each action, keyed by the name of its `ActionFuzzer` method.
ACTION_WEIGHTS = {
    "send_turn_command": 40,
    "play_valid_moves": 14,
    "undo_score": 9,
    "correct_score": 5,
    "edit_seating": 12,
    "toggle_phone": 4,
    "request_hint": 1,
    "request_rematch": 3,
    "start_game": 3,
    "resume_game": 2,
    "edit_person": 4,
    "delete_data": 0.7,
    "shift_clock": 1,
    "restart_instance": 1,
    "switch_instance": 3,
}


@cache
def _build_challenge(seed):
    return Challenge(generate_random_game(build_setup().rules, seed))


def _get_player_key(snapshot, seat):
    return snapshot.setup.players[seat].person or snapshot.setup.players[seat].colour


def _get_turn_state(snapshot):
    state = snapshot.state
    return state.dice, state.rolls_left, state.rolls_made, state.turn


def _get_turn_moves(snapshot):
    return tuple(move for move in snapshot.log.moves if isinstance(move, moves.TurnMove))


class ActionFuzzer:
    """Drives two application instances that share one save directory with weighted random actions."""

    def __init__(self, directory, rng):
        self._directory = directory
        self._rng = rng
        self._sequence_numbers = itertools.count()
        self._clock_offset_days = 0
        self.save_checker = SaveInvariantChecker(directory)
        self.accepted_command_types = set()  # class names of the accepted commands
        self._expected_changes = set()
        self._states_before_scoring = {}  # turn state before each score, by (game id, preceding turn moves)
        self._assigned_names = {}  # names assigned by renaming, by person id
        self.instances = []
        for _ in range(2):
            self.instances.insert(0, GameInstance(directory, self._get_current_time))
            self._flush_and_check_storage()

    @property
    def active_instance(self):
        return self.instances[0]

    @property
    def game(self):
        return self.active_instance.game

    def run_random_action(self):
        (action_name,) = self._rng.choices(list(ACTION_WEIGHTS), list(ACTION_WEIGHTS.values()))
        getattr(self, action_name)()
        self._check_displayed_moves()
        if self._rng.random() < 0.6:
            self._flush_and_check_storage()

    def close(self):
        for instance in self.instances:
            instance.close_instance()

    def send_turn_command(self):
        """Send a turn command chosen for a recently displayed, possibly stale, snapshot."""
        rng = self._rng
        base_snapshot = self._choose_recent_snapshot()
        state = base_snapshot.state
        row_id = rng.choice(state.scorecard.open_rows or state.rules.rows).id
        if base_snapshot.is_bot_turn:
            self._play_bot_move()
        elif state.dice and (rng.random() < 0.6 or not base_snapshot.can_throw):
            self._simulate_press(
                commands.ScoreRow(row_id, rng.choice([None, 1]) if base_snapshot.uses_real_dice else None),
                base_snapshot,
            )
        elif state.dice and rng.random() < 0.4:
            self._simulate_press(commands.ToggleKeep(rng.randrange(len(state.dice))), base_snapshot)
        elif not base_snapshot.uses_real_dice:
            self._simulate_press(commands.ThrowDice(), base_snapshot)
        elif rng.random() < 0.6:
            self._simulate_press(
                moves.ManualScore(row_id, rng.choice(state.scorecard.get_possible_points(row_id)), rng.randint(1, 3)),
                base_snapshot,
            )
        else:
            for _ in range(rng.choice([2, state.rules.dice_count])):
                self._simulate_press(
                    rng.choice([commands.TypeFace(rng.randint(1, 6))] * 9 + [commands.DeleteLastFace()]), base_snapshot
                )

    def play_valid_moves(self):
        """Play several valid moves on the displayed snapshot, so that games reach their end."""
        for _ in range(self._rng.randint(2, 12)):
            self._flush_and_check_storage()
            base_snapshot = self.game.displayed_snapshot
            if base_snapshot.is_bot_turn:
                self._play_bot_move()
            elif base_snapshot.typed_faces:
                self._dispatch_and_check_command(commands.TypeFace(6), base_snapshot)
            elif base_snapshot.state.dice:
                row_scores = base_snapshot.state.get_legal_moves().row_scores
                self._dispatch_and_check_command(
                    commands.ScoreRow(
                        max(row_scores, key=row_scores.get),
                        base_snapshot.state.rolls_made if base_snapshot.uses_real_dice else None,
                    ),
                    base_snapshot,
                )
            elif base_snapshot.uses_real_dice and not base_snapshot.state.is_finished:
                row_id = base_snapshot.state.scorecard.open_rows[0].id
                self._dispatch_and_check_command(
                    moves.ManualScore(
                        row_id, self._rng.choice(base_snapshot.state.scorecard.get_possible_points(row_id))
                    ),
                    base_snapshot,
                )
            else:
                self._dispatch_and_check_command(commands.ThrowDice(), base_snapshot)

    def undo_score(self):
        self._simulate_press(commands.Undo(), self._choose_recent_snapshot())

    def correct_score(self):
        """Correct or erase a random score in the active game or in a finished one."""
        rng = self._rng
        past_games = [
            game for game in self.save_checker.games.values() if game.finished_at and game.log.setup.real_dice
        ]
        base_snapshot = (
            GameSnapshot.from_saved_game(rng.choice(past_games))
            if past_games and rng.random() < 0.3
            else self._choose_recent_snapshot()
        )
        seat = rng.randrange(len(base_snapshot.state.scorecards))
        if points_by_row := base_snapshot.state.scorecards[seat].points_by_row:
            row_id = rng.choice(list(points_by_row))
            if rng.random() < 0.4:
                self._simulate_press(moves.EraseScore(seat, row_id), base_snapshot)
                return
            self._simulate_press(
                moves.CorrectScore(
                    seat, row_id, row_id, rng.choice(base_snapshot.state.scorecard.get_possible_points(row_id))
                ),
                base_snapshot,
            )

    def edit_seating(self):
        rng = self._rng
        base_snapshot = self._choose_recent_snapshot()
        seat = rng.randrange(len(base_snapshot.state.scorecards))
        new_player = Player(rng.choice(PLAYER_NAMES))
        command_sequences = [
            [moves.Leave(seat)],
            [moves.Leave(seat), moves.Rejoin(seat)],
            *([moves.Rejoin(departed_seat)] for departed_seat in base_snapshot.state.seating.departed_seats),
            [moves.SetSubstitute(seat, "" if base_snapshot.state.seating.substitute_bots[seat] else "easy")],
            [commands.AddPlayer(new_player)],
            [rng.choice([commands.ReplacePlayer(seat, new_player), commands.RemoveSeat(seat)])],
        ]
        for command in rng.choice(command_sequences):
            self._simulate_press(command, base_snapshot)

    def toggle_phone(self):
        if self.game.seats.remote_player_ids and self._rng.random() < 0.5:
            self.active_instance.disconnect_phone(self._rng.choice(sorted(self.game.seats.remote_player_ids)))
        else:
            previous_players = self.game.setup.players
            self.active_instance.connect_phone(self._rng.choice([*PLAYER_NAMES, "åsa ", "", "easy"]))
            new_names = {player.name for player in self.game.setup.players[len(previous_players) :]}
            assert not new_names & {"", *(player.name for player in previous_players)}, (
                "a joining player has an empty or duplicate name"
            )

    def request_hint(self):
        self._simulate_press(commands.RequestHint(), self._choose_recent_snapshot())

    def request_rematch(self):
        self._simulate_press(commands.PlayAgain(), self._choose_recent_snapshot())

    def start_game(self):
        rng = self._rng
        today = self.game.repository.get_today()
        solo_player = self.game.people.identify_player(Player(rng.choice(PLAYER_NAMES[:2])))
        game_type = rng.choice(["table", "table", "table", "daily", "challenge"])
        if game_type == "daily":
            self.game.lifecycle.start_game(daily.build_daily_setup(today, solo_player))
        elif game_type == "challenge":  # the sender may be in a time zone where it is already tomorrow
            challenge = _build_challenge(
                rng.choice([7, *(dice_rng.derive_daily_seed(today + timedelta(day_offset)) for day_offset in (0, 1))])
            )
            self.game.lifecycle.start_game(
                challenges.build_challenge_setup(challenge, solo_player, today, Settings(), self.game.people)
            )
        else:
            player_names = rng.sample([*PLAYER_NAMES, "easy"], rng.randint(2, 3))
            setup = build_setup(
                *player_names, rules=_MINIMAL_RULES_TEXT, seed=dice_rng.generate_seed(), real_dice=rng.random() < 0.5
            )
            self.game.lifecycle.start_game(
                replace(setup, players=tuple(replace(player, person="") for player in setup.players))
            )

    def resume_game(self):
        self.game.repository.refresh_suspended_games()
        self._flush_and_check_storage()
        if self.game.repository.suspended_games:
            self.game.lifecycle.resume_game(self._rng.choice(self.game.repository.suspended_games))

    def edit_person(self):
        rng = self._rng
        people = self.game.people
        if len(people.active_people) < 2:
            return
        person, merge_target = rng.sample(people.active_people, 2)
        new_name = f"Name {next(self._sequence_numbers)}"
        operation = rng.choice(["colour", "colour", "rename", "merge"])
        if operation == "colour":
            people.update_person(person, colour=rng.choice(DICE_COLOURS))
        elif operation == "rename":
            people.update_person(person, name=new_name)
            self._assigned_names[person.id] = new_name
        else:
            self._expected_changes.add("merge")
            people.merge_person(person, merge_target)

    def delete_data(self):
        operation = self._rng.choice(["delete", "delete", "remove", "erase"])
        self._expected_changes.add(operation)
        repository = self.game.repository
        past_game_ids = [
            game.id
            for game in self.save_checker.games.values()
            if game.finished_at and game.id != self.game.saved_game.id
        ]
        if operation == "erase":
            self.game.save_data.erase_all_data()
            self._assigned_names.clear()
        elif operation == "remove" and repository.people.active_people:
            repository.people.delete_person(self._rng.choice(repository.people.active_people))
        elif repository.suspended_games:
            repository.delete_unfinished_game(self._rng.choice(repository.suspended_games))
        elif past_game_ids:
            repository.delete_past_game(self._rng.choice(past_game_ids))
        self._flush_and_check_storage()
        # The other instance may save its game again if it has no moves: that restores no erased move.
        if not (other_instance_game := self.instances[1].game.saved_game).log.moves:
            self.save_checker.erased_game_ids.discard(other_instance_game.id)

    def shift_clock(self):
        self._clock_offset_days = self._rng.choice([0, 0, 1, 1, 20, -1])

    def restart_instance(self):
        self._flush_and_check_storage()
        # Save the game, as a move would, to make it the most recently played one.
        self.game.repository.save_game(self.game.saved_game)
        self._flush_and_check_storage()
        previous_game = self.game.saved_game
        self.active_instance.close_instance()
        self.instances[0] = GameInstance(self._directory, self._get_current_time)
        assert previous_game.finished_at or self.game.log.moves == previous_game.log.moves, (
            "the restart resumed a different game"
        )
        self._flush_and_check_storage()

    def switch_instance(self):
        self._flush_and_check_storage()
        self.instances.reverse()

    def _get_current_time(self):
        return datetime(2026, 12, 25, 12) + timedelta(
            days=self._clock_offset_days, microseconds=next(self._sequence_numbers)
        )

    def _choose_recent_snapshot(self):
        return (
            self.active_instance.recent_snapshots[-1]
            if self._rng.random() < 0.75
            else self._rng.choice(self.active_instance.recent_snapshots)
        )

    def _play_bot_move(self):
        snapshot = self.game.current_snapshot
        if snapshot.is_bot_turn and snapshot.phase is Phase.CHOOSING:
            if snapshot.setup.players[snapshot.state.current_seat].person:
                self._expected_changes.add("warning")  # the warning was confirmed when the substitute was set
            row_scores = snapshot.state.get_legal_moves().row_scores
            self.game.dispatch_command(
                commands.ScoreRow(max(row_scores, key=row_scores.get)) if row_scores else commands.ThrowDice(),
                LocalSender.BOT,
            )

    def _simulate_press(self, command, base_snapshot):
        """Send `command` once or twice, then randomly confirm or decline any `EligibilityWarning`."""
        is_double_press = self._rng.random() < 0.25 and not isinstance(
            command, commands.TypeFace | commands.DeleteLastFace
        )
        dispatch_statuses = [
            self._dispatch_and_check_command(command, base_snapshot) for _ in range(1 + is_double_press)
        ]
        if "warning" in dispatch_statuses and self._rng.random() < 0.5:
            self._expected_changes.add("warning")
            self._dispatch_and_check_command(command, base_snapshot, confirmed=True)
        if isinstance(command, commands.ScoreRow | moves.ManualScore | commands.Undo | commands.ThrowDice):
            assert dispatch_statuses.count("accepted") < 2, "a double press was accepted twice"

    def _dispatch_and_check_command(self, command, base_snapshot, confirmed=False):
        seat = base_snapshot.undoable_seat if isinstance(command, commands.Undo) else base_snapshot.state.current_seat
        person_id = (
            "" if seat is None or isinstance(command, moves.CorrectScore) else base_snapshot.setup.players[seat].person
        )
        snapshot_before = self.game.current_snapshot
        dispatch_status = self.active_instance.dispatch_command(
            command, base_snapshot, person_id if person_id in self.game.seats.remote_player_ids else "", confirmed
        )
        snapshot_after = self.game.current_snapshot
        if dispatch_status != "accepted":
            assert snapshot_after.log == snapshot_before.log, "a rejected command changed the game log"
            return dispatch_status
        self.accepted_command_types.add(type(command).__name__)
        # The game has no moves again, so suspending it deletes it.
        if snapshot_before.log.moves and not snapshot_after.log.moves:
            self._expected_changes.add("delete")
        if isinstance(command, commands.ScoreRow | moves.ManualScore):
            self._check_scored_row(command, base_snapshot, snapshot_before, snapshot_after)
        elif isinstance(command, moves.CorrectScore):
            is_same_cell = base_snapshot.saved_game.is_same_game(snapshot_after.saved_game) and _get_player_key(
                base_snapshot, command.seat
            ) == _get_player_key(snapshot_after, command.seat)
            assert is_same_cell or snapshot_after.log == snapshot_before.log, (
                "a correction was applied to the wrong scorecard"
            )
        elif isinstance(command, commands.Undo) and snapshot_before.undoable_correction_index is not None:
            assert _get_turn_moves(snapshot_after) == _get_turn_moves(snapshot_before), "undo skipped a correction"
        elif isinstance(command, commands.Undo):
            expected_turn_state = self._states_before_scoring.get(
                (snapshot_after.saved_game.id, _get_turn_moves(snapshot_after))
            )
            assert expected_turn_state in (None, _get_turn_state(snapshot_after)), "undo did not restore the turn state"
            assert _get_player_key(snapshot_after, snapshot_after.state.current_seat) == _get_player_key(
                base_snapshot, base_snapshot.undoable_seat
            ), "undo gave the turn to the wrong player"
        return dispatch_status

    def _check_scored_row(self, command, base_snapshot, snapshot_before, snapshot_after):
        seat = snapshot_before.state.current_seat
        displayed_turn = (
            base_snapshot.saved_game.is_same_game(snapshot_before.saved_game),
            _get_player_key(base_snapshot, base_snapshot.state.current_seat),
            base_snapshot.state.turn,
        )
        assert displayed_turn == (True, _get_player_key(snapshot_before, seat), snapshot_before.state.turn), (
            "a row was scored on the wrong scorecard"
        )
        expected_points = (
            command.points
            if isinstance(command, moves.ManualScore)
            else base_snapshot.state.get_legal_moves().compute_points(command.row)
        )
        assert snapshot_after.state.scorecards[seat].entries[-1] == (command.row, expected_points), (
            "the scored points differ from those displayed"
        )
        self._states_before_scoring[snapshot_before.saved_game.id, _get_turn_moves(snapshot_before)] = _get_turn_state(
            snapshot_before
        )

    def _check_displayed_moves(self):
        self.active_instance.record_displayed_snapshot()
        snapshot = self.game.displayed_snapshot
        visible_moves = snapshot.log.moves
        if snapshot.phase is Phase.ROLLING:
            visible_moves = visible_moves[: snapshot.log.last_turn_move_index]
        stored_move_lists = self.save_checker.stored_move_lists[snapshot.saved_game.started_at]
        assert not visible_moves or any(
            stored_moves[: len(visible_moves)] == visible_moves for stored_moves in stored_move_lists
        ), "an uncommitted move is displayed"

    def _flush_and_check_storage(self):
        if _REPEATED_SEED_NOTICES & set(self.active_instance.flush_writes()):
            self._expected_changes.add("seed_repeated")
        self.save_checker.check_save_file(self._expected_changes)
        self._expected_changes.clear()
        self._check_displayed_moves()
        stored_names = dict(run_sql(self._directory, "SELECT id, name FROM people WHERE same_as = id"))
        self._assigned_names = {
            person_id: name for person_id, name in self._assigned_names.items() if person_id in stored_names
        }
        assert self._assigned_names.items() <= stored_names.items(), "a rename was reverted"

    def check_head_to_head(self):
        self._flush_and_check_storage()
        self.active_instance.close_instance()
        self.instances[0] = GameInstance(self._directory, self._get_current_time)
        multiplayer_games = [
            game for game in self.save_checker.games.values() if game.finished_at and len(game.log.setup.players) > 1
        ]
        setups = [game.log.setup for game in self.save_checker.games.values()]
        shared_dice = {(setup.seed, setup.rules.id) for setup in setups if setup.challenge}
        for person in self.game.people.active_people:
            start_times = {
                game.started_at
                for game in multiplayer_games
                if any(player.person == person.id for player in game.log.setup.players)
            }
            game_count = get_league_line(self.active_instance.save_service, person.id).game_count
            assert game_count <= len(start_times) + len(shared_dice), "one game counts twice"

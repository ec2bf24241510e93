"""Headless application harness with a simulated frame clock, and helpers that create and play games."""

import itertools
import random
import sqlite3
import threading
from contextlib import closing, contextmanager
from datetime import date, datetime, timedelta
from unittest import mock

from maxiyatzy.app.headless import HeadlessApp
from maxiyatzy.benchmark.scripted_player import ScriptedPlayer
from maxiyatzy.desktop.platform import clipboard
from maxiyatzy.desktop.platform.window import configure_engine
from maxiyatzy.desktop.scene.physics.rotation import FACE_NORMALS
from maxiyatzy.entities.people import generate_person_id
from maxiyatzy.entities.raw_game import UnreadableGame
from maxiyatzy.game import daily
from maxiyatzy.game.commands import ScoreRow, ThrowDice, TypeFace
from maxiyatzy.game.controller import GameController
from maxiyatzy.repository.game_listing import serialize_game
from maxiyatzy.repository.game_repository import GameRepository
from maxiyatzy.repository.preferences import Preferences
from maxiyatzy.rules import ruleset_text
from maxiyatzy.rules.game_log import DICE_COLOURS, GameSetup, Player
from maxiyatzy.rules.scorecard import Scorecard
from maxiyatzy.rules.seating import BOT_LEVELS
from maxiyatzy.rules.state import GameState
from maxiyatzy.session import GameSession
from maxiyatzy.storage.database import FILE_NAME
from maxiyatzy.storage.game_scan import iter_all_games

TODAY = date(2026, 12, 25)
_CLOCK_CALL_COUNTER = itertools.count()


def create_clock(*datetime_fields):
    """Return a clock that starts at `datetime_fields` and advances 1 µs per call.

    The increment keeps timestamps ordered.
    """
    return lambda: datetime(*datetime_fields) + timedelta(microseconds=next(_CLOCK_CALL_COUNTER))


def open_game(save_service, seed=None, preferences=None):
    """Open the active game at noon on `TODAY`. Unlike `--seed`, `seed` does not mark it as a replay."""
    return apply_seed(GameController(create_repository(save_service), preferences or Preferences(save_service)), seed)


def create_repository(save_service):
    return GameRepository(save_service, create_clock(2026, 12, 25, 12))


def apply_seed(game, seed):
    """Restart `game` with `seed`, unless `seed` is None or a move has been made. Return `game`."""
    if seed is not None and not game.log.moves:
        game.lifecycle.start_game(GameSetup(game.setup.rules, game.setup.players, seed))
    return game


def flush_storage(game):
    """Block until all pending storage operations have completed and `game` has processed their results."""
    while True:
        game.repository.save_service.wait_until_idle()
        game.repository.poll_results()
        game.publish_committed_transitions()
        if not game.repository.is_busy:
            return


def run_query(save_service, query):
    return save_service.submit_query(query).result()


def get_person_id(name):
    """Return the id assigned to the first person created with `name`."""
    return generate_person_id(name)


def list_saved_games(directory):
    """Return the readable games saved in `directory`, serialized as by `games --json`."""
    return [serialize_game(game) for game in iter_all_games(directory) if not isinstance(game, UnreadableGame)]


def run_sql(directory, statement, *parameters):
    with closing(sqlite3.connect(directory / FILE_NAME, timeout=60)) as connection, connection:
        return connection.execute(statement, parameters).fetchall()


def get_notice_codes(save_service):
    save_service.wait_until_idle()
    return [notice.code for notice in save_service.notices]


class _WorkerThrottle:
    """Blocks a real worker thread for `interval_frames` frames at a time. Counting frames keeps runs deterministic."""

    def __init__(self, service, executor, interval_frames):
        self._service = service
        self._executor = executor
        self._interval_frames = interval_frames
        self._block_worker()

    def advance_frame(self):
        self._remaining_frames -= 1
        if not self._remaining_frames:
            self.release_worker()
            self._block_worker()

    def release_worker(self):
        self._unblock_event.set()
        self._service.wait_until_idle()

    def _block_worker(self):
        self._remaining_frames = self._interval_frames
        self._unblock_event = threading.Event()
        # The timeout makes a frame that blocks on the worker fail the test instead of hanging.
        self._executor.submit(self._unblock_event.wait, 120)


class FakeVoice:
    """Test double for `SpeechOutput` that records each utterance as a `(text, interrupt)` pair."""

    is_available = True

    def __init__(self):
        self.utterances = []

    def speak_text(self, text, _language, interrupt):
        self.utterances.append((text, interrupt))

    def stop_worker(self):
        pass

    def pop_utterances(self):
        utterances, self.utterances = self.utterances, []
        return utterances

    def pop_text(self):
        return " ".join(text for text, _ in self.pop_utterances())


class AppHarness(ScriptedPlayer):
    """Runs the real scene, physics and UI without a window, advancing simulated time by `1 / fps` per frame."""

    def __init__(self, save_service, seed=1, size=(1280, 720), fps=60, **settings):
        configure_engine()
        self.save_service, self.fps, self.time = save_service, fps, 0.0
        self.preferences = Preferences(save_service, **settings)
        session = GameSession(create_repository(save_service), self.preferences)
        apply_seed(session.game, seed)
        self.headless_app = HeadlessApp(session, size, random.Random(seed), lambda: self.time)
        super().__init__(self.headless_app, self._simulate_frame, lambda: self.time)
        self.dice_controller = self.world.dice_controller
        self.after_frame_callback = lambda: None
        self._throttles = {}
        self.run_frame(())

    def roll_dice(self):
        self.press_keys("space")
        self.wait_until_settled()

    def start_game(self, setup):
        self.game.lifecycle.start_game(setup)
        self.wait_until_settled()

    def paste_text(self, text):
        with mock.patch.object(clipboard, "paste_text", return_value=text):
            self.press_keys("command-v")

    def get_texts(self, panel=None):
        panels = (
            [panel]
            if panel
            else [visible_panel for visible_panel in self.screen.panels if not visible_panel.root.is_hidden()]
        )
        return [placed_text.text for visible_panel in panels for placed_text in visible_panel.texts]

    def is_button_enabled(self, button_id):
        """Return whether the toolbar button `button_id` is enabled."""
        return self.screen.hud.toolbar.find_target(button_id).is_available

    def get_top_faces(self, reference_node=None):
        """Return each die's upward face relative to `reference_node`, such as the tray (default: the lawn)."""
        reference_node = reference_node or self.world.layers.dynamic
        return tuple(
            max(FACE_NORMALS, key=lambda face: reference_node.get_relative_vector(die.node, FACE_NORMALS[face]).z)
            for die in self.dice_controller.dice
        )

    @contextmanager
    def limit_worker_rate(self, worker_name, interval_frames):
        """Let the worker `worker_name` ("disk" or "coach") run once per `interval_frames` frames, not every frame."""
        coach = self.headless_app.session.coach
        service, executor = {
            "disk": (self.save_service, self.save_service._workers._write_executor),
            "coach": (coach, coach._executor),
        }[worker_name]
        self._throttles[service] = throttle = _WorkerThrottle(service, executor, interval_frames)
        try:
            yield
        finally:
            del self._throttles[service]
            throttle.release_worker()

    def _simulate_frame(self, events):
        self.time += 1 / self.fps
        for service in (self.headless_app.session.coach, self.save_service):
            if service in self._throttles:
                self._throttles[service].advance_frame()
            else:
                service.wait_until_idle()
        self.headless_app.handle_input(events, self.time)
        if self.save_service not in self._throttles:
            self.save_service.wait_until_idle()
        self.headless_app.update_frame(self.time, min(1 / self.fps, 1 / 15), self.time)
        # A bot or a remote player moved during this frame.
        if self.save_service not in self._throttles and not self.game.is_display_current:
            self.save_service.wait_until_idle()
            self.game.publish_committed_transitions()
        self.after_frame_callback()


def build_setup(*player_names, rules="maxi", seed=1, **setup_fields):
    """Build a `GameSetup` with one player for each of `player_names`.

    A name in `BOT_LEVELS` creates a bot of that level.
    """
    players = (
        Player(name, colour, bot=name) if name in BOT_LEVELS else Player(name, colour, person=get_person_id(name))
        for name, colour in zip(player_names, DICE_COLOURS, strict=False)
    )
    return GameSetup(
        ruleset_text.PRESETS.get(rules) or ruleset_text.parse_ruleset(rules), tuple(players), seed, **setup_fields
    )


def build_daily_setup_for(player_name, day=TODAY):
    return daily.build_daily_setup(day, Player(player_name, person=get_person_id(player_name)))


def build_final_round_state(*seat_specs, dice=(), rules="maxi"):
    """Build a final-round `GameState` from `seat_specs`.

    Each is an `(open row id or None, total, roll count)` tuple. The first seat with an open row is the current seat.
    """
    rules = ruleset_text.parse_ruleset(rules)

    def build_scorecard(open_row_id, total):
        filled_row_ids = [row.id for row in rules.rows if row.id != open_row_id]
        return Scorecard(rules, tuple((row_id, total * (row_id == filled_row_ids[-1])) for row_id in filled_row_ids))

    scorecards = tuple(build_scorecard(open_row_id, total) for open_row_id, total, _ in seat_specs)
    current_seat = next(seat for seat, scorecard in enumerate(scorecards) if not scorecard.is_full)
    return GameState(
        rules,
        scorecards,
        tuple(roll_count for *_, roll_count in seat_specs),
        current_seat,
        dice,
        rolls_made=int(bool(dice)),
    )


def type_faces(game, digits):
    return [
        game.dispatch_command(TypeFace(int(digit)), game.create_validator(game.current_snapshot).current_sender)
        for digit in digits
    ]


def finish_game(game):
    while not game.state.is_finished:
        play_turns(game, 1)


def play_turns(game, turn_count):
    """Play `turn_count` turns without a scene, each with one roll scored in the first open row."""
    for _ in range(turn_count):
        sender = game.create_validator(game.current_snapshot).current_sender
        roll_count = 1 if game.current_snapshot.uses_real_dice else None
        if roll_count:
            type_faces(game, "".join(map(str, game.log.generate_next_roll(game.current_snapshot.kept).faces)))
        else:
            game.dispatch_command(ThrowDice(), sender)
        commit_and_finish_throw(game)
        score_command = ScoreRow(next(iter(game.state.get_legal_moves().row_scores)), roll_count)
        game.dispatch_command(score_command, sender)
        if game.current_snapshot.pending_confirmation:
            game.dispatch_command(score_command, sender)
    flush_storage(game)


def commit_and_finish_throw(game):
    game.repository.save_service.wait_until_idle()
    game.publish_committed_transitions()
    return game.commands.finish_throw()

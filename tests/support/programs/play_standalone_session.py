"""Plays a full `GameSession` game in a subprocess, so that a test can inspect its imports and threads."""

import json
import sys
import threading
from datetime import datetime
from pathlib import Path

from maxiyatzy.game.commands import RequestHint, ScoreRow, ThrowDice, ToggleKeep
from maxiyatzy.game.launch_options import LaunchOptions
from maxiyatzy.repository.game_repository import GameRepository
from maxiyatzy.repository.preferences import Preferences
from maxiyatzy.rules import ruleset_text
from maxiyatzy.rules.game_log import Player
from maxiyatzy.session import GameSession
from maxiyatzy.solver.choices import KeepFaces
from maxiyatzy.storage.save_service import SaveService
from maxiyatzy.webapp.browser.executors import InlineExecutor


def play_advised_move(session, view):
    best_choice = view.advice.best_choice
    if not isinstance(best_choice, KeepFaces):
        session.dispatch_command(ScoreRow(best_choice.row))
        return
    for die_index, should_keep in enumerate(best_choice.to_keep_mask(view.dice, view.kept)):
        if should_keep != view.kept[die_index]:
            session.dispatch_command(ToggleKeep(die_index))
    session.dispatch_command(ThrowDice())


def play_game(directory):
    save_service = SaveService(directory, InlineExecutor())
    launch_options = LaunchOptions(
        rules=ruleset_text.parse_ruleset("yatzy"), players=(Player("Åsa"), Player("", bot="easy"))
    )
    session = GameSession(
        GameRepository(save_service, lambda: datetime(2026, 12, 25, 12)),
        Preferences(save_service),
        launch_options,
        InlineExecutor(),
    )
    leaked_hint_count = 0
    while not (view := session.build_view(0)).is_over:
        if view.advice:
            leaked_hint_count += any(session.build_view(viewer_seat).advice for viewer_seat in (1, None))
            play_advised_move(session, view)
        elif not view.is_bot_turn:
            session.dispatch_command(RequestHint() if view.dice else ThrowDice(), confirmed=True)
        session.update_frame(delta_seconds=10, dice_at_rest=True)
    human_review, _bot_review = session.coach.request_review(session.game.saved_game).result()
    session.update_frame(delta_seconds=0, dice_at_rest=True)
    return {
        "totals": [seat.scorecard.total for seat in view.seats],
        "accuracy": human_review.accuracy,
        "hints_seen_by_others": leaked_hint_count,
        "threads": threading.active_count(),
        "has_engine": "panda3d" in sys.modules,
    }


if __name__ == "__main__":
    print(json.dumps(play_game(Path(sys.argv[1]))))

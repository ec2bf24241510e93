"""Plain-text game transcripts: a line starting with `>` is a player action, and an indented line is the response.

`python -m tests.support.game_transcript` regenerates the responses, so a rule change shows up as a diff.
"""

import tempfile
from contextlib import closing
from pathlib import Path

from maxiyatzy.coaching.bot_driver import BotDriver
from maxiyatzy.coaching.coach_service import CoachService
from maxiyatzy.common.assets import ROOT_DIRECTORY, SOLVER_MODELS_DIRECTORY
from maxiyatzy.game import events
from maxiyatzy.game.commands import (
    AddPlayer,
    CancelGrab,
    DeleteLastFace,
    GrabDice,
    ScoreRow,
    ThrowDice,
    ToggleKeep,
    TypeFace,
    Undo,
)
from maxiyatzy.game.rejections import ConfirmationRequired, Rejection
from maxiyatzy.rules.game_log import Player
from maxiyatzy.rules.moves import parse_move
from maxiyatzy.storage.save_service import SaveService
from tests.support.app_harness import build_setup, commit_and_finish_throw, open_game

TRANSCRIPT_PATHS = sorted((ROOT_DIRECTORY / "tests" / "golden").glob("*.txt"))
_COMMAND_BY_ACTION = {
    "grab": GrabDice(),
    "put down": CancelGrab(),
    "throw": ThrowDice(),
    "undo": Undo(),
    "rub out": DeleteLastFace(),
}
_TEXT_BY_EVENT = {
    events.DiceGrabbed(): "grabbed",
    events.GrabCancelled(): "put back",
    events.GameFinished(): "finished",
    events.SeatsChanged(): "seats changed",
}


def format_faces(faces):
    return "".join(map(str, faces))


def format_event(event, game):
    player_names = [player.name for player in game.setup.players]
    match event:
        case events.KeepToggled(die_index, is_kept):
            return f"{'kept' if is_kept else 'released'} die {die_index + 1}"
        case events.DiceThrown(faces):
            return f"thrown {format_faces(faces)}"
        case events.DiceLanded(dice):
            return f"landed {format_faces(dice)}, {game.state.rolls_left} left"
        case events.RowScored(seat, row_id, points):
            return f"written {points} in {row_id} by {player_names[seat]}"
        case events.BonusEarned(points=points):
            return f"bonus {points}"
        case events.JokerBonusEarned(points=points):
            return f"extra {points}"
        case events.TurnStarted(seat):
            return f"turn of {player_names[seat]}, {game.state.rolls_left} left"
        case events.FacesTyped(faces):
            return f"typed {format_faces(faces)}"
        case events.ScoreCorrected(seat, row_id, points):
            return f"corrected to {points} in {row_id} for {player_names[seat]}"
        case events.ScoreUndone(row=row_id):
            return f"undone {row_id}"
    return _TEXT_BY_EVENT[event]


def dispatch_and_format_rejection(game, command):
    dispatch_result = game.dispatch_command(command, confirmed=True)
    commit_and_finish_throw(game)
    if not isinstance(dispatch_result, Rejection):
        return []
    return [
        "refused: press again"
        if isinstance(dispatch_result.reason, ConfirmationRequired)
        else f"refused: {dispatch_result.reason.name.lower()}"
    ]


def play_bot_turns(game, coach):
    driver = BotDriver(game, coach)
    while game.current_snapshot.is_bot_turn:
        driver.advance_turn(delta_seconds=10)
        coach.wait_until_idle()
        commit_and_finish_throw(game)
    game.listeners.pop()


def format_scorecards(game):
    for player, scorecard, rank in zip(game.setup.players, game.state.scorecards, game.state.ranks, strict=True):
        yield f"{player.name}: place {rank}, total {scorecard.total}, bonus {scorecard.bonus}"
        yield from (f"  {row_id} {points}" for row_id, points in scorecard.entries)


def perform_action(game, coach, action):
    """Perform the transcript line `action`. Return its output lines, excluding those produced by events."""
    match action.split():
        case ["start", rules_text, "seed", seed_text, "with", *player_names]:
            game.lifecycle.start_game(build_setup(*player_names, rules=rules_text, seed=int(seed_text)))
        case ["start", rules_text, "on", "real", "dice", "with", *player_names]:
            game.lifecycle.start_game(build_setup(*player_names, rules=rules_text, real_dice=True))
        case ["type", face_digits]:
            return [line for face in face_digits for line in dispatch_and_format_rejection(game, TypeFace(int(face)))]
        case ["join", player_name]:
            return dispatch_and_format_rejection(game, AddPlayer(Player(player_name)))
        case ["give" | "correct" | "leave" | "back" | "hand", *_]:
            return dispatch_and_format_rejection(game, parse_move(action))
        case ["keep", *die_numbers]:
            return [
                line
                for die_number in die_numbers
                for line in dispatch_and_format_rejection(game, ToggleKeep(int(die_number) - 1))
            ]
        case ["write", row_id, "after", roll_count_text]:
            return dispatch_and_format_rejection(game, ScoreRow(row_id, int(roll_count_text)))
        case ["write", row_id]:
            return dispatch_and_format_rejection(game, ScoreRow(row_id))
        case ["wait"]:
            play_bot_turns(game, coach)
        case ["cards"]:
            return list(format_scorecards(game))
        case _:
            return dispatch_and_format_rejection(game, _COMMAND_BY_ACTION[action])
    return []


def replay_transcript(transcript, game):
    """Replay the actions in `transcript` on `game` and return the transcript with regenerated responses."""
    transcript_lines = []

    def append_events(game_events):
        transcript_lines.extend(
            f"    {format_event(event, game)}" for event in game_events if event != events.GameReplaced()
        )

    game.listeners.append(append_events)
    with closing(CoachService(SOLVER_MODELS_DIRECTORY, game.repository)) as coach:
        for action in (line[2:] for line in transcript.splitlines() if line.startswith(">")):
            transcript_lines.append(f"> {action}")
            transcript_lines.extend([f"    {line}" for line in perform_action(game, coach, action)])
    return "\n".join(transcript_lines) + "\n"


if __name__ == "__main__":
    for path in TRANSCRIPT_PATHS:
        with tempfile.TemporaryDirectory() as directory, closing(SaveService(Path(directory))) as save_service:
            path.write_text(replay_transcript(path.read_text("utf-8"), open_game(save_service)), "utf-8")

"""Speech output end to end: real window, key events and Speech Dispatcher. Moves are chosen from speech alone."""

import re
import shutil
import signal
import subprocess
import tempfile
from pathlib import Path

import pytest

from maxiyatzy.desktop.platform import screen_reader
from maxiyatzy.rules import ruleset_text
from tests.support.polling import TIMEOUT_S, wait_until
from tests.support.speech_recorder import needs_speech_dispatcher, run_speech_dispatcher
from tests.support.virtual_desktop import LOW_FPS_COMMAND, build_patched_command

pytestmark = needs_speech_dispatcher
_SHORTEST_RULES = "yatzy,without=" + "+".join(
    row.id for row in ruleset_text.parse_ruleset("yatzy").rows[6:] if row.id != "chance"
)


@pytest.fixture
def speech_recorder(desktop, monkeypatch):
    with tempfile.TemporaryDirectory() as directory, run_speech_dispatcher(Path(directory)) as recorder:
        for variable_name, value in recorder.environment.items():
            monkeypatch.setitem(desktop.environment, variable_name, value)
        yield recorder


def navigate_to_control(game_process, speech_recorder, pattern, key="Down"):
    utterances = []
    for _ in range(60):
        game_process.press_keys(key)
        if re.match(pattern, utterance := speech_recorder.read_next_utterance()):
            return utterance
        utterances.append(utterance)
    raise AssertionError(f"no utterance matches {pattern!r}: {utterances}")


@pytest.mark.parametrize(
    "rules", [_SHORTEST_RULES, pytest.param("maxi", marks=pytest.mark.slow)], ids=["short", "maxi"]
)
def test_game_settings_and_review_are_usable_by_speech_alone(launch_game, speech_recorder, tmp_path, rules):
    cli_arguments = ("--speak", "--players", "Åsa,bot:easy", "--rules", rules, "--size", "480x360", "--seed", 5)
    game_process = launch_game(*cli_arguments, program=LOW_FPS_COMMAND)
    assert "Åsa to play" in speech_recorder.wait_for_phrase("Speech is on")
    game_process.press_keys("Escape")
    speech_recorder.wait_for_phrase("Today, button")
    navigate_to_control(game_process, speech_recorder, "Settings")
    game_process.press_keys("Return")
    speech_recorder.wait_for_phrase("Game, tab, chosen")
    navigate_to_control(game_process, speech_recorder, "Display")
    game_process.press_keys("Return")
    speech_recorder.wait_for_phrase("Display, tab, chosen")
    navigate_to_control(game_process, speech_recorder, "Motion: Reduced, not chosen")
    game_process.press_keys("Return")
    speech_recorder.wait_for_phrase("Motion: Reduced, chosen")
    game_process.press_keys("Escape", "Escape")
    speech_recorder.wait_for_phrase("Åsa to play")

    player_scores, bot_scores = [], []
    announcement = ""
    while "Total:" not in announcement:
        game_process.press_keys("space")
        spoken_faces = re.search(r"Dice: ([\d, ]+)\.", speech_recorder.wait_for_phrase("Dice: "))[1].split(", ")
        game_process.press_keys(str(len(spoken_faces)))
        speech_recorder.wait_for_phrase(f"{spoken_faces[-1]}, kept")
        game_process.press_keys("c")
        scores_match = re.search(
            r"These dice give: (.*?)\.", scorecard_text := speech_recorder.wait_for_phrase("Bonus: ")
        )
        if scores_match:
            row_name, points_text = max(
                (row_score.rsplit(" ", 1) for row_score in scores_match[1].split(", ")),
                key=lambda row_score: int(row_score[1]),
            )
        else:
            row_name, points_text = re.search(r"Open rows: ([\w ]+)", scorecard_text)[1], "0"
        navigate_to_control(game_process, speech_recorder, f"{row_name}: {points_text}, open")
        game_process.press_keys("Return")
        if "Press again" in speech_recorder.wait_for_phrase(f"Åsa wrote {points_text} in {row_name}", "Press again"):
            game_process.run_xdotool("sleep", 0.5, "key", "Return")
            speech_recorder.wait_for_phrase(f"Åsa wrote {points_text} in {row_name}")
        announcement = speech_recorder.wait_for_phrase("Åsa to play", "Total:")
        player_scores.append(int(points_text))
        bot_scores += map(int, re.findall(r"Pip wrote (\d+) in", announcement))

    saved_player, saved_bot = game_process.saved_game["players"]
    assert (player_scores, bot_scores) == (list(saved_player["card"].values()), list(saved_bot["card"].values()))
    assert f"Åsa {saved_player['total']}" in announcement
    assert f"Pip {saved_bot['total']}" in announcement
    if rules == "maxi" and "Next time" not in announcement:  # it arrives last, and isn't the response to a key
        speech_recorder.wait_for_phrase("Next time")
    navigate_to_control(game_process, speech_recorder, "Review", "Up")
    game_process.press_keys("Return")
    review_text = speech_recorder.wait_for_phrase("You got ")
    assert f"{saved_player['total']}" in review_text
    assert rules != "maxi" or "A chart that goes from" in review_text


def test_screen_reader_enables_speech_with_non_ascii_text(launch_game, speech_recorder, tmp_path, monkeypatch):
    """A running screen reader process enables speech, including Finnish text.

    The process has a fake name, because the games of concurrent tests would detect a real one.
    """
    reader_names = ("test-reader",)
    monkeypatch.setattr(screen_reader, "LINUX_SCREEN_READERS", reader_names)
    assert not screen_reader.is_running()
    with subprocess.Popen([shutil.copy(shutil.which("cat"), tmp_path / reader_names[0])], stdin=subprocess.PIPE):
        command = build_patched_command("desktop.platform.screen_reader", "LINUX_SCREEN_READERS", reader_names)
        game_process = launch_game("--lang", "fi", "--size", "480x360", program=command)
        game_process.press_keys("space")
        assert speech_recorder.wait_for_phrase("2 heittoa jäljellä")


def test_english_text_uses_english_voice_in_french_locale(launch_game, desktop, monkeypatch):
    with tempfile.TemporaryDirectory() as directory, run_speech_dispatcher(Path(directory), "fr") as speech_recorder:
        for variable_name, value in (
            speech_recorder.environment | {"LANGUAGE": "", "LC_ALL": "", "LC_MESSAGES": "fr_FR.UTF-8"}
        ).items():
            monkeypatch.setitem(desktop.environment, variable_name, value)
        launch_game("--speak", "--size", "480x360")
        speech_recorder.wait_for_phrase("Speech is on")
        assert speech_recorder.last_voice == "en"


@pytest.mark.parametrize("has_spoken", [False, True])
def test_hung_speech_service_does_not_block_exit(launch_game, speech_recorder, has_spoken):
    if not has_spoken:
        speech_recorder.suspend_server()
    game_process = launch_game("--speak", "--size", "480x360")
    if has_spoken:
        speech_recorder.wait_for_phrase("Speech is on")
        speech_recorder.suspend_server()
        game_process.press_keys("Escape", "Escape", "space")
        wait_until(lambda: game_process.saved_game["dice"])
    wait_until(lambda: "libspeechd" in Path(f"/proc/{game_process.process.pid}/maps").read_text())
    game_process.process.terminate()
    assert game_process.process.wait(TIMEOUT_S) == 128 + signal.SIGTERM

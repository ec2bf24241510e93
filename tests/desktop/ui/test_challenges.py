import pytest

from maxiyatzy.common import i18n
from maxiyatzy.desktop.platform import clipboard
from maxiyatzy.pages.sharing.challenge import format_challenge_intro
from maxiyatzy.rules import challenge_token, dice_rng
from maxiyatzy.rules.game_log import Challenge
from tests.support.app_harness import TODAY, build_setup, finish_game, list_saved_games, play_turns
from tests.support.input_drivers import PointerDriver
from tests.support.random_games import CHALLENGE_MESSAGE, V1_TOKEN, V1_TOKEN_TOTAL, generate_random_game


@pytest.fixture
def clipboard_texts(monkeypatch):
    copied_texts = [""]
    monkeypatch.setattr(clipboard, "copy_text", lambda text: not copied_texts.append(text))
    monkeypatch.setattr(clipboard, "paste_text", lambda: copied_texts[-1])
    return copied_texts


def accept_pasted_challenge(harness):
    harness.press_keys("command-v")
    harness.wait_until_settled()
    PointerDriver(harness, None).press_targets("start")


def test_sender_column_is_revealed_per_turn_and_ending_offers_to_send_result(start_app, tmp_path, clipboard_texts):
    clipboard_texts.append(CHALLENGE_MESSAGE)
    sender_log = challenge_token.decode_challenge(V1_TOKEN).log
    harness = start_app(fps=10)
    accept_pasted_challenge(harness)
    harness.roll_dice()
    assert harness.game.state.dice == sender_log.moves[0].faces
    assert [seat.scorecard.entries for seat in harness.screen.view.seats] == [(), ()]
    harness.score_row("chance")
    play_turns(harness.game, 2)
    harness.save_service.close()

    harness = start_app(fps=10)
    assert harness.screen.view.seats[1].scorecard.entries == sender_log.state.scorecard.entries[:3]
    harness.press_keys("command-z")
    assert len(harness.screen.view.seats[1].scorecard.entries) == 2
    harness.score_row(harness.choose_best_row())
    finish_game(harness.game)
    harness.wait_until(lambda: sum("skill" in text for text in harness.get_texts(harness.screen.ending_panel)) == 2)
    harness.wait_until_settled()
    assert {"Åsa wins!", str(V1_TOKEN_TOTAL), "Send result"} <= set(harness.get_texts(harness.screen.ending_panel))
    PointerDriver(harness, None).press_targets("challenge", "done")
    assert "Type your name first." in harness.get_texts()
    PointerDriver(harness, None).press_targets("key b", "key o", "done", "copy")
    assert (
        challenge_token.decode_challenge(clipboard_texts[-1]).log.setup.players[0].name
        == harness.game.current_snapshot.current_player.name
        == "Bo"
    )
    assert "Åsa beat Bo" in harness.get_texts()
    assert challenge_token.decode_challenge(clipboard_texts[-1]).log.moves == harness.game.log.moves
    shared_challenge = challenge_token.decode_challenge(clipboard_texts[-1].split()[-1])
    assert [
        (challenge_token.decode_challenge(game["challenge"]), game["replayed"]) for game in list_saved_games(tmp_path)
    ] == [(shared_challenge, True)]


def test_pasted_game_code_sets_seed(start_app, tmp_path, clipboard_texts):
    clipboard_texts.append(f"try {build_setup('Åsa', seed=77).code}!")
    harness = start_app(tmp_path / "friend", fps=10)
    PointerDriver(harness, None).press_targets("menu", "new game", "code", "paste", "done")
    assert harness.game.setup.seed == 77


def test_truncated_paste_shows_error_and_keeps_game(start_app, clipboard_texts):
    harness = start_app(fps=10)
    harness.roll_dice()
    saved_game = harness.game.saved_game
    clipboard_texts.append(CHALLENGE_MESSAGE[:-20])
    harness.press_keys("command-v")
    assert ("cut short" in " ".join(harness.get_texts()), harness.game.saved_game) == (True, saved_game)


def test_challenge_with_daily_seed_starts_daily_game(start_app, clipboard_texts):
    clipboard_texts.append(
        challenge_token.encode_challenge(
            Challenge(generate_random_game(build_setup().rules, dice_rng.derive_daily_seed(TODAY)))
        )
    )
    harness = start_app(fps=10)
    accept_pasted_challenge(harness)
    assert (harness.game.setup.day, harness.game.saved_game.is_replay) == (TODAY, False)


@pytest.mark.parametrize("language", i18n.LANGUAGES)
def test_challenge_message_is_under_300_characters(language):
    sample_challenge = Challenge(generate_random_game(build_setup().rules, 1, "Äijä Öhman-Åkerström"))
    i18n.set_language(language)
    assert (
        len(f"{format_challenge_intro(sample_challenge)}\n{challenge_token.encode_challenge(sample_challenge)}") < 300
    )

"""Content and timing of spoken announcements. `tests/window/test_speech.py` uses a real speech service."""

import pytest

from maxiyatzy.desktop.platform import screen_reader
from maxiyatzy.desktop.ui.kit.input_events import GamepadButton, TextInput
from maxiyatzy.text import advice_text
from tests.support.app_harness import FakeVoice, build_setup, finish_game
from tests.support.input_drivers import KeyboardDriver, PointerDriver
from tests.support.screen_tours import visit_all_screens


@pytest.fixture
def fake_voice(harness, fake_voices):
    return fake_voices[-1]


@pytest.fixture
def harness(start_app):
    harness = start_app(fps=10, speed="reduced", knows_grab=True, knows_keep=True, knows_write=True)
    harness.press_keys("f2")
    return harness


def press_and_get_speech(harness, fake_voice, *keys):
    fake_voice.pop_utterances()
    harness.press_keys(*keys)
    harness.wait_until_settled()
    return fake_voice.pop_text()


def test_speech_starts_only_for_screen_reader_or_on_request(start_app, fake_voices):
    harness = start_app(fps=10)
    harness.roll_dice()
    harness.press_keys("d", "c")
    assert fake_voices == []
    harness.screen.speech.has_screen_reader = True
    harness.run_frame(())
    (fake_voice,) = fake_voices
    assert fake_voice.pop_text().startswith("Speech is on.")
    assert press_and_get_speech(harness, fake_voice, "f2").startswith("Speech is off.")
    assert press_and_get_speech(harness, fake_voice, "space", "d") == ""


@pytest.mark.parametrize(
    ("has_narrator", "has_reader", "is_enabled"),
    [(False, False, False), (False, True, True), (True, False, True)],
    ids=["set by a driver", "set by NVDA", "with Narrator"],
)
def test_windows_flag_enables_speech_only_with_screen_reader(
    start_app, fake_voices, monkeypatch, has_narrator, has_reader, is_enabled
):
    monkeypatch.setattr(screen_reader, "is_running", lambda: has_narrator)
    monkeypatch.setattr(screen_reader, "is_possibly_running", lambda: True)
    monkeypatch.setattr("maxiyatzy.desktop.scene.sound.SoundPlayer.open_device", lambda _: None)
    monkeypatch.setattr(FakeVoice, "is_available", None)
    harness = start_app(fps=10)
    list(harness.headless_app.iter_warm_up_steps())
    harness.wait_seconds(0.5)
    (fake_voice,) = fake_voices
    assert (harness.screen.speech.is_active, harness.headless_app.is_busy) == (has_narrator, True)
    fake_voice.is_available, fake_voice.is_screen_reader = True, has_reader
    harness.wait_seconds(0.5)
    assert (fake_voice.pop_text().startswith("Speech is on."), harness.screen.speech.is_active) == (
        is_enabled,
        is_enabled,
    )
    harness.press_keys("f2")
    harness.run_frame(())
    assert fake_voices[-1].pop_text().startswith("Speech is off." if is_enabled else "Speech is on.")


def test_speech_off_skips_screen_reader_detection(start_app, fake_voices):
    harness = start_app(fps=10, speech="off")
    harness.screen.speech.may_have_screen_reader = True
    harness.wait_seconds(0.5)
    assert fake_voices == []


def test_missing_speech_backend_is_reported_and_game_continues(start_app, monkeypatch):
    harness = start_app(fps=10)
    monkeypatch.setattr(FakeVoice, "is_available", False)
    harness.press_keys("f2")
    harness.run_frame(())
    assert "no screen reader or voice" in " ".join(harness.get_texts())
    harness.roll_dice()
    KeyboardDriver(harness, harness.headless_app.router.focus).score_row("chance")
    PointerDriver(harness, None).press_targets("menu", "settings", "tab device")
    assert "no screen reader or voice" in " ".join(harness.get_texts(harness.screen.menu_panel))


def test_dice_are_announced_only_after_landing(harness, fake_voice):
    fake_voice.pop_utterances()
    harness.press_keys("space", "d")
    assert "Dice:" not in fake_voice.pop_text()
    harness.wait_until_settled()
    faces = sorted(harness.game.state.dice)
    assert fake_voice.pop_text().startswith(f"Dice: {', '.join(map(str, faces))}. 2 rolls left.")
    assert press_and_get_speech(harness, fake_voice, "6") == f"{faces[5]}, kept."
    assert f"Kept: {faces[5]}." in press_and_get_speech(harness, fake_voice, "d")
    assert press_and_get_speech(harness, fake_voice, "arrow_left") == f"Die 6: {faces[5]}, kept."
    assert press_and_get_speech(harness, fake_voice, "arrow_left") == f"Die 5: {faces[4]}, not kept."


def test_turn_announcements_queue_in_order_and_focus_change_interrupts(harness, fake_voice):
    harness.start_game(build_setup("Åsa", "easy"))
    harness.roll_dice()
    chance_points = sum(harness.game.state.dice)
    while not press_and_get_speech(harness, fake_voice, "arrow_up").startswith("Chance"):
        pass
    harness.press_keys("enter")
    harness.screen.session.bot_driver.enable_fast_forward()
    harness.wait_until(lambda: harness.game.state.turn == 1 and not harness.game.current_snapshot.is_bot_turn)
    harness.run_frame(())
    player_utterance, bot_utterance = fake_voice.pop_utterances()
    assert player_utterance == (f"Åsa wrote {chance_points} in Chance.", False)
    assert (
        bot_utterance[0].startswith("easy wrote"),
        bot_utterance[0].endswith("Åsa to play. 5 rolls left."),
        bot_utterance[1],
    ) == (
        True,
        True,
        False,
    )
    assert press_and_get_speech(harness, fake_voice, "escape", "escape").endswith(f"Chance: {chance_points}, written.")
    harness.press_keys("arrow_down")
    assert fake_voice.pop_utterances() == [("Maxi Yatzy, open.", True)]


def test_zero_confirmation_rejection_and_hint_are_announced(harness, fake_voice):
    assert press_and_get_speech(harness, fake_voice, "enter").startswith(
        "Adds up the dice that show 1. Throw the dice first."
    )
    harness.roll_dice()
    while not press_and_get_speech(harness, fake_voice, "arrow_up").startswith("Maxi Yatzy: 0, open"):
        pass
    assert "Press again to write" in press_and_get_speech(harness, fake_voice, "enter")
    assert "card will be marked Assisted" in press_and_get_speech(harness, fake_voice, "h")
    while not press_and_get_speech(harness, fake_voice, "arrow_down").startswith("Show the hint"):
        pass
    harness.press_keys("enter")
    harness.wait_until(lambda: harness.screen.view.advice)
    assert advice_text.format_explanation(harness.screen.view.advice) in fake_voice.pop_text()


def test_scorecard_totals_and_dice_are_read_on_key_or_gamepad_request(harness, fake_voice):
    harness.start_game(build_setup("Åsa", "Bo", real_dice=True))
    harness.press_keys(*"666552")
    harness.score_row("full_house")
    harness.press_keys(*"112346")
    assert press_and_get_speech(harness, fake_voice, "c").startswith(
        "Bo. These dice give: Ones 2, Twos 2, Threes 3, Fours 4, Sixes 6, One Pair 2,"
    )
    assert press_and_get_speech(harness, fake_voice, "t") == "Total: Åsa 28, Bo 0. Bo to play."
    harness.run_frame([GamepadButton("lstick")])
    assert fake_voice.pop_text().startswith("Dice: 1, 1, 2, 3, 4, 6.")


@pytest.mark.parametrize("size", [(360, 640), (1280, 500)])
def test_sheet_is_navigable_by_row_and_column(harness, fake_voice, size):
    harness.screen.apply_layout(size)
    harness.start_game(build_setup("Åsa", "Bo", real_dice=True))
    for face_digits in ("111552", "122346"):
        harness.press_keys(*face_digits)
        harness.score_row("ones")
    while not press_and_get_speech(harness, fake_voice, "arrow_up").startswith("Ones: 3, written"):
        pass
    assert press_and_get_speech(harness, fake_voice, "tab").startswith("Bo, Ones: 1, written")
    assert press_and_get_speech(harness, fake_voice, "arrow_down").startswith("Bo, Twos, open")
    assert press_and_get_speech(harness, fake_voice, "arrow_up", "enter").count("What should it be?") == 1


def test_text_input_is_echoed_and_suppresses_speech_shortcuts(harness, fake_voice):
    PointerDriver(harness, None).press_targets("menu", "players", "add person")
    fake_voice.pop_utterances()
    for character in "Ed":
        harness.press_keys(character.lower())
        harness.run_frame([TextInput(character)])
    assert fake_voice.pop_text() == "E. Ed."


def test_every_page_is_announced_and_down_arrow_reaches_all_text(harness, fake_voice):
    finish_game(harness.game)
    harness.wait_seconds(3)
    assert f"Final score. {harness.game.state.scorecard.total}." in fake_voice.pop_text().replace(
        "A new record!", "Final score."
    )
    focus = harness.headless_app.router.focus
    screens_with_charts = []
    for screen_name in visit_all_screens(PointerDriver(harness, focus)):
        if not (page_panel := focus.active_page_panel):
            continue
        assert page_panel.page.title in press_and_get_speech(harness, fake_voice, "r") or "done" in [
            target.id for target in page_panel.targets
        ], screen_name
        items_per_line = [line.items for line in page_panel.reading_order.lines]
        spoken_text = press_and_get_speech(harness, fake_voice, *["arrow_down"] * len(items_per_line))
        assert [
            line_items[0].text
            for line_items in items_per_line
            if len(line_items) == 1 and line_items[0].text not in spoken_text
        ] == [], screen_name
        readable_text = (
            " ".join(item.text for line_items in items_per_line for item in line_items) + page_panel.page.title
        )
        drawn_words = {
            word for text in harness.get_texts(page_panel) for word in text.split() if word.isalpha() and len(word) > 3
        }
        assert {word for word in drawn_words if word not in readable_text + "Close"} == set(), screen_name
        screens_with_charts += [screen_name] * ("chart" in spoken_text)
    assert screens_with_charts == ["review", "person: statistics", "help 7"]

"""UI tests of the score sheet, the Players page and real-dice entry."""

import pytest

from maxiyatzy.desktop.ui.kit.input_events import TextInput
from maxiyatzy.rules.moves import ManualScore
from tests.support.app_harness import build_setup, finish_game, play_turns
from tests.support.input_drivers import GamepadDriver, KeyboardDriver, PointerDriver

PLAYER_NAMES = ("Aino", "Björn", "Cy", "Di")


def create_driver(harness, driver_class=PointerDriver):
    return driver_class(harness, harness.headless_app.router.focus)


def read_page_text(harness):
    return " ".join(harness.get_texts(harness.screen.menu_panel))


def type_text(harness, text):
    for character in text:
        harness.run_frame([TextInput(character)])


@pytest.mark.parametrize(
    ("size", "player_count"), [((1280, 720), 4), ((720, 1280), 4), ((1280, 720), 8), ((360, 640), 8)], ids=str
)
def test_scrolled_sheet_shows_every_column_with_aligned_headers(start_app, size, player_count):
    harness = start_app(size=size, fps=10)
    player_names = ["Åsa", "Bo", "Cy", "Di", "Eve", "Fay", "Gil", "Hal"][:player_count]
    harness.start_game(build_setup(*player_names))
    play_turns(harness.game, player_count * 2)
    harness.wait_until_settled()
    scorecard_panel = harness.screen.hud.scorecard
    scorecard_panel.scroll.scroll_by(10_000)
    assert {*player_names, "Total", *map(str, harness.game.state.totals)} <= set(harness.get_texts(scorecard_panel))
    assert len({drawn_text.extent.y for drawn_text in scorecard_panel.texts if drawn_text.text in player_names}) == 1
    assert harness.get_texts(scorecard_panel).count("4") >= player_count, "the saved rolls"


def test_new_game_page_adds_known_people_and_reorders_seats(start_app):
    harness = start_app(fps=10)
    harness.start_game(build_setup(*PLAYER_NAMES))
    play_turns(harness.game, 1)
    create_driver(harness).press_targets("menu", "new game", "person Di", "person Björn", "up 2", "up 0", "start")
    assert [player.name for player in harness.game.setup.players] == ["Björn", "Di", "Aino"]
    assert len(harness.repository.suspended_games) == 1
    create_driver(harness).press_targets("menu", "new game", "waiting", "delete 0", "confirm")
    assert (harness.repository.suspended_games, harness.screen.menu_panel.find_target("waiting")) == ([], None)


def test_solo_player_is_not_prompted_and_keeps_games_after_rename(start_app):
    harness = start_app(fps=10)
    finish_game(harness.game)
    driver = create_driver(harness)
    driver.press_targets("menu", "today")
    assert harness.screen.menu_panel.page.title == "Today"
    driver.press_targets("close", "new game", "name 0")
    driver.type_text("åsa")
    driver.press_targets("done", "done", "close", "records")
    assert "Åsa" in harness.get_texts(harness.screen.menu_panel)


@pytest.mark.parametrize("driver_class", [PointerDriver, KeyboardDriver, GamepadDriver])
def test_players_can_join_leave_and_be_substituted_mid_game(start_app, driver_class):
    harness = start_app(fps=10, speed="fast")
    harness.start_game(build_setup(*PLAYER_NAMES[:3]))
    play_turns(harness.game, 3)
    driver = create_driver(harness, driver_class)
    driver.open_menu()
    driver.press_targets("players", "leave 1", "confirm", "hand 0", "confirm", "add person")
    driver.type_text("Eve")
    driver.press_targets("done")
    driver.navigate_back()
    driver.navigate_back()
    harness.wait_until(lambda: not harness.game.current_snapshot.is_bot_turn)
    assert (
        harness.game.current_snapshot.current_player.name,
        [len(scorecard.entries) for scorecard in harness.game.state.scorecards],
    ) == (
        "Eve",
        [2, 1, 1, 0],
    )
    driver.open_menu()
    driver.press_targets("players", "back 1", "hand 0")
    assert (harness.game.state.seating.departed_seats, harness.game.log.get_bot_level(0)) == (set(), "")


def test_duplicate_name_and_conflicting_merge_are_rejected_and_removal_lists_games(start_app):
    harness = start_app(fps=10)
    for player_names in (["Aino"], ["Aino", "Cy"]):
        harness.start_game(build_setup(*player_names))
        play_turns(harness.game, 1)
    driver = create_driver(harness)
    driver.press_targets("menu", "players", "name 0", "tab edit", "rename")
    harness.press_keys(*["backspace"] * 4)
    type_text(harness, " c Y")
    driver.press_targets("done")
    assert "Cy is taken" in read_page_text(harness)
    driver.press_targets("close", "merge", "person Cy")
    assert "have sat in the same game" in read_page_text(harness)
    driver.press_targets("close", "remove")
    assert "1 game of their own. 1 game with others stays" in read_page_text(harness)
    driver.press_targets("confirm")
    assert ([player.name for player in harness.game.setup.players], harness.repository.suspended_games) == (
        ["Guest", "Cy"],
        [],
    )


@pytest.mark.parametrize("size", [(1280, 720), (640, 360)], ids=str)
def test_name_field_accepts_on_screen_and_physical_keyboard(start_app, size):
    harness = start_app(size=size, fps=10, text_size=150)
    create_driver(harness).press_targets("menu", "new game", "name 0")
    harness.tap_target("key a")
    type_text(harness, "inoo")
    harness.press_keys("backspace")
    assert "Aino" in harness.get_texts(harness.screen.menu_panel)


def test_entering_faces_takes_eight_taps_and_updates_tray(start_app):
    harness = start_app(fps=30)
    harness.start_game(build_setup("Aino", "Cy", real_dice=True))
    for face in "666631":
        harness.click_immediately(harness.locate_target(f"face {face}"))
    harness.wait_until_settled()
    assert harness.get_top_faces(harness.dice_controller.tray.node) == (6, 6, 6, 6, 3, 1)
    PointerDriver(harness, None).press_targets("sixes")
    assert "Sixes 24 · Aino" in harness.get_texts()
    harness.tap_target("number 3")
    assert (harness.game.state.scorecards[0].points_by_row, harness.game.state.rolls_by_seat[0]) == ({"sixes": 24}, 0)


@pytest.mark.parametrize(
    ("row", "input_text"),
    [("threes", "7"), ("sixes", "42"), ("one_pair", "11"), ("small_straight", "14"), ("ones", "-1"), ("twos", "²")],
)
def test_impossible_score_is_rejected_with_reason_and_zero_is_accepted(start_app, row, input_text):
    harness = start_app(fps=10)
    harness.start_game(build_setup("Aino", rules="maxi-classic", real_dice=True))
    create_driver(harness).press_targets(row)
    type_text(harness, input_text)
    harness.press_keys("enter")
    assert (f"You can’t get {input_text} in" in read_page_text(harness), harness.game.log.moves) == (True, ())
    type_text(harness, " 0")
    harness.press_keys("enter")
    assert harness.game.state.scorecard.points_by_row == {row: 0}


@pytest.mark.parametrize("driver_class", [PointerDriver, KeyboardDriver, GamepadDriver])
def test_correction_after_game_end_changes_winner_and_is_flagged(start_app, driver_class):
    harness = start_app(fps=10)
    harness.start_game(build_setup("Aino", "Cy", rules="yatzy", real_dice=True))
    for row in harness.game.setup.rules.rows:
        for points in (6, 5):
            harness.game.dispatch_command(ManualScore(row.id, points if row.id == "chance" else 0))
    harness.wait_seconds(1)
    harness.wait_until_settled()
    assert harness.screen.ending_panel.page.title == "Aino wins!"
    create_driver(harness, driver_class).press_cell(1, "yatzy")
    create_driver(harness, driver_class).press_targets("number 50")
    assert "have been corrected" in " ".join(harness.get_texts(harness.screen.ending_panel))
    assert harness.screen.ending_panel.page.title == "Cy wins!"


def test_game_with_fewer_players_starts_while_manual_score_dice_are_displayed(start_app):
    harness = start_app(fps=10)
    harness.start_game(build_setup("Åsa", "Bo", real_dice=True))
    for _ in range(2):
        harness.screen.dispatch_command(ManualScore("chance", 20))
    harness.start_game(build_setup("Åsa"))
    harness.roll_dice()
    assert harness.get_top_faces(harness.dice_controller.tray.node) == harness.game.state.dice


def test_row_icon_shows_description_without_scoring(start_app):
    harness = start_app(fps=10)
    harness.start_game(build_setup("Aino", "Cy"))
    harness.roll_dice()
    scorecard_panel = harness.screen.hud.scorecard
    icon_target = next(target for target in scorecard_panel.list_pointer_targets() if target.id == "picture castle")
    harness.click_point(scorecard_panel.project_point(icon_target.rect.centre))
    assert "Needs groups of dice alike: 3 + 3." in " ".join(harness.get_texts(harness.screen.hud.captions))
    assert (harness.screen.menu_panel.page, harness.game.state.scorecard.points_by_row) == (None, {})


def test_real_dice_hide_bubble_and_keypad_shows_roll_number(start_app):
    harness = start_app(fps=10)
    harness.start_game(build_setup("Aino", "Cy", real_dice=True))
    driver = create_driver(harness)

    def read_keypad_text():
        return " ".join(harness.get_texts(harness.screen.hud.face_keypad))

    assert (harness.dice_controller.bubble.scale.value, "Roll 1" in read_keypad_text()) == (0, True)
    driver.enter_faces("661234")
    for socket_index in (4, 5):
        driver.toggle_keep(socket_index)
    assert "Roll 2 Tap in only the dice that you throw again: 4" in read_keypad_text()
    driver.enter_faces("6655")
    assert (sorted(harness.game.state.dice), harness.game.state.rolls_made) == ([5, 5, 6, 6, 6, 6], 2)
    driver.enter_faces("123456")
    assert (sorted(harness.game.state.dice), harness.game.state.rolls_made) == ([1, 2, 3, 4, 5, 6], 3)


def test_real_dice_in_forced_order_report_next_row(start_app):
    harness = start_app(fps=10)
    harness.start_game(build_setup("Aino", rules="yatzy,order=forced", real_dice=True))
    create_driver(harness).press_targets("sixes")
    assert (
        "Ones is next." in " ".join(harness.get_texts()),
        "Throw the dice first" in " ".join(harness.get_texts()),
    ) == (True, False)

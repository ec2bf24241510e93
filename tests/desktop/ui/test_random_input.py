"""Fuzz tests with random clicks, drags, keys, gamepad buttons and resizes on all screens."""

import random

import pytest

from maxiyatzy.desktop.ui.kit.input_events import (
    FocusLost,
    GamepadButton,
    KeyPress,
    PointerDown,
    PointerMove,
    PointerUp,
    StickMove,
    TextInput,
    WheelScroll,
)
from maxiyatzy.game.phase import Phase
from maxiyatzy.pages.gameplay.score_sheet import ScoreSheetRoute
from maxiyatzy.pages.settings.import_page import ImportRoute
from maxiyatzy.presentation.key_map import ARROW_KEYS
from maxiyatzy.rules import challenge_token, game_code
from maxiyatzy.rules.catalog import DEFAULT_RULES
from maxiyatzy.rules.dice_rng import derive_daily_seed
from maxiyatzy.rules.game_log import Challenge, GameLog
from tests.support.app_harness import TODAY, build_setup, list_saved_games, play_turns
from tests.support.input_drivers import PointerDriver
from tests.support.random_games import generate_random_game
from tests.support.route_classes import find_route_classes
from tests.support.save_files import SAVE_FIXTURES_DIRECTORY

KEYS = [
    *["space", "enter"] * 6,
    *ARROW_KEYS,
    *"0147²hsdctr",
    "f2",
    "command-v",
    "escape",
    "f1",
    "command-z",
    "tab",
    "backspace",
    "page_down",
]
GAMEPAD_BUTTONS = [
    "face_a",
    "face_b",
    "face_x",
    "face_y",
    "rtrigger",
    "start",
    "lshoulder",
    "dpad_down",
    "dpad_left",
    "lstick",
    "rstick",
    "back",
]


def generate_random_events(harness, rng):
    screen, window_rect = harness.screen, harness.screen.layout.window
    candidate_points = [
        harness.dice_controller.bubble.screen_circle[0],
        (rng.uniform(-20, window_rect.width), rng.uniform(-20, window_rect.height)),
    ]
    for panel in [screen.menu_panel] * 4 if screen.menu_panel.page else screen.panels:
        candidate_points += (
            [panel.project_point(panel.get_visible_rect(rng.choice(panel.targets)).centre)] if panel.targets else []
        )
    point, drag_end = (harness.to_window_point(rng.choice(candidate_points)) for _ in range(2))
    button_name = rng.choice(GAMEPAD_BUTTONS)
    return rng.choice(
        [
            *[[PointerDown(point), PointerUp(point)]] * 4,
            *[[KeyPress(rng.choice(KEYS))]] * 3,
            [KeyPress("enter"), KeyPress(rng.choice(KEYS)), KeyPress("command-z")],
            [PointerDown(point), PointerMove(drag_end)],
            [rng.choice([PointerMove(point), PointerUp(point), WheelScroll(point, rng.choice((-1, 1))), FocusLost()])],
            [
                rng.choice(
                    [
                        GamepadButton(button_name),
                        GamepadButton(button_name, is_down=False),
                        StickMove((rng.uniform(-1, 1), rng.uniform(-1, 1))),
                    ]
                )
            ],
            [TextInput(rng.choice("aÅ 0李=\x01{"))],
        ]
    )


def check_consistency_when_idle(harness):
    """Wait until the app is idle, then assert that the display and the save match the game log."""
    harness.screen.menu_panel.close_all()
    harness.run_frame([FocusLost(), StickMove((0, 0))])
    harness.wait_until(
        lambda: not harness.world.is_busy and harness.game.current_snapshot.phase in (Phase.CHOOSING, Phase.OVER)
    )
    game, screen = harness.game, harness.screen
    replayed_state = GameLog.from_moves(game.setup, game.log.moves).state
    assert game.state == replayed_state
    assert set(map(str, replayed_state.totals)) <= set(harness.get_texts(screen.hud.scorecard))
    if game.current_snapshot.visible_dice:
        assert harness.get_top_faces(harness.dice_controller.tray.node) == replayed_state.dice
    if game.current_snapshot.phase is Phase.CHOOSING and not game.current_snapshot.is_bot_turn:
        assert game.current_snapshot.can_throw or screen.hud.scorecard.targets
    harness.save_service.wait_until_idle()
    if game.setup.is_guided:
        return
    saved_game = next(
        listed_game
        for listed_game in list_saved_games(harness.save_service.directory)
        if listed_game["started"] == game.saved_game.started_at
    )
    assert [player["card"] for player in saved_game["players"]] == [
        scorecard.points_by_row for scorecard in replayed_state.scorecards
    ]


def send_random_input(harness, rng, step_count):
    """Send `step_count` random inputs with delayed storage and coach workers, then check consistency."""
    with (
        harness.limit_worker_rate("disk", interval_frames=rng.randint(1, 9)),
        harness.limit_worker_rate("coach", interval_frames=rng.randint(1, 9)),
    ):
        for _ in range(step_count):
            harness.run_frame(generate_random_events(harness, rng))
            if rng.random() < 0.01:
                harness.screen.apply_layout((rng.randint(240, 2000), rng.randint(240, 2000)))
    check_consistency_when_idle(harness)


@pytest.fixture
def rng(monkeypatch, seed):
    rng = random.Random(seed)
    monkeypatch.setattr("maxiyatzy.rules.dice_rng.generate_seed", lambda: rng.getrandbits(40))
    return rng


@pytest.mark.parametrize(("seed", "batch_count"), [(3, 12), pytest.param(4, 130, marks=pytest.mark.slow)])
def test_random_input_keeps_real_dice_game_consistent(start_app, rng, seed, batch_count):
    harness = start_app(seed=seed, fps=10)
    event_types = set()
    harness.game.listeners.append(lambda events: event_types.update(type(event).__name__ for event in events))
    for _ in range(batch_count):
        if not harness.game.setup.real_dice:
            harness.start_game(build_setup("Åsa", "Bo", "easy", rules=rng.choice(["maxi", "american"]), real_dice=True))
        send_random_input(harness, rng, 150)
    assert event_types >= {"FacesTyped", "DiceLanded", "RowScored"}


@pytest.mark.parametrize(("seed", "batch_count"), [(0, 12), pytest.param(2, 540, marks=pytest.mark.slow)])
def test_random_input_keeps_game_and_display_consistent(start_app, rng, seed, batch_count):
    harness = start_app(seed=seed, fps=10)
    event_types = set()
    harness.game.listeners.append(lambda events: event_types.update(type(event).__name__ for event in events))
    for _ in range(batch_count):
        send_random_input(harness, rng, 150)
    assert event_types >= {"DiceGrabbed", "DiceThrown", "DiceLanded", "KeepToggled", "RowScored", "ScoreUndone"}


# Control ids that lead to each page, starting from a finished two-player game with another game suspended.
NAVIGATION_PATHS = [
    "",
    "review",
    "review,steps",
    "review,decision 0",
    "review,progress",
    "menu",
    "menu,new game,waiting",
    "menu,players",
    "menu,players,name 0",
    "menu,players,name 0,tab edit,merge",
    "menu,new game",
    "menu,new game,code",
    "menu,new game,house rules",
    "menu,new game,house rules,tab rows,add points",
    "menu,new game,add person",
    "menu,today",
    "menu,settings,tab device,transfer",
    "menu,records",
    "menu,records,tab past,past 0",
    "menu,players,name 0,tab edit,rename",
    "menu,new game,add bot,name 1",
    "again,menu,players,add person",
    "menu,phones",
    "share",
    "menu,new game,add bot,head start 1",
    "menu,new game,add bot,lots",
    "end",
    "challenge",
    "offer",
    "offer to its own sender",
    "import",
    "challenge with no name",
    "menu,records,old game",
    "menu,records,old game,date",
    "menu,records,old game,add person",
    "menu,records,old game,person Bo",
    "day's code",
    "menu,settings,tab device,erase",
    "menu,learn,help",
    "menu,settings",
    "menu,new game,real dice,start,face 1,face 2,face 3,face 4,face 5,face 6,hint,confirm,why",
    "menu,new game,real dice,start,chance",
    "menu,new game,real dice,start,face 1,face 2,face 3,face 4,face 5,face 6,chance",
    "menu,new game,real dice,start,chance,number 20,chance",
    "saved rolls",
    "menu,learn",
]


@pytest.mark.parametrize(("seed", "step_count"), [(1, 80), pytest.param(5, 200, marks=pytest.mark.slow)])
def test_random_input_on_every_page_keeps_game_consistent(start_app, tmp_path, rng, seed, step_count):
    visited_route_types = set()
    for path_index, navigation_path in enumerate(NAVIGATION_PATHS):
        harness = start_app(tmp_path / str(path_index), fps=10)
        harness.start_game(build_setup("Åsa", day=TODAY))
        play_turns(harness.game, 1)
        harness.start_game(build_setup("Åsa", "Bo", rules="short"))
        play_turns(harness.game, 20)
        harness.wait_until_settled()
        if navigation_path == "end":
            harness.start_game(build_setup("Åsa", "Bo", seed=2))
            play_turns(harness.game, 2)
            PointerDriver(harness, None).press_targets("menu")
        # The challenge and reply pages require a finished solo game.
        if navigation_path.startswith(("challenge", "offer")):
            harness.start_game(build_setup("Player 1" if "no name" in navigation_path else "Åsa", rules="yatzy"))
            play_turns(harness.game, 15)
            if navigation_path == "challenge":
                harness.repository.save_replies(
                    (Challenge(generate_random_game(harness.game.setup.rules, 1, "Cy")),), "then"
                )
            harness.wait_until_settled()
        if navigation_path == "offer":
            harness.paste_text(
                challenge_token.encode_challenge(Challenge(generate_random_game(harness.game.setup.rules, 2, "Cy")))
            )
        elif navigation_path == "offer to its own sender":
            harness.paste_text(challenge_token.encode_challenge(harness.game.saved_game.shareable_challenge))
        elif navigation_path == "saved rolls":
            harness.start_game(build_setup("Åsa", "Bo", real_dice=True))
            PointerDriver(harness, None).press_cell(1, "rolls")
        elif navigation_path == "import":
            harness.screen.menu_panel.open_route(ImportRoute(SAVE_FIXTURES_DIRECTORY / "format-8.db"))
            harness.wait_until_settled()
        elif navigation_path == "day's code":
            harness.paste_text(game_code.encode_game_code(DEFAULT_RULES, derive_daily_seed(TODAY)))
            PointerDriver(harness, None).press_targets("done")
        else:
            PointerDriver(harness, None).press_targets(
                *filter(None, navigation_path.removesuffix(" with no name").split(","))
            )
        visited_route_types.add(type(harness.headless_app.router.focus.active_page_panel.open_page.route))
        send_random_input(harness, rng, step_count)
    assert visited_route_types == find_route_classes() - {ScoreSheetRoute}, "the score sheet route is phone-only"

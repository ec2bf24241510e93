from types import SimpleNamespace

import pytest
from panda3d.core import ButtonEvent, InputDevice
from panda3d.core import GamepadButton as EngineGamepadButton

from maxiyatzy.benchmark.synthetic_history import write_history
from maxiyatzy.desktop.ui.input.gamepad_reader import GamepadReader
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
from tests.support import input_drivers, screen_tours


@pytest.mark.parametrize(
    "driver_class", [input_drivers.PointerDriver, input_drivers.KeyboardDriver, input_drivers.GamepadDriver]
)
@pytest.mark.parametrize(("size", "text_size"), [((1280, 720), 100), ((640, 360), 150)])
def test_single_device_plays_game_and_reaches_every_screen(start_app, driver_class, size, text_size):
    harness = start_app(size=size, fps=15, text_size=text_size, speed="fast")
    screen_tours.play_game_and_visit_screens(driver_class(harness, harness.headless_app.router.focus))


def test_stick_direction_sets_throw_direction(start_app):
    def measure_mean_x(stick_position):
        harness = start_app(fps=30)
        harness.start_game(harness.game.setup)
        harness.run_frame([GamepadButton("rtrigger"), StickMove(stick_position)])
        harness.wait_seconds(0.5)
        harness.run_frame([GamepadButton("rtrigger", is_down=False)])
        harness.wait_seconds(0.5)  # before the dice rebound from the wall
        return sum(die.node.get_x() for die in harness.dice_controller.dice) / 6

    assert measure_mean_x((-1, 0)) < -1.5 < 1.5 < measure_mean_x((1, 0))


@pytest.mark.parametrize("interruption", [FocusLost(), GamepadButton("start"), KeyPress("escape")])
def test_interrupted_shake_is_cancelled_without_using_roll(start_app, interruption):
    harness = start_app()
    harness.run_frame([GamepadButton("face_x"), StickMove((1, 0))])
    assert harness.game.current_snapshot.phase is Phase.SHAKING
    harness.run_frame([interruption])
    harness.run_frame([GamepadButton("face_x", is_down=False)])
    assert (harness.game.current_snapshot.phase, harness.game.log.moves) == (Phase.CHOOSING, ())


class FakeGamepad:
    """Fake gamepad, because Panda3D's input devices can't be constructed from Python."""

    def __init__(self, vendor_id=0x045E, product_id=0x028E, button_names=()):
        self.vendor_id, self.product_id = vendor_id, product_id
        self.buttons = [SimpleNamespace(handle=SimpleNamespace(name=name)) for name in button_names]
        self.events = []
        self.axes = []

    def poll(self):
        pass

    def get_button_events(self):
        events, self.events = self.events, []
        return SimpleNamespace(events=events)


def test_gamepad_can_be_connected_and_disconnected():
    connected_gamepads, gamepad = [], FakeGamepad()
    gamepad_reader = GamepadReader(lambda: connected_gamepads)
    assert gamepad_reader.poll_events() == []
    connected_gamepads.append(gamepad)
    gamepad.events = [SimpleNamespace(button=EngineGamepadButton.face_x(), type=ButtonEvent.T_down)]
    values_by_axis = {InputDevice.Axis.left_x: 0.1, InputDevice.Axis.left_y: 1.0, InputDevice.Axis.right_trigger: 0.9}
    gamepad.axes = [SimpleNamespace(axis=axis, value=value) for axis, value in values_by_axis.items()]
    assert gamepad_reader.poll_events() == [GamepadButton("face_x"), StickMove((0.1, -1)), GamepadButton("rtrigger")]
    assert gamepad_reader.poll_events() == []
    connected_gamepads.clear()
    assert gamepad_reader.poll_events() == [FocusLost(), StickMove((0, 0))]


DUALSENSE = (0x054C, 0x0CE6)
SWITCH_PRO = (0x057E, 0x2009)
XBOX = (0x045E, 0x028E)


@pytest.mark.parametrize(
    ("platform", "device_ids", "reported", "expected"),
    [
        # Cross, circle, square, triangle, R2 and Options, or the buttons in the same positions.
        ("win32", DUALSENSE, "face_b face_x face_a face_y start rstick", "face_a face_b face_x face_y rtrigger start"),
        ("darwin", DUALSENSE, "face_b face_x face_a face_y rstick back", "face_a face_b face_x face_y rtrigger start"),
        ("win32", SWITCH_PRO, "face_a face_b face_x face_y start rstick", "face_a face_b face_x face_y rtrigger start"),
        (
            "linux",
            DUALSENSE,
            "face_a face_b face_y face_x rtrigger start",
            "face_a face_b face_x face_y rtrigger start",
        ),
        ("win32", XBOX, "face_a face_b face_x face_y start dpad_up", "face_a face_b face_x face_y start dpad_up"),
        ("darwin", DUALSENSE, "hat_left dpad_up hat_down", "dpad_left dpad_down"),  # this dpad_up is a stick click
        ("darwin", XBOX, "dpad_up", "dpad_up"),
    ],
)
def test_gamepad_buttons_are_mapped_by_position(platform, device_ids, reported, expected):
    gamepad = FakeGamepad(*device_ids, button_names=["hat_up"] if "hat" in reported else [])
    gamepad.events = [
        SimpleNamespace(button=SimpleNamespace(name=name), type=ButtonEvent.T_down) for name in reported.split()
    ]
    assert GamepadReader(lambda: [gamepad], platform).poll_events() == [
        GamepadButton(name) for name in expected.split()
    ]


@pytest.mark.parametrize(
    ("platform", "expected_events"), [("win32", []), ("darwin", []), ("linux", [GamepadButton("rtrigger")])]
)
def test_right_stick_reported_as_trigger_is_ignored(platform, expected_events):
    gamepad = FakeGamepad(*DUALSENSE)
    gamepad.axes = [SimpleNamespace(axis=InputDevice.Axis.right_trigger, value=0.9)]
    assert GamepadReader(lambda: [gamepad], platform).poll_events() == expected_events


@pytest.mark.parametrize("key", ["f11", "control-command-f"])
def test_fullscreen_shortcut_enables_fullscreen(start_app, key):
    harness = start_app()
    harness.press_keys(key)
    assert harness.preferences.current.fullscreen


def test_long_list_scrolls_by_drag_or_wheel_without_activating_item(start_app, tmp_path):
    write_history(tmp_path, 300)
    harness = start_app()
    input_drivers.PointerDriver(harness, None).press_targets("menu", "records", "tab past")
    menu_panel, (x, y) = harness.screen.menu_panel, harness.locate_target("past 5")
    for event in (PointerDown((x, y)), PointerMove((x, y - 100)), PointerMove((x, y - 200))):
        harness.run_frame([event])
    assert harness.locate_target("past 5") == pytest.approx((x, y - 200), abs=1)
    harness.run_frame([PointerUp((x, y - 200))])
    assert menu_panel.page.title == "Records"
    harness.run_frame([WheelScroll((x, y), 1)] * 400)
    assert menu_panel.get_visible_rect(menu_panel.find_target("past 199")).height > 40
    assert len(menu_panel.targets) < 50
    harness.run_frame([WheelScroll((x, y), -1)] * 400)
    input_drivers.PointerDriver(harness, None).press_targets("next")
    assert {"300 games", "201–300"} <= set(harness.get_texts())


def test_name_field_accepts_unicode_up_to_length_limit(start_app):
    harness = start_app()
    input_drivers.PointerDriver(harness, None).press_targets("menu", "new game", "name 0")
    harness.run_frame([TextInput(character) for character in "  A\u030asa\x01 李 {x}%s"])
    harness.press_keys("space", "backspace")
    assert "Åsa 李 {x}%" in harness.get_texts(harness.screen.menu_panel)
    harness.run_frame([TextInput("w")] * 30)
    assert "At most 20 characters." in harness.get_texts(harness.screen.menu_panel)
    harness.press_keys("enter", "enter", "arrow_down", "arrow_down")
    harness.tap_target("start")
    assert harness.game.current_snapshot.current_player.name == "Åsa 李 {x}%wwwwwwwwww"


def test_reduced_motion_disables_idle_animation_and_shortens_throw(start_app, tmp_path):
    def measure_animation(speed):
        harness = start_app(tmp_path / speed, speed=speed)
        harness.wait_seconds(2)
        initial_height = harness.dice_controller.bubble.position.z
        harness.wait_seconds(1)
        height_change, throw_start_time, particle_nodes = (
            abs(harness.dice_controller.bubble.position.z - initial_height),
            harness.time,
            [],
        )
        harness.after_frame_callback = lambda: particle_nodes.extend(
            harness.world.layers.overlay.find_all_matches("particles")
        )
        harness.press_keys("space")
        harness.wait_for_landing()
        return height_change > 0.01, bool(particle_nodes), harness.time - throw_start_time

    (*normal_effect_flags, normal_duration_s), (*reduced_effect_flags, reduced_duration_s) = (
        measure_animation("normal"),
        measure_animation("reduced"),
    )
    assert (normal_effect_flags, reduced_effect_flags) == ([True, True], [False, False])
    assert reduced_duration_s < normal_duration_s * 0.6


def test_name_field_keeps_joiners_and_normalizes_whitespace(start_app):
    harness = start_app()
    input_drivers.PointerDriver(harness, None).press_targets("menu", "new game", "name 0")
    harness.run_frame([TextInput(character) for character in "محمد\u200cنبی\u00a0Berg\t\r"])
    harness.press_keys("enter", "enter")
    harness.tap_target("start")
    assert harness.game.current_snapshot.current_player.name == "محمد\u200cنبی Berg"

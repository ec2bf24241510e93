import itertools
import math
import random

import pytest
from panda3d.core import LVector3f as Vec3

from maxiyatzy.desktop.scene.bubble import RADIUS, REST_POSITION
from maxiyatzy.desktop.scene.physics.bodies import Surface
from maxiyatzy.desktop.ui.kit.input_events import FocusLost, PointerDown, PointerMove
from maxiyatzy.game.commands import ToggleKeep

DIE_CORNERS = [Vec3(*corner) for corner in itertools.product((-0.43, 0.43), repeat=3)]  # corners of the rounded mesh


@pytest.mark.parametrize("fps", [5, 144])
@pytest.mark.parametrize("frame_count", [600, pytest.param(10_000, marks=pytest.mark.slow)])
def test_dice_stay_inside_bubble_during_violent_shake(start_app, fps, frame_count):
    harness, rng, impacts = start_app(fps=fps), random.Random(fps), []
    harness.world.sound.play_impact = impacts.append
    harness.run_frame([PointerDown(harness.dice_controller.bubble.screen_circle[0])])
    scene_root, max_distance = harness.world.layers.dynamic, 0
    for frame_index in range(frame_count):
        harness.run_frame(
            [PointerMove((rng.uniform(-500, 1800), rng.uniform(-500, 1200)))]
            if frame_index % max(fps // 14, 1) == 0
            else []
        )
        die_corners = (
            scene_root.get_relative_point(die.node, corner)
            for die in harness.dice_controller.dice
            for corner in DIE_CORNERS
        )
        max_distance = max(
            max_distance, *((corner - harness.dice_controller.bubble.position).length() for corner in die_corners)
        )
    print(f"\nthe farthest corner at {fps} fps: {max_distance:.2f} of {RADIUS}")
    assert 2 < max_distance < RADIUS
    assert {impact.surface for impact in impacts} == {Surface.DIE, Surface.BUBBLE}


@pytest.mark.parametrize("size", [(1280, 720), (360, 640), (3840, 2160)])
def test_bubble_follows_pointer(start_app, size):
    harness = start_app(size=size)
    (x, y), die_size = harness.dice_controller.bubble.screen_circle[0], harness.screen.layout.die_size
    harness.run_frame([PointerDown(harness.to_window_point((x, y)))])
    for offset_x, offset_y in ((-6, -4), (6, 2), (0, -5.5), (2, -1)):
        pointer_position = (x + offset_x * die_size, y + offset_y * die_size)
        harness.run_frame([PointerMove(harness.to_window_point(pointer_position))])
        harness.wait_seconds(1)
        assert math.dist(harness.dice_controller.bubble.screen_circle[0], pointer_position) < 1


def test_bubble_lags_on_fast_drag_and_tracks_small_drag(start_app):
    harness = start_app()
    (x, y), die_size = harness.dice_controller.bubble.screen_circle[0], harness.screen.layout.die_size
    harness.run_frame([PointerDown((x, y)), PointerMove((x + 2 * die_size, y))])
    harness.wait_seconds(0.25)
    assert math.dist(harness.dice_controller.bubble.screen_circle[0], (x + 2 * die_size, y)) < 1
    harness.run_frame([PointerMove((x + 10 * die_size, y))])
    harness.wait_seconds(0.12)
    assert 2.5 < harness.dice_controller.bubble.position.x < 4


def get_visible_ghost_indices(harness):
    """Return the indices of the dice with a visible `ghost` node, asserting that each is inside the bubble."""
    visible_ghosts = {
        die_index: die.ghost for die_index, die in enumerate(harness.dice_controller.dice) if not die.ghost.is_hidden()
    }
    assert all(
        (ghost.get_pos() - harness.dice_controller.bubble.position).length() < RADIUS - 0.8
        for ghost in visible_ghosts.values()
    )
    return list(visible_ghosts)


def test_bubble_displays_unkept_dice_before_grab(start_app):
    harness = start_app()
    bubble = harness.dice_controller.bubble
    assert all((die.pose.position - bubble.position).length() < 2 for die in harness.dice_controller.dice)
    assert get_visible_ghost_indices(harness) == []
    harness.roll_dice()
    assert get_visible_ghost_indices(harness) == [0, 1, 2, 3, 4, 5]
    for toggled_die_indices, unkept_die_indices in (((1, 4), [0, 2, 3, 5]), ((1,), [0, 1, 2, 3, 5])):
        for die_index in toggled_die_indices:
            harness.screen.dispatch_command(ToggleKeep(die_index))
        harness.wait_until_settled()
        assert get_visible_ghost_indices(harness) == unkept_die_indices
        assert harness.get_top_faces(harness.dice_controller.tray.node) == harness.game.state.dice

    harness.run_frame([PointerDown(bubble.screen_circle[0])])
    assert get_visible_ghost_indices(harness) == unkept_die_indices, (
        "ghosts stay visible until the dice reach the bubble"
    )
    harness.wait_seconds(0.3)
    assert get_visible_ghost_indices(harness) == []
    harness.run_frame([FocusLost()])
    harness.wait_until_settled()
    assert get_visible_ghost_indices(harness) == unkept_die_indices
    harness.roll_dice()
    harness.roll_dice()
    assert (harness.game.current_snapshot.can_throw, get_visible_ghost_indices(harness)) == (False, [])


def test_click_missing_landed_die_uses_no_roll(start_app):
    harness = start_app()
    harness.press_keys("space")
    harness.wait_for_landing()
    harness.wait_seconds(0.2)
    x, y = harness.world.view.project_point(REST_POSITION)
    candidate_points = ((x + offset_x, y + 20) for offset_x in range(-60, 61, 10))
    harness.click_point(
        next(point for point in candidate_points if harness.dice_controller.find_die_on_lawn(point) is None)
    )
    harness.wait_until_settled()
    assert harness.game.state.rolls_left == 2


@pytest.mark.parametrize("fps", [144, 240])
def test_bubble_and_dice_move_smoothly_at_high_frame_rate(start_app, fps):
    harness = start_app(fps=fps)
    x, y = harness.dice_controller.bubble.screen_circle[0]
    harness.run_frame([PointerDown((x, y))])
    harness.wait_seconds(0.6)
    bubble_x_positions, die_positions = [], []
    for frame_index in range(fps // 2):
        harness.run_frame([PointerMove((x + 300 * frame_index / fps, y))])
        bubble_x_positions.append(harness.dice_controller.bubble.position.x)
        die_positions.append(
            tuple(harness.dice_controller.dice[0].node.get_pos() - harness.dice_controller.bubble.position)
        )
    x_deltas = [next_x - previous_x for previous_x, next_x in itertools.pairwise(bubble_x_positions[fps // 4 :])]
    assert min(x_deltas) > 0.8 * max(x_deltas)
    assert len(set(die_positions[: fps // 8])) == fps // 8


def test_focus_loss_cancels_grab_without_using_roll(start_app):
    harness = start_app()
    harness.roll_dice()
    faces_before_grab = harness.game.state.dice
    harness.run_frame([PointerDown(harness.dice_controller.bubble.screen_circle[0]), PointerMove((100, 400))])
    harness.wait_seconds(0.5)
    harness.run_frame([FocusLost()])
    harness.wait_seconds(0.8)
    assert (harness.game.state.rolls_left, harness.get_top_faces(harness.dice_controller.tray.node)) == (
        2,
        faces_before_grab,
    )
    assert (harness.dice_controller.bubble.position - REST_POSITION).length() < 0.3

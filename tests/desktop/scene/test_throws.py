"""Throws through the real input, scene and physics code, with results read from the dice's scene nodes."""

import itertools
import json
import math
import random
import statistics
from dataclasses import replace

import pytest
from panda3d.core import LVector3f as Vec3

from maxiyatzy.benchmark.throws import measure_die_travels, simulate_throw
from maxiyatzy.desktop.scene.bubble import REST_POSITION
from maxiyatzy.desktop.scene.bubble_dice import FLOAT_OFFSETS
from maxiyatzy.desktop.scene.physics import launch, lawn, rotation, throw_planner
from maxiyatzy.desktop.scene.physics.bodies import Surface
from maxiyatzy.desktop.scene.physics.flight import BURST_S, Flight
from maxiyatzy.desktop.scene.physics.roll_simulation import FRAME_DURATION_S
from maxiyatzy.desktop.scene.physics.rotation import Pose
from maxiyatzy.desktop.ui.kit.input_events import PointerDown, PointerMove, PointerUp
from maxiyatzy.game.commands import ToggleKeep
from maxiyatzy.game.phase import Phase
from tests.support.cli_process import run_cli_process

DIE_CORNERS = [Vec3(*corner) for corner in itertools.product((-0.5, 0.5), repeat=3)]
INITIAL_POSES = [Pose(REST_POSITION + corner, rotation.CUBE_SYMMETRIES[0]) for corner in FLOAT_OFFSETS]


def assert_valid_resting_poses(harness, die_nodes):
    scene_root = harness.world.layers.dynamic
    for node in die_nodes:
        corners = [scene_root.get_relative_point(node, corner) for corner in DIE_CORNERS]
        assert sorted(corner.z for corner in corners) == pytest.approx([0] * 4 + [1] * 4, abs=0.04), "tilted or stacked"
        assert lawn.compute_normalized_radius(node.get_x(), node.get_y()) < 1, "off the lawn"
        assert all(
            harness.screen.layout.play_area.contains_point(harness.world.view.project_point(Vec3(corner)))
            for corner in corners
        )
    for first_node, second_node in itertools.permutations(die_nodes, 2):
        corners = (first_node.get_relative_point(second_node, corner) for corner in DIE_CORNERS)
        assert all(max(map(abs, corner)) > 0.5 for corner in corners), "overlapping"
        assert first_node.get_distance(second_node) > 1.04, "touching"


def assert_face_correction_is_hidden(flight):
    """Assert that each die mesh in `flight` rotates smoothly while airborne.

    From the frame before ground contact, the mesh must rotate with its physics body.
    """
    simulated_frames = flight.recording.frames
    displayed_frames = [
        flight.sample_poses(BURST_S + index * FRAME_DURATION_S) for index in range(len(simulated_frames))
    ]
    for mesh_poses, body_poses in zip(
        zip(*displayed_frames, strict=True), zip(*simulated_frames, strict=True), strict=True
    ):
        touchdown_index = next(index for index, pose in enumerate(mesh_poses) if pose.position.z < 0.87)
        mesh_rotations = [
            rotation.compute_shortest_rotation(pose.rotation, next_pose.rotation)
            for pose, next_pose in itertools.pairwise(mesh_poses)
        ]
        body_rotations = [
            rotation.compute_shortest_rotation(pose.rotation, next_pose.rotation)
            for pose, next_pose in itertools.pairwise(body_poses)
        ]
        corrected_rotations = [
            mesh_rotation
            for mesh_rotation, body_rotation in zip(mesh_rotations, body_rotations, strict=True)
            if (mesh_rotation - body_rotation).length() >= 0.01
        ]
        assert all(mesh_rotation.length() < 0.6 for mesh_rotation in corrected_rotations), (
            "mid-air rotation step is too large"
        )
        assert mesh_rotations[0].length() > body_rotations[0].length() / 3, "initial rotation is too slow"
        grounded_rotations = zip(
            mesh_rotations[touchdown_index - 1 :], body_rotations[touchdown_index - 1 :], strict=True
        )
        assert all((mesh_step - body_step).length() < 0.01 for mesh_step, body_step in grounded_rotations)
        assert (
            max((pose.position - next_pose.position).length() for pose, next_pose in itertools.pairwise(mesh_poses))
            < 0.7
        ), "position step is too large"
        assert min(pose.position.z for pose in mesh_poses) > 0.49, "sunk into the ground"


def compute_median_distance(flights):
    return statistics.median(travel.distance for flight in flights for travel in measure_die_travels(flight))


def perform_random_throw(harness, rng):
    """Throw the dice in `harness` with a position, direction and speed drawn from `rng`."""
    if rng.random() < 0.5:
        angle, speed = rng.uniform(0, math.tau), rng.choice([0, 5, 15, 40, 90, 300])
        harness.throw_dice((speed * math.cos(angle), speed * math.sin(angle)), shake_s=rng.uniform(0.01, 0.4))
        return
    harness.run_frame([PointerDown(harness.dice_controller.bubble.screen_circle[0])])
    harness.run_frame([PointerMove((rng.uniform(-100, 1400), rng.uniform(-100, 800)))])
    harness.wait_seconds(rng.uniform(0.02, 0.35))
    harness.run_frame([PointerUp((rng.uniform(-100, 1400), rng.uniform(-100, 800)))])


@pytest.mark.parametrize("throw_count", [120, pytest.param(2000, marks=pytest.mark.slow)])
def test_thrown_dice_rest_flat_separate_and_visible_on_scored_faces(start_app, throw_count):
    harness, rng = start_app(fps=30), random.Random(throw_count)
    throw_durations_s, attempt_counts, dice_counts = [], [], set()
    for _ in range(throw_count):
        game = harness.game
        if game.current_snapshot.visible_dice:
            die_indices_to_throw = rng.sample(range(6), rng.randint(1, 6))
            for die_index in range(6):
                if game.current_snapshot.kept[die_index] == (die_index in die_indices_to_throw):
                    harness.screen.dispatch_command(ToggleKeep(die_index))
            harness.wait_until_settled()
        kept_nodes = [
            die.node
            for die, is_kept in zip(harness.dice_controller.dice, game.current_snapshot.kept, strict=True)
            if is_kept
        ]
        unkept_die_indices = [die_index for die_index, is_kept in enumerate(game.current_snapshot.kept) if not is_kept]
        kept_transforms = [node.get_transform() for node in kept_nodes]

        perform_random_throw(harness, rng)
        release_time = harness.time
        harness.wait_until(lambda: harness.dice_controller.flight)
        attempt_counts.append(harness.dice_controller.flight.recording.attempt_count)
        assert_face_correction_is_hidden(harness.dice_controller.flight)
        harness.wait_for_landing()
        throw_durations_s.append(harness.time - release_time)
        dice_counts.add(len(unkept_die_indices))

        assert_valid_resting_poses(
            harness, [harness.dice_controller.dice[die_index].node for die_index in unkept_die_indices]
        )
        assert [harness.get_top_faces()[die_index] for die_index in unkept_die_indices] == [
            game.state.dice[die_index] for die_index in unkept_die_indices
        ]
        assert [node.get_transform() for node in kept_nodes] == kept_transforms
        harness.wait_until_settled()
        assert harness.get_top_faces(harness.dice_controller.tray.node) == game.state.dice
        if not game.state.rolls_left:
            harness.score_row(harness.choose_best_row())
            harness.wait_until_settled()
            if game.current_snapshot.phase is Phase.OVER:
                harness.tap_target("again")
    fallback_count = sum(attempt_count > throw_planner.MAX_ATTEMPTS for attempt_count in attempt_counts)
    print(
        f"\n{throw_count} throws: median {statistics.median(throw_durations_s):.2f} s, longest "
        f"{max(throw_durations_s):.2f} s"
    )
    print(
        f"simulations per throw: mean {statistics.mean(attempt_counts):.2f}, max {max(attempt_counts)}; fallbacks "
        f"{fallback_count}"
    )
    assert dice_counts == {1, 2, 3, 4, 5, 6}
    assert statistics.median(throw_durations_s) <= 1.8  # simulated time, independent of machine speed
    assert max(throw_durations_s) <= 3
    assert statistics.mean(attempt_counts) <= 1.3
    assert fallback_count <= throw_count / 500


def test_throw_benchmark_runs_headless_and_meets_thresholds():
    metrics = json.loads(run_cli_process("benchmark", "throws", "--json").stdout)
    assert metrics["path_hard"] >= 7
    assert metrics["tumbles_hard"] >= 4
    assert metrics["seconds_hard"] <= 2
    assert metrics["tries_hard"] <= 1.3
    assert metrics["path_drop"] <= 2.5


def test_roll_distance_increases_with_swing_speed():
    rng = random.Random(0)
    directions = [Vec3(math.cos(angle), math.sin(angle), 0) for angle in range(19)]
    median_distances = [
        compute_median_distance(simulate_throw(direction * speed, rng) for direction in directions)
        for speed in (0, 8, 16, 35)
    ]
    print("\nmedian paths:", *(f"{distance:.1f}" for distance in median_distances))
    assert all(
        slower_distance + 0.8 < faster_distance
        for slower_distance, faster_distance in itertools.pairwise(median_distances)
    )


@pytest.mark.parametrize("degrees", [0, 45, 90, 135, 180])
@pytest.mark.parametrize("speed", [12, 60])
def test_dice_travel_in_swing_direction(degrees, speed):
    rng = random.Random(degrees)
    direction = Vec3(math.cos(math.radians(degrees)), math.sin(math.radians(degrees)), 0)
    displacement = Vec3(0)
    for _ in range(6):
        flight = simulate_throw(direction * speed, rng)
        for release_pose, later_pose in zip(flight.sample_poses(0), flight.sample_poses(0.4), strict=True):
            displacement += later_pose.position - release_pose.position
    assert direction.xy.dot(displacement.xy.normalized()) > 0.8


def test_different_swings_give_distinct_landing_positions(start_app):
    harness = start_app(fps=30)

    def measure_mean_position(velocity):
        landing_positions = []
        for seed in range(32):
            harness.throw_dice(velocity, shake_s=0.2)
            harness.wait_for_landing()
            landing_positions += [die.node.get_pos() for die in harness.dice_controller.dice]
            harness.game.lifecycle.start_game(replace(harness.game.setup, seed=seed))
            harness.dice_controller.show_dice((), harness.game.current_snapshot.kept, can_throw=True, immediately=True)
            harness.wait_until_settled()
        return statistics.mean(position.x for position in landing_positions), statistics.mean(
            position.y for position in landing_positions
        )

    left_mean, drop_mean, soft_mean, right_mean, forward_mean = (
        measure_mean_position(velocity) for velocity in ((-50, 0), (0, 0), (8, 0), (50, 0), (0, -50))
    )
    print(
        "\nmean landing positions:",
        *(f"({x:.1f}, {y:.1f})" for x, y in (left_mean, drop_mean, soft_mean, right_mean, forward_mean)),
    )
    assert left_mean[0] + 2.5 < drop_mean[0] < min(soft_mean[0], right_mean[0]) - 1
    assert drop_mean[1] + 1 < forward_mean[1]


@pytest.mark.parametrize("drag_offset", [(160, 0), (-300, -60), (0, -170)])
def test_fast_mouse_flick_produces_hard_throw(start_app, drag_offset):
    """A release while the pointer accelerates over `drag_offset` in 1/6 s gives a hard throw."""
    harness, flights = start_app(), []
    for _ in range(8):
        x, y = harness.dice_controller.bubble.screen_circle[0]
        harness.run_frame([PointerDown((x, y))])
        harness.wait_seconds(0.3)
        drag_points = [
            (x + drag_offset[0] * (frame_index / 10) ** 2, y + drag_offset[1] * (frame_index / 10) ** 2)
            for frame_index in range(11)
        ]
        for point in drag_points[:-1]:
            harness.run_frame([PointerMove(point)])
        harness.run_frame([PointerUp(drag_points[-1])])
        harness.wait_until(lambda: harness.dice_controller.flight)
        flights.append(harness.dice_controller.flight)
        harness.wait_for_landing()
        harness.game.lifecycle.start_rematch()
        harness.wait_until_settled()
    print(f"\nmedian path: {compute_median_distance(flights):.1f}")
    assert compute_median_distance(flights) >= 7


def test_default_throw_has_medium_distance_and_varied_direction():
    rng = random.Random(0)
    flights = [Flight(INITIAL_POSES, launch.generate_throw_velocity(rng), [1] * 6, rng) for _ in range(30)]
    mean_x_positions = [
        statistics.mean(pose.position.x for pose in flight.sample_poses(flight.duration)) for flight in flights
    ]
    print(f"\nmedian path: {compute_median_distance(flights):.1f}")
    assert 4 < compute_median_distance(flights) < 7
    assert min(mean_x_positions) < -2 < 2 < max(mean_x_positions)


def test_hard_throw_collides_with_dice_and_wall():
    rng = random.Random(0)
    flights = [
        simulate_throw(Vec3(math.cos(angle), math.sin(angle), 0) * launch.HARD_THROW_SPEED, rng) for angle in range(19)
    ]
    for surface in (Surface.DIE, Surface.STONE):
        impact_counts = [
            sum(impact.surface is surface and impact.impulse > 4 for impact in flight.recording.impacts)
            for flight in flights
        ]
        assert statistics.median(impact_counts) >= 2, surface


@pytest.mark.parametrize("seed", range(10))
def test_dice_deflect_only_near_ground_wall_or_other_die(seed):
    rng = random.Random(seed)
    flight = Flight(INITIAL_POSES, Vec3(90 * math.cos(seed), 90 * math.sin(seed), 0), [1] * 6, rng)
    bounce_count = 0
    for previous_poses, current_poses, next_poses in zip(
        *(flight.recording.frames[offset:] for offset in range(3)), strict=False
    ):
        for die_index, pose in enumerate(current_poses):
            velocity_change = (
                next_poses[die_index].position - pose.position * 2 + previous_poses[die_index].position
            ) / FRAME_DURATION_S
            if math.hypot(velocity_change.x, velocity_change.y) > 1:
                bounce_count += 1
                is_near_die = any(
                    0 < (other_pose.position - pose.position).length() < 2.1 for other_pose in current_poses
                )
                is_near_wall = (
                    pose.position.z < lawn.get_wall_height(*pose.position.xy) + 0.9
                    and lawn.compute_normalized_radius(*pose.position.xy) > 0.78
                )
                assert pose.position.z < 1.4 or is_near_die or is_near_wall
    assert bounce_count


def test_fallback_places_dice_flat_and_separate_on_requested_faces():
    faces = [6, 5, 4, 3, 2, 1]
    flight = Flight(INITIAL_POSES, Vec3(99, 0, 0), faces, random.Random(0), max_attempts=0)
    final_poses = flight.sample_poses(flight.duration)
    assert [rotation.get_top_face(pose.rotation) for pose in final_poses] == faces
    assert all(
        rotation.compute_tilt_degrees(pose.rotation) < 0.1 and pose.position.z == pytest.approx(0.5)
        for pose in final_poses
    )
    assert (
        min(
            (first_pose.position - second_pose.position).length()
            for first_pose, second_pose in itertools.combinations(final_poses, 2)
        )
        > 1.5
    )


def test_die_tumbles_when_face_is_unchanged():
    flight = Flight(INITIAL_POSES[:1], Vec3(0), [rotation.get_top_face(INITIAL_POSES[0].rotation)], random.Random(0))
    assert (
        len({rotation.get_top_face(flight.sample_poses(frame_index / 60)[0].rotation) for frame_index in range(90)})
        >= 3
    )


def test_key_press_and_fast_setting_shorten_throw(start_app, tmp_path):
    def measure_throw_duration(directory_name, skip_animation=False, **settings):
        harness = start_app(tmp_path / directory_name, **settings)
        harness.press_keys("space")
        harness.wait_seconds(0.5)
        if skip_animation:
            harness.press_keys("space")
        harness.wait_for_landing()
        assert harness.game.state.rolls_left == 2
        return harness.time

    normal_duration_s = measure_throw_duration("normal")
    skipped_duration_s = measure_throw_duration("hurried", skip_animation=True)
    fast_duration_s = measure_throw_duration("fast", speed="fast")
    print(
        f"\nfrom Space to the result: {normal_duration_s:.2f} s, skipped {skipped_duration_s:.2f} s, on Fast "
        f"{fast_duration_s:.2f} s"
    )
    assert max(skipped_duration_s, fast_duration_s) < min(normal_duration_s - 0.4, 1.05)

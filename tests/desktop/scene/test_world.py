"""Headless tests of `World`: daylight, fox animation and celebrations."""

import random

import pytest
from panda3d.core import LVector3f as Vec3

from maxiyatzy.common.seasons import SEASONS
from maxiyatzy.desktop.platform.window import configure_engine
from maxiyatzy.desktop.scene import board
from maxiyatzy.desktop.scene.stage import Appearance
from maxiyatzy.desktop.scene.world import World

FRAME_S = 1 / 60


@pytest.fixture
def world():
    configure_engine()
    world = World(6, random.Random(1))
    world.view.set_viewport((1280, 720), (340, 300), 30)
    world.dice_controller.tray.apply_layout((340, 620), 50)
    world.dice_controller.show_dice((), (False,) * 6, can_throw=True, immediately=True)
    world.set_appearance(Appearance())
    sample_frames(world, 1)
    return world


def sample_frames(world, duration_s, measure=lambda: None):
    samples = []
    for _ in range(round(duration_s / FRAME_S)):
        world.update_frame(FRAME_S, ambient_time=0)
        samples.append(measure())
    return samples


def count_particle_bursts(world):
    return len(world.layers.overlay.find_all_matches("particles"))


def test_daylight_eases_to_progress_without_blocking_input(world):
    for progress, is_decreasing in ((0.8, False), (0.1, True)):
        world.set_game_progress(progress)
        assert not world.is_busy
        time_of_day_samples = sample_frames(world, 5, lambda: world.layers.uniforms.time_of_day)
        assert time_of_day_samples == sorted(time_of_day_samples, reverse=is_decreasing)
        assert abs(time_of_day_samples[0] - progress) > 0.5
        assert time_of_day_samples[-1] == progress


@pytest.mark.parametrize(("progress", "expected_hour"), [(0.4, 0.4), (1.5, 1), (-1, 0)])
def test_immediate_daylight_change_is_clamped(world, progress, expected_hour):
    world.set_game_progress(0.9, immediately=True)
    world.set_game_progress(progress, immediately=True)
    assert world.layers.uniforms.time_of_day == expected_hour


def test_fox_head_tracks_bubble(world):
    def measure_gaze_x(bubble_x):
        world.dice_controller.drag_bubble(world.view.project_point(Vec3(bubble_x, -1, 4)))
        sample_frames(world, 1.5)
        return world.layers.dynamic.get_relative_vector(world.fox.head, Vec3(0, -1, 0)).normalized().x

    world.dice_controller.grab_bubble((False,) * 6)
    assert measure_gaze_x(-6.5) < 0 < 0.5 < measure_gaze_x(5)


def test_celebration_scales_with_strength_and_returns_to_rest(world):
    rest_height = world.fox.pivot.get_z()
    metrics_per_strength = []
    for strength in (0.3, 0.6, 1):
        world.start_celebration(strength)
        burst_count = count_particle_bursts(world)
        fox_heights, intensities = zip(
            *sample_frames(world, 4, lambda: (world.fox.pivot.get_z(), world.celebration.intensity)), strict=True
        )
        metrics_per_strength.append(
            (
                max(fox_heights) - rest_height,
                sum(height > rest_height for height in fox_heights),
                sum(intensities),
                burst_count + 1,
            )
        )
        assert (fox_heights[-1], intensities[-1], count_particle_bursts(world), world.is_busy) == (
            rest_height,
            0,
            0,
            False,
        )
    for weak_metric, medium_metric, strong_metric in zip(*metrics_per_strength, strict=True):
        assert 0 < weak_metric < medium_metric < strong_metric


def test_weak_celebration_does_not_interrupt_strong_one(world):
    world.start_celebration(1)
    sample_frames(world, 0.3)
    world.start_celebration(0.3)
    assert max(sample_frames(world, 1.2, lambda: abs(world.fox.pivot.get_r()))) > 170, "the fox must somersault"
    assert world.celebration.intensity > 0.9


def test_reduced_motion_cancels_and_suppresses_celebrations(world):
    rest_pose = world.fox.pivot.get_transform()
    world.start_celebration(0.3)
    sample_frames(world, 0.2)
    world.set_appearance(Appearance(reduced_motion=True))
    world.start_celebration(1)
    samples = sample_frames(
        world, 1, lambda: (world.fox.pivot.get_transform(), world.celebration.intensity, count_particle_bursts(world))
    )
    assert all(
        pose.get_mat() == rest_pose.get_mat() and (intensity, burst_count) == (0, 0)
        for pose, intensity, burst_count in samples
    )


def test_season_change_updates_scorecard_islet_without_leaking_nodes(world):
    board.build_board_stand(world.layers.static.attach_new_node("card"), 500, 600, frame_thickness=16, leg_length=40)

    def apply_season(season):
        world.set_appearance(Appearance(season=season))
        layers = (world.layers.static, world.layers.dynamic, world.layers.overlay)
        islet_vertex_data = world.layers.static.find("card/**/stand").node().get_geom(0).get_vertex_data()
        return bytes(islet_vertex_data.get_array(0)), sum(len(layer.find_all_matches("**")) for layer in layers)

    first_cycle_results = [apply_season(season) for season in SEASONS]
    assert len({islet_bytes for islet_bytes, _ in first_cycle_results}) == len(SEASONS)
    assert [apply_season(season) for season in SEASONS] == first_cycle_results

"""The scene's response to game progress, the date and the settings."""

import pytest

from maxiyatzy.benchmark.scripted_player import find_seed_for_first_roll
from tests.support.app_harness import build_setup, create_clock, play_turns
from tests.support.input_drivers import PointerDriver


def test_daylight_tracks_progress_across_undo_restart_and_new_game(start_app):
    def wait_and_get_time_of_day(harness):
        harness.wait_seconds(5)
        return harness.world.layers.uniforms.time_of_day

    harness = start_app(fps=10)
    harness.start_game(build_setup("Aino", "Bo"))
    assert wait_and_get_time_of_day(harness) == 0
    play_turns(harness.game, 11)
    assert wait_and_get_time_of_day(harness) == pytest.approx(11 / 40)
    harness.tap_target("undo")
    assert wait_and_get_time_of_day(harness) == pytest.approx(10 / 40)
    harness.save_service.wait_until_idle()
    assert start_app(seed=None).world.layers.uniforms.time_of_day == pytest.approx(10 / 40), "wrong first frame"
    harness.start_game(build_setup("Aino"))
    assert wait_and_get_time_of_day(harness) == 0


@pytest.mark.parametrize(
    ("region", "december_season", "april_season"), [("fi_FI", "winter", "spring"), ("en_AU", "summer", "autumn")]
)
def test_season_follows_date_and_region_by_default(start_app, monkeypatch, region, december_season, april_season):
    monkeypatch.setenv("LC_ALL", f"{region}.UTF-8")
    harness = start_app(fps=10)
    assert harness.world.appearance.season == december_season
    harness.repository.clock = create_clock(2027, 4, 1)
    harness.start_game(build_setup("Aino"))
    assert harness.world.appearance.season == april_season
    PointerDriver(harness, None).press_targets("menu", "settings", "season winter")
    assert harness.world.appearance.season == "winter"


def test_celebration_level_increases_with_roll_value(start_app, tmp_path):
    def measure_celebration_level(faces):
        harness = start_app(tmp_path / str(faces), seed=find_seed_for_first_roll(faces), fps=20)
        intensity_samples = []
        harness.after_frame_callback = lambda: intensity_samples.append(harness.world.celebration.intensity)
        harness.roll_dice()
        harness.wait_seconds(0.5)
        return max(intensity_samples)

    assert (
        0
        == measure_celebration_level((1, 1, 2, 4, 5, 6))
        < measure_celebration_level((1, 2, 3, 4, 5, 6))
        < measure_celebration_level((2,) * 6)
        == 1
    )


def test_music_volume_is_independent_and_mute_silences_both(start_app):
    harness = start_app(fps=10)
    driver = PointerDriver(harness, None)
    driver.press_targets("menu", "settings", "tab device")

    def press_and_get_volumes(control_id):
        driver.press_targets(control_id)
        return harness.world.sound._volume, harness.world.sound._music_volume

    effects_volume, _ = press_and_get_volumes("volume 3")
    assert press_and_get_volumes("music 5") == (effects_volume, 1)
    assert press_and_get_volumes("music 0") == (effects_volume, 0)
    assert press_and_get_volumes("music 5") == (effects_volume, 1)
    assert press_and_get_volumes("muted") == (0, 0)
    assert press_and_get_volumes("music 5") == (effects_volume, 1)

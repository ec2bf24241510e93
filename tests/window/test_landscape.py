"""The landscape in the real renderer: animation, daylight, seasons and differences between quality levels."""

import itertools
import json

import numpy as np
import pytest

from maxiyatzy.common.seasons import SEASONS
from maxiyatzy.desktop.render.renderer import QUALITY_LEVELS
from maxiyatzy.desktop.ui.kit import theme
from tests.support.programs.capture_landscape import DAY_PROGRESS_VALUES
from tests.support.screenshots import load_pixels, run_capture_program

pytestmark = pytest.mark.slow
ISLAND_REGION = np.s_[90:480, 10:660]
SCORECARD_REGION = np.s_[70:560, 720:1220]
VISIBLE_DIFFERENCE = 16  # clearly visible, on a scale of 0 to 255


@pytest.fixture(scope="module")
def screenshot_directory(desktop, tmp_path_factory):
    directory = tmp_path_factory.mktemp("landscape")
    run_capture_program("pictures", directory, desktop.environment, program="capture_landscape")
    return directory


@pytest.fixture(scope="module")
def measurements(screenshot_directory):
    return json.loads((screenshot_directory / "facts.json").read_text())


def crop_square(image, centre, radius):
    x, y = map(round, centre)
    return image[max(y - radius, 0) : y + radius + 1, max(x - radius, 0) : x + radius + 1]


def compute_pixel_differences(screenshot_directory, first_name, second_name):
    return np.abs(load_pixels(screenshot_directory, first_name) - load_pixels(screenshot_directory, second_name)).max(
        axis=2
    )


def compute_luminance(colours):
    normalized_colours = np.asarray(colours) / 255
    return np.where(
        normalized_colours < 0.04045, normalized_colours / 12.92, ((normalized_colours + 0.055) / 1.055) ** 2.4
    ) @ (
        0.2126,
        0.7152,
        0.0722,
    )


def compute_contrast_ratio(first_luminance, second_luminance):
    return (np.maximum(first_luminance, second_luminance) + 0.05) / (
        np.minimum(first_luminance, second_luminance) + 0.05
    )


def measure_lawn_luminance(screenshot_directory, measurements, screenshot_name):
    return np.median(
        [
            compute_luminance(crop_square(load_pixels(screenshot_directory, screenshot_name), point, 6)).mean()
            for point in measurements["lawn"]
        ]
    )


def test_low_quality_animates_trees_and_smoke_but_not_cottage(screenshot_directory, measurements):
    changed_mask = compute_pixel_differences(screenshot_directory, "moving before", "moving after") > VISIBLE_DIFFERENCE
    for crown_position in measurements["crown"]:
        assert crop_square(changed_mask, crown_position, 55).mean() > 0.03
    x, y = measurements["chimney"][0]
    assert crop_square(changed_mask, (x + 10, y - 30), 25).mean() > 0.02
    assert crop_square(changed_mask, measurements["lamp"][-3], 12).mean() < 0.01, "the cottage must be static"


def test_medium_quality_animates_trees_and_clouds_but_not_scorecard(screenshot_directory, measurements):
    pixel_differences = compute_pixel_differences(screenshot_directory, "medium before", "medium after")
    for crown_position in measurements["crown"]:
        assert (crop_square(pixel_differences, crown_position, 55) > VISIBLE_DIFFERENCE).mean() > 0.03
    assert (pixel_differences[620:, :70] > 2).mean() > 0.05
    assert pixel_differences[SCORECARD_REGION].max() == 0


def test_medium_quality_refreshed_cache_matches_fresh_cache(screenshot_directory):
    assert compute_pixel_differences(screenshot_directory, "medium refreshed", "medium fresh").max() == 0


def test_medium_quality_draws_dice_shadows_on_cached_terrain(screenshot_directory):
    darkening = load_pixels(screenshot_directory, "medium without dice shadows", "L") - load_pixels(
        screenshot_directory, "medium fresh", "L"
    )
    assert (darkening[280:420, 440:660] > VISIBLE_DIFFERENCE / 2).sum() > 500  # right of the bubble, away from the sun


def test_half_resolution_blurs_island_but_not_scorecard_text(screenshot_directory):
    pixel_differences = compute_pixel_differences(screenshot_directory, "full resolution", "half resolution")
    assert 0.01 < (pixel_differences[ISLAND_REGION] > 2 * VISIBLE_DIFFERENCE).mean() < 0.15
    assert load_pixels(screenshot_directory, "half resolution", "L")[SCORECARD_REGION].min() < 80
    assert pixel_differences[SCORECARD_REGION].max() < VISIBLE_DIFFERENCE / 2


def test_reduced_motion_renders_static_scene(screenshot_directory):
    assert compute_pixel_differences(screenshot_directory, "reduced before", "reduced after").max() == 0


def test_tiled_render_matches_single_pass_except_for_antialiasing(screenshot_directory):
    assert compute_pixel_differences(screenshot_directory, "faded to dusk", "fresh dusk").max() == 0
    pixel_differences = compute_pixel_differences(screenshot_directory, "rough dusk", "fresh dusk")
    assert 0.001 < (pixel_differences > VISIBLE_DIFFERENCE).mean() < 0.02
    # Antialiasing legitimately changes the long straight edges of the scorecard and tray; the island has none.
    assert max(np.median(pixel_differences[ISLAND_REGION], axis=axis).max() for axis in (0, 1)) <= 2, (
        "a tile seam is visible along a pixel row or column"
    )


def test_low_quality_fades_daylight_smoothly(measurements):
    total_change = measurements["fade"][0] - measurements["fade"][-1]
    assert total_change > 30
    assert np.abs(np.diff(measurements["fade"])).max() < total_change / 8


def test_low_quality_defers_daylight_change_until_throw(measurements):
    initial_grey, held_grey, thrown_grey = measurements["held"]
    assert initial_grey == held_grey < thrown_grey - 30


def test_scene_darkens_with_progress_and_cottage_windows_light_up(screenshot_directory, measurements):
    mean_brightnesses = [
        load_pixels(screenshot_directory, f"summer {day_progress}", "L")[:, :660].mean()
        for day_progress in DAY_PROGRESS_VALUES
    ]
    assert all(
        later_brightness < earlier_brightness - 3
        for earlier_brightness, later_brightness in itertools.pairwise(mean_brightnesses)
    )

    def count_amber_pixels(screenshot_name):
        red, green, blue = crop_square(
            load_pixels(screenshot_directory, screenshot_name), measurements["lamp"][-3], 14
        ).T
        return ((red > 235) & (green > 200) & (blue < 175)).sum()

    assert count_amber_pixels("summer 0") < 10 < 60 < count_amber_pixels("summer 1")


def test_seasons_differ_and_only_winter_has_snow(screenshot_directory, measurements):
    for first_season, second_season in itertools.combinations(SEASONS, 2):
        assert (
            compute_pixel_differences(screenshot_directory, f"{first_season} 0", f"{second_season} 0")[ISLAND_REGION]
            > 2 * VISIBLE_DIFFERENCE
        ).mean() > 0.1
    snowy_seasons = [
        season
        for season in SEASONS
        if np.median(crop_square(load_pixels(screenshot_directory, f"{season} 0"), measurements["rim"], 3)) > 205
    ]
    assert snowy_seasons == ["winter"]


@pytest.mark.parametrize("hour", DAY_PROGRESS_VALUES)
def test_roll_counter_contrasts_with_sky_at_every_hour(screenshot_directory, measurements, hour):
    x, y, width, height = measurements["top bar"]
    sky_pixels = load_pixels(screenshot_directory, f"summer {hour}")[
        round(y) : round(y + height * 0.9), round(x + width * 0.25) :
    ]
    min_luminance = compute_luminance(sky_pixels[:, : round(width * 0.45)]).min()
    assert compute_contrast_ratio(min_luminance, compute_luminance(np.multiply(theme.TEXT_ACCENT[:3], 255))) >= 4.5


@pytest.mark.parametrize("scene", [f"{season} {hour}" for season in SEASONS for hour in (0, 1)])
def test_lightest_and_darkest_dice_contrast_with_lawn(screenshot_directory, measurements, scene):
    lawn_luminance = measure_lawn_luminance(screenshot_directory, measurements, scene)
    contrast_ratios = [
        compute_contrast_ratio(
            lawn_luminance, compute_luminance(np.multiply(theme.DIE_COLOURS[dice_colour][0][:3], 255))
        )
        for dice_colour in ("ivory", "slate")
    ]
    print(f"\n{scene}: ivory {contrast_ratios[0]:.1f}, slate {contrast_ratios[1]:.1f}")
    assert min(contrast_ratios) > 2


@pytest.mark.parametrize("hour", [0, 1])
def test_high_contrast_darkens_winter_lawn(screenshot_directory, measurements, hour):
    assert (
        compute_contrast_ratio(measure_lawn_luminance(screenshot_directory, measurements, f"stark winter {hour}"), 0.9)
        > 7
    )


@pytest.mark.parametrize("hour", [0, 1])
@pytest.mark.parametrize(("lower", "higher"), list(itertools.combinations(QUALITY_LEVELS, 2)))
def test_quality_levels_differ_visibly_on_over_20_percent_of_island(screenshot_directory, lower, higher, hour):
    pixel_differences = compute_pixel_differences(screenshot_directory, f"{lower} {hour}", f"{higher} {hour}")[
        ISLAND_REGION
    ]
    print(
        f"\n{lower} and {higher} at {hour}: {pixel_differences.mean():.1f} of 255, visible in "
        f"{(pixel_differences > VISIBLE_DIFFERENCE).mean():.0%}"
    )
    assert (pixel_differences > VISIBLE_DIFFERENCE).mean() > 0.2


def test_high_quality_adds_lamp_bloom_and_bubble_reflections(screenshot_directory, measurements):
    brightness_gain = load_pixels(screenshot_directory, "high 1", "L") - load_pixels(
        screenshot_directory, "medium 1", "L"
    )
    assert min(crop_square(brightness_gain, lamp_position, 22).mean() for lamp_position in measurements["lamp"]) > 5
    centre, radius = measurements["bubble"]
    reflection_mask = (
        compute_pixel_differences(screenshot_directory, "high 1", "high 1 without mirror") > 3 * VISIBLE_DIFFERENCE
    )
    assert crop_square(reflection_mask, centre, round(radius)).mean() > 0.02
    assert not crop_square(reflection_mask, centre, round(radius * 0.4)).any()

"""Output of the real renderer, on a driver limited to the requested OpenGL version."""

import json
import re

import numpy as np
import pytest

from maxiyatzy.common import i18n
from maxiyatzy.common.assets import SHADERS_DIRECTORY
from maxiyatzy.desktop.platform.window import OPENGL_VERSION
from maxiyatzy.desktop.render.renderer import QUALITY_LEVELS
from maxiyatzy.desktop.render.shaders import PROGRAMS
from maxiyatzy.rules.game_log import DICE_COLOURS
from tests.support.screenshots import load_pixels, run_capture_program

pytestmark = pytest.mark.xdist_group("album")  # one worker, because capturing the screenshots takes up to a minute


@pytest.fixture(scope="module")
def screenshot_directory(desktop, tmp_path_factory):
    directory = tmp_path_factory.mktemp("pictures")
    run_capture_program("pictures", directory, desktop.environment)
    return directory


@pytest.fixture(scope="module")
def measurements(screenshot_directory):
    return json.loads((screenshot_directory / "facts.json").read_text())


def test_shaders_compile_in_requested_opengl_version(measurements):
    assert measurements["driver"].startswith("{}.{} (Core Profile)".format(*OPENGL_VERSION))
    assert measurements["compiles"] == dict.fromkeys(PROGRAMS, True)


def test_shaders_compile_in_macos_forward_compatible_profile(desktop, tmp_path):
    macos_environment = {"MESA_GL_VERSION_OVERRIDE": "4.1FC", "MESA_GLSL_VERSION_OVERRIDE": "410"}
    run_capture_program("shaders", tmp_path, desktop.environment | macos_environment)
    measurements = json.loads((tmp_path / "facts.json").read_text())
    assert measurements["driver"].startswith("4.1 (Core Profile)")
    assert measurements["compiles"] == dict.fromkeys(PROGRAMS, True)
    assert not measurements["broken compiles"]


def test_shaders_call_no_function_with_undefined_results():
    """Shaders call functions such as `pow` and `sqrt` only through their `safe_` wrappers.

    Mesa returns 0 where a GPU returns NaN, so the screenshots would not reveal a direct call.
    """
    unsafe_call_pattern = re.compile(r"\b(pow|sqrt|inversesqrt|normalize|atan|asin|acos|log|log2)\s*\(")
    unsafe_calls = [
        (path.name, line)
        for path in SHADERS_DIRECTORY.iterdir()
        # This shader doesn't include common.glsl, and takes square roots of positive constants only.
        if path.name != "soft_shadow.glsl"
        for line in path.read_text().splitlines()
        if unsafe_call_pattern.search(line) and not re.match(r"\w+ safe_\w+\(", line)
    ]
    assert unsafe_calls == []


def test_every_shader_file_belongs_to_program():
    used_file_names = {
        name for vertex, fragment, *_ in PROGRAMS.values() for name in (f"{vertex}.vert", f"{fragment}.frag")
    }
    assert {path.name for path in SHADERS_DIRECTORY.iterdir() if path.suffix != ".glsl"} == used_file_names


def test_software_renderer_selects_low_and_simplepbr_patches_apply(measurements):
    assert measurements["auto"] == "low"
    assert "#define ENABLE_SHADOWS" in measurements["high shader"]
    for patch_text in ("for (int tap", "+= compute_gleam(", "*= compute_edge_coverage(", "light_pos = vec3("):
        assert patch_text in measurements["high shader"]


@pytest.mark.parametrize("level", QUALITY_LEVELS)
def test_screenshot_has_sky_grass_and_paper_and_no_black(screenshot_directory, level):
    image = load_pixels(screenshot_directory, level)
    (sky_red, _, sky_blue), (red, green, blue), paper_pixel = image[8, 560], image[370, 330], image[75, 860]
    assert sky_blue > sky_red + 40
    assert green > max(red, blue) + 30
    assert paper_pixel.min() > 200
    assert (image.max(axis=2) < 12).mean() < 0.001


def count_blobs(mask):
    unvisited_pixels, blob_count = set(zip(*np.nonzero(mask), strict=True)), 0
    while unvisited_pixels:
        blob_pixels = [unvisited_pixels.pop()]
        for y, x in blob_pixels:
            neighbours = {(y + 1, x), (y - 1, x), (y, x + 1), (y, x - 1)} & unvisited_pixels
            unvisited_pixels -= neighbours
            blob_pixels += neighbours
        blob_count += len(blob_pixels) > 20
    return blob_count


def count_pips(grey_image, measurements):
    top_faces = [
        grey_image[round(y) - 24 : round(y) + 13, round(x + (x - 340) * 0.017) - 19 :][:, :39]
        for x, y in measurements["dice"]
    ]
    return [count_blobs(np.abs(top_face - np.median(top_face)) > 85) for top_face in top_faces]


@pytest.mark.parametrize("colour", DICE_COLOURS)
def test_pips_of_kept_and_unkept_dice_are_countable_in_greyscale(screenshot_directory, measurements, colour):
    assert count_pips(load_pixels(screenshot_directory, colour, "L"), measurements) == [1, 2, 3, 4, 5, 6]


@pytest.mark.parametrize("level", QUALITY_LEVELS)
def test_tray_and_scorecard_are_equally_legible_at_winter_dusk(screenshot_directory, measurements, level):
    afternoon_image, dusk_image = (
        load_pixels(screenshot_directory, level, "L"),
        load_pixels(screenshot_directory, f"{level} dusk", "L"),
    )
    assert count_pips(afternoon_image, measurements) == count_pips(dusk_image, measurements) == [1, 2, 3, 4, 5, 6]
    scorecard_region = np.s_[60:560, 720:1230]
    assert np.abs(dusk_image[scorecard_region] - afternoon_image[scorecard_region]).mean() < 1
    assert dusk_image.mean() < afternoon_image.mean() - 5


@pytest.mark.parametrize("language", i18n.LANGUAGES)
def test_scorecard_text_is_drawn_in_every_box_and_nowhere_else(screenshot_directory, measurements, language):
    text_mask = (
        np.abs(
            load_pixels(screenshot_directory, language) - load_pixels(screenshot_directory, f"{language} wordless")
        ).max(axis=2)
        > 60
    )
    box_mask = np.zeros_like(text_mask)
    for left, top, right, bottom in measurements["texts"][language]:
        box_region = np.s_[int(top) - 2 : int(bottom) + 2, int(left) - 1 : int(right) + 2]
        assert 0 < text_mask[box_region].mean() < 0.5
        box_mask[box_region] = True
    assert not (text_mask & ~box_mask).any()


def test_low_quality_draws_waterfall_behind_tray(screenshot_directory, measurements):
    water_mask = (
        np.abs(load_pixels(screenshot_directory, "small") - load_pixels(screenshot_directory, "small dry")).max(axis=2)
        > 8
    )
    left, top = map(round, measurements["tray corner"])
    assert water_mask[top - 20 : top - 8, left : left + 45].any()
    assert not water_mask[top + 14 : top + 50, left + 4 : left + 45].any()


# Machado, Oliveira and Fernandes (2009), at full severity, applied to linear RGB.
COLOUR_BLINDNESS_MATRICES = {
    "protanopia": [[0.152, 1.053, -0.205], [0.115, 0.786, 0.099], [-0.004, -0.048, 1.052]],
    "deuteranopia": [[0.367, 0.861, -0.228], [0.280, 0.673, 0.047], [-0.012, 0.043, 0.969]],
    "tritanopia": [[1.256, -0.077, -0.179], [-0.078, 0.931, 0.148], [0.005, 0.691, 0.304]],
}


def simulate_colour_blindness(image, blindness_type):
    return (
        np.clip((image / 255) ** 2.2 @ np.transpose(COLOUR_BLINDNESS_MATRICES[blindness_type]), 0, 1) ** (1 / 2.2) * 255
    )


@pytest.mark.parametrize("blindness", COLOUR_BLINDNESS_MATRICES)
def test_dice_and_scorecard_are_legible_with_colour_blindness(screenshot_directory, measurements, blindness):
    for colour in DICE_COLOURS:
        grey_image = simulate_colour_blindness(load_pixels(screenshot_directory, colour), blindness) @ (
            0.299,
            0.587,
            0.114,
        )
        assert count_pips(grey_image, measurements) == [1, 2, 3, 4, 5, 6], colour
    die_y_positions = [y for _, y in measurements["dice"]]
    assert min(die_y_positions[::2]) > max(die_y_positions[1::2]) + 8, "a kept die must be offset"
    grey_image = simulate_colour_blindness(load_pixels(screenshot_directory, "en"), blindness) @ (0.299, 0.587, 0.114)
    for left, top, right, bottom in measurements["texts"]["en"]:
        assert np.ptp(grey_image[int(top) : int(bottom), int(left) : int(right)]) > 110


def test_high_contrast_and_numerals_settings_are_rendered(screenshot_directory, measurements):
    high_contrast_image, default_image = (
        load_pixels(screenshot_directory, "numerals", "L"),
        load_pixels(screenshot_directory, "ivory", "L"),
    )
    scorecard_pixels = high_contrast_image[60:560, 720:1230]
    assert (np.median(scorecard_pixels), np.percentile(scorecard_pixels, 2)) == (255, 0)
    assert high_contrast_image[370, 330] < default_image[370, 330] * 0.7
    assert count_pips(high_contrast_image, measurements) == [1] * 6

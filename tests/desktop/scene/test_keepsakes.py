"""Keepsake visibility and placement."""

import itertools

import numpy as np
import pytest
from panda3d.core import ColorScaleAttrib, GeomVertexReader
from panda3d.core import LVector3f as Vec3

from maxiyatzy.common.assets import MODELS_DIRECTORY
from maxiyatzy.common.seasons import SEASONS
from maxiyatzy.desktop.platform.window import configure_engine
from maxiyatzy.desktop.render import models, view
from maxiyatzy.desktop.render.layers import SceneLayers
from maxiyatzy.desktop.scene import keepsakes
from maxiyatzy.desktop.scene.keepsakes import NAMES
from maxiyatzy.desktop.scene.landscape import Landscape
from maxiyatzy.desktop.scene.physics import lawn

ALL_KEEPSAKES = frozenset(NAMES)
# Area that every layout keeps visible below the roll counter, in die widths from the lawn's centre.
MAX_HORIZONTAL_EXTENT = 11.0
MAX_VERTICAL_EXTENT = 7.2


@pytest.fixture
def layers():
    configure_engine()
    return SceneLayers()


@pytest.fixture
def landscape(layers):
    return Landscape(layers)


def get_visible_keepsakes(layers):
    return sorted(node.name for node in layers.static.find_all_matches("**") if node.name in NAMES)


def get_vertices(layers, keepsake_name):
    vertices = []
    for node in layers.static.find_all_matches(f"**/{keepsake_name}*"):
        for geom in node.node().get_geoms():
            vertex_reader = GeomVertexReader(geom.get_vertex_data(), "vertex")
            while not vertex_reader.is_at_end():
                vertices.append(Vec3(layers.static.get_relative_point(node, vertex_reader.get_data3())))
    return vertices


@pytest.fixture
def projected_vertices(layers, landscape):
    """Return the image-plane coordinates of each keepsake's vertices, including its snow mesh."""
    landscape.set_season("winter")
    landscape.show_keepsakes(ALL_KEEPSAKES)
    return {
        name: np.array([view.project_to_image_plane(point) for point in get_vertices(layers, name)]) for name in NAMES
    }


def test_only_requested_keepsakes_are_visible_in_every_season(layers, landscape):
    landscape.show_keepsakes(frozenset({"owl", "bench"}))
    for season in SEASONS:
        landscape.set_season(season)
        assert get_visible_keepsakes(layers) == ["bench", "owl"]
        assert layers.static.find("**/bench in winter").is_empty() == (season != "winter")
    for keepsake_names in (ALL_KEEPSAKES, frozenset({"kite"}), frozenset()):
        landscape.show_keepsakes(keepsake_names)
        assert get_visible_keepsakes(layers) == sorted(keepsake_names)
    assert layers.static.find("**/shade of *").is_empty()


def test_model_is_not_loaded_without_keepsakes(layers, landscape, monkeypatch):
    loaded_names, original_load = [], models.load_model
    monkeypatch.setattr(models, "load_model", lambda name: loaded_names.append(name) or original_load(name))
    landscape.show_keepsakes(frozenset())
    landscape.set_season("summer")
    assert loaded_names
    assert keepsakes.MODEL_NAME not in loaded_names
    assert get_visible_keepsakes(layers) == []


def test_static_layer_is_invalidated_only_when_keepsake_set_changes(layers, landscape):
    landscape.set_season("summer")
    initial_revision = layers.terrain_revision
    landscape.show_keepsakes(frozenset({"boat"}))
    boat_node = layers.static.find("**/boat")
    landscape.show_keepsakes(frozenset({"boat"}))
    assert (layers.terrain_revision, layers.static.find("**/boat")) == (initial_revision + 1, boat_node)


def test_unknown_keepsake_raises_and_keeps_current_set(layers, landscape):
    landscape.set_season("summer")
    landscape.show_keepsakes(frozenset({"owl"}))
    with pytest.raises(ValueError, match="dragon"):
        landscape.show_keepsakes(frozenset({"dragon", "kite"}))
    landscape.set_season("autumn")
    assert get_visible_keepsakes(layers) == ["owl"]


def test_keepsakes_are_dimmed_with_landscape(layers, landscape):
    def get_brightness(node_name):
        return layers.static.find(f"**/{node_name}").get_net_state().get_attrib(ColorScaleAttrib).get_scale()[0]

    landscape.set_season("summer")
    landscape.set_dimmed(True)
    landscape.show_keepsakes(ALL_KEEPSAKES)
    assert {get_brightness(name) for name in NAMES} == {get_brightness("turf")}
    assert get_brightness("turf") < 1


@pytest.mark.parametrize("name", NAMES)
def test_keepsake_does_not_overlap_or_occlude_lawn(layers, landscape, name):
    def compute_radius_at_height(point, height):
        """Return the normalized lawn radius at which the view ray through `point` reaches `height`."""
        intersection = view.CAMERA_POSITION + (point - view.CAMERA_POSITION) * (
            (height - view.CAMERA_POSITION.z) / (point.z - view.CAMERA_POSITION.z)
        )
        return lawn.compute_normalized_radius(intersection.x, intersection.y)

    landscape.set_season("winter")
    landscape.show_keepsakes(frozenset({name}))
    kerb_height = lawn.WALL_LAYERS[0].top
    for point in get_vertices(layers, name):
        assert lawn.compute_normalized_radius(point.x, point.y) > 1
        # The visible part of the lawn is also bounded by the top of the kerb.
        assert point.z < 0 or max(compute_radius_at_height(point, 0), compute_radius_at_height(point, kerb_height)) > 1


def test_keepsakes_do_not_overlap_on_screen(projected_vertices):
    for (first_name, first_points), (second_name, second_points) in itertools.combinations(
        projected_vertices.items(), 2
    ):
        is_separated = (first_points.max(axis=0) < second_points.min(axis=0)) | (
            second_points.max(axis=0) < first_points.min(axis=0)
        )
        assert is_separated.any(), (first_name, second_name)


def test_keepsakes_are_inside_window_and_below_roll_counter(projected_vertices):
    for keepsake_name, vertex_points in projected_vertices.items():
        assert np.abs(vertex_points[:, 0]).max() < MAX_HORIZONTAL_EXTENT, keepsake_name
        assert vertex_points[:, 1].max() < MAX_VERTICAL_EXTENT, keepsake_name


def test_model_file_is_within_size_budget():
    assert (MODELS_DIRECTORY / f"{keepsakes.MODEL_NAME}.bam").stat().st_size < 700_000

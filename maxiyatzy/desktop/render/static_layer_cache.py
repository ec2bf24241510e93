"""A cached texture of the static layer, rendered incrementally to keep frame times short."""

import itertools
import math
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from panda3d.core import (
    AntialiasAttrib,
    CallbackData,
    Camera,
    ColorBlendAttrib,
    DisplayRegion,
    GraphicsOutput,
    NodePath,
    Texture,
)

from maxiyatzy.desktop.platform import heap
from maxiyatzy.desktop.platform.window import Window
from maxiyatzy.desktop.render import models, offscreen, shaders
from maxiyatzy.desktop.render.ambient_uniforms import AmbientUniforms
from maxiyatzy.desktop.render.layers import CACHE_CAMERA_MASK, SceneLayers

CACHE_SORT = -20  # cache buffers render no later than this, and so before every buffer that samples them
_MSAA_SAMPLES = 4
_FADE_FRAMES = 14
_RenderStep = tuple[DisplayRegion, ...]  # the regions to render in one frame


class CacheFormat(NamedTuple):
    """A cache's texture format, and the number of tiles that a refresh is divided into."""

    size: tuple[int, int]
    is_hdr: bool
    tiles_per_axis: int


class _AntialiasingPasses(NamedTuple):
    """The passes that render a multisampled tile, copy it to the staging buffer and fade that into the front buffer."""

    tile_render_region: DisplayRegion
    tile_copy_region: DisplayRegion
    fade_region: DisplayRegion
    staging_quad: NodePath


class StaticLayerCache:
    """A texture of the static layer, re-rendered when the lighting or the terrain changes.

    The first frame renders it without antialiasing. After that, and after each change, it is rendered with
    multisampling, one tile per frame, into a staging buffer that then fades in.
    """

    def __init__(
        self, window: Window, layers: SceneLayers, root: NodePath, cache_format: CacheFormat, **shader_inputs: float
    ) -> None:
        """Cache what `root` shows to `CACHE_CAMERA_MASK`, rendered with `shader_inputs`."""
        self._window = window
        self._layers = layers
        self._format = cache_format
        width, height = cache_format.size
        self._tile_size = (
            math.ceil(width / cache_format.tiles_per_axis),
            math.ceil(height / cache_format.tiles_per_axis),
        )
        self._uniforms = AmbientUniforms()  # a frozen copy, so that the tiles match at their seams
        camera_state = NodePath("cache state")
        self._uniforms.bind_to_node(camera_state, priority=1)
        camera_state.set_shader_inputs(**shader_inputs)
        camera_state.set_antialias(AntialiasAttrib.M_multisample, priority=1)
        self._camera = layers.view.create_camera(root)
        self._camera.node().set_camera_mask(CACHE_CAMERA_MASK)
        self._camera.node().set_initial_state(camera_state.get_state())
        self._buffers: list[GraphicsOutput] = []
        self._regions: list[DisplayRegion] = []
        self._front_buffer = self._create_buffer(cache_format.size, CACHE_SORT, has_depth=True)
        self._preview_region = self._create_scene_region(self._front_buffer)
        self.texture: Texture = self._front_buffer.get_texture()
        self.has_rendered = False
        self._is_antialiased = False
        self._rendered_cache_key = self._get_cache_key()
        self._steps = self._iter_initial_steps()
        self._current_step: _RenderStep | None = next(self._steps)
        self._is_step_rendered = False

    @property
    def is_complete(self) -> bool:
        return self._current_step is None and self._rendered_cache_key == self._get_cache_key()

    def prepare_frame(self, has_fast_motion: bool) -> None:
        """Activate the next render step.

        A refresh is paused while `has_fast_motion` is true, and starts only after the previous refresh has finished.
        """
        if self._is_step_rendered:  # nothing is rendered until the window is mapped
            self._is_step_rendered = False
            self._current_step = next(self._steps, None)
        if self._current_step is None and self._rendered_cache_key != self._get_cache_key():
            self._steps = self._iter_antialiased_steps(_FADE_FRAMES)
            self._current_step = next(self._steps)
        is_paused = has_fast_motion and self._is_antialiased
        for region in self._regions:
            region.set_active(not is_paused and region in (self._current_step or ()))
        for buffer in self._buffers:
            buffer.set_active(buffer.get_num_active_display_regions() > 0)

    def release_resources(self) -> None:
        self._steps = iter(())
        self._camera.remove_node()
        for region in self._regions:
            region.clear_draw_callback()
        for buffer in self._buffers:
            self._window.engine.remove_window(buffer)

    @cached_property
    def _antialiasing_passes(self) -> _AntialiasingPasses:
        """The antialiasing passes, created lazily so that their buffers don't delay the first frame."""
        tile_buffer = self._create_buffer(
            self._tile_size, CACHE_SORT - 2, has_depth=True, msaa_sample_count=_MSAA_SAMPLES
        )
        staging_buffer = self._create_buffer(self._format.size, CACHE_SORT - 1)
        tile_copy_region, _ = self._create_copy_region(tile_buffer, staging_buffer)
        return _AntialiasingPasses(
            self._create_scene_region(tile_buffer),
            tile_copy_region,
            *self._create_copy_region(staging_buffer, self._front_buffer),
        )

    def _get_cache_key(self) -> tuple[float, int]:
        return self._layers.target_time_of_day, self._layers.terrain_revision

    def _iter_initial_steps(self) -> Iterator[_RenderStep]:
        self._capture_lighting()
        yield (self._preview_region,)
        self.has_rendered = True
        heap.trim_heap()  # a software renderer has just used megabytes for the whole layer's triangles
        yield from self._iter_antialiased_steps(fade_frame_count=1)
        self._is_antialiased = True

    def _iter_antialiased_steps(self, fade_frame_count: int) -> Iterator[_RenderStep]:
        self._capture_lighting()
        tile_render_region, tile_copy_region, fade_region, staging_quad = self._antialiasing_passes
        width, height = self._format.size
        relative_tile_size = self._tile_size[0] / width, self._tile_size[1] / height
        for column_index, row_index in itertools.product(range(self._format.tiles_per_axis), repeat=2):
            x, y = (
                min(column_index * relative_tile_size[0], 1 - relative_tile_size[0]),
                min(row_index * relative_tile_size[1], 1 - relative_tile_size[1]),
            )
            self._uniforms.set_tile((x, y), relative_tile_size)
            self._camera.node().set_lens(self._layers.view.create_tile_lens((x, y), relative_tile_size))
            tile_copy_region.set_dimensions(x, min(x + relative_tile_size[0], 1), y, min(y + relative_tile_size[1], 1))
            yield tile_render_region, tile_copy_region
        for remaining_frame_count in range(fade_frame_count, 0, -1):
            staging_quad.set_attrib(_create_constant_blend(1 / remaining_frame_count))
            yield (fade_region,)

    def _capture_lighting(self) -> None:
        self._rendered_cache_key = self._get_cache_key()
        self._uniforms.set_time_of_day(self._layers.target_time_of_day)
        self._uniforms.set_sky_span(self._layers.uniforms.sky_span)

    def _create_buffer(
        self, buffer_size: tuple[int, int], sort_order: int, has_depth: bool = False, msaa_sample_count: int = 0
    ) -> GraphicsOutput:
        buffer = offscreen.create_persistent_buffer(
            self._window.output, buffer_size, sort_order, self._format.is_hdr, has_depth, msaa_sample_count
        )
        self._buffers.append(buffer)
        return buffer

    def _create_scene_region(self, buffer: GraphicsOutput) -> DisplayRegion:
        region = self._create_region(buffer, self._camera)
        region.set_clear_depth_active(True)
        region.set_clear_color((0, 0, 0, 0))
        region.set_clear_color_active(True)
        return region

    def _create_copy_region(
        self, source_buffer: GraphicsOutput, target_buffer: GraphicsOutput
    ) -> tuple[DisplayRegion, NodePath]:
        """Return a display region that copies `source_buffer` into `target_buffer`, and its quad."""
        root = NodePath("copy")
        quad = models.create_fullscreen_quad(root, shaders.load_program("copy"))
        quad.set_texture(source_buffer.get_texture(), models.create_sampler(use_linear_filter=False))
        return self._create_region(target_buffer, root.attach_new_node(Camera("copy"))), quad

    def _create_region(self, buffer: GraphicsOutput, camera: NodePath) -> DisplayRegion:
        region = buffer.make_display_region()
        region.set_camera(camera)
        region.set_draw_callback(self._handle_region_draw)
        self._regions.append(region)
        return region

    def _handle_region_draw(self, callback_data: CallbackData) -> None:
        callback_data.upcall()
        self._is_step_rendered = True


def _create_constant_blend(alpha: float) -> ColorBlendAttrib:
    blend_attrib_class = ColorBlendAttrib
    return blend_attrib_class.make(
        blend_attrib_class.M_add,
        blend_attrib_class.O_constant_alpha,
        blend_attrib_class.O_one_minus_constant_alpha,
        (alpha,) * 4,
    )

"""Render pipeline for Low quality, which caches the static layer in a texture."""

from panda3d.core import ColorWriteAttrib, NodePath, TransparencyAttrib

from maxiyatzy.desktop.platform.window import Window
from maxiyatzy.desktop.render import models, shaders
from maxiyatzy.desktop.render.layers import SceneLayers
from maxiyatzy.desktop.render.static_layer_cache import CacheFormat, StaticLayerCache

_TILES_PER_AXIS = 8


class CachedPipeline:
    """Each frame, blits the cached static layer, warps its foliage for wind, and renders the dynamic layer on top.

    The cache's alpha channel is 1 minus the pixel's wind weight.
    """

    def __init__(self, window: Window, layers: SceneLayers) -> None:
        self._window = window
        self._layers = layers
        self._static_root = NodePath("still root")
        self._static_root.set_shader(shaders.load_program("lit"))
        layers.static.reparent_to(self._static_root)
        layers.sky.reparent_to(layers.static)
        layers.floating_rocks.reparent_to(layers.static)
        layers.terrain.set_shader(shaders.load_program("land"))
        self._static_cache: StaticLayerCache | None = None

        root = NodePath("moving root")
        layers.uniforms.bind_to_node(root)
        self._backdrop = root.attach_new_node("backdrop")
        self._backdrop.set_depth_test(False)
        self._backdrop.set_depth_write(False)
        models.create_fullscreen_quad(self._backdrop, shaders.load_program("backdrop")).set_bin("background", 0)
        layers.foliage.reparent_to(self._backdrop)
        layers.foliage.set_shader(shaders.load_program("sway"))
        layers.foliage.set_bin("background", 1)
        layers.occluders.reparent_to(root)
        layers.occluders.set_shader(shaders.load_program("depth"))
        layers.occluders.set_attrib(ColorWriteAttrib.make(ColorWriteAttrib.C_off))
        layers.occluders.set_bin("background", 2)
        antialiased_root = root.attach_new_node("smoothed")
        antialiased_root.set_shader(shaders.load_program("detailed"))
        antialiased_root.set_transparency(TransparencyAttrib.M_alpha)
        layers.dynamic.reparent_to(antialiased_root)
        self._region = window.output.make_display_region()
        self._region.set_camera(layers.view.create_camera(root))
        window.output.set_clear_color_active(False)
        window.output.set_clear_depth_active(True)

    @property
    def has_rendered(self) -> bool:
        return self._static_cache is not None and self._static_cache.has_rendered

    @property
    def is_complete(self) -> bool:
        return self._static_cache is not None and self._static_cache.is_complete

    def invalidate_static_layer(self) -> None:
        if self._static_cache is not None:
            self._static_cache.release_resources()
            self._static_cache = None

    def prepare_frame(self, has_fast_motion: bool) -> None:
        if self._static_cache is None:
            cache_format = CacheFormat(self._window.size, is_hdr=False, tiles_per_axis=_TILES_PER_AXIS)
            self._static_cache = StaticLayerCache(self._window, self._layers, self._static_root, cache_format)
            self._backdrop.set_texture(self._static_cache.texture, models.create_sampler(use_linear_filter=False))
            self._layers.foliage.set_texture(self._static_cache.texture, models.create_sampler(use_linear_filter=True))
        self._static_cache.prepare_frame(has_fast_motion)

    def release_resources(self) -> None:
        self.invalidate_static_layer()
        self._layers.foliage.clear_texture()
        self._window.output.remove_display_region(self._region)

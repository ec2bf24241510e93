"""The static layer on Medium and High quality: cached without shadows, and shadowed every frame."""

from panda3d.core import (
    CallbackData,
    ColorBlendAttrib,
    DepthTestAttrib,
    GraphicsOutput,
    NodePath,
    RenderState,
    ScissorAttrib,
    ShaderAttrib,
    ShaderInput,
    Texture,
)

from maxiyatzy.desktop.platform.window import Window
from maxiyatzy.desktop.render import models, offscreen, shaders
from maxiyatzy.desktop.render.layers import CACHE_CAMERA_MASK, SceneLayers
from maxiyatzy.desktop.render.static_layer_cache import CACHE_SORT, CacheFormat, StaticLayerCache

_TILES_PER_AXIS = 4  # few, so that the terrain's light doesn't visibly lag behind the sky's
_EMPTY_SURFACE = (0, 0, 12, 1)  # above every shadow caster, and not moved by the wind


class RelitStaticLayer:
    """Draws the static layer's colour and depth, before anything else in the scene's buffer.

    Two antialiased caches hold the static layer in shadow and in sunlight. A third buffer holds each pixel's world
    position and depth, with which relight.frag samples the shadow map to mix the two.
    """

    def __init__(self, window: Window, layers: SceneLayers, root: NodePath, texture_size: tuple[int, int]) -> None:
        """Cache what `root` shows to `CACHE_CAMERA_MASK`, in textures of `texture_size` pixels."""
        self._window = window
        self._layers = layers
        cache_format = CacheFormat(texture_size, is_hdr=True, tiles_per_axis=_TILES_PER_AXIS)
        self._caches = {
            input_name: StaticLayerCache(window, layers, root, cache_format, sun_visibility=sun_visibility)
            for input_name, sun_visibility in (("shaded", 0.0), ("sunlit", 1.0))
        }
        self._surface_buffer = offscreen.create_persistent_buffer(
            window.output, texture_size, CACHE_SORT, is_hdr=True, has_depth=True
        )
        self._depth_texture = Texture("surface depth")
        self._surface_buffer.add_render_texture(
            self._depth_texture, GraphicsOutput.RTM_bind_or_copy, GraphicsOutput.RTP_depth
        )
        self._surface_camera = layers.view.create_camera(root)
        self._surface_camera.node().set_camera_mask(CACHE_CAMERA_MASK)
        surface_state = RenderState.make(ShaderAttrib.make(shaders.load_program("surface"), priority=1))
        self._surface_camera.node().set_initial_state(surface_state.add_attrib(ColorBlendAttrib.make_off(), 1))
        self._surface_region = self._surface_buffer.make_display_region()
        self._surface_region.set_camera(self._surface_camera)
        self._surface_region.set_clear_depth_active(True)
        self._surface_region.set_clear_color(_EMPTY_SURFACE)
        self._surface_region.set_clear_color_active(True)
        self._surface_region.set_draw_callback(self._handle_surface_draw)
        self._surface_revision: int | None = None

        self._quads = root.attach_new_node("relit static layer")
        self._quads.hide(CACHE_CAMERA_MASK)
        self._quads.set_attrib(DepthTestAttrib.make(DepthTestAttrib.M_always), 1)
        self._quads.set_depth_write(True, 1)
        layers.uniforms.bind_to_node(self._quads)
        self._bind_textures(self._quads, use_linear_filter=False)
        models.create_fullscreen_quad(self._quads, shaders.load_program("relight")).set_bin("background", 0)
        self._terrain_quad = models.create_fullscreen_quad(self._quads, shaders.load_program("relight terrain"))
        self._terrain_quad.set_bin("background", 1)
        foliage_root = self._quads.attach_new_node("filtered")
        self._bind_textures(foliage_root, use_linear_filter=True)
        layers.foliage.reparent_to(foliage_root)
        layers.foliage.set_shader(shaders.load_program("relight foliage"))
        layers.foliage.set_bin("background", 2)

    @property
    def has_rendered(self) -> bool:
        return all(cache.has_rendered for cache in self._caches.values())

    @property
    def is_complete(self) -> bool:
        return all(cache.is_complete for cache in self._caches.values())

    def prepare_frame(self) -> None:
        for cache in self._caches.values():
            cache.prepare_frame(has_fast_motion=False)  # a pause would leave the terrain's light behind the sky's
        is_surface_stale = self._surface_revision != self._layers.terrain_revision
        self._surface_region.set_active(is_surface_stale)
        self._surface_buffer.set_active(is_surface_stale)
        if is_surface_stale:
            terrain_bounds = self._layers.view.compute_screen_bounds(self._layers.terrain)
            self._terrain_quad.set_attrib(ScissorAttrib.make(*terrain_bounds))

    def release_resources(self) -> None:
        for cache in self._caches.values():
            cache.release_resources()
        self._layers.foliage.detach_node()
        self._quads.remove_node()
        self._surface_camera.remove_node()
        self._surface_region.clear_draw_callback()
        self._window.engine.remove_window(self._surface_buffer)

    def _bind_textures(self, node: NodePath, use_linear_filter: bool) -> None:
        """Bind the textures to `node`. `use_linear_filter` applies to the colours, and never to the positions."""
        for input_name, cache in self._caches.items():
            node.set_shader_input(ShaderInput(input_name, cache.texture, models.create_sampler(use_linear_filter)))
        nearest_sampler = models.create_sampler(use_linear_filter=False)
        node.set_shader_input(ShaderInput("surface", self._surface_buffer.get_texture(), nearest_sampler))
        node.set_shader_input(ShaderInput("surface_depth", self._depth_texture, nearest_sampler))

    def _handle_surface_draw(self, callback_data: CallbackData) -> None:
        callback_data.upcall()
        self._surface_revision = self._layers.terrain_revision

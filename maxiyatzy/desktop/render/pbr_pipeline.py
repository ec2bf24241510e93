"""Real-time render pipeline for Medium and High quality, based on simplepbr.

simplepbr has no API for shutdown, shadow filtering or extra passes, so this module uses its private attributes.
"""

import math

import simplepbr
from direct.task.Task import TaskManager
from panda3d.core import (
    ColorBlendAttrib,
    ColorWriteAttrib,
    DirectionalLight,
    LColor,
    NodePath,
    RenderState,
    ShaderAttrib,
    ShaderInput,
    TransparencyAttrib,
)
from panda3d.core import LPoint3f as Point3
from panda3d.core import LVector3f as Vec3

from maxiyatzy.desktop.platform.window import Window
from maxiyatzy.desktop.render import bloom, daylight, models, pbr_shader, shaders
from maxiyatzy.desktop.render.environment_map import build_environment_map
from maxiyatzy.desktop.render.layers import CACHE_CAMERA_MASK, MAIN_CAMERA_MASK, SHADOW_CAMERA_MASK, SceneLayers
from maxiyatzy.desktop.render.relit_static_layer import RelitStaticLayer

_ISLAND_CENTRE = Point3(0, 1, 0)
_SUN_DISTANCE = 30
_SHADOW_FRUSTUM_WIDTH = 25  # in die widths; covers the whole island
_UNDER_BLEND = ColorBlendAttrib.make(
    ColorBlendAttrib.M_add, ColorBlendAttrib.O_one_minus_fbuffer_alpha, ColorBlendAttrib.O_one
)


class PbrPipeline:
    """Each frame, renders a shadow map from the moving sun, the cached static layer under it, and the dynamic layer.

    Only the cache is multisampled. High quality adds bloom and reflections.
    """

    def __init__(self, window: Window, layers: SceneLayers, is_high_quality: bool, resolution_scale: float) -> None:
        """`resolution_scale` is the scene's width and height as a fraction of the window's."""
        self._window = window
        self._layers = layers
        self._resolution_scale = resolution_scale
        self._task_manager = TaskManager()
        self._static_layer: RelitStaticLayer | None = None
        self._root = root = NodePath("pbr root")
        root.hide(SHADOW_CAMERA_MASK)  # shadow casters opt in with `show_through`
        self._sun = _create_sun_light(root, shadow_map_size=2048 if is_high_quality else 1024)
        camera = layers.view.create_camera(root)
        camera.node().set_camera_mask(MAIN_CAMERA_MASK)
        self._region = window.output.make_display_region()
        self._region.set_camera(camera)
        window.output.set_clear_color_active(False)  # the scene's buffer copies these, and every pixel is drawn
        window.output.set_clear_depth_active(True)
        self._pipeline = simplepbr.init(
            render_node=root,
            window=window.output,
            camera_node=camera,
            taskmgr=self._task_manager,
            use_330=True,  # its default for `gl-version` 4.0 and 4.1 is GLSL 1.20, which a core profile rejects
            msaa_samples=0,
            max_lights=1,  # with shadows, a second light crashes Mesa's software renderer
            enable_shadows=True,
            shadow_bias=0.004,
            use_normal_maps=True,
            use_emission_maps=False,
            use_hardware_skinning=False,
            env_map=build_environment_map(),
        )
        static_root = root.attach_new_node("cached")
        static_root.hide(MAIN_CAMERA_MASK)
        static_root.set_shader(pbr_shader.build_static_shader(root.get_shader()))
        layers.static.reparent_to(static_root)
        layers.terrain.set_shader(shaders.load_program("live land"))
        live_root = root.attach_new_node("live")
        live_root.hide(CACHE_CAMERA_MASK)
        _attach_background(live_root, layers)
        dynamic_root = live_root.attach_new_node("smoothed")
        dynamic_root.set_shader(pbr_shader.build_dynamic_shader(root.get_shader()))
        dynamic_root.set_transparency(TransparencyAttrib.M_alpha)
        layers.dynamic.reparent_to(dynamic_root)

        final_quad = self._pipeline._post_process_quad
        scene_texture = final_quad.get_shader_input("tex").get_texture()
        scene_texture.set_default_sampler(models.create_sampler(use_linear_filter=True))
        final_quad.set_shader(shaders.load_program("finish"))
        final_sampler = models.create_sampler(use_linear_filter=resolution_scale < 1)
        final_quad.set_shader_input(ShaderInput("scene", scene_texture, final_sampler))
        if is_high_quality:
            bloom.add_bloom_passes(self._pipeline._filtermgr, final_quad, scene_texture, layers.uniforms)
            for reflection_node in layers.reflection_nodes:
                reflection_node.set_shader_input("scene", scene_texture)
                reflection_node.show()

    @property
    def has_rendered(self) -> bool:
        return self._static_layer is not None and self._static_layer.has_rendered

    @property
    def is_complete(self) -> bool:
        return self._static_layer is not None and self._static_layer.is_complete

    def invalidate_static_layer(self) -> None:
        if self._static_layer is not None:
            self._static_layer.release_resources()
            self._static_layer = None

    def prepare_frame(self, has_fast_motion: bool) -> None:
        if self._static_layer is None:
            self._static_layer = RelitStaticLayer(self._window, self._layers, self._root, self._resize_buffers())
        self._static_layer.prepare_frame()
        sun_direction = Vec3(*self._layers.uniforms.light.toward_sun).normalized()
        self._sun.set_pos(_ISLAND_CENTRE + sun_direction * _SUN_DISTANCE)
        self._sun.look_at(_ISLAND_CENTRE)
        self._task_manager.mgr.poll()

    def release_resources(self) -> None:
        self.invalidate_static_layer()
        for reflection_node in self._layers.reflection_nodes:
            reflection_node.hide()
            reflection_node.clear_shader_input("scene")
        # simplepbr can't undo init(), so this uses its private attributes. Its version is pinned for that reason.
        self._task_manager.remove("simplepbr update")
        self._pipeline._filtermgr.cleanup()
        self._pipeline._filtermgr.ignore_all()
        self._sun.node().set_shadow_caster(False)
        self._sun.get_parent().clear_light()  # breaks the root-light reference cycle, which would leak the shadow map
        self._window.output.remove_display_region(self._region)

    def _resize_buffers(self) -> tuple[int, int]:
        """Fit the scene's buffers to the window and the resolution scale, and return their size in pixels."""
        filter_manager = self._pipeline._filtermgr
        width, height = (math.ceil(length * self._resolution_scale) for length in self._window.size)
        filter_manager.forcex, filter_manager.forcey = width, height
        filter_manager.resizeBuffers()
        for reflection_node in self._layers.reflection_nodes:
            reflection_node.set_shader_input("window_size", self._window.size)
        return width, height


def _attach_background(parent: NodePath, layers: SceneLayers) -> None:
    """Attach the parts of the static layer that aren't cached, the sky and the floating rocks, to `parent`."""
    background = parent.attach_new_node("background")
    background.set_shader_input("under_pbr", 1.0)
    layers.uniforms.bind_to_node(background)
    layers.floating_rocks.reparent_to(background)
    sky_root = background.attach_new_node("under the cache")
    sky_root.set_attrib(_UNDER_BLEND)
    layers.sky.reparent_to(sky_root)


def _create_sun_light(root: NodePath, shadow_map_size: int) -> "NodePath[DirectionalLight]":
    sun_light = DirectionalLight("sun")
    sun_light.set_color(LColor(Vec3(*daylight.SUN_COLOUR) * math.pi, 1))
    sun_light.set_shadow_caster(True, shadow_map_size, shadow_map_size)
    sun_light.set_camera_mask(SHADOW_CAMERA_MASK)
    # simplepbr's shadow caster shader doesn't apply the wind displacement.
    caster_shader = ShaderAttrib.make(shaders.load_program("depth"), priority=1)
    sun_light.set_initial_state(RenderState.make(caster_shader, ColorWriteAttrib.make(ColorWriteAttrib.C_off)))
    sun_light.get_lens().set_film_size(_SHADOW_FRUSTUM_WIDTH, _SHADOW_FRUSTUM_WIDTH)
    sun_light.get_lens().set_near_far(_SUN_DISTANCE - 20, _SUN_DISTANCE + 20)
    sun_node = root.attach_new_node(sun_light)
    root.set_light(sun_node)
    return sun_node

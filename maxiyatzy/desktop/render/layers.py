"""The static, dynamic and overlay layers of the scene graph, which each quality level renders in its own way."""

from panda3d.core import BitMask32, CullBinManager, NodePath, TransparencyAttrib

from maxiyatzy.desktop.render.ambient_uniforms import AmbientUniforms
from maxiyatzy.desktop.render.view import CameraView

MAIN_CAMERA_MASK = BitMask32.bit(0)
SHADOW_CAMERA_MASK = BitMask32.bit(1)
CACHE_CAMERA_MASK = BitMask32.bit(2)
# Cull bins between Panda3D's opaque bin (20) and transparent bin (30): first the sky, in the pixels not yet
# covered, then water and shadows.
_CULL_BIN_SORTS = {"behind": 23, "decals": 25}


class SceneLayers:
    """The scene graph's root nodes, populated by the scene and drawn by the renderer."""

    def __init__(self) -> None:
        bin_manager = CullBinManager.get_global_ptr()
        for bin_name, sort_order in _CULL_BIN_SORTS.items():
            if bin_manager.find_bin(bin_name) < 0:
                bin_manager.add_bin(bin_name, CullBinManager.BT_unsorted, sort_order)
        self.view = CameraView()
        self.uniforms = AmbientUniforms()
        self.static = NodePath("still")  # rarely changes, so it is cached in textures
        self.dynamic = NodePath("moving")  # lit like the static layer, and always in front of it
        self.overlay = NodePath("overlay")  # unlit, drawn last, in scene graph order
        self.overlay.set_bin("unsorted", 0)
        self.overlay.set_depth_test(False)
        self.overlay.set_depth_write(False)
        self.overlay.set_transparency(TransparencyAttrib.M_alpha)
        for layer in (self.static, self.dynamic, self.overlay):
            layer.set_shader_inputs(under_pbr=0.0, box=(0, 0, 0, 0))
            self.uniforms.bind_to_node(layer)

        # The render pipeline sets the terrain's shader, for baked or real-time shadows.
        self.terrain = self.static.attach_new_node("land")
        # Low quality caches these two with the rest of the static layer. The other levels render them every frame.
        self.sky = self.static.attach_new_node("sky")
        self.floating_rocks = self.static.attach_new_node("adrift")
        self.foliage = NodePath("foliage")  # quads over the wind-animated regions of the cached texture
        self.occluders = NodePath("screens")  # depth-only geometry that hides dynamic objects on Low quality
        self.target_time_of_day = 0.0  # `uniforms` eases toward this; the static cache renders at it
        self.terrain_revision = 0  # incrementing this invalidates the static cache
        # Hidden at startup and then shown one per frame, so that compiling their shaders doesn't delay the first frame.
        self.deferred_nodes: list[NodePath] = [self.foliage, self.occluders]
        self.reflection_nodes: list[NodePath] = []  # shown only at a level that binds the rendered frame as `scene`

"""Loaders for the assets in models/, and builders for simple quad geometry."""

from array import array
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from typing import cast

from panda3d.core import (
    BamFile,
    CardMaker,
    ColorBlendAttrib,
    Filename,
    Geom,
    GeomNode,
    GeomTriangles,
    GeomVertexArrayFormat,
    GeomVertexData,
    GeomVertexFormat,
    GeomVertexRewriter,
    NodePath,
    OmniBoundingVolume,
    SamplerState,
    Shader,
    Texture,
)
from panda3d.core import LVector3f as Vec3

from maxiyatzy.common.assets import MODELS_DIRECTORY


def get_asset_path(relative_path: str) -> Filename:
    return Filename.from_os_specific(str(MODELS_DIRECTORY / relative_path))


@cache
def load_model(model_name: str) -> NodePath:
    bam_file = BamFile()
    if not bam_file.open_read(get_asset_path(f"{model_name}.bam")):
        raise FileNotFoundError(f"{MODELS_DIRECTORY / model_name}.bam is missing or damaged")
    return NodePath(bam_file.read_node())


def copy_part(model_name: str, part_name: str, parent: NodePath) -> NodePath:
    """Copy the node `part_name` of the model `model_name` under `parent`, and return the copy."""
    return load_model(model_name).find(f"**/{part_name}").copy_to(parent)


def set_rounded_box_input(node: NodePath, box_size: tuple[float, float, float], corner_radius: float) -> NodePath:
    """Pass `box_size` and `corner_radius` to the shader of `node`, for analytic antialiasing."""
    node.set_shader_input("box", (box_size[0] / 2, box_size[1] / 2, box_size[2] / 2, corner_radius))
    return node


def list_part_names(model_name: str, name_prefix: str) -> list[str]:
    return [node.name for node in load_model(model_name).get_children() if node.name.startswith(name_prefix)]


def find_markers(model_name: str, name_prefix: str) -> list[tuple[Vec3, float]]:
    """Return the position and scale of each node of `model_name` whose name starts with `name_prefix`."""
    return [
        (Vec3(node.get_pos()), node.get_sx()) for node in load_model(model_name).find_all_matches(f"{name_prefix}*")
    ]


def copy_stretched_part(model_name: str, part_name: str, length: float, parent: NodePath) -> NodePath:
    """Copy the 2-unit-long node `part_name` of `model_name` under `parent`, and extend it to `length`.

    Its ends are translated, not scaled, to preserve their rounding.
    """
    part_node = copy_part(model_name, part_name, parent)
    geom_node = cast(GeomNode, part_node.find("**/+GeomNode").node())
    vertex_rewriter = GeomVertexRewriter(geom_node.modify_geom(0).modify_vertex_data(), "vertex")
    while not vertex_rewriter.is_at_end():
        x, y, z = vertex_rewriter.get_data3()
        vertex_rewriter.set_data3(x + (length / 2 - 1) * (1 if x > 0 else -1), y, z)
    return part_node


@cache
def load_texture(relative_path: str) -> Texture:
    texture = Texture(relative_path)
    if not texture.read(get_asset_path(relative_path)):
        raise FileNotFoundError(f"{MODELS_DIRECTORY / relative_path} is missing or damaged")
    texture.set_wrap_v(SamplerState.WM_clamp)
    return texture


def create_quad(parent: NodePath) -> NodePath:
    """Attach a quad that spans -1 to 1 in X and Z to `parent`, and return it."""
    card_maker = CardMaker("card")
    card_maker.set_frame(-1, 1, -1, 1)
    card_maker.set_color(1, 1, 1, 1)
    return parent.attach_new_node(card_maker.generate())


def create_fullscreen_quad(parent: NodePath, shader: Shader) -> NodePath:
    """Attach a quad to `parent` that `shader` expands to cover the whole render target."""
    quad = disable_culling(create_quad(parent))
    quad.set_shader(shader)
    quad.set_depth_test(False)
    quad.set_depth_write(False)
    return quad


def create_sampler(use_linear_filter: bool) -> SamplerState:
    """Return a clamped sampler without mipmapping, for a texture sampled at its native resolution.

    `use_linear_filter` selects linear instead of nearest-neighbour filtering.
    """
    sampler = SamplerState()
    sampler.minfilter = sampler.magfilter = SamplerState.FT_linear if use_linear_filter else SamplerState.FT_nearest
    sampler.wrap_u = sampler.wrap_v = SamplerState.WM_clamp
    return sampler


def create_shadow_quad(parent: NodePath, shader: Shader) -> NodePath:
    """Attach a quad to `parent` whose `shader` output multiplies the framebuffer colour."""
    return configure_shadow_decal(create_quad(parent), shader)


def configure_shadow_decal(shadow_node: NodePath, shader: Shader) -> NodePath:
    """Configure `shadow_node` as a decal whose `shader` output multiplies the framebuffer colour."""
    shadow_node.set_shader(shader)
    shadow_node.set_attrib(
        ColorBlendAttrib.make(ColorBlendAttrib.M_add, ColorBlendAttrib.O_fbuffer_color, ColorBlendAttrib.O_zero)
    )
    shadow_node.set_bin("decals", 0)
    shadow_node.set_depth_write(False)
    return shadow_node


def build_quad_geom(vertex_values: "array[float]", column_names: tuple[str, ...]) -> Geom:
    """Build a `Geom` from `vertex_values`, with four vertices per quad.

    A vertex is a position followed by four floats per name in `column_names`.
    """
    array_format = GeomVertexArrayFormat()
    array_format.add_column("vertex", 3, Geom.NT_float32, Geom.C_point)
    for column_name in column_names:
        array_format.add_column(
            column_name, 4, Geom.NT_float32, Geom.C_color if column_name == "color" else Geom.C_other
        )
    vertex_data = GeomVertexData("quads", GeomVertexFormat.register_format(array_format), Geom.UH_static)
    vertex_data.modify_array_handle(0).copy_data_from(vertex_values)
    triangles = GeomTriangles(Geom.UH_static)
    triangles.modify_vertices().modify_handle().copy_data_from(_build_quad_indices(vertex_data.get_num_rows() // 4))
    geom = Geom(vertex_data)
    geom.add_primitive(triangles)
    return geom


@lru_cache(64)
def _build_quad_indices(quad_count: int) -> "array[int]":
    """Return the vertex indices of `quad_count` quads, with two triangles per quad."""
    return array(
        "H", (4 * quad_index + corner_index for quad_index in range(quad_count) for corner_index in (0, 1, 2, 0, 2, 3))
    )


def create_sprite_batch(node_name: str, sprite_attributes: Iterable[Sequence[float]], parent: NodePath) -> NodePath:
    """Attach a quad spanning -1 to 1 to `parent` for each entry of `sprite_attributes`.

    Each entry is four floats, which the vertex shader reads as the attribute `instance_data` to position the quad.
    """
    vertex_values = array("f")
    for attributes in sprite_attributes:
        for x, z in ((-1, -1), (1, -1), (1, 1), (-1, 1)):
            vertex_values.extend((x, 0, z, *attributes))
    geom_node = GeomNode(node_name)
    geom_node.add_geom(build_quad_geom(vertex_values, ("instance_data",)))
    batch_node = disable_culling(parent.attach_new_node(geom_node))
    batch_node.set_two_sided(True)
    return batch_node


def disable_culling(node: NodePath) -> NodePath:
    """Give `node` infinite bounds. Panda3D can't compute the bounds of geometry that a vertex shader moves."""
    node.node().set_bounds(OmniBoundingVolume())
    node.node().set_final(True)
    return node

"""Writes models in the compact vertex format that shaders/land.vert reads."""

from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike
from panda3d.core import (
    BoundingVolume,
    ColorAttrib,
    Geom,
    GeomNode,
    GeomTriangles,
    GeomVertexArrayFormat,
    GeomVertexData,
    GeomVertexFormat,
    NodePath,
    SamplerState,
    TextureStage,
)
from PIL import Image

from maxiyatzy.desktop.render.shaders import MAX_ALBEDO
from tools.art import panda_export
from tools.art.mesh import Array, Mesh

_FULL_LIGHT = (1, 1, 1)
_MAX_TRIANGLES_PER_CHUNK = 4000
_VERTEX_DTYPE = np.dtype([("vertex", "<f4", 3), ("normal", "<f4", 3), ("color", "u1", 4), ("baked", "u1", 4)])


def encode_albedo(albedo: Array) -> Array:
    """Encode `albedo` into [0, 1]. The square root gives dark colours more 8-bit precision."""
    return np.asarray(np.sqrt(np.clip(albedo / MAX_ALBEDO, 0, 1)))


class ModelBuilder:
    """Builds a model from named meshes with baked lighting, and named marker nodes that the game looks up."""

    def __init__(self) -> None:
        self._root = NodePath("scenery")

    def add_part(
        self, name: str, mesh: Mesh, light_factors: ArrayLike = _FULL_LIGHT, origin: ArrayLike = (0, 0, 0)
    ) -> NodePath:
        """Add `mesh` as node `name`, with its pivot at `origin`.

        `light_factors` has the format that `LightBaker.compute_lighting` returns.
        """
        vertices = np.zeros(len(mesh.points), _VERTEX_DTYPE)
        vertices["vertex"] = mesh.points - np.asarray(origin)
        vertices["normal"] = mesh.normals.round(2)  # visually identical, and compresses much better
        vertices["color"][:, :3] = _to_byte_range(encode_albedo(mesh.colours))
        vertices["color"][:, 3] = _to_byte_range(0 if mesh.glow is None else mesh.glow)
        vertices["baked"][:, 0] = _to_byte_range(0 if mesh.sway is None else mesh.sway)
        vertices["baked"][:, 1:] = _to_byte_range(light_factors)
        node = GeomNode(name)
        for triangle_indices in _partition_triangles(mesh):
            used_vertex_indices, triangles = np.unique(mesh.triangles[triangle_indices], return_inverse=True)
            node.add_geom(
                _build_geom(
                    vertices[used_vertex_indices],
                    triangles,
                    None if mesh.uvs is None else mesh.uvs[used_vertex_indices],
                )
            )
        part_node = self._root.attach_new_node(node)
        part_node.set_pos(*np.asarray(origin))
        part_node.set_attrib(ColorAttrib.make_vertex())
        return part_node

    def add_textured_part(self, name: str, mesh: Mesh, colour_map: Image.Image, lightmap: Image.Image) -> None:
        """Add `mesh` as node `name`, textured with `colour_map` and `lightmap` for sub-vertex detail."""
        part_node = self.add_part(name, mesh.with_colours(MAX_ALBEDO))
        for sort_order, image in enumerate((colour_map, lightmap)):
            texture_stage = TextureStage(f"{name} {sort_order}")
            texture_stage.set_sort(sort_order)
            texture = panda_export.create_texture(texture_stage.name, image)
            texture.minfilter = texture.magfilter = SamplerState.FT_linear
            texture.wrap_u = texture.wrap_v = SamplerState.WM_clamp
            part_node.set_texture(texture_stage, texture)

    def add_marker(self, name: str, position: ArrayLike, size: float = 1.0) -> None:
        node = self._root.attach_new_node(name)
        node.set_pos(*np.asarray(position))
        node.set_scale(size)

    def write_model(self, path: Path) -> None:
        panda_export.write_nodes(path, self._root)


def _to_byte_range(fractions: ArrayLike) -> Array:
    return np.asarray(np.round(np.clip(fractions, 0, 1) * 255))


def _partition_triangles(mesh: Mesh) -> list[Array]:
    """Partition the triangle indices of `mesh` into spatially compact chunks.

    Each tile at Low quality then draws only a few chunks.
    """
    centroids = mesh.points[mesh.triangles].mean(axis=1)

    def bisect_triangles(triangle_indices: Array) -> list[Array]:
        if len(triangle_indices) <= _MAX_TRIANGLES_PER_CHUNK:
            return [triangle_indices]
        longest_axis = np.ptp(centroids[triangle_indices], axis=0).argmax()
        lower_indices, upper_indices = np.array_split(
            triangle_indices[centroids[triangle_indices, longest_axis].argsort(kind="stable")], 2
        )
        return bisect_triangles(np.sort(lower_indices)) + bisect_triangles(np.sort(upper_indices))

    return bisect_triangles(np.arange(len(centroids)))


def _build_geom(vertices: Array, vertex_indices: Array, uvs: Array | None) -> Geom:
    array_format = GeomVertexArrayFormat()
    array_format.add_column("vertex", 3, Geom.NT_float32, Geom.C_point)
    array_format.add_column("normal", 3, Geom.NT_float32, Geom.C_normal)
    array_format.add_column("color", 4, Geom.NT_uint8, Geom.C_color)
    array_format.add_column("baked", 4, Geom.NT_uint8, Geom.C_color)
    vertex_format = GeomVertexFormat(array_format)
    vertex_arrays = [vertices]
    if uvs is not None:
        vertex_format.add_array(GeomVertexArrayFormat("texcoord", 2, Geom.NT_float32, Geom.C_texcoord))
        vertex_arrays.append(uvs.astype("<f4"))
    vertex_data = GeomVertexData("scenery", GeomVertexFormat.register_format(vertex_format), Geom.UH_static)
    for array_index, vertex_array in enumerate(vertex_arrays):
        vertex_data.modify_array_handle(array_index).copy_data_from(vertex_array.tobytes())
    triangles = GeomTriangles(Geom.UH_static)
    triangles.set_index_type(Geom.NT_uint16)
    triangles.modify_vertices().modify_handle().copy_data_from(vertex_indices.astype("<u2").tobytes())
    geom = Geom(vertex_data)
    geom.add_primitive(triangles)
    geom.set_bounds_type(BoundingVolume.BT_box)
    return geom

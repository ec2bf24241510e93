"""Exports meshes with PBR materials through glTF, whose material model simplepbr supports."""

import io
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pygltflib as gl
from PIL import Image

from tools.art import panda_export
from tools.art.mesh import Array, Mesh, normalize_vectors


@dataclass(frozen=True, eq=False)
class Material:
    """A PBR material with optional texture maps."""

    name: str
    roughness: float = 1.0
    colour_map: Image.Image | None = None
    normal_map: Image.Image | None = None
    roughness_map: Image.Image | None = None
    is_lossy: bool = False  # for a large, smooth texture: stored as JPEG and sampled without mipmaps


MATTE_MATERIAL = Material("matte")


def write_model(path: Path, parts_by_name: Mapping[str, tuple[Mesh, Material]]) -> None:
    """Write a .bam model to `path`, with one node named for each key of `parts_by_name`."""
    builder = _GltfBuilder()
    for part_name, (mesh, material) in parts_by_name.items():
        builder.add_mesh(part_name, mesh, material)
    builder.document.buffers = [gl.Buffer(byteLength=len(builder.blob))]
    builder.document.set_binary_blob(bytes(builder.blob))
    panda_export.write_model(path, b"".join(builder.document.save_to_bytes()))


def _to_y_up(vectors: Array) -> Array:
    return np.asarray(vectors[:, [0, 2, 1]] * (1, 1, -1))


class _GltfBuilder:
    """Accumulates meshes into one glTF document."""

    def __init__(self) -> None:
        samplers = [
            gl.Sampler(magFilter=gl.LINEAR, minFilter=min_filter, wrapS=gl.CLAMP_TO_EDGE, wrapT=gl.CLAMP_TO_EDGE)
            for min_filter in (gl.LINEAR_MIPMAP_LINEAR, gl.LINEAR)
        ]
        self.document = gl.GLTF2(
            scene=0, scenes=[gl.Scene()], samplers=samplers, asset=gl.Asset(generator="Maxi Yatzy")
        )
        self.blob = bytearray()
        self._material_indices: dict[Material, int] = {}

    def add_mesh(self, name: str, mesh: Mesh, material: Material) -> None:
        # Always write tangents: panda3d-gltf is slow to generate missing ones.
        raw_tangents = mesh.tangents if mesh.tangents is not None else np.tile((0.8, 0.5, 0.33), (len(mesh.points), 1))
        tangents = normalize_vectors(
            raw_tangents - mesh.normals * (raw_tangents * mesh.normals).sum(axis=1, keepdims=True)
        )
        attributes = gl.Attributes(
            POSITION=self._add_float_accessor(_to_y_up(mesh.points)),
            NORMAL=self._add_float_accessor(_to_y_up(mesh.normals)),
            TANGENT=self._add_float_accessor(np.column_stack([_to_y_up(tangents), np.ones(len(tangents))])),
            COLOR_0=self._add_float_accessor(mesh.colours),
            TEXCOORD_0=self._add_float_accessor(mesh.uvs) if mesh.uvs is not None and material.colour_map else None,
        )
        buffer_view_index = self._add_buffer_view(mesh.triangles.astype("<u4").tobytes(), gl.ELEMENT_ARRAY_BUFFER)
        index_accessor = gl.Accessor(
            bufferView=buffer_view_index, componentType=gl.UNSIGNED_INT, count=mesh.triangles.size, type=gl.SCALAR
        )
        primitive = gl.Primitive(
            attributes=attributes,
            indices=_append_and_get_index(self.document.accessors, index_accessor),
            material=self._add_material(material),
        )
        node = gl.Node(
            name=name,
            mesh=_append_and_get_index(self.document.meshes, gl.Mesh(name=f"{name} mesh", primitives=[primitive])),
        )
        self.document.scenes[0].nodes.append(_append_and_get_index(self.document.nodes, node))

    def _add_buffer_view(self, buffer_bytes: bytes, target: int | None = None) -> int:
        buffer_view = gl.BufferView(buffer=0, byteOffset=len(self.blob), byteLength=len(buffer_bytes), target=target)
        self.blob += buffer_bytes + bytes(-len(buffer_bytes) % 4)
        return _append_and_get_index(self.document.bufferViews, buffer_view)

    def _add_float_accessor(self, vectors: Array) -> int:
        float32_vectors = vectors.astype("<f4")
        accessor = gl.Accessor(
            bufferView=self._add_buffer_view(float32_vectors.tobytes(), gl.ARRAY_BUFFER),
            componentType=gl.FLOAT,
            count=len(float32_vectors),
            type=f"VEC{float32_vectors.shape[1]}",
            min=float32_vectors.min(axis=0).tolist(),
            max=float32_vectors.max(axis=0).tolist(),
        )
        return _append_and_get_index(self.document.accessors, accessor)

    def _add_texture(self, source_image: Image.Image, is_lossy: bool) -> int:
        image_stream = io.BytesIO()
        image_format = "jpeg" if is_lossy else "png"
        source_image.save(image_stream, image_format, quality=93, subsampling=0)
        image = gl.Image(bufferView=self._add_buffer_view(image_stream.getvalue()), mimeType=f"image/{image_format}")
        return _append_and_get_index(
            self.document.textures,
            gl.Texture(sampler=int(is_lossy), source=_append_and_get_index(self.document.images, image)),
        )

    def _add_material(self, material: Material) -> int:
        if material not in self._material_indices:
            pbr_parameters = gl.PbrMetallicRoughness(metallicFactor=0.0, roughnessFactor=material.roughness)
            gltf_material = gl.Material(name=material.name, pbrMetallicRoughness=pbr_parameters, alphaCutoff=None)
            if material.colour_map:
                pbr_parameters.baseColorTexture = gl.TextureInfo(
                    index=self._add_texture(material.colour_map, material.is_lossy)
                )
            if material.roughness_map:
                pbr_parameters.metallicRoughnessTexture = gl.TextureInfo(
                    index=self._add_texture(material.roughness_map, False)
                )
            if material.normal_map:
                gltf_material.normalTexture = gl.NormalMaterialTexture(
                    index=self._add_texture(material.normal_map, False)
                )
            self._material_indices[material] = _append_and_get_index(self.document.materials, gltf_material)
        return self._material_indices[material]


def _append_and_get_index(target_list: list[object], item: object) -> int:
    target_list.append(item)
    return len(target_list) - 1

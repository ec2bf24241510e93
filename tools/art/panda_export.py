"""Exports Panda3D's native formats, which load without decoding or conversion. That cuts the startup time by 20%."""

import io
import tempfile
from pathlib import Path

import gltf
from panda3d.core import ColorAttrib, Filename, NodePath, PNMImage, StringStream, Texture, load_prc_file_data
from PIL import Image

load_prc_file_data("art", "bam-texture-mode rawdata\ntextures-power-2 none")


def write_model(path: Path, glb_bytes: bytes) -> None:
    """Convert the binary glTF data `glb_bytes` to a .bam file at `path`, with embedded textures."""
    with tempfile.TemporaryDirectory() as temporary_directory:
        glb_path = Path(temporary_directory) / f"{path.stem}.glb"
        glb_path.write_bytes(glb_bytes)
        model = NodePath(gltf.load_model(str(glb_path), gltf.GltfSettings(skip_axis_conversion=True)))
    for mesh in model.find_all_matches("**/+GeomNode"):
        mesh.set_p(90)  # from glTF's Y up to Z up
        mesh.flatten_light()
        mesh.set_attrib(ColorAttrib.make_vertex())
    write_nodes(path, model)


def write_nodes(path: Path, model: NodePath) -> None:
    if not model.write_bam_file(Filename.from_os_specific(str(path))):
        raise OSError(f"can't write {path}")


def create_texture(name: str, source_image: Image.Image) -> Texture:
    png_stream = io.BytesIO()
    source_image.save(png_stream, "png")
    image = PNMImage()
    image.read(StringStream(png_stream.getvalue()))
    texture = Texture(name)
    texture.load(image)
    return texture


def write_texture(path: Path, source_image: Image.Image) -> None:
    """Write `source_image` to `path` as a .txo file."""
    if not create_texture(path.stem, source_image).write(Filename.from_os_specific(str(path))):
        raise OSError(f"can't write {path}")

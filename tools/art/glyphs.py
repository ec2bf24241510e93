"""Prebuilds the glyphs of common characters, in Panda3D's `StaticTextFont` format."""

from pathlib import Path

from panda3d.core import Geom, GeomNode, GeomPoints, GeomVertexData, GeomVertexFormat, GeomVertexWriter, NodePath

from maxiyatzy.desktop.ui.kit import fonts
from tools.art import panda_export


def generate_assets(models_directory: Path) -> None:
    for is_bold in (True, False):
        glyphs_root = NodePath("glyphs")
        for character in sorted(fonts.PREBUILT_CHARACTERS):
            glyph = fonts.load_dynamic_font(is_bold).get_glyph(ord(character))
            glyph_node = GeomNode(str(ord(character)))
            if not glyph.is_whitespace():
                glyph_node.add_geom(glyph.get_geom(Geom.UH_static), glyph.state)
            glyph_node.add_geom(_build_advance_point(glyph.advance))
            glyphs_root.attach_new_node(glyph_node)
        panda_export.write_nodes(models_directory / f"{fonts.get_font_file_stem(is_bold)}.bam", glyphs_root)


def _build_advance_point(advance: float) -> Geom:
    """Build the point primitive that encodes a glyph's horizontal `advance`."""
    vertex_data = GeomVertexData("advance", GeomVertexFormat.get_v3(), Geom.UH_static)
    GeomVertexWriter(vertex_data, "vertex").add_data3(advance, 0, 0)
    point_primitive = GeomPoints(Geom.UH_static)
    point_primitive.add_vertex(0)
    geom = Geom(vertex_data)
    geom.add_primitive(point_primitive)
    return geom

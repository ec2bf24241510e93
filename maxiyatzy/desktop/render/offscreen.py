"""Offscreen rendering, to a persistent texture or to a PNG file."""

from pathlib import Path

from panda3d.core import (
    Camera,
    FrameBufferProperties,
    GraphicsOutput,
    NodePath,
    OrthographicLens,
    PNMImage,
    StringStream,
    Texture,
)

from maxiyatzy.common.geometry import Rect

_RESOLUTION_SCALE = 1.5  # output pixels per layout pixel


def create_persistent_buffer(
    window: GraphicsOutput,
    buffer_size: tuple[int, int],
    sort_order: int,
    is_hdr: bool,
    has_depth: bool,
    msaa_sample_count: int = 0,
) -> GraphicsOutput:
    """Create an RGBA texture buffer of `buffer_size` pixels, with the render order `sort_order`.

    It is never cleared, so its contents persist between frames. `is_hdr` selects 16-bit floats instead of bytes.
    """
    buffer_properties = FrameBufferProperties()
    buffer_properties.set_float_color(is_hdr)
    buffer_properties.set_rgba_bits(*(16 if is_hdr else 8,) * 4)
    buffer_properties.set_depth_bits(24 if has_depth else 0)
    buffer_properties.set_multisamples(msaa_sample_count)
    buffer = window.make_texture_buffer("cache", *buffer_size, Texture("cache"), False, buffer_properties)
    buffer.set_sort(sort_order)
    buffer.disable_clears()
    return buffer


def render_to_png(window: GraphicsOutput, scene_root: NodePath, source_rect: Rect, output_path: Path) -> None:
    """Render `source_rect` of `scene_root` to `output_path`.

    Raises `OSError` if the buffer can't be created or the write fails.
    """
    texture = Texture("snapshot")
    image_size = round(source_rect.width * _RESOLUTION_SCALE), round(source_rect.height * _RESOLUTION_SCALE)
    buffer = window.make_texture_buffer("snapshot", *image_size, texture, True)
    if buffer is None:
        raise OSError("the graphics driver gave no room to draw it in")
    lens = OrthographicLens()
    lens.set_film_size(source_rect.width, source_rect.height)
    lens.set_near_far(-1, 1)
    camera = scene_root.attach_new_node(Camera("snapshot", lens))
    camera.set_pos(source_rect.centre[0], 0, -source_rect.centre[1])
    buffer.make_display_region().set_camera(camera)
    engine = window.get_engine()
    engine.render_frame()
    engine.sync_frame()
    image = PNMImage()
    texture.store(image)
    engine.remove_window(buffer)
    image.remove_alpha()
    png_stream = StringStream()
    image.write(png_stream, "snapshot.png")
    output_path.parent.mkdir(parents=True, exist_ok=True)
    output_path.write_bytes(png_stream.data)

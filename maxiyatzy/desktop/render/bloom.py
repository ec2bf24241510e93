"""Post-processing passes that add lamp bloom and sun shafts to simplepbr's output."""

from direct.filter.FilterManager import FilterManager
from panda3d.core import FrameBufferProperties, NodePath, Texture

from maxiyatzy.desktop.render import models, shaders
from maxiyatzy.desktop.render.ambient_uniforms import AmbientUniforms

_DOWNSAMPLE_FACTOR = 4  # bloom is rendered at a quarter of the scene's width and height


def add_bloom_passes(
    filter_manager: FilterManager, final_quad: NodePath, scene_texture: Texture, uniforms: AmbientUniforms
) -> None:
    """Add the bloom and blur passes, and composite them in `final_quad`, which displays `scene_texture`.

    Cleaning up `filter_manager` releases the new buffers.
    """

    def add_pass(program_name: str, **shader_inputs: Texture | tuple[int, int]) -> Texture:
        output_texture = Texture(program_name)
        output_texture.set_default_sampler(models.create_sampler(use_linear_filter=True))
        buffer_properties = FrameBufferProperties()
        buffer_properties.set_float_color(True)
        buffer_properties.set_rgba_bits(16, 16, 16, 16)
        quad = filter_manager.renderQuadInto(
            program_name, div=_DOWNSAMPLE_FACTOR, colortex=output_texture, fbprops=buffer_properties
        )
        assert quad is not None, f"can't create a buffer for program_name={program_name!r}"
        quad.set_shader(shaders.load_program(program_name))
        quad.set_shader_inputs(**shader_inputs)
        uniforms.bind_to_node(quad)
        return output_texture

    bloom_texture = add_pass("glow", scene=scene_texture)
    for blur_direction in ((1, 0), (0, 1)):
        bloom_texture = add_pass("blur", source=bloom_texture, direction=blur_direction)
    final_quad.set_shader(shaders.load_program("finish with bloom"))
    final_quad.set_shader_input("glow", bloom_texture)
    uniforms.bind_to_node(final_quad)

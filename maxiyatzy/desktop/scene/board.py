"""The framed parchment board behind the scorecard and the menus. One unit is one pixel, and Z is up."""

from panda3d.core import LVector3f as Vec3
from panda3d.core import NodePath

from maxiyatzy.desktop.render import models, shaders
from maxiyatzy.desktop.scene import landscape

BEAM_CORNER_RADIUS = 0.24  # as a fraction of the beam's thickness


def build_framed_board(parent: NodePath, width: float, height: float, frame_thickness: float) -> NodePath:
    """Build a board of `width` by `height` pixels, centred on `parent`.

    The paper is at Y = 0, and the parts are attached in back-to-front order.
    """
    board = parent.attach_new_node("board")
    paper = models.create_quad(board)
    paper.set_scale((width - frame_thickness) / 2, 1, (height - frame_thickness) / 2)
    paper.set_texture(models.load_texture("parchment.txo"))
    paper.set_shader(shaders.load_program("paper"))
    x, z = (width - frame_thickness) / 2, (height - frame_thickness) / 2
    for side_sign in (-1, 1):
        _add_beam(board, height + frame_thickness * 0.5, frame_thickness, Vec3(side_sign * x, 0, 0)).set_r(
            90 * side_sign
        )
    for side_sign in (-1, 1):
        _add_beam(
            board, width + frame_thickness * 0.7, frame_thickness, Vec3(0, -frame_thickness * 0.3, side_sign * z)
        ).set_r(90 - 90 * side_sign)
    for corner_position in (
        Vec3(x_sign * x, -frame_thickness * 0.8, z_sign * z) for x_sign in (-1, 1) for z_sign in (-1, 1)
    ):
        nail = models.copy_part("furniture", "nail", board)
        nail.set_pos(corner_position)
        nail.set_scale(frame_thickness)
    return board


def build_board_stand(parent: NodePath, width: float, height: float, frame_thickness: float, leg_length: float) -> None:
    """Attach an islet and two posts of `leg_length` to `parent`, below a `width` by `height` board."""
    for side_sign in (-1, 1):
        centre = Vec3(side_sign * width * 0.27, frame_thickness * 0.9, -height / 2 - leg_length / 2)
        _add_beam(parent, leg_length + frame_thickness * 3, frame_thickness * 1.25, centre).set_r(90)
    islet = landscape.create_stand_islet(parent)
    islet.set_scale(width / 15)
    islet.set_pos(0, frame_thickness * 0.9, -height / 2 - leg_length)
    islet.set_p(14)


def _add_beam(parent: NodePath, length: float, thickness: float, centre: Vec3) -> NodePath:
    beam = models.copy_stretched_part("furniture", "beam", length / thickness, parent)
    models.set_rounded_box_input(beam, (length / thickness, 1, 1), BEAM_CORNER_RADIUS).set_scale(thickness)
    beam.set_pos(centre)
    return beam

"""Camera-facing 2D panels in the 3D scene, with drawing layers and hit targets."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from panda3d.core import LPoint3f as Point3
from panda3d.core import LVector3f as Vec3
from panda3d.core import NodePath

from maxiyatzy.common.animation import AnimatedValue, apply_ease_out_back, apply_pulse_easing
from maxiyatzy.common.geometry import Point, Rect
from maxiyatzy.desktop.scene.stage import Stage
from maxiyatzy.desktop.ui.kit import theme
from maxiyatzy.desktop.ui.kit.canvas import Canvas, DrawnText
from maxiyatzy.desktop.ui.kit.hit_target import HitTarget
from maxiyatzy.desktop.ui.kit.scroll import ScrollArea

_DEPTH = 46.0  # between the island and the tray


class PanelLayer:
    """A part of a panel that is redrawn, faded and moved independently."""

    def __init__(self, parent: NodePath, stage: Stage, sort_order: int) -> None:
        self._stage = stage
        self._animator = stage.animator
        self.node = parent.attach_new_node("patch", sort_order)
        self.alpha = AnimatedValue(stage.animator, 1.0, self._apply_alpha)
        self.texts: list[DrawnText] = []

    @contextmanager
    def open_canvas(self, pivot: Point = (0, 0)) -> Iterator[Canvas]:
        canvas = Canvas(self._stage.appearance)
        yield canvas
        self.clear_content()
        self.texts = canvas.texts
        self.set_position(pivot)
        canvas.attach_geometry(self.node).set_pos(-pivot[0], 0, pivot[1])

    def clear_content(self) -> None:
        self.texts = []
        self.node.node().remove_all_children()

    def set_position(self, pivot: Point) -> None:
        self.node.set_pos(pivot[0], 0, -pivot[1])

    def fade_in(self, duration_s: float = 0.18) -> None:
        self.alpha.set_value_immediately(0)
        self.alpha.animate_to_value(1, duration_s)

    def scale_in(self, start_scale: float = 0.7) -> None:
        self.fade_in()
        self._animator.start_animation(
            self,
            0.26,
            lambda progress: self.node.set_scale(start_scale + (1 - start_scale) * progress),
            apply_ease_out_back,
        )

    def play_pulse(self, scale_amplitude: float = 0.3) -> None:
        self._animator.start_animation(
            self, 0.28, lambda progress: self.node.set_scale(1 + scale_amplitude * progress), apply_pulse_easing
        )

    def _apply_alpha(self, alpha: float) -> None:
        self.node.set_alpha_scale(alpha)
        if alpha > 0:
            self.node.show()
        else:
            self.node.hide()


class Panel:
    """A container of layers and hit targets. It uses layout coordinates unless it is rotated or scaled."""

    focus_ring_gap = 4.5
    is_column_major = False  # whether the targets are ordered by column first

    def __init__(self, stage: Stage, sort_order: int) -> None:
        self.stage = stage
        self.root = stage.layers.overlay.attach_new_node("panel", sort_order)
        self.body = self.root.attach_new_node("body")  # at the panel's centre
        self._content_root = self.body.attach_new_node("face", 1)
        self._layers: list[PanelLayer] = []
        self.targets: list[HitTarget] = []
        self._hover_layer = self.create_layer(sort_order=2)
        self._focus_ring_layer = self.create_layer(sort_order=2)
        self._scrollbar_layer = self.create_layer(sort_order=2)
        self.scroll = ScrollArea(self._content_root.attach_new_node("scroll", 1), stage.animator, self._handle_scroll)
        self._hover_state: tuple[Rect, bool] | None = None
        self._focused_rect: Rect | None = None

    @property
    def texts(self) -> list[DrawnText]:
        """The visible text lines, at their scrolled positions."""
        visible_texts = []
        for layer in (layer for layer in self._layers if layer.alpha.target):
            if layer.node.get_parent() != self.scroll.node:
                visible_texts += layer.texts
                continue
            for drawn_text in layer.texts:
                extent = drawn_text.extent.with_offset(0, self.scroll.translation_y)
                bounds_rect = drawn_text.box.with_offset(0, self.scroll.translation_y)
                is_in_viewport = extent.clip_vertically(self.scroll.viewport).height > extent.height - 1
                if is_in_viewport or not self.scroll.max_offset:
                    visible_texts.append(drawn_text._replace(extent=extent, box=bounds_rect))
        return visible_texts

    @property
    def available_targets(self) -> list[HitTarget]:
        return [target for target in self.targets if target.is_available]

    def create_layer(self, sort_order: int = 0, is_scrollable: bool = False) -> PanelLayer:
        parent = self.scroll.node if is_scrollable else self._content_root
        self._layers.append(PanelLayer(parent, self.stage, sort_order))
        return self._layers[-1]

    def get_target_rect(self, target: HitTarget) -> Rect:
        """Return the scrolled rectangle of `target`, without clipping it to the viewport."""
        return target.rect.with_offset(0, self.scroll.translation_y) if target.is_scrollable else target.rect

    def get_visible_rect(self, target: HitTarget) -> Rect:
        rect = self.get_target_rect(target)
        return rect.clip_vertically(self.scroll.viewport) if target.is_scrollable and self.scroll.max_offset else rect

    def scroll_to_target(self, target: HitTarget) -> None:
        if target.is_scrollable:
            self.scroll.scroll_into_view(self.get_target_rect(target))

    def set_centre(self, centre: Point) -> None:
        self.stage.view.position_billboard(self.root, centre, _DEPTH)
        self._content_root.set_pos(-centre[0], 0, centre[1])
        self._focused_rect = None  # prevents the focus ring from animating from its old position
        self._focus_ring_layer.clear_content()

    def project_point(self, point: Point) -> Point:
        world_point = self._content_root.get_net_transform().get_mat().xform_point(Point3(point[0], 0, -point[1]))
        return self.stage.view.project_point(Vec3(world_point))

    def find_target_at(self, point: Point) -> HitTarget | None:
        if not (targets := self.list_pointer_targets()):
            return None
        point = self._unproject_point(point)
        return next((target for target in targets if self.get_visible_rect(target).contains_point(point)), None)

    def list_pointer_targets(self) -> list[HitTarget]:
        """Return the targets in hit-test order, with subtargets first."""
        subtargets = [
            replace(subtarget, is_scrollable=target.is_scrollable)
            for target in self.targets
            for subtarget in target.subtargets
        ]
        return [*subtargets, *self.targets]

    def is_scrollable_at(self, point: Point) -> bool:
        has_visible_overflow = self.scroll.max_offset and not self.root.is_hidden()
        scroll_rect = self.scroll.viewport.with_inset(-10, 0)
        return bool(has_visible_overflow) and scroll_rect.contains_point(self._unproject_point(point))

    def _unproject_point(self, point: Point) -> Point:
        """Convert the pixel `point` to panel coordinates by intersecting its camera ray with the panel."""
        overlay = self.stage.layers.overlay
        normal = self._content_root.get_quat(overlay).get_forward() * -1
        intersection = self.stage.view.unproject_onto_plane(point, Vec3(self._content_root.get_pos(overlay)), normal)
        x, _, z = self._content_root.get_relative_point(overlay, intersection)
        return x, -z

    def _handle_scroll(self) -> None:
        self._scrollbar_layer.clear_content()
        if self.scroll.max_offset:
            thumb_rect = self.scroll.thumb_rect
            viewport = self.scroll.viewport
            with self._scrollbar_layer.open_canvas() as canvas:
                canvas.draw_rect(thumb_rect._replace(y=viewport.y, height=viewport.height), theme.SEPARATOR, 2)
                canvas.draw_rect(thumb_rect, theme.BROWN, 2)

    def find_target(self, target_id: str | None) -> HitTarget | None:
        return next((target for target in self.targets if target.id == target_id), None)

    def activate_target(self, target: HitTarget) -> None:
        self.stage.sound.play_sound("tick")
        target.on_press()

    def set_hover_target(self, target: HitTarget | None, is_pressed: bool = False) -> None:
        """Highlight `target` as hovered or `is_pressed`. None removes the highlight."""
        hover_state = (self.get_visible_rect(target), is_pressed) if target else None
        if hover_state == self._hover_state:
            return
        self._hover_state = hover_state
        if target is None:
            self._hover_layer.alpha.animate_to_value(0, 0.12)
            return
        rect = self.get_visible_rect(target)
        with self._hover_layer.open_canvas() as canvas:
            canvas.draw_rect(rect, theme.multiply_alpha(theme.TEXT, 0.2 if is_pressed else 0.04), target.radius)
            canvas.draw_rect(rect.with_inset(-1), theme.GOLD, target.radius + 1, stroke_width=2.5)
        self._hover_layer.alpha.set_value_immediately(1)

    def set_focus_target(self, target: HitTarget | None) -> None:
        """Move the keyboard focus ring to `target`. None hides the ring."""
        previous_rect = self._focused_rect
        self._focused_rect = self.get_visible_rect(target) if target else None
        if previous_rect == self._focused_rect:
            return
        if target is None:
            self._focus_ring_layer.alpha.animate_to_value(0, 0.12)
            return
        ring_rect = self.get_visible_rect(target).with_inset(-self.focus_ring_gap)
        radius = target.radius + self.focus_ring_gap
        from_x, from_y = (previous_rect or ring_rect).centre
        to_x, to_y = ring_rect.centre
        with self._focus_ring_layer.open_canvas(ring_rect.centre) as canvas:
            # An outline that contrasts with any background.
            canvas.draw_rect(ring_rect.with_inset(-1.5), theme.CREAM, radius + 1.5, stroke_width=3)
            stroke_width = 5 if self.stage.appearance.high_contrast else 3
            canvas.draw_rect(ring_rect, theme.TEXT_ACCENT, radius, stroke_width)
        self._focus_ring_layer.alpha.animate_to_value(1, 0.12)
        self.stage.animator.start_animation(
            self,
            0.12,
            lambda progress: self._focus_ring_layer.set_position(
                (from_x + (to_x - from_x) * progress, from_y + (to_y - from_y) * progress)
            ),
        )

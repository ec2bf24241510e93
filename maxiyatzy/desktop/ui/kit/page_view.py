"""A framed panel that displays a page in front of the scene."""

import itertools
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from maxiyatzy.common.animation import AnimatedValue, apply_ease_out_back
from maxiyatzy.common.geometry import Point, Rect
from maxiyatzy.common.i18n import _
from maxiyatzy.desktop.render import shaders
from maxiyatzy.desktop.scene import board
from maxiyatzy.desktop.scene.stage import Stage
from maxiyatzy.desktop.ui.kit import fonts, page_layout, theme, widgets
from maxiyatzy.desktop.ui.kit.blocks import Block, BlockContext, sum_block_heights
from maxiyatzy.desktop.ui.kit.canvas import Canvas
from maxiyatzy.desktop.ui.kit.hit_target import HitTarget
from maxiyatzy.desktop.ui.kit.metrics import MIN_TOUCH_SIZE, DisplayMetrics
from maxiyatzy.desktop.ui.kit.panel import Panel
from maxiyatzy.pages.core.nodes import Action, Button, Page

_MAX_HEIGHT_EMS = 44
_MAX_ANCHORED_SIZE_FACTOR = 0.25
_ANCHOR_GAP = 6


class PageView(Panel):
    """Lays out and draws a page, and holds its hit targets. `close_action` adds a close button in the corner."""

    def __init__(
        self, stage: Stage, sort_order: int, perform_action: Callable[[Action], object], close_action: Action | None
    ) -> None:
        super().__init__(stage, sort_order)
        self.perform_action = perform_action
        self._close_action = close_action
        self._frame = self.body.attach_new_node("frame")
        self._frame.set_shader(shaders.load_program("detailed"))
        self._fixed_layer = self.create_layer()
        self._scroll_layer = self.create_layer(is_scrollable=True)
        self.visibility = AnimatedValue(stage.animator, 0.0, self._apply_visibility)
        self.visibility.set_value_immediately(0)
        self.page: Page | None = None
        self.is_bottom_aligned = False  # otherwise centred in its bounds
        self.anchor_rect: Rect | None = None  # if set, the page is a compact panel beside this rectangle
        self._bounds: tuple[DisplayMetrics, Rect] | None = None
        self._frame_rect: Rect | None = None
        self._blocks: list[Block] = []
        self._block_offsets: list[float] = []
        self._valid_scroll_range: tuple[float, float] | None = None  # scroll offsets that need no redraw

    def set_bounds(self, metrics: DisplayMetrics, bounds: Rect) -> None:
        self._bounds = (metrics, bounds)
        self._frame_rect = None
        if self.page:
            self.show_page(self.page, self.scroll.offset)

    def animate_in(self) -> None:
        self.visibility.set_value_immediately(min(self.visibility.value, 0.6))
        self.visibility.animate_to_value(1, 0.26, apply_ease_out_back)

    def animate_out(self) -> None:
        self.page = None
        self.targets = []
        self.visibility.animate_to_value(0, 0.14)

    def show_page(self, page: Page, scroll_offset: float) -> None:
        assert self._bounds, "set_bounds must be called before show_page"
        self.page = page
        metrics, bounds = self._bounds
        if self.anchor_rect:
            metrics = replace(metrics, size_factor=min(metrics.size_factor, _MAX_ANCHORED_SIZE_FACTOR))
        frame_thickness = metrics.scale_length(9, 16)
        font_size = metrics.scale_font_size(14, 18)
        border_width = frame_thickness + metrics.scale_length(8, 18)
        heading_height = (
            max(MIN_TOUCH_SIZE + metrics.scale_length(2, 8), font_size * 2) if self._close_action else font_size * 2
        )
        inner_rect = bounds.with_inset(border_width)
        width = min(inner_rect.width, page_layout.get_preferred_width_ems(page) * font_size)
        max_height = min(inner_rect.height - heading_height, _MAX_HEIGHT_EMS * font_size)
        context = BlockContext(metrics, width, max_height, self.perform_action)
        header_blocks, body_blocks, footer_blocks = page_layout.build_page_blocks(page, context)
        content_height = sum_block_heights(header_blocks + body_blocks + footer_blocks)
        height = min(max(content_height, page.min_height_ems * font_size), max_height)
        frame_height = height + heading_height + 2 * border_width
        frame_rect = Rect.from_centre(bounds.centre, width + 2 * border_width, frame_height)
        frame_rect = frame_rect._replace(y=bounds.bottom - frame_rect.height) if self.is_bottom_aligned else frame_rect
        frame_rect = _place_beside(frame_rect, self.anchor_rect, bounds) if self.anchor_rect else frame_rect
        self._build_frame(frame_rect, frame_thickness)
        heading_rect, content_rect = frame_rect.with_inset(border_width).split_top_bottom(heading_height)
        body_height = height - sum_block_heights(header_blocks + footer_blocks)
        viewport = content_rect._replace(y=content_rect.y + sum_block_heights(header_blocks), height=body_height)
        with self._fixed_layer.open_canvas() as canvas:
            canvas.draw_contrast_background(frame_rect.with_inset(frame_thickness))
            if self.anchor_rect and not frame_rect.contains_point(self.anchor_rect.centre):
                canvas.draw_rect(self.anchor_rect, theme.TEXT_ACCENT, 6, stroke_width=3)
            self.targets = _draw_blocks(header_blocks, canvas, content_rect)
            self.targets += _draw_blocks(footer_blocks, canvas, content_rect._replace(y=viewport.bottom))
            self._draw_heading(canvas, page.title, heading_rect, metrics)
        self._blocks = body_blocks
        self._valid_scroll_range = None
        self._block_offsets = [0, *itertools.accumulate(block.height for block in body_blocks)]
        self.scroll.set_geometry(viewport, self._block_offsets[-1], scroll_offset)

    def contains_point(self, point: Point) -> bool:
        return self._frame_rect is not None and self._frame_rect.contains_point(point)

    def scroll_to_node(self, node_index: int, node_fraction: float) -> None:
        """Scroll to a block of node `node_index`, selected by `node_fraction` in [0, 1)."""
        if block_indices := [index for index, block in enumerate(self._blocks) if block.node_index == node_index]:
            block_index = block_indices[int(node_fraction * len(block_indices))]
            viewport = self.scroll.viewport
            top = viewport.y + self._block_offsets[block_index] - self.scroll.offset
            self.scroll.scroll_into_view(viewport._replace(y=top, height=self._blocks[block_index].height))

    def _build_frame(self, rect: Rect, frame_thickness: float) -> None:
        if rect != self._frame_rect:
            self._frame_rect = rect
            self.set_centre(rect.centre)
            self._frame.node().remove_all_children()
            board.build_framed_board(self._frame, rect.width, rect.height, frame_thickness)

    def _draw_heading(self, canvas: Canvas, title: str, rect: Rect, metrics: DisplayMetrics) -> None:
        if self._close_action:
            rect, close_rect = rect.split_top_bottom(MIN_TOUCH_SIZE)[0].split_left_right(-MIN_TOUCH_SIZE)
            rect = rect.split_left_right(-8)[0]
            close_button = Button("close", None, _("Close"), icon="close", is_icon_only=True)
            on_press = partial(self.perform_action, self._close_action)
            self.targets.append(widgets.draw_button(canvas, close_rect, close_button, on_press))
        title = fonts.truncate_text(title, rect.width, metrics.scale_length(14, 18))
        canvas.draw_text(
            title, rect, metrics.scale_font_size(19, 27), theme.TEXT_ACCENT, "left" if self._close_action else "centre"
        )

    def _handle_scroll(self) -> None:
        """Redraw the blocks near the viewport if the scroll offset has left the drawn range.

        Only those blocks are drawn, so a list can have any length.
        """
        super()._handle_scroll()
        scroll_offset = self.scroll.offset
        viewport = self.scroll.viewport
        if self.page is None or (
            self._valid_scroll_range and self._valid_scroll_range[0] <= scroll_offset <= self._valid_scroll_range[1]
        ):
            return
        self._valid_scroll_range = (scroll_offset - viewport.height * 0.4, scroll_offset + viewport.height * 0.4)
        self.scroll.draw_offset = scroll_offset
        first_index = max(bisect_right(self._block_offsets, scroll_offset - viewport.height) - 1, 0)
        blocks = self._blocks[first_index : bisect_left(self._block_offsets, scroll_offset + 2 * viewport.height)]
        with self._scroll_layer.open_canvas() as canvas:
            content_rect = viewport.with_offset(0, self._block_offsets[first_index] - scroll_offset)
            scrolling_targets = _draw_blocks(blocks, canvas, content_rect)
        fixed_targets = [target for target in self.targets if not target.is_scrollable]
        self.targets = [*(replace(target, is_scrollable=True) for target in scrolling_targets), *fixed_targets]

    def _apply_visibility(self, visibility: float) -> None:
        self.body.set_scale(0.9 + 0.1 * visibility)
        self.body.set_z(-24 * (1 - visibility))
        self.root.set_alpha_scale(min(visibility, 1))
        if visibility > 0:
            self.root.show()
        else:
            self.root.hide()


def _place_beside(panel_rect: Rect, anchor_rect: Rect, bounds: Rect) -> Rect:
    """Return `panel_rect` right or left of `anchor_rect`, within `bounds`.

    If neither side has the width, it is placed below or above, whichever has more height.
    """
    x, y = anchor_rect.centre
    offset_x = (anchor_rect.width + panel_rect.width) / 2 + _ANCHOR_GAP
    offset_y = (anchor_rect.height + panel_rect.height) / 2 + _ANCHOR_GAP
    offset_y *= 1 if y < bounds.centre[1] else -1
    candidate_rects = [
        Rect.from_centre(centre, panel_rect.width, panel_rect.height).clamp_position(bounds)
        for centre in ((x + offset_x, y), (x - offset_x, y), (x, y + offset_y))
    ]
    clear_rects = (rect for rect in candidate_rects if abs(rect.centre[0] - x) > offset_x - _ANCHOR_GAP)
    return next(clear_rects, candidate_rects[-1])


def _draw_blocks(blocks: Sequence[Block], canvas: Canvas, content_rect: Rect) -> list[HitTarget]:
    targets: list[HitTarget] = []
    for block in blocks:
        block_rect, content_rect = content_rect.split_top_bottom(block.height)
        targets += block.draw(canvas, block_rect) or ()
    return targets

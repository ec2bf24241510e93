"""Temporary text over the island: first-game prompts, messages and celebration banners."""

from collections.abc import Callable, Sequence

from maxiyatzy.common.geometry import Point, Rect
from maxiyatzy.common.i18n import _
from maxiyatzy.desktop.scene.bubble import RADIUS, REST_POSITION
from maxiyatzy.desktop.scene.world import World
from maxiyatzy.desktop.ui.hud.layout import ScreenLayout
from maxiyatzy.desktop.ui.hud.note import draw_note, draw_row_note, estimate_reading_seconds
from maxiyatzy.desktop.ui.kit import fonts, theme
from maxiyatzy.desktop.ui.kit.panel import Panel
from maxiyatzy.game.view import GameView
from maxiyatzy.pages.core.nodes import DiceExample
from maxiyatzy.text.tips import TipKind, TipPrompt


class CaptionPanel(Panel):
    """Draws each type of caption on a separate layer."""

    def __init__(self, world: World, layout: ScreenLayout) -> None:
        super().__init__(world, sort_order=45)
        self._dice_controller = world.dice_controller
        self._layout = layout
        self.listeners: list[Callable[[str], object]] = []  # called with each message's text
        self._bubble_label_layer = self.create_layer()
        self._prompt_layer = self.create_layer()
        self._banner_layer = self.create_layer()
        self._message_layer = self.create_layer()
        self._bubble_label_layer.alpha.set_value_immediately(0)
        self._requested_prompt: TipPrompt | None = None
        self._displayed_prompt: TipPrompt | None = None
        self._displayed_label = ""
        self._has_message = False  # the prompt is hidden while a message is visible

    @property
    def is_showing_message(self) -> bool:
        """Whether a message or a banner is displayed."""
        return any(layer.texts and layer.alpha.target for layer in (self._message_layer, self._banner_layer))

    def apply_layout(self, layout: ScreenLayout) -> None:
        self._layout = layout
        self._displayed_prompt = None
        self.set_centre(layout.window.centre)
        for layer in (self._prompt_layer, self._banner_layer, self._message_layer):
            layer.clear_content()
        self._displayed_label = ""
        self._has_message = False

    def set_prompt(self, prompt: TipPrompt | None) -> None:
        self._requested_prompt = prompt

    def update_frame(self, view: GameView) -> None:
        are_dice_moving = any(die.is_moving for die in self._dice_controller.dice)
        self._show_prompt(None if are_dice_moving or self._has_message else self._requested_prompt)
        must_score = bool(view.dice) and not view.can_throw and view.has_bubble and not view.is_bot_turn
        self._set_bubble_label(_("Choose a row") if must_score and not are_dice_moving else "")

    def _set_bubble_label(self, label: str) -> None:
        """Show `label` at the bubble's position while no throw is possible, or hide it if it is empty."""
        self._bubble_label_layer.alpha.animate_to_value(float(bool(label)), 0.25 if label else 0.08)
        if label and label != self._displayed_label:
            self._displayed_label = label
            font_size = max(self._layout.die_size * 0.74, self._layout.scale_font_size(14, 15))
            with self._bubble_label_layer.open_canvas() as canvas:
                width = fonts.measure_width(label, font_size) + font_size * 1.5
                label_rect = Rect.from_centre((0, 0), width, font_size * 1.7)
                canvas.draw_rect(label_rect.with_offset(0, 2), theme.SHADOW, font_size, blur=4)
                canvas.draw_rect(label_rect, theme.multiply_alpha(theme.CREAM, 0.9), font_size)
                canvas.draw_text(label, label_rect, font_size, theme.TEXT_ACCENT, "centre")
        self._bubble_label_layer.set_position(self._dice_controller.bubble.screen_circle[0])

    def _show_prompt(self, prompt: TipPrompt | None) -> None:
        if prompt == self._displayed_prompt:
            return
        self._displayed_prompt = prompt
        if prompt is None:
            self._prompt_layer.alpha.animate_to_value(0, 0.15)
            return
        tip_kind, prompt_text = prompt
        layout = self._layout
        anchor = (layout.tray_centre[0], layout.tray_centre[1] - layout.tray_die_size * 1.25)
        direction = (0, -1)
        if tip_kind is TipKind.GRAB:
            x, y = self.stage.view.project_point(REST_POSITION)
            anchor = (x, y + RADIUS * layout.die_size * 1.25)
            direction = (0, 1)
        elif tip_kind in (TipKind.SCORE, TipKind.GOLD_STAR, TipKind.HOLLOW_STAR) and not layout.is_portrait:
            anchor = (layout.scorecard_rect.x - 8, layout.scorecard_rect.y + layout.scorecard_rect.height * 0.46)
            direction = (-1, 0)
        with self._prompt_layer.open_canvas(anchor) as canvas:
            max_width = layout.scale_font_size(230, 300)
            draw_note(canvas, layout, prompt_text, anchor, direction, max_width, theme.DARK_PURPLE)
            if tip_kind in (TipKind.GRAB, TipKind.KEEP):  # an arrow at the scorecard would seem to select a row
                arrow_centre = (anchor[0] + direction[0] * 10, anchor[1] + direction[1] * 10)
                canvas.draw_diamond(arrow_centre, 15, theme.DARK_PURPLE)
        self._prompt_layer.scale_in()

    def show_message(self, message_text: str, is_warning: bool = False) -> None:
        """Show `message_text` for its estimated reading time. `is_warning` gives it a red background."""
        for listener in self.listeners:
            listener(message_text)
        layout = self._layout
        centre = layout.caption_centre
        with self._message_layer.open_canvas(centre) as canvas:
            colour = theme.RED if is_warning else theme.DARK_PURPLE
            draw_note(canvas, layout, message_text, centre, (0, 0), layout.scale_font_size(280, 460), colour)
        self._start_message_display(estimate_reading_seconds(message_text))

    def show_callout(self, target_point: Point, callout_text: str) -> None:
        for listener in self.listeners:
            listener(callout_text)
        anchor = (target_point[0], target_point[1] + self._layout.die_size)
        with self._message_layer.open_canvas(anchor) as canvas:
            canvas.draw_diamond((anchor[0], anchor[1] + 10), 15, theme.TEAL)
            max_width = self._layout.scale_font_size(200, 300)
            draw_note(canvas, self._layout, callout_text, anchor, (0, 1), max_width, theme.TEAL)
        self._start_message_display(estimate_reading_seconds(callout_text))

    def show_row_description(self, example: DiceExample, description_texts: Sequence[str]) -> None:
        """Show a row's `example` dice with `description_texts`, for twice the estimated reading time."""
        for listener in self.listeners:
            listener(" ".join((*description_texts, example.spoken_text)))
        centre = self._layout.caption_centre
        with self._message_layer.open_canvas(centre) as canvas:
            draw_row_note(canvas, self._layout, example, description_texts, centre)
        self._start_message_display(2 * estimate_reading_seconds(" ".join(description_texts)))

    def _start_message_display(self, duration_s: float) -> None:
        self._has_message = True
        self._prompt_layer.alpha.set_value_immediately(0)
        self._message_layer.scale_in(0.9)
        self.stage.animator.schedule_callback(
            (self, "message"), duration_s * self.stage.animation_speed, self.hide_message
        )

    def show_banner(self, banner_text: str, duration_s: float, is_above_dice: bool = False) -> None:
        layout = self._layout
        font_size = layout.scale_length(22, 44)
        centre = layout.caption_centre
        if is_above_dice:
            centre = (centre[0], layout.top_bar.bottom + font_size * 1.1)
        width = min(fonts.measure_width(banner_text, font_size) + font_size * 2.9, layout.play_area.width - 16)
        banner_rect = Rect.from_centre(centre, width, font_size * 1.75)
        with self._banner_layer.open_canvas(centre) as canvas:
            canvas.draw_rect(banner_rect.with_offset(0, 6), theme.SHADOW, font_size, blur=10)
            canvas.draw_rect(banner_rect, theme.DEEP_GOLD, font_size)
            canvas.draw_rect(banner_rect.with_inset(2), theme.GOLD, font_size)
            canvas.draw_rect(banner_rect.with_inset(font_size * 0.13), theme.CREAM, font_size)
            text_rect = banner_rect.with_inset(font_size * 1.35, 0)
            canvas.draw_text(banner_text, text_rect, font_size, theme.TEXT_ACCENT, "centre")
            for x in (banner_rect.x + font_size * 0.8, banner_rect.right - font_size * 0.8):
                canvas.draw_star((x, centre[1]), font_size * 0.42)
        self._banner_layer.scale_in(0.3)
        self.stage.animator.schedule_callback((self, "banner"), duration_s, self.hide_banner)

    def prepare_star_shader(self) -> None:
        """Draw a subpixel star, so that the star shader is compiled before the first visible use."""
        with self._banner_layer.open_canvas(self._layout.lawn_centre) as canvas:
            canvas.draw_star(self._layout.lawn_centre, 0.01)

    def hide_banner(self) -> None:
        self._banner_layer.alpha.animate_to_value(0, 0.2)

    def hide_banner_and_message(self) -> None:
        """Hide the captions that could cover the dice."""
        self.hide_banner()
        self.hide_message()

    def hide_message(self) -> None:
        self._has_message = False
        self._message_layer.alpha.animate_to_value(0, 0.2)

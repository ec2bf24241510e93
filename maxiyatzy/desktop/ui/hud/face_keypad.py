"""The keypad for entering real dice: six face keys, a delete key and a prompt."""

from functools import partial

from maxiyatzy.common.geometry import Rect
from maxiyatzy.common.i18n import _
from maxiyatzy.desktop.scene.stage import Stage
from maxiyatzy.desktop.ui.hud.callbacks import HudCallbacks
from maxiyatzy.desktop.ui.hud.layout import ScreenLayout
from maxiyatzy.desktop.ui.hud.turn_indicator import draw_name_plate
from maxiyatzy.desktop.ui.kit import fonts, theme, widgets
from maxiyatzy.desktop.ui.kit.canvas import Canvas
from maxiyatzy.desktop.ui.kit.hit_target import HitTarget, TargetStatus
from maxiyatzy.desktop.ui.kit.panel import Panel
from maxiyatzy.game.commands import DeleteLastFace, TypeFace
from maxiyatzy.game.view import GameView
from maxiyatzy.pages.core.nodes import Button, ControlRole
from maxiyatzy.rules.rows import FACES
from maxiyatzy.text import narration


class FaceKeypad(Panel):
    """The keypad shown above the tray during a human turn with real dice. Each entered face moves a die to the tray."""

    def __init__(self, stage: Stage, callbacks: HudCallbacks) -> None:
        super().__init__(stage, sort_order=39)
        self._callbacks = callbacks
        self._keys_layer = self.create_layer()
        self._keys_layer.alpha.set_value_immediately(0)
        self._key_rects: list[Rect] = []
        self._prompt_rect = Rect(0, 0, 0, 0)
        self._font_size = 0.0
        self._render_key: tuple[object, ...] = ()

    def apply_layout(self, layout: ScreenLayout) -> None:
        self.set_centre(layout.window.centre)
        self._key_rects = layout.keypad.key_rects
        self._prompt_rect = layout.keypad.prompt_rect
        self._font_size = layout.keypad.font_size
        self._render_key = ()

    def update_view(self, view: GameView) -> None:
        self._keys_layer.alpha.animate_to_value(float(view.needs_typed_faces), 0.15)
        render_key = (
            view.needs_typed_faces,
            view.can_throw,
            view.can_delete_face,
            view.current_seat_view.player,
            narration.format_real_dice_prompt(view) if view.needs_typed_faces else (),
        )
        if render_key == self._render_key:
            return
        self._render_key = render_key
        self.targets = []
        if view.needs_typed_faces:
            with self._keys_layer.open_canvas() as canvas:
                self._draw_prompt(canvas, view)
                self.targets = [self._draw_face_key(canvas, face, view) for face in FACES]
                self.targets.append(self._draw_delete_key(canvas, view.can_delete_face))

    def _draw_prompt(self, canvas: Canvas, view: GameView) -> None:
        title, instructions = narration.format_real_dice_prompt(view)
        font_size = self._font_size
        canvas.draw_rect(self._prompt_rect.with_offset(0, 3), theme.SHADOW, 14, blur=6)
        canvas.draw_rect(self._prompt_rect, theme.CREAM, 12)
        title_rect, instructions_rect = self._prompt_rect.with_inset(6, 3).split_top_bottom(font_size * 1.75)
        if len(view.seats) > 1:
            max_name_width = title_rect.width * 0.36 - font_size * 1.4
            player_name = fonts.truncate_text(
                narration.format_seat_name(view.current_seat_view), max_name_width, font_size
            )
            plate_width = fonts.measure_width(player_name, font_size) + font_size * 1.4
            name_rect, title_rect = title_rect.split_left_right(plate_width)
            draw_name_plate(canvas, name_rect.with_inset(0, font_size * 0.1), view.dice_colour)
            canvas.draw_text(player_name, name_rect, font_size, theme.DIE_COLOURS[view.dice_colour][1], "centre")
        canvas.draw_text(title, title_rect.with_inset(5, 0), font_size * 1.1, theme.TEXT_ACCENT)
        small_font_size = max(font_size * 0.88, fonts.MIN_FONT_SIZE)
        instruction_lines = fonts.wrap_text(instructions, instructions_rect.width - 10, small_font_size)
        if len(instruction_lines) * small_font_size * 1.1 <= instructions_rect.height:
            canvas.draw_text_lines(instruction_lines, instructions_rect.with_inset(5, 0), small_font_size, theme.TEXT)

    def _draw_face_key(self, canvas: Canvas, face: int, view: GameView) -> HitTarget:
        key_rect = self._key_rects[face - 1]
        radius = key_rect.width * 0.24
        canvas.draw_rect(key_rect.with_inset(2).with_offset(0, 3), theme.SHADOW, radius, blur=5)
        alpha = 1 if view.can_throw else 0.35
        canvas.draw_die(key_rect.centre, key_rect.width - 2, face, theme.DIE_COLOURS[view.dice_colour], alpha)
        status = TargetStatus.ENABLED if view.can_throw else TargetStatus.UNAVAILABLE
        on_press = partial(self._callbacks.dispatch_command, TypeFace(face))
        return HitTarget(f"face {face}", key_rect, on_press, str(face), ControlRole.KEY, status, radius)

    def _draw_delete_key(self, canvas: Canvas, is_enabled: bool) -> HitTarget:
        disabled_style = widgets.DEFAULT_STYLE._replace(fill=theme.SAND, label=theme.BUTTON_BORDER)
        style = widgets.DEFAULT_STYLE if is_enabled else disabled_style
        on_press = partial(self._callbacks.dispatch_command, DeleteLastFace())
        button = Button("rub out", None, _("Rub out"), role=ControlRole.KEY, icon="rub out", is_icon_only=True)
        return widgets.draw_button(canvas, self._key_rects[-1], button, on_press, style=style)

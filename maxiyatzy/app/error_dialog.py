"""The dialog shown after an unhandled exception. It depends on as little of the UI as possible."""

from collections.abc import Iterable

from maxiyatzy.common.i18n import _
from maxiyatzy.desktop.ui.kit import input_events
from maxiyatzy.desktop.ui.screen.game_screen import GameScreen
from maxiyatzy.pages.core.actions import CloseAll
from maxiyatzy.pages.core.builders import build_primary_button
from maxiyatzy.pages.core.dialogs import DialogRoute

_DISMISS_EVENTS = (
    input_events.KeyPress("enter"),
    input_events.KeyPress("escape"),
    input_events.GamepadButton("face_a"),
    input_events.GamepadButton("face_b"),
)
_INPUT_DELAY_S = 1.0  # input is ignored at first, so that a press meant for the game can't dismiss it


class ErrorDialog:
    """A page that shows an error message until Enter, Esc, gamepad A or B, or a click dismisses it."""

    def __init__(self, screen: GameScreen, message: str) -> None:
        self._menu_panel = screen.menu_panel
        self._zoom = screen.layout.zoom
        self._open_duration_s = 0.0
        screen.world.animator.cancel_all_animations()
        self._menu_panel.close_all()
        self._menu_panel.open_route(
            DialogRoute(_("Something went wrong"), message, (build_primary_button("quit", CloseAll(), _("Quit")),))
        )

    @property
    def is_open(self) -> bool:
        return self._menu_panel.page is not None

    def update_frame(self, frame_events: Iterable[input_events.InputEvent], elapsed_s: float) -> None:
        self._open_duration_s += elapsed_s
        self._menu_panel.stage.animator.advance_animations(elapsed_s)
        for event in frame_events if self._open_duration_s > _INPUT_DELAY_S else ():
            click_point = (
                (event.point[0] / self._zoom, event.point[1] / self._zoom)
                if isinstance(event, input_events.PointerUp)
                else None
            )
            if event in _DISMISS_EVENTS or (click_point and self._menu_panel.find_target_at(click_point)):
                self._menu_panel.close_all()

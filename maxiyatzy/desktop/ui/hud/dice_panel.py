"""Hit targets for the dice and the bubble. The scene renders those, so this panel draws only the focus ring."""

from functools import partial

from maxiyatzy.common.geometry import Rect, sort_die_indices
from maxiyatzy.common.i18n import _
from maxiyatzy.desktop.scene.world import World
from maxiyatzy.desktop.ui.hud.callbacks import HudCallbacks
from maxiyatzy.desktop.ui.hud.layout import ScreenLayout
from maxiyatzy.desktop.ui.kit.hit_target import HitTarget, TargetStatus
from maxiyatzy.desktop.ui.kit.panel import Panel
from maxiyatzy.game.commands import ThrowDice, ToggleKeep
from maxiyatzy.game.view import GameView
from maxiyatzy.pages.core.nodes import ControlRole
from maxiyatzy.text import narration


class DicePanel(Panel):
    """A panel whose targets are the dice in the tray, from left to right."""

    focus_ring_gap = -0.5

    def __init__(self, world: World, callbacks: HudCallbacks) -> None:
        super().__init__(world, sort_order=41)
        self._dice_controller = world.dice_controller
        self._callbacks = callbacks
        self._can_throw = False

    @property
    def bubble_target(self) -> HitTarget:
        """The bubble's hit target. It moves, so it is computed on demand and isn't in `targets`."""
        centre, radius = self._dice_controller.bubble.screen_circle
        status = TargetStatus.ENABLED if self._can_throw else TargetStatus.UNAVAILABLE
        on_press = partial(self._callbacks.dispatch_command, ThrowDice())
        return HitTarget("bubble", Rect.from_centre(centre, 2 * radius, 2 * radius), on_press, _("Roll"), status=status)

    def apply_layout(self, layout: ScreenLayout) -> None:
        self.set_centre(layout.window.centre)

    def update_view(self, view: GameView) -> None:
        self._can_throw = view.can_throw and not view.is_bot_turn
        self.targets = [
            self._build_die_target(view, die_index, socket_index)
            for socket_index, die_index in enumerate(sort_die_indices(view.dice))
        ]

    def _build_die_target(self, view: GameView, die_index: int, socket_index: int) -> HitTarget:
        (left, top), (right, bottom) = self._dice_controller.tray.get_socket_bounds(socket_index)
        return HitTarget(
            f"socket {socket_index}",
            Rect(left, top, right - left, bottom - top),
            partial(self._callbacks.dispatch_command, ToggleKeep(die_index)),
            narration.format_die(socket_index, view.dice[die_index]),
            ControlRole.DIE,
            TargetStatus.UNAVAILABLE if view.is_bot_turn else TargetStatus.from_selected(view.kept[die_index]),
            radius=15,
        )

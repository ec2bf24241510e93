"""The callbacks that HUD panels invoke when pressed."""

from collections.abc import Callable
from dataclasses import dataclass

from maxiyatzy.desktop.ui.kit.hit_target import PressHandler
from maxiyatzy.game.commands import Command
from maxiyatzy.game.rejections import RejectionReason
from maxiyatzy.pages.core.route import Route


@dataclass(frozen=True)
class HudCallbacks:
    """Callbacks passed to the panels, so that they don't depend on the game or the screen."""

    dispatch_command: Callable[[Command], object]
    open_route: Callable[[Route], object]
    press_cell: Callable[[int, str], object]  # (seat, line id), with real dice
    describe_row: Callable[[str, RejectionReason | None], object]  # (row id, reason that it can't be scored)
    explain_column: Callable[[int], object]  # (seat), other than the current player's
    press_tutorial_button: PressHandler

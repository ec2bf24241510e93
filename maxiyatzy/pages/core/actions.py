"""Action steps that a control can trigger. An action is a step or a tuple of actions; `Navigator` executes it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Concatenate, ParamSpec

from maxiyatzy.game.commands import Command
from maxiyatzy.game.snapshot import GameSnapshot
from maxiyatzy.pages.core.nodes import Action, ActionStep
from maxiyatzy.pages.core.route import PageContext, Route

P = ParamSpec("P")


@dataclass(frozen=True)
class OpenRoute(ActionStep):
    """Push `route` onto the page stack."""

    route: Route


@dataclass(frozen=True)
class ReplaceRoute(ActionStep):
    """Replace the top page's route, to change its UI state."""

    route: Route


@dataclass(frozen=True)
class GoBack(ActionStep):
    """Pop the topmost page whose route is a `route_type`, and every page above it."""

    route_type: type[Route] = Route


@dataclass(frozen=True)
class CloseAll(ActionStep):
    """Close all pages and return to the play screen."""


@dataclass(frozen=True)
class ScrollTo(ActionStep):
    """Scroll to the control `control_id`, or to the top if it is empty."""

    control_id: str = ""


@dataclass(frozen=True)
class ShowError(ActionStep):
    """Show an error message on the top page until the next action."""

    text: str


@dataclass(frozen=True)
class SendCommand(ActionStep):
    """Dispatch `command` against the snapshot that the page displayed, and run `on_success` if it is accepted."""

    command: Command
    base_snapshot: GameSnapshot
    confirmed: bool = False
    on_success: Action = ()


@dataclass(frozen=True)
class CallEffect(ActionStep):
    """Call a function with side effects other than a game command. Create it with `bind_effect`."""

    effect: Callable[..., Action | None]
    arguments: tuple[object, ...]


def bind_effect(
    effect: Callable[Concatenate[PageContext, P], Action | None], *arguments: P.args, **_: P.kwargs
) -> CallEffect:
    """Return a step that calls `effect(context, *arguments)`. The effect may return a follow-up action."""
    return CallEffect(effect, arguments)

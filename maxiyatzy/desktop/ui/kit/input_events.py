"""Input event types, as immutable values."""

from dataclasses import dataclass

from maxiyatzy.common.geometry import Point


@dataclass(frozen=True)
class PointerMove:
    """The pointer moved."""

    point: Point  # in screen pixels, as in all events


@dataclass(frozen=True)
class PointerDown:
    """The primary mouse button was pressed."""

    point: Point


@dataclass(frozen=True)
class PointerUp:
    """The primary mouse button was released."""

    point: Point


@dataclass(frozen=True)
class KeyPress:
    """A key was pressed, or is auto-repeating."""

    name: str  # Panda3D's key name, prefixed "command-" for Ctrl or Cmd and "control-command-" for both
    is_repeat: bool = False


@dataclass(frozen=True)
class WheelScroll:
    """A scroll from the mouse wheel or a trackpad."""

    point: Point
    delta_y: float  # in notches, positive downward


@dataclass(frozen=True)
class TextInput:
    """A character was typed, as mapped by the keyboard layout."""

    character: str


@dataclass(frozen=True)
class GamepadButton:
    """A gamepad button was pressed or released."""

    button: str  # Panda3D's button name, in the Xbox layout
    is_down: bool = True


@dataclass(frozen=True)
class StickMove:
    """The gamepad's left stick moved."""

    deflection: Point  # each axis in [-1, 1], with Y down


@dataclass(frozen=True)
class FocusLost:
    """The window lost focus or a gamepad was disconnected, so held buttons will send no release event."""


InputEvent = (
    PointerMove | PointerDown | PointerUp | WheelScroll | KeyPress | TextInput | GamepadButton | StickMove | FocusLost
)

"""Input device types."""

from enum import Enum, auto


class InputDevice(Enum):
    """A type of input device. Tips describe the controls of the most recently used one."""

    POINTER = auto()
    KEYS = auto()
    GAMEPAD = auto()

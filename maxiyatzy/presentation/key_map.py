"""Every key and gamepad binding, for the input handling of each front end, the help page and the manual."""

import sys
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from enum import Enum, auto

from maxiyatzy.common.i18n import N_, LazyText, _
from maxiyatzy.common.input_device import InputDevice
from maxiyatzy.game.commands import Command, Undo
from maxiyatzy.pages.core.nodes import InputBinding
from maxiyatzy.pages.core.route import Route
from maxiyatzy.pages.learning.help import HelpRoute
from maxiyatzy.presentation.double_press import Press

ARROW_KEYS = ("arrow_left", "arrow_right", "arrow_up", "arrow_down")
DPAD_BUTTONS = ("dpad_left", "dpad_right", "dpad_up", "dpad_down")
FULLSCREEN_LABEL = "Ctrl+Cmd+F" if sys.platform == "darwin" else "F11"  # macOS reserves F11


class Shortcut(Enum):
    """An action that `PlayInput` performs for every front end."""

    DIGIT = auto()
    DELETE = auto()
    HINT = auto()
    MENU_OR_BACK = auto()
    UNDO_OR_BACK = auto()


class DeviceAction(Enum):
    """An action that each front end performs itself, if it supports it."""

    THROW = auto()
    GRAB = auto()
    ACTIVATE = auto()
    ACTIVATE_OR_GRAB = auto()
    MOVE_FOCUS = auto()
    DESCRIBE_ROW = auto()
    NEXT_COLUMN = auto()
    SCROLL = auto()
    PASTE = auto()
    FULLSCREEN = auto()
    TOGGLE_SPEECH = auto()
    SPEAK_DICE = auto()
    SPEAK_SCORECARD = auto()
    SPEAK_STANDINGS = auto()
    SPEAK_SCREEN = auto()


@dataclass(frozen=True)
class Binding:
    """Keys or buttons that share an action. A command is dispatched, and a route is opened or closed."""

    input_names: tuple[str, ...]  # Panda3D's names; the action receives the index of the one that was pressed
    action: Shortcut | DeviceAction | Command | Route
    label: LazyText | str  # a plain string isn't translated
    description: LazyText
    works_on_pages: bool = True  # also active while a page is open
    is_repeatable: bool = False  # auto-repeats while held
    needs_speech: bool = False  # active only while speech is on, and then before any other binding of its key

    def create_press(self, time_s: float) -> Press | None:
        """Return a press for the double-press rule, or None if the action doesn't throw, activate or undo."""
        is_throw = self.action in (DeviceAction.THROW, DeviceAction.GRAB)
        is_undo = self.action in (Undo(), Shortcut.UNDO_OR_BACK)
        is_activation = self.action in (DeviceAction.ACTIVATE, DeviceAction.ACTIVATE_OR_GRAB)
        return Press(time_s, is_throw=is_throw, is_undo=is_undo) if is_throw or is_undo or is_activation else None


_HINT = N_("Hint, and then “Why not mine?”")
_READ_SCREEN = N_("Speech: read the page, or the dice and the card")
_BINDINGS = {
    InputDevice.KEYS: (
        Binding(("space",), DeviceAction.THROW, N_("Space"), N_("Throw, as a click on the bubble does")),
        Binding(("r",), DeviceAction.THROW, "R", N_("Throw, unless speech is on"), works_on_pages=False),
        Binding(tuple("123456"), Shortcut.DIGIT, "1–6", N_("Keep or release a die, or give a real die’s face")),
        Binding(ARROW_KEYS, DeviceAction.MOVE_FOCUS, N_("Arrow keys"), N_("Choose a row"), is_repeatable=True),
        Binding(("enter",), DeviceAction.ACTIVATE, N_("Enter"), N_("Write the row (twice for a 0)")),
        Binding(
            ("u", "command-z"),
            Undo(),
            N_("U, Ctrl+Z or Cmd+Z"),
            N_("Undo a row, until the next person throws"),
            works_on_pages=False,
        ),
        Binding(("h",), Shortcut.HINT, "H", _HINT, works_on_pages=False),
        Binding(("i",), DeviceAction.DESCRIBE_ROW, "I", N_("What the row needs"), works_on_pages=False),
        Binding(("tab",), DeviceAction.NEXT_COLUMN, "Tab", N_("The next player’s column"), works_on_pages=False),
        Binding(("escape",), Shortcut.MENU_OR_BACK, "Esc", N_("Menu, or back")),
        Binding(("f1",), HelpRoute(), "F1", N_("How to play")),
        Binding(("f11", "control-command-f"), DeviceAction.FULLSCREEN, FULLSCREEN_LABEL, N_("Full screen")),
        Binding(("page_up", "page_down"), DeviceAction.SCROLL, N_("PgUp, PgDn"), N_("Scroll"), is_repeatable=True),
        Binding(("backspace",), Shortcut.DELETE, N_("Backspace"), N_("Rub out"), is_repeatable=True),
        Binding(("command-v",), DeviceAction.PASTE, N_("Ctrl+V or Cmd+V"), N_("Paste a challenge, a code or a name")),
        Binding(("f2",), DeviceAction.TOGGLE_SPEECH, "F2", N_("Speech on or off")),
        Binding(("d",), DeviceAction.SPEAK_DICE, "D", N_("Speech: read the dice"), needs_speech=True),
        Binding(("c",), DeviceAction.SPEAK_SCORECARD, "C", N_("Speech: read the card"), needs_speech=True),
        Binding(("t",), DeviceAction.SPEAK_STANDINGS, "T", N_("Speech: read the totals"), needs_speech=True),
        Binding(("r",), DeviceAction.SPEAK_SCREEN, "R", _READ_SCREEN, needs_speech=True),
    ),
    InputDevice.GAMEPAD: (
        Binding(
            ("face_x", "rtrigger"),
            DeviceAction.GRAB,
            N_("X or right trigger"),
            N_("Hold, shake with the stick, and let go to throw"),
        ),
        Binding(
            DPAD_BUTTONS,
            DeviceAction.MOVE_FOCUS,
            N_("D-pad or stick"),
            N_("Choose a die, a row or a button"),
            is_repeatable=True,
        ),
        Binding(("face_a",), DeviceAction.ACTIVATE_OR_GRAB, "A", N_("Keep, write or press it")),
        Binding(("face_b",), Shortcut.UNDO_OR_BACK, "B", N_("Undo, or back")),
        Binding(("face_y",), Shortcut.HINT, "Y", _HINT, works_on_pages=False),
        Binding(
            ("rshoulder", "lshoulder"),
            DeviceAction.NEXT_COLUMN,
            "LB, RB",
            N_("The next player’s column"),
            works_on_pages=False,
        ),
        Binding(("back",), DeviceAction.DESCRIBE_ROW, "View", N_("What the row needs"), works_on_pages=False),
        Binding(("start",), Shortcut.MENU_OR_BACK, "Start", N_("Menu, or back")),
        Binding(("lstick",), DeviceAction.SPEAK_SCREEN, "L3", _READ_SCREEN, needs_speech=True),
        Binding(("rstick",), DeviceAction.SPEAK_STANDINGS, "R3", N_("Speech: read the totals"), needs_speech=True),
    ),
}


class KeyMap:
    """The bindings of a front end that performs `supported_actions`."""

    def __init__(self, supported_actions: Collection[DeviceAction] = tuple(DeviceAction)) -> None:
        self._bindings_by_device = {
            device: [
                binding
                for binding in bindings
                if not isinstance(binding.action, DeviceAction) or binding.action in supported_actions
            ]
            for device, bindings in _BINDINGS.items()
        }
        self.bindings = [binding for bindings in self._bindings_by_device.values() for binding in bindings]

    def find_binding(self, input_name: str, is_speech_on: bool = False) -> Binding | None:
        candidates = (
            binding
            for binding in self.bindings
            if input_name in binding.input_names and (is_speech_on or not binding.needs_speech)
        )
        return max(candidates, key=lambda binding: binding.needs_speech, default=None)

    def describe_bindings(self, device: InputDevice) -> list[InputBinding]:
        """Return the label and description of each binding of `device`, in the current language."""
        return [
            InputBinding(binding.label if isinstance(binding.label, str) else binding.label(), binding.description())
            for binding in self._bindings_by_device[device]
        ]

    def describe_all_bindings(self) -> dict[str, Sequence[InputBinding]]:
        drag_binding = InputBinding(_("Drag the bubble"), _("Shake, and let go to throw"))
        return {
            _("Mouse and keys"): [drag_binding, *self.describe_bindings(InputDevice.KEYS)],
            _("Gamepad"): self.describe_bindings(InputDevice.GAMEPAD),
        }

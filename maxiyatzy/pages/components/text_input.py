"""Base routes for entering a name, code or number with a physical or on-screen keyboard."""

import sys
import unicodedata
from abc import abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import ClassVar

from maxiyatzy.common.i18n import _
from maxiyatzy.pages.core.actions import ReplaceRoute, ScrollTo, ShowError, bind_effect
from maxiyatzy.pages.core.builders import build_icon_button, build_note, build_primary_button, flatten_nodes
from maxiyatzy.pages.core.nodes import Action, Button, ButtonGroup, ControlRole, Node, Page, TextField
from maxiyatzy.pages.core.route import PageContext, Route
from maxiyatzy.repository import player_names
from maxiyatzy.rules.seating import MAX_NAME_LENGTH

_MAX_PASTE_LENGTH = 1000  # pasted characters beyond this are ignored
_KEYBOARD_CHARACTERS = "abcdefghijklmnopqrstuvwxyzåäöæøüßé1234567890-"
_ACCENTS = "\u0301\u0300\u0302\u0308\u0303\u030c\u030a\u0327"  # combining characters, the most common first


@dataclass(frozen=True, kw_only=True)
class TextInputRoute(Route):
    """Base of pages with a text field in the header."""

    max_length: ClassVar[int]
    text: str = ""

    @abstractmethod
    def sanitize_text(self, text: str) -> str: ...

    @abstractmethod
    def submit_text(self, context: PageContext) -> Action: ...

    def build_append_action(self, characters: str) -> Action:
        extended_text = self.sanitize_text(self.text + characters)
        error_message = (
            _("At most {count} characters.").format(count=self.max_length)
            if len(extended_text) > self.max_length
            else ""
        )
        return ReplaceRoute(self.with_text(extended_text[: self.max_length])), ShowError(error_message)

    def build_backspace_action(self) -> Action:
        return ReplaceRoute(replace(self, text=self.text[:-1]))

    def build_submit_action(self, text: str) -> Action:
        """Return the action that submits the whole `text`, for a front end with a native text field."""
        text = self.sanitize_text(text)
        return (
            self.with_text("").build_append_action(text)
            if len(text) > self.max_length
            else bind_effect(self.with_text(text).submit_text)
        )

    def with_text(self, text: str) -> "TextInputRoute":
        return replace(self, text=text)

    def paste_clipboard(self, context: PageContext) -> Action:
        clipboard_text = context.front_end.read_clipboard()
        return (
            self.handle_pasted_text(context, clipboard_text)
            if clipboard_text.strip()
            else ShowError(_("There is no text to paste."))
        )

    def handle_pasted_text(self, context: PageContext, text: str) -> Action:
        return self.build_append_action(" ".join(text[:_MAX_PASTE_LENGTH].split()))

    def build_text_field(
        self, context: PageContext, help_text: str = "", display_text: str | None = None
    ) -> tuple[Node, ...]:
        """Build the text field with `help_text` below it. An error message replaces the help text."""
        submit_button = build_primary_button("done", bind_effect(self.submit_text), _("Done"))
        text_field = TextField(self.text if display_text is None else display_text, submit_button)
        return flatten_nodes(text_field, None if context.error_message else build_note(help_text))

    def build_keyboard(self, key_buttons: Iterable[Button]) -> ButtonGroup:
        paste_key = build_icon_button("paste", bind_effect(self.paste_clipboard), _("Paste"), "paste", ControlRole.KEY)
        backspace_key = build_icon_button(
            "rub out", self.build_backspace_action(), _("Rub out"), "rub out", ControlRole.KEY
        )
        return ButtonGroup((*key_buttons, paste_key, backspace_key), layout="keyboard")


@dataclass(frozen=True, kw_only=True)
class NameInputRoute(TextInputRoute):
    """Prompts for a player's name. The on-screen keyboard capitalizes each word automatically."""

    max_length = MAX_NAME_LENGTH
    is_shifted: bool = False

    @abstractmethod
    def submit_name(self, context: PageContext, name: str) -> Action: ...

    def build_page(self, context: PageContext) -> Page:
        is_uppercase = (self.text[-1:] in ("", " ", "-")) != self.is_shifted
        key_buttons = [
            Button(
                f"key {character}",
                self.build_append_action(_to_uppercase(character) if is_uppercase else character),
                _to_uppercase(character),
                role=ControlRole.KEY,
            )
            for character in _KEYBOARD_CHARACTERS
        ]
        space_key = build_icon_button("key space", self.build_append_action(" "), _("Space"), "space", ControlRole.KEY)
        shift_action = ReplaceRoute(replace(self, is_shifted=not self.is_shifted))
        shift_key = replace(
            build_icon_button("shift", shift_action, _("Capitals"), "shift", ControlRole.KEY), is_on=self.is_shifted
        )
        accent_action = ReplaceRoute(self.with_text(self.text[:-1] + _apply_next_accent(self.text[-1:])))
        accent_key = build_icon_button("accent", accent_action, _("Accent"), "accent", ControlRole.KEY)
        keyboard = self.build_keyboard([*key_buttons, accent_key, space_key, shift_key])
        # Panda3D drops the accent of a dead key on macOS. In a browser, `sys.platform` is "emscripten".
        has_dead_keys = sys.platform != "darwin" or context.is_remote
        help_text = "" if has_dead_keys else _("For an accent, type the plain letter, then press the accent key below.")
        header = self.build_text_field(context, help_text)
        return Page(_("Name"), (keyboard,), header, initial_focus_id="done", width_ems=40)

    def sanitize_text(self, text: str) -> str:
        return player_names.sanitize_text(text).lstrip()

    def with_text(self, text: str) -> TextInputRoute:
        return replace(self, text=text, is_shifted=False)

    def submit_text(self, context: PageContext) -> Action:
        return ScrollTo(), self.submit_name(context, player_names.sanitize_name(self.text))


@dataclass(frozen=True, kw_only=True)
class PointsInputRoute(TextInputRoute):
    """Prompts for an arbitrary number of points, with a numeric keypad."""

    max_length = 3
    min_points: ClassVar[int] = 0

    @abstractmethod
    def build_points_action(self, points: int) -> Action: ...

    def build_keypad(self) -> ButtonGroup:
        return self.build_keyboard(
            Button(f"key {digit}", self.build_append_action(digit), digit, role=ControlRole.KEY)
            for digit in "1234567890"
        )

    def sanitize_text(self, text: str) -> str:
        return player_names.sanitize_text(text).strip()

    def submit_text(self, context: PageContext) -> Action:
        if self.text.isdecimal() and int(self.text) >= self.min_points:
            return self.build_points_action(int(self.text))
        error_message = _("Give a number from {least} to {most}.").format(
            least=self.min_points, most=10**self.max_length - 1
        )
        return ReplaceRoute(self.with_text("")), ShowError(error_message)


def _apply_next_accent(letter: str) -> str:
    """Return the variant that follows `letter` in the cycle of its plain and accented forms, such as e, é, è."""
    plain_letter = unicodedata.normalize("NFD", letter)[:1]
    composed_letters = (unicodedata.normalize("NFC", plain_letter + accent) for accent in _ACCENTS)
    variants = [plain_letter, *(composed for composed in composed_letters if plain_letter and len(composed) == 1)]
    return variants[(variants.index(letter) + 1) % len(variants)] if letter in variants else letter


def _to_uppercase(letter: str) -> str:
    return letter if letter == "ß" else letter.upper()

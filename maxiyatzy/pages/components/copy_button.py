"""The button that copies a text to the clipboard."""

from dataclasses import dataclass, replace

from maxiyatzy.common.i18n import _
from maxiyatzy.pages.core.actions import ReplaceRoute, bind_effect
from maxiyatzy.pages.core.nodes import Action, Button, ButtonVariant
from maxiyatzy.pages.core.route import PageContext, Route


@dataclass(frozen=True, kw_only=True)
class CopyingRoute(Route):
    """Base of pages with a copy button, whose label reports the result."""

    copy_succeeded: bool | None = None

    def build_copy_button(self, button_id: str, label: str, text: str, variant: ButtonVariant = "plain") -> Button:
        label = {None: label, True: _("Copied"), False: _("Couldn’t copy")}[self.copy_succeeded]
        action = bind_effect(self._copy_text, text)
        return Button(button_id, action, label, variant=variant, gesture_request="copy", clipboard_text=text)

    def _copy_text(self, context: PageContext, text: str) -> Action:
        return ReplaceRoute(replace(self, copy_succeeded=context.front_end.copy_to_clipboard(text)))

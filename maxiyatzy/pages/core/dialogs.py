"""Dialogs: pages with one question and a button for each answer."""

from dataclasses import dataclass

from maxiyatzy.common.i18n import _
from maxiyatzy.game.rejections import EligibilityWarning
from maxiyatzy.pages.core.actions import GoBack, SendCommand
from maxiyatzy.pages.core.builders import build_button_group
from maxiyatzy.pages.core.nodes import Action, Button, ButtonVariant, Page, Spacer, Text
from maxiyatzy.pages.core.route import PageContext, Route
from maxiyatzy.text import eligibility_text, player_text


@dataclass(frozen=True)
class DialogRoute(Route):
    """A dialog. The first button has the initial focus, so it should be the non-destructive choice."""

    title: str
    text: str
    buttons: tuple[Button, ...]

    def build_page(self, context: PageContext) -> Page:
        body = (Text(self.text), Spacer())
        return Page(self.title, body, footer=(build_button_group(*self.buttons),), initial_focus_id=self.buttons[0].id)


def build_confirmation_dialog(
    title: str, body_text: str, confirm_label: str, confirm_action: Action, variant: ButtonVariant = "destructive"
) -> DialogRoute:
    """Build a dialog with Cancel and a `confirm_label` button that closes it and runs `confirm_action`."""
    confirm_button = Button("confirm", (GoBack(), confirm_action), confirm_label, variant=variant)
    return DialogRoute(title, body_text, (Button("cancel", GoBack(), _("Cancel")), confirm_button))


def build_eligibility_dialog(warning: EligibilityWarning, confirm_action: SendCommand) -> DialogRoute:
    title, body_text, confirm_label = eligibility_text.format_eligibility_warning(
        warning.cause, player_text.format_player_name(warning.player_name)
    )
    return build_confirmation_dialog(title, body_text, confirm_label, confirm_action, "main")

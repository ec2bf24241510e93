"""The base of the small pages that offer a grid of numbers beside a cell of the score sheet."""

from abc import abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass

from maxiyatzy.common.i18n import _
from maxiyatzy.game.snapshot import GameSnapshot
from maxiyatzy.pages.components.sheet_nodes import get_cell_id
from maxiyatzy.pages.components.text_input import TextInputRoute
from maxiyatzy.pages.core.actions import ReplaceRoute, ScrollTo, ShowError
from maxiyatzy.pages.core.builders import flatten_nodes
from maxiyatzy.pages.core.nodes import Action, Button, ButtonGroup, Node, Page, Text
from maxiyatzy.pages.core.route import PageContext
from maxiyatzy.repository import player_names
from maxiyatzy.text import player_text

_WIDTH_EMS = 20.4  # six keys


@dataclass(frozen=True)
class NumberPanelRoute(TextInputRoute):
    """Offers a button for each valid number for the cell of `seat` in `line_id`. A typed number also works."""

    max_length = 4
    base_snapshot: GameSnapshot
    seat: int
    line_id: str

    @abstractmethod
    def build_actions_by_number(self) -> Mapping[int, Action]: ...

    @abstractmethod
    def format_invalid_input(self, input_text: str) -> str: ...

    @property
    def player_name(self) -> str:
        return player_text.format_player_name(self.base_snapshot.setup.players[self.seat].name)

    def sanitize_text(self, text: str) -> str:
        return player_names.sanitize_text(text).strip()

    def submit_text(self, context: PageContext) -> Action:
        if self.text.isdecimal() and (action := self.build_actions_by_number().get(int(self.text))):
            return action
        error_message = self.format_invalid_input(self.text) if self.text else _("Press a number, or type it.")
        return ReplaceRoute(self.with_text("")), ShowError(error_message), ScrollTo()

    def build_panel_page(
        self,
        context: PageContext,
        line_name: str,
        prompt: str,
        *option_nodes: Node | None,
        current_number: int | None = None,
    ) -> Page:
        """Build the page, with `option_nodes` above the numbers. The text field appears once a digit is typed."""
        number_buttons = tuple(
            Button(f"number {number}", action, str(number), is_on=number == current_number)
            for number, action in self.build_actions_by_number().items()
        )
        return Page(
            f"{line_name} · {self.player_name}" if len(self.base_snapshot.setup.players) > 1 else line_name,
            flatten_nodes(*option_nodes, Text(prompt, "faint"), ButtonGroup(number_buttons, layout="grid")),
            self.build_text_field(context) if self.text else (),
            initial_focus_id="done" if self.text else "close",
            width_ems=_WIDTH_EMS,
            anchor_id=get_cell_id(self.seat, self.line_id),
        )

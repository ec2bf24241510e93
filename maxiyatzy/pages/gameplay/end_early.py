"""The page that ends a multiplayer game before its last round."""

from dataclasses import dataclass

from maxiyatzy.common.i18n import _
from maxiyatzy.game.view import build_seat_views
from maxiyatzy.pages.core.actions import CloseAll, GoBack, SendCommand
from maxiyatzy.pages.core.builders import build_button_group, build_note, flatten_nodes
from maxiyatzy.pages.core.nodes import Button, Page, Spacer, Text
from maxiyatzy.pages.core.route import PageContext, Route
from maxiyatzy.rules.moves import EndEarly
from maxiyatzy.text import narration


@dataclass(frozen=True)
class EndEarlyRoute(Route):
    """Shows the standings that would become final, and asks for confirmation."""

    def build_page(self, context: PageContext) -> Page:
        snapshot = context.game.displayed_snapshot
        cancel_button = Button("cancel", GoBack(), _("Cancel"))
        if not can_end_early(context):  # the game was ended from a phone while this page was open
            return Page(
                _("End the game now?"), (Text(_("The game is over.")),), footer=(build_button_group(cancel_button),)
            )
        template = _("The scores after round {number} decide who wins. The game sets no record, and can’t go on later.")
        seats = build_seat_views(context.game, snapshot.log.with_move(EndEarly()))
        body = flatten_nodes(
            Text(template.format(number=snapshot.state.completed_rounds)),
            Spacer(0.4),
            Text(narration.format_standings(seats), is_bold=True),
            (build_note(narration.format_unranked_note(seat)) for seat in seats if seat.is_unranked),
            Spacer(),
        )
        confirm_button = Button(
            "confirm",
            SendCommand(EndEarly(), snapshot, on_success=CloseAll()),
            _("End the game"),
            variant="destructive",
        )
        return Page(
            _("End the game now?"),
            body,
            footer=(build_button_group(cancel_button, confirm_button),),
            initial_focus_id="cancel",
        )


def can_end_early(context: PageContext) -> bool:
    return context.game.displayed_snapshot.state.find_move_violation(EndEarly()) is None

"""The page that shows all players' scorecards."""

from dataclasses import dataclass

from maxiyatzy.common.i18n import _
from maxiyatzy.game.snapshot import GameSnapshot
from maxiyatzy.game.view import build_seat_views
from maxiyatzy.pages.components.sheet_nodes import build_footnotes, build_score_sheet
from maxiyatzy.pages.core.actions import OpenRoute
from maxiyatzy.pages.core.builders import build_button_group, build_note, flatten_nodes
from maxiyatzy.pages.core.nodes import Action, Button, Node, Page, Spacer, Text
from maxiyatzy.pages.core.route import PageContext, Route
from maxiyatzy.pages.gameplay.score_entry import CorrectionRoute


@dataclass(frozen=True)
class ScoreSheetRoute(Route):
    """Shows the active game's score sheet, for a front end that doesn't display it on the play screen."""

    def build_page(self, context: PageContext) -> Page:
        return build_sheet_page(context, _("Score sheet"), context.game.displayed_snapshot)


def build_sheet_page(
    context: PageContext, title: str, snapshot: GameSnapshot, *footer_buttons: Button, notes: tuple[Node, ...] = ()
) -> Page:
    """Build the score sheet page of `snapshot`. Cells that the user may correct are enabled."""
    seats = build_seat_views(context.game, snapshot.log)
    is_correctable = context.game.create_validator(snapshot).can_edit_sheet(context.front_end.sender)

    def make_correction_action(seat: int, line_id: str) -> Action | None:
        if not (is_correctable and line_id in seats[seat].scorecard.points_by_row):
            return None
        return OpenRoute(CorrectionRoute.from_cell(snapshot, seat, line_id, has_seat_stepper=True))

    navigation_help = Text(
        _("Up and down read the rows. To the right are the players’ columns."), visibility="speech_only"
    )
    return Page(
        title,
        flatten_nodes(
            build_score_sheet(
                seats, None if snapshot.state.is_finished else snapshot.state.current_seat, make_correction_action
            ),
            build_footnotes(seats, snapshot.state),
            *notes,
        ),
        flatten_nodes(
            None if context.is_remote else navigation_help,
            build_note(_("Press a score to correct it.")) if is_correctable else None,
        ),
        (Spacer(0.3), build_button_group(*footer_buttons)) if footer_buttons else (),
        initial_focus_id=footer_buttons[-1].id if footer_buttons else "close",
    )

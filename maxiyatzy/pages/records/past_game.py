"""A finished or entered game, opened from Records."""

from dataclasses import dataclass, replace

from maxiyatzy.common import i18n
from maxiyatzy.common.i18n import _
from maxiyatzy.entities.entered_game import EnteredGame
from maxiyatzy.entities.notices import StorageError
from maxiyatzy.entities.results import Standing
from maxiyatzy.entities.saved_game import SavedGame, parse_local_time
from maxiyatzy.game.snapshot import GameSnapshot
from maxiyatzy.game.view import build_seat_views
from maxiyatzy.pages.components.standing_items import build_standing_items
from maxiyatzy.pages.core.actions import GoBack, OpenRoute, bind_effect
from maxiyatzy.pages.core.builders import build_button_group, build_note, build_primary_button, flatten_nodes
from maxiyatzy.pages.core.dialogs import DialogRoute, build_confirmation_dialog
from maxiyatzy.pages.core.nodes import Action, Button, Page, Spacer, Text
from maxiyatzy.pages.core.route import PageContext, Route
from maxiyatzy.pages.gameplay.score_sheet import build_sheet_page
from maxiyatzy.pages.learning.review import ReviewRoute
from maxiyatzy.pages.sharing import shared_sheet
from maxiyatzy.pages.sharing.challenge import build_challenge_buttons
from maxiyatzy.pages.sharing.share_sheet import build_share_button
from maxiyatzy.repository.query_cache import ResultPendingError
from maxiyatzy.rules import ruleset_text
from maxiyatzy.text import player_text, result_text


@dataclass(frozen=True)
class PastGameRoute(Route):
    """Shows a played game's sheet, or an entered game's totals. `seat`, if set, is where its review opens."""

    game_id: str
    seat: int | None = None
    column_page_index: int = 0

    def build_page(self, context: PageContext) -> Page:
        displayed_game = context.game.displayed_snapshot.saved_game
        try:
            game = displayed_game if displayed_game.id == self.game_id else context.history.find_game(self.game_id)
            if game:
                return self._build_played_game_page(context, game)
            if entered_game := context.history.find_entered_game(self.game_id):
                return self._build_entered_game_page(context, entered_game)
        except ResultPendingError:
            return Page(_("Past games"), (Spacer(),), is_ready=False)
        except StorageError as error:
            return Page(_("Past games"), (Text(context.format_read_error(error), "bad"), Spacer()))
        return self._build_delete_dialog(_("This game can’t be read.")).build_page(context)

    def _build_played_game_page(self, context: PageContext, game: SavedGame) -> Page:
        own_result = game.shareable_challenge
        shared_results = shared_sheet.list_shared_results(context, own_result) if own_result else []
        assisted_names = [
            player_text.format_player_name(game.players[seat].name) for seat in sorted(game.assisted_seats)
        ]
        day = game.log.setup.day
        delete_dialog = self._build_delete_dialog(_("It will be gone from the best scores and the statistics too."))
        review_button = build_primary_button("review", OpenRoute(ReviewRoute(game, self.seat)), _("Review"))
        page = build_sheet_page(
            context,
            player_text.format_daily_title(day)
            if day
            else i18n.format_day(parse_local_time(game.finished_at or game.started_at).date()),
            GameSnapshot.from_saved_game(game),
            Button("delete", OpenRoute(delete_dialog), _("Delete")),
            build_share_button(game),
            *build_challenge_buttons(game),
            *([review_button] if game.log.has_rolls else []),
            notes=flatten_nodes(
                build_note(_("Assisted") + ": " + ", ".join(assisted_names)) if assisted_names else None
            ),
        )
        standings = [Standing(seat.player, seat.total, seat.rank) for seat in build_seat_views(context.game, game.log)]
        if len(shared_results) > 1:
            standings = shared_sheet.build_standings(shared_results)
            sheet_nodes = shared_sheet.build_shared_sheet(
                context, shared_results, self.column_page_index, lambda index: replace(self, column_page_index=index)
            )
            page = replace(page, body=sheet_nodes)
        return replace(page, header=flatten_nodes(_build_outcome_text(standings), page.header))

    def _build_entered_game_page(self, context: PageContext, game: EnteredGame) -> Page:
        rules_name = player_text.format_ruleset_name(ruleset_text.parse_ruleset(game.rules))
        delete_dialog = self._build_delete_dialog(_("It will be gone from the league too."))
        return Page(
            i18n.format_day(game.started_at.date()),
            (*build_standing_items(context, game.standings), Spacer()),
            flatten_nodes(_build_outcome_text(game.standings), build_note(rules_name + " · " + _("Entered"))),
            (build_button_group(Button("delete", OpenRoute(delete_dialog), _("Delete"))),),
            initial_focus_id="close",
        )

    def _build_delete_dialog(self, body_text: str) -> DialogRoute:
        return build_confirmation_dialog(_("Delete this game?"), body_text, _("Delete"), bind_effect(self._delete_game))

    def _delete_game(self, context: PageContext) -> Action:
        if self.game_id == context.game.saved_game.id:  # otherwise Undo would restore the deleted game
            context.game.lifecycle.start_rematch()
        context.repository.delete_past_game(self.game_id)
        return GoBack(route_type=PastGameRoute)


def _build_outcome_text(standings: list[Standing]) -> Text | None:
    return Text(result_text.format_outcome(standings), "ink", is_bold=True) if len(standings) > 1 else None

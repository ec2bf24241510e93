"""The page that saves a finished game's score sheet as an image or copies it as text."""

from dataclasses import dataclass, replace

from maxiyatzy.common import i18n
from maxiyatzy.common.i18n import _
from maxiyatzy.entities.saved_game import SavedGame, parse_local_time
from maxiyatzy.game.view import build_seat_views
from maxiyatzy.pages.components.copy_button import CopyingRoute
from maxiyatzy.pages.components.sheet_nodes import build_footnotes, build_score_sheet
from maxiyatzy.pages.core.actions import OpenRoute, ReplaceRoute, ShowError, bind_effect
from maxiyatzy.pages.core.builders import build_button_group, build_note, build_primary_button, flatten_nodes
from maxiyatzy.pages.core.nodes import Action, Button, Page, Spacer
from maxiyatzy.pages.core.route import Capability, PageContext
from maxiyatzy.text import narration, player_text, scorecard_text


@dataclass(frozen=True)
class ShareSheetRoute(CopyingRoute):
    """Previews the score sheet image, with buttons that save it and copy it as text."""

    game: SavedGame
    image_path: str = ""

    def build_page(self, context: PageContext) -> Page:
        path_text = _("The picture is saved as {path}").format(path=self.image_path)
        if not context.has_capability(Capability.ACCESS_FILES):
            path_text = player_text.format_download_note()
        path_note = build_note(path_text) if self.image_path else None
        share_buttons = build_button_group(
            self.build_copy_button("copy", _("Copy as text"), self._format_sheet_text(context)),
            build_primary_button("picture", bind_effect(self._save_image), _("Save as a picture")),
        )
        return replace(
            self._build_image_page(context),
            footer=flatten_nodes(Spacer(0.3), path_note, share_buttons),
            initial_focus_id="picture",
        )

    def _build_image_page(self, context: PageContext) -> Page:
        seats = build_seat_views(context.game, self.game.log)
        state = self.game.log.state
        title = narration.format_winner(seats) if len(seats) > 1 else narration.format_seat_name(seats[0])
        return Page(
            title,
            flatten_nodes(build_score_sheet(seats), build_footnotes(seats, state)),
            (build_note(self._format_subtitle()),),
        )

    def _format_subtitle(self) -> str:
        setup = self.game.log.setup
        if setup.day:
            return player_text.format_daily_title(setup.day)
        day = parse_local_time(self.game.finished_at or self.game.started_at).date()
        return f"{player_text.format_category_name(setup.rules, setup.real_dice)} · {i18n.format_day(day)}"

    def _format_sheet_text(self, context: PageContext) -> str:
        seats = build_seat_views(context.game, self.game.log)
        footnote_node = build_footnotes(seats, self.game.log.state)
        return "\n".join(
            [
                f"🎲 {self._format_subtitle()}",
                *scorecard_text.format_sheet_lines(seats),
                *([footnote_node.text] if footnote_node else []),
            ]
        )

    def _save_image(self, context: PageContext) -> Action:
        """Save the sheet as an image named after the game's end time, so saving again overwrites the same file."""
        end_time = parse_local_time(self.game.finished_at or self.game.started_at)
        try:
            path = context.front_end.save_page_image(
                self._build_image_page(context), f"Maxi Yatzy {end_time:%Y-%m-%d %H.%M.%S}"
            )
        except OSError as error:
            return ShowError(_("The picture couldn’t be saved ({detail}).").format(detail=error.strerror or error))
        return ReplaceRoute(replace(self, image_path=str(path)))


def build_share_button(game: SavedGame) -> Button:
    return Button("share", OpenRoute(ShareSheetRoute(game)), _("Share"))

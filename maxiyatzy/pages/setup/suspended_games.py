"""The page that lists suspended games."""

from dataclasses import dataclass

from maxiyatzy.common import i18n
from maxiyatzy.common.i18n import _
from maxiyatzy.entities.raw_game import AnyGame
from maxiyatzy.entities.saved_game import SavedGame, parse_local_time
from maxiyatzy.pages.components.game_actions import build_resume_action
from maxiyatzy.pages.core.actions import GoBack, OpenRoute, bind_effect
from maxiyatzy.pages.core.builders import build_icon_button, build_score_item, build_stepper
from maxiyatzy.pages.core.dialogs import build_confirmation_dialog
from maxiyatzy.pages.core.nodes import Action, ListItem, Page
from maxiyatzy.pages.core.route import PageContext, Route
from maxiyatzy.text import player_text

_GAMES_PER_PAGE = 20  # limited because each game must be replayed to summarize it


@dataclass(frozen=True)
class SuspendedGamesRoute(Route):
    """Lists the suspended games, each with a delete button."""

    page_index: int = 0

    def build_page(self, context: PageContext) -> Page:
        suspended_games = context.repository.suspended_games
        page_count = max(-(-len(suspended_games) // _GAMES_PER_PAGE), 1)
        page_index = self.page_index % page_count
        visible_game_indices = range(len(suspended_games))[page_index * _GAMES_PER_PAGE :][:_GAMES_PER_PAGE]
        page_stepper = build_stepper(
            f"{page_index + 1} / {page_count}", lambda offset: SuspendedGamesRoute(page_index + offset)
        )
        body = tuple(_build_game_item(index, suspended_games[index]) for index in visible_game_indices)
        return Page(_("Unfinished games"), body, footer=(page_stepper,) if page_count > 1 else (), width_ems=30)


def _build_game_item(game_index: int, game: AnyGame) -> ListItem:
    player_names_text = ", ".join(player_text.format_player_name(player.name) for player in game.players)
    loaded_game = game.load_game()
    detail_text, total = (
        _summarize_game(loaded_game) if isinstance(loaded_game, SavedGame) else (_("This game can’t be read."), 0)
    )
    delete_dialog = build_confirmation_dialog(
        _("Delete this game?"), _("It can’t be brought back."), _("Delete"), bind_effect(_delete_suspended_game, game)
    )
    delete_button = build_icon_button(f"delete {game_index}", OpenRoute(delete_dialog), _("Delete"), "close")
    return build_score_item(
        f"game {game_index}",
        build_resume_action(game),
        player_names_text,
        detail_text,
        total,
        trailing_button=delete_button,
    )


def _delete_suspended_game(context: PageContext, game: AnyGame) -> Action | None:
    context.repository.delete_unfinished_game(game)
    return None if context.repository.suspended_games else GoBack()


def _summarize_game(game: SavedGame) -> tuple[str, int]:
    setup = game.log.setup
    state = game.log.state
    detail_texts = (
        _("Turn {number}").format(number=state.turn + 1),
        "" if setup.day else player_text.format_category_name(setup.rules, setup.real_dice),
        player_text.format_game_kind(setup.kind),
        i18n.format_day(setup.day or parse_local_time(game.started_at).date()),
    )
    return " · ".join(filter(None, detail_texts)), state.scorecard.total

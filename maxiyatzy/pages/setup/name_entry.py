"""The page on which the names of a new game's players are typed, one after another."""

from dataclasses import dataclass, replace

from maxiyatzy.common.i18n import _
from maxiyatzy.game.new_game_config import NewGameConfig, make_player_distinct
from maxiyatzy.game.rejections import RejectionCode
from maxiyatzy.pages.components.text_input import NameInputRoute
from maxiyatzy.pages.core.actions import GoBack, ReplaceRoute, ShowError
from maxiyatzy.pages.core.builders import build_note, flatten_nodes
from maxiyatzy.pages.core.nodes import Action, Page, Text
from maxiyatzy.pages.core.route import PageContext
from maxiyatzy.rules.game_log import Player
from maxiyatzy.rules.seating import MAX_PLAYERS
from maxiyatzy.text import player_text


@dataclass(frozen=True)
class PlayerNamesRoute(NameInputRoute):
    """Adds a seat for each submitted name, until an empty name is submitted or the game is full.

    If `seat_index` is set, the first name goes to that seat's unnamed person, who keeps their games.
    """

    seat_index: int | None = None

    def build_page(self, context: PageContext) -> Page:
        page = super().build_page(context)
        names = [player_text.format_player_name(player.name) for player in load_config(context).players]
        title = _("Who else is playing?")
        if self.seat_index is not None and self.seat_index < len(names):
            title = _("Who is {name}?").format(name=names[self.seat_index])
        help_note = build_note(_("Press Enter after each name, and once more when everyone is in."))
        return replace(
            page, title=title, body=flatten_nodes(Text(", ".join(names), "good", True), help_note, page.body)
        )

    def submit_name(self, context: PageContext, name: str) -> Action:
        config = load_config(context)
        if not name:
            return GoBack() if self.seat_index is None else ReplaceRoute(PlayerNamesRoute())
        people = context.people
        named_person = people.find_person_by_name(name)
        other_seats = [seat for index, seat in enumerate(config.seats) if index != self.seat_index]
        if named_person and any(seat.person == named_person.id for seat in other_seats):
            return ShowError(player_text.format_rejection(RejectionCode.ALREADY_SEATED))
        if self.seat_index is not None and self.seat_index < len(config.seats):
            unnamed_player = config.seats[self.seat_index]
            person = named_person or people.update_person(people.get_or_create_person(unnamed_player), name=name)
            config = config.with_seat(self.seat_index, person.player)
        else:
            colour_owners = [*config.seats, *(Player("", person.colour) for person in people.active_people)]
            person = named_person or people.get_or_create_person(make_player_distinct(colour_owners, Player(name)))
            config = config.with_added_seat(person.player)
        save_config(context, config)
        return ReplaceRoute(PlayerNamesRoute()) if len(config.seats) < MAX_PLAYERS else GoBack()


def load_config(context: PageContext) -> NewGameConfig:
    return NewGameConfig.from_settings(context.preferences.current, context.people)


def save_config(context: PageContext, config: NewGameConfig) -> None:
    context.preferences.update_settings(lineup=str(config))

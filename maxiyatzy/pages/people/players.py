"""The Players page: the active game's seats, and the stored people who aren't seated."""

from collections.abc import Iterator
from dataclasses import dataclass

from maxiyatzy.common.i18n import _
from maxiyatzy.game import new_game_config
from maxiyatzy.game.commands import AddPlayer, RemoveSeat, ReplacePlayer
from maxiyatzy.game.snapshot import GameSnapshot
from maxiyatzy.pages.components.text_input import NameInputRoute
from maxiyatzy.pages.core.actions import GoBack, OpenRoute, SendCommand, ShowError, bind_effect
from maxiyatzy.pages.core.builders import (
    build_button_group,
    build_heading,
    build_icon_button,
    build_note,
    build_toggle_button,
)
from maxiyatzy.pages.core.dialogs import DialogRoute, build_confirmation_dialog
from maxiyatzy.pages.core.nodes import Action, Button, Node, Page, Spacer
from maxiyatzy.pages.core.route import PageContext, Route
from maxiyatzy.pages.people.person import PersonRoute
from maxiyatzy.rules.game_log import Player
from maxiyatzy.rules.moves import Leave, Rejoin, SetSubstitute, SwapSeats
from maxiyatzy.text import player_text

_DEFAULT_BOT_LEVEL = "medium"  # for a substitute bot or a bot that joins
_NAME_WIDTH_EMS = 4.5


@dataclass(frozen=True)
class PlayersRoute(Route):
    """Lets players join, leave, change places or assign a substitute bot. Each name links to that person's page."""

    def build_page(self, context: PageContext) -> Page:
        return Page(
            _("Players"),
            tuple(_iter_body_nodes(context, context.game.displayed_snapshot)),
            initial_focus_id="name 0",
            width_ems=34,
        )


@dataclass(frozen=True)
class JoiningPlayerNameRoute(NameInputRoute):
    """Prompts for the name of a player who joins the active game, in a new seat or in `seat`, which has no moves."""

    base_snapshot: GameSnapshot
    seat: int | None = None

    def submit_name(self, context: PageContext, name: str) -> Action:
        player = Player(name) if name else new_game_config.create_default_named_player(self.base_snapshot.setup.players)
        return SendCommand(
            AddPlayer(player) if self.seat is None else ReplacePlayer(self.seat, player),
            self.base_snapshot,
            on_success=GoBack(),
        )


def build_reclaim_seat_dialog(player: Player) -> DialogRoute:
    """Build the dialog that offers to return the seat of the remote `player` to local control."""
    title = _("{name} plays on a phone").format(name=player_text.format_player_name(player.name))
    body_text = _("You can take the seat back and play it here. The phone can take it again later.")
    return build_confirmation_dialog(
        title, body_text, _("Play here"), bind_effect(_reclaim_seat, player.person), "main"
    )


def _reclaim_seat(context: PageContext, person_id: str) -> None:
    context.game.seats.reclaim_seat(person_id)


def _iter_body_nodes(context: PageContext, snapshot: GameSnapshot) -> Iterator[Node]:
    can_change_seats = snapshot.setup.kind.allows_joining and not snapshot.state.is_finished
    yield build_note(_("Press a name to open that person’s own page."))
    seat_order = snapshot.state.seat_order
    for position, seat in enumerate(seat_order):
        player = snapshot.setup.players[seat]
        player_name = player_text.format_player_name(player.name)
        move_up_action = SendCommand(SwapSeats(seat, seat_order[position - 1]), snapshot)
        move_up_button = build_icon_button(
            f"up {seat}", move_up_action, _("Move {name} up").format(name=player_name), "up"
        )
        yield build_button_group(
            _build_name_button(f"name {seat}", player),
            move_up_button if can_change_seats and position else None,
            *_iter_seat_buttons(snapshot, seat, can_change_seats),
            spoken_label=player_name,
        )
    unseated_people = [person for person in context.people.active_people if snapshot.find_seat(person.id) is None]
    if unseated_people:
        yield build_heading(_("Not in this game"))
    for person in unseated_people:
        join_button = (
            Button(f"join {person.name}", SendCommand(AddPlayer(person.player), snapshot), _("Join"))
            if can_change_seats
            else None
        )
        yield build_button_group(
            _build_name_button(f"person {person.name}", person.player),
            join_button,
            spoken_label=player_text.format_player_name(person.name),
        )
    if can_change_seats:
        yield Spacer(0.4)
        yield build_button_group(
            Button("add person", OpenRoute(JoiningPlayerNameRoute(snapshot)), _("+ New person")),
            Button("add bot", SendCommand(AddPlayer(Player("", bot=_DEFAULT_BOT_LEVEL)), snapshot), _("+ Bot")),
        )
        yield build_note(_("Whoever joins plays the turns that they have missed."))


def _build_name_button(button_id: str, player: Player) -> Button:
    action = OpenRoute(PersonRoute(player)) if player.person else ShowError(_("Only a person has a page."))
    return Button(
        button_id, action, player_text.format_player_name(player.name), label_width_ems=_NAME_WIDTH_EMS, flex_grow=30
    )


def _iter_seat_buttons(snapshot: GameSnapshot, seat: int, can_change_seats: bool) -> Iterator[Button]:
    player = snapshot.setup.players[seat]
    substitute_bot = snapshot.state.seating.substitute_bots[seat]
    has_moved = seat in snapshot.log.move_seats
    is_multiplayer = can_change_seats and len(snapshot.setup.players) > 1
    if seat in snapshot.state.seating.departed_seats:
        yield Button(f"back {seat}", SendCommand(Rejoin(seat), snapshot), _("Come back"))
        return
    if is_multiplayer and not has_moved and not player.bot:
        yield Button(f"reseat {seat}", OpenRoute(JoiningPlayerNameRoute(snapshot, seat)), _("Rename"))
    if can_change_seats and not player.bot and not snapshot.state.scorecards[seat].is_full:
        toggle_action = SendCommand(SetSubstitute(seat, "" if substitute_bot else _DEFAULT_BOT_LEVEL), snapshot)
        yield build_toggle_button(f"hand {seat}", toggle_action, _("Bot plays"), bool(substitute_bot))
    if is_multiplayer and has_moved:
        yield Button(f"leave {seat}", SendCommand(Leave(seat), snapshot), _("Leave"))
    elif is_multiplayer:
        confirmation_text = _("{name} will no longer be in this game.").format(
            name=player_text.format_player_name(player.name)
        )
        dialog = build_confirmation_dialog(
            _("Take the seat away?"), confirmation_text, _("Take away"), SendCommand(RemoveSeat(seat), snapshot)
        )
        yield Button(f"take away {seat}", OpenRoute(dialog), _("Take away"))

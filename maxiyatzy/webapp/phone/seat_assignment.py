"""Assigns phones to seats, and asks for confirmation when a phone's user may already be in the game."""

from collections.abc import Callable, Sequence

from maxiyatzy.common.i18n import _
from maxiyatzy.game.controller import GameController
from maxiyatzy.game.events import Event, SeatReclaimed
from maxiyatzy.game.phase import Phase
from maxiyatzy.game.rejections import RejectionCode
from maxiyatzy.pages.core.actions import GoBack, OpenRoute, bind_effect
from maxiyatzy.pages.core.dialogs import DialogRoute, build_confirmation_dialog
from maxiyatzy.pages.core.nodes import Button
from maxiyatzy.pages.core.route import PageContext
from maxiyatzy.rules.game_log import Player
from maxiyatzy.rules.legal_moves import RuleViolation
from maxiyatzy.text import player_text
from maxiyatzy.webapp.phone.joining import AmbiguousName, JoinService
from maxiyatzy.webapp.phone.phone_registry import PhoneClient, PhoneRegistry
from maxiyatzy.webapp.phone.remote_client import RemoteWebClient


class SeatAssigner:
    """Assigns seats to phones.

    `get_registry` returns the current registry; `on_change` is called after a seat change.
    """

    def __init__(
        self, game: GameController, get_registry: Callable[[], PhoneRegistry], on_change: Callable[[], object]
    ) -> None:
        self._game = game
        self._get_registry = get_registry
        self._on_change = on_change
        self.join_service = JoinService(game)
        game.listeners.append(self._handle_game_events)
        game.people.listeners.append(self._handle_people_change)

    def take_seat(self, client: RemoteWebClient, person_id: str, confirmed: bool = False) -> None:
        """Assign `person_id`'s seat to `client`, or make it a spectator if the id is empty.

        `confirmed` permits taking the seat from a disconnected phone, since a QR scanner may open a separate browser.
        """
        phone = client.phone
        snapshot = self._game.current_snapshot
        seat = snapshot.find_seat(person_id)
        seat_holder = self._get_registry().find_phone_by_person_id(person_id)
        if person_id == phone.person_id:
            self.join_service.resume_seat(person_id)
        elif person_id and seat is None:
            client.show_rejection(RuleViolation.SEAT_NOT_ACTIVE)
        elif seat_holder and seat_holder.connection:
            client.show_rejection(RejectionCode.SEAT_TAKEN)
        elif seat_holder and seat is not None and not confirmed:
            client.navigator.perform_action(
                OpenRoute(self._build_takeover_dialog(client, snapshot.setup.players[seat]))
            )
        elif snapshot.phase is Phase.SHAKING and seat == snapshot.state.current_seat and not snapshot.is_bot_turn:
            client.show_rejection(RejectionCode.DICE_IN_PLAY)
        else:
            self._assign_seat(phone, person_id, seat_holder)

    def join_game(self, client: RemoteWebClient, name: str, person_id: str | None = None) -> None:
        """Join the game as `name`. After the identity dialog, `person_id` is the chosen person, or "" for a new one."""
        if self._game.current_snapshot.find_seat(client.phone.person_id) is not None:
            return
        join_result = self.join_service.seat_player_by_name(
            name, person_id, [phone.person_id for phone in self._get_registry().phones if phone.connection]
        )
        if isinstance(join_result, Player):
            self.take_seat(client, join_result.person)
        elif isinstance(join_result, AmbiguousName):
            client.navigator.perform_action(OpenRoute(self._build_identity_dialog(client, *join_result)))
        else:
            client.show_rejection(join_result)

    def _assign_seat(self, phone: PhoneClient, person_id: str, seat_holder: PhoneClient | None) -> None:
        if seat_holder:
            self._get_registry().phones.remove(seat_holder)
        # A phone that is passed to the player on turn will be passed back.
        if person_id != self._game.current_snapshot.current_player.person:
            self.join_service.release_added_seat(phone.person_id)
        phone.person_id = person_id
        self._on_change()
        self.join_service.resume_seat(person_id)

    def _build_takeover_dialog(self, client: RemoteWebClient, player: Player) -> DialogRoute:
        body_text = _("{name} has played on another phone or browser, which isn’t connected now.")
        body_text = body_text.format(name=player_text.format_player_name(player.name))
        return build_confirmation_dialog(
            _("Take over the seat?"),
            body_text,
            _("Play here"),
            bind_effect(self._confirm_takeover, client, player),
            "main",
        )

    def _build_identity_dialog(
        self, client: RemoteWebClient, name: str, candidates: Sequence[Player], candidates_to_rename: Sequence[Player]
    ) -> DialogRoute:
        labels_by_person_id = {
            candidate.person: _("I am {name}").format(name=player_text.format_player_name(candidate.name))
            for candidate in candidates
        }
        labels_by_person_id[""] = _("Add {name} to the game").format(name=name)
        buttons = (
            Button(
                f"person {person_id}", (GoBack(), bind_effect(self._confirm_identity, client, name, person_id)), label
            )
            for person_id, label in labels_by_person_id.items()
        )
        body_text = _("Are you here already? The game stops at a seat that nobody plays.")
        for candidate in candidates_to_rename:
            rename_warning = _("If you are {other}, all their games get the name {name}.")
            body_text += " " + rename_warning.format(other=player_text.format_player_name(candidate.name), name=name)
        return DialogRoute(_("Who is playing?"), body_text, tuple(buttons))

    def _confirm_takeover(self, _context: PageContext, client: RemoteWebClient, player: Player) -> None:
        self.take_seat(client, player.person, confirmed=True)

    def _confirm_identity(self, _context: PageContext, client: RemoteWebClient, name: str, person_id: str) -> None:
        self.join_game(client, name, person_id)

    def _handle_game_events(self, game_events: list[Event]) -> None:
        for event in game_events:
            if isinstance(event, SeatReclaimed) and (
                phone := self._get_registry().find_phone_by_person_id(event.person)
            ):
                phone.person_id = ""
                self._on_change()

    def _handle_people_change(self) -> None:
        """Reassign or unseat the phones of people who have been merged or removed."""
        registry = self._get_registry()
        for phone in registry.phones:
            known_person = self._game.people.people_by_id.get(phone.person_id)
            if known_person and not known_person.is_active:
                phone.person_id = (
                    ""
                    if registry.find_phone_by_person_id(known_person.canonical_id or "")
                    else known_person.canonical_id or ""
                )
                self._on_change()

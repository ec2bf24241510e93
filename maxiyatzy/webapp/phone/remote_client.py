"""The web client of one connected phone."""

from collections.abc import Collection

from maxiyatzy.common import i18n
from maxiyatzy.common.i18n import _
from maxiyatzy.common.input_device import InputDevice
from maxiyatzy.game.senders import RemoteSender
from maxiyatzy.game.view import GameView, SeatView
from maxiyatzy.session import GameSession
from maxiyatzy.text import narration, player_text
from maxiyatzy.webapp.phone.phone_registry import PhoneClient
from maxiyatzy.webapp.phone.transport import PhoneConnection
from maxiyatzy.webapp.protocol.states import PhoneSeating
from maxiyatzy.webapp.protocol.web_client import WebClient


class RemoteWebClient(WebClient):
    """A phone's client, which has the same lifetime as its connection.

    Call it with its `language` active, except for `has_updates`.
    """

    def __init__(self, session: GameSession, phone: PhoneClient, connection: PhoneConnection, language: str) -> None:
        super().__init__(session)
        self.phone = phone
        self.connection = connection
        self.language = language
        self._first_star_rolls: dict[bool, tuple[int, int]] = {}

    @property
    def sender(self) -> RemoteSender:
        return RemoteSender(self.phone.person_id)

    @property
    def seat(self) -> int | None:
        return self._game.displayed_snapshot.find_seat(self.phone.person_id)

    @property
    def has_updates(self) -> bool:
        with i18n.set_language_temporarily(self.language):
            return super().has_updates

    def format_tip(self, view: GameView, device: InputDevice) -> str:
        """Return the explanation of a gold or hollow star during the first roll that shows that type, else ""."""
        if view.markers.starred_row is None or view.needs_typed_faces:
            return ""
        roll_key = (view.turn, view.rolls_made)
        is_first_star_roll = self._first_star_rolls.setdefault(view.markers.is_star_gold, roll_key) == roll_key
        row_name = player_text.format_row_name(view.markers.starred_row, view.rules)
        return player_text.format_star_tip(row_name, view.markers.is_star_gold) if is_first_star_roll else ""

    def serialize_seating(self, view: GameView, connected_ids: Collection[str]) -> PhoneSeating:
        """Serialize the phone's person. It can be passed to a current player who has no phone and has yet to throw."""
        seat = self.seat
        current_person_id = view.current_seat_view.player.person
        is_turn_start = not (view.is_over or view.is_bot_turn or view.dice or view.has_moving_dice)
        can_pass = seat is not None and is_turn_start and current_person_id not in connected_ids
        return PhoneSeating(
            person_id=self.phone.person_id,
            absence_text="" if seat is None or view.is_over else _format_absence_notice(view.seats[seat]),
            pass_person_id=current_person_id if can_pass else "",
            pass_label=_("Pass the phone to {name}").format(name=narration.format_seat_name(view.current_seat_view)),
        )


def _format_absence_notice(seat: SeatView) -> str:
    name = narration.format_seat_name(seat)
    if seat.has_departed:
        return _("{name} has left.").format(name=name)
    return _("A bot plays for {name}.").format(name=name) if seat.substitute_bot else ""

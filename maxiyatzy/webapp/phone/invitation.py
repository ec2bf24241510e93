"""The desktop's invitation page: the QR code, the list of phones and troubleshooting advice."""

import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

from maxiyatzy.common.i18n import _
from maxiyatzy.game.controller import GameController
from maxiyatzy.game.events import DiceThrown, Event, FacesTyped
from maxiyatzy.pages.core.actions import CloseAll, GoBack, OpenRoute, ReplaceRoute, ScrollTo, ShowError, bind_effect
from maxiyatzy.pages.core.builders import (
    build_button_group,
    build_heading,
    build_note,
    build_primary_button,
    build_warning,
    flatten_nodes,
)
from maxiyatzy.pages.core.nodes import Action, Button, ControlRole, Icon, Node, Page, QrCode, Spacer, Text
from maxiyatzy.pages.core.route import PageContext, Route
from maxiyatzy.pages.navigator import Navigator
from maxiyatzy.text import player_text
from maxiyatzy.webapp.phone import addresses
from maxiyatzy.webapp.phone.addresses import Endpoint, NetworkAdapter
from maxiyatzy.webapp.phone.host import PhoneHost
from maxiyatzy.webapp.phone.phone_registry import PhoneClient
from maxiyatzy.webapp.phone.ui_strings import format_phone_name

TROUBLESHOOTING_DELAY_S = 30


def build_menu_buttons(host: PhoneHost) -> tuple[Button, ...]:
    icon: Icon | None = "check" if host.endpoint else None
    return (Button("phones", OpenRoute(InvitationRoute(host)), _("Invite phones"), icon=icon, picture="kite"),)


@dataclass(frozen=True)
class InvitationRoute(Route):
    """Starts hosting when it opens, once the firewall notice has been accepted. Hosting continues after it closes."""

    host: PhoneHost
    adapters: tuple[NetworkAdapter, ...] = ()
    initial_remote_ids: frozenset[str] = frozenset()

    def handle_page_open(self, context: PageContext) -> Action:
        initialized_route = replace(
            self,
            adapters=tuple(addresses.list_local_adapters()),
            initial_remote_ids=context.game.seats.remote_player_ids,
        )
        return ReplaceRoute(initialized_route), () if initialized_route._needs_firewall_notice(
            context
        ) else bind_effect(initialized_route._start_hosting_on_best_adapter)

    def get_extra_dependencies(self, context: PageContext) -> object:
        return self.host.roster_revision, self._is_troubleshooting_visible

    def build_page(self, context: PageContext) -> Page:
        stop_button = (
            Button("stop", (bind_effect(self._stop_hosting), GoBack()), _("Stop inviting"))
            if self.host.endpoint
            else None
        )
        footer = build_button_group(stop_button, build_primary_button("play", CloseAll(), _("Continue")))
        body = flatten_nodes(
            _build_permission_help() if self._is_troubleshooting_visible else None,
            self._build_qr_section(),
            self._iter_phone_nodes(context),
            self._iter_address_nodes(),
        )
        if not self.adapters and not self.host.endpoint:
            body = (Text(_("This computer is on no local network. Connect it to the same Wi-Fi as the phones.")),)
        elif self._needs_firewall_notice(context):
            firewall_notice_text = _(
                "This computer may now ask whether the game can use the network. Say yes, or no phone gets in."
            )
            body = (Text(firewall_notice_text), Spacer(0.4), _build_permission_help(), Spacer(0.4))
            footer = build_button_group(
                build_primary_button("play", bind_effect(self._confirm_firewall_notice), _("Invite phones"))
            )
        return Page(
            _("Invite phones"), body, tuple(self._iter_header_nodes()), (footer,), initial_focus_id="play", width_ems=30
        )

    @property
    def _is_troubleshooting_visible(self) -> bool:
        return self.host.seconds_without_connection >= TROUBLESHOOTING_DELAY_S

    def _needs_firewall_notice(self, context: PageContext) -> bool:
        return bool(self.adapters) and not (self.host.endpoint or context.preferences.current.knows_firewall)

    def _iter_header_nodes(self) -> Iterator[Node]:
        for phone in self.host.pending_phones:
            assert phone.connection
            request_template = _("{phone} at {address} asks to come in.")
            yield Text(
                request_template.format(phone=format_phone_name(phone.number), address=phone.connection.address),
                is_bold=True,
            )
            yield build_button_group(
                Button(f"refuse {phone.number}", bind_effect(self._remove_phone, phone), _("Refuse")),
                build_primary_button(f"admit {phone.number}", bind_effect(self._approve_phone, phone), _("Let in")),
            )
        if self._is_troubleshooting_visible:
            yield build_warning(
                _(
                    "Nobody yet? The phone must be on the same Wi-Fi, and not a guest network. This computer’s "
                    "firewall must let the game in. Turn off any VPN, or try another address."
                )
            )

    def _build_qr_section(self) -> tuple[Node, ...]:
        if not self.host.endpoint:
            return ()
        instructions = _("Scan the code with a phone on the same Wi-Fi, or type the address in its browser.")
        instructions += " " + _("One phone is enough: it can be passed round the table.")
        address_text = Text(str(self.host.endpoint), "ink", is_bold=True, scale=1.15, is_centred=True)
        return QrCode(self.host.invitation_url), address_text, build_note(instructions, is_centred=True)

    def _iter_phone_nodes(self, context: PageContext) -> Iterator[Node]:
        snapshot = context.game.current_snapshot
        for phone in self.host.phones:
            phone_name = format_phone_name(phone.number)
            seat = snapshot.find_seat(phone.person_id)
            player_label = (
                _("watching") if seat is None else player_text.format_player_name(snapshot.setup.players[seat].name)
            )
            yield build_heading(
                " · ".join(
                    (phone_name, player_label, phone.connection.address if phone.connection else _("not connected"))
                )
            )
            reclaim_seat_button = Button(
                f"free {phone.number}", bind_effect(_reclaim_seat, phone.person_id), _("Free the seat")
            )
            remove_button = Button(f"away {phone.number}", bind_effect(self._remove_phone, phone), _("Send away"))
            yield build_button_group(
                None if seat is None else reclaim_seat_button, remove_button, spoken_label=phone_name
            )

    def _iter_address_nodes(self) -> Iterator[Node]:
        active_address = self.host.endpoint.address if self.host.endpoint else ""
        if [adapter.address for adapter in self.adapters] in ([], [active_address]):
            return
        yield build_heading(_("Address"))
        for adapter in self.adapters:
            label = f"{adapter.address} · {adapter.name}"
            is_on = adapter.address == active_address
            action = () if is_on else bind_effect(self._start_hosting_on_adapter, adapter)
            yield build_button_group(
                Button(
                    f"address {adapter.address}", action, label, role=ControlRole.CHOICE, is_on=is_on, label_width_ems=8
                )
            )

    def _confirm_firewall_notice(self, context: PageContext) -> Action:
        context.preferences.update_settings(knows_firewall=True)
        return self._start_hosting_on_best_adapter(context)

    def _start_hosting_on_best_adapter(self, context: PageContext) -> Action:
        """Start hosting on the first of `self.adapters` whose address can be bound.

        The first may fail, since Windows also lists the last address of a disconnected adapter.
        """
        action: Action = ()
        for adapter in self.adapters:
            if not self.host.endpoint:
                action = self._start_hosting_on_adapter(context, adapter)
        return action

    def _start_hosting_on_adapter(self, _context: PageContext, adapter: NetworkAdapter) -> Action:
        try:
            self.host.start_hosting(Endpoint(adapter.address))
        except OSError as error:
            error_template = _("Phones can’t be invited on {address} ({detail}).")
            return ShowError(error_template.format(address=adapter.address, detail=error.strerror)), ScrollTo()
        return ScrollTo()

    def _approve_phone(self, _context: PageContext, phone: PhoneClient) -> None:
        self.host.approve_phone(phone)

    def _remove_phone(self, _context: PageContext, phone: PhoneClient) -> None:
        self.host.remove_phone(phone)

    def _stop_hosting(self, _context: PageContext) -> None:
        self.host.stop_hosting()


class InvitationMonitor:
    """Announces join requests on the desktop, and closes the invitation page when a newly seated phone throws."""

    def __init__(
        self, host: PhoneHost, game: GameController, navigator: Navigator, show_caption: Callable[[str], object]
    ) -> None:
        self._host = host
        self._game = game
        self._navigator = navigator
        self._show_caption = show_caption
        self._announced_addresses: set[str] = set()
        game.listeners.append(self._handle_game_events)

    def announce_join_requests(self) -> None:
        """Show a caption for each pending join request, once per IP address.

        A caption is non-modal, so an unapproved client can't block the game.
        """
        if self._game.displayed_snapshot.phase.has_moving_dice:
            return
        for address in {
            phone.connection.address for phone in self._host.pending_phones if phone.connection
        } - self._announced_addresses:
            self._announced_addresses.add(address)
            if not self._top_invitation_route:
                self._show_caption(_("A phone asks to come in. Answer under Invite phones, in the menu."))

    @property
    def _top_invitation_route(self) -> InvitationRoute | None:
        top_page = self._navigator.top_page
        return top_page.route if top_page and isinstance(top_page.route, InvitationRoute) else None

    def _handle_game_events(self, game_events: list[Event]) -> None:
        """Close the invitation page if `game_events` begin with a remote throw.

        Nobody may be at the computer to close it.
        """
        is_remote_throw = self._game.is_remote_turn and isinstance(game_events[0], DiceThrown | FacesTyped)
        if (
            is_remote_throw
            and (invitation := self._top_invitation_route)
            and not self._game.seats.remote_player_ids <= invitation.initial_remote_ids
        ):
            self._navigator.perform_action(CloseAll())


def _reclaim_seat(context: PageContext, person_id: str) -> None:
    context.game.seats.reclaim_seat(person_id)


def _build_permission_help() -> Text:
    windows_help = _(
        "Windows asks only once, and needs an administrator. To say yes later, search the Start menu for "
        "“Allow an app through Windows Firewall”."
    )
    android_help = _("On Android, the browser may need permission to find nearby devices.")
    return build_note(f"{windows_help} {android_help}" if sys.platform == "win32" else android_help)

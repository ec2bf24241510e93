"""Sends state updates to the connected phones."""

from collections.abc import Collection

from maxiyatzy.common import i18n
from maxiyatzy.game.view import GameView
from maxiyatzy.session import GameSession
from maxiyatzy.webapp.phone.remote_client import RemoteWebClient
from maxiyatzy.webapp.protocol.snapshot_history import SnapshotHistory
from maxiyatzy.webapp.protocol.states import SharedState, ViewState
from maxiyatzy.webapp.protocol.view_serialization import serialize_client_state, serialize_shared_state


class StateBroadcaster:
    """Sends each phone the full state, never a delta. `roster_revision` counts changes to phones and their seats."""

    def __init__(self, session: GameSession) -> None:
        self._session = session
        self._game = session.game
        self.snapshot_history = SnapshotHistory(session.game)
        self._last_broadcast: tuple[GameView, int, int] | None = None

    def needs_broadcast(self, clients: Collection[RemoteWebClient], roster_revision: int) -> bool:
        if not clients:
            return False
        if self._last_broadcast is None or self._last_broadcast[1:] != (
            self.snapshot_history.displayed_id,
            roster_revision,
        ):
            return True
        return self._last_broadcast[0].is_advice_pending or any(
            client.has_updates or client.ending.is_running for client in clients
        )

    def broadcast_state(self, clients: Collection[RemoteWebClient], roster_revision: int) -> None:
        """Send the state to each of `clients` that is stale. Nothing is sent while a commit is pending."""
        game = self._game
        if not clients or not game.is_display_current:
            return
        # During a throw, skip building the view unless a broadcast is due, to save frame time.
        if game.displayed_snapshot.phase.has_moving_dice and not self.needs_broadcast(clients, roster_revision):
            return
        view = self._session.build_view(game.displayed_snapshot.state.current_seat if game.is_remote_turn else None)
        broadcast_key = (view, self.snapshot_history.displayed_id, roster_revision)
        stale_clients = [client for client in clients if broadcast_key != self._last_broadcast or client.has_updates]
        self._last_broadcast = broadcast_key
        shared_states_by_language: dict[str, SharedState] = {}
        connected_ids = {client.phone.person_id for client in clients}
        validator = game.create_validator(game.displayed_snapshot)
        for client in stale_clients:
            with i18n.set_language_temporarily(client.language):
                if client.language not in shared_states_by_language:
                    shared_states_by_language[client.language] = serialize_shared_state(view, connected_ids)
                state = ViewState(
                    snapshot_id=self.snapshot_history.displayed_id,
                    shared=shared_states_by_language[client.language],
                    client=serialize_client_state(
                        view, client, validator, client.serialize_seating(view, connected_ids)
                    ),
                )
            client.connection.send_message({"state": state, "effects": client.drain_effects()})

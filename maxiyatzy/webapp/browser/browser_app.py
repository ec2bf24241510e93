"""The game in a web worker.

The worker forwards the page's messages, calls `update_session` and `collect_updates`, persists the save file and
posts the updates.
"""

from pathlib import Path

from maxiyatzy.common import i18n
from maxiyatzy.common.i18n import _
from maxiyatzy.common.input_device import InputDevice
from maxiyatzy.entities.import_summary import ProgressCallback
from maxiyatzy.game import daily, events
from maxiyatzy.game.launch_options import LaunchOptions
from maxiyatzy.game.view import GameView
from maxiyatzy.pages.core.actions import CloseAll, GoBack, OpenRoute, ShowError
from maxiyatzy.pages.settings.export_import import ExportImportRoute
from maxiyatzy.pages.settings.import_page import ImportRoute
from maxiyatzy.pages.settings.save_dialogs import build_restore_dialog
from maxiyatzy.pages.sharing.code_input import CodeInputRoute
from maxiyatzy.pages.sharing.received_challenge import PastedTokensRoute
from maxiyatzy.presentation.keepsake_reveal import KeepsakeRevealer
from maxiyatzy.presentation.play_input import build_tutorial_button
from maxiyatzy.repository.game_repository import GameRepository
from maxiyatzy.repository.preferences import Preferences
from maxiyatzy.rules import challenge_token
from maxiyatzy.rules.challenge_token import ChallengeError, ChallengeErrorCode
from maxiyatzy.session import GameSession
from maxiyatzy.storage.save_service import SaveService
from maxiyatzy.text import player_text, tips
from maxiyatzy.webapp.browser import ui_strings
from maxiyatzy.webapp.browser.executors import InlineExecutor, RemoteCoachExecutor
from maxiyatzy.webapp.browser.local_client import LocalWebClient
from maxiyatzy.webapp.browser.scene import BrowserScene
from maxiyatzy.webapp.browser.states import BrowserState, BrowserUpdate, DeviceState
from maxiyatzy.webapp.protocol import messages, view_serialization
from maxiyatzy.webapp.protocol.serialization import encode_json
from maxiyatzy.webapp.protocol.snapshot_history import SnapshotHistory

_MAX_MESSAGE_LENGTH = 100_000
_MAX_UPDATE_ITERATIONS = 8  # each query result may trigger another query


class BrowserApp:
    """The browser edition's application object.

    `save_directory` holds the save file, `download_directory` holds files awaiting download, and `public_url` is the
    page's URL.
    """

    def __init__(
        self, save_directory: str, download_directory: str, public_url: str, launch_options: LaunchOptions | None = None
    ) -> None:
        save_service = SaveService(Path(save_directory), InlineExecutor())
        self.coach_executor = RemoteCoachExecutor()
        self._session = session = GameSession(
            GameRepository(save_service), Preferences(save_service), launch_options, self.coach_executor
        )
        self._client = LocalWebClient(session, public_url, Path(download_directory))
        self._navigator = self._client.navigator
        self._snapshot_history = SnapshotHistory(session.game)
        self._scene = BrowserScene(session)
        self._keepsakes = KeepsakeRevealer(session.achievements)
        self._storage_status = ""
        self._notice_text = ""
        self._backup_offer_count = 0
        self._sent_language = ""
        self._sent_state: BrowserState | None = None
        i18n.set_language(session.preferences.current.language)
        session.game.listeners.append(self._handle_game_events)

    @property
    def needs_tick(self) -> bool:
        """Whether `update_session` has work to do without a message from the page or the coach worker."""
        is_bot_turn = self._session.game.displayed_snapshot.is_bot_turn
        is_bot_playing = is_bot_turn and not self._client.has_dialog and not self._scene.flight
        has_pending_effect = self._client.ending.is_running or (
            self._is_island_visible and self._keepsakes.has_pending_reveal
        )
        return is_bot_playing or has_pending_effect or self._session.repository.is_busy

    def receive_message(self, message_json: str) -> None:
        message = messages.parse_message(message_json, _MAX_MESSAGE_LENGTH)
        assert isinstance(message, messages.InputMessage), f"only a phone may send {type(message).__name__}"
        if self._client.accept_message(message):
            self._notice_text = ""
            self._client.handle_message(message, self._snapshot_history)

    def finish_flight(self, flight_id: int) -> None:
        self._scene.finish_flight(flight_id)

    def skip_bot_delay(self) -> None:
        if self._session.game.displayed_snapshot.is_bot_turn:
            self._session.bot_driver.enable_fast_forward()

    def open_link(self, fragment: str) -> None:
        """Handle the page URL's `fragment`. A challenge that needs no user input starts immediately."""
        repository = self._session.repository
        try:
            route = PastedTokensRoute(challenge_token.decode_all_challenges(fragment), repository.get_timestamp())
        except ChallengeError as error:
            if error.error_code is not ChallengeErrorCode.MISSING:
                self._navigator.perform_action(
                    (
                        CloseAll(),
                        OpenRoute(CodeInputRoute()),
                        ShowError(player_text.format_code_error(error.error_code)),
                    )
                )
            return
        playable_challenge = (
            route.find_playable_challenge(repository) if len(repository.people.active_people) < 2 else None
        )
        self._navigator.perform_action(CloseAll() if playable_challenge else (CloseAll(), OpenRoute(route)))
        if playable_challenge:
            setup = LaunchOptions(challenge=playable_challenge).build_setup(
                self._session.preferences.current, repository.people, repository.get_today()
            )
            has_unfinished_game = (
                self._session.game.saved_game.is_started and not self._session.game.saved_game.finished_at
            )
            previous_seed = self._session.game.setup.seed
            self._session.game.lifecycle.start_game(setup)
            if has_unfinished_game and setup.seed != previous_seed:
                self._notice_text = _(
                    "This link has a friend’s dice. Your own game waits in New game, under Unfinished games."
                )

    def set_import_listener(self, listener: ProgressCallback) -> None:
        self._session.repository.import_listener = listener

    def import_save_file(self, path: str) -> None:
        self._navigator.perform_action(
            (GoBack(ExportImportRoute), GoBack(ImportRoute), OpenRoute(ImportRoute(Path(path))))
        )

    def set_storage_status(self, storage_status: str) -> None:
        """Set `storage_status`: "full", "refused", "temporary", or "" if storage works normally."""
        self._storage_status = storage_status

    def update_session(self, elapsed_s: float) -> None:
        session = self._session
        for _iteration in range(_MAX_UPDATE_ITERATIONS):
            session.update_frame(elapsed_s, self._scene.flight is None, self._client.has_dialog)
            self._client.update_frame(elapsed_s)
            self._client.effects.extend(self._keepsakes.update_frame(elapsed_s, self._is_island_visible))
            elapsed_s = 0
            i18n.set_language(session.preferences.current.language)
            if session.game.is_display_current and not session.repository.is_busy:
                break
        self._consume_notices()

    def collect_updates(self) -> str:
        """Return the fields changed since the previous call as JSON, or "" if there are none.

        It doesn't modify stored data.
        """
        client = self._client
        game = self._session.game
        view = client.play_input.build_view()
        device_state = self._serialize_device_state(view)
        client.set_storage_warning(device_state["storage_warning"])
        state = BrowserState(
            snapshot_id=self._snapshot_history.displayed_id,
            shared=view_serialization.serialize_shared_state(view),
            client=view_serialization.serialize_client_state(
                view, client, game.create_validator(game.displayed_snapshot)
            ),
            device=device_state,
        )
        update = BrowserUpdate(effects=client.drain_effects(), platform_requests=client.drain_platform_requests())
        if self._sent_language != i18n.get_language():
            update |= {"strings": ui_strings.build_browser_strings(), "key_map": view_serialization.serialize_key_map()}
        if self._sent_state != state:
            update["state"] = state
        self._sent_language, self._sent_state = i18n.get_language(), state
        return encode_json(update) if any(update.values()) else ""

    @property
    def _is_island_visible(self) -> bool:
        return not (self._client.has_dialog or self._session.game.displayed_snapshot.state.is_finished)

    def _serialize_device_state(self, view: GameView) -> DeviceState:
        session = self._session
        settings = session.preferences.current
        has_scored_row = any(seat.scorecard.entries for seat in view.seats)
        is_unsaved = self._storage_status in ("full", "refused")
        should_warn = is_unsaved or (self._storage_status and (has_scored_row or session.achievements.unlocked))
        return DeviceState(
            scene=self._scene.serialize_scene(view, self._keepsakes.model_names),
            tutorial_texts={device.name: tips.format_tutorial_text(view, settings, device) for device in InputDevice},
            tutorial_button_label=build_tutorial_button(view).label,
            notice=self._notice_text,
            storage_warning=ui_strings.format_storage_warning(self._storage_status) if should_warn else "",
            is_unsaved=is_unsaved,
            has_scored_row=has_scored_row,
            has_unseen_daily_game=daily.has_unseen_daily_game(settings, session.repository.get_today()),
            is_between_games=not (session.game.saved_game.is_started or self._navigator.top_page or is_unsaved),
        )

    def _handle_game_events(self, game_events: list[events.Event]) -> None:
        view = self._client.play_input.build_view()
        self._client.handle_game_events(game_events, view)
        self._scene.handle_game_events(game_events, view)

    def _consume_notices(self) -> None:
        repository = self._session.repository
        if self._backup_offer_count != repository.backup_offer_count:
            self._backup_offer_count = repository.backup_offer_count
            self._navigator.perform_action(OpenRoute(build_restore_dialog(repository.directory)))
        if repository.notices:
            self._notice_text = " ".join(
                player_text.format_notice(notice, repository.directory) for notice in repository.notices
            )
            repository.notices.clear()

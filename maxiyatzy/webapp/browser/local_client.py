"""The web client of the local user, who controls every human seat and can open every page."""

from collections.abc import Sequence
from pathlib import Path

from maxiyatzy.common.i18n import _
from maxiyatzy.common.input_device import InputDevice
from maxiyatzy.game.view import GameView
from maxiyatzy.pages.core.actions import CloseAll, OpenRoute, bind_effect
from maxiyatzy.pages.core.builders import build_button_group, build_note, flatten_nodes
from maxiyatzy.pages.core.nodes import Action, Button, InputBinding, Node, Page, Text
from maxiyatzy.pages.core.route import Capability
from maxiyatzy.pages.main_menu import MainMenuRoute
from maxiyatzy.pages.settings.export_import import ExportImportRoute
from maxiyatzy.session import GameSession
from maxiyatzy.text import tips
from maxiyatzy.webapp.browser.restore_point import RestorePointKeeper
from maxiyatzy.webapp.browser.states import DownloadFile, DownloadImage, PlatformRequest
from maxiyatzy.webapp.protocol.messages import DeviceStatusMessage, InputMessage
from maxiyatzy.webapp.protocol.web_client import KEY_MAP, WebClient


class LocalWebClient(WebClient):
    """The local user's client. Operations that need the page, such as a download, are queued as platform requests."""

    capabilities = Capability.SHARE | Capability.UPLOAD_FILE | Capability.INSTALL | Capability.DETECT_SHAKE

    def __init__(self, session: GameSession, public_url: str, download_directory: Path) -> None:
        """Create the client. Files for the user to download are written to `download_directory`."""
        super().__init__(session)
        self.public_url = public_url
        self._preferences = session.preferences
        self._download_directory = download_directory
        self._platform_requests: list[PlatformRequest] = []
        self._device_status = DeviceStatusMessage(is_offline_ready=False, is_installed=False)
        self._storage_warning = ""
        self._restore_point_keeper = RestorePointKeeper(session, self.navigator)
        self._restore_point_keeper.restore_session()
        self._was_over = self._game.displayed_snapshot.state.is_finished

    @property
    def seat(self) -> int:
        return self._game.displayed_snapshot.state.current_seat

    def accept_message(self, message: InputMessage) -> bool:
        if not isinstance(message, DeviceStatusMessage):
            return super().accept_message(message)
        self.received_message_count += 1
        self._device_status = message
        return False

    def update_frame(self, delta_seconds: float) -> None:
        super().update_frame(delta_seconds)
        self._restore_point_keeper.store_point()

    def build_menu_buttons(self) -> Sequence[Button]:
        """Return a button for pasting a link if the game is installed, since a tapped link may open in a browser."""
        paste_button = Button("paste link", (), _("Paste a link"), picture="kite", gesture_request="paste_link")
        return (paste_button,) if self._device_status.is_installed else ()

    def set_storage_warning(self, warning_text: str) -> None:
        self._storage_warning = warning_text

    def build_menu_footer(self) -> tuple[Node, ...]:
        export_button = Button("export", OpenRoute(ExportImportRoute()), _("Export"))
        return (build_note(self._storage_warning), build_button_group(export_button)) if self._storage_warning else ()

    def build_storage_nodes(self) -> tuple[Node, ...]:
        install_text = _(
            "You can add the game to your home screen. It may start empty there, so export your games here, and "
            "import them there."
        )
        return flatten_nodes(
            Text(_("The game is ready to play without the internet."), "good", is_small=True)
            if self._device_status.is_offline_ready
            else build_note(_("The game still needs the internet. It keeps fetching its offline copy.")),
            None if self._device_status.is_installed else build_note(install_text),
        )

    def format_tip(self, view: GameView, device: InputDevice) -> str:
        prompt = tips.select_tip_prompt(view, self._preferences.current, device)
        return prompt.text if prompt and prompt.kind is not tips.TipKind.TUTORIAL else ""

    def build_play_screen_actions(self) -> dict[str, Action]:
        return super().build_play_screen_actions() | {
            "menu": OpenRoute(MainMenuRoute()),
            "export": (CloseAll(), OpenRoute(ExportImportRoute())),
            "tutorial": bind_effect(lambda _context: self.play_input.press_tutorial_button()),
        }

    def get_input_bindings(self) -> dict[str, Sequence[InputBinding]]:
        return KEY_MAP.describe_all_bindings()

    def copy_to_clipboard(self, text: str) -> bool:
        return True  # the page sends the press only after it has copied the text

    def save_page_image(self, page: Page, file_stem: str) -> Path:
        self._platform_requests.append(DownloadImage(page, f"{file_stem}.png"))
        return Path(f"{file_stem}.png")

    def get_export_directories(self) -> list[Path]:
        return [self._download_directory]

    def deliver_export(self, path: Path) -> None:
        self._platform_requests.append(DownloadFile(str(path), path.name))

    def drain_platform_requests(self) -> list[PlatformRequest]:
        queued_requests, self._platform_requests = self._platform_requests, []
        return queued_requests

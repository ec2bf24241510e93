"""Routes, which identify a page and hold its UI state, and the context from which a route builds its page."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from enum import Flag, auto
from pathlib import Path
from typing import ClassVar, NamedTuple

from maxiyatzy.common.i18n import LazyText
from maxiyatzy.entities.notices import Notice, NoticeCode, StorageError
from maxiyatzy.game.rejections import RejectionReason
from maxiyatzy.game.senders import LocalSender, RemoteSender, Sender
from maxiyatzy.pages.core.nodes import Action, Button, InputBinding, Node, Page, PictureName, Spacer, Text
from maxiyatzy.repository.history import GameHistory
from maxiyatzy.repository.query_cache import QueryCache, ResultPendingError
from maxiyatzy.session import GameSession
from maxiyatzy.text import player_text


class Route(ABC):
    """Identifies a page and holds its UI state, such as the selected tab. Subclasses are frozen dataclasses."""

    freezes_queries: ClassVar[bool] = False  # if True, query results aren't refreshed after later writes

    @abstractmethod
    def build_page(self, context: "PageContext") -> Page:
        """Build the page from this route and `context`, without side effects."""

    def handle_page_open(self, context: "PageContext") -> Action | None:
        """Run side effects when the page opens, and optionally return a follow-up action."""
        return None

    def get_extra_dependencies(self, context: "PageContext") -> object:
        """Return any state outside the session and repository whose change must rebuild the page."""
        return None


class MenuEntry(NamedTuple):
    """The id, label and picture of a main menu button."""

    id: str
    label: LazyText
    picture: PictureName


class RouteRegistration(NamedTuple):
    """An entry of the route registry. It also applies to subclasses of `route_type`."""

    route_type: type[Route]
    allows_remote: bool = False  # remote players and spectators may open it
    menu_entry: MenuEntry | None = None


class Capability(Flag):
    """A feature that only some front ends have. Pages check these, and never which front end they are in."""

    SHARE = auto()  # can copy text and save an image
    UPLOAD_FILE = auto()  # reads a file that the user picks during a click
    ACCESS_FILES = auto()  # can list directories, and its paths mean something to the user
    INVITE_PHONES = auto()
    SPEAK = auto()
    CONFIGURE_GRAPHICS = auto()
    DETECT_SHAKE = auto()
    QUIT = auto()
    INSTALL = auto()  # can be added to a home screen, and saves in the browser's storage
    SHOW_SHEET_BESIDE_ENDING = auto()


class PathRequest(NamedTuple):
    """The arguments of a file dialog. `build_action` receives the selected path, unless the user cancels."""

    title: str
    start_directory: Path
    build_action: Callable[[Path], Action]
    selects_directory: bool = False


class FrontEnd(ABC):
    """Platform services that pages need from a front end. Each default implementation means "unsupported"."""

    capabilities = Capability(0)
    public_url = ""  # URL of the browser edition, used in challenge links

    @property
    def sender(self) -> Sender:
        return LocalSender.PERSON

    @property
    def is_speech_unavailable(self) -> bool:
        return False

    @property
    def has_file_dialog(self) -> bool:
        return False

    @abstractmethod
    def show_rejection(self, reason: RejectionReason) -> None:
        """Show why a command was rejected, when no page is open to display the error."""

    def handle_pages_changed(self) -> None:
        """Handle a possible change to the open pages. It is called after every action."""
        return

    def build_menu_buttons(self) -> Sequence[Button]:
        """Return this front end's additional main menu buttons."""
        return ()

    def build_menu_footer(self) -> tuple[Node, ...]:
        return ()

    def build_storage_nodes(self) -> tuple[Node, ...]:
        """Return what Settings says about this front end's storage and its offline copy."""
        return ()

    def get_input_bindings(self) -> dict[str, Sequence[InputBinding]]:
        """Return the input bindings for the help page, keyed by device name."""
        return {}

    def copy_to_clipboard(self, text: str) -> bool:
        return False

    def save_page_image(self, page: Page, file_stem: str) -> Path:
        """Save `page` as an image in the user's pictures directory and return its path. Raises `OSError`."""
        raise OSError("this front end can't render a page as an image")

    def get_export_directories(self) -> list[Path]:
        """Return the directory to export to, followed by other directories to search for exports."""
        return []

    def open_file_dialog(self, request: PathRequest) -> None:
        """Open the system's file dialog without blocking. It requires `has_file_dialog`."""
        return

    def deliver_export(self, path: Path) -> None:
        """Offer the finished export at `path` as a download, if the front end has no file system access."""
        return

    def read_clipboard(self) -> str:
        return ""

    def quit_app(self) -> None:
        return


class PageContext:
    """The services and state available to one open page."""

    def __init__(
        self, session: GameSession, front_end: FrontEnd, routes: Sequence[RouteRegistration], query_cache: QueryCache
    ) -> None:
        self.session = session
        self.game = session.game
        self.repository = session.repository
        self.people = session.repository.people
        self.preferences = session.preferences
        self.coach = session.coach
        self.front_end = front_end
        self.routes = routes
        self.query_cache = query_cache
        self.history = GameHistory(query_cache)
        self.error_message = ""  # error caused by the latest action
        self._last_loaded_nodes: tuple[Node, ...] = ()

    @property
    def is_remote(self) -> bool:
        """Whether the page is viewed on a remote device, where it may show only data of the active game."""
        return isinstance(self.front_end.sender, RemoteSender)

    @property
    def is_spectator(self) -> bool:
        sender = self.front_end.sender
        return isinstance(sender, RemoteSender) and self.game.displayed_snapshot.find_seat(sender.person) is None

    def has_capability(self, capability: Capability) -> bool:
        return capability in self.front_end.capabilities

    def can_open_route(self, route_type: type[Route]) -> bool:
        return not self.is_remote or any(
            registration.allows_remote and issubclass(route_type, registration.route_type)
            for registration in self.routes
        )

    def build_nodes_when_loaded(self, build_nodes: Callable[[], tuple[Node, ...]]) -> tuple[Node, ...]:
        """Return the result of `build_nodes`, or an error text if a query fails.

        While a query is pending, the previous nodes are returned, so that the page doesn't flicker.
        """
        try:
            self._last_loaded_nodes = build_nodes()
        except ResultPendingError:
            pass
        except StorageError as error:
            self._last_loaded_nodes = (Spacer(), Text(self.format_read_error(error), "bad"), Spacer())
        return self._last_loaded_nodes

    def format_read_error(self, error: StorageError) -> str:
        return player_text.format_notice(Notice(NoticeCode.CANNOT_READ, str(error)), self.repository.directory)

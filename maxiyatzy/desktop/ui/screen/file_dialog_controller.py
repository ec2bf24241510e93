"""Opens the system's file dialog for a page, and continues on that page with the selected path."""

from concurrent.futures import Future
from functools import partial
from pathlib import Path

from maxiyatzy.common.i18n import _
from maxiyatzy.desktop.platform import file_dialog
from maxiyatzy.pages.core.actions import ShowError
from maxiyatzy.pages.core.route import PathRequest
from maxiyatzy.pages.navigator import Navigator, OpenPage
from maxiyatzy.repository.game_repository import GameRepository


class FileDialogController:
    """Keeps at most one dialog open. The game runs meanwhile, and a result for a page that has closed is dropped."""

    def __init__(self, navigator: Navigator, repository: GameRepository) -> None:
        self._navigator = navigator
        self._repository = repository
        self._is_dialog_open = False

    def open_dialog(self, request: PathRequest) -> None:
        if self._is_dialog_open:
            return
        self._is_dialog_open = True
        request_path = file_dialog.request_directory if request.selects_directory else file_dialog.request_file
        self._repository.add_done_callback(
            request_path(request.title, request.start_directory),
            partial(self._handle_result, request, self._navigator.top_page),
        )

    def _handle_result(self, request: PathRequest, open_page: OpenPage | None, future: Future[Path | None]) -> None:
        self._is_dialog_open = False
        if self._navigator.top_page is not open_page:
            return
        if error := future.exception():
            self._navigator.perform_action(ShowError(_("The file dialog failed ({detail}).").format(detail=error)))
        elif path := future.result():
            self._navigator.perform_action(request.build_action(path))

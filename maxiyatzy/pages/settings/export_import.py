"""The page that exports games to a directory, and imports a listed, picked or pasted file."""

import itertools
import os
import re
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path
from urllib.parse import unquote

from maxiyatzy.common import i18n
from maxiyatzy.common.i18n import _, ngettext
from maxiyatzy.entities.import_summary import EXPORT_SUFFIX
from maxiyatzy.entities.raw_game import UnreadableGame
from maxiyatzy.pages.core.actions import GoBack, OpenRoute, ReplaceRoute, ShowError, bind_effect
from maxiyatzy.pages.core.builders import (
    build_button_group,
    build_heading,
    build_note,
    build_primary_button,
    flatten_nodes,
)
from maxiyatzy.pages.core.nodes import Action, Button, ControlRole, ListItem, Node, Page, Text
from maxiyatzy.pages.core.route import Capability, PageContext, PathRequest, Route
from maxiyatzy.pages.settings.import_page import ImportRoute
from maxiyatzy.text import player_text

_MAX_FILES_LISTED = 12
_MAX_PATH_LENGTH = 4096
_FILE_URL = re.compile(r"file://(/(?=[A-Za-z]:))?(?P<path>.*)")  # a Windows drive letter follows a slash


@dataclass(frozen=True)
class ExportImportRoute(Route):
    """Exports and imports games, and lists the export and CSV files in the front end's export directories."""

    export_files: tuple[tuple[Path, datetime], ...] = ()
    export_job: tuple[Path, Future[tuple[int, list[UnreadableGame]]]] | None = None

    @property
    def _is_exporting(self) -> bool:
        return self.export_job is not None and not self.export_job[1].done()

    def handle_page_open(self, context: PageContext) -> Action:
        return ReplaceRoute(replace(self, export_files=_find_export_files(context.front_end.get_export_directories())))

    def get_extra_dependencies(self, context: PageContext) -> object:
        return self._is_exporting, context.front_end.has_file_dialog

    def build_page(self, context: PageContext) -> Page:
        body = flatten_nodes(
            Text(_("An export is one file with all your games and people. Import it on another device.")),
            build_button_group(build_primary_button("export", bind_effect(self._choose_export_directory), _("Export"))),
            self._build_export_status(context),
            build_heading(_("Import")),
            Text(_("Choose an export, or a spreadsheet saved as CSV with the columns date, name and total.")),
            self._build_import_options(context),
        )
        return Page(_("Export and import"), body, initial_focus_id="export", width_ems=30)

    def _build_import_options(self, context: PageContext) -> tuple[Node, ...]:
        if context.has_capability(Capability.UPLOAD_FILE):
            choose_button = Button("choose", (), _("Choose a file"), gesture_request="pick_file")
            return build_note(_("It adds, and replaces nothing.")), build_button_group(choose_button)
        file_items = (
            ListItem(
                f"file {index}",
                _build_import_action(path),
                path.name,
                role=ControlRole.LINE,
                name=path.name,
                detail=_format_file_details(path, modified_time),
            )
            for index, (path, modified_time) in enumerate(self.export_files)
        )
        if context.front_end.has_file_dialog:
            choose_button = Button("choose", bind_effect(_choose_import_file), _("Choose a file"))
            note = build_note(_("It adds, and replaces nothing."))
            return flatten_nodes(note, build_button_group(choose_button), file_items)
        return flatten_nodes(
            build_note(_("It adds, and replaces nothing. Put the file in Downloads or Documents, or copy its path.")),
            file_items,
            build_button_group(Button("paste", bind_effect(self._import_pasted_path), _("Paste a path"))),
        )

    def _build_export_status(self, context: PageContext) -> Text | None:
        if not self.export_job:
            return None
        path, export_future = self.export_job
        if not export_future.done():
            return Text(_("Exporting…"))
        if error := export_future.exception():
            return Text(_("The export failed ({detail}).").format(detail=error), "bad")
        game_count, skipped_games = export_future.result()
        success_template = ngettext(
            "{count} game is saved in {{path}}", "{count} games are saved in {{path}}", game_count
        )
        skipped_text = ngettext(
            "{count} game can’t be read, and is left out.",
            "{count} games can’t be read, and are left out.",
            len(skipped_games),
        )
        if context.has_capability(Capability.ACCESS_FILES):
            sentences = [success_template.format(path=path)]
        else:
            count_text = ngettext("The file has {count} game.", "The file has {count} games.", game_count)
            sentences = [count_text, player_text.format_download_note()]
        return Text(" ".join([*sentences, skipped_text] if skipped_games else sentences), "good")

    def _choose_export_directory(self, context: PageContext) -> Action:
        if self._is_exporting:
            return ()
        default_directory = context.front_end.get_export_directories()[0]
        if not context.front_end.has_file_dialog:
            return self._start_export(context, default_directory)

        def build_action(directory: Path) -> Action:
            return bind_effect(self._start_export, directory)

        context.front_end.open_file_dialog(
            PathRequest(_("Export"), default_directory, build_action, selects_directory=True)
        )
        return ()

    def _start_export(self, context: PageContext, directory: Path) -> Action:
        path = _find_unused_path(directory, f"Maxi Yatzy {context.repository.get_today()}")
        with suppress(OSError):  # the export itself reports the error
            path.parent.mkdir(parents=True, exist_ok=True)
        export_future = context.repository.export_save_file(path)
        context.repository.add_done_callback(
            export_future, lambda future: None if future.exception() else context.front_end.deliver_export(path)
        )
        return ReplaceRoute(replace(self, export_job=(path, export_future)))

    def _import_pasted_path(self, context: PageContext) -> Action:
        pasted_text = context.front_end.read_clipboard().strip().strip("\"'")
        if not pasted_text or len(pasted_text) > _MAX_PATH_LENGTH or not pasted_text.isprintable():
            return ShowError(_("Copy the file’s path first."))
        file_url_match = _FILE_URL.fullmatch(pasted_text)  # file managers copy paths as URLs
        return _build_import_action(Path(unquote(file_url_match["path"]) if file_url_match else pasted_text))


def _choose_import_file(context: PageContext) -> None:
    start_directory = context.front_end.get_export_directories()[0]
    context.front_end.open_file_dialog(PathRequest(_("Import"), start_directory, _build_import_action))


def _build_import_action(path: Path) -> Action:
    return GoBack(), OpenRoute(ImportRoute(path))


def _find_unused_path(directory: Path, stem: str) -> Path:
    """Return an unused export path in `directory`.

    An existing file is never overwritten, since it may be another device's export or the only copy of erased games.
    """
    candidate_stems = itertools.chain([stem], (f"{stem} ({number})" for number in itertools.count(2)))
    candidate_paths = (directory / f"{name}{EXPORT_SUFFIX}" for name in candidate_stems)
    return next(path for path in candidate_paths if not os.path.lexists(path))


def _find_export_files(directories: list[Path]) -> tuple[tuple[Path, datetime], ...]:
    modified_times = {}
    for directory in directories:
        with suppress(OSError, ValueError, OverflowError):
            for path in (
                *directory.glob(f"*{EXPORT_SUFFIX}"),
                *directory.glob("maxiyatzy*.db"),
                *directory.glob("*.[cC][sS][vV]"),
            ):
                modified_times[path] = datetime.fromtimestamp(path.stat().st_mtime)
    return tuple(
        sorted(modified_times.items(), key=lambda path_and_time: path_and_time[1], reverse=True)[:_MAX_FILES_LISTED]
    )


def _format_file_details(path: Path, modified_time: datetime) -> str:
    return f"{path.parent.name} · {i18n.format_day(modified_time.date())}"

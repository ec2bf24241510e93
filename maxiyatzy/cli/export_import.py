"""`maxiyatzy export` and `maxiyatzy import`: copy games and people to or from a file."""

import argparse
from collections.abc import Iterator
from datetime import date
from functools import partial

from maxiyatzy.cli import CommandError, print_error
from maxiyatzy.cli.progress import show_progress
from maxiyatzy.entities.import_summary import GameLabel, ImportReport, ImportSummary
from maxiyatzy.entities.notices import StorageError
from maxiyatzy.repository import game_csv
from maxiyatzy.storage import exporting
from maxiyatzy.storage.importing import ImportOperation
from maxiyatzy.storage.save_service import SaveService


def run_command(options: argparse.Namespace) -> None:
    _run_export(options) if options.command == "export" else _run_import(options)


def _run_export(options: argparse.Namespace) -> None:
    try:
        with show_progress() as on_progress:
            game_count, skipped_games = exporting.export_save_file(options.data_dir, options.file, on_progress)
    except StorageError as error:
        raise CommandError(f"can't export to {options.file}: {error}") from None
    for game in skipped_games:
        print_error(f"game {game.id} is left out, because it can't be read: {game.cause}")
    print(f"Exported {_format_count(game_count, 'game', 'games')}.")


def _run_import(options: argparse.Namespace) -> None:
    import_report = ImportReport()
    save_service = SaveService(options.data_dir)
    is_writable = not save_service.failure
    with show_progress() as on_progress:
        if is_writable:
            read_csv_games = partial(game_csv.read_games, today=date.today())
            save_service.submit_operation(ImportOperation(options.file, import_report, read_csv_games, on_progress))
            save_service.wait_until_idle()
        failure = save_service.failure
        is_committed = save_service.close()
    if not (is_writable and is_committed):
        assert failure, "the import is uncommitted, but save_service.failure is None"
        raise CommandError(f"can't import into {options.data_dir}: {failure.detail}")
    if import_report.error:
        raise CommandError(f"can't import {options.file}: {import_report.error}. Nothing was added.")
    print(*_iter_summary_lines(import_report.summary), sep="\n")


def _iter_summary_lines(summary: ImportSummary) -> Iterator[str]:
    game_count_text = _format_count(summary.added_game_count, "game", "games")
    person_count_text = _format_count(summary.added_person_count, "person", "people")
    extended_text = f" {_format_count(summary.extended_game_count, 'game was', 'games were')} further on in the file."
    yield f"Added {game_count_text} and {person_count_text}.{extended_text if summary.extended_game_count else ''}"
    if summary.known_game_count:
        yield f"{_format_count(summary.known_game_count, 'game was', 'games were')} here already."
    for game_label in summary.diverged_games:
        yield (
            "Played differently on two devices, so both copies are kept, one as a replay: "
            f"{_format_game_label(game_label)}"
        )
    for game_label in summary.restored_games:
        yield f"A deleted game is back: {_format_game_label(game_label)}"
    for person_name in summary.restored_person_names:
        yield f"A removed person is back: {person_name}"
    for name_change in summary.name_changes:
        template = "{} from the file is called {} here." if name_change.is_imported else "{} is now called {}."
        yield template.format(name_change.old_name, name_change.new_name)
    for identity_question in summary.identity_questions:
        origin, candidate_location = (
            ("the file", "here") if identity_question.is_imported else ("this save", "in the file")
        )
        yield (
            f"{identity_question.name} from {origin} is kept apart from the people {candidate_location}. Merge, "
            "under Players, "
            "joins two."
        )


def _format_game_label(label: GameLabel) -> str:
    return f"{label.day} {', '.join(label.player_names)}"


def _format_count(item_count: int, singular_noun: str, plural_noun: str) -> str:
    return f"{item_count} {singular_noun if item_count == 1 else plural_noun}"

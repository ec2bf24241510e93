"""`maxiyatzy games`: list the saved games."""

import argparse
import io
import sys
from collections.abc import Iterable, Iterator
from typing import TypeVar, cast

from maxiyatzy.cli import CommandError, print_error
from maxiyatzy.cli.progress import show_progress
from maxiyatzy.common import i18n
from maxiyatzy.entities.notices import StorageError
from maxiyatzy.entities.raw_game import UnreadableGame
from maxiyatzy.repository import game_listing
from maxiyatzy.storage.database import FILE_NAME
from maxiyatzy.storage.game_scan import iter_all_games, iter_game_summaries

T = TypeVar("T")


def run_command(options: argparse.Namespace) -> None:
    output_stream = cast(io.TextIOWrapper, sys.stdout)
    try:
        # Streamed output would overwrite the bar on a terminal. The CSV is written only at the end.
        with show_progress(options.csv or not output_stream.isatty()) as on_progress:
            if options.json:
                games = _skip_unreadable_games(iter_all_games(options.data_dir, on_progress))
                game_listing.write_games_as_json(games, output_stream)
                return
            summaries = _skip_unreadable_games(iter_game_summaries(options.data_dir, on_progress))
            if options.csv:
                output_stream.reconfigure(encoding="utf-8", newline="")
                separator = options.separator or i18n.get_list_separator()
                game_listing.write_games_as_csv(summaries, output_stream, separator)
            else:
                output_stream.reconfigure(errors="replace")
                game_listing.write_games_as_text(summaries, output_stream)
    except StorageError as error:
        raise CommandError(f"can't read {options.data_dir / FILE_NAME}: {error}") from None


def _skip_unreadable_games(games: Iterable[T | UnreadableGame]) -> Iterator[T]:
    for game in games:
        if isinstance(game, UnreadableGame):
            print_error(f"game {game.id} is left out, because it can't be read: {game.cause}")
        else:
            yield game

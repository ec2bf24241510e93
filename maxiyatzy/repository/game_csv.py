"""Reads games from a CSV file with a row for each player and game, from `games --csv` or from a spreadsheet."""

import csv
import io
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from datetime import date, datetime
from pathlib import Path
from typing import NamedTuple

from maxiyatzy.entities.entered_game import MAX_ENTERED_PLAYERS, MAX_ENTERED_TOTAL, EnteredGame
from maxiyatzy.entities.import_summary import MAX_CSV_NAMES, MAX_CSV_SIZE_MB, ImportErrorCode, ImportRejectedError
from maxiyatzy.entities.people import normalize_name
from maxiyatzy.repository import date_parsing
from maxiyatzy.repository.player_names import sanitize_name, sanitize_text
from maxiyatzy.rules import ruleset_text
from maxiyatzy.rules.errors import MalformedError
from maxiyatzy.rules.game_log import Player
from maxiyatzy.rules.seating import BOT_LEVELS, MAX_HEAD_START

# The headings of each column, in the game's languages. If a file has several, the earliest listed is used.
_HEADINGS = {
    "date": ("started", "date", "datum", "dato", "päivämäärä", "pvm", "päivä", "day", "dag", "tag"),
    "name": ("name", "player", "namn", "navn", "nimi", "spelare", "spiller", "spieler", "pelaaja"),
    "total": (
        "total", "totalt", "gesamt", "yhteensä", "score", "points", "sum", "summa", "summe", "poäng", "poeng", "point",
        "punkte", "pisteet",
    ),
    "game": ("game", "spel", "spill", "spil", "spiel", "peli"),
    **{heading: (heading,) for heading in ("rules", "bot", "finished", "head_start", "ended_early")},
}  # fmt: skip
_REQUIRED_COLUMNS = {"date", "name", "total"}
_DELIMITERS = ",;\t|"
_MAX_TITLE_LINES = 50
_FALSE_TEXTS = ("0", "0.0", "0,0", "false", "no", "falskt", "usann", "falsk", "falsch", "epätosi")
_NUMBER_PATTERN = re.compile(r"\+?([0-9]{1,5}|[1-9][0-9]?[., '][0-9]{3})(?:[.,]00?)?")


class _Row(NamedTuple):
    """One player's row. `cells` has every key of `_HEADINGS`, with "" for a column that the file lacks."""

    line_number: int
    cells: dict[str, str]

    def build_error(self, error_code: ImportErrorCode, column: str) -> ImportRejectedError:
        return ImportRejectedError(error_code, sanitize_text(self.cells[column])[:40], self.line_number)


def read_games(path: Path, default_rules_id: str, *, today: date) -> list[EnteredGame]:
    """Return the finished games in the file at `path`, oldest first. Raises `ImportRejectedError`.

    `default_rules_id` applies to a game without a `rules` cell.
    """
    try:
        if path.stat().st_size > MAX_CSV_SIZE_MB * 1_000_000:
            raise ImportRejectedError(ImportErrorCode.CSV_TOO_LARGE)
        # The browser edition's runtime has no "utf-8-sig" codec.
        rows = list(_iter_player_rows(path.read_text(encoding="utf-8").removeprefix("\ufeff")))
    except OSError as error:
        raise ImportRejectedError(ImportErrorCode.INACCESSIBLE, error.strerror or str(error)) from None
    except UnicodeDecodeError:
        raise ImportRejectedError(ImportErrorCode.NOT_UTF_8) from None
    except csv.Error:
        raise ImportRejectedError(ImportErrorCode.NOT_A_SAVE_FILE) from None
    if len({normalize_name(row.cells["name"]) for row in rows}) > MAX_CSV_NAMES:
        raise ImportRejectedError(ImportErrorCode.TOO_MANY_NAMES)
    times_by_text = _parse_dates(rows, today)
    rows_by_key: dict[tuple[date | datetime, str], list[_Row]] = defaultdict(list)
    for row in rows:
        started_at, game_label = times_by_text[row.cells["date"]], _normalize_cell(row.cells["game"])
        if not game_label and rows[-1].cells["game"]:
            raise row.build_error(ImportErrorCode.AMBIGUOUS_GAME, "name")
        rows_by_key[started_at.date() if game_label else started_at, game_label].append(row)
    games = [
        _build_game(game_rows, times_by_text[game_rows[0].cells["date"]], default_rules_id)
        for (_, game_label), key_rows in rows_by_key.items()
        for game_rows in ([key_rows] if game_label else _split_by_repeated_names(key_rows))
    ]
    return sorted(games, key=lambda game: game.started_at)


def _iter_player_rows(csv_text: str) -> Iterator[_Row]:
    """Yield the rows of finished games. An empty date or game cell has the value above it."""
    lines = io.StringIO(csv_text)
    header_line_number, delimiter, column_indices = _find_header(lines)
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    cells = dict.fromkeys(_HEADINGS, "")
    for values in reader:
        previous_cells = cells
        cells = dict.fromkeys(_HEADINGS, "")
        cells |= {column: values[index].strip() for column, index in column_indices.items() if index < len(values)}
        if any(cells[column].casefold() in _HEADINGS["total"] for column in ("game", *_REQUIRED_COLUMNS)):
            cells = previous_cells  # a repeated header, or a sum of the rows above
            continue
        cells |= {column: cells[column] or previous_cells[column] for column in ("date", "game")}
        if (cells["name"] or cells["total"]) and cells["finished"].casefold() not in _FALSE_TEXTS:
            yield _Row(header_line_number + reader.line_num, cells)


def _find_header(lines: Iterator[str]) -> tuple[int, str, dict[str, int]]:
    """Consume `lines` up to the header, and return its line number, its delimiter and the index of each column."""
    for line_number, line in zip(range(1, _MAX_TITLE_LINES + 2), lines, strict=False):
        for delimiter in _DELIMITERS:
            header_cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
            headings = ["_".join(cell.casefold().rstrip(": ").split()) for cell in header_cells]
            column_indices = {
                column: headings.index(heading)
                for column, column_headings in _HEADINGS.items()
                for heading in reversed(column_headings)
                if heading in headings
            }
            if column_indices.keys() >= _REQUIRED_COLUMNS:
                return line_number, delimiter, column_indices
    raise ImportRejectedError(ImportErrorCode.NOT_A_SAVE_FILE)


def _parse_dates(rows: list[_Row], today: date) -> dict[str, datetime]:
    """Map each date text in `rows` to its value. One unambiguous date determines the order of day and month in all."""
    times_by_text: dict[str, datetime] = {}
    order = None
    for row in rows:
        if (date_text := row.cells["date"]) in times_by_text:
            continue
        try:
            try:
                times_by_text[date_text] = date_parsing.parse_date(date_text, today, order)
            except date_parsing.AmbiguousDateError:
                order = date_parsing.detect_date_order({other_row.cells["date"] for other_row in rows}, today)
                times_by_text[date_text] = date_parsing.parse_date(date_text, today, order)
        except date_parsing.AmbiguousDateError:
            raise row.build_error(ImportErrorCode.AMBIGUOUS_DATE, "date") from None
        except ValueError:
            raise row.build_error(ImportErrorCode.INVALID_DATE, "date") from None
    return times_by_text


def _split_by_repeated_names(rows: list[_Row]) -> list[list[_Row]]:
    """Split one date's `rows`, which have no game label, so that each name's nth row is in the nth game.

    Raises `ImportRejectedError` unless every name has the same number of rows.
    """
    rows_by_name: dict[str, list[_Row]] = defaultdict(list)
    for row in rows:
        rows_by_name[normalize_name(row.cells["name"])].append(row)
    if len(set(map(len, rows_by_name.values()))) > 1:
        raise max(rows_by_name.values(), key=len)[1].build_error(ImportErrorCode.AMBIGUOUS_GAME, "name")
    return list(map(list, zip(*rows_by_name.values(), strict=True)))


def _build_game(rows: list[_Row], started_at: datetime, default_rules_id: str) -> EnteredGame:
    if len(rows) > MAX_ENTERED_PLAYERS:
        raise rows[MAX_ENTERED_PLAYERS].build_error(ImportErrorCode.AMBIGUOUS_GAME, "name")
    first_cells = rows[0].cells
    try:
        rules_id = ruleset_text.parse_ruleset(first_cells["rules"] or default_rules_id).id
    except MalformedError:
        raise rows[0].build_error(ImportErrorCode.INVALID_VALUE, "rules") from None
    totals = tuple(_parse_number(row, "total", MAX_ENTERED_TOTAL) for row in rows)
    has_ended_early = first_cells["ended_early"].casefold() not in ("", *_FALSE_TEXTS)
    return EnteredGame(started_at, rules_id, tuple(map(_parse_player, rows)), totals, has_ended_early)


def _parse_player(row: _Row) -> Player:
    name = sanitize_name(_unescape_formula(row.cells["name"]))
    if not name:
        raise row.build_error(ImportErrorCode.MISSING_NAME, "name")
    bot_level = row.cells["bot"].casefold()
    if bot_level not in ("", *BOT_LEVELS):
        raise row.build_error(ImportErrorCode.INVALID_VALUE, "bot")
    head_start = _parse_number(row, "head_start", MAX_HEAD_START) if row.cells["head_start"] else 0
    return Player(name, bot=bot_level, head_start=head_start)


def _parse_number(row: _Row, column: str, max_value: int) -> int:
    number_match = _NUMBER_PATTERN.fullmatch(_normalize_cell(row.cells[column]).removeprefix("'"))
    if not number_match or (number := int(re.sub("[^0-9]", "", number_match[1]))) > max_value:
        raise row.build_error(ImportErrorCode.INVALID_NUMBER, column)
    return number


def _normalize_cell(cell_text: str) -> str:
    return unicodedata.normalize("NFKC", cell_text).casefold()


def _unescape_formula(name: str) -> str:
    """Remove the apostrophes that `games --csv` inserts in `name`."""
    return re.sub(r"^'|(?<=[,;])'(?=\s*[=+\-@])", "", name)

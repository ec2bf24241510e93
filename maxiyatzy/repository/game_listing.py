"""Output formats of `maxiyatzy games`. Games are streamed, so memory use doesn't grow with their number."""

import csv
import json
import re
import tempfile
from collections.abc import Iterable
from datetime import timezone
from typing import Any, TextIO

from maxiyatzy.entities.entered_game import EnteredGame
from maxiyatzy.entities.game_summary import GameSummary, summarize_game
from maxiyatzy.entities.saved_game import SavedGame, format_timestamp
from maxiyatzy.rules import RULESETS, challenge_token

_ROW_IDS = list(dict.fromkeys(row.id for rules in RULESETS.values() for row in rules.rows))
_CSV_COLUMNS = (
    "game", "started", "rules", "finished", "assisted", "day", "replayed", "name", "bot", "place", "total", "bonus",
    *_ROW_IDS, "extra", "real_dice", "head_start", "ended_early", "entered",
)  # fmt: skip
_MAX_SPOOL_MEMORY_BYTES = 4_000_000


def serialize_game(game: SavedGame | EnteredGame) -> dict[str, Any]:
    summary = summarize_game(game)
    seat_fields, game_fields = (
        _serialize_entered_game(game) if isinstance(game, EnteredGame) else _serialize_played_game(game)
    )
    return {
        "rules": summary.rules,
        "finished": summary.is_finished,
        "ended_early": summary.has_ended_early,
        "players": [
            {
                "name": seat.player.name,
                "card": seat.points_by_row,
                "total": seat.total,
                "head_start": seat.player.head_start,
                "bonus": seat.bonus or 0,
                "extra": seat.joker_bonus or 0,
                "place": seat.rank,
                "bot": seat.player.bot or None,
                "person": seat.player.person or None,
                **other_fields,
            }
            for seat, other_fields in zip(summary.seats, seat_fields, strict=True)
        ],
        "assisted": summary.is_assisted,
        "day": summary.day.isoformat() if summary.day else None,
        "replayed": summary.is_replay,
        "real_dice": summary.real_dice,
        "entered": summary.is_entered,
        **game_fields,
    }


def _serialize_played_game(game: SavedGame) -> tuple[list[dict[str, Any]], dict[str, Any]]:
    """Return the JSON fields that a `GameSummary` lacks, for each seat and for `game`."""
    state = game.log.state
    shareable_challenge = game.shareable_challenge
    seat_fields = [
        {
            "rolls_left": state.rolls_by_seat[seat],
            "assisted": seat in game.assisted_seats,
            "left": seat in state.seating.departed_seats,
            "helped": seat in state.seating.assisted_seats,
            "corrected": sorted(scorecard.corrected_rows),
            "uncounted": dict(state.uncounted_entries[seat]),
            "unranked": state.is_unranked(seat),
        }
        for seat, scorecard in enumerate(state.scorecards)
    ]
    return seat_fields, {
        "dice": list(state.dice),
        "kept": list(game.kept) if state.dice else [],
        "seed": game.seed,
        "started": game.started_at,
        "code": game.log.setup.code if state.is_finished else None,
        "replies": [{"name": reply.name, "total": reply.total} for reply in game.replies],
        "challenge": challenge_token.encode_challenge(shareable_challenge) if shareable_challenge else None,
    }


def _serialize_entered_game(game: EnteredGame) -> tuple[list[dict[str, Any]], dict[str, Any]]:
    """Return the same keys as `_serialize_played_game`, with empty values but for the start time."""
    seat_fields = {
        "rolls_left": 0, "assisted": False, "left": False, "helped": False, "corrected": [], "uncounted": {},
        "unranked": False,
    }  # fmt: skip
    # Windows can't convert a local time before 1971.
    started_at = game.started_at if game.started_at.year > 1970 else game.started_at.replace(tzinfo=timezone.utc)
    return [seat_fields] * len(game.players), {
        "dice": [], "kept": [], "seed": 0, "started": format_timestamp(started_at), "code": None, "replies": [],
        "challenge": None,
    }  # fmt: skip


def write_games_as_text(games: Iterable[GameSummary], output: TextIO) -> None:
    is_empty = True
    for game in games:
        is_empty = False
        totals_text = ", ".join(
            f"{seat.player.name} {seat.total}" + (f"+{seat.player.head_start}" if seat.player.head_start else "")
            for seat in game.seats
        )
        status_label = "ended early" if game.has_ended_early else "finished" if game.is_finished else "in progress"
        status_label = "entered" if game.is_entered else status_label
        print(f"{game.started_at.date()}  {game.rules:12}  {status_label:11}  {totals_text}", file=output)
    if is_empty:
        print("No games are saved yet.", file=output)


def write_games_as_json(games: Iterable[SavedGame | EnteredGame], output: TextIO) -> None:
    element_prefix = "["
    for game in games:
        output.write(element_prefix + json.dumps(serialize_game(game)))
        element_prefix = ", "
    output.write("[]\n" if element_prefix == "[" else "]\n")


def write_games_as_csv(games: Iterable[GameSummary], output: TextIO, separator: str) -> None:
    """Write one CSV row per player of each game to `output`.

    Games are numbered from the oldest, which arrives last, so the rows are spooled until the total count is known.
    """
    with tempfile.SpooledTemporaryFile(_MAX_SPOOL_MEMORY_BYTES, "w+", encoding="utf-8") as spool_file:
        game_count = 0
        for game in games:
            game_count += 1
            spool_file.write(json.dumps(_build_csv_rows(game)) + "\n")
        spool_file.seek(0)
        output.write("\ufeff")  # without the byte order mark, Excel misreads åäö
        writer = csv.writer(output, delimiter=separator)
        writer.writerow(_CSV_COLUMNS)
        for game_index, encoded_rows in enumerate(spool_file):
            writer.writerows([game_count - game_index, *csv_row] for csv_row in json.loads(encoded_rows))


def _build_csv_rows(game: GameSummary) -> list[list[object]]:
    """Return the values of `_CSV_COLUMNS` after the first, for each seat of `game`."""
    return [
        [
            f"{game.started_at:%Y-%m-%d %H:%M:%S}",
            game.rules,
            int(game.is_finished),
            int(game.is_assisted),
            game.day.isoformat() if game.day else None,
            int(game.is_replay),
            _escape_csv_formula(seat.player.name),
            seat.player.bot,
            seat.rank,
            seat.total,
            seat.bonus,
            *map(seat.points_by_row.get, _ROW_IDS),
            seat.joker_bonus,
            int(game.real_dice),
            seat.player.head_start,
            int(game.has_ended_early),
            int(game.is_entered),
        ]
        for seat in game.seats
    ]


def _escape_csv_formula(player_name: str) -> str:
    """Insert an apostrophe wherever a spreadsheet could parse `player_name` as a formula or number."""
    # A spreadsheet may split fields at the other delimiter.
    player_name = re.sub(r"([,;])(?=\s*[=+\-@])", r"\1'", player_name)
    return player_name if player_name[:1].isalpha() else f"'{player_name}"

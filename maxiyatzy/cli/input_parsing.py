"""Parsers for rule set names, player lists and head starts typed on the command line."""

import re

from maxiyatzy.common import i18n
from maxiyatzy.entities.people import normalize_name
from maxiyatzy.game.new_game_config import NewGameConfig
from maxiyatzy.repository.player_names import sanitize_name, sanitize_text
from maxiyatzy.rules import ruleset_text
from maxiyatzy.rules.errors import MalformedError
from maxiyatzy.rules.game_log import Player
from maxiyatzy.rules.ruleset import Ruleset
from maxiyatzy.rules.seating import BOT_LEVELS, MAX_HEAD_START, MAX_NAME_LENGTH, MAX_PLAYERS
from maxiyatzy.text.player_text import format_ruleset_name

_MAX_PLAYER_LIST_LENGTH = 1000


def normalize_identifier(name: str) -> str:
    """Case-fold `name`, and remove spaces, underscores, dashes and the diacritics of å, ä and ö."""
    return re.sub(r"[\s_-]", "", name.casefold()).translate(str.maketrans("åäö", "aao", "\u0308\u030a"))


def parse_rules_argument(rules_text: str) -> Ruleset:
    """Parse `rules_text` into a rule set, or raise `MalformedError`.

    A preset's display name in any language is accepted instead of its id.
    """
    preset_name, comma, house_rules_text = rules_text.partition(",")
    if len(rules_text) <= ruleset_text.MAX_TEXT_LENGTH and (preset := _find_preset(preset_name)):
        return ruleset_text.parse_ruleset(preset.id + comma + house_rules_text)
    return ruleset_text.parse_ruleset(rules_text)


def parse_players(players_text: str) -> tuple[Player, ...]:
    """Parse `players_text`, a comma- or semicolon-separated list of names and bots.

    Raises `MalformedError` if it is invalid.
    """
    if len(players_text) > _MAX_PLAYER_LIST_LENGTH:
        raise MalformedError(f"the list is longer than {_MAX_PLAYER_LIST_LENGTH} characters")
    player_entries = _split_entries(players_text)
    if len(player_entries) > MAX_PLAYERS:
        raise MalformedError(f"there are {len(player_entries)} seats, and a game has {MAX_PLAYERS} at most")
    players = tuple(_parse_player(entry, seat_number) for seat_number, entry in enumerate(player_entries, 1))
    normalized_names = [normalize_name(player.name) for player in players]
    if duplicate_names := [
        player.name for player in players if not player.bot and normalized_names.count(normalize_name(player.name)) > 1
    ]:
        raise MalformedError(f"{duplicate_names[0]!r} is named twice")
    return players


def parse_head_starts(head_starts_text: str, players: tuple[Player, ...]) -> tuple[tuple[int, int], ...]:
    """Parse `head_starts_text`, such as `Ann=40,bot:easy=15`, into (seat index, points) pairs.

    Raises `MalformedError` if it is invalid or has a name that isn't in `players`.
    """
    if len(head_starts_text) > _MAX_PLAYER_LIST_LENGTH:
        raise MalformedError(f"the list is longer than {_MAX_PLAYER_LIST_LENGTH} characters")
    if len(players) < 2:
        raise MalformedError("it needs --players, with two seats or more")
    named_players = NewGameConfig(seats=players).players
    head_starts: dict[int, int] = {}
    for entry in _split_entries(head_starts_text):
        player_name, _, points_text = (part.strip() for part in entry.rpartition("="))
        if not player_name or not re.fullmatch(r"\+?[0-9]+", points_text) or int(points_text) > MAX_HEAD_START:
            raise MalformedError(f"{entry.strip()[:40]!r} isn't a name, = and 0 to {MAX_HEAD_START} points")
        normalized_name = normalize_name(sanitize_name(player_name))
        matching_seats = [
            seat
            for seat, player in enumerate(named_players)
            if normalized_name in (normalize_name(player.name), player.bot and f"bot:{player.bot}")
        ]
        if not matching_seats:
            raise MalformedError(f"{player_name[:40]!r} isn't among --players")
        if head_starts.keys() & matching_seats:
            raise MalformedError(f"{player_name[:40]!r} is named twice")
        head_starts |= dict.fromkeys(matching_seats, int(points_text))
    return tuple(head_starts.items())


def _split_entries(list_text: str) -> list[str]:
    return re.split("[,;]", re.sub(r"[,;]\s*$", "", list_text))


def _parse_player(player_entry: str, seat_number: int) -> Player:
    if bot_match := re.fullmatch(r"\s*bot\s*(?::\s*(.*?)\s*)?", player_entry, re.IGNORECASE | re.DOTALL):
        bot_level = (bot_match[1] or "").lower()
        if bot_level not in BOT_LEVELS:
            bot_levels_text = ", ".join(f"bot:{bot_level}" for bot_level in BOT_LEVELS)
            raise MalformedError(f"{player_entry.strip()[:40]!r} is an unknown bot; the bots are {bot_levels_text}")
        return Player("", bot=bot_level)
    if not sanitize_name(player_entry):
        raise MalformedError(f"seat {seat_number} has no name")
    if len(" ".join(sanitize_text(player_entry).split())) > MAX_NAME_LENGTH:
        raise MalformedError(f"the name {player_entry.strip()[:40]!r} is longer than {MAX_NAME_LENGTH} characters")
    return Player(sanitize_name(player_entry))


def _find_preset(preset_name: str) -> Ruleset | None:
    normalized_name = normalize_identifier(preset_name)
    for language in i18n.LANGUAGES:
        with i18n.set_language_temporarily(language):
            for preset_id, rules in ruleset_text.PRESETS.items():
                if normalized_name in map(normalize_identifier, (preset_id, format_ruleset_name(rules))):
                    return rules
    return None

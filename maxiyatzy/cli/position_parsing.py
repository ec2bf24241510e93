"""Parsers for the position given to `advise`, as JSON or as command-line text."""

import json
import re
from typing import Any

from maxiyatzy.cli.input_parsing import normalize_identifier, parse_rules_argument
from maxiyatzy.common import i18n
from maxiyatzy.rules.catalog import RULESETS
from maxiyatzy.rules.errors import MalformedError
from maxiyatzy.rules.rows import Dice
from maxiyatzy.rules.ruleset import Ruleset
from maxiyatzy.solver.position import Position, PositionError
from maxiyatzy.solver.state_space import get_state_space
from maxiyatzy.text.player_text import format_row_name

MAX_LINE_LENGTH = 4096
_JSON_KEYS = ("rules", "open", "upper", "rolls_left", "dice", "yatzy_scored")
_ZERO_SCORE_MARKS = "-–—−xX/"
_PRIORITY_LANGUAGES = ("en", "fi", "sv")
_DIGITS_AS_WORDS = {"1": "one", "2": "two", "3": "three", "4": "four", "5": "five", "6": "six"}
# A row name may start with a digit, as in "3 of a kind". Points have at most four digits; a dash means zero.
_ROW_ENTRY_PATTERN = re.compile(
    rf"[\s,;]*(?P<name>[0-9]?[^0-9=:,;]+?)\s*(?:[=:]?\s*(?P<points>[0-9]{{1,4}})|[=:\s]\s*[{_ZERO_SCORE_MARKS}])(?=$|[\s,;])"
)
_DICE_PATTERN = re.compile(r"[\s,;]*(?P<dice>[\[(]?(?:[0-9][\s,;.\-]*){5,}[\])]?)(?=$|[\s,;])")


def resolve_rules(rules_or_text: object) -> Ruleset:
    if isinstance(rules_or_text, Ruleset):
        return rules_or_text
    if not isinstance(rules_or_text, str):
        raise PositionError(f"there is no rule set {rules_or_text!r:.40}; there is {', '.join(RULESETS)}")
    try:
        return parse_rules_argument(rules_or_text)
    except MalformedError as error:
        raise PositionError(str(error)) from None


def parse_json_position(line: bytes, default_rules: Ruleset) -> Position:
    """Parse the JSON object in `line` into a position, or raise `PositionError`.

    `default_rules` applies if it has no "rules" key.
    """
    if len(line) > MAX_LINE_LENGTH:
        raise PositionError(f"it is longer than {MAX_LINE_LENGTH} bytes")
    try:
        position_fields = json.loads(line.decode("utf-8-sig"))
    except (ValueError, RecursionError) as error:
        raise PositionError(f"it is not JSON in UTF-8 ({getattr(error, 'msg', type(error).__name__)})") from None
    if not isinstance(position_fields, dict):
        raise PositionError("it is not a JSON object")
    if unknown_keys := position_fields.keys() - set(_JSON_KEYS):
        raise PositionError(f"there is no key {min(unknown_keys)!r:.40}; the keys are {', '.join(_JSON_KEYS)}")
    defaults: dict[str, Any] = {"rules": default_rules, "dice": [], "yatzy_scored": False}
    position_fields = defaults | {key: value for key, value in position_fields.items() if value is not None}
    _validate_field_types(position_fields)
    rules = resolve_rules(position_fields["rules"])
    return Position(
        rules,
        frozenset(position_fields["open"]),
        position_fields["upper"],
        position_fields["rolls_left"],
        tuple(position_fields["dice"]),
        position_fields["yatzy_scored"],
    )


def parse_dice(dice_text: str) -> Dice:
    digits = re.sub(r"[\s,;.\-\[\]()]", "", dice_text)
    if not re.fullmatch(r"[0-9]*", digits):
        raise PositionError(f"{dice_text!r:.40} is not dice; type them like 336661")
    return tuple(map(int, digits))


def parse_filled_rows(rules: Ruleset, entries_text: str) -> tuple[dict[str, int], Dice]:
    """Parse `entries_text`, such as `fours=16,chance=22`, into scores by row id of `rules`.

    Any dice in it are returned too, because `--filled` consumes all the arguments that follow it.
    """
    if len(entries_text) > MAX_LINE_LENGTH:
        raise PositionError(f"--filled is longer than {MAX_LINE_LENGTH} characters")
    entries_text = " ".join(entries_text.split())
    row_ids_by_alias = _build_row_aliases(rules)
    filled_scores: dict[str, int] = {}
    dice: Dice = ()
    while entries_text.strip(" ,;"):
        if match := _DICE_PATTERN.match(entries_text):
            dice += parse_dice(match["dice"])
        elif match := _ROW_ENTRY_PATTERN.match(entries_text):
            _add_filled_row(filled_scores, rules, row_ids_by_alias, match["name"], int(match["points"] or 0))
        else:
            invalid_entry = re.split(r"[,;]", entries_text.strip(" ,;"))[0]
            raise PositionError(f"{invalid_entry!r:.40} is not a row and its points, such as fours=16")
        entries_text = entries_text[match.end() :]
    return filled_scores, dice


def _validate_field_types(position_fields: dict[str, Any]) -> None:
    for key, item_type, item_description in (("open", str, "row ids"), ("dice", int, "whole numbers")):
        items = position_fields.get(key)
        if not isinstance(items, list) or any(type(item) is not item_type for item in items):
            raise PositionError(f'"{key}" must be a list of {item_description}')
    for key in ("upper", "rolls_left"):
        if type(position_fields.get(key)) is not int:
            raise PositionError(f'"{key}" must be a whole number')
    if not isinstance(position_fields["yatzy_scored"], bool):
        raise PositionError('"yatzy_scored" must be true or false')
    if len(set(position_fields["open"])) != len(position_fields["open"]):
        raise PositionError('"open" names a row twice')


def _build_row_aliases(rules: Ruleset) -> dict[str, str]:
    """Return the row ids of `rules`, keyed by normalized alias.

    A row's aliases are its id, its name in each language, and forms such as `3s` and `2 pairs`.
    """
    row_ids_by_alias = {normalize_identifier(row.id): row.id for row in rules.rows}
    for digit, word in _DIGITS_AS_WORDS.items():
        row_ids_by_alias |= {
            normalize_identifier(row.id.replace(word, digit).replace("6es", "6s")): row.id for row in rules.rows
        }
    # "Hus" means different rows in Danish and Swedish, so the languages that scripts may rely on take precedence.
    for language in sorted(i18n.LANGUAGES, key=_PRIORITY_LANGUAGES.__contains__):
        with i18n.set_language_temporarily(language):
            row_ids_by_alias |= {normalize_identifier(format_row_name(row.id, rules)): row.id for row in rules.rows}
    return row_ids_by_alias


def _add_filled_row(
    filled_scores: dict[str, int], rules: Ruleset, row_ids_by_alias: dict[str, str], row_name: str, points: int
) -> None:
    row_id = row_ids_by_alias.get(normalize_identifier(row_name))
    if row_id is None:
        raise PositionError(f"{rules.id} has no row {row_name.strip()!r:.40}")
    if row_id in filled_scores:
        raise PositionError(f"{row_id} is filled twice")
    if points and points not in map(rules.get_row(row_id).score_dice, get_state_space(rules).rolls):
        raise PositionError(f"no roll scores {points} in {row_id}")
    filled_scores[row_id] = points

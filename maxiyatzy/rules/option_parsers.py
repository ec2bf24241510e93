"""Parsers for the option values in a rule set text. Each returns the `HouseRules` fields that it sets."""

import re
from collections.abc import Callable, Mapping
from typing import Any, TypeVar

from maxiyatzy.rules.errors import MalformedError
from maxiyatzy.rules.rows import Row
from maxiyatzy.rules.ruleset import JokerMode, RowOrder, Ruleset

T = TypeVar("T")
FieldUpdates = dict[str, Any]

MAX_POINTS = 999  # upper limit for a bonus, a fixed score or a joker bonus


def normalize_name(name: str) -> str:
    return re.sub(r"[\s_-]", "", name.lower())


def _parse_choice(option_name: str, option_value: str, choices: Mapping[str, T]) -> T:
    for choice_name, choice in choices.items():
        if normalize_name(choice_name) == normalize_name(option_value):
            return choice
    raise MalformedError(f"{option_name} is one of {', '.join(choices)}, not {option_value!r:.40}")


def _parse_points(error_label: str, points_text: str, min_points: int = 1) -> int:
    if not re.fullmatch(r"[0-9]+", points_text.strip()) or not min_points <= int(points_text) <= MAX_POINTS:
        raise MalformedError(
            f"{error_label} is from {min_points} to {MAX_POINTS} points, not {points_text.strip()[:40] or 'empty'}"
        )
    return int(points_text)


def _resolve_lower_rows(option_name: str, row_names: list[str], base_ruleset: Ruleset) -> list[Row]:
    rows_by_name = {normalize_name(row.id): row for row in base_ruleset.rows}
    lower_rows: list[Row] = []
    for row_name in row_names:
        row = rows_by_name.get(normalize_name(row_name))
        if row is None:
            raise MalformedError(f"{option_name} names {row_name.strip()!r:.40}, which is no row of {base_ruleset.id}")
        if row.is_upper:
            raise MalformedError(f"{option_name} takes lower rows only, and {row.id} is an upper one")
        if row in lower_rows:
            raise MalformedError(f"{option_name} names {row.id} twice")
        lower_rows.append(row)
    return lower_rows


def _parse_order_option(option_value: str, _base_ruleset: Ruleset) -> FieldUpdates:
    return {"order": _parse_choice("order", option_value, {order.value: order for order in RowOrder})}


def _parse_bonus_option(option_value: str, base_ruleset: Ruleset) -> FieldUpdates:
    if normalize_name(option_value) == "off":
        return {"bonus": 0}
    bonus_match = re.fullmatch(r"([0-9]+)\s*@\s*([0-9]+)", option_value)
    if not bonus_match:
        raise MalformedError(
            f"bonus is its points and the sum that earns them, such as 50@63, or off, not {option_value!r:.40}"
        )
    points = _parse_points("bonus", bonus_match[1])
    threshold = int(bonus_match[2])
    max_threshold = base_ruleset.dice_count * base_ruleset.upper_face_sum
    if not 1 <= threshold <= max_threshold:
        raise MalformedError(
            f"bonus must be earned at a sum that the upper rows can reach, 1 to {max_threshold}, not {threshold}"
        )
    return {"bonus": points, "bonus_threshold": threshold}


def _parse_saving_option(option_value: str, _base_ruleset: Ruleset) -> FieldUpdates:
    return {"saves_rolls": _parse_choice("saving", option_value, {"on": True, "off": False})}


def _parse_without_option(option_value: str, base_ruleset: Ruleset) -> FieldUpdates:
    rows = _resolve_lower_rows("without", option_value.split("+"), base_ruleset)
    return {"excluded_rows": frozenset(row.id for row in rows)}


def _parse_points_option(option_value: str, base_ruleset: Ruleset) -> FieldUpdates:
    row_entries = [row_entry.partition(":") for row_entry in option_value.split("+")]
    if not all(colon for _name, colon, _number in row_entries):
        raise MalformedError(f"points is a row and what it pays, such as full_house:25, not {option_value!r:.40}")
    fixed_scores = set()
    rows = _resolve_lower_rows("points", [row_entry[0] for row_entry in row_entries], base_ruleset)
    for row, (_name, _colon, points_text) in zip(rows, row_entries, strict=True):
        if not row.can_have_fixed_score:
            raise MalformedError(f"points can't fix {row.id}, which any dice make")
        fixed_scores.add((row.id, _parse_points(f"points for {row.id}", points_text)))
    return {"fixed_scores": frozenset(fixed_scores)}


def _parse_groups_option(option_value: str, _base_ruleset: Ruleset) -> FieldUpdates:
    return {"allows_same_face_groups": _parse_choice("groups", option_value, {"different": False, "any": True})}


def _parse_jokers_option(option_value: str, base_ruleset: Ruleset) -> FieldUpdates:
    joker_mode = _parse_choice("jokers", option_value, {joker_mode.value: joker_mode for joker_mode in JokerMode})
    return {"joker_mode": None if joker_mode is JokerMode.OFF and not base_ruleset.joker else joker_mode}


def _parse_extra_option(option_value: str, _base_ruleset: Ruleset) -> FieldUpdates:
    return {"joker_bonus": _parse_points("extra", option_value, min_points=0)}


OPTION_PARSERS: Mapping[str, Callable[[str, Ruleset], FieldUpdates]] = {
    "order": _parse_order_option,
    "bonus": _parse_bonus_option,
    "saving": _parse_saving_option,
    "without": _parse_without_option,
    "points": _parse_points_option,
    "groups": _parse_groups_option,
    "jokers": _parse_jokers_option,
    "extra": _parse_extra_option,
}

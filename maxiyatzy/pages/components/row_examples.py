"""Dice diagrams that illustrate each row's requirement."""

from collections import Counter

from maxiyatzy.common.i18n import _
from maxiyatzy.pages.core.nodes import DiceExample, DieIcon
from maxiyatzy.rules.rows import Row
from maxiyatzy.rules.ruleset import Ruleset
from maxiyatzy.text import narration, player_text


def build_row_icons(row: Row) -> tuple[DieIcon, ...]:
    """Return icons of the scoring dice in the example for `row`, or one icon for an upper row."""
    return tuple(DieIcon(face, group) for face, group in row.grouped_example)[: 1 if row.is_upper else None]


def build_row_example(row: Row, rules: Ruleset) -> DiceExample:
    row_name = player_text.format_row_name(row.id, rules)
    points = row.score_dice(row.example)
    unused_faces = Counter(row.example) - Counter(face for face, _group in row.grouped_example)
    die_icons = (
        *(DieIcon(face, group) for face, group in row.grouped_example),
        *(DieIcon(face, is_scoring=False) for face in unused_faces.elements()),
    )
    spoken_template = _("{row}: the dice {dice} give {points}.")
    return DiceExample(
        row_name,
        die_icons,
        str(points),
        spoken_template.format(row=row_name, dice=narration.format_faces(row.example), points=points),
    )

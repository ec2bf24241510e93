"""The built-in rule sets. `ruleset_text.py` derives house rules from them."""

from collections.abc import Mapping
from dataclasses import replace
from types import MappingProxyType

from maxiyatzy.rules.rows import AllDiceWithGroup, AnyDice, ConsecutiveRun, FaceGroups, Row, SingleFace, Straight
from maxiyatzy.rules.ruleset import JokerRule, Ruleset, StarRule

_UPPER_ROWS = (
    Row("ones", SingleFace(1), (1, 1, 1, 3, 4, 6)),
    Row("twos", SingleFace(2), (2, 2, 2, 2, 3, 5)),
    Row("threes", SingleFace(3), (3, 3, 1, 4, 5, 5)),
    Row("fours", SingleFace(4), (4, 4, 4, 4, 1, 6)),
    Row("fives", SingleFace(5), (5, 5, 5, 2, 3, 3)),
    Row("sixes", SingleFace(6), (6, 6, 6, 6, 6, 2)),
)
_LOWER_ROWS = (
    Row("one_pair", FaceGroups((2,)), (5, 5, 1, 2, 2, 6)),
    Row("two_pairs", FaceGroups((2, 2)), (6, 6, 3, 3, 1, 4)),
    Row("three_pairs", FaceGroups((2, 2, 2)), (5, 5, 4, 4, 1, 1)),
    Row("three_of_a_kind", FaceGroups((3,)), (5, 5, 5, 1, 2, 6)),
    Row("four_of_a_kind", FaceGroups((4,)), (4, 4, 4, 4, 2, 5)),
    Row("five_of_a_kind", FaceGroups((5,)), (3, 3, 3, 3, 3, 6)),
    Row("small_straight", Straight((1, 2, 3, 4, 5)), (1, 2, 3, 4, 5, 2)),
    Row("large_straight", Straight((2, 3, 4, 5, 6)), (2, 3, 4, 5, 6, 4)),
    Row("full_straight", Straight((1, 2, 3, 4, 5, 6)), (1, 2, 3, 4, 5, 6)),
    Row("full_house", FaceGroups((3, 2)), (4, 4, 4, 3, 3, 1)),
    Row("castle", FaceGroups((3, 3)), (5, 5, 5, 2, 2, 2)),
    Row("tower", FaceGroups((4, 2)), (3, 3, 3, 3, 5, 5)),
    Row("chance", AnyDice(), (6, 2, 5, 3, 6, 1)),
    Row("maxi_yatzy", FaceGroups((6,)), (5, 5, 5, 5, 5, 5), fixed_score=100, is_celebrated=True),
)


def _build_star_rules(*row_ids: str) -> tuple[StarRule, ...]:
    return tuple(StarRule(row_id) for row_id in row_ids)


def _build_upper_star_rules(min_dice_count: int) -> tuple[StarRule, ...]:
    return tuple(StarRule(row.id, min_dice_count) for row in reversed(_UPPER_ROWS))


MAXI = Ruleset(
    id="maxi",
    dice_count=6,
    rows=_UPPER_ROWS + _LOWER_ROWS,
    rolls_per_turn=3,
    saves_rolls=True,
    bonus_threshold=84,
    bonus=100,
    star_order=(
        *_build_star_rules(
            "maxi_yatzy", "full_straight", "large_straight", "small_straight", "castle", "tower", "three_pairs"
        ),
        *_build_upper_star_rules(4),
        *_build_star_rules("five_of_a_kind", "four_of_a_kind", "full_house"),
        *_build_upper_star_rules(3),
        *_build_star_rules("three_of_a_kind", "two_pairs", "one_pair"),
    ),
)

MAXI_CLASSIC = replace(MAXI, id="maxi-classic", saves_rolls=False, bonus_threshold=75, bonus=50)

_SIX_DICE_ROW_IDS = ("three_pairs", "five_of_a_kind", "full_straight", "castle", "tower", "maxi_yatzy")
YATZY = Ruleset(
    id="yatzy",
    dice_count=5,
    rows=(
        *(replace(row, example=row.example[:5]) for row in MAXI.rows if row.id not in _SIX_DICE_ROW_IDS),
        Row("yatzy", FaceGroups((5,)), (5, 5, 5, 5, 5), fixed_score=50, is_celebrated=True),
    ),
    rolls_per_turn=3,
    saves_rolls=False,
    bonus_threshold=63,
    bonus=50,
    star_order=(*_build_star_rules("yatzy"), *(rule for rule in MAXI.star_order if rule.row not in _SIX_DICE_ROW_IDS)),
)

AMERICAN = Ruleset(
    id="american",
    dice_count=5,
    rows=(
        *YATZY.upper_rows,
        Row("three_of_a_kind", AllDiceWithGroup(3), (5, 5, 5, 1, 2)),
        Row("four_of_a_kind", AllDiceWithGroup(4), (4, 4, 4, 4, 2)),
        Row("full_house", FaceGroups((3, 2)), (4, 4, 4, 3, 3), fixed_score=25),
        Row("small_straight", ConsecutiveRun(4), (2, 3, 4, 5, 2), fixed_score=30),
        Row("large_straight", ConsecutiveRun(5), (2, 3, 4, 5, 6), fixed_score=40),
        YATZY.get_row("yatzy"),
        YATZY.get_row("chance"),
    ),
    rolls_per_turn=3,
    saves_rolls=False,
    bonus_threshold=63,
    bonus=35,
    star_order=(
        *_build_star_rules("yatzy", "large_straight", "small_straight"),
        *_build_upper_star_rules(4),
        *_build_star_rules("four_of_a_kind", "full_house"),
        *_build_upper_star_rules(3),
        *_build_star_rules("three_of_a_kind"),
    ),
    joker=JokerRule("yatzy", bonus=100),
)

DEFAULT_RULES = MAXI
# A game code stores its rule set's index in this mapping, so new rule sets must be appended.
RULESETS: Mapping[str, Ruleset] = MappingProxyType({rules.id: rules for rules in (MAXI, MAXI_CLASSIC, YATZY, AMERICAN)})

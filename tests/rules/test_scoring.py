import itertools

import pytest

from maxiyatzy.rules import RULESETS
from maxiyatzy.rules.errors import MalformedError
from maxiyatzy.rules.scorecard import Scorecard

MAXI = RULESETS["maxi"]
UPPER_ROWS = ["ones", "twos", "threes", "fours", "fives", "sixes"]
GROUP_SIZES_BY_ROW = {
    "one_pair": [2],
    "two_pairs": [2, 2],
    "three_pairs": [2, 2, 2],
    "three_of_a_kind": [3],
    "four_of_a_kind": [4],
    "five_of_a_kind": [5],
    "full_house": [2, 3],
    "castle": [3, 3],
    "tower": [2, 4],
}
STRAIGHTS = {"small_straight": ("12345", 15), "large_straight": ("23456", 20), "full_straight": ("123456", 21)}


def compute_reference_score(row_id, dice):
    """Return the points for `dice` in `row_id`, computed by brute force over subsets.

    This reference shares no code or data with the rules package.
    """
    if row_id in UPPER_ROWS:
        return sum(face for face in dice if face == UPPER_ROWS.index(row_id) + 1)
    if row_id in STRAIGHTS:
        required_faces, points = STRAIGHTS[row_id]
        return points if all(int(face) in dice for face in required_faces) else 0
    if row_id in GROUP_SIZES_BY_ROW:
        subsets = itertools.combinations(dice, sum(GROUP_SIZES_BY_ROW[row_id]))
        return max(
            (sum(subset) for subset in subsets if sorted(map(subset.count, set(subset))) == GROUP_SIZES_BY_ROW[row_id]),
            default=0,
        )
    return {"chance": sum(dice), "maxi_yatzy": 100 * (len(set(dice)) == 1), "yatzy": 50 * (len(set(dice)) == 1)}[row_id]


def compute_american_reference_score(row_id, dice):
    max_face_count = max(map(dice.count, dice))
    distinct_faces = "".join(map(str, sorted(set(dice))))
    lower_row_scores = {
        "three_of_a_kind": sum(dice) * (max_face_count >= 3),
        "four_of_a_kind": sum(dice) * (max_face_count >= 4),
        "full_house": 25 * (max_face_count == 3 and len(distinct_faces) == 2),
        "small_straight": 30 * any(face_sequence in distinct_faces for face_sequence in ("1234", "2345", "3456")),
        "large_straight": 40 * (distinct_faces in ("12345", "23456")),
    }
    return lower_row_scores[row_id] if row_id in lower_row_scores else compute_reference_score(row_id, dice)


def parse_dice(digits):
    return tuple(map(int, digits))


@pytest.mark.parametrize(
    ("ruleset_id", "expected_counts"),
    [
        ("maxi", (462, 20, 649)),
        ("maxi-classic", (462, 20, 599)),
        ("yatzy", (252, 15, 374)),
        ("american", (252, 13, 1575)),
    ],
)
def test_all_rolls_and_rows_match_reference_scorer(ruleset_id, expected_counts):
    rules = RULESETS[ruleset_id]
    reference_scorer = compute_american_reference_score if ruleset_id == "american" else compute_reference_score
    possible_rolls = list(itertools.combinations_with_replacement(range(1, 7), rules.dice_count))
    assert (len(possible_rolls), len(rules.rows), rules.max_score) == expected_counts
    for dice, row in itertools.product(possible_rolls, rules.rows):
        assert rules.score(row.id, dice) == rules.score(row.id, dice[::-1]) == reference_scorer(row.id, dice), (
            dice,
            row.id,
        )


@pytest.mark.parametrize(
    ("dice", "row", "expected_points"),
    [
        ("344666", "small_straight", 0),
        ("344666", "large_straight", 0),
        ("123345", "small_straight", 15),
        ("144444", "full_house", 0),
        ("114444", "full_house", 14),
        ("333666", "full_house", 24),
        ("444422", "three_pairs", 0),
        ("555126", "three_of_a_kind", 15),
        ("666666", "castle", 0),
    ],
)
def test_edge_case_rolls_score_expected_points(dice, row, expected_points):
    assert MAXI.score(row, parse_dice(dice)) == expected_points


@pytest.mark.parametrize(
    ("row", "dice", "expected_message"),
    [("hut", "123456", "no row 'hut'"), ("ones", "12345", "6 dice"), ("ones", "123457", "1 to 6")],
)
def test_invalid_row_or_dice_raises_descriptive_error(row, dice, expected_message):
    with pytest.raises(MalformedError, match=expected_message):
        MAXI.score(row, parse_dice(dice))


def test_example_dice_score_in_every_row():
    assert all(row.score_dice(row.example) > 0 for rules in RULESETS.values() for row in rules.rows)


@pytest.mark.parametrize(("sixes_points", "expected_bonus", "expected_total"), [(24, 100, 184), (18, 0, 78)])
def test_four_of_each_face_reaches_bonus_threshold(sixes_points, expected_bonus, expected_total):
    scorecard = Scorecard(MAXI, (*zip(UPPER_ROWS, (4, 8, 12, 16, 20, sixes_points), strict=True),))
    assert (scorecard.bonus, scorecard.total, scorecard.is_bonus_unreachable) == (
        expected_bonus,
        expected_total,
        not expected_bonus,
    )


def test_bonus_pace_is_relative_to_four_of_each_face():
    assert Scorecard(MAXI).bonus_pace == 0
    assert Scorecard(MAXI, (("sixes", 30), ("ones", 2))).bonus_pace == 4
    assert Scorecard(MAXI, (("fives", 10),)).bonus_pace == -10


def test_bonus_is_unreachable_only_when_max_upper_sum_is_below_threshold():
    assert not Scorecard(MAXI, (("sixes", 0), ("ones", 0))).is_bonus_unreachable
    assert Scorecard(MAXI, (("sixes", 0), ("fours", 16))).is_bonus_unreachable


@pytest.mark.parametrize(
    ("dice", "filled_rows", "expected_row"),
    [
        ("666666", [], "maxi_yatzy"),
        ("666666", ["maxi_yatzy"], "sixes"),
        ("666666", ["maxi_yatzy", "sixes"], "five_of_a_kind"),
        ("123456", ["full_straight"], "large_straight"),
        ("444422", [], "tower"),
        ("444422", ["tower"], "fours"),
        ("333666", ["castle"], "full_house"),
        ("333666", ["castle", "full_house"], "sixes"),
        ("333666", ["castle", "full_house", "sixes"], "threes"),
        ("555126", ["fives"], "three_of_a_kind"),
        ("112256", [], "two_pairs"),
        ("112356", ["one_pair"], None),
        ("", [], None),
    ],
)
def test_starred_row_is_first_open_scoring_row(dice, filled_rows, expected_row):
    assert (
        Scorecard(MAXI, tuple((row_id, 0) for row_id in filled_rows)).find_starred_row(parse_dice(dice)) == expected_row
    )


def test_bonus_threshold_divisibility_depends_on_ruleset():
    assert [RULESETS[ruleset_id].is_bonus_threshold_divisible for ruleset_id in ("maxi", "maxi-classic", "yatzy")] == [
        True,
        False,
        True,
    ]

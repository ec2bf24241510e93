import pytest

from maxiyatzy.rules import RULESETS, ruleset_text, score_entries
from maxiyatzy.rules.errors import IllegalMoveError
from maxiyatzy.rules.legal_moves import LegalMoves, RuleViolation
from maxiyatzy.rules.moves import Roll, Score
from maxiyatzy.rules.scorecard import Scorecard
from maxiyatzy.rules.state import GameState

AMERICAN = RULESETS["american"]
FIVE_FOURS = (4,) * 5
LOWER_ROWS = [row.id for row in AMERICAN.rows if not row.is_upper and row.id != "yatzy"]


def build_legal_moves(yatzy_points, *filled_row_ids, dice=FIVE_FOURS, rules=AMERICAN):
    scorecard_entries = [(row_id, 0) for row_id in filled_row_ids] + (
        [] if yatzy_points is None else [("yatzy", yatzy_points)]
    )
    return LegalMoves(Scorecard(rules, tuple(scorecard_entries)), dice, 2)


def test_first_yatzy_is_not_joker():
    legal_moves = build_legal_moves(None)
    assert (
        legal_moves.is_joker,
        legal_moves.joker_bonus,
        legal_moves.row_scores["yatzy"],
        legal_moves.row_scores["full_house"],
    ) == (
        False,
        0,
        50,
        0,
    )


@pytest.mark.parametrize(("yatzy_points", "expected_bonus"), [(50, 100), (0, 0)])
def test_forced_joker_uses_matching_upper_row_and_bonus_needs_scored_yatzy(yatzy_points, expected_bonus):
    joker_moves = build_legal_moves(yatzy_points)
    assert (joker_moves.row_scores, joker_moves.joker_bonus) == ({"fours": 20}, expected_bonus)
    assert joker_moves.find_score_violation("large_straight") is RuleViolation.NOT_FOR_JOKER


def test_joker_scores_lower_rows_in_full_when_upper_row_is_filled():
    assert build_legal_moves(50, "fours").row_scores == dict(zip(LOWER_ROWS, (20, 20, 25, 30, 40, 20), strict=True))


def test_joker_scores_zero_with_bonus_when_only_other_upper_rows_are_open():
    joker_moves = build_legal_moves(50, "fours", "ones", "twos", "threes", *LOWER_ROWS)
    assert (joker_moves.row_scores, joker_moves.joker_bonus) == ({"fives": 0, "sixes": 0}, 100)


def test_non_yatzy_dice_score_normally_after_yatzy():
    legal_moves = build_legal_moves(50, dice=(4, 4, 4, 4, 1))
    assert (legal_moves.joker_bonus, len(legal_moves.row_scores), legal_moves.row_scores["large_straight"]) == (
        0,
        12,
        0,
    )


def test_starred_row_follows_joker_restrictions():
    assert [
        build_legal_moves(50, *filled_row_ids).scorecard.find_starred_row(FIVE_FOURS)
        for filled_row_ids in ((), ("fours",))
    ] == [
        "fours",
        "large_straight",
    ]


def test_thirteen_yatzys_reach_max_score():
    state = GameState.create_initial(AMERICAN, 1)
    for row, face in [
        ("yatzy", 6),
        *((row.id, row.pattern.face) for row in AMERICAN.upper_rows),
        *((row, 6) for row in LOWER_ROWS),
    ]:
        state = state.apply_move(Roll((False,) * 5, (face,) * 5))
        if row == "ones":
            with pytest.raises(IllegalMoveError, match="joker"):
                state.apply_move(Score("chance"))
        state = state.apply_move(Score(row))
    assert (state.scorecard.joker_bonus_total, state.scorecard.total) == (1200, AMERICAN.max_score)


def test_free_joker_is_allowed_in_any_row_and_scores_lower_rows_in_full():
    joker_moves = build_legal_moves(50, rules=ruleset_text.REGIONAL_RULESETS["de"])
    assert [joker_moves.row_scores[row_id] for row_id in ("ones", "fours", "full_house", "large_straight")] == [
        0,
        20,
        25,
        40,
    ]
    assert joker_moves.joker_bonus == 50


def test_repeat_yatzy_with_jokers_off_scores_normally_and_earns_bonus():
    rules = ruleset_text.REGIONAL_RULESETS["nl"]
    legal_moves = build_legal_moves(50, rules=rules)
    assert [
        legal_moves.row_scores[row_id] for row_id in ("ones", "fours", "full_house", "large_straight", "chance")
    ] == [
        0,
        20,
        0,
        0,
        20,
    ]
    assert (legal_moves.joker_bonus, rules.max_score) == (100, 1575 - 25 - 30 - 40)
    assert score_entries.list_manual_entries(legal_moves.scorecard, "full_house") == [
        (0, False),
        (0, True),
        (25, False),
    ]

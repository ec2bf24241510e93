import pytest

from maxiyatzy.rules import ruleset_text
from maxiyatzy.rules.blunders import Blunder, detect_blunder
from maxiyatzy.rules.legal_moves import LegalMoves
from maxiyatzy.rules.scorecard import Scorecard


def build_scorecard(open_row_ids, upper_sum):
    rules = ruleset_text.parse_ruleset("maxi")
    filled_rows = [row for row in rules.rows if row.id not in open_row_ids]
    return Scorecard(rules, tuple((row.id, upper_sum * (row is filled_rows[0])) for row in filled_rows))


@pytest.mark.parametrize(
    ("open_rows", "upper_sum", "dice", "rolls_left", "expected_blunder"),
    [
        (["threes"], 72, "331246", 19, Blunder.LOSES_BONUS),
        (["threes", "chance"], 72, "333126", 1, Blunder.LOSES_BONUS),
        (["threes", "chance"], 72, "333126", 0, None),
        (["threes", "chance"], 60, "333126", 2, None),
        (["threes"], 72, "333312", 2, Blunder.WASTES_FREE_ROLL),
        (["threes"], 72, "333333", 2, None),
        (["three_of_a_kind"], 0, "111246", 1, Blunder.WASTES_FREE_ROLL),
        (["one_pair"], 0, "661234", 5, None),
        (["chance"], 0, "166666", 1, Blunder.WASTES_FREE_ROLL),
        (["chance"], 0, "266666", 1, None),
        (["castle"], 0, "111222", 9, None),
    ],
)
def test_blunder_is_detected_without_solver(open_rows, upper_sum, dice, rolls_left, expected_blunder):
    legal_moves = LegalMoves(build_scorecard(open_rows, upper_sum), tuple(map(int, dice)), rolls_left)
    assert detect_blunder(legal_moves, open_rows[0]) is expected_blunder

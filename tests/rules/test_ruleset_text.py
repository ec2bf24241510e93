import itertools

import pytest

from maxiyatzy.rules import RULESETS, game_code, ruleset_text
from maxiyatzy.rules.errors import MalformedError
from maxiyatzy.rules.legal_moves import LegalMoves, RuleViolation
from maxiyatzy.rules.rows import FACES
from maxiyatzy.rules.scorecard import Scorecard

ALL_LOWER_ROWS_TEXT = "+".join(row.id for row in RULESETS["maxi"].rows if not row.is_upper)


@pytest.mark.parametrize(
    ("input_text", "canonical_text"),
    [
        ("maxi", "maxi"),
        (" Bonus = 50 @ 42 , ORDER=Forced,  YATZY ,", "yatzy,order=forced,bonus=50@42"),
        ("maxi_classic,order=upper_first", "maxi-classic,order=upper-first"),
        ("maxi,bonus=50@75,saving=off", "maxi-classic"),
        ("maxi-classic,bonus=100@84", "maxi,saving=off"),
        ("maxi-classic,saving=on", "maxi,bonus=50@75"),
        ("maxi,order=forced,bonus=100@63,saving=off", "maxi-classic,order=forced,bonus=100@63"),
        ("maxi,without=Tower + one-pair", "maxi,without=one_pair+tower"),
        ("yatzy,order=free,saving=off,bonus=050@63", "yatzy"),
        ("american,bonus=35@42,order=free", "american,bonus=35@42"),
        ("Groups = ANY, yatzy, order=Reverse", "yatzy,order=reverse,groups=any"),
        ("maxi,points= Maxi Yatzy : 050 + tower:30", "maxi,points=tower:30+maxi_yatzy:50"),
        ("maxi,points=full_straight:21+maxi_yatzy:100,groups=different,jokers=off,extra=0", "maxi"),
        ("yatzy,groups=any,without=two_pairs+full_house", "yatzy,without=two_pairs+full_house"),
        ("american,extra=50,jokers=FREE", "american,jokers=free,extra=50"),
        ("american,jokers=forced,extra=100", "american"),
        ("Bonus = OFF, yatzy", "yatzy,bonus=off"),
        ("maxi,saving=off,bonus=off", "maxi-classic,bonus=off"),
    ],
)
def test_equivalent_inputs_normalize_to_canonical_text(input_text, canonical_text):
    rules = ruleset_text.parse_ruleset(input_text)
    assert (rules.id, rules) == (canonical_text, ruleset_text.parse_ruleset(canonical_text))
    assert ruleset_text.is_canonical_text(input_text) == (input_text == canonical_text)


def test_ruleset_id_parses_to_builtin_ruleset():
    assert all(ruleset_text.parse_ruleset(ruleset_id) == rules for ruleset_id, rules in RULESETS.items())


@pytest.mark.parametrize(
    ("text", "expected_message"),
    [
        ("", "must name just one of maxi"),
        ("maxi,yatzy", "just one"),
        ("chess", "no rule set 'chess'"),
        ("maxi,order", "order has no value"),
        ("maxi,colour=red", "no option 'colour'"),
        ("maxi,order=random", "order is one of free, upper-first, forced"),
        ("maxi,order=forced,ORDER=forced", "order is given twice"),
        ("maxi,bonus=50", "bonus is its points and the sum"),
        ("maxi,bonus=-5@63", "bonus is its points and the sum"),
        ("maxi,bonus=0@63", "bonus is from 1 to 999"),
        ("maxi,bonus=1000@63", "bonus is from 1 to 999"),
        ("yatzy,bonus=50@106", "bonus must be earned at a sum that the upper rows can reach, 1 to 105"),
        ("maxi,bonus=50@0", "1 to 126, not 0"),
        ("maxi,saving=maybe", "saving is one of on, off"),
        ("maxi,without=sixes", "without takes lower rows only"),
        ("yatzy,without=tower", "without names 'tower', which is no row of yatzy"),
        ("maxi,without=", "without names ''"),
        ("maxi,without=tower+tower", "without names tower twice"),
        ("american,order=forced", "order can't be changed in american"),
        ("american,without=chance", "without can't be changed in american"),
        ("american,points=full_house:30", "points can't be changed in american, which takes bonus, jokers, extra"),
        ("yatzy,jokers=free", "jokers can't be changed in yatzy"),
        ("american,extra=1000", "extra is from 0 to 999"),
        ("american,extra=", "extra is from 0 to 999 points, not empty"),
        ("maxi,groups=some", "groups is one of different, any"),
        ("maxi,points=tower", "points is a row and what it pays"),
        ("maxi,points=tower:0", "points for tower is from 1 to 999"),
        ("maxi,points=chance:20", "points can't fix chance"),
        ("maxi,points=sixes:20", "points takes lower rows only"),
        ("maxi,points=tower:1+tower:2", "points names tower twice"),
        ("maxi,points=tower:30,without=tower", "points names tower, which without leaves off"),
        ("maxi" + " " * 197, "200 characters at most"),
        (f"maxi,order=upperfirst,bonus=100@63,without={ALL_LOWER_ROWS_TEXT.replace('_', '')}", "name too many rows"),
    ],
)
def test_invalid_text_error_names_option(text, expected_message):
    with pytest.raises(MalformedError, match=expected_message):
        ruleset_text.parse_ruleset(text)


def test_boundary_values_are_accepted():
    assert ruleset_text.parse_ruleset("maxi" + " " * 196).id == "maxi"
    assert [ruleset_text.parse_ruleset(f"yatzy,bonus={bonus}").max_score for bonus in ("999@105", "1@1")] == [
        324 + 999,
        324 + 1,
    ]


def test_short_game_has_ten_rows():
    assert [row.id for row in ruleset_text.SHORT_GAME.rows[6:]] == ["full_straight", "tower", "chance", "maxi_yatzy"]
    assert (len(ruleset_text.SHORT_GAME.rows), ruleset_text.SHORT_GAME.max_score) == (
        10,
        126 + 100 + 21 + 34 + 36 + 100,
    )


def build_legal_moves(rules_text, *filled_row_ids):
    return LegalMoves(
        Scorecard(ruleset_text.parse_ruleset(rules_text), tuple((row_id, 0) for row_id in filled_row_ids)),
        (6, 6, 6, 2, 2),
        2,
    )


def test_forced_order_allows_only_first_open_row():
    legal_moves = build_legal_moves("yatzy,order=forced", "ones")
    assert (legal_moves.row_scores, legal_moves.find_score_violation("sixes")) == (
        {"twos": 4},
        RuleViolation.OUT_OF_ORDER,
    )
    assert legal_moves.scorecard.find_starred_row(legal_moves.dice) is None


def test_upper_first_order_unlocks_lower_rows_after_upper_section():
    moves_with_upper_open = build_legal_moves("yatzy,order=upper-first", "ones", "threes", "fours", "fives")
    assert (
        moves_with_upper_open.row_scores,
        moves_with_upper_open.scorecard.find_starred_row(moves_with_upper_open.dice),
    ) == ({"twos": 4, "sixes": 18}, "sixes")
    assert moves_with_upper_open.find_score_violation("full_house") is RuleViolation.UPPER_ROWS_FIRST
    moves_with_upper_filled = build_legal_moves(
        "yatzy,order=upper-first", "ones", "twos", "threes", "fours", "fives", "sixes"
    )
    assert (
        len(moves_with_upper_filled.row_scores),
        moves_with_upper_filled.scorecard.find_starred_row(moves_with_upper_filled.dice),
    ) == (9, "full_house")


def test_bonus_and_pace_use_custom_threshold():
    scorecard = Scorecard(ruleset_text.parse_ruleset("yatzy,bonus=25@42"), (("sixes", 24), ("fives", 15)))
    assert (scorecard.rules.bonus_dice_per_face, scorecard.bonus_pace, scorecard.bonus) == (2, 17, 0)
    assert scorecard.with_score("threes", 3).bonus == 25


def test_only_builtin_rulesets_have_game_codes():
    assert game_code.decode_game_code(game_code.encode_game_code(RULESETS["american"], 5)) == (RULESETS["american"], 5)
    assert game_code.encode_game_code(ruleset_text.SHORT_GAME, 5) is None


def test_reverse_order_allows_only_last_open_row():
    legal_moves = build_legal_moves("yatzy,order=reverse", "yatzy")
    assert (legal_moves.row_scores, legal_moves.find_score_violation("ones")) == (
        {"chance": 22},
        RuleViolation.OUT_OF_REVERSE_ORDER,
    )


def test_fixed_score_requires_matching_pattern():
    danish_rules = ruleset_text.REGIONAL_RULESETS["dk"]
    assert [danish_rules.score("full_straight", dice) for dice in (FACES, (1, 2, 3, 4, 5, 5))] == [30, 0]
    assert (list(danish_rules.list_possible_points("maxi_yatzy")), len(danish_rules.rows)) == ([0, 50], 18)


@pytest.mark.parametrize("ruleset_id", ["maxi", "yatzy"])
def test_same_face_groups_match_brute_force_maximum(ruleset_id):
    rules = ruleset_text.parse_ruleset(f"{ruleset_id},groups=any")

    def compute_max_score(group_sizes, dice):
        end_indices = list(itertools.accumulate(group_sizes))
        permutations = set(itertools.permutations(dice, end_indices[-1]))
        valid_permutations = (
            permutation
            for permutation in permutations
            if all(
                len(set(permutation[end_index - group_size : end_index])) == 1
                for group_size, end_index in zip(group_sizes, end_indices, strict=True)
            )
        )
        return max(map(sum, valid_permutations), default=0)

    for row in (row for row in rules.rows if row.has_several_groups):
        for dice in itertools.combinations_with_replacement(FACES, rules.dice_count):
            assert row.score_dice(dice) == compute_max_score(row.pattern.sizes, dice), (row.id, dice)
    assert rules.score("two_pairs", (4, 4, 4, 4, 1, 2)[: rules.dice_count]) == 16


def test_yacht_has_twelve_rows_and_no_bonus():
    rules = ruleset_text.REGIONAL_RULESETS["yacht"]
    best_entries = tuple((row.id, max(rules.list_possible_points(row.id))) for row in rules.rows)
    scorecard = Scorecard(rules, best_entries)
    assert (len(rules.rows), scorecard.bonus, scorecard.total) == (12, 0, 105 + 24 + 30 + 30 + 28 + 30 + 50)

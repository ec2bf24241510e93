"""Tests of `maxiyatzy advise` with the bundled model."""

import io
import json
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from maxiyatzy import cli
from maxiyatzy.cli.advise import iter_json_responses
from maxiyatzy.common.assets import SOLVER_MODELS_DIRECTORY
from maxiyatzy.rules import RULESETS
from maxiyatzy.solver.choices import KeepFaces
from maxiyatzy.solver.position import PositionError

ROW_IDS = [row.id for row in RULESETS["maxi"].rows]
LATE_GAME_REQUEST = {
    "rules": "maxi",
    "open": ["sixes", "tower"],
    "upper": 60,
    "rolls_left": 4,
    "dice": [1, 3, 3, 6, 6, 6],
}


@pytest.fixture
def run_advise(capsys, monkeypatch):
    def run_main(*arguments, lines=()):
        stdin_text = "".join((line if isinstance(line, str) else json.dumps(line)) + "\n" for line in lines)
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(stdin_text.encode())))
        return cli.main(["advise", *arguments]), *capsys.readouterr()

    return run_main


def test_response_lists_all_legal_moves_best_first(run_advise):
    response = json.loads(run_advise("--json", lines=[LATE_GAME_REQUEST])[1])
    move_texts = [ranked_move["move"] for ranked_move in response["moves"]]
    assert move_texts[:2] == ["keep 666", "keep 1666"]
    assert [ranked_move["worth"] for ranked_move in response["moves"][:2]] == pytest.approx([124.67, 121.73], abs=0.1)
    assert response["worth"] == response["moves"][0]["worth"]
    assert len(set(move_texts)) == len(move_texts) == 2 * 3 * 4 - 1 + 2
    assert {"keep", "score sixes", "score tower"} <= set(move_texts)


def test_initial_position_value_matches_exact_solution(run_advise):
    response = json.loads(
        run_advise("--json", lines=[{"rules": "maxi", "open": ROW_IDS, "upper": 0, "rolls_left": 3}])[1]
    )
    assert response == {"worth": pytest.approx(496.6332, abs=0.2)}


def test_last_turn_value_is_exact_and_includes_earned_bonus(run_advise):
    last_turn_request = {"open": ["maxi_yatzy"], "upper": 84, "rolls_left": 1, "dice": [6, 6, 6, 6, 6, 1]}
    one_roll_response, no_roll_response = map(
        json.loads,
        run_advise("--json", lines=[last_turn_request, last_turn_request | {"rolls_left": 0}])[1].splitlines(),
    )
    assert one_roll_response["moves"][0] == {"move": "keep 66666", "worth": 116.67}
    assert no_roll_response["moves"] == [{"move": "score maxi_yatzy", "worth": 100}]


def test_maximum_roll_count_is_accepted_in_every_turn(run_advise):
    max_roll_requests = [
        LATE_GAME_REQUEST | {"open": ROW_IDS[filled_count:], "upper": 0, "rolls_left": 2 * filled_count + 2}
        for filled_count in range(20)
    ]
    exit_code, stdout, _ = run_advise(
        "--json", lines=[*max_roll_requests, max_roll_requests[-1] | {"dice": [], "rolls_left": 41}]
    )
    assert (exit_code, len(stdout.splitlines())) == (0, 21)
    assert json.loads(stdout.splitlines()[-1])["worth"] == pytest.approx(99.6, abs=0.4)


def test_blank_lines_crlf_and_bom_are_accepted(run_advise):
    exit_code, stdout, _ = run_advise(
        "--json", lines=["\ufeff" + json.dumps(LATE_GAME_REQUEST) + "\r", "\r", LATE_GAME_REQUEST]
    )
    assert (exit_code, len(stdout.splitlines()), len(set(stdout.splitlines()))) == (0, 2, 1)


@pytest.mark.parametrize(
    ("line", "expected_message"),
    [
        (LATE_GAME_REQUEST | {"dice": [1] * 7}, "6 dice, not 7"),
        (LATE_GAME_REQUEST | {"dice": [1, 2, 3, 4, 5, 7]}, "1 to 6, not 7"),
        (LATE_GAME_REQUEST | {"dice": "133666"}, '"dice" must be a list'),
        (LATE_GAME_REQUEST | {"open": ["hut"]}, "no row 'hut'"),
        (LATE_GAME_REQUEST | {"open": []}, "no row is open"),
        (LATE_GAME_REQUEST | {"open": ["tower", "tower"]}, "twice"),
        (LATE_GAME_REQUEST | {"upper": 91}, "upper sum of 91"),
        (LATE_GAME_REQUEST | {"open": ROW_IDS[:5], "upper": 7}, "upper sum of 7"),
        (LATE_GAME_REQUEST | {"upper": True}, '"upper" must be a whole number'),
        (LATE_GAME_REQUEST | {"rolls_left": 39}, "0 to 38, not 39"),
        (LATE_GAME_REQUEST | {"rolls_left": 2, "dice": []}, "3 to 39, not 2"),
        (LATE_GAME_REQUEST | {"rules": "chess"}, "no rule set 'chess'"),
        (LATE_GAME_REQUEST | {"die": []}, "no key 'die'"),
        ('{"open": [', "not JSON"),
        ("[" * 4000, "not JSON"),
        ("[]", "not a JSON object"),
        ("x" * 100_000, "longer than 4096"),
    ],
    ids=lambda value: str(value)[-24:],
)
def test_invalid_position_error_names_line_and_cause(run_advise, line, expected_message):
    exit_code, stdout, stderr = run_advise("--json", lines=[LATE_GAME_REQUEST, line, LATE_GAME_REQUEST])
    assert (exit_code, len(stdout.splitlines())) == (1, 1)
    assert stderr.startswith("maxiyatzy: line 2: ")
    assert expected_message in stderr


@pytest.mark.parametrize(
    ("dice", "filled"),
    [
        (["3", "3", "6", "6", "6", "1"], ["Fours=16", "Full", "House=22"]),
        (["3, 3, 6, 6, 6, 1"], ["NELOSET = 16; täyskäsi: 22"]),
        (["133666"], ["fyror=16,", "Ka\u030ak 22"]),
    ],
)
def test_dice_and_row_spelling_variants_are_equivalent(run_advise, dice, filled):
    expected_result = run_advise("336661", "--rolls-left", "4", "--filled", "fours=16,full_house=22")
    assert run_advise(*dice, "--rolls-left", "4", "--filled", *filled) == expected_result
    assert (expected_result[0], len(expected_result[1].splitlines())) == (0, 7)


def test_text_output_adds_filled_points_to_expected_score(run_advise):
    arguments = ("666666", "--filled", "fours=16,chance=22")
    best_move_line = run_advise(*arguments)[1].splitlines()[1]
    assert best_move_line.startswith("write 100 in Maxi Yatzy")
    assert float(best_move_line.split()[-1]) == pytest.approx(
        38 + json.loads(run_advise(*arguments, "--json")[1])["worth"], abs=0.011
    )


@pytest.mark.parametrize(
    ("arguments", "expected_message"),
    [
        (["1234567"], "6 dice, not 7"),
        (["sixes"], "is not dice"),
        (["123456", "--filled", "fours=15"], "no roll scores 15 in fours"),
        (["123456", "--filled", "hut=15"], "no row 'hut'"),
        (["123456", "--filled", "fours"], "not a row and its points"),
        (["123456", "--filled", "fours=4,fyror=8"], "filled twice"),
        (["123456", "--rolls-left", "3"], "0 to 2, not 3"),
    ],
)
def test_invalid_argument_error_names_cause(run_advise, arguments, expected_message):
    exit_code, stdout, stderr = run_advise(*arguments)
    assert (exit_code, stdout, expected_message in stderr) == (1, "", True)


def test_keep_faces_converts_to_keep_mask():
    assert KeepFaces((3, 6, 6)).to_keep_mask((6, 3, 6, 3, 6, 1)) == (True, True, True, False, False, False)


def test_bundled_models_are_at_most_2_mb():
    assert all((SOLVER_MODELS_DIRECTORY / f"{ruleset_id}.npz").stat().st_size <= 2e6 for ruleset_id in RULESETS)


JSON_VALUE_STRATEGY = st.recursive(
    st.none()
    | st.booleans()
    | st.integers()
    | st.integers(0, 7)
    | st.floats()
    | st.text()
    | st.sampled_from(["ones", "yatzy"]),
    lambda values: st.lists(values) | st.dictionaries(st.text(), values),
    max_leaves=8,
)
VALID_REQUEST = {"rules": "maxi", "open": ["sixes", "tower"], "upper": 60, "rolls_left": 4, "dice": [1, 3, 3, 6, 6, 6]}


@settings(max_examples=300)
@given(
    st.binary()
    | st.builds(
        lambda key, value: json.dumps(VALID_REQUEST | {key: value}).encode(),
        st.sampled_from(list(VALID_REQUEST)),
        JSON_VALUE_STRATEGY,
    )
)
def test_arbitrary_input_yields_response_or_position_error(line):
    try:
        responses = list(iter_json_responses(io.BytesIO(line)))
    except PositionError as error:
        responses = []
        assert re.match(r"line [0-9]+: \w|line [0-9]+: \"", str(error))  # noqa: PT017 (either outcome is right)
    assert all(json.loads(response)["worth"] > -1 for response in responses)


def test_rules_flag_applies_only_to_requests_without_rules(run_advise):
    request_without_rules = {key: value for key, value in LATE_GAME_REQUEST.items() if key != "rules"} | {
        "rolls_left": 2
    }
    result_with_flag = run_advise("--json", "--rules", "maxi-classic", lines=[request_without_rules])
    assert (
        result_with_flag
        == run_advise("--json", lines=[request_without_rules | {"rules": "maxi-classic"}])
        != run_advise("--json", lines=[request_without_rules])
    )
    exit_code, stdout, stderr = run_advise("--json", "--rules", "maxi-classic", lines=[LATE_GAME_REQUEST])
    assert (exit_code, stdout, "--rules has no effect" in stderr) == (
        0,
        run_advise("--json", lines=[LATE_GAME_REQUEST])[1],
        True,
    )
    assert "no rule set 'chess'" in run_advise("--json", "--rules", "chess", lines=[LATE_GAME_REQUEST])[2]


@pytest.mark.parametrize(
    "arguments",
    [
        ["--filled", "fours=16,three_of_a_kind=18,ones=0", "336661", "--rules", "maxi_classic"],
        ["--rules", "Classic Maxi", "--filled", "4s=16", "3 of a kind=18", "ones=-", "3", "3", "6", "6", "6", "1"],
        ["--rules", " MAXI CLASSIC", "336661", "--filled", "Ones: –; 3-of-a-kind 18, fours 16"],
        ["--rules", "maxi-classic", "--filled", "ykköset x", "fours=16", "Three of a Kind = 18", "3,3,6,6,6,1"],
    ],
    ids=range(4),
)
def test_argument_order_and_spelling_variants_are_equivalent(run_advise, arguments):
    expected_result = run_advise("336661", "--rules", "maxi-classic", "--filled", "fours=16,three_of_a_kind=18,ones=0")
    assert (expected_result[0], run_advise(*arguments)) == (0, expected_result)


def test_bom_before_blank_first_line_is_accepted(run_advise):
    assert run_advise("--json", lines=["\ufeff\r", LATE_GAME_REQUEST]) == run_advise(
        "--json", lines=[LATE_GAME_REQUEST]
    )


JOKER_REQUEST = {"rules": "American", "open": ["fours", "chance"], "upper": 40, "rolls_left": 0, "dice": [4] * 5}


def test_joker_has_one_legal_row_and_bonus_requires_scored_yatzy(run_advise):
    response_without_yatzy, response_with_yatzy = map(
        json.loads, run_advise("--json", lines=[JOKER_REQUEST, JOKER_REQUEST | {"yatzy_scored": True}])[1].splitlines()
    )
    assert [move["move"] for move in response_with_yatzy["moves"]] == ["score fours"]
    assert response_with_yatzy["worth"] - response_without_yatzy["worth"] == pytest.approx(100, abs=3)
    assert "approximate" not in response_with_yatzy


def test_filled_yatzy_of_50_enables_joker_bonus(run_advise):
    def get_expected_total(yatzy_points):
        stdout = run_advise("44444", "--rules", "american", "--filled", f"yatzy={yatzy_points},fours=12")[1]
        return float(re.search(r"write 40 in Large Straight +([0-9.]+)", stdout)[1])

    assert get_expected_total(50) - get_expected_total(0) > 150


def test_approximate_result_is_labelled(run_advise):
    assert (
        json.loads(run_advise("--json", "--rules", "Classic Maxi, order=upper_first", "123456")[1])["approximate"]
        is True
    )
    assert "approximate" in run_advise("--rules", "yatzy,saving=on", "12345")[1]
    assert "approximate" not in run_advise("--rules", "short game", "123456")[1]


@pytest.mark.parametrize(
    ("line", "expected_message"),
    [
        (JOKER_REQUEST | {"yatzy_scored": 1}, '"yatzy_scored" must be true or false'),
        (JOKER_REQUEST | {"yatzy_scored": True, "open": ["yatzy"]}, "once the yatzy row is written"),
        (JOKER_REQUEST | {"yatzy_scored": True, "rules": "yatzy"}, "only for rules with a joker"),
        (JOKER_REQUEST | {"rules": "yatzy,bonus=50@200"}, "line 1: bonus must be earned"),
    ],
)
def test_invalid_house_rule_or_joker_error_names_cause(run_advise, line, expected_message):
    exit_code, _, stderr = run_advise("--json", lines=[line])
    assert (exit_code, expected_message in stderr) == (1, True)

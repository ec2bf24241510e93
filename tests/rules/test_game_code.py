import itertools
import random
from dataclasses import replace
from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from maxiyatzy.rules import RULESETS, dice_rng, game_code
from maxiyatzy.rules.game_code import GameCodeError, GameCodeErrorCode

SEED_STRATEGY = st.integers(0, 2**dice_rng.SEED_BITS - 1)


def test_game_code_and_daily_seed_match_golden_values():
    assert game_code.encode_game_code(RULESETS["yatzy"], 3) == "0000-0003-2ATB"
    assert dice_rng.derive_daily_seed(date(2026, 12, 25)) == 128160708307


@given(st.sampled_from(list(RULESETS.values())), SEED_STRATEGY)
def test_decoding_ignores_case_separators_and_lookalike_characters(rules, seed):
    encoded_code = game_code.encode_game_code(rules, seed)
    unnormalized_code = f" {encoded_code.lower().replace('-', ' – ').replace('0', 'O').replace('1', 'l')}\n"
    assert (
        game_code.decode_game_code(encoded_code)
        == game_code.decode_game_code(unnormalized_code)
        == game_code.decode_game_code(encoded_code.replace("-", ""))
        == (rules, seed)
    )


def test_up_to_three_typos_are_detected():
    rng, normalized_code = (
        random.Random(1),
        game_code.normalize_game_code(game_code.encode_game_code(RULESETS["maxi"], 987654321098)),
    )
    for typo_count in (1, 2, 3):
        for typo_indices in itertools.combinations(range(game_code.CODE_LENGTH), typo_count):
            for _ in range(60):
                mistyped_characters = [
                    rng.choice(game_code.ALPHABET.replace(character, "")) if index in typo_indices else character
                    for index, character in enumerate(normalized_code)
                ]
                with pytest.raises(GameCodeError) as exc_info:
                    game_code.decode_game_code("".join(mistyped_characters))
                assert exc_info.value.error_code is GameCodeErrorCode.MISTYPED


@given(st.text() | st.text(game_code.ALPHABET + "-uå ", min_size=11, max_size=14))
def test_arbitrary_text_raises_game_code_error(text):
    with pytest.raises(GameCodeError):
        game_code.decode_game_code(text)


@pytest.mark.parametrize("text", ["", "0000-0003-2AT", "0000-0003-2ATB0", "-" * 10**6 + "0000-0003-2ATB"], ids=len)
def test_wrong_length_raises_length_error(text):
    with pytest.raises(GameCodeError, match="LENGTH"):
        game_code.decode_game_code(text)


def test_input_padded_to_100_characters_is_accepted():
    assert game_code.decode_game_code("0000-0003-2ATB".ljust(100)) == (RULESETS["yatzy"], 3)


def test_code_for_future_ruleset_raises_unknown_rules_error(monkeypatch):
    with monkeypatch.context() as scoped_monkeypatch:
        future_ruleset = replace(RULESETS["maxi"], id="coming")
        scoped_monkeypatch.setattr(game_code, "RULESETS", {**RULESETS, "coming": future_ruleset})
        encoded_code = game_code.encode_game_code(future_ruleset, 3)
    with pytest.raises(GameCodeError, match="UNKNOWN_RULES"):
        game_code.decode_game_code(encoded_code)


def test_character_outside_alphabet_is_rejected_as_mistyped():
    encoded_code = game_code.encode_game_code(RULESETS["maxi"], 2**dice_rng.SEED_BITS - 1)
    for character_index in range(4):
        with pytest.raises(GameCodeError, match="MISTYPED"):
            game_code.decode_game_code(encoded_code[:character_index] + "U" + encoded_code[character_index + 1 :])

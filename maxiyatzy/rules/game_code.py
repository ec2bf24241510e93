"""Encodes a rule set and a seed as a short code. The format must never change, because codes are shared.

A code is Crockford base 32: eight characters for the seed, one for the rule set, and three Reed-Solomon check digits.
Any two codes differ in at least four characters, so up to three typos can't produce another valid code.
"""

import re
from contextlib import suppress
from enum import Enum, auto

from maxiyatzy.rules.catalog import RULESETS
from maxiyatzy.rules.dice_rng import SEED_BITS
from maxiyatzy.rules.errors import MalformedError
from maxiyatzy.rules.ruleset import Ruleset

ALPHABET = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"
CODE_LENGTH = 12
_SEED_DIGIT_COUNT = SEED_BITS // 5
_MAX_TEXT_LENGTH = 100
_HOMOGLYPH_TABLE = str.maketrans("OIL", "011")
_GENERATOR_POLYNOMIAL = (14, 29, 10)  # (x + 2)(x + 4)(x + 8) over GF(32), omitting the leading coefficient
_FIELD_POLYNOMIAL = 0b100101
_CHECK_DIGIT_MASK = (19, 7, 26)  # makes the all-zero code invalid


class GameCodeErrorCode(Enum):
    """The reason why a typed code can't be decoded."""

    LENGTH = auto()
    MISTYPED = auto()
    UNKNOWN_RULES = auto()


class GameCodeError(MalformedError):
    """Raised when a text is not a valid game code."""

    def __init__(self, error_code: GameCodeErrorCode) -> None:
        super().__init__(error_code.name)
        self.error_code = error_code


def encode_game_code(rules: Ruleset, seed: int) -> str | None:
    """Return the code for `rules` and `seed`, or None if `rules` is not a built-in rule set."""
    if rules.id not in RULESETS:
        return None
    digits = [seed >> 5 * power & 31 for power in reversed(range(_SEED_DIGIT_COUNT))] + [list(RULESETS).index(rules.id)]
    return format_game_code("".join(ALPHABET[digit] for digit in digits + _compute_check_digits(digits)))


def decode_game_code(code_text: str) -> tuple[Ruleset, int]:
    """Return the rule set and the seed in `code_text`. Raises `GameCodeError` if it is invalid."""
    normalized_code = normalize_game_code(code_text) if len(code_text) <= _MAX_TEXT_LENGTH else ""
    if len(normalized_code) != CODE_LENGTH:
        raise GameCodeError(GameCodeErrorCode.LENGTH)
    digits = [ALPHABET.find(character) for character in normalized_code]
    if -1 in digits or digits[-len(_CHECK_DIGIT_MASK) :] != _compute_check_digits(digits[: -len(_CHECK_DIGIT_MASK)]):
        raise GameCodeError(GameCodeErrorCode.MISTYPED)
    if digits[_SEED_DIGIT_COUNT] >= len(RULESETS):
        raise GameCodeError(GameCodeErrorCode.UNKNOWN_RULES)
    seed = sum(digit << 5 * power for power, digit in enumerate(reversed(digits[:_SEED_DIGIT_COUNT])))
    return list(RULESETS.values())[digits[_SEED_DIGIT_COUNT]], seed


def find_game_code(text: str) -> str | None:
    """Return the last valid code in `text`, normalized, or None."""
    for candidate_code in reversed(re.findall(r"(?=\b(\w{4}\W?\w{4}\W?\w{4})\b)", text)):
        with suppress(GameCodeError):
            decode_game_code(candidate_code)
            return normalize_game_code(candidate_code)
    return None


def normalize_game_code(code_text: str) -> str:
    """Return `code_text` in upper case, without spaces and dashes, and with O, I and L as digits."""
    return re.sub(r"[\s_\-\u2010-\u2015\u2212]", "", code_text).upper().translate(_HOMOGLYPH_TABLE)


def format_game_code(normalized_code: str) -> str:
    return "-".join(normalized_code[offset : offset + 4] for offset in range(0, len(normalized_code), 4))


def _compute_check_digits(digits: list[int]) -> list[int]:
    remainder = [0] * len(_GENERATOR_POLYNOMIAL)
    for digit in digits:
        feedback_term = digit ^ remainder[0]
        remainder = [
            shifted_digit ^ _multiply_gf32(feedback_term, coefficient)
            for shifted_digit, coefficient in zip([*remainder[1:], 0], _GENERATOR_POLYNOMIAL, strict=True)
        ]
    return [check_digit ^ mask for check_digit, mask in zip(remainder, _CHECK_DIGIT_MASK, strict=True)]


def _multiply_gf32(multiplicand: int, multiplier: int) -> int:
    product = 0
    for bit_index in reversed(range(5)):
        reduction_term = _FIELD_POLYNOMIAL if product & 16 else 0
        product = product << 1 ^ reduction_term ^ (multiplicand if multiplier >> bit_index & 1 else 0)
    return product

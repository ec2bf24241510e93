import zlib
from base64 import b32encode
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from maxiyatzy.rules import challenge_token, ruleset_text
from maxiyatzy.rules.challenge_token import ChallengeError, ChallengeErrorCode
from maxiyatzy.rules.game_log import Challenge, GameLog
from tests.support.random_games import CHALLENGE_MESSAGE, V1_TOKEN, V1_TOKEN_TOTAL, generate_random_game

V1_REPLY_TOKEN = (
    "MXYZ1H4AAAB23ZUKQI3LBPBUYAAAAATBYK43BKIYEOFRWIVGRATBCGJEUMLCQAMZU6RBEIECDIQSAB5FRUO2KJYAEGDQ6JBIREU5WF2X7Y"
)
V3_TOKEN = "MXYZ3CUAAAB23ZUKQK6LBOR5HSABAAAAGQTIXA4"


def get_decode_error_code(message_text):
    with pytest.raises(ChallengeError) as exc_info:
        challenge_token.decode_challenge(message_text)
    return exc_info.value.error_code


def test_version_1_token_decodes_regardless_of_surrounding_text():
    log = challenge_token.decode_challenge(CHALLENGE_MESSAGE).log
    assert (log.setup.seed, log.setup.players[0].name, log.state.scorecard.total) == (123456789, "Åsa", V1_TOKEN_TOTAL)
    assert challenge_token.encode_challenge(Challenge(log)) == V1_TOKEN


@pytest.mark.parametrize(
    "text",
    [
        f"https://example.org/#{V1_TOKEN}\nMaxi Yatzy\nexample.org/#{V1_TOKEN[:20]}… Play in your browser",
        f"<https://example.org/#{V1_TOKEN}|example.org/#{V1_TOKEN[:12]}...>",
        f"{V1_TOKEN} {V1_TOKEN[:10]}…{V1_TOKEN[-10:]}",
        f"> {V1_TOKEN}\n{V1_TOKEN[:30]}",
        f"#{V1_TOKEN[:40]}%20{V1_TOKEN[40:]}",
        f"#{V1_TOKEN[:40]}%0D%0A{V1_TOKEN[40:]}%0d%0a",
        f"https://filter.example/?url=https%3A%2F%2Fexample.org%2F%23{V1_TOKEN[:40]}%2520{V1_TOKEN[40:]}&data=05",
    ],
)
def test_complete_token_is_decoded_despite_truncated_copy_or_percent_encoding(text):
    assert challenge_token.decode_all_challenges(text) == (challenge_token.decode_challenge(V1_TOKEN),)


def test_truncated_token_is_rejected_beside_different_complete_token():
    reply_token = challenge_token.encode_challenge(
        Challenge(generate_random_game(ruleset_text.parse_ruleset("maxi"), 123456789, "Bo"))
    )
    assert get_decode_error_code(f"{V1_TOKEN}\n{reply_token[:60]}") is ChallengeErrorCode.TRUNCATED


def test_reply_token_of_older_release_decodes_as_ordinary_result():
    assert challenge_token.decode_challenge(V1_REPLY_TOKEN) == challenge_token.decode_challenge(V1_TOKEN)


def test_version_3_token_holds_unplayed_dice():
    unplayed_challenge, _ = challenge_token.decode_all_challenges(f"{V3_TOKEN} and {V1_TOKEN}")
    log = unplayed_challenge.log
    assert (log.setup.seed, log.setup.rules.id, log.moves) == (123456789, "yatzy,without=chance", ())
    assert challenge_token.encode_challenge(unplayed_challenge) == V3_TOKEN
    assert get_decode_error_code(V3_TOKEN) is ChallengeErrorCode.CORRUPT  # where a finished game is required


@given(
    st.sampled_from(
        [*ruleset_text.PRESETS.values(), ruleset_text.parse_ruleset("yatzy,order=forced,bonus=50@42,without=chance")]
    ),
    st.integers(0, 2**40 - 1),
    st.text(st.characters(codec="utf-8"), max_size=20),
    st.booleans(),
)
def test_token_round_trip_preserves_any_game(rules, seed, player_name, was_assisted):
    original_challenge = Challenge(generate_random_game(rules, seed, player_name), was_assisted)
    assert challenge_token.decode_challenge(challenge_token.encode_challenge(original_challenge)) == original_challenge


def test_standard_game_token_is_under_180_characters():
    log = generate_random_game(ruleset_text.parse_ruleset("maxi"), 1, "Äijä Öhman-Åkerström")
    assert len(challenge_token.encode_challenge(Challenge(log))) < 180


@pytest.mark.parametrize(
    "text",
    [
        f"“{CHALLENGE_MESSAGE}”",
        f"[12:03, 25.12.2026] Åsa: {CHALLENGE_MESSAGE}\r\n[12:04] Bo: ok",
        "\n".join(f"> {CHALLENGE_MESSAGE[index : index + 40]}" for index in range(0, len(CHALLENGE_MESSAGE), 40)),
        f"{V1_TOKEN[:50]}\n12:03\n{V1_TOKEN[50:]} 12:04 PM",
        "\u200b".join(V1_TOKEN),
        f"`{V1_TOKEN.lower()}`",
        "> "
        f"{challenge_token.encode_challenge(Challenge(generate_random_game(ruleset_text.SHORT_GAME, 2)))}\n{V1_TOKEN}",
    ],
    ids=["quotes", "stamps", "quoted and wrapped", "a stamp inside", "invisible", "lower case", "a reply"],
)
def test_token_decodes_despite_chat_app_formatting(text):
    assert challenge_token.decode_challenge(text).log.state.scorecard.total == V1_TOKEN_TOTAL


def test_invalid_text_is_rejected_with_matching_error_code():
    assert get_decode_error_code("hello") is ChallengeErrorCode.MISSING
    assert get_decode_error_code(V1_TOKEN[:-9]) is ChallengeErrorCode.TRUNCATED
    assert get_decode_error_code(V1_TOKEN.replace("MXYZ1", "MXYZ4")) is ChallengeErrorCode.UNSUPPORTED_VERSION
    assert get_decode_error_code(V1_TOKEN.ljust(20_001)) is ChallengeErrorCode.TOO_LONG
    for character_index in range(7, len(V1_TOKEN)):
        assert (
            get_decode_error_code(
                V1_TOKEN[:character_index] + "AB"[V1_TOKEN[character_index] == "A"] + V1_TOKEN[character_index + 1 :]
            )
            is ChallengeErrorCode.CORRUPT
        )


def test_token_of_unfinished_game_is_rejected_as_corrupt():
    log = challenge_token.decode_challenge(V1_TOKEN).log
    assert (
        get_decode_error_code(challenge_token.encode_challenge(Challenge(replace(log, moves=log.moves[:-1]))))
        is ChallengeErrorCode.CORRUPT
    )


@settings(max_examples=400)
@given(st.lists(st.tuples(st.integers(0, 200), st.binary(max_size=2)), max_size=3), st.text(max_size=20))
def test_mutated_token_yields_legal_finished_game_or_error(mutations, surrounding_text):
    """Apply `mutations` to the payload and recompute its CRC, so that the checksum test passes."""
    payload = bytearray(challenge_token._decode_token(1, V1_TOKEN[5:])[1:-4])
    for byte_index, replacement_bytes in mutations:
        payload[byte_index % len(payload) : byte_index % len(payload) + 1] = replacement_bytes
    payload = bytes([len(payload) + 5]) + payload
    token = "MXYZ1" + b32encode(payload + zlib.crc32(payload).to_bytes(4, "big")).decode()
    try:
        log = challenge_token.decode_challenge(surrounding_text + token + surrounding_text).log
    except ChallengeError:
        return
    assert GameLog.from_moves(log.setup, log.moves).state.is_finished


@pytest.mark.parametrize(
    "rules",
    [
        *ruleset_text.REGIONAL_RULESETS.values(),
        ruleset_text.parse_ruleset("maxi,order=reverse,without=tower,groups=any"),
    ],
)
def test_every_rule_option_fits_version_1_token(rules):
    token = challenge_token.encode_challenge(Challenge(log := generate_random_game(rules, 3)))
    assert (token[:5], challenge_token.decode_challenge(token).log) == ("MXYZ1", log)


def test_payload_too_long_for_length_byte_uses_version_2():
    row_ids = ("one_pair", "two_pairs", "three_pairs", "three_of_a_kind", "four_of_a_kind", "five_of_a_kind", "castle")
    rules = ruleset_text.parse_ruleset("maxi,points=" + "+".join(f"{row_id}:999" for row_id in row_ids))
    token = challenge_token.encode_challenge(Challenge(log := generate_random_game(rules, 3, name="美" * 20)))
    assert (token[:5], challenge_token.decode_challenge(f"Beat this! {token} :)").log) == ("MXYZ2", log)
    assert [get_decode_error_code(token[:prefix_length]) for prefix_length in (6, 9, 200)] == [
        ChallengeErrorCode.TRUNCATED
    ] * 3

"""Encodes a solo game, finished or not begun, as a token for a chat. Tokens are shared, so no version may change.

A token is `MXYZ`, the version digit, and these fields in base 32, each given with its size in bytes:

    1    total byte count (2 bytes in version 2)
    1    whether the sender was assisted
    5    seed
    1+n  length-prefixed rule set text, without its `without` option
    3    bit mask of the base rule set's excluded rows
    1+n  length-prefixed name, in UTF-8
    n    one byte per decision: a keep mask, or 64 + a row index
    4    CRC-32 of the preceding bytes

The highest of the 24 row bits is ignored, since older releases set it in a reply and no rule set has that row.
A token holds no faces or scores; decoding derives them by replaying the decisions.

Version 2 is written only if the byte count exceeds 255, since older releases can't read it. Version 3 has the
fields of version 1 and no decisions: it holds dice that haven't been played.
"""

import base64
import bisect
import itertools
import re
import zlib
from contextlib import suppress
from enum import Enum
from typing import NamedTuple
from urllib.parse import unquote

from maxiyatzy.rules import ruleset_text
from maxiyatzy.rules.errors import MalformedError
from maxiyatzy.rules.game_log import Challenge, GameLog, GameSetup, Player
from maxiyatzy.rules.moves import Roll, Score
from maxiyatzy.rules.ruleset import Ruleset

MAX_TEXT_LENGTH = 20_000
_TOKEN_PREFIX = "MXYZ"
_SIZE_FIELD_BYTES = {1: 1, 2: 2, 3: 1}  # by version
_UNPLAYED_VERSION = 3
_TOKEN_START_PATTERN = re.compile(f"{_TOKEN_PREFIX}([0-9])")
_MAX_NAME_LENGTH = 20
_ROW_DECISION_OFFSET = 64
_SEED_BYTES = 5
_ROW_MASK_BYTES = 3
_CHECKSUM_BYTES = 4
_MAX_TOKEN_BYTES = 400  # the longest rule set text, name and game take about 360
_QUOTED_LINE_PATTERN = re.compile(r"^[ \t]*>.*$", re.MULTILINE)
# Matches chat timestamps such as "[12:03] Åsa: ", "12:03 " or " 12:03 PM" at either end of a line.
_TIMESTAMP_PATTERN = re.compile(
    r"^[ \t>]*\[[^\]\n]{0,40}\]([^:\n]{0,40}: )?|\b[0-9]{1,2}[:.][0-9]{2}( ?[AP]M)?\b", re.MULTILINE
)


class ChallengeErrorCode(Enum):
    """The reason why a pasted text can't be decoded."""

    TOO_LONG = f"a challenge has {MAX_TEXT_LENGTH} characters at most"
    MISSING = "the text holds no challenge"
    TRUNCATED = "the challenge is cut short"
    CORRUPT = "the challenge is damaged"
    UNSUPPORTED_VERSION = "the challenge needs a newer version of the game"


class ChallengeError(MalformedError):
    """Raised when a text contains no valid challenge token."""

    def __init__(self, error_code: ChallengeErrorCode) -> None:
        super().__init__(error_code.value)
        self.error_code = error_code


def encode_challenge(challenge: Challenge) -> str:
    log = challenge.log
    rules = log.setup.rules
    house_rules = ruleset_text.HouseRules.from_ruleset(rules)
    excluded_row_mask = sum(
        1 << index for index, row in enumerate(house_rules.base_ruleset.rows) if row.id in house_rules.excluded_rows
    )
    token_body = b"".join(
        (
            bytes([challenge.was_assisted]),
            log.setup.seed.to_bytes(_SEED_BYTES, "big"),
            _encode_length_prefixed(re.sub(",without=[^,]*", "", rules.id)),
            excluded_row_mask.to_bytes(_ROW_MASK_BYTES, "big"),
            _encode_length_prefixed(log.setup.players[0].name[:_MAX_NAME_LENGTH]),
            _encode_decisions(log),
        )
    )
    version = _UNPLAYED_VERSION if not log.moves else 1 if 1 + len(token_body) + _CHECKSUM_BYTES < 256 else 2
    size_field_bytes = _SIZE_FIELD_BYTES[version]
    token_body = (size_field_bytes + len(token_body) + _CHECKSUM_BYTES).to_bytes(size_field_bytes, "big") + token_body
    return f"{_TOKEN_PREFIX}{version}" + _encode_base32(token_body + _compute_checksum(token_body))


def decode_challenge(message_text: str) -> Challenge:
    """Decode the finished game in the last token of `message_text`, preferring an unquoted token to a quoted one."""
    challenge = decode_all_challenges(message_text)[-1]
    if not challenge.log.state.is_finished:
        raise ChallengeError(ChallengeErrorCode.CORRUPT)
    return challenge


def decode_all_challenges(message_text: str) -> tuple[Challenge, ...]:
    """Decode every valid token in `message_text`, quoted tokens first. Unplayed dice give a log without moves.

    Raises `ChallengeError` if the token that `decode_challenge` would select is missing or invalid.
    """
    if len(message_text) > MAX_TEXT_LENGTH:
        raise ChallengeError(ChallengeErrorCode.TOO_LONG)
    message_text = unquote(unquote(message_text))  # a mail filter that wraps a link encodes it a second time
    all_tokens = _parse_tokens(message_text)
    unquoted_tokens = _drop_truncated_duplicates(_parse_tokens(_QUOTED_LINE_PATTERN.sub("", message_text)), all_tokens)
    distinct_tokens = _drop_truncated_duplicates(all_tokens, all_tokens)
    *_earlier_tokens, last_token = unquoted_tokens or distinct_tokens or [ChallengeErrorCode.MISSING]
    if isinstance(last_token, ChallengeErrorCode):
        raise ChallengeError(last_token)
    challenges = []
    for token_body in dict.fromkeys(
        token for token in (*distinct_tokens, *unquoted_tokens) if isinstance(token, bytes) and token != last_token
    ):
        with suppress(ChallengeError):
            challenges.append(_parse_token_body(token_body))
    return (*challenges, _parse_token_body(last_token))


class _ParsedToken(NamedTuple):
    """A token in a message. If it is invalid, `text` ends at its first space or punctuation mark."""

    text: str
    body: bytes | ChallengeErrorCode


def _parse_tokens(message_text: str) -> list[_ParsedToken]:
    alphanumeric_runs = re.findall("[A-Z0-9]+", _TIMESTAMP_PATTERN.sub("", message_text.upper()))
    run_end_offsets = list(itertools.accumulate(map(len, alphanumeric_runs)))
    token_characters = "".join(alphanumeric_runs)
    tokens = []
    scan_offset = 0
    while prefix_match := _TOKEN_START_PATTERN.search(token_characters, scan_offset):
        version = int(prefix_match[1])
        decoded_token = _decode_token(version, token_characters[prefix_match.end() :])
        scan_offset = prefix_match.end()
        if isinstance(decoded_token, bytes):
            scan_offset += len(_encode_base32(decoded_token))
            token_text = token_characters[prefix_match.start() : scan_offset]
            tokens.append(_ParsedToken(token_text, decoded_token[_SIZE_FIELD_BYTES[version] : -_CHECKSUM_BYTES]))
        else:
            run_end_offset = run_end_offsets[bisect.bisect_right(run_end_offsets, prefix_match.start())]
            tokens.append(_ParsedToken(token_characters[prefix_match.start() : run_end_offset], decoded_token))
    return tokens


def _drop_truncated_duplicates(
    tokens: list[_ParsedToken], all_tokens: list[_ParsedToken]
) -> list[bytes | ChallengeErrorCode]:
    """Return the bodies of `tokens`, omitting truncated duplicates such as those in link previews.

    A truncated duplicate is an invalid token that is a prefix of a valid token in `all_tokens`.
    """
    valid_tokens = [token for token in all_tokens if isinstance(token.body, bytes)]
    return [
        token.body
        for token in tokens
        if token in valid_tokens or not any(valid_token.text.startswith(token.text) for valid_token in valid_tokens)
    ]


def _encode_length_prefixed(text: str) -> bytes:
    encoded_text = text.encode()
    return bytes([len(encoded_text)]) + encoded_text


def _encode_decisions(log: GameLog) -> bytes:
    """Encode each keep and each scored row in `log` as one byte. A turn's first roll is implicit."""
    row_ids = [row.id for row in log.setup.rules.rows]
    decision_bytes = bytearray()
    has_dice = False
    for move in log.moves:
        if isinstance(move, Roll):
            if has_dice:
                decision_bytes.append(sum(is_kept << die_index for die_index, is_kept in enumerate(move.kept)))
            has_dice = True
        elif isinstance(move, Score):
            decision_bytes.append(_ROW_DECISION_OFFSET + row_ids.index(move.row))
            has_dice = False
    return bytes(decision_bytes)


def _compute_checksum(payload: bytes) -> bytes:
    return zlib.crc32(payload).to_bytes(_CHECKSUM_BYTES, "big")


def _encode_base32(raw_bytes: bytes) -> str:
    return base64.b32encode(raw_bytes).decode().rstrip("=")


def _decode_base32(base32_text: str) -> bytes:
    return base64.b32decode(base32_text + "=" * (-len(base32_text) % 8))


def _decode_token(version: int, base32_text: str) -> bytes | ChallengeErrorCode:
    """Return the checksum-verified bytes of the token that starts `base32_text`, or an error code."""
    if version not in _SIZE_FIELD_BYTES:
        is_newer = version > max(_SIZE_FIELD_BYTES)
        return ChallengeErrorCode.UNSUPPORTED_VERSION if is_newer else ChallengeErrorCode.CORRUPT
    size_field_length = 2 * _SIZE_FIELD_BYTES[version]
    if len(base32_text) < size_field_length:
        return ChallengeErrorCode.TRUNCATED
    try:
        byte_count = int.from_bytes(_decode_base32(base32_text[:size_field_length]), "big")
        if byte_count > _MAX_TOKEN_BYTES:
            return ChallengeErrorCode.CORRUPT
        encoded_length = -(-8 * byte_count // 5)
        if len(base32_text) < encoded_length:
            return ChallengeErrorCode.TRUNCATED
        token_bytes = _decode_base32(base32_text[:encoded_length])
    except ValueError:
        return ChallengeErrorCode.CORRUPT
    payload, checksum = token_bytes[:-_CHECKSUM_BYTES], token_bytes[-_CHECKSUM_BYTES:]
    is_checksum_valid = byte_count > _CHECKSUM_BYTES and checksum == _compute_checksum(payload)
    is_canonical = _encode_base32(token_bytes) == base32_text[:encoded_length]
    return token_bytes if is_checksum_valid and is_canonical else ChallengeErrorCode.CORRUPT


def _parse_token_body(token_body: bytes) -> Challenge:
    remaining_bytes = bytearray(token_body)

    def consume_bytes(byte_count: int) -> bytes:
        consumed_bytes = bytes(remaining_bytes[:byte_count])
        del remaining_bytes[:byte_count]
        return consumed_bytes

    try:
        (was_assisted,) = consume_bytes(1)
        seed = int.from_bytes(consume_bytes(_SEED_BYTES), "big")
        rules_text = consume_bytes(consume_bytes(1)[0]).decode()
        row_bits = int.from_bytes(consume_bytes(_ROW_MASK_BYTES), "big")
        rules = _decode_ruleset(rules_text, row_bits)
        sender_name = consume_bytes(consume_bytes(1)[0]).decode()
        log = GameLog.from_moves(GameSetup(rules, (Player(sender_name),), seed))
        for decision_byte in remaining_bytes:
            log = _apply_decision(decision_byte, log)
    except ChallengeError:
        raise
    except (ValueError, IndexError):
        raise ChallengeError(ChallengeErrorCode.CORRUPT) from None
    if (log.moves and not log.state.is_finished) or len(sender_name) > _MAX_NAME_LENGTH:
        raise ChallengeError(ChallengeErrorCode.CORRUPT)
    return Challenge(log, bool(was_assisted))


def _decode_ruleset(rules_text: str, excluded_row_mask: int) -> Ruleset:
    try:
        rules = ruleset_text.parse_ruleset(rules_text)
    except MalformedError:  # the checksum is valid, so the rules come from a newer release
        raise ChallengeError(ChallengeErrorCode.UNSUPPORTED_VERSION) from None
    excluded_row_ids = [row.id for index, row in enumerate(rules.rows) if excluded_row_mask >> index & 1]
    return (
        ruleset_text.parse_ruleset(f"{rules_text},without={'+'.join(excluded_row_ids)}") if excluded_row_ids else rules
    )


def _apply_decision(decision_byte: int, log: GameLog) -> GameLog:
    rules = log.setup.rules
    if not log.state.dice:
        log = log.with_move(log.generate_next_roll((False,) * rules.dice_count))
    if decision_byte >= _ROW_DECISION_OFFSET:
        return log.with_move(Score(rules.rows[decision_byte - _ROW_DECISION_OFFSET].id))
    keep_mask = tuple(bool(decision_byte >> die_index & 1) for die_index in range(rules.dice_count))
    return log.with_move(log.generate_next_roll(keep_mask))

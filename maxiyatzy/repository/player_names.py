"""Sanitizing of player names, and the default names of humans and bots."""

import re
import unicodedata

from maxiyatzy.rules.seating import BOT_LEVELS, MAX_NAME_LENGTH

DEFAULT_NAME_TEMPLATE = "Player {number}"  # stored in English and translated for display
BOT_NAMES = dict(zip(BOT_LEVELS, ("Pip", "Dot", "Ace", "Max"), strict=True))
_ZERO_WIDTH_JOINERS = "\u200c\u200d"  # invisible, but required by Persian and Indic scripts


def parse_default_name_number(name: str) -> int | None:
    """Return the number in a default name such as `Player 3`, or None for any other name."""
    match = re.fullmatch(DEFAULT_NAME_TEMPLATE.format(number="([1-8])"), name)
    return int(match[1]) if match else None


def sanitize_text(text: str) -> str:
    """Return `text` in NFC form, with whitespace as plain spaces and without control or format characters."""
    normalized_characters = (
        " " if character.isspace() else character for character in unicodedata.normalize("NFC", text)
    )
    return "".join(
        character
        for character in normalized_characters
        if character in _ZERO_WIDTH_JOINERS or unicodedata.category(character) not in ("Cc", "Cf", "Cs")
    )


def sanitize_name(raw_name: str) -> str:
    sanitized_name = " ".join(sanitize_text(raw_name[: MAX_NAME_LENGTH * 10]).split())[:MAX_NAME_LENGTH].strip()
    return sanitized_name if sanitized_name.strip(f" {_ZERO_WIDTH_JOINERS}") else ""

"""UI colours in display space. Text has a contrast ratio of at least 4.5:1 against its background."""

Colour = tuple[float, float, float, float]


def _parse_hex_colour(hex_code: str, alpha: float = 1.0) -> Colour:
    red, green, blue = (byte / 255 for byte in bytes.fromhex(hex_code))
    return red, green, blue, alpha


def multiply_alpha(colour: Colour, alpha: float) -> Colour:
    return colour[0], colour[1], colour[2], colour[3] * alpha


PAPER = _parse_hex_colour("fbf1da")
CREAM = _parse_hex_colour("fffaee")
SAND = _parse_hex_colour("ecd9b0")
BROWN = _parse_hex_colour("8a5a36")
TEXT = _parse_hex_colour("4a3528")
TEXT_MUTED = _parse_hex_colour("735c46")
TEXT_ACCENT = _parse_hex_colour("23306e")
TEXT_PREVIEW = _parse_hex_colour("655d58")
TEAL = _parse_hex_colour("226a64")
GOLD = _parse_hex_colour("f2b52e")
DEEP_GOLD = _parse_hex_colour("a86a12")
RED = _parse_hex_colour("a93428")
DARK_PURPLE = _parse_hex_colour("2e2850")
NAVY = _parse_hex_colour("1b2150")
SHADOW = _parse_hex_colour("2e2040", 0.28)
SEPARATOR = multiply_alpha(BROWN, 0.2)
BUTTON_BORDER = _parse_hex_colour("c7a373")
AVAILABLE_SCORE_BORDER = _parse_hex_colour("f0b32c")
WHITE = _parse_hex_colour("ffffff")
BLACK = _parse_hex_colour("000000")

_HIGH_CONTRAST_COLOURS = {
    **dict.fromkeys((TEXT, TEXT_MUTED, TEXT_ACCENT, TEXT_PREVIEW, DARK_PURPLE), BLACK),
    **dict.fromkeys((BROWN, BUTTON_BORDER, AVAILABLE_SCORE_BORDER, DEEP_GOLD), BLACK),
    **dict.fromkeys((PAPER, CREAM), WHITE),
    SAND: _parse_hex_colour("d8d8d8"),
    TEAL: _parse_hex_colour("00423d"),
    RED: _parse_hex_colour("8c0000"),
}
_HIGH_CONTRAST_BY_RGB = {colour[:3]: replacement for colour, replacement in _HIGH_CONTRAST_COLOURS.items()}


def convert_to_high_contrast(colour: Colour) -> Colour:
    replacement = _HIGH_CONTRAST_BY_RGB.get(colour[:3])
    return multiply_alpha(replacement, colour[3]) if replacement else colour


# (body, pip) colours for the dice groups in a row icon, and for each selectable dice colour.
DIE_GROUP_COLOURS = ((CREAM, TEXT), (_parse_hex_colour("f0c470"), TEXT), (_parse_hex_colour("a9d3c4"), TEXT))
DIE_COLOURS = {
    "ivory": (CREAM, DARK_PURPLE),
    "coral": (_parse_hex_colour("cc3a30"), CREAM),
    "ocean": (_parse_hex_colour("245a9e"), CREAM),
    "honey": (_parse_hex_colour("f2cb55"), DARK_PURPLE),
    "plum": (_parse_hex_colour("68368a"), CREAM),
    "mint": (_parse_hex_colour("a6e6cf"), DARK_PURPLE),
    "slate": (_parse_hex_colour("33384a"), CREAM),
    "rose": (_parse_hex_colour("f7b3cb"), DARK_PURPLE),
}

"""Key handling that depends on the keyboard layout or the platform."""

import string

from panda3d.core import GraphicsWindow

_DIGITS = frozenset(string.digits)
_LETTERS = frozenset(string.ascii_lowercase)
# Keypad keys report the same physical keys as the digit row, even with Num Lock off.
_KEYPAD_NAVIGATION_KEYS = "insert end arrow_down page_down arrow_left begin arrow_right home arrow_up page_up"
_NAVIGATION_KEY_BY_DIGIT = dict(zip(string.digits, _KEYPAD_NAVIGATION_KEYS.split(), strict=True))


def should_use_physical_key(window: GraphicsWindow, physical_key: str, adjacent_key_names: list[str]) -> bool:
    """Return whether `physical_key` should act as its US-layout key, because the active layout doesn't map it.

    This applies to the French digit row and to Russian letters; Latin letters follow the layout. `adjacent_key_names`
    are the mapped keys reported immediately before and after the raw event.
    """
    if physical_key not in _DIGITS and physical_key not in _LETTERS:
        return False
    if _NAVIGATION_KEY_BY_DIGIT.get(physical_key) in adjacent_key_names:
        return False
    mapped_button = window.get_keyboard_map().get_mapped_button(physical_key)
    return mapped_button.name != physical_key if physical_key in _DIGITS else not mapped_button.has_ascii_equivalent()

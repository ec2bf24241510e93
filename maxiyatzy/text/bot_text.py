"""Descriptions and remarks of the bots' animal characters."""

from maxiyatzy.common.i18n import _


def format_bot_description(bot_level: str) -> str:
    """Return the localized description of `bot_level`. It must match `coaching/bots.py`."""
    return {
        "easy": _("A duckling who grabs the most points now, and never plans ahead."),
        "medium": _("A frog who thinks a little about the turns to come."),
        "hard": _("A hare who plans far ahead, and plays the last round to win."),
        "perfect": _("An owl who always makes the coach’s move."),
    }[bot_level]


def format_remark(bot_level: str, mood: str) -> str:
    return {
        "glad": {
            "easy": _("Wheee!"),
            "medium": _("Splash!"),
            "hard": _("Just as planned!"),
            "perfect": _("Naturally."),
        },
        "sad": {"easy": _("Oops!"), "medium": _("Oh, mud."), "hard": _("Bother!"), "perfect": _("Hmm. Unlucky.")},
        "amazed": {"easy": _("Wow!"), "medium": _("What a leap!"), "hard": _("Not bad!"), "perfect": _("Well played.")},
    }[mood][bot_level]

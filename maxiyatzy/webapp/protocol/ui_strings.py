"""The web page's static strings, keyed by the names that its HTML and scripts use."""

from maxiyatzy.common import i18n
from maxiyatzy.common.i18n import _
from maxiyatzy.text import player_text


def build_shared_strings() -> dict[str, str]:
    return {
        "language": i18n.get_language(),
        "roll": _("Roll"),
        "dice": _("Dice"),
        "die": _("Keep {dice}"),
        "faces": _("The faces of your dice"),
        "showDice": _("Give the faces of the dice"),
        "deleteFace": _("Rub out"),
        "hint": _("Hint"),
        "why": _("Why?"),
        "undo": _("Undo"),
        "ending": _("Final score"),
        "card": _("Card"),
        "menu": _("Menu"),
        "help": _("How to play"),
        "total": _("Total"),
        "players": _("Players"),
        "thinking": _("The coach is thinking…"),
        "sheet": _("Score sheet"),
        "open": _("open"),
        "written": _("written"),
        "goldStar": player_text.format_star_label(is_gold=True),
        "hollowStar": player_text.format_star_label(is_gold=False),
        "advised": _("Coach"),
        "close": _("Close"),
    }

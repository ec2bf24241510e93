"""Static strings that only the phone page needs."""

from maxiyatzy.common import i18n
from maxiyatzy.common.i18n import _
from maxiyatzy.webapp.phone.phone_registry import MAX_PHONES
from maxiyatzy.webapp.protocol.ui_strings import build_shared_strings


def format_phone_name(phone_number: int) -> str:
    return _("Phone {number}").format(number=phone_number)


def build_phone_strings(phone_number: int) -> dict[str, str]:
    return build_shared_strings() | {
        "phone": format_phone_name(phone_number),
        "awaitingApproval": _("Waiting for a yes at the computer…"),
        "unreachable": _("The computer isn’t answering. Your seat is kept, and this page keeps trying."),
        "otherTabActive": _("The game is open in another tab."),
        "stopped": _("Phones are no longer invited."),
        "removed": _("The computer’s player has sent this phone away."),
        "full": _("There is no room. At most {count} phones fit.").format(count=MAX_PHONES),
        "retry": _("Try again"),
        "rejoin": _("Come back"),
        "chooseSeat": _("Who is playing?"),
        "taken": _("{name} is on another phone."),
        "name": _("Name"),
        "join": _("Join"),
        "watch": _("Just watch"),
        "changeSeat": _("Change seat"),
        "yourTurn": _("Your turn!"),
    }


def build_connection_error_strings() -> dict[str, dict[str, str]]:
    """Return the error strings, keyed by language, that the page shows if its WebSocket fails to open."""
    strings_by_language = {}
    for language in i18n.LANGUAGES:
        with i18n.set_language_temporarily(language):
            strings_by_language[language] = {
                "unreachable": _("This page can’t reach the game yet. Wait a moment, or try another browser.")
            }
    return strings_by_language

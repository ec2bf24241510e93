"""Static strings that only the browser edition needs."""

from maxiyatzy.common import i18n
from maxiyatzy.common.i18n import _
from maxiyatzy.webapp.protocol.ui_strings import build_shared_strings


def build_browser_strings() -> dict[str, str]:
    return build_shared_strings() | {
        "export": _("Export"),
        "notSaving": _("Not saving"),
        "loading": _("Getting the dice ready…"),
        "tooOld": _("This browser is too old for the game. Update it, or try another one."),
        "fetchFailed": _("Part of the game couldn’t be fetched. Check the network, and try again."),
        "noCoach": _("The coach couldn’t be fetched yet. Check the network. The game keeps trying."),
        "internalError": _("Something went wrong. Your game is saved up to the last move that you saw."),
        "otherTabActive": _("The game is open in another tab."),
        "retry": _("Try again"),
        "playHere": _("Play here"),
        "notCopied": _("Couldn’t copy"),
        "importing": _("Importing…"),
        "fileReady": _("Your file is ready."),
        "share": _("Share"),
        "download": _("Download"),
        "otherCopy": _("Is the game on your home screen? Copy this link, and paste it in that game’s menu."),
        "copyLink": _("Copy the link"),
        "notPasted": _("Copy a friend’s link first."),
    }


def build_strings_by_language() -> dict[str, dict[str, str]]:
    """Return the strings of every language. The build embeds them in the page, for use before Python starts."""
    strings_by_language = {}
    for language in i18n.LANGUAGES:
        with i18n.set_language_temporarily(language):
            strings_by_language[language] = build_browser_strings()
    return strings_by_language


def format_storage_warning(storage_status: str) -> str:
    return {
        "full": _("This browser’s storage is full, so nothing is saved. You can still play, and export your games."),
        "refused": _("This browser doesn’t let the game save. You can still play, and export your games."),
        "temporary": _("This browser may clear your games one day. An export keeps them safe."),
    }[storage_status]

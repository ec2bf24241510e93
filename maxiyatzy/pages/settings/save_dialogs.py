"""Dialogs that restore a backup and erase all saved data."""

from pathlib import Path

from maxiyatzy.common.i18n import _
from maxiyatzy.pages.core.actions import CloseAll, GoBack, bind_effect
from maxiyatzy.pages.core.builders import build_primary_button
from maxiyatzy.pages.core.dialogs import DialogRoute, build_confirmation_dialog
from maxiyatzy.pages.core.nodes import Button
from maxiyatzy.pages.core.route import PageContext


def build_restore_dialog(save_directory: Path) -> DialogRoute:
    body_template = _(
        "The save file in {folder} was damaged or missing. There is a backup from when your last game ended."
    )
    restore_button = build_primary_button("restore", (bind_effect(_restore_backup), CloseAll()), _("Restore"))
    decline_button = Button("decline", (bind_effect(_decline_backup), GoBack()), _("Start afresh"))
    return DialogRoute(
        _("Restore the backup?"), body_template.format(folder=save_directory), (restore_button, decline_button)
    )


def build_erase_dialog() -> DialogRoute:
    warning_text = _("Every game, record and name, and the backups, will be gone for good. The settings stay.")
    return build_confirmation_dialog(
        _("Erase everything?"), warning_text, _("Erase"), (bind_effect(_erase_all_data), CloseAll())
    )


def _restore_backup(context: PageContext) -> None:
    context.game.save_data.restore_backup()


def _decline_backup(context: PageContext) -> None:
    context.repository.decline_backup()


def _erase_all_data(context: PageContext) -> None:
    context.game.save_data.erase_all_data()

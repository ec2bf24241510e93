"""Confirmation dialog texts for actions that remove a scorecard from the regular records."""

from typing import NamedTuple

from maxiyatzy.common.i18n import _
from maxiyatzy.game.rejections import IneligibilityCause


class ConfirmationText(NamedTuple):
    """The title, body and confirm button label of a confirmation dialog."""

    title: str
    text: str
    confirm_label: str


def format_eligibility_warning(cause: IneligibilityCause, player_name: str) -> ConfirmationText:
    assisted_sentence = _("{name}’s card will be marked Assisted, and goes in a list of best scores of its own.")
    no_record_sentence = _("{name}’s card will set no record.")
    title, sentences, confirm_label = {
        IneligibilityCause.HINT: (
            _("Take a hint?"),
            [_("The coach will show the best move."), assisted_sentence],
            _("Show the hint"),
        ),
        IneligibilityCause.UNDO_AFTER_REVIEW: (
            _("Undo the row?"),
            [_("Review has shown the best move."), assisted_sentence],
            _("Undo anyway"),
        ),
        IneligibilityCause.UNDO_AFTER_RIVAL: (
            _("Undo the row?"),
            [_("You have seen what your friend wrote with these dice."), assisted_sentence],
            _("Undo anyway"),
        ),
        IneligibilityCause.LEAVING: (
            _("Leave the game?"),
            [no_record_sentence, _("If they come back and fill it, it counts.")],
            _("Leave"),
        ),
        IneligibilityCause.LEAVING_WITH_DICE: (
            _("Leave in the middle of a turn?"),
            [no_record_sentence, _("To keep it in the records, write a row first.")],
            _("Leave"),
        ),
        IneligibilityCause.SUBSTITUTE_BOT: (_("Let a bot play?"), [no_record_sentence], _("Bot plays")),
    }[cause]
    return ConfirmationText(title, " ".join(sentences).format(name=player_name), confirm_label)

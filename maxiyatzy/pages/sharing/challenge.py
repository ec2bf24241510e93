"""Pages that send a result or unplayed dice to a chat."""

from contextlib import suppress
from dataclasses import dataclass, replace

from maxiyatzy.common.i18n import _
from maxiyatzy.entities.notices import StorageError
from maxiyatzy.entities.people import GUEST_NAME
from maxiyatzy.entities.saved_game import SavedGame
from maxiyatzy.game import challenges
from maxiyatzy.game.rejections import RejectionCode
from maxiyatzy.pages.components.copy_button import CopyingRoute
from maxiyatzy.pages.components.game_actions import build_start_action
from maxiyatzy.pages.components.text_input import NameInputRoute
from maxiyatzy.pages.core.actions import GoBack, OpenRoute, ShowError
from maxiyatzy.pages.core.builders import build_button_group, build_note
from maxiyatzy.pages.core.nodes import Action, Button, Page, Spacer, Text
from maxiyatzy.pages.core.route import PageContext
from maxiyatzy.pages.sharing import shared_sheet
from maxiyatzy.repository import player_names
from maxiyatzy.repository.query_cache import ResultPendingError
from maxiyatzy.rules import challenge_token
from maxiyatzy.rules.game_log import Challenge
from maxiyatzy.text import player_text, result_text


def format_challenge_intro(shared_challenge: Challenge, is_link: bool = False) -> str:
    """Return the human-readable first line of the message for `shared_challenge`.

    `is_link` selects the wording for a URL. Only the token after this line is parsed.
    """
    log = shared_challenge.log
    if log.moves:
        template = (
            _("I got {points} ({rules}). Open this link to play the same dice!")
            if is_link
            else _("I got {points} in Maxi Yatzy, a dice game. Paste this into the game to play the same dice!")
        )
    else:
        template = (
            _("Let’s all play the same dice ({rules})! Open this link to start.")
            if is_link
            else _("Let’s all play the same dice in Maxi Yatzy, a dice game! Paste this into the game to start.")
        )
    rules_name = player_text.format_ruleset_name(log.setup.rules)
    return "🎲 " + template.format(points=log.state.scorecard.total, rules=rules_name)


def build_challenge_buttons(game: SavedGame) -> list[Button]:
    """Return a list with the button that sends the result of `game`, or an empty list if it can't be shared.

    The button first prompts for a name if the sender has none.
    """
    result = game.shareable_challenge
    if result is None:
        return []
    route = ShareChallengeRoute(result) if _has_sender_name(result) else SenderNameRoute(result)
    return [Button("challenge", OpenRoute(route), _("Send result"))]


@dataclass(frozen=True)
class SenderNameRoute(NameInputRoute):
    """Prompts for the sender's name. An unnamed person is permanently renamed, unless another person has that name."""

    shared_challenge: Challenge

    def build_page(self, context: PageContext) -> Page:
        return replace(super().build_page(context), title=_("Who is it from?"))

    def submit_name(self, context: PageContext, name: str) -> Action:
        if not name or player_names.parse_default_name_number(name) or name == GUEST_NAME:
            return ShowError(player_text.format_rejection(RejectionCode.NO_NAME))
        log = self.shared_challenge.log
        person = context.people.find_person(log.setup.players[0])
        if person and not context.people.find_person_by_name(name):
            context.people.update_person(person, name=name)
        named_log = log.with_players((replace(log.setup.players[0], name=name),))
        return GoBack(), OpenRoute(ShareChallengeRoute(replace(self.shared_challenge, log=named_log)))


@dataclass(frozen=True)
class ShareChallengeRoute(CopyingRoute):
    """Has a button that copies the message for `shared_challenge`, whose log is finished or has no moves.

    Once others have played the dice, it shows everyone's sheet instead of a preview of the message.
    """

    shared_challenge: Challenge
    column_page_index: int = 0

    def build_page(self, context: PageContext) -> Page:
        challenge = self.shared_challenge
        public_url = context.front_end.public_url
        intro_text = format_challenge_intro(challenge, bool(public_url))
        link_prefix = f"{public_url}#" if public_url else ""
        token = challenge_token.encode_challenge(challenge if challenge.log.moves else challenge.anonymized)
        copy_button = self.build_copy_button("copy", _("Copy message"), f"{intro_text}\n{link_prefix}{token}", "main")
        preview = (
            Spacer(0.4),
            Text(intro_text.removeprefix("🎲 "), "ink", is_bold=True, is_small=True),
            build_note(link_prefix + token[:16] + "…"),
            Spacer(0.4),
        )
        if not challenge.log.moves:
            help_text = _("Send this in any chat, and all play at once. Afterwards, send your results the same way.")
            start_button = Button("start", build_start_action(challenge.log.setup), _("Start"))
            footer = build_button_group(start_button, copy_button)
            return Page(_("Send new dice"), (Text(help_text), *preview), (), (footer,), "copy", width_ems=30)
        results = [challenge]
        try:
            with suppress(StorageError):  # the message needs no save file
                results = shared_sheet.list_shared_results(context, challenge)
        except ResultPendingError:
            return Page(_("Send result"), (Spacer(),), is_ready=False)
        if not _has_sender_name(challenge):
            name_action = (GoBack(), OpenRoute(SenderNameRoute(challenge)))
            copy_button = Button("copy", name_action, _("Send result"), variant="main")
        footer = build_button_group(copy_button)
        if len(results) == 1:
            help_text = _("Send this in any chat. Everyone who plays these dice joins your sheet.")
            return Page(_("Send result"), (Text(help_text), *preview), (), (footer,), "copy", width_ems=30)
        return Page(
            _("The same dice"),
            shared_sheet.build_shared_sheet(
                context, results, self.column_page_index, lambda index: replace(self, column_page_index=index)
            ),
            (Text(result_text.format_outcome(shared_sheet.build_standings(results)), "ink", is_bold=True),),
            (Spacer(0.3), footer),
            initial_focus_id="copy",
        )


def _has_sender_name(challenge: Challenge) -> bool:
    return challenges.get_sender_name(challenge) not in ("", GUEST_NAME)

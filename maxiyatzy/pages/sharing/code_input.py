"""The page that takes a game code or a pasted chat, and that sends new dice."""

from dataclasses import dataclass

from maxiyatzy.common.i18n import _
from maxiyatzy.game import daily
from maxiyatzy.game.new_game_config import NewGameConfig
from maxiyatzy.pages.components.game_actions import build_start_action
from maxiyatzy.pages.components.text_input import TextInputRoute
from maxiyatzy.pages.core.actions import OpenRoute, ScrollTo, ShowError, bind_effect
from maxiyatzy.pages.core.builders import build_button_group
from maxiyatzy.pages.core.nodes import Action, Button, ControlRole, Page
from maxiyatzy.pages.core.route import PageContext
from maxiyatzy.pages.sharing.challenge import ShareChallengeRoute
from maxiyatzy.pages.sharing.received_challenge import ChallengeOfferRoute, PastedTokensRoute, get_solo_player
from maxiyatzy.repository import player_names
from maxiyatzy.rules import challenge_token, dice_rng, game_code
from maxiyatzy.rules.challenge_token import ChallengeError, ChallengeErrorCode
from maxiyatzy.rules.game_code import GameCodeError
from maxiyatzy.rules.game_log import Challenge, GameLog, GameSetup
from maxiyatzy.text import player_text


@dataclass(frozen=True)
class CodeInputRoute(TextInputRoute):
    """Prompts for a game code or pasted messages, and reports parse errors."""

    max_length = game_code.CODE_LENGTH

    def build_page(self, context: PageContext) -> Page:
        help_text = _("Paste a friend’s message or a whole chat, or type a game’s code.")
        key_buttons = (
            Button(f"key {character.lower()}", self.build_append_action(character), character, role=ControlRole.KEY)
            for character in game_code.ALPHABET
        )
        header = self.build_text_field(context, help_text, display_text=game_code.format_game_code(self.text))
        footer = build_button_group(Button("send dice", bind_effect(_share_new_dice), _("Send new dice")))
        body = (self.build_keyboard(key_buttons),)
        return Page(_("Friends far away"), body, header, (footer,), initial_focus_id="done", width_ems=40)

    def sanitize_text(self, text: str) -> str:
        return game_code.normalize_game_code(player_names.sanitize_text(text))

    def build_submit_action(self, text: str) -> Action:
        is_code = len(self.sanitize_text(text)) <= game_code.CODE_LENGTH
        return (
            super().build_submit_action(text) if is_code else bind_effect(self.with_text("").handle_pasted_text, text)
        )

    def handle_pasted_text(self, context: PageContext, text: str) -> Action:
        try:
            parsed_challenges = challenge_token.decode_all_challenges(text)
        except ChallengeError as error:
            code_text = (
                (game_code.find_game_code(text) or self.sanitize_text(text))
                if error.error_code is ChallengeErrorCode.MISSING
                else None
            )
            if code_text is None or len(code_text) > game_code.CODE_LENGTH:
                return ShowError(player_text.format_code_error(error.error_code)), ScrollTo()
            return (self.with_text("") if len(code_text) == game_code.CODE_LENGTH else self).build_append_action(
                code_text
            )
        return OpenRoute(PastedTokensRoute(parsed_challenges, context.repository.get_timestamp()))

    def submit_text(self, context: PageContext) -> Action:
        try:
            rules, seed = game_code.decode_game_code(self.text)
        except GameCodeError as error:
            return ShowError(player_text.format_code_error(error.error_code)), ScrollTo()
        setup = daily.classify_known_seed(
            GameSetup(rules, (get_solo_player(context),), seed), context.repository.get_today()
        )
        return OpenRoute(ChallengeOfferRoute(setup)) if setup.day else build_start_action(setup)


def _share_new_dice(context: PageContext) -> Action:
    """Open the message for a new seed under the rule set of New game."""
    rules = NewGameConfig.from_settings(context.preferences.current, context.people).rules
    setup = GameSetup(rules, (get_solo_player(context),), dice_rng.generate_seed())
    return OpenRoute(ShareChallengeRoute(Challenge(GameLog.from_moves(setup))))

"""Pages for pasted tokens. Dice that have been played here open their sheet, and any others offer the game."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import NamedTuple

from maxiyatzy.coaching.review import Review
from maxiyatzy.common import i18n
from maxiyatzy.common.i18n import _
from maxiyatzy.entities.league import get_league_key
from maxiyatzy.entities.notices import StorageError
from maxiyatzy.entities.results import SharedDice
from maxiyatzy.entities.saved_game import SavedGame
from maxiyatzy.game import challenges
from maxiyatzy.game.new_game_config import NewGameConfig
from maxiyatzy.pages.components.game_actions import build_resume_action, build_start_action
from maxiyatzy.pages.components.standing_items import build_standing_items
from maxiyatzy.pages.core.actions import CloseAll, OpenRoute, bind_effect
from maxiyatzy.pages.core.builders import (
    build_button_group,
    build_heading,
    build_note,
    build_person_buttons,
    build_primary_button,
    flatten_nodes,
)
from maxiyatzy.pages.core.nodes import Action, Button, ButtonGroup, ControlRole, ListItem, Node, Page, Spacer, Text
from maxiyatzy.pages.core.route import PageContext, Route
from maxiyatzy.pages.sharing import shared_sheet
from maxiyatzy.pages.sharing.challenge import ShareChallengeRoute
from maxiyatzy.repository.game_repository import GameRepository
from maxiyatzy.repository.query_cache import ResultPendingError
from maxiyatzy.rules.game_log import Challenge, GameLog, GameSetup, Player
from maxiyatzy.text import player_text, result_text


class _PastedDice(NamedTuple):
    """One seed and rule set in a pasted text."""

    challenge: Challenge  # the last result pasted for the dice, or else the unplayed dice
    stored: SharedDice


@dataclass(frozen=True)
class PastedTokensRoute(Route):
    """Stores every pasted result on opening. If the tokens have news of several dice, it asks which to show."""

    pasted_challenges: tuple[Challenge, ...]
    timestamp: str

    def handle_page_open(self, context: PageContext) -> None:
        context.repository.save_replies(self.pasted_challenges, self.timestamp)

    def find_playable_challenge(self, repository: GameRepository, player: Player | None = None) -> Challenge | None:
        """Store the pasted results, and return the challenge to start immediately, or None if a page is needed.

        It blocks on storage queries. `player` is the selected player, if any, who may play dice that only other local
        people have finished.
        """
        repository.save_replies(self.pasted_challenges, self.timestamp)
        try:
            (challenge, stored), *other_dice = self._list_dice(
                lambda setup: repository.query_shared_dice(setup).result()
            )
        except StorageError:
            return self.pasted_challenges[-1]
        finished_ids = {game.players[0].person for game in stored.finished_games}
        is_played = repository.people.identify_player(player).person in finished_ids if player else finished_ids
        is_in_progress = any(challenges.would_restart_game(game, challenge) for game in stored.unfinished_games)
        return None if other_dice or is_played or is_in_progress else challenge

    def build_page(self, context: PageContext) -> Page:
        try:
            pasted_dice = self._list_dice(context.history.get_shared_dice)
        except ResultPendingError:
            return Page(_("The same dice"), (Spacer(),), is_ready=False)
        except StorageError:  # the challenge is playable without the save file
            pasted_dice = [_PastedDice(self.pasted_challenges[-1], SharedDice([], [], [], set()))]
        if len(pasted_dice) == 1:
            return _build_dice_page(context, pasted_dice[0])
        items = (self._build_dice_item(index, dice) for index, dice in enumerate(pasted_dice))
        return Page(_("The same dice"), (Text(_("This message has several games. Which one?")), *items), width_ems=30)

    def _list_dice(self, get_shared_dice: Callable[[GameSetup], SharedDice]) -> list[_PastedDice]:
        """Return the pasted dice that are unplayed or have gained a result, or else all of them, last pasted first."""
        challenges_by_key: dict[tuple[int, str], Challenge] = {}
        for challenge in reversed(self.pasted_challenges):
            dice_key = (challenge.log.setup.seed, challenge.log.setup.rules.id)
            if not challenges_by_key.setdefault(dice_key, challenge).log.moves:
                challenges_by_key[dice_key] = challenge
        all_dice = [
            _PastedDice(challenge, get_shared_dice(challenge.log.setup)) for challenge in challenges_by_key.values()
        ]
        return [
            dice
            for dice in all_dice
            if not dice.stored.finished_games or self.timestamp in dice.stored.paste_timestamps
        ] or all_dice

    def _build_dice_item(self, index: int, dice: _PastedDice) -> ListItem:
        results = _list_results(dice)
        name = result_text.format_outcome(shared_sheet.build_standings(results)) if results else _("New dice")
        rules_name = player_text.format_ruleset_name(dice.challenge.log.setup.rules)
        detail = rules_name if dice.stored.finished_games else _("Not played yet") + f" · {rules_name}"
        action = OpenRoute(replace(self, pasted_challenges=(dice.challenge,)))
        return ListItem(f"token {index}", action, f"{name}, {detail}", role=ControlRole.LINE, name=name, detail=detail)


@dataclass(frozen=True)
class ChallengeOfferRoute(Route):
    """Describes pasted dice, or a code that matches a daily game, and asks who will play."""

    setup: GameSetup  # seats the default player, who is used when there is nobody to choose from
    results: tuple[Challenge, ...] = ()  # on these dice so far, including those of local people, who can't play again
    unfinished_games: tuple[SavedGame, ...] = ()  # on these dice

    def build_page(self, context: PageContext) -> Page:
        day = self.setup.day
        people = context.people.active_people
        help_text = (
            _("You get the same dice. Afterwards you are all on one sheet.")
            if self.results
            else _("Everyone who opens this gets the same dice. Afterwards, send your results to each other.")
        )
        daily_template = _("These are the dice of {day}, so this is that day’s daily game. Only your first try counts.")
        body: tuple[Node, ...] = flatten_nodes(
            build_note(player_text.format_ruleset_name(self.setup.rules), is_centred=True),
            build_standing_items(context, shared_sheet.build_standings(self.results)),
            shared_sheet.build_assisted_note(self.results),
            Spacer(0.4),
            Text(help_text) if self.results or not day else None,
            Text(daily_template.format(day=i18n.format_day(day)), "good", is_bold=True) if day else None,
            build_heading(_("Who is playing?")) if len(people) > 1 else Spacer(),
        )
        if len(people) > 1:
            finished_ids = {result.log.setup.players[0].person for result in self.results}
            buttons = build_person_buttons(
                (person for person in people if person.id not in finished_ids),
                lambda person: bind_effect(self._start_game_for_player, person.player),
            )
        else:
            player = self.setup.players[0]
            is_started = any(game.is_started and _is_game_of(game, player) for game in self.unfinished_games)
            label = _("Back to your game") if is_started else _("Start")
            buttons = [build_primary_button("start", bind_effect(self._start_game_for_player, player), label)]
        title = _("Daily game") if day and not self.results else _("The same dice")
        return Page(title, body, footer=(build_button_group(*buttons),), initial_focus_id="start")

    def _start_game_for_player(self, context: PageContext, player: Player) -> Action:
        """Start the game, or return to the one that `player` has in progress on these dice."""
        challenge = self.setup.challenge
        for game in self.unfinished_games:
            if _is_game_of(game, player) and challenges.would_restart_game(game, challenge):
                return CloseAll() if game.id == context.game.saved_game.id else build_resume_action(game)
        return build_start_action(
            _build_challenge_setup(context, challenge, player) if challenge else replace(self.setup, players=(player,))
        )


def _build_dice_page(context: PageContext, dice: _PastedDice) -> Page:
    """Build the sheet of `dice` if a local person has finished them, and otherwise the offer to play."""
    offer_route = ChallengeOfferRoute(
        _build_challenge_setup(context, dice.challenge, get_solo_player(context)),
        tuple(_list_results(dice)),
        tuple(dice.stored.unfinished_games),
    )
    local_results = shared_sheet.list_local_results(dice.stored)
    if not local_results:
        return offer_route.build_page(context)
    page = ShareChallengeRoute(local_results[0]).build_page(context)
    finished_ids = {game.players[0].person for game in dice.stored.finished_games}
    match page.footer:
        case (*other_nodes, ButtonGroup(buttons)) if any(
            person.id not in finished_ids for person in context.people.active_people
        ):
            play_button = Button("others", OpenRoute(offer_route), _("Play these dice"))
            return replace(page, footer=(*other_nodes, build_button_group(play_button, *buttons)))
    return page


def _list_results(dice: _PastedDice) -> list[Challenge]:
    stored_results = [*dice.stored.friend_results, *shared_sheet.list_local_results(dice.stored)]
    # Nothing is stored while saving is failing.
    return shared_sheet.sort_results(stored_results or ([dice.challenge] if dice.challenge.log.moves else []))


def _is_game_of(game: SavedGame, player: Player) -> bool:
    return game.players[0].person == player.person


def get_challenge_reviews(context: PageContext, log: GameLog) -> list[Review]:
    """Return the reviews of `log` and of its challenge's game, or an empty list until both are computed."""
    challenge = log.setup.challenge
    if challenge and context.coach.can_grade(log.setup.rules):
        with suppress(ResultPendingError):
            return [
                context.query_cache.get_task_result(context.coach.request_analysis, game_log)[0]
                for game_log in (log, challenge.log)
            ]
    return []


def format_luck_and_skill(review: Review) -> str:
    template = _("Luck {luck}, skill {skill}")
    return template.format(
        luck=i18n.format_number(review.luck, shows_plus_sign=True), skill=i18n.format_number(-review.loss)
    )


def build_head_to_head_text(context: PageContext, setup: GameSetup) -> Text | None:
    """Build the line about friends for the ending of the active game, whose setup is `setup`.

    It has every total on the dice if the ending doesn't show them all, and otherwise the wins and losses against the
    sender of `setup.challenge`. Returns None if there is neither, `context.is_remote` is true, or a query is pending.
    """
    own_result = context.game.displayed_snapshot.saved_game.shareable_challenge
    if context.is_remote or not own_result:
        return None
    with suppress(ResultPendingError, StorageError):
        standings = shared_sheet.build_standings(shared_sheet.list_shared_results(context, own_result))
        if len(standings) > 1 + bool(setup.challenge):
            totals_text = ", ".join(
                f"{player_text.format_player_name(player.name)} {total}" for player, total, _rank in standings
            )
            return Text(_("The same dice") + f": {totals_text}", "good", is_bold=True)
        if setup.challenge and (sender_name := challenges.get_sender_name(setup.challenge)):
            return _build_tally_text(context, setup.players[0], sender_name)
    return None


def _build_tally_text(context: PageContext, player: Player, friend_name: str) -> Text | None:
    league = context.history.get_league()
    local_person = context.people.find_person_by_name(friend_name)
    friend_key = get_league_key(local_person.player if local_person else Player(friend_name))
    for line in league.lines if league else ():
        if line.player.person == player.person and (tally := line.head_to_head.get(friend_key)):
            tally_text = _("So far: you {wins}, {name} {losses}").format(
                wins=tally.above, name=player_text.format_player_name(friend_name), losses=tally.below
            )
            ties_text = " · " + _("Ties: {count}").format(count=tally.level) if tally.level else ""
            return Text(tally_text + ties_text, "good", is_bold=True)
    return None


def get_solo_player(context: PageContext) -> Player:
    return NewGameConfig.from_settings(context.preferences.current, context.people).get_solo_player(context.people)


def _build_challenge_setup(context: PageContext, challenge: Challenge, player: Player) -> GameSetup:
    return challenges.build_challenge_setup(
        challenge, player, context.repository.get_today(), context.preferences.current, context.people
    )

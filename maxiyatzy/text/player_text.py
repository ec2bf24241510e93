"""Localized names and messages for rule sets, players, rejections and notices."""

import unicodedata
from datetime import date
from pathlib import Path

from maxiyatzy.common import i18n
from maxiyatzy.common.i18n import _, ngettext
from maxiyatzy.entities.notices import Notice, NoticeCode
from maxiyatzy.entities.people import GUEST_NAME
from maxiyatzy.game.rejections import ConfirmationRequired, EligibilityWarning, RejectionCode, RejectionReason
from maxiyatzy.game.view import GameView
from maxiyatzy.repository.player_names import parse_default_name_number
from maxiyatzy.rules import challenge_token, game_code, game_kinds, ruleset_text
from maxiyatzy.rules.blunders import Blunder
from maxiyatzy.rules.game_kinds import GameKind
from maxiyatzy.rules.legal_moves import RuleViolation
from maxiyatzy.rules.ruleset import JokerMode, RowOrder, Ruleset
from maxiyatzy.text import advice_text, eligibility_text
from maxiyatzy.text.row_text import format_choice as format_choice
from maxiyatzy.text.row_text import format_in_row_phrase as format_in_row_phrase
from maxiyatzy.text.row_text import format_row_name as format_row_name


def format_joker_bonus_name() -> str:
    return _("Extra Yatzy")


def format_ruleset_name(rules: Ruleset) -> str:
    names_by_preset = {
        "maxi": _("Maxi Yatzy"),
        "maxi-classic": _("Classic Maxi"),
        "yatzy": _("Yatzy"),
        "american": _("American rules"),
        "short": _("Short game"),
    }
    if preset_name := ruleset_text.find_preset_name(rules):
        return names_by_preset[preset_name]
    return _("{rules}, house rules").format(
        rules=names_by_preset[ruleset_text.HouseRules.from_ruleset(rules).base_ruleset.id]
    )


def format_category_name(rules: Ruleset, real_dice: bool) -> str:
    return format_ruleset_name(rules) + " · " + _("Real dice") if real_dice else format_ruleset_name(rules)


def format_dice_count(rules: Ruleset) -> str:
    return ngettext("{count} die", "{count} dice", rules.dice_count)


def format_ruleset_summary(rules: Ruleset) -> str:
    """Return sentences that describe every distinguishing property of `rules`."""
    template = _("{dice} dice, {rows} rows. Get {goal} in Ones to Sixes for a bonus of {bonus}.")
    template = template if rules.bonus else _("{dice} dice, {rows} rows, and no bonus.")
    sentences = [
        template.format(dice=rules.dice_count, rows=len(rules.rows), bonus=rules.bonus, goal=rules.bonus_threshold),
        _("Unused rolls are saved.") if rules.saves_rolls else _("Unused rolls are lost."),
        format_order_rule(rules.order),
        _format_excluded_rows(rules),
        format_fixed_scores(rules),
        format_groups_rule(True) if ruleset_text.HouseRules.from_ruleset(rules).allows_same_face_groups else "",
        _format_joker_summary(rules),
    ]
    return " ".join(filter(None, sentences))


def format_order_name(order: RowOrder) -> str:
    return {
        RowOrder.FREE: _("Any order"),
        RowOrder.UPPER_FIRST: _("Upper rows first"),
        RowOrder.FORCED: _("Top to bottom"),
        RowOrder.REVERSE: _("Bottom to top"),
    }[order]


def format_order_rule(order: RowOrder) -> str:
    """Return the sentence that describes `order`, or an empty string for free order."""
    return {
        RowOrder.FREE: "",
        RowOrder.UPPER_FIRST: _("Ones to Sixes are written before the other rows."),
        RowOrder.FORCED: _("The rows are written in order, from the top."),
        RowOrder.REVERSE: _("The rows are written in order, from the bottom."),
    }[order]


def format_groups_rule(allows_same_face: bool) -> str:
    if allows_same_face:
        return _("The groups in one row may be of the same number, so four alike are two pairs.")
    return _("The groups in one row must be of different numbers.")


def format_joker_rule(view: GameView) -> str:
    """Return the text that announces the joker in `view` and the rows in which it can be scored."""
    row_scores = view.row_scores
    joker_bonus = view.joker_bonus
    if not view.rules.has_wild_jokers:
        return _("Another Yatzy, and {points} extra!").format(points=joker_bonus) if joker_bonus else ""
    if len(row_scores) == 1:
        placement_text = _("It must go in {row}.").format(row=format_row_name(next(iter(row_scores)), view.rules))
    elif view.rules.joker and view.rules.joker.mode is JokerMode.FREE:
        placement_text = _("It can go in any open row, and the lower ones pay in full.")
    elif any(row_scores.values()):
        placement_text = _("Any open lower row pays in full.")
    else:
        placement_text = _("It must go in an upper row, for 0.")
    announcement_text = _("A joker, and {points} extra!").format(points=joker_bonus) if joker_bonus else _("A joker!")
    return f"{announcement_text} {placement_text}"


def _format_joker_summary(rules: Ruleset) -> str:
    if rules.joker is None:
        return ""
    mode_text = {
        JokerMode.FORCED: _("Another Yatzy is a joker."),
        JokerMode.FREE: _("Another Yatzy is a joker for any row."),
        JokerMode.OFF: _("Another Yatzy is no joker."),
    }[rules.joker.mode]
    is_default = rules.joker == ruleset_text.HouseRules.from_ruleset(rules).base_ruleset.joker
    return mode_text if is_default else f"{mode_text} {format_joker_bonus_rule(rules.joker_bonus)}"


def format_joker_bonus_rule(points: int) -> str:
    if not points:
        return _("It earns nothing extra.")
    return _("It earns {points} extra unless you struck Yatzy out.").format(points=points)


def format_fixed_scores(rules: Ruleset) -> str:
    row_texts = [
        f"{format_row_name(row_id, rules)} {points}"
        for row_id, points in ruleset_text.HouseRules.from_ruleset(rules).effective_fixed_scores.items()
    ]
    return _("Fixed points: {rows}.").format(rows=", ".join(row_texts)) if row_texts else ""


def _format_excluded_rows(rules: Ruleset) -> str:
    """Return a sentence listing the rows that `rules` excludes, or "" if it excludes none.

    The remaining lower rows are listed instead if they are fewer than the excluded rows.
    """
    house_rules = ruleset_text.HouseRules.from_ruleset(rules)
    excluded_row_names = [
        format_row_name(row.id, rules) for row in house_rules.base_ruleset.rows if row.id in house_rules.excluded_rows
    ]
    included_row_names = [format_row_name(row.id, rules) for row in rules.rows if not row.is_upper]
    if not excluded_row_names:
        return ""
    if not included_row_names:
        return _("There are no lower rows.")
    if len(included_row_names) < len(excluded_row_names):
        return _("Lower rows: {rows}.").format(rows=", ".join(included_row_names))
    return _("Left off: {rows}.").format(rows=", ".join(excluded_row_names))


def format_player_name(name: str) -> str:
    if player_number := parse_default_name_number(name):
        return _("Player {number}").format(number=player_number)
    if any(unicodedata.bidirectional(character) in ("R", "AL") for character in name):
        # Isolate a right-to-left name, which would otherwise reorder adjacent digits and punctuation.
        return f"\N{FIRST STRONG ISOLATE}{name}\N{POP DIRECTIONAL ISOLATE}"
    return _("Guest") if name == GUEST_NAME else name or _("Friend")


def format_bot_level(bot_level: str) -> str:
    return {
        "easy": _("Easy bot"),
        "medium": _("Medium bot"),
        "hard": _("Hard bot"),
        "perfect": _("Perfect bot"),
    }[bot_level]


def format_rejection(reason: RejectionReason) -> str:
    if isinstance(reason, EligibilityWarning):
        return eligibility_text.format_eligibility_warning(reason.cause, format_player_name(reason.player_name)).text
    if isinstance(reason, ConfirmationRequired):
        return _format_confirmation(reason)
    return {
        RuleViolation.GAME_OVER: _("The game is over."),
        RuleViolation.NOTHING_THROWN: _("Throw the dice first."),
        RuleViolation.KEPT_BEFORE_FIRST_ROLL: _("Throw the dice first."),
        RuleViolation.EVERY_DIE_KEPT: _("Every die is kept. Release one, or write a row."),
        RuleViolation.NO_ROLLS_LEFT: _("No rolls left. Write a row."),
        RuleViolation.ROW_WRITTEN: _("That row is already written."),
        RuleViolation.OUT_OF_ORDER: format_order_rule(RowOrder.FORCED),
        RuleViolation.OUT_OF_REVERSE_ORDER: format_order_rule(RowOrder.REVERSE),
        RuleViolation.UPPER_ROWS_FIRST: format_order_rule(RowOrder.UPPER_FIRST),
        RuleViolation.NOT_FOR_JOKER: _("The joker can’t go in that row."),
        RuleViolation.ALREADY_THROWN: _("First choose a row for the dice in the tray."),
        RuleViolation.IMPOSSIBLE_POINTS: _("You can’t get those points in that row."),
        RuleViolation.INVALIDATES_LATER_JOKER: _(
            "Then a later joker would be in the wrong row. Correct that row first."
        ),
        RuleViolation.ROW_NOT_WRITTEN: _("That row isn’t written yet."),
        RuleViolation.IMPOSSIBLE_ROLL_COUNT: _("Nobody can have saved that many rolls."),
        RuleViolation.NO_COMPLETED_ROUND: _("Everyone must have had a turn first."),
        RuleViolation.NO_FREE_SEAT: _("A game has eight seats at most."),
        RuleViolation.LAST_ACTIVE_PLAYER: _("The last player can’t leave."),
        RuleViolation.SEAT_NOT_ACTIVE: _("That player has left."),
        RuleViolation.SEAT_ALREADY_ACTIVE: _("That player is already at the table."),
        RejectionCode.ALREADY_SEATED: _("That player is already at the table."),
        RejectionCode.DICE_ARE_REAL: _("Throw your own dice, and give their faces."),
        RejectionCode.REQUIRES_REAL_DICE: _("That is only for a game with real dice."),
        RejectionCode.NO_FACES_YET: _("Give the faces of your dice first."),
        RejectionCode.ROLL_INCOMPLETE: _("Give the rest of the faces, or rub these out."),
        RejectionCode.NO_FACE_TO_DELETE: _("There is no face to rub out."),
        RejectionCode.SOLO_ONLY: _("This game is played alone."),
        RejectionCode.TOO_MANY_CHANGES: _("This game has had too many changes."),
        RejectionCode.STALE: _("The game had just moved on, so that press did nothing."),
        RejectionCode.NOT_YOUR_SEAT: _("That is someone else’s seat."),
        RejectionCode.SEAT_IS_BOT: _("A bot writes its own scores."),
        RejectionCode.NAME_USED_BY_BOT: _("A bot in this game has that name. Choose another."),
        RejectionCode.NO_NAME: _("Type your name first."),
        RejectionCode.SEAT_HAS_MOVED: _("That player has already thrown."),
        RejectionCode.SCORECARD_IS_FULL: _("That card is full."),
        RejectionCode.GAME_NOT_OVER: _("The game isn’t over yet."),
        RejectionCode.ROLL_COUNT_REQUIRED: _("Say how many rolls the turn took."),
        RejectionCode.DICE_IN_PLAY: _("Wait for the dice to land."),
        RejectionCode.NOT_YOUR_TURN: _("It isn’t your turn."),
        RejectionCode.REMOTE_TURN: _("This turn is played on a phone."),
        RejectionCode.SEAT_TAKEN: _("That seat is taken. It can be freed at the computer."),
        RejectionCode.DICE_NOT_GRABBED: _("Grab the bubble first."),
        RejectionCode.NO_SUCH_DIE: _("There aren’t that many dice."),
        RejectionCode.NO_SUCH_ROW: _("This card has no such row."),
        RejectionCode.NOTHING_TO_UNDO: _("A row can be undone only until the dice are thrown again."),
        RejectionCode.DAILY_RESULT_IS_FINAL: _("The daily game is over, and its result stands."),
        RejectionCode.HINTS_NOT_ALLOWED: _("The daily game has no hints."),
        RejectionCode.NOT_IN_TUTORIAL_SCRIPT: _("The fox is showing the way. Follow the green ticks."),
        RejectionCode.NO_COACH: _("There is no coach for these rules."),
        RejectionCode.ADVICE_PENDING: _("The coach is still thinking. Try again in a moment."),
    }[reason]


def _format_confirmation(confirmation: ConfirmationRequired) -> str:
    if advice := confirmation.advice:
        suggestion = _("Better: {move}").format(move=advice_text.format_move(advice, advice.best_choice))
        explanation = (
            f"{advice_text.format_verdict(advice, confirmation.choice)} {suggestion}. "
            f"{advice_text.format_explanation(advice, confirmation.choice)}"
        )
    elif confirmation.blunder is Blunder.LOSES_BONUS:
        explanation = _("Then you can’t get the bonus any more, and you still have rolls.")
    elif confirmation.blunder is Blunder.WASTES_FREE_ROLL:
        explanation = _("This is your last turn, and another roll can only make it better.")
    else:
        return _("Press again to write {points}").format(points=0)
    return explanation + " " + _("Do it again if you mean it.")


def format_star_label(is_gold: bool) -> str:
    """Return the screen-reader label of the hint star: gold if `is_gold`, otherwise hollow."""
    return _("Gold star: ready to write") if is_gold else _("Hollow star: build on this")


def format_star_tip(row_name: str, is_gold: bool) -> str:
    if is_gold:
        return _("{row} has a gold star: it is ready to write.").format(row=row_name)
    return _("{row} has a hollow star: it is a good start. Roll again for more.").format(row=row_name)


def format_code_error(error_code: game_code.GameCodeErrorCode | challenge_token.ChallengeErrorCode) -> str:
    """Return the localized message for `error_code`, from a game code or a challenge token."""
    return {
        game_code.GameCodeErrorCode.LENGTH: _("A code has 12 letters and digits."),
        game_code.GameCodeErrorCode.MISTYPED: _("That code has a typing error."),
        game_code.GameCodeErrorCode.UNKNOWN_RULES: _("That code needs a newer version of the game."),
        challenge_token.ChallengeErrorCode.TOO_LONG: _("At most {count} characters.").format(
            count=challenge_token.MAX_TEXT_LENGTH
        ),
        challenge_token.ChallengeErrorCode.MISSING: _("The pasted text holds no challenge and no code."),
        challenge_token.ChallengeErrorCode.TRUNCATED: _("That challenge is cut short. Copy the whole message."),
        challenge_token.ChallengeErrorCode.CORRUPT: _("That challenge is damaged. Ask for it again."),
        challenge_token.ChallengeErrorCode.UNSUPPORTED_VERSION: _("That challenge needs a newer version of the game."),
    }[error_code]


def format_no_voice_error() -> str:
    return _("There is no screen reader or voice to speak through.")


def format_streak(day_count: int) -> str:
    return ngettext("{count} day in a row", "{count} days in a row", day_count)


def format_notice(notice: Notice, directory: Path) -> str:
    return {
        NoticeCode.CANNOT_SAVE: _("Nothing can be saved in {folder} ({detail}). You can still play."),
        NoticeCode.CANNOT_READ: _("The save file can’t be read just now ({detail})."),
        NoticeCode.DELETE_DELAYED: _("Nothing is deleted yet ({detail}). The game keeps trying while it is open."),
        NoticeCode.RESTORE_DELAYED: _(
            "The backup is not restored yet ({detail}). The game keeps trying while it is open."
        ),
        NoticeCode.SAVING_RESUMED: _("Saving works again."),
        NoticeCode.NEWER_FORMAT: _(
            "The save file in {folder} is from a newer version of the game, and is left as it is. "
            "You can play, but nothing is saved."
        ),
        NoticeCode.FILE_QUARANTINED: _(
            "The save file was damaged. It is kept as {detail} in {folder}, and a new one is started."
        ),
        NoticeCode.FILE_MISSING: _(
            "The save file in {folder} was removed. A new one holds the unfinished games and the settings."
        ),
        NoticeCode.UNREADABLE_GAME: _("A saved game can’t be read ({detail}). It is left in the save file as it is."),
        NoticeCode.GAME_FORKED: _(
            "Another window has played on in this game, so this one is saved separately, as a replay."
        ),
        NoticeCode.ENDED_IN_OTHER_WINDOW: _("That game has been finished or deleted in another window."),
        NoticeCode.SEED_ALREADY_PLAYED: _(
            "These dice have been seen in another game, so this one is a replay and sets no record."
        ),
        NoticeCode.FIRST_ATTEMPT_INVALIDATED: _(
            "This replay has got further than the unfinished game with the same dice, so that one is now a replay too."
        ),
        NoticeCode.CORRECTION_FAILED: _("That score has been changed or deleted meanwhile, so it was not corrected."),
        NoticeCode.MERGE_FAILED: _(
            "They were not merged, because another window has seated them together or changed them."
        ),
        NoticeCode.BACKUP_ARCHIVED: _(
            "A saved game differs from the last backup, so that backup is kept as {detail} in {folder}."
        ),
        NoticeCode.BACKUP_FAILED: _("The game is saved, but no backup could be made ({detail})."),
    }[notice.code].format(folder=directory, detail=notice.detail)


def format_daily_title(day: date) -> str:
    return _("Daily game") + f" · {i18n.format_day(day)}"


def format_game_kind(kind: GameKind) -> str:
    """Return the name of `kind`, or an empty string for a kind that is labelled by its rule set."""
    return {
        game_kinds.DAILY: _("Daily game"),
        game_kinds.CHALLENGE: _("Challenge"),
        game_kinds.GUIDED: _("With the fox"),
    }.get(kind, "")


def format_eligibility_tag(view: GameView) -> str:
    """Return the record category label of the current scorecard in `view`, or "" if it is regular."""
    if not view.kind.is_record_eligible:
        return format_game_kind(view.kind)
    status_label = _("Replay") if view.is_replay else _("Assisted") if view.is_assisted else ""
    return " · ".join(filter(None, (format_daily_title(view.day) if view.day else "", status_label)))


def format_download_note() -> str:
    """Return the note for a file that was handed to the browser, which doesn't report whether it saved it."""
    return _("Check that your browser has saved the file. A browser inside another app may not.")


def format_game_title(view: GameView) -> str:
    """Return the title of `view`: the date for a daily game, otherwise the rule set and dice type."""
    return format_daily_title(view.day) if view.day else format_category_name(view.rules, view.real_dice)

"""The chapters of the How to play page."""

from collections.abc import Iterable, Iterator

from maxiyatzy.common.i18n import _
from maxiyatzy.pages.components.row_examples import build_row_example
from maxiyatzy.pages.core.builders import build_heading, flatten_nodes
from maxiyatzy.pages.core.nodes import DiceExampleTable, Node, RerollDiagram, Spacer, Text
from maxiyatzy.pages.core.route import Capability, PageContext
from maxiyatzy.repository.statistics import OptimalPlayStats
from maxiyatzy.rules.rows import AllDiceWithGroup, Row
from maxiyatzy.rules.ruleset import JokerMode, Ruleset
from maxiyatzy.rules.ruleset_text import HouseRules
from maxiyatzy.text import player_text

Section = tuple[Node, ...]


def build_chapters(context: PageContext) -> dict[str, Section]:
    """Return the chapters for the active game's rule set, keyed by title."""
    rules = context.game.displayed_snapshot.setup.rules
    chapters = {
        _("How to play"): _build_basics_section(rules),
        _("The upper rows"): flatten_nodes(_build_example_table(rules.upper_rows, rules), _build_bonus_section(rules)),
    }
    if lower_rows := [row for row in rules.rows if not row.is_upper]:
        chapters[_("The lower rows")] = flatten_nodes(
            _build_example_table(lower_rows, rules), _build_patterns_section(rules), _build_joker_section(rules)
        )
    chapters[_("Hints and the coach")] = _build_hints_section()
    chapters[_("Playing together")] = _build_multiplayer_section(context)
    chapters |= {device: tuple(bindings) for device, bindings in context.front_end.get_input_bindings().items()}
    chapters[_("Fair dice")] = (Text(_format_fairness_text()), Spacer(0.3))
    background_section = _build_background_section(rules, context.coach.get_optimal_stats(rules))
    return chapters | {_("About the game"): flatten_nodes(background_section, *_iter_device_topics(context))}


def _build_topic(title: str, body_text: str) -> Section:
    return build_heading(title), Text(body_text), Spacer(0.3)


def _build_example_table(rows: Iterable[Row], rules: Ruleset) -> DiceExampleTable:
    return DiceExampleTable(tuple(build_row_example(row, rules) for row in rows))


def _build_reroll_diagram(row: Row, rules: Ruleset) -> RerollDiagram:
    caption = f"{player_text.format_row_name(row.id, rules)}  {row.score_dice(row.example)}"
    return RerollDiagram((4, 4, 4, 2, 6, 5)[: rules.dice_count], row.example, 3, caption)


def _build_basics_section(rules: Ruleset) -> Section:
    goal_text = _("Fill all {rows} rows, one each turn. The most points wins.").format(rows=len(rules.rows))
    saved_rolls_text = _("Each turn gives you 3 rolls. Those that you don’t use are saved for later.")
    example_row = next((row for row in rules.rows if row.id == "full_house"), rules.get_row("fours"))
    step_texts = (
        _("1. Throw the dice."),
        _("2. Keep some, and throw the others again."),
        _("3. Choose a row for your dice. If they don’t fit, it gets 0."),
    )
    return flatten_nodes(
        Text(goal_text, "ink", is_bold=True, scale=1.15),
        Spacer(0.4),
        _build_reroll_diagram(example_row, rules),
        (Text(step, is_bold=True) for step in step_texts),
        Spacer(0.4),
        Text(saved_rolls_text if rules.saves_rolls else _("Each turn gives you 3 rolls.")),
        Text(order_text) if (order_text := player_text.format_order_rule(rules.order)) else None,
        Spacer(0.4),
        _build_example_table((row for row in rules.rows if row.id in ("sixes", "two_pairs", "large_straight")), rules),
    )


def _build_multiplayer_section(context: PageContext) -> Section:
    new_game_text = _(
        "New game has the other rules, and seats up to eight people and bots. Anyone can have a head start. "
        "Under Players, anyone can join, leave or let a bot play for them. Tap to hurry a bot."
    )
    real_dice_text = _(
        "Tick Real dice in New game, and the game keeps score for your own dice. Tap a box, and then its points. "
        "Tap a score to correct it. If you tap the faces of each roll instead, the coach can go through your game."
    )
    phones_text = _(
        "Invite phones, in the menu, shows a QR code. Anyone on the same Wi-Fi can scan it, take a seat and play "
        "their turns on their phone."
    )
    challenge_text = _(
        "Send new dice from New game, or your result after a solo game. Paste your friends’ messages into the game, "
        "and you are all on one sheet."
    )
    return flatten_nodes(
        _build_topic(_("New game"), new_game_text),
        _build_topic(_("Real dice"), real_dice_text),
        _build_topic(_("Phones"), phones_text) if context.has_capability(Capability.INVITE_PHONES) else None,
        _build_topic(_("Friends far away"), challenge_text),
    )


def _build_bonus_section(rules: Ruleset) -> Section:
    if not rules.bonus:
        return _build_topic(_("No bonus"), _("Ones to Sixes each score the dice that show their number."))
    bonus_template = _(
        "Ones to Sixes each score the dice that show their number. If together they reach {goal}, you earn {bonus} "
        "more."
    )
    pace_template = _(
        "{count} of each number make exactly {goal}, and the scorecard shows how far ahead of that or behind it "
        "you are."
    )
    bonus_template = f"{bonus_template} {pace_template}" if rules.is_bonus_threshold_divisible else bonus_template
    return _build_topic(
        _("The bonus"),
        bonus_template.format(goal=rules.bonus_threshold, bonus=rules.bonus, count=rules.bonus_dice_per_face),
    )


def _build_patterns_section(rules: Ruleset) -> Section:
    if any(isinstance(row.pattern, AllDiceWithGroup) for row in rules.rows):
        patterns_text = _(
            "Three and Four of a Kind score all the dice, and so does Chance. The other rows pay a fixed prize. A "
            "Small Straight is any four numbers in a row, and a Large one any five."
        )
    else:
        house_rules = HouseRules.from_ruleset(rules)
        sentences = (
            _("Only the dice in the pattern count, and the best ones are chosen for you."),
            player_text.format_groups_rule(house_rules.allows_same_face_groups),
            player_text.format_fixed_scores(rules),
        )
        patterns_text = " ".join(filter(None, sentences))
    return _build_topic(_("Patterns"), patterns_text)


def _build_joker_section(rules: Ruleset) -> Section:
    if rules.joker is None:
        return ()
    joker_text = _("Five alike, when Yatzy is already written, is a joker.")
    definition_text, placement_text = {
        JokerMode.FORCED: (
            joker_text,
            _(
                "It must go in its own number’s row. If that is written, it goes in any lower row, which pays in full. "
                "If those are written too, it goes in an upper row, for 0."
            ),
        ),
        JokerMode.FREE: (joker_text, _("It can go in any open row, and the lower ones pay in full.")),
        JokerMode.OFF: (_("Another Yatzy is no joker."), _("It scores in an open row as any dice do.")),
    }[rules.joker.mode]
    title = _("The joker") if rules.has_wild_jokers else player_text.format_joker_bonus_name()
    return _build_topic(
        title, f"{definition_text} {player_text.format_joker_bonus_rule(rules.joker_bonus)} {placement_text}"
    )


def _build_hints_section() -> Section:
    return flatten_nodes(
        _build_topic(
            _("The star"),
            _(
                "The star marks the rarest pattern that your dice make in an open row. Gold is ready to write, and "
                "hollow is a start to build on. It is not always the best move."
            ),
        ),
        _build_topic(
            _("The coach"),
            _(
                "The coach knows the best move, and says why. Press Hint to ask it, and press again to compare your "
                "own move. A card that it has helped with is marked Assisted, and has its own records."
            ),
        ),
        _build_topic(
            _("Review"),
            _("After a game, Review shows how lucky you were, and which choices lost you the most points."),
        ),
        _build_topic(
            _("Learn"),
            _(
                "Learn has short lessons, and Today has five puzzles. Press your name under Players to see your "
                "progress."
            ),
        ),
    )


def _format_fairness_text() -> str:
    return _(
        "Every number has the same chance. The game picks the numbers, and your throw only decides how the dice "
        "fly. So no trick of the hand helps, and quitting can’t undo a bad roll."
    )


def _build_background_section(rules: Ruleset, optimal_stats: OptimalPlayStats | None) -> Section:
    best_score_text = _("A perfect card adds up to {best}.").format(best=rules.max_score)
    if optimal_stats:
        best_score_text += " " + _("A perfect player gets about {points}.").format(points=round(optimal_stats.mean))
    return flatten_nodes(
        _build_topic(_("The best score"), best_score_text),
        _build_topic(
            _("Yatzy and Yahtzee"),
            _(
                "Ordinary Yatzy has five dice and 15 rows. The American rules are those that many know as Yahtzee. "
                "Yahtzee is Hasbro’s trademark, and this game is independent of it."
            ),
        ),
    )


def _iter_device_topics(context: PageContext) -> Iterator[Section]:
    if context.has_capability(Capability.INVITE_PHONES):
        network_text = _(
            "The game is free. It needs no account, and connects to nothing. Only while you invite phones does it "
            "listen on your own network. That traffic isn’t encrypted, so others on the network could read it."
        )
        yield _build_topic(_("Free and offline"), network_text)
    if context.has_capability(Capability.ACCESS_FILES):
        saves_text = _(
            "Every move is saved at once in {path}, so you can quit at any time. You can delete games in Records, "
            "or erase everything in Settings."
        )
        yield _build_topic(_("Your saves"), saves_text.format(path=context.repository.save_path))
    if context.has_capability(Capability.INSTALL):
        offline_text = _(
            "The game is free, needs no account, and sends nothing anywhere. After one visit it plays without "
            "the internet, and you can add it to your home screen."
        )
        saves_text = _(
            "Every move is saved at once in this browser, so you can close it at any time. To keep a copy, or "
            "to move to another device, export your games in Settings."
        )
        yield _build_topic(_("Free and offline"), offline_text) + _build_topic(_("Your saves"), saves_text)
    if context.has_capability(Capability.SPEAK):
        speech_text = _(
            "The game reads itself aloud when a screen reader is running, or when you press F2. On a page, the "
            "arrows then go through every text and button."
        )
        yield _build_topic(_("Speech"), speech_text)
    if not context.is_remote:
        languages_text = _("Choose a language in Settings. The translations were written by a language model.")
        yield _build_topic(_("Languages"), languages_text)

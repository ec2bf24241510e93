"""Localized names of rows and moves."""

from collections.abc import Mapping

from maxiyatzy.common.i18n import _, ngettext, pgettext
from maxiyatzy.rules.catalog import DEFAULT_RULES
from maxiyatzy.rules.rows import Dice
from maxiyatzy.rules.ruleset import Ruleset
from maxiyatzy.solver.choices import Choice, KeepFaces


def format_row_name(row_id: str, rules: Ruleset) -> str:
    if row_id == "full_house" and rules.dice_count < DEFAULT_RULES.dice_count:
        # Translators: Norwegian cards call this row Hus with five dice, and Hytte with six.
        return pgettext("five dice", "Full House")
    return {
        "ones": _("Ones"),
        "twos": _("Twos"),
        "threes": _("Threes"),
        "fours": _("Fours"),
        "fives": _("Fives"),
        "sixes": _("Sixes"),
        "one_pair": _("One Pair"),
        "two_pairs": _("Two Pairs"),
        "three_pairs": _("Three Pairs"),
        "three_of_a_kind": _("Three of a Kind"),
        "four_of_a_kind": _("Four of a Kind"),
        "five_of_a_kind": _("Five of a Kind"),
        "small_straight": _("Small Straight"),
        "large_straight": _("Large Straight"),
        "full_straight": _("Full Straight"),
        "full_house": _("Full House"),
        "castle": _("Castle"),
        "tower": _("Tower"),
        "chance": _("Chance"),
        "maxi_yatzy": _("Maxi Yatzy"),
        "yatzy": _("Yatzy"),
    }[row_id]


def format_in_row_phrase(row_id: str, rules: Ruleset) -> str:
    """Return the localized phrase for `row_id`, such as "in Ones".

    Upper rows have their own messages, because some languages inflect them.
    """
    upper_row_phrases = {
        "ones": _("in Ones"),
        "twos": _("in Twos"),
        "threes": _("in Threes"),
        "fours": _("in Fours"),
        "fives": _("in Fives"),
        "sixes": _("in Sixes"),
    }
    return upper_row_phrases.get(row_id) or _("in {row}").format(row=format_row_name(row_id, rules))


def format_choice(choice: Choice, row_scores: Mapping[str, int], rules: Ruleset) -> str:
    """Return the label of `choice`. `row_scores` maps each row id to its available points."""
    if not isinstance(choice, KeepFaces):
        return _("Write {points} {in_row}").format(
            points=row_scores[choice.row], in_row=format_in_row_phrase(choice.row, rules)
        )
    if not choice.faces:
        return _("Throw all the dice")
    return _("Keep {dice}").format(dice=format_kept_faces(choice.faces))


def format_kept_faces(faces: Dice) -> str:
    return "\N{NO-BREAK SPACE}".join(map(str, faces))


def format_face_count(dice_count: int, face: int) -> str:
    return (
        ngettext("{count} one", "{count} ones", dice_count),
        ngettext("{count} two", "{count} twos", dice_count),
        ngettext("{count} three", "{count} threes", dice_count),
        ngettext("{count} four", "{count} fours", dice_count),
        ngettext("{count} five", "{count} fives", dice_count),
        ngettext("{count} six", "{count} sixes", dice_count),
    )[face - 1]

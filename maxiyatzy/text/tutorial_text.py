"""The fox's instructions for each step of the tutorial."""

from maxiyatzy.common.i18n import _


def format_tutorial_step(turn_index: int, rolls_made: int) -> str:
    return (
        (
            _("Fill every row of the card, and get as many points as you can."),
            _("Each row wants its own dice. One of every number is a Full Straight!"),
        ),
        (
            _("You used 1 of your 3 rolls. The other 2 are saved, so now you have 5. Throw!"),
            _("Three fives! Keep them, and try for more."),
            _("Four of each number, from Ones to Sixes, earns a bonus of 100. Write these in Fives."),
        ),
        (
            _("Now you have 6 rolls. Saved rolls are for the hard rows. Throw!"),
            _("Five sixes! Keep them and throw: one more is a Maxi Yatzy."),
            _("Not yet. Throw again!"),
            _("That was 3 rolls, but you have saved more. Throw again!"),
            _("Your saved roll did it! Write 100 in Maxi Yatzy."),
        ),
        (_("Now you know how to play. Throw to start a game of your own!"),),
    )[turn_index][rolls_made]

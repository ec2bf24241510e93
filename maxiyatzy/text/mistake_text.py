"""Localized name, mean loss, trend and tip for each mistake pattern."""

from maxiyatzy.coaching.mistake_patterns import MistakePattern, PatternSummary, Trend
from maxiyatzy.common.i18n import _, ngettext


def format_loss_and_trend(summary: PatternSummary) -> str:
    loss_text = ngettext(
        "Change this, and you get about {count} more point in a game.",
        "Change this, and you get about {count} more points in a game.",
        round(summary.mean_loss),
    )
    trend_text = {
        Trend.TOO_FEW_GAMES: "",
        Trend.BETTER: _("It is getting better."),
        Trend.STEADY: _("It is about the same as before."),
        Trend.WORSE: _("It is getting worse."),
    }[summary.trend]
    return f"{loss_text} {trend_text}".strip()


def format_pattern_name_and_tip(pattern: MistakePattern) -> tuple[str, str]:
    return {
        MistakePattern.SPENDS_ROLLS: (
            _("Spending rolls too freely"),
            _("Write a fair row sooner, and save the rolls for the hard ones."),
        ),
        MistakePattern.STOPS_EARLY: (
            _("Stopping too soon"),
            _("When a big row is one die away, another roll is worth it."),
        ),
        MistakePattern.GIVES_UP_BONUS: (
            _("Giving up the bonus"),
            _("Put good sets in the upper rows, and poor ones elsewhere."),
        ),
        MistakePattern.EARLY_CHANCE: (
            _("Taking Chance too early"),
            _("Keep Chance for a turn when nothing else fits."),
        ),
        MistakePattern.USES_UP_ROWS: (
            _("Using up good rows"),
            _("Fill the hard rows when you can, and leave the easy ones."),
        ),
        MistakePattern.PASSES_UP_POINTS: (
            _("Passing up points"),
            _("Look at every open row before you choose what to keep or write."),
        ),
    }[pattern]

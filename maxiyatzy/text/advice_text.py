"""Formats advice as one sentence on the best move's purpose and one on an alternative's cost."""

from maxiyatzy.common import i18n
from maxiyatzy.common.i18n import _, ngettext
from maxiyatzy.rules.moves import Score
from maxiyatzy.rules.rows import AnyDice, Row, SingleFace
from maxiyatzy.rules.ruleset import Ruleset
from maxiyatzy.solver import facts
from maxiyatzy.solver.advice import Advice, MoveComparison
from maxiyatzy.solver.choices import Choice, KeepFaces
from maxiyatzy.solver.facts import ScoreKind
from maxiyatzy.solver.position import Position
from maxiyatzy.text import goal_text, row_text

_MAX_LOW_FACE = 2
_MAX_EXPLANATION_LENGTH = 160


def format_move(advice: Advice, choice: Choice) -> str:
    position = advice.position
    row_scores = {choice.row: position.compute_points(choice.row)} if isinstance(choice, Score) else {}
    return row_text.format_choice(choice, row_scores, position.rules)


def format_explanation(advice: Advice, player_choice: Choice | None = None) -> str:
    return " ".join(_format_explanation_sentences(advice, player_choice))


def format_hint_variants(advice: Advice) -> list[tuple[str, list[str]]]:
    """Return `(headline, remarks)` variants of the hint, from longest to shortest, to fit small windows."""
    best_move_text = format_move(advice, advice.best_choice)
    purpose_sentence, *remarks = _format_explanation_sentences(advice, None)
    return [
        (f"{best_move_text}. {purpose_sentence}", remarks),
        (f"{best_move_text}. {purpose_sentence}", []),
        ("", [best_move_text]),
    ]


def format_verdict(advice: Advice, player_choice: Choice) -> str:
    comparison = advice.compare_with_best(player_choice)
    if comparison.is_equivalent:
        template = (
            _("{move}: that is the best move!")
            if player_choice == advice.best_choice
            else _("{move}: that is just as good!")
        )
    elif comparison.is_minor_loss:
        template = _("{move}: well chosen! It is within a point of the best.")
    elif comparison.win_probabilities:
        template = _("{move}: that wins less often.")
    else:
        template = ngettext(
            "{{move}}: that costs about {count} point.",
            "{{move}}: that costs about {count} points.",
            round(comparison.score_gap),
        )
    return template.format(move=format_move(advice, player_choice))


def format_advice_details(advice: Advice) -> list[str]:
    """Return lines with the second-best move and the expected total of `advice`."""
    comparison = advice.runner_up
    runner_up_lines = []
    if comparison and comparison.win_probabilities:
        template = _("Next best, with {chance}: {move}")
        runner_up_lines = [
            template.format(
                chance=_format_probability(comparison.win_probabilities[1]),
                move=format_move(advice, comparison.alternative.move),
            )
        ]
    elif comparison:
        runner_up_lines = [_("Next best: {move}").format(move=format_move(advice, comparison.alternative.move))]
    if (win_probability := advice.ranked_moves[0].win_probability) is not None:
        return [*runner_up_lines, _("Chance of winning: {chance}").format(chance=_format_probability(win_probability))]
    return [*runner_up_lines, _("Heading for about {points}").format(points=round(advice.expected_total))]


def _format_explanation_sentences(advice: Advice, player_choice: Choice | None) -> list[str]:
    """Return the purpose sentence, plus the comparison if both fit in `_MAX_EXPLANATION_LENGTH`.

    The length is measured in English, so that every language shows the same sentences.
    """
    with i18n.set_language_temporarily("en"):
        is_within_length_limit = (
            len(f"{_format_move_purpose(advice)} {_format_comparison(advice, player_choice)}")
            <= _MAX_EXPLANATION_LENGTH
        )
    comparison_text = _format_comparison(advice, player_choice) if is_within_length_limit else ""
    return [_format_move_purpose(advice), comparison_text] if comparison_text else [_format_move_purpose(advice)]


def _format_move_purpose(advice: Advice) -> str:
    best_move = advice.ranked_moves[0]
    if len(advice.ranked_moves) == 1:
        return _("No other row can be written.")
    if advice.is_win_driven:
        return _("It gives the best chance to win the game: {odds}.").format(
            odds=goal_text.format_odds(best_move.win_probability or 0)
        )
    if isinstance(best_move.move, KeepFaces):
        return goal_text.format_goals(advice.position, best_move.move.faces, advice.goals)
    return _format_score_purpose(advice.position, best_move.move.row)


def _format_score_purpose(position: Position, row_id: str) -> str:
    row = position.rules.get_row(row_id)
    points = position.compute_points(row_id)
    face = row.pattern.face if isinstance(row.pattern, SingleFace) else 0
    template = {
        ScoreKind.EARNS_BONUS: _("That makes {sum} in the upper rows: the bonus is yours!"),
        ScoreKind.KEEPS_PACE: _("With {dice} you get closer to the bonus."),
        ScoreKind.BELOW_PACE_BUT_AHEAD: _("You are ahead for the bonus, so {dice} will do."),
        ScoreKind.HARD: _("That row is hard to get, so take it while you can."),
        ScoreKind.GOOD: _("That is a good score for this row, so take it."),
        ScoreKind.FAIR: _("That is a fair score for this row."),
        ScoreKind.CATCH_ALL: _("No other row fits well, and that is what Chance is for."),
    }.get(facts.classify_score(position, row_id)) or _format_low_score_reason(position, row, points, face)
    return template.format(
        sum=position.upper_sum + points, dice=row_text.format_face_count(points // face, face) if face else ""
    )


def _format_low_score_reason(position: Position, row: Row, points: int, face: int) -> str:
    if len(position.open_rows) == 1:
        return _("Rolling again is no better.")
    if facts.is_hard_row(row):
        return _("Nothing fits well, and this hard row is the cheapest to give up.")
    if face and position.is_bonus_undecided and points == face * (facts.count_dice_for_bonus(position, face) - 1):
        template = _("The bonus wants {dice}, but you are just one die short, and can catch up later.")
        return template.format(dice=row_text.format_face_count(points // face + 1, face))
    if 0 < face <= _MAX_LOW_FACE:
        return _("Nothing fits well, and this row never pays much, so you lose little.")
    return _("Nothing fits well, and this is the cheapest row to use up.")


def _format_comparison(advice: Advice, player_choice: Choice | None) -> str:
    """Return a sentence on the expected loss of `player_choice`, or else of the best naive move."""
    if advice.is_win_driven:
        return ""
    # `format_verdict` reports the gap.
    if player_choice and not (comparison := advice.compare_with_best(player_choice)).is_minor_loss:
        return _format_drawback(advice, comparison) or (
            _format_saved_rolls_advice(advice) if isinstance(player_choice, KeepFaces) else ""
        )
    if isinstance(advice.best_choice, KeepFaces) and (
        unpaired_face := facts.find_unpaired_face(advice.best_choice.faces, advice.goals)
    ):
        return _("The {face} is kept to start a second group.").format(face=unpaired_face)
    naive_alternative = advice.naive_alternative
    saved_rolls_text = _format_saved_rolls_advice(advice)
    if (
        naive_alternative is None
        or len(advice.position.open_rows) == 1
        or (saved_rolls_text and not _should_explain_alternative(advice, naive_alternative))
    ):
        return saved_rolls_text
    alternative_text = format_move(advice, naive_alternative.alternative.move)
    if naive_alternative.is_minor_loss:
        return "" if player_choice else _("“{move}” is fine too.").format(move=alternative_text)
    score_gap = round(naive_alternative.score_gap)
    loss_template = ngettext(
        "“{{move}}” is about {count} point worse.", "“{{move}}” is about {count} points worse.", score_gap
    )
    return _format_drawback(advice, naive_alternative) or loss_template.format(move=alternative_text)


def _should_explain_alternative(advice: Advice, naive_alternative: MoveComparison) -> bool:
    """Return whether to explain `naive_alternative` instead of the saved rolls.

    Returns False if the best move in `advice` is a poor score, because the saved rolls then need the explanation.
    """
    position = advice.position
    best_choice, alternative_move = advice.best_choice, naive_alternative.alternative.move
    assert isinstance(best_choice, Score), f"best_choice={best_choice!r} is not a score"
    assert isinstance(alternative_move, Score), f"alternative={alternative_move!r} is not a score"
    is_alternative_score_higher = position.compute_points(alternative_move.row) > position.compute_points(
        best_choice.row
    )
    return is_alternative_score_higher and not (
        _is_poor_score(position, best_choice) or naive_alternative.is_minor_loss
    )


def _is_poor_score(position: Position, score: Score) -> bool:
    return facts.classify_score(position, score.row) in (
        ScoreKind.ZERO,
        ScoreKind.BELOW_PACE,
        ScoreKind.BELOW_PACE_BUT_AHEAD,
        ScoreKind.LOW,
    )


def _format_drawback(advice: Advice, comparison: MoveComparison) -> str:
    """Return a sentence on the drawback of `comparison.alternative`, or "" if none is evident."""
    position = advice.position
    best_choice, alternative_move = advice.best_choice, comparison.alternative.move
    rules = position.rules
    if isinstance(alternative_move, KeepFaces):
        is_scored_by_row = {row.id: row.id not in position.open_rows for row in rules.upper_rows}
        alternative_row_id, best_row_id = (
            _find_upper_row_for_keep(rules, choice) for choice in (alternative_move, best_choice)
        )
        if len(position.open_rows) == 1 or not (
            alternative_row_id
            and best_row_id
            and is_scored_by_row[alternative_row_id]
            and not is_scored_by_row[best_row_id]
        ):
            return ""
        template = _("You have written {row} already, so keeping {dice} helps less.")
        return template.format(
            row=row_text.format_row_name(alternative_row_id, rules),
            dice=row_text.format_kept_faces(alternative_move.faces),
        )
    score_kind = facts.classify_score(position, alternative_move.row)
    template = ""
    if isinstance(rules.get_row(alternative_move.row).pattern, AnyDice) and comparison.component_gains.scorecard > 0:
        template = _("Save Chance for a turn when nothing fits.")
    elif score_kind is ScoreKind.BELOW_PACE:
        template = _("{points} {in_row} is too little for the bonus.")
    elif score_kind is ScoreKind.ZERO and rules.get_row(alternative_move.row).is_upper and position.is_bonus_undecided:
        template = _("Leave {row} open: you need it for the bonus.")
    elif score_kind in (ScoreKind.LOW, ScoreKind.FAIR) and isinstance(best_choice, KeepFaces):
        template = _("{points} {in_row} is too little to stop for.")
    elif score_kind in (ScoreKind.LOW, ScoreKind.FAIR):
        template = _("Leave {row} open: it usually gets more than {points}.")
    elif isinstance(best_choice, Score) and position.compute_points(alternative_move.row) > position.compute_points(
        best_choice.row
    ):
        template = {
            "bonus": _("{row} pays more now, but the bonus is worth more."),
            "card": _("{row} pays more now, but is worth more left open."),
        }.get(comparison.component_gains.largest_component[0], "")
    placeholders = {
        "row": row_text.format_row_name(alternative_move.row, rules),
        "in_row": row_text.format_in_row_phrase(alternative_move.row, rules),
    }
    return template.format(points=position.compute_points(alternative_move.row), **placeholders)


def _find_upper_row_for_keep(rules: Ruleset, choice: Choice) -> str | None:
    """Return the id of the upper row in `rules` if `choice` keeps dice of one face, otherwise None."""
    faces = set(choice.faces) if isinstance(choice, KeepFaces) else set()
    return rules.upper_rows[faces.pop() - 1].id if len(faces) == 1 else None


def _format_saved_rolls_advice(advice: Advice) -> str:
    position = advice.position
    rolls_left = position.rolls_left
    if not (
        isinstance(advice.best_choice, Score)
        and rolls_left
        and position.rules.saves_rolls
        and len(position.open_rows) > 1
    ):
        return ""
    nearly_matched_row = facts.find_nearly_matched_row(position)
    if nearly_matched_row and (
        nearly_matched_row.row.id == advice.saved_rolls_target_row or _is_poor_score(position, advice.best_choice)
    ):
        template = _("A {face} would make {row}, but a roll misses {odds}, so save your rolls.")
        row_name = row_text.format_row_name(nearly_matched_row.row.id, position.rules)
        return template.format(
            face=nearly_matched_row.face, row=row_name, odds=goal_text.format_odds(1 - nearly_matched_row.probability)
        )
    target_row_id = advice.saved_rolls_target_row
    is_nearly_yatzy = max(map(position.dice.count, position.dice)) >= len(position.dice) - 2
    # Otherwise the advice would invite rolling for it now.
    if target_row_id and not (is_nearly_yatzy and position.rules.get_row(target_row_id).is_celebrated):
        template = ngettext(
            "Your roll is better saved for {{row}}.", "Your {count} rolls are better saved for {{row}}.", rolls_left
        )
        return template.format(row=row_text.format_row_name(target_row_id, position.rules))
    return ngettext(
        "Your roll is better saved for later.", "Your {count} rolls are better saved for later.", rolls_left
    )


def _format_probability(probability: float) -> str:
    """Return `probability` as a whole percentage, which is 0 or 100 only if the outcome is certain."""
    is_certain = round(probability, 9) in (0, 1)
    return i18n.format_percent(probability if is_certain else min(max(probability, 0.01), 0.99))

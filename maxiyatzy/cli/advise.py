"""`maxiyatzy advise`: rank the moves of a position with the solver."""

import argparse
import codecs
import json
import sys
from collections.abc import Iterator
from functools import lru_cache
from typing import Any, BinaryIO

from maxiyatzy.cli import CommandError, position_parsing, print_error
from maxiyatzy.common import assets, i18n
from maxiyatzy.rules.catalog import DEFAULT_RULES
from maxiyatzy.rules.moves import Score
from maxiyatzy.rules.ruleset import Ruleset
from maxiyatzy.rules.scorecard import Scorecard
from maxiyatzy.solver import facts, model_selection, row_averages
from maxiyatzy.solver.advice import Advice, build_advice
from maxiyatzy.solver.choices import KeepFaces, RankedMove
from maxiyatzy.solver.position import Position, PositionError
from maxiyatzy.solver.solver import Solver
from maxiyatzy.text import advice_text
from maxiyatzy.text.player_text import format_row_name

_MAX_LISTED_MOVES = 6
_MAX_EXPLAINED_MOVES = 3
_COMPONENT_LABELS = {"turn": "this turn", "card": "open rows", "bonus": "bonus", "rolls": "saved rolls"}


def run_command(options: argparse.Namespace) -> None:
    should_read_stdin = options.json and not (options.dice or options.filled) and options.rolls_left is None
    try:
        rules = None if options.rules is None else position_parsing.resolve_rules(options.rules)
        if not should_read_stdin:
            print(_format_advice_from_flags(rules or DEFAULT_RULES, options))
        elif sys.stdin is None:
            raise CommandError("standard input is closed, and --json alone reads its positions from there")
        else:
            for response in iter_json_responses(sys.stdin.buffer, rules, options.explain):
                print(response, flush=True)
    except PositionError as error:
        raise CommandError(str(error)) from None


def iter_json_responses(
    input_stream: BinaryIO, rules: Ruleset | None = None, include_explanation: bool = False
) -> Iterator[str]:
    """Yield a JSON response for each non-blank line of `input_stream`.

    The first invalid line raises `PositionError`, so that responses always stay aligned with input lines.
    """
    lines = iter(lambda: input_stream.readline(position_parsing.MAX_LINE_LENGTH + 1), b"")
    for line_number, line in enumerate(lines, 1):
        if not line.removeprefix(codecs.BOM_UTF8).strip():
            continue
        try:
            position = position_parsing.parse_json_position(line, rules or DEFAULT_RULES)
        except PositionError as error:
            raise PositionError(f"line {line_number}: {error}") from None
        if rules and position.rules != rules:
            print_error(f"line {line_number} names its own rules, {position.rules.id}, so --rules has no effect on it")
        yield _format_json_response(position, include_explanation)


@lru_cache(16)
def _load_solver(rules: Ruleset) -> Solver:
    return Solver.from_model_directory(rules, assets.SOLVER_MODELS_DIRECTORY)


def _format_advice_from_flags(rules: Ruleset, options: argparse.Namespace) -> str:
    filled_scores, trailing_dice = position_parsing.parse_filled_rows(rules, " ".join(options.filled or ()))
    dice = position_parsing.parse_dice(" ".join(options.dice)) + trailing_dice
    position = Position(
        rules,
        open_rows=frozenset(row.id for row in rules.rows if row.id not in filled_scores),
        upper_sum=sum(filled_scores.get(row.id, 0) for row in rules.upper_rows),
        rolls_left=rules.rolls_per_turn - bool(dice) if options.rolls_left is None else options.rolls_left,
        dice=dice,
        can_earn_joker_bonus=Scorecard(rules, tuple(filled_scores.items())).can_earn_joker_bonus,
    )
    if options.json:
        return _format_json_response(position, options.explain)
    return _format_move_table(position, sum(filled_scores.values()), options.explain)


def _format_json_response(position: Position, include_explanation: bool) -> str:
    ranked_moves = _load_solver(position.rules).rank_moves(position)
    response: dict[str, Any] = {"worth": round(ranked_moves[0].expected_score, 2)}
    if position.dice:
        response["moves"] = [
            {"move": str(ranked_move.move), "worth": round(ranked_move.expected_score, 2)}
            for ranked_move in ranked_moves
        ]
    if position.dice and include_explanation:
        for move_json, ranked_move in zip(response["moves"], ranked_moves[:_MAX_EXPLAINED_MOVES], strict=False):
            move_json.update(_serialize_explanation(position, ranked_move))
        advice = build_advice(_load_solver(position.rules), position, ranked_moves, scored_points=0)
        response["moves"][0] |= {"says": _format_english_explanation(advice), "facts": _serialize_facts(advice)}
        response["star"] = _serialize_starred_row(position)
    if model_selection.is_model_approximate(position.rules):
        response["approximate"] = True
    return json.dumps(response)


def _format_move_table(position: Position, current_total: int, include_explanation: bool) -> str:
    ranked_moves = _load_solver(position.rules).rank_moves(position)
    output_lines = [f"{'move':36}{'final score':>12}{'behind':>8}"]
    for ranked_move in ranked_moves[:_MAX_LISTED_MOVES]:
        loss = ranked_moves[0].expected_score - ranked_move.expected_score
        loss_text = "" if ranked_move is ranked_moves[0] else f"{loss:.2f}"
        final_score = current_total + ranked_move.expected_score
        output_lines.append(f"{_format_move(ranked_move, position):36}{final_score:12.2f}{loss_text:>8}".rstrip())
    if include_explanation:
        output_lines += _format_explanation_lines(position, ranked_moves)
    if model_selection.is_model_approximate(position.rules):
        output_lines.append("These figures are approximate: the coach was not made for these rules.")
    return "\n".join(output_lines)


def _serialize_explanation(position: Position, ranked_move: RankedMove) -> dict[str, dict[str, float]]:
    explanation = _load_solver(position.rules).explain_move(position, ranked_move.move)
    # Adding 0.0 normalizes -0.0.
    score_components = {name: round(component, 2) + 0.0 for name, component in explanation.breakdown.to_dict().items()}
    largest_key = max(score_components, key=score_components.__getitem__)
    # Absorb the rounding error, so that the components sum to the total.
    score_components[largest_key] = round(
        score_components[largest_key] + round(ranked_move.expected_score, 2) - sum(score_components.values()), 2
    )
    row_probabilities = {
        row_id: round(probability, 4)
        for row_id, probability in explanation.hit_probabilities.items()
        if round(probability, 4)
    }
    return {"parts": score_components, "hits": row_probabilities}


def _format_english_explanation(advice: Advice) -> str:
    with i18n.set_language_temporarily("en"):
        return advice_text.format_explanation(advice)


def _serialize_facts(advice: Advice) -> list[dict[str, Any]]:
    position = advice.position
    serialized_facts: list[dict[str, Any]] = [
        {"kind": "goal", "row": goal.row.id, "least": goal.min_points, "chance": round(goal.probability, 4)}
        for goal in advice.goals
    ]
    if isinstance(advice.best_choice, Score):
        serialized_facts.append({"kind": facts.classify_score(position, advice.best_choice.row).value})
    if advice.saved_rolls_target_row:
        serialized_facts.append(
            {"kind": "saves_rolls", "rolls": position.rolls_left, "row": advice.saved_rolls_target_row}
        )
    if naive_alternative := advice.naive_alternative:
        move_text = str(naive_alternative.alternative.move)
        serialized_facts.append({"kind": "tempting", "move": move_text, "gap": round(naive_alternative.score_gap, 2)})
    return serialized_facts or [{"kind": "no_goal"}]


def _serialize_starred_row(position: Position) -> dict[str, Any] | None:
    row_id = position.rules.find_starred_row(position.ordered_open_rows, position.dice)
    if row_id is None:
        return None
    points = position.compute_points(row_id)
    return {"row": row_id, "ready": row_averages.is_ready_to_score(position.rules, row_id, points, position.rolls_left)}


def _format_explanation_lines(position: Position, ranked_moves: list[RankedMove]) -> list[str]:
    output_lines = ["", f"{'the points to come':36}" + "".join(f"{name:>13}" for name in _COMPONENT_LABELS.values())]
    for ranked_move in ranked_moves[:_MAX_EXPLAINED_MOVES]:
        explanation = _serialize_explanation(position, ranked_move)
        components_text = "".join(f"{component:13.2f}" for component in explanation["parts"].values())
        output_lines.append(f"{_format_move(ranked_move, position):36}{components_text}")
        if isinstance(ranked_move.move, KeepFaces):
            likeliest_rows = sorted(explanation["hits"].items(), key=lambda entry: -entry[1])[:_MAX_EXPLAINED_MOVES]
            rows_text = ", ".join(
                f"{format_row_name(row_id, position.rules)} {probability:.0%}" for row_id, probability in likeliest_rows
            )
            output_lines.append(f"  ends in {rows_text or 'a 0'}")
    if position.dice:
        advice = build_advice(_load_solver(position.rules), position, ranked_moves, scored_points=0)
        move_text = advice_text.format_move(advice, advice.best_choice)
        output_lines += ["", f"{move_text}. {_format_english_explanation(advice)}"]
    return output_lines


def _format_move(ranked_move: RankedMove, position: Position) -> str:
    if isinstance(ranked_move.move, KeepFaces):
        return f"keep {' '.join(map(str, ranked_move.move.faces))}" if ranked_move.move.faces else "throw all the dice"
    row_id = ranked_move.move.row
    return f"write {position.compute_points(row_id)} in {format_row_name(row_id, position.rules)}"

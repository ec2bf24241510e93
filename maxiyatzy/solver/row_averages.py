"""Mean row scores under optimal play. They don't depend on the position, so using them isn't assistance."""

import json
from collections.abc import Mapping
from functools import lru_cache

from maxiyatzy.common.assets import SOLVER_MODELS_DIRECTORY
from maxiyatzy.rules import ruleset_text
from maxiyatzy.rules.ruleset import Ruleset
from maxiyatzy.solver import model_selection

_GOOD_SCORE_FRACTION = 0.85


@lru_cache(32)
def load_row_means(rules: Ruleset) -> Mapping[str, float]:
    """Return the mean score of each row of `rules` under optimal play, by row id.

    House rules use the nearest built-in rule set's means, scaled by the ratio of the rows' maximum scores.
    """
    source_rules = rules if ruleset_text.find_preset_name(rules) else model_selection.find_source_ruleset(rules)
    means_path = SOLVER_MODELS_DIRECTORY / f"{ruleset_text.find_preset_name(source_rules)}.json"
    source_row_means = json.loads(means_path.read_bytes())["rows"]
    return {
        row.id: source_row_means[row.id]
        * max(rules.list_possible_points(row.id))
        / max(source_rules.list_possible_points(row.id))
        for row in rules.rows
    }


def is_good_score(rules: Ruleset, row_id: str, points: int) -> bool:
    return points >= _GOOD_SCORE_FRACTION * load_row_means(rules)[row_id]


def is_ready_to_score(rules: Ruleset, row_id: str, points: int, rolls_left: int) -> bool:
    """Return whether `rolls_left` is 0 or `points` in `row_id` satisfies `is_good_score`.

    The star hint is gold in that case.
    """
    return not rolls_left or is_good_score(rules, row_id, points)

"""Selects the model for a rule set. It doesn't import numpy, so it is usable before the solver loads."""

from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from maxiyatzy.rules.ruleset import Ruleset
from maxiyatzy.rules.ruleset_text import HouseRules


def find_source_ruleset(rules: Ruleset) -> Ruleset:
    """Return the built-in rule set whose values best approximate `rules`.

    An equal `saves_rolls` takes priority, because roll saving affects the values most.
    """
    house_rules = HouseRules.from_ruleset(rules)
    return min(
        house_rules.compatible_rulesets,
        key=lambda candidate: (candidate.saves_rolls != rules.saves_rolls, candidate != house_rules.base_ruleset),
    )


def get_model_path(rules: Ruleset, model_directory: Path) -> Path:
    return model_directory / f"{rules.id}.npz"


@lru_cache(32)
def is_model_approximate(rules: Ruleset) -> bool:
    """Return whether the solver evaluates `rules` with values computed for different rules."""
    house_rules = HouseRules.from_ruleset(rules)
    base_house_rules = HouseRules.from_ruleset(house_rules.base_ruleset)
    only_excludes_rows = replace(house_rules, excluded_rows=frozenset()) == base_house_rules
    return not only_excludes_rows and not rules.order.is_strict
